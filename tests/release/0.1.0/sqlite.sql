BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0009');
CREATE TABLE batches (
	organisation_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	run TEXT NOT NULL, 
	started_at TEXT NOT NULL, 
	CONSTRAINT pk_batches PRIMARY KEY (organisation_id, "key"), 
	CONSTRAINT fk_batches_organisation_id FOREIGN KEY(organisation_id) REFERENCES organisations (id) ON DELETE CASCADE
);
CREATE TABLE claims (
	name TEXT NOT NULL, 
	token TEXT NOT NULL, 
	machine TEXT NOT NULL, 
	pid BIGINT NOT NULL, 
	beat DOUBLE NOT NULL, 
	CONSTRAINT pk_claims PRIMARY KEY (name)
);
CREATE TABLE crawls (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	site_id INTEGER NOT NULL, 
	max_pages INTEGER NOT NULL, 
	pages INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	started_at TEXT NOT NULL, 
	sitemap TEXT NOT NULL, 
	sitemap_only BOOLEAN NOT NULL, 
	ignore_robots BOOLEAN NOT NULL, 
	truncated BOOLEAN NOT NULL, 
	warnings JSON NOT NULL, 
	finished_at TEXT, 
	home TEXT, 
	judged_with TEXT, include JSON DEFAULT '[]' NOT NULL, exclude JSON DEFAULT '[]' NOT NULL, render BOOLEAN DEFAULT 0 NOT NULL, check_external BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT fk_crawls_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);
INSERT INTO "crawls" VALUES(1,1,5000,9,'done','2026-12-29T23:10:12.120Z','whole',0,0,0,'[]','2026-12-29T23:10:12.299Z','https://shop.test/','e69b8334f4992816','[]','[]',0,0);
INSERT INTO "crawls" VALUES(2,1,5000,8,'done','2026-12-29T23:10:25.716Z','whole',0,0,0,'[]','2026-12-29T23:10:25.867Z','https://shop.test/','e9579ad0b64ca90f','[]','[]',0,0);
INSERT INTO "crawls" VALUES(3,9,5000,4,'done','2026-12-29T23:10:37.732Z','whole',1,0,0,'[]','2026-12-29T23:10:37.924Z','https://shop.test/','1f4e0d9db01208fd','[]','[]',0,0);
CREATE TABLE documents (
	harvest_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	url TEXT NOT NULL, 
	title TEXT NOT NULL, 
	lang TEXT, 
	markdown TEXT NOT NULL, 
	CONSTRAINT pk_documents PRIMARY KEY (harvest_id, position), 
	CONSTRAINT fk_documents_harvest_id FOREIGN KEY(harvest_id) REFERENCES harvests (id) ON DELETE CASCADE
);
INSERT INTO "documents" VALUES(2,0,'https://docs.borealis.test/','Chapter /','en','# Chapter /

This is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO "documents" VALUES(2,1,'https://docs.borealis.test/setup','Chapter /setup','en','# Chapter /setup

This is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f7365747570. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO "documents" VALUES(2,2,'https://docs.borealis.test/keys','Chapter /keys','en','# Chapter /keys

This is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f6b657973. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO "documents" VALUES(2,3,'https://docs.borealis.test/quotas','Chapter /quotas','en','# Chapter /quotas

This is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f71756f746173. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO "documents" VALUES(2,4,'https://docs.borealis.test/queues','Chapter /queues','en','# Chapter /queues

This is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f717565756573. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO "documents" VALUES(2,5,'https://docs.borealis.test/retries','Chapter /retries','en','# Chapter /retries

This is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f72657472696573. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO "documents" VALUES(2,6,'https://docs.borealis.test/billing','Chapter /billing','en','# Chapter /billing

This is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f62696c6c696e67. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO "documents" VALUES(4,0,'https://docs.acme.test/','Chapter /','en','# Chapter /

This is about 68747470733a2f2f646f63732e61636d652e746573742f. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO "documents" VALUES(4,1,'https://docs.acme.test/setup','Chapter /setup','en','# Chapter /setup

This is about 68747470733a2f2f646f63732e61636d652e746573742f7365747570. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO "documents" VALUES(4,2,'https://docs.acme.test/keys','Chapter /keys','en','# Chapter /keys

This is about 68747470733a2f2f646f63732e61636d652e746573742f6b657973. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO "documents" VALUES(4,3,'https://docs.acme.test/quotas','Chapter /quotas','en','# Chapter /quotas

This is about 68747470733a2f2f646f63732e61636d652e746573742f71756f746173. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO "documents" VALUES(4,4,'https://docs.acme.test/queues','Chapter /queues','en','# Chapter /queues

This is about 68747470733a2f2f646f63732e61636d652e746573742f717565756573. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO "documents" VALUES(4,5,'https://docs.acme.test/retries','Chapter /retries','en','# Chapter /retries

This is about 68747470733a2f2f646f63732e61636d652e746573742f72657472696573. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO "documents" VALUES(4,6,'https://docs.acme.test/billing','Chapter /billing','en','# Chapter /billing

This is about 68747470733a2f2f646f63732e61636d652e746573742f62696c6c696e67. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
CREATE TABLE facts (
	crawl_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	status INTEGER NOT NULL, 
	h1_count INTEGER NOT NULL, 
	word_count INTEGER NOT NULL, 
	url TEXT NOT NULL, 
	detail TEXT NOT NULL, 
	content_type TEXT NOT NULL, 
	crawled_at TEXT NOT NULL, 
	html BOOLEAN NOT NULL, 
	cut BOOLEAN NOT NULL, 
	in_sitemap BOOLEAN NOT NULL, 
	final_url TEXT, 
	failure TEXT, 
	redirects TEXT, 
	title TEXT, 
	meta_description TEXT, 
	h1 TEXT, 
	lang TEXT, 
	canonical TEXT, 
	robots TEXT, 
	googlebot TEXT, 
	x_robots_tag TEXT, render_differences JSON, own_words INTEGER, fingerprint BLOB, extras TEXT, 
	CONSTRAINT pk_facts PRIMARY KEY (crawl_id, position), 
	CONSTRAINT fk_facts_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE
);
INSERT INTO "facts" VALUES(1,0,200,1,8,'https://shop.test/','','text/html','2026-12-29T23:10:12.262Z',1,0,1,NULL,NULL,NULL,'The page at / here','A description that is long enough, of the page at /','Page /','en',NULL,NULL,NULL,NULL,NULL,8,X'A5442FB6','{"opening":"Page / /kettles /teapots /th%c3%a9 /gone /old /private/aSummer"}');
INSERT INTO "facts" VALUES(1,1,200,1,4,'https://shop.test/kettles','','text/html','2026-12-29T23:10:12.262Z',1,0,1,NULL,NULL,NULL,'The page at /kettles here','A description that is long enough, of the page at /kettles','Page /kettles','en',NULL,NULL,NULL,NULL,NULL,4,X'E7A505F8','{"opening":"Page /kettles / /teapots"}');
INSERT INTO "facts" VALUES(1,2,200,1,2,'https://shop.test/teapots','','text/html','2026-12-29T23:10:12.262Z',1,0,1,NULL,NULL,NULL,'Teapots',NULL,'Teapots','en',NULL,NULL,NULL,NULL,NULL,2,X'A1239ECB','{"no_viewport":true,"opening":"Teapots Cups","images_without_alt":["a.png"]}');
INSERT INTO "facts" VALUES(1,3,200,1,3,'https://shop.test/unlinked','','text/html','2026-12-29T23:10:12.262Z',1,0,1,NULL,NULL,NULL,'The page at /unlinked here','A description that is long enough, of the page at /unlinked','Page /unlinked','en',NULL,'noindex',NULL,NULL,NULL,3,X'1F0C7A94','{"opening":"Page /unlinked /"}');
INSERT INTO "facts" VALUES(1,4,200,1,3,'https://shop.test/th%c3%a9','','text/html','2026-12-29T23:10:12.268Z',1,0,0,NULL,NULL,NULL,'The page at /th%c3%a9 here','A description that is long enough, of the page at /th%c3%a9','Page /th%c3%a9','en',NULL,NULL,NULL,NULL,NULL,3,X'964FD526','{"opening":"Page /th%c3%a9 /"}');
INSERT INTO "facts" VALUES(1,5,404,1,2,'https://shop.test/gone','','text/html','2026-12-29T23:10:12.272Z',1,0,0,NULL,NULL,NULL,'Not found',NULL,'Not found',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "facts" VALUES(1,6,200,1,4,'https://shop.test/old','','text/html','2026-12-29T23:10:12.272Z',1,0,0,'https://shop.test/kettles',NULL,'[["https://shop.test/old", 301]]','The page at /kettles here','A description that is long enough, of the page at /kettles','Page /kettles','en',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "facts" VALUES(1,7,0,0,0,'https://shop.test/private/a','robots.txt forbids it','','2026-12-29T23:10:12.272Z',0,0,0,NULL,'robots',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "facts" VALUES(1,8,200,1,2,'https://shop.test/summer','','text/html','2026-12-29T23:10:12.283Z',1,0,0,NULL,NULL,NULL,'The page at /summer here','A description that is long enough, of the page at /summer','Page /summer','en',NULL,NULL,NULL,NULL,NULL,2,X'D5CDFEA0','{"opening":"Page /summer"}');
INSERT INTO "facts" VALUES(2,0,200,1,8,'https://shop.test/','','text/html','2026-12-29T23:10:25.849Z',1,0,1,NULL,NULL,NULL,'The page at / here','A description that is long enough, of the page at /','Page /','en',NULL,NULL,NULL,NULL,NULL,8,X'9447AAA6','{"opening":"Page / /kettles /teapots /th%c3%a9 /gone /old /private/a"}');
INSERT INTO "facts" VALUES(2,1,200,1,4,'https://shop.test/kettles','','text/html','2026-12-29T23:10:25.849Z',1,0,1,NULL,NULL,NULL,'The page at /kettles here','A description that is long enough, of the page at /kettles','Page /kettles','en',NULL,NULL,NULL,NULL,NULL,4,X'E7A505F8','{"opening":"Page /kettles / /teapots"}');
INSERT INTO "facts" VALUES(2,2,200,1,2,'https://shop.test/teapots','','text/html','2026-12-29T23:10:25.849Z',1,0,1,NULL,NULL,NULL,'Teapots',NULL,'Teapots','en',NULL,NULL,NULL,NULL,NULL,2,X'A1239ECB','{"no_viewport":true,"opening":"Teapots Cups","images_without_alt":["a.png"]}');
INSERT INTO "facts" VALUES(2,3,200,1,3,'https://shop.test/unlinked','','text/html','2026-12-29T23:10:25.851Z',1,0,1,NULL,NULL,NULL,'The page at /unlinked here','A description that is long enough, of the page at /unlinked','Page /unlinked','en',NULL,'noindex',NULL,NULL,NULL,3,X'1F0C7A94','{"opening":"Page /unlinked /"}');
INSERT INTO "facts" VALUES(2,4,200,1,3,'https://shop.test/th%c3%a9','','text/html','2026-12-29T23:10:25.852Z',1,0,0,NULL,NULL,NULL,'The page at /th%c3%a9 here','A description that is long enough, of the page at /th%c3%a9','Page /th%c3%a9','en',NULL,NULL,NULL,NULL,NULL,3,X'964FD526','{"opening":"Page /th%c3%a9 /"}');
INSERT INTO "facts" VALUES(2,5,404,1,2,'https://shop.test/gone','','text/html','2026-12-29T23:10:25.852Z',1,0,0,NULL,NULL,NULL,'Not found',NULL,'Not found',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "facts" VALUES(2,6,200,1,4,'https://shop.test/old','','text/html','2026-12-29T23:10:25.853Z',1,0,0,'https://shop.test/kettles',NULL,'[["https://shop.test/old", 301]]','The page at /kettles here','A description that is long enough, of the page at /kettles','Page /kettles','en',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "facts" VALUES(2,7,0,0,0,'https://shop.test/private/a','robots.txt forbids it','','2026-12-29T23:10:25.853Z',0,0,0,NULL,'robots',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "facts" VALUES(3,0,200,1,8,'https://shop.test/','','text/html','2026-12-29T23:10:37.832Z',1,0,1,NULL,NULL,NULL,'The page at / here','A description that is long enough, of the page at /','Page /','en',NULL,NULL,NULL,NULL,NULL,8,X'9447AAA6','{"opening":"Page / /kettles /teapots /th%c3%a9 /gone /old /private/a"}');
INSERT INTO "facts" VALUES(3,1,200,1,4,'https://shop.test/kettles','','text/html','2026-12-29T23:10:37.909Z',1,0,1,NULL,NULL,NULL,'The page at /kettles here','A description that is long enough, of the page at /kettles','Page /kettles','en',NULL,NULL,NULL,NULL,NULL,4,X'E7A505F8','{"opening":"Page /kettles / /teapots"}');
INSERT INTO "facts" VALUES(3,2,200,1,2,'https://shop.test/teapots','','text/html','2026-12-29T23:10:37.909Z',1,0,1,NULL,NULL,NULL,'Teapots',NULL,'Teapots','en',NULL,NULL,NULL,NULL,NULL,2,X'A1239ECB','{"no_viewport":true,"opening":"Teapots Cups","images_without_alt":["a.png"]}');
INSERT INTO "facts" VALUES(3,3,200,1,3,'https://shop.test/unlinked','','text/html','2026-12-29T23:10:37.909Z',1,0,1,NULL,NULL,NULL,'The page at /unlinked here','A description that is long enough, of the page at /unlinked','Page /unlinked','en',NULL,'noindex',NULL,NULL,NULL,3,X'1F0C7A94','{"opening":"Page /unlinked /"}');
CREATE TABLE frontier (
	crawl_id INTEGER NOT NULL, 
	found INTEGER NOT NULL, 
	url TEXT NOT NULL, 
	listed BOOLEAN NOT NULL, 
	position INTEGER, 
	CONSTRAINT pk_frontier PRIMARY KEY (crawl_id, found), 
	CONSTRAINT fk_frontier_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
CREATE TABLE harvests (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	product_id INTEGER NOT NULL, 
	started_at TEXT NOT NULL, 
	verdict TEXT, 
	result JSON, run TEXT, 
	CONSTRAINT fk_harvests_product_id FOREIGN KEY(product_id) REFERENCES products (id) ON DELETE CASCADE
);
INSERT INTO "harvests" VALUES(1,1,'2026-12-29T23:10:27.459Z','ok','{"product": "Acme Inc.", "verdict": "ok", "verdict_reason": "listed_pages_read", "message": "7 pages, from the site''s own lists and links.", "doc_roots": ["https://docs.acme.test/"], "platform": null, "manifest": "sitemap", "pages": 7, "pages_listed": 7, "requests": 36, "escalation_level": 0, "learned": false, "agent_used": false, "tokens": 0, "folder": "@ROOT@/harvest/acme", "status": "done", "coverage": 1.0, "useful": 7, "quality": 100, "audit": [], "warnings": [], "pages_kept": 0, "resolved_at": "2026-12-29T23:10:27.977Z", "seconds": 0.54, "refreshed": false, "added": [], "changed": [], "removed": []}','2bf777b44dc7b6ab');
INSERT INTO "harvests" VALUES(2,2,'2026-12-29T23:10:30.250Z','ok','{"product": "https://docs.borealis.test/", "verdict": "ok", "verdict_reason": "listed_pages_read", "message": "7 pages, from the site''s own lists and links.", "doc_roots": ["https://docs.borealis.test/"], "platform": null, "manifest": "sitemap", "pages": 7, "pages_listed": 7, "requests": 11, "escalation_level": 0, "learned": false, "agent_used": false, "tokens": 0, "folder": "@ROOT@/harvest/docs.borealis.test", "status": "done", "coverage": 1.0, "useful": 7, "quality": 100, "audit": [], "warnings": [], "pages_kept": 0, "resolved_at": "2026-12-29T23:10:30.648Z", "seconds": 0.44, "refreshed": false, "added": [], "changed": [], "removed": []}','2fd50891aa5e72b9');
INSERT INTO "harvests" VALUES(3,3,'2026-12-29T23:10:30.687Z','login_required','{"product": "closed.test", "verdict": "login_required", "verdict_reason": "login", "message": "https://docs.closed.test/ asks for a login (HTTP 401). Ask the vendor for an export.", "doc_roots": [], "platform": null, "manifest": null, "pages": 0, "pages_listed": 0, "requests": 43, "escalation_level": 0, "learned": false, "agent_used": false, "tokens": 0, "folder": "@ROOT@/harvest/closed.test", "status": "needs_recrawl", "coverage": 0.0, "useful": 0, "quality": 0, "audit": ["no page"], "warnings": [], "pages_kept": 0, "resolved_at": "2026-12-29T23:10:31.011Z", "seconds": 0.33, "refreshed": false, "added": [], "changed": [], "removed": []}','2fd50891aa5e72b9');
INSERT INTO "harvests" VALUES(4,1,'2026-12-29T23:10:33.121Z','ok','{"product": "Acme Inc.", "verdict": "ok", "verdict_reason": "listed_pages_read", "message": "7 pages, from the site''s own lists and links.", "doc_roots": ["https://docs.acme.test/"], "platform": null, "manifest": "sitemap", "pages": 7, "pages_listed": 7, "requests": 10, "escalation_level": 0, "learned": true, "agent_used": false, "tokens": 0, "folder": "@ROOT@/harvest/acme", "status": "done", "coverage": 1.0, "useful": 7, "quality": 100, "audit": [], "warnings": [], "pages_kept": 0, "resolved_at": "2026-12-29T23:10:33.538Z", "seconds": 0.45, "refreshed": true, "added": [], "changed": [], "removed": []}','b95c275fdb8d0ecb');
CREATE TABLE ignores (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	site_id INTEGER NOT NULL, 
	rule TEXT NOT NULL, 
	pattern TEXT NOT NULL, 
	why TEXT NOT NULL, 
	created_at TEXT NOT NULL, 
	CONSTRAINT fk_ignores_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);
INSERT INTO "ignores" VALUES(1,1,'noindex','/unlinked','Private on purpose','2026-12-29T23:10:23.145Z');
INSERT INTO "ignores" VALUES(2,1,'title-short','*','','2026-12-29T23:10:24.462Z');
CREATE TABLE issues (
	crawl_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	rule TEXT NOT NULL, 
	evidence TEXT NOT NULL, ignored_by INTEGER, 
	CONSTRAINT pk_issues PRIMARY KEY (crawl_id, position, rule), 
	CONSTRAINT fk_issues_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "issues" VALUES(1,0,'broken-link','Links to https://shop.test/gone (404)',NULL);
INSERT INTO "issues" VALUES(1,0,'link-to-redirect','Links to https://shop.test/old',NULL);
INSERT INTO "issues" VALUES(1,2,'broken-link','Links to https://shop.test/gone (404)',NULL);
INSERT INTO "issues" VALUES(1,2,'description-missing','The meta description is absent or blank',NULL);
INSERT INTO "issues" VALUES(1,2,'image-alt-missing','a.png',NULL);
INSERT INTO "issues" VALUES(1,2,'keyword-not-in-title-or-h1','The target of “thé vert”, “clay pots”',NULL);
INSERT INTO "issues" VALUES(1,2,'title-short','7 characters, under 15',2);
INSERT INTO "issues" VALUES(1,2,'viewport-missing','The page has no <meta name="viewport">',NULL);
INSERT INTO "issues" VALUES(1,3,'noindex','<meta name="robots" content="noindex">',1);
INSERT INTO "issues" VALUES(1,3,'orphan','Only the sitemap names it',NULL);
INSERT INTO "issues" VALUES(1,3,'sitemap-noindex','<meta name="robots" content="noindex">',NULL);
INSERT INTO "issues" VALUES(1,4,'keyword-not-in-title-or-h1','The target of “samovar”',NULL);
INSERT INTO "issues" VALUES(1,4,'not-in-sitemap','Linked from https://shop.test/',NULL);
INSERT INTO "issues" VALUES(1,5,'error','HTTP 404; linked from https://shop.test/ and 1 other page',NULL);
INSERT INTO "issues" VALUES(1,6,'redirect','To https://shop.test/kettles (301)',NULL);
INSERT INTO "issues" VALUES(1,7,'robots-blocked','https://shop.test/private/a was not requested: robots.txt forbids it',NULL);
INSERT INTO "issues" VALUES(1,8,'not-in-sitemap','Linked from https://shop.test/',NULL);
INSERT INTO "issues" VALUES(2,0,'broken-link','Links to https://shop.test/gone (404)',NULL);
INSERT INTO "issues" VALUES(2,0,'link-to-redirect','Links to https://shop.test/old',NULL);
INSERT INTO "issues" VALUES(2,2,'broken-link','Links to https://shop.test/gone (404)',NULL);
INSERT INTO "issues" VALUES(2,2,'description-missing','The meta description is absent or blank',NULL);
INSERT INTO "issues" VALUES(2,2,'image-alt-missing','a.png',NULL);
INSERT INTO "issues" VALUES(2,2,'keyword-not-in-title-or-h1','The target of “thé vert”, “clay pots”',NULL);
INSERT INTO "issues" VALUES(2,2,'title-short','7 characters, under 15',2);
INSERT INTO "issues" VALUES(2,2,'viewport-missing','The page has no <meta name="viewport">',NULL);
INSERT INTO "issues" VALUES(2,3,'noindex','<meta name="robots" content="noindex">',1);
INSERT INTO "issues" VALUES(2,3,'orphan','Only the sitemap names it',NULL);
INSERT INTO "issues" VALUES(2,3,'sitemap-noindex','<meta name="robots" content="noindex">',NULL);
INSERT INTO "issues" VALUES(2,4,'keyword-not-in-title-or-h1','The target of “samovar”',NULL);
INSERT INTO "issues" VALUES(2,4,'not-in-sitemap','Linked from https://shop.test/',NULL);
INSERT INTO "issues" VALUES(2,5,'error','HTTP 404; linked from https://shop.test/ and 1 other page',NULL);
INSERT INTO "issues" VALUES(2,6,'redirect','To https://shop.test/kettles (301)',NULL);
INSERT INTO "issues" VALUES(2,7,'robots-blocked','https://shop.test/private/a was not requested: robots.txt forbids it',NULL);
INSERT INTO "issues" VALUES(3,2,'description-missing','The meta description is absent or blank',NULL);
INSERT INTO "issues" VALUES(3,2,'image-alt-missing','a.png',NULL);
INSERT INTO "issues" VALUES(3,2,'title-short','7 characters, under 15',NULL);
INSERT INTO "issues" VALUES(3,2,'viewport-missing','The page has no <meta name="viewport">',NULL);
INSERT INTO "issues" VALUES(3,3,'noindex','<meta name="robots" content="noindex">',NULL);
INSERT INTO "issues" VALUES(3,3,'sitemap-noindex','<meta name="robots" content="noindex">',NULL);
CREATE TABLE jobs (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	organisation_id INTEGER NOT NULL, 
	done INTEGER NOT NULL, 
	attempts INTEGER NOT NULL, 
	crashes INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	state TEXT NOT NULL, 
	created_at TEXT NOT NULL, 
	claim TEXT, 
	phase TEXT, 
	worker TEXT, 
	started_at TEXT, 
	finished_at TEXT, 
	error TEXT, 
	total INTEGER, 
	schedule_id INTEGER, 
	request JSON, 
	result JSON, 
	CONSTRAINT uq_jobs_claim UNIQUE (claim), 
	CONSTRAINT fk_jobs_organisation_id FOREIGN KEY(organisation_id) REFERENCES organisations (id) ON DELETE CASCADE
);
INSERT INTO "jobs" VALUES(1,1,0,0,0,'resolve','closed.test','cancelled','2026-12-29T23:10:44.536Z',NULL,NULL,NULL,NULL,'2026-12-29T23:10:45.377Z',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "jobs" VALUES(2,1,0,0,0,'audit','shop.test','queued','2026-12-29T23:10:46.866Z','site:1',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{"site": "https://shop.test", "options": {"sitemap_only": false, "max_pages": 60, "concurrency": 6, "ignore_robots": false, "user_agent": null, "headers": {"X-Staging": " yes"}, "fresh": false, "include": [], "exclude": [], "render": false, "allow_private": true, "check_external": false}}',NULL);
INSERT INTO "jobs" VALUES(3,1,0,0,0,'refresh','Acme Inc.','queued','2026-12-29T23:10:48.046Z','product:1:acme',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{"target": {"product": "Acme Inc.", "key": "acme", "name": "Acme Inc.", "address": "acme.test", "is_place": false}, "options": {"out": null, "lang": null, "max_escalation": 2, "agent": true, "list_only": false, "max_pages": 5000, "concurrency": 6, "jobs": 8, "fresh": false, "allow_private": true, "batch_tokens": null, "llms_full": false, "refresh": true}}',NULL);
CREATE TABLE keywords (
	site_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	text TEXT NOT NULL, 
	volume BIGINT, 
	rankings JSON NOT NULL, 
	content_urls JSON NOT NULL, 
	manual_url TEXT, 
	CONSTRAINT pk_keywords PRIMARY KEY (site_id, "key"), 
	CONSTRAINT fk_keywords_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);
INSERT INTO "keywords" VALUES(1,'kettles','kettles',5400,'[["https://shop.test/kettles", "", 120, 900, 2.5], ["https://shop.test/teapots", "", 30, 600, 7.0], ["https://shop.test/kettles", "", null, null, 3.0]]','[]',NULL);
INSERT INTO "keywords" VALUES(1,'thé vert','thé vert',NULL,'[["https://shop.test/th%C3%A9", "", 8, 70, 4.0]]','[]','https://shop.test/teapots');
INSERT INTO "keywords" VALUES(1,'unicorn rides','unicorn rides',880,'[]','[]',NULL);
INSERT INTO "keywords" VALUES(1,'tea cosy','tea cosy',NULL,'[[null, "", 4, 90, 12.5]]','[]',NULL);
INSERT INTO "keywords" VALUES(1,'teapots','teapots',NULL,'[]','[]',NULL);
INSERT INTO "keywords" VALUES(1,'samovar','samovar',NULL,'[]','[]','https://shop.test/th%c3%a9');
INSERT INTO "keywords" VALUES(1,'clay pots','clay pots',NULL,'[]','["https://shop.test/teapots"]',NULL);
CREATE TABLE lessons (
	organisation_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	lesson JSON NOT NULL, 
	CONSTRAINT pk_lessons PRIMARY KEY (organisation_id, "key"), 
	CONSTRAINT fk_lessons_organisation_id FOREIGN KEY(organisation_id) REFERENCES organisations (id) ON DELETE CASCADE
);
INSERT INTO "lessons" VALUES(1,'vendor:acme','{"key": "vendor:acme", "doc_root": ["https://docs.acme.test/"], "manifest": "sitemap", "last_verified": "2026-12-29T23:10:33.550804Z", "fail_count": 0, "hits": 1, "source": "deterministic", "domain": "acme.test", "entries": {}, "patterns": {}, "catch_all": false, "fingerprint": null, "pattern": null}');
INSERT INTO "lessons" VALUES(1,'vendor:docs.borealis.test','{"key": "vendor:docs.borealis.test", "doc_root": ["https://docs.borealis.test/"], "manifest": "sitemap", "last_verified": "2026-12-29T23:10:30.656894Z", "fail_count": 0, "hits": 0, "source": "deterministic", "domain": "docs.borealis.test", "entries": {}, "patterns": {}, "catch_all": false, "fingerprint": null, "pattern": null}');
CREATE TABLE links (
	crawl_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	targets BLOB NOT NULL, 
	CONSTRAINT pk_links PRIMARY KEY (crawl_id, position), 
	CONSTRAINT fk_links_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE
);
INSERT INTO "links" VALUES(1,0,X'DE3628F7B5A141B7C9D396D11033AA91AB3949148C9588676FCD2CABE516BB76FF51E99BEAE08CE3FE6F432A6B3160420F983A9AEEDD5EDE');
INSERT INTO "links" VALUES(1,1,X'772D9821FD447D17C9D396D11033AA91');
INSERT INTO "links" VALUES(1,2,X'6FCD2CABE516BB76');
INSERT INTO "links" VALUES(1,3,X'772D9821FD447D17');
INSERT INTO "links" VALUES(1,4,X'772D9821FD447D17');
INSERT INTO "links" VALUES(2,0,X'DE3628F7B5A141B7C9D396D11033AA91AB3949148C9588676FCD2CABE516BB76FF51E99BEAE08CE3FE6F432A6B316042');
INSERT INTO "links" VALUES(2,1,X'772D9821FD447D17C9D396D11033AA91');
INSERT INTO "links" VALUES(2,2,X'6FCD2CABE516BB76');
INSERT INTO "links" VALUES(2,3,X'772D9821FD447D17');
INSERT INTO "links" VALUES(2,4,X'772D9821FD447D17');
CREATE TABLE listings (
	crawl_id INTEGER NOT NULL, 
	"key" BIGINT NOT NULL, 
	extras TEXT NOT NULL, 
	CONSTRAINT pk_listings PRIMARY KEY (crawl_id, "key"), 
	CONSTRAINT fk_listings_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE
);
CREATE TABLE log_lines (
	harvest_id INTEGER NOT NULL, 
	stage TEXT NOT NULL, 
	started_at TEXT NOT NULL, 
	verdict_reason TEXT, 
	line JSON NOT NULL, 
	CONSTRAINT pk_log_lines PRIMARY KEY (harvest_id, stage), 
	CONSTRAINT fk_log_lines_harvest_id FOREIGN KEY(harvest_id) REFERENCES harvests (id) ON DELETE CASCADE
);
INSERT INTO "log_lines" VALUES(1,'domain','2026-12-29T23:10:27.480Z','listed_pages_read','{"time": "2026-12-29T23:10:27.480Z", "duration": 0.072, "product": "Acme Inc.", "run": 1, "stage": "domain", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": null, "seeds_count": 0, "http_codes": {"200": 1, "404": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": [{"url": "https://acme.test/", "answer": 200, "outcome": "typed"}]}');
INSERT INTO "log_lines" VALUES(1,'prober','2026-12-29T23:10:27.568Z','listed_pages_read','{"time": "2026-12-29T23:10:27.568Z", "duration": 0.288, "product": "Acme Inc.", "run": 1, "stage": "prober", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": null, "seeds_count": 1, "http_codes": {"0": 13, "200": 1, "404": 11}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": [{"url": "https://acme.test/docs", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/docs"}, {"url": "https://api.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "api."}, {"url": "https://developer.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "developer."}, {"url": "https://dev.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "dev."}, {"url": "https://help.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "help."}, {"url": "https://acme.test/help", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/help"}, {"url": "https://developers.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "developers."}, {"url": "https://apidocs.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "apidocs."}, {"url": "https://acme.test/kb", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/kb"}, {"url": "https://wiki.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "wiki."}, {"url": "https://acme.test/developers", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/developers"}, {"url": "https://learn.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "learn."}, {"url": "https://support.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "support."}, {"url": "https://doc.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "doc."}, {"url": "https://documentation.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "documentation."}, {"url": "https://api-docs.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "api-docs."}, {"url": "https://acme.test/documentation", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/documentation"}, {"url": "https://kb.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "kb."}, {"url": "https://acme.test/guide", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/guide"}, {"url": "https://acme.test/api", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/api"}, {"url": "https://acme.test/doc", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/doc"}, {"url": "https://docs.acme.test/", "answer": 200, "outcome": "found", "source": "link"}]}');
INSERT INTO "log_lines" VALUES(1,'manifest','2026-12-29T23:10:27.869Z','listed_pages_read','{"time": "2026-12-29T23:10:27.869Z", "duration": 0.006, "product": "Acme Inc.", "run": 1, "stage": "manifest", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": "sitemap", "seeds_count": 7, "http_codes": {"200": 1, "404": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": [{"url": "https://docs.acme.test/llms.txt", "answer": 404, "outcome": "absent", "manifest": "llms.txt", "pages": 0}, {"url": "https://docs.acme.test/sitemap.xml", "answer": 200, "outcome": "found", "manifest": "sitemap", "pages": 7}]}');
INSERT INTO "log_lines" VALUES(1,'crawl','2026-12-29T23:10:27.884Z','listed_pages_read','{"time": "2026-12-29T23:10:27.884Z", "duration": 0.083, "product": "Acme Inc.", "run": 1, "stage": "crawl", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": null, "seeds_count": 7, "http_codes": {"200": 6, "404": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": []}');
INSERT INTO "log_lines" VALUES(2,'domain','2026-12-29T23:10:30.285Z','listed_pages_read','{"time": "2026-12-29T23:10:30.285Z", "duration": 0.068, "product": "https://docs.borealis.test/", "run": 2, "stage": "domain", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": null, "seeds_count": 0, "http_codes": {"404": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": []}');
INSERT INTO "log_lines" VALUES(2,'prober','2026-12-29T23:10:30.368Z','listed_pages_read','{"time": "2026-12-29T23:10:30.368Z", "duration": 0.029, "product": "https://docs.borealis.test/", "run": 2, "stage": "prober", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": null, "seeds_count": 1, "http_codes": {"200": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": [{"url": "https://docs.borealis.test/", "answer": 200, "outcome": "found", "source": "typed"}]}');
INSERT INTO "log_lines" VALUES(2,'manifest','2026-12-29T23:10:30.410Z','listed_pages_read','{"time": "2026-12-29T23:10:30.410Z", "duration": 0.019, "product": "https://docs.borealis.test/", "run": 2, "stage": "manifest", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": "sitemap", "seeds_count": 7, "http_codes": {"200": 1, "404": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": [{"url": "https://docs.borealis.test/llms.txt", "answer": 404, "outcome": "absent", "manifest": "llms.txt", "pages": 0}, {"url": "https://docs.borealis.test/sitemap.xml", "answer": 200, "outcome": "found", "manifest": "sitemap", "pages": 7}]}');
INSERT INTO "log_lines" VALUES(2,'crawl','2026-12-29T23:10:30.447Z','listed_pages_read','{"time": "2026-12-29T23:10:30.447Z", "duration": 0.195, "product": "https://docs.borealis.test/", "run": 2, "stage": "crawl", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": null, "seeds_count": 7, "http_codes": {"200": 6, "404": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": []}');
INSERT INTO "log_lines" VALUES(3,'domain','2026-12-29T23:10:30.693Z','login','{"time": "2026-12-29T23:10:30.693Z", "duration": 0.027, "product": "closed.test", "run": 3, "stage": "domain", "verdict": "login_required", "verdict_reason": "login", "manifest_found": null, "seeds_count": 0, "http_codes": {"200": 1, "404": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": [{"url": "https://closed.test/", "answer": 200, "outcome": "typed"}]}');
INSERT INTO "log_lines" VALUES(3,'prober','2026-12-29T23:10:30.724Z','login','{"time": "2026-12-29T23:10:30.724Z", "duration": 0.254, "product": "closed.test", "run": 3, "stage": "prober", "verdict": "login_required", "verdict_reason": "login", "manifest_found": null, "seeds_count": 0, "http_codes": {"0": 16, "200": 1, "401": 12, "404": 12}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": [{"url": "https://closed.test/docs", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/docs"}, {"url": "https://closed.test/help", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/help"}, {"url": "https://api.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "api."}, {"url": "https://support.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "support."}, {"url": "https://help.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "help."}, {"url": "https://doc.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "doc."}, {"url": "https://developer.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "developer."}, {"url": "https://dev.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "dev."}, {"url": "https://closed.test/kb", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/kb"}, {"url": "https://learn.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "learn."}, {"url": "https://developers.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "developers."}, {"url": "https://documentation.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "documentation."}, {"url": "https://api-docs.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "api-docs."}, {"url": "https://apidocs.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "apidocs."}, {"url": "https://kb.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "kb."}, {"url": "https://closed.test/doc", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/doc"}, {"url": "https://wiki.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "wiki."}, {"url": "https://closed.test/developers", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/developers"}, {"url": "https://closed.test/guide", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/guide"}, {"url": "https://closed.test/api", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/api"}, {"url": "https://closed.test/documentation", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/documentation"}, {"url": "https://docs.closed.test/", "answer": 401, "outcome": "login", "source": "link"}, {"url": "https://docs.closed.test/docs", "answer": 401, "outcome": "ignored", "source": "list"}, {"url": "https://docs.closed.test/llms-full.txt", "answer": 401, "outcome": "ignored", "source": "list"}, {"url": "https://docs.closed.test/swagger/v1/swagger.json", "answer": 401, "outcome": "ignored", "source": "list"}, {"url": "https://docs.closed.test/swagger.json", "answer": 401, "outcome": "ignored", "source": "list"}, {"url": "https://docs.closed.test/openapi.json", "answer": 401, "outcome": "ignored", "source": "list"}, {"url": "https://docs.closed.test/openapi.yaml", "answer": 401, "outcome": "ignored", "source": "list"}, {"url": "https://docs.closed.test/v3/api-docs", "answer": 401, "outcome": "ignored", "source": "list"}, {"url": "http://help.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "help."}, {"url": "http://wiki.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "wiki."}, {"url": "http://doc.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "doc."}]}');
INSERT INTO "log_lines" VALUES(4,'learned','2026-12-29T23:10:33.182Z','listed_pages_read','{"time": "2026-12-29T23:10:33.182Z", "duration": 0.26, "product": "Acme Inc.", "run": 4, "stage": "learned", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": null, "seeds_count": 1, "http_codes": {"200": 1, "404": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "vendor:acme: hit", "browser_faults": [], "page_faults": {}, "domain_tested": [{"url": "https://docs.acme.test/", "answer": 200, "outcome": "found", "source": "learned"}]}');
INSERT INTO "log_lines" VALUES(4,'manifest','2026-12-29T23:10:33.448Z','listed_pages_read','{"time": "2026-12-29T23:10:33.448Z", "duration": 0.005, "product": "Acme Inc.", "run": 4, "stage": "manifest", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": "sitemap", "seeds_count": 7, "http_codes": {"200": 1, "404": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": [{"url": "https://docs.acme.test/llms.txt", "answer": 404, "outcome": "absent", "manifest": "llms.txt", "pages": 0}, {"url": "https://docs.acme.test/sitemap.xml", "answer": 200, "outcome": "found", "manifest": "sitemap", "pages": 7}]}');
INSERT INTO "log_lines" VALUES(4,'crawl','2026-12-29T23:10:33.461Z','listed_pages_read','{"time": "2026-12-29T23:10:33.461Z", "duration": 0.073, "product": "Acme Inc.", "run": 4, "stage": "crawl", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": null, "seeds_count": 7, "http_codes": {"200": 6}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": []}');
CREATE TABLE login_attempts (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	address TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	CONSTRAINT pk_login_attempts PRIMARY KEY (id)
);
CREATE TABLE lookups (
	crawl_id INTEGER NOT NULL, 
	"key" BIGINT NOT NULL, 
	facts TEXT NOT NULL, 
	CONSTRAINT pk_lookups PRIMARY KEY (crawl_id, "key"), 
	CONSTRAINT fk_lookups_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE
);
CREATE TABLE organisations (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	CONSTRAINT pk_organisations PRIMARY KEY (id), 
	CONSTRAINT uq_organisations_name UNIQUE (name)
);
INSERT INTO "organisations" VALUES(1,'default');
INSERT INTO "organisations" VALUES(2,'agency');
CREATE TABLE page_clicks (
	site_id INTEGER NOT NULL, 
	"key" BIGINT NOT NULL, 
	clicks BIGINT NOT NULL, 
	url TEXT NOT NULL, 
	CONSTRAINT pk_page_clicks PRIMARY KEY (site_id, "key"), 
	CONSTRAINT fk_page_clicks_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);
INSERT INTO "page_clicks" VALUES(1,5609892900622158160,75,'https://shop.test/teapots');
CREATE TABLE pages (
	site_id INTEGER NOT NULL, 
	"key" BIGINT NOT NULL, 
	crawl_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	seen BOOLEAN NOT NULL, 
	CONSTRAINT pk_pages PRIMARY KEY (site_id, "key"), 
	CONSTRAINT fk_pages_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "pages" VALUES(1,-7950486044840373303,2,2,1);
INSERT INTO "pages" VALUES(1,-5241730688374786338,2,1,1);
INSERT INTO "pages" VALUES(1,-2423255532619261937,1,8,0);
INSERT INTO "pages" VALUES(1,-2050016432117689857,2,6,1);
INSERT INTO "pages" VALUES(1,1692584888942210423,2,0,1);
INSERT INTO "pages" VALUES(1,1833628166420161239,2,3,1);
INSERT INTO "pages" VALUES(1,4782877140607791102,2,7,1);
INSERT INTO "pages" VALUES(1,7460377211607529899,2,4,1);
INSERT INTO "pages" VALUES(1,8555457092795551087,2,5,1);
INSERT INTO "pages" VALUES(9,-7950486044840373303,3,2,1);
INSERT INTO "pages" VALUES(9,-5241730688374786338,3,1,1);
INSERT INTO "pages" VALUES(9,1692584888942210423,3,0,1);
INSERT INTO "pages" VALUES(9,1833628166420161239,3,3,1);
CREATE TABLE pools (
	site_id INTEGER NOT NULL, 
	mapped_with TEXT, revision INTEGER DEFAULT '0' NOT NULL, 
	CONSTRAINT pk_pools PRIMARY KEY (site_id), 
	CONSTRAINT fk_pools_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);
INSERT INTO "pools" VALUES(1,'2 8 done',17);
CREATE TABLE products (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	organisation_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	target JSON NOT NULL, 
	harvest_id INTEGER, options JSON, 
	CONSTRAINT uq_products_organisation_id_key UNIQUE (organisation_id, "key"), 
	CONSTRAINT fk_products_organisation_id FOREIGN KEY(organisation_id) REFERENCES organisations (id) ON DELETE CASCADE
);
INSERT INTO "products" VALUES(1,1,'acme','{"product": "Acme Inc.", "key": "acme", "name": "Acme Inc.", "address": "acme.test", "is_place": false}',4,'{"out": "@ROOT@/harvest", "lang": null, "max_escalation": 2, "agent": true, "list_only": false, "max_pages": 5000, "concurrency": 6, "jobs": 8, "fresh": false, "allow_private": true, "batch_tokens": null, "llms_full": true, "refresh": false}');
INSERT INTO "products" VALUES(2,1,'docs.borealis.test','{"product": "https://docs.borealis.test/", "key": "docs.borealis.test", "name": null, "address": "https://docs.borealis.test/", "is_place": true}',2,'{"out": "@ROOT@/harvest", "lang": null, "max_escalation": 2, "agent": true, "list_only": false, "max_pages": 5000, "concurrency": 6, "jobs": 1, "fresh": false, "allow_private": true, "batch_tokens": null, "llms_full": false, "refresh": false}');
INSERT INTO "products" VALUES(3,1,'closed.test','{"product": "closed.test", "key": "closed.test", "name": null, "address": "closed.test", "is_place": false}',NULL,'{"out": "@ROOT@/harvest", "lang": null, "max_escalation": 2, "agent": true, "list_only": false, "max_pages": 5000, "concurrency": 6, "jobs": 1, "fresh": false, "allow_private": true, "batch_tokens": null, "llms_full": false, "refresh": false}');
CREATE TABLE ranking_pages (
	site_id INTEGER NOT NULL, 
	"key" BIGINT NOT NULL, 
	clicks BIGINT NOT NULL, 
	url TEXT NOT NULL, 
	CONSTRAINT pk_ranking_pages PRIMARY KEY (site_id, "key"), 
	CONSTRAINT fk_ranking_pages_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);
INSERT INTO "ranking_pages" VALUES(1,-5241730688374786338,120,'https://shop.test/kettles');
INSERT INTO "ranking_pages" VALUES(1,-7950486044840373303,75,'https://shop.test/teapots');
INSERT INTO "ranking_pages" VALUES(1,7460377211607529899,8,'https://shop.test/th%c3%a9');
CREATE TABLE replies (
	product_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	headers JSON NOT NULL, 
	body BLOB, 
	CONSTRAINT pk_replies PRIMARY KEY (product_id, "key"), 
	CONSTRAINT fk_replies_product_id FOREIGN KEY(product_id) REFERENCES products (id) ON DELETE CASCADE
);
INSERT INTO "replies" VALUES(1,'0d3f9081e826480dfeabaa802e97a1a2','{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:33 GMT", "content-type": "text/html", "content-length": "535", "etag": "\"1\""}',X'28B52FFD6017018D0700B65034215069AB0300C8E463DE3845452BF4C154074C059EE4E66EFC7F0CA6D4C89A9909212A002C002B00CAD898DA584C02254AF40577B38D40F9B5EBD4B5DC520B910B038AB8EF0F764B7DB0DBB969F4C22C800C8925253184219B242A40294A5102E9FD3089BDE3EEB886A04DEAA11D5A6A740B53191B512EDF33FD063E0601DC91BFE2FEE0879F845EF8B1F3C35144D7CDCEB9F523370737304451894224453182482B25E99018495412FA603784506A8332BA55EC575C0899E559FC709E5BF676670537ACC78EBD2DCB8FEEFCBC657CBF080900C93BC4E70EC5B40DFAAF0A031DCE752298D750E52BD46847C3DC03');
INSERT INTO "replies" VALUES(1,'c7d369e9a6a51dcca930b90004c7b89f','{}',NULL);
INSERT INTO "replies" VALUES(1,'11e6e996cc080bce3fff76e05bb0ee48','{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:33 GMT", "content-type": "text/html", "content-length": "555", "etag": "\"1\""}',X'28B52FFD602B01D50700A69136206067AA030044A10CDF515D54D95FC3D8ED3EEAF82EB2FFF7134282450500501E2E002E002D008D956A25B045619451B336537306F75C37B018F66BB5D8B253AB20B920B0900B0F633BB5606C779E09AD2C0C4005271DD41082DAD18E3D27211292901480DE7551ECE93B7DEE604DB5122EE1D4926FA35A8D954629DF2FFD196BC10A7C26F706AE5C115A61C8F406BA90AF9BE9D9F5254F831F102949484AD049ED40D2490942121F0962E8A004E2230BC676C618B5A651F2ED62CFE4C6B828957103856FDBFBBD11FCC020BF76A72C5FBE7385DBF89EC12D030900D83B84EB0EC5B40DFAAF0A0327CE753678D655B97B146E9CC3DC03');
INSERT INTO "replies" VALUES(1,'aed3f8233530e952c5c911eadefa5390','{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:33 GMT", "content-type": "text/html", "content-length": "551", "etag": "\"1\""}',X'28B52FFD602701CD0700765136215069AB0300C884C16F646A1B57E883A90E980A1C811F7BF1FB311808236B6626842D002D002D008E95BA1E6C591C3D3A1FAC70DEE066D6152C86FD5A175B76BA0C920D040CB9F030B6D30563BB33F3686561001A0AA59692D490862C422A40252A5102E9DD2C8BFD7C9FCF252C4657C2259C2EF936EA72AC3CAA7CBFF499D81CAC7C26F7076EB859688521CF1F2643BE6E9E67D797CC201C81D48052A4456A48A29052A44431A2482CA194488CA00BC676E71C5DCC51F996B16772635C94A6F1C3846FDBFBBD191CC120BF76A72C5FBE7303D7F17D835B060900D53BC4EA0EC5B40DFAAF0A0325CE753218D554E56BD4688BC3DC03');
INSERT INTO "replies" VALUES(1,'ba1cb59c1f56e882fbc0a22b1340e387','{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:33 GMT", "content-type": "text/html", "content-length": "559", "etag": "\"1\""}',X'28B52FFD602F01ED0700D65137216067AB0300C88402DFF842452BF4358CDDEEA3AE695F376CFF354640840D82C5032E002F002E008D95BA12D892387A746E2FCDE29CC1CDAC23580CFBB52EB6EC74152417061472E1616CA70BC6766726A195850168085228B594A48634641152012A51891248EF6649ECE7FB7C0E6131BA0E77385DF26DD4D5587954F97EE933B13158017C26F7066EB859B4C290E70D53215F37CFB3EB4B660E7E40EA48896A09A10ED59044218548896204915842E9481C0BC676E71C5DCC51F956B16772635C948671C3846FDBFBBD15FCC020BF76A72C5FBE7303B7F13D835B060900DB3B44EC0EC5B40DFAAF0A0329CE753AD8D756E58BD468ADC3DC03');
INSERT INTO "replies" VALUES(1,'d852f4cc34b30fb26ffc51c6c994c4b2','{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:33 GMT", "content-type": "text/html", "content-length": "559", "etag": "\"1\""}',X'28B52FFD602F01D50700369135215069AB0300C884C16F9CA2A215FA60AA03A60247B8B91B4F6F838130B2666642082C002D002C00BA1A6C491C3D3AB9E126E17CC1CDAC23580CFBB52EB6EC74152417061472E1616CA70BC67667A6D1CAC2003429490D69C822A40254A2122590DECD92D8CFF7F91CC262741DEE70BAE4DBA88BB1F2A8F2FDD2676263B0182B0392CFE4DED00A439E374C857CDD3CCFAE2F9939F8012112421DAA2189420A9112C50822B184D29118410AA5160BC676E71C5DCC51F956B16772635C946671C3846FDBFBBD15FCC020BF76A72C5FBE730397F1FD823B0B00DB3B44EC0EC5B40DFAA58A01A2B900CEE6C82E984EF0B555F922355AEB30F7');
INSERT INTO "replies" VALUES(1,'4d34315da6241dc9d31a4ced3ea94319','{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:33 GMT", "content-type": "text/html", "content-length": "563", "etag": "\"1\""}',X'28B52FFD603301FD070006D237205069EB0068F938669249B4CAD23150B0A9C0514430259A7D0CA6D468CDCC84102E0030002E00ECAB1A8C51A045BBF883F029502EFA1B7604AAE1BF5FC5B8DDAA82776160718609E3BB5530BECB6E1ABF1806B001494AB4A9A20D690827490A484A529280E63F8C82D379E93C87A09A55077770ABFC715CC56047BB9293F96CE263A01801CE79F4D34FC2AF86EDE4E12CFEFEDBC9769FDECD411A92B62674E9D28422DA10252509A14A6A04A14C133D6823010AC67708A1550D5A7FBC7032E71899F52CF270E0E396FFB215A481C17E2DDDE24E7FD90F6446722EFABD93050900DE3B04ED0EC5B40DFAAF0A032BCE753E38D557E59BD468BEC3DC03');
INSERT INTO "replies" VALUES(1,'bf5a66322e4aeb9c954bda3ebc319c95','{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:33 GMT", "content-type": "text/html", "content-length": "563", "etag": "\"1\""}',X'28B52FFD603301F50700069237214069AB030011D2AF7F03666DB10F8FB54EF579C8BD1101DD1495A5B5D8318C31012E002F002E004B595B704AE2B0C32A47A6993967B89785058D65C766CD2D43D60C940D040ABAF27236644DCE86E765A113C501B06925F5D4A11E7A68535A01EB58C71250EF4649EC6B7C8D30A12DAC212002B246E34ED6164B0F4BBE57FACB6C0EDA22746F70C38D42272CB9DEA80A1ABBB99E619FF282F0435A881A50681D0B51683D74ACB410752C4688722A298462144DCE86E71CD696C3685CC5DED19D53491AE6469571DF3BFE19FCE024C777982C9FC6732377F13DC34DF92E0900DE3B04ED0EC5B40DFAAF0A032BCE753E38D557E59BD468BEC3DC03');
INSERT INTO "replies" VALUES(2,'4389bf85b441145e3e68e976bbdac975','{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:30 GMT", "content-type": "text/html", "content-length": "543", "etag": "\"1\""}',X'28B52FFD601F01B50700369135215069AB0300C8E463DE3845452BFFCB20874D059E841F7BF18DC19852236B6626842C002C002D00CF813636A62E2C8C02254A740677B3AD40F9B5EBD465B9A51A221B081671DF1FEC96FA60B773B3D00AB30064095988622A512CB1B408B20256B29225A0DE0FA3D83BEE8E6B09DAA4221AA2A546B730B5B111A5F23DD36F6091BFC4FDC10F3F0AADF063E787B388AE9B9D73EB476E107E602959C84AA8647142D68052144225545A4C25C501FA603784506A8332BA5DEC97B81032CAC3F8E13CB7ECEDCE0C7E581E3BF6A62C3FBAF3F3B6F13D833B0900D13BC4E90EC5B40DFAAF0A0325CE752298D750E52BD46847C3DC03');
INSERT INTO "replies" VALUES(2,'cb3f323d67718d855ef4f30ef1645895','{}',NULL);
INSERT INTO "replies" VALUES(2,'e0032d11e4f14856391148abdc162ea4','{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:30 GMT", "content-type": "text/html", "content-length": "563", "etag": "\"1\""}',X'28B52FFD603301FD070026D237204089D401405008D677D48824FDC3BABC125C1ACA19A6E9BB40859D81AEA2085C2F002E002F0006CAD190D5435916860DC7F92E8D36FC633302E5EEDBB352DA19AB02F4C20003B653F79EB172EF997A7C7CB228001C27F9418BD24A485A679D4668118B2CB201497F2E8B56D9543686A022AB044B3056B0F563E5686838D1D6E535BE190A6C35F8F499F0893B976A900CD8FE5DAAB357E8F1400F88552CB28A84761D64D12A12B27ED00AA4242592229D5D29CABD67C61856D1306CCD685560BFB724B3A106E95A2FFDA6AB400F8AF3B69425ED0A9BFA74EDD0D6863F740D0900E03B84ED0EC5B40DFAAF0A032FCE753678D655B97B146E9CC3DC03');
INSERT INTO "replies" VALUES(2,'e44fd65e996ba20bc673319478db7e65','{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:30 GMT", "content-type": "text/html", "content-length": "571", "etag": "\"1\""}',X'28B52FFD603B01150800361238205069EB006849E3374E5171F30DC2F9626E7514112C194604C7201A0355550F012F002F002E008D86AC161225E1F0E1E88D79674E32FE4B3302E5EEDBB34ADA192B0374C30003B64BF79EB172EF59FAB2F0889200708ED2265D7AE8420B754A1BB0C71E2BA0F98D92D0195BC6C610D4C22AC1128C156CFD58351A1E46B253F95C5E63A002B0F3E08D370A8FB8F39887C880EDDF633AFB84BE1C2422AD42178AF658746C5A851EEB28ED42114DA842D12E451ACABD67E71C56CB61D89AD199C07E4F411A260FD1B55EF92D57412212E76D2543DA13B6F4C675233B197FE899040A00E63B04EF0EC5B40DFAAF0A038BF33ED969CD07A7FAAA7C931ACD77987B');
INSERT INTO "replies" VALUES(2,'34205d475757919ed33a70ea85043e47','{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:30 GMT", "content-type": "text/html", "content-length": "559", "etag": "\"1\""}',X'28B52FFD602F01FD0700F6D137215069AB0300C884C16F646A1B57FE97410E9B0A1CA3C65AF0CB600C84913533134230002E002E0007CCB172B187B22CCE3A6B3E58E1BCC1CDAC2B600CFBF562CAB25BCC20D940C0900B0F63BBC5606C77661E9D2C0AC00ACA28A9A44D116DA8A14D49052844214A40DFCDB2D8CFF7F95C0263164BB8845B4CBE8D8B39569E957CBFF499D8048ADC1FB8E166A113863C7F980CF9BA799E5D5F3283704452034AA10B6D0851492914518C921AD04413AA50A49AA20CC676E79CC598B3E45BC65E911BE392348D1F267CDBDEEFCDE00805F26B77C9F2E53B37701DDF37B8253F0900DD3BC4EC0EC5B40DFAAF0A032DCE753218D554E56BD4688BC3DC03');
INSERT INTO "replies" VALUES(2,'d98f421302f6380acf7985508876ac4f','{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:30 GMT", "content-type": "text/html", "content-length": "567", "etag": "\"1\""}',X'28B52FFD6037010D0800B65137215069AB0300C884C16F9CA2A295FF6590C3A60247E0C75EFCF219036164CDCC84102E002E002E002B952D288BE2E8D1C90D370AE70C6E665D0163D8AF9529CB4E9941B2816021171EC676CA606C7766163A5914000D2BA9A610D550439BD20A58C84296807A378B623FDFE773098C5176B8C329936FA3B2C6CAA3C9F74B9F89CD016B0457E4FED009439E3FCC857CDD3CCFAE2F994138222554621DAB2164A59550C86294D6804AD4A1120AADA6906294020CC676E71C65CC51F976B157E4C6B8240DE38709DFB6F77B33384281FCDA5DB27CF9CE0DDCC6F70C6EC9010B00E33B44EE0EC5B40DFAA58A01A6B900CEE6D02E984EF0B555F922355AEB30F7');
INSERT INTO "replies" VALUES(2,'1273e13310d4a36eee143198c19cd5af','{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:30 GMT", "content-type": "text/html", "content-length": "571", "etag": "\"1\""}',X'28B52FFD603B01150800869238205069EB0068F938669249B416A363A0605381A388604A346330A6D468CDCC84102F0030002F008BC1BEABA1300AB468177F103E05CA457FC38E6035FCF7BB146EB7ABE05D18589C61C2F86E178CEFB29BC6334601D8493B210AD1A689B6D41223880A50894A9480E63F8C82D379E93C87B09A5D077770BBFC71DCC56047CB9293F96CE2631079F4D34FC2B386EDE4E12CFEFEDBC9769FDECD411A94B6269429D384266D2951884268A23A212AA14C0F8AD0A49A060BC67708A15D0D5A7FBC702ACE3132EC59E4E1C0C72DFF652B488302FBB5748C3BFD653F9019C9B9E8F74EC5390900E63B04EF0EC5B40DFAAF0A0333CE753E38D557E59BD468BEC3DC03');
INSERT INTO "replies" VALUES(2,'f7c659a6ba7e6ea84f436eacd8531eb6','{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:30 GMT", "content-type": "text/html", "content-length": "567", "etag": "\"1\""}',X'28B52FFD6037010508005612381F5069EB006C2E863DA7A8B8F95606396C2A708C1ACE842D9F31A5466B66268431002F002E00078BD151ADC6C2208E3A4AF633537174E1DF742B58FEDEBD5A4B7B53AB10BD409088FDF4C16F6A3DF84DBD69BCC22C002A8BD651E2B46C936588A14E890338E18405567F328856E954BA96B01AB5908634B5A26BA816A3E3518AB632AF0D9C014B6C3D7CFA54BCE2CFA51E3211DDBF4BF5F61ABD415043626413667B6084194A38F16113769478609545F6B08859EBC16FE71CB59AA3A2EB44EB121B4246990B3DE473CDF49D3203352CCF1DD3A6B46B74EAF335435B17FED1350900E33B44EE0EC5B40DFAAF0A0331CE753AD8D756E58BD468ADC3DC03');
INSERT INTO "replies" VALUES(3,'91ec6cc42c858911baea1d1eb6f269a4','{}',NULL);
INSERT INTO "replies" VALUES(3,'eac8e90e621ec73b45b98bb516a100a5','{}',NULL);
CREATE TABLE schedules (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	organisation_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	claim TEXT NOT NULL, 
	cron TEXT NOT NULL, 
	timezone TEXT NOT NULL, 
	request JSON NOT NULL, 
	next_at DOUBLE NOT NULL, 
	last_at DOUBLE, 
	CONSTRAINT uq_schedules_claim_cron UNIQUE (claim, cron), 
	CONSTRAINT fk_schedules_organisation_id FOREIGN KEY(organisation_id) REFERENCES organisations (id) ON DELETE CASCADE
);
INSERT INTO "schedules" VALUES(1,1,'audit','shop.test','site:1','0 3 29 2 *','Europe/Paris','{"site": "shop.test", "options": {"sitemap_only": false, "max_pages": 70, "concurrency": 6, "ignore_robots": false, "user_agent": null, "headers": {}, "fresh": false, "include": [], "exclude": ["/old"], "render": false, "allow_private": true, "check_external": false}}',1835402400.0,NULL);
INSERT INTO "schedules" VALUES(2,1,'refresh','Acme Inc.','product:1:acme','0 4 29 2 *','UTC','{"target": {"product": "Acme Inc.", "key": "acme", "name": "Acme Inc.", "address": "acme.test", "is_place": false}, "options": {"out": null, "lang": null, "max_escalation": 2, "agent": true, "list_only": false, "max_pages": 5000, "concurrency": 6, "jobs": 8, "fresh": false, "allow_private": true, "batch_tokens": null, "llms_full": false, "refresh": true}}',1835409600.0,NULL);
INSERT INTO "schedules" VALUES(3,1,'retry','needs_recrawl','retry:1','0 5 29 2 *','UTC','{"options": {"out": null, "lang": null, "max_escalation": 2, "agent": true, "list_only": false, "max_pages": 5000, "concurrency": 6, "jobs": 8, "fresh": false, "allow_private": true, "batch_tokens": null, "llms_full": false, "refresh": true}}',1835413200.0,NULL);
CREATE TABLE search_harvests (
	harvest_id INTEGER NOT NULL, 
	last_position INTEGER NOT NULL, 
	languages TEXT NOT NULL, 
	is_whole BOOLEAN NOT NULL, 
	PRIMARY KEY (harvest_id), 
	CONSTRAINT fk_search_harvests_harvest_id FOREIGN KEY(harvest_id) REFERENCES harvests (id) ON DELETE CASCADE
);
INSERT INTO "search_harvests" VALUES(2,6,'en',1);
INSERT INTO "search_harvests" VALUES(4,6,'en',1);
CREATE TABLE search_sections (
	id INTEGER NOT NULL, 
	harvest_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	start INTEGER NOT NULL, 
	length INTEGER NOT NULL, 
	weight DOUBLE NOT NULL, 
	heading TEXT NOT NULL, 
	title_terms TEXT NOT NULL, 
	heading_terms TEXT NOT NULL, 
	body_terms TEXT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(harvest_id) REFERENCES search_harvests (harvest_id) ON DELETE CASCADE
);
INSERT INTO "search_sections" VALUES(1,4,0,0,393,1.0,'Chapter /','chapter','chapter _chapter','this is about 68747470733a2f2f646f63732e61636d652e746573742f open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again');
INSERT INTO "search_sections" VALUES(2,4,1,0,408,1.0,'Chapter /setup','chapter setup','chapter setup _chapter_setup','this is about 68747470733a2f2f646f63732e61636d652e746573742f7365747570 open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again');
INSERT INTO "search_sections" VALUES(3,4,2,0,405,1.0,'Chapter /keys','chapter key','chapter key _chapter_key','this is about 68747470733a2f2f646f63732e61636d652e746573742f6b657973 open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again');
INSERT INTO "search_sections" VALUES(4,4,3,0,411,1.0,'Chapter /quotas','chapter quota','chapter quota _chapter_quota','this is about 68747470733a2f2f646f63732e61636d652e746573742f71756f746173 open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again');
INSERT INTO "search_sections" VALUES(5,4,4,0,411,1.0,'Chapter /queues','chapter queue','chapter queue _chapter_queue','this is about 68747470733a2f2f646f63732e61636d652e746573742f717565756573 open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again');
INSERT INTO "search_sections" VALUES(6,4,5,0,414,1.0,'Chapter /retries','chapter retri','chapter retri _chapter_retri','this is about 68747470733a2f2f646f63732e61636d652e746573742f72657472696573 open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again');
INSERT INTO "search_sections" VALUES(7,4,6,0,414,1.0,'Chapter /billing','chapter bill','chapter bill _chapter_bill','this is about 68747470733a2f2f646f63732e61636d652e746573742f62696c6c696e67 open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again');
INSERT INTO "search_sections" VALUES(8,2,0,0,401,1.0,'Chapter /','chapter','chapter _chapter','this is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again');
INSERT INTO "search_sections" VALUES(9,2,1,0,416,1.0,'Chapter /setup','chapter setup','chapter setup _chapter_setup','this is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f7365747570 open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again');
INSERT INTO "search_sections" VALUES(10,2,2,0,413,1.0,'Chapter /keys','chapter key','chapter key _chapter_key','this is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f6b657973 open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again');
INSERT INTO "search_sections" VALUES(11,2,3,0,419,1.0,'Chapter /quotas','chapter quota','chapter quota _chapter_quota','this is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f71756f746173 open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again');
INSERT INTO "search_sections" VALUES(12,2,4,0,419,1.0,'Chapter /queues','chapter queue','chapter queue _chapter_queue','this is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f717565756573 open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again');
INSERT INTO "search_sections" VALUES(13,2,5,0,422,1.0,'Chapter /retries','chapter retri','chapter retri _chapter_retri','this is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f72657472696573 open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again');
INSERT INTO "search_sections" VALUES(14,2,6,0,422,1.0,'Chapter /billing','chapter bill','chapter bill _chapter_bill','this is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f62696c6c696e67 open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again open the set select the queue and enter a valu in each field if it fail run the command again');
PRAGMA writable_schema=ON;
INSERT INTO sqlite_master(type,name,tbl_name,rootpage,sql)VALUES('table','search_terms','search_terms',0,'CREATE VIRTUAL TABLE search_terms USING fts5(title_terms, heading_terms, body_terms, content = search_sections, content_rowid = id, tokenize = "ascii tokenchars ''_''")');
CREATE TABLE 'search_terms_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO "search_terms_config" VALUES('version',4);
CREATE TABLE 'search_terms_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO "search_terms_data" VALUES(1,X'0E1A288700');
INSERT INTO "search_terms_data" VALUES(10,X'00000000010E0E000E0101010201010301010401010501010601010701010801010901010A01010B01010C01010D01010E0101');
INSERT INTO "search_terms_data" VALUES(137438953473,X'000001562F3036383734373437303733336132663266363436663633373332653631363336643635326537343635373337343266010601020501085F636861707465720106010103010161010A01020E16160204626F7574010601020402046761696E010A010219161602026E64010A01020C161601076368617074657201080201010202066F6D6D616E64010A0102181616010465616368010A010211161602046E746572010A01020D161601046661696C010A0102151616020469656C64010A010212161601026966010A010213161602016E010A01021016160201730106010203020174010A010214161601046F70656E010A010206161601057175657565010A01020B1616010372756E010A0102161616010673656C656374010A0102091616030174010A010208161601037468650116010207050F06050F06050F030269730106010202010476616C75010A01020F161604350F0A0B0D0B0F0F0D0D0D0D0B0A080A0D0E0C0F0A1209');
INSERT INTO "search_terms_data" VALUES(274877906945,X'00000170393036383734373437303733336132663266363436663633373332653631363336643635326537343635373337343266373336353734373537300206010205010E5F636861707465725F73657475700206010104010161020A01020E16160204626F7574020601020402046761696E020A010219161602026E64020A01020C161601076368617074657202080201010202066F6D6D616E64020A0102181616010465616368020A010211161602046E746572020A01020D161601046661696C020A0102151616020469656C64020A010212161601026966020A010213161602016E020A01021016160201730206010203020174020A010214161601046F70656E020A010206161601057175657565020A01020B1616010372756E020A0102161616010673656C656374020A0102091616030174020A01020816160402757002080301010301037468650216010207050F06050F06050F030269730206010202010476616C75020A01020F1616043F150A0B0D0B0F0F0D0D0D0D0B0A080A0D0E0C0F0A0A1209');
INSERT INTO "search_terms_data" VALUES(412316860417,X'0000016D37303638373437343730373333613266326636343666363337333265363136333664363532653734363537333734326636623635373937330306010205010C5F636861707465725F6B65790306010104010161030A01020E16160204626F7574030601020402046761696E030A010219161602026E64030A01020C161601076368617074657203080201010202066F6D6D616E64030A0102181616010465616368030A010211161602046E746572030A01020D161601046661696C030A0102151616020469656C64030A010212161601026966030A010213161602016E030A01021016160201730306010203020174030A010214161601036B657903080301010301046F70656E030A010206161601057175657565030A01020B1616010372756E030A0102161616010673656C656374030A0102091616030174030A010208161601037468650316010207050F06050F06050F030269730306010202010476616C75030A01020F1616043D130A0B0D0B0F0F0D0D0D0D0B0A080A0B0D0E0C0F0A1209');
INSERT INTO "search_terms_data" VALUES(549755813889,X'000001733B30363837343734373037333361326632663634366636333733326536313633366436353265373436353733373432663731373536663734363137330406010205010E5F636861707465725F71756F74610406010104010161040A01020E16160204626F7574040601020402046761696E040A010219161602026E64040A01020C161601076368617074657204080201010202066F6D6D616E64040A0102181616010465616368040A010211161602046E746572040A01020D161601046661696C040A0102151616020469656C64040A010212161601026966040A010213161602016E040A01021016160201730406010203020174040A010214161601046F70656E040A010206161601057175657565040A01020B161603036F7461040803010103010372756E040A0102161616010673656C656374040A0102091616030174040A010208161601037468650416010207050F06050F06050F030269730406010202010476616C75040A01020F16160441150A0B0D0B0F0F0D0D0D0D0B0A080A0D0E0B0C0F0A1209');
INSERT INTO "search_terms_data" VALUES(687194767361,X'0000016C3B30363837343734373037333361326632663634366636333733326536313633366436353265373436353733373432663731373536353735363537330506010205010E5F636861707465725F71756575650506010104010161050A01020E16160204626F7574050601020402046761696E050A010219161602026E64050A01020C161601076368617074657205080201010202066F6D6D616E64050A0102181616010465616368050A010211161602046E746572050A01020D161601046661696C050A0102151616020469656C64050A010212161601026966050A010213161602016E050A01021016160201730506010203020174050A010214161601046F70656E050A01020616160105717565756505120301010301020B1616010372756E050A0102161616010673656C656374050A0102091616030174050A010208161601037468650516010207050F06050F06050F030269730506010202010476616C75050A01020F16160441150A0B0D0B0F0F0D0D0D0D0B0A080A0D120C0F0A1209');
INSERT INTO "search_terms_data" VALUES(824633720833,X'000001763D303638373437343730373333613266326636343666363337333265363136333664363532653734363537333734326637323635373437323639363537330606010205010E5F636861707465725F72657472690606010104010161060A01020E16160204626F7574060601020402046761696E060A010219161602026E64060A01020C161601076368617074657206080201010202066F6D6D616E64060A0102181616010465616368060A010211161602046E746572060A01020D161601046661696C060A0102151616020469656C64060A010212161601026966060A010213161602016E060A01021016160201730606010203020174060A010214161601046F70656E060A010206161601057175657565060A01020B1616010572657472690608030101030202756E060A0102161616010673656C656374060A0102091616030174060A010208161601037468650616010207050F06050F06050F030269730606010202010476616C75060A01020F16160443150A0B0D0B0F0F0D0D0D0D0B0A080A0D0E0D0B0F0A1209');
INSERT INTO "search_terms_data" VALUES(962072674305,X'000001753D303638373437343730373333613266326636343666363337333265363136333664363532653734363537333734326636323639366336633639366536370706010205010D5F636861707465725F62696C6C0706010104010161070A01020E16160204626F7574070601020402046761696E070A010219161602026E64070A01020C1616010462696C6C07080301010301076368617074657207080201010202066F6D6D616E64070A0102181616010465616368070A010211161602046E746572070A01020D161601046661696C070A0102151616020469656C64070A010212161601026966070A010213161602016E070A01021016160201730706010203020174070A010214161601046F70656E070A010206161601057175657565070A01020B1616010372756E070A0102161616010673656C656374070A0102091616030174070A010208161601037468650716010207050F06050F06050F030269730706010202010476616C75070A01020F16160443140A0B0D0B0C0F0F0D0D0D0D0B0A080A0D0E0C0F0A1209');
INSERT INTO "search_terms_data" VALUES(1099511627777,X'0000015E3730363837343734373037333361326632663634366636333733326536323666373236353631366336393733326537343635373337343266080601020501085F636861707465720806010103010161080A01020E16160204626F7574080601020402046761696E080A010219161602026E64080A01020C161601076368617074657208080201010202066F6D6D616E64080A0102181616010465616368080A010211161602046E746572080A01020D161601046661696C080A0102151616020469656C64080A010212161601026966080A010213161602016E080A01021016160201730806010203020174080A010214161601046F70656E080A010206161601057175657565080A01020B1616010372756E080A0102161616010673656C656374080A0102091616030174080A010208161601037468650816010207050F06050F06050F030269730806010202010476616C75080A01020F1616043D0F0A0B0D0B0F0F0D0D0D0D0B0A080A0D0E0C0F0A1209');
INSERT INTO "search_terms_data" VALUES(1236950581249,X'000001784130363837343734373037333361326632663634366636333733326536323666373236353631366336393733326537343635373337343266373336353734373537300906010205010E5F636861707465725F73657475700906010104010161090A01020E16160204626F7574090601020402046761696E090A010219161602026E64090A01020C161601076368617074657209080201010202066F6D6D616E64090A0102181616010465616368090A010211161602046E746572090A01020D161601046661696C090A0102151616020469656C64090A010212161601026966090A010213161602016E090A01021016160201730906010203020174090A010214161601046F70656E090A010206161601057175657565090A01020B1616010372756E090A0102161616010673656C656374090A0102091616030174090A01020816160402757009080301010301037468650916010207050F06050F06050F030269730906010202010476616C75090A01020F16160447150A0B0D0B0F0F0D0D0D0D0B0A080A0D0E0C0F0A0A1209');
INSERT INTO "search_terms_data" VALUES(1374389534721,X'000001753F3036383734373437303733336132663266363436663633373332653632366637323635363136633639373332653734363537333734326636623635373937330A06010205010C5F636861707465725F6B65790A060101040101610A0A01020E16160204626F75740A0601020402046761696E0A0A010219161602026E640A0A01020C16160107636861707465720A080201010202066F6D6D616E640A0A01021816160104656163680A0A010211161602046E7465720A0A01020D161601046661696C0A0A0102151616020469656C640A0A0102121616010269660A0A010213161602016E0A0A01021016160201730A060102030201740A0A010214161601036B65790A080301010301046F70656E0A0A0102061616010571756575650A0A01020B1616010372756E0A0A0102161616010673656C6563740A0A01020916160301740A0A010208161601037468650A16010207050F06050F06050F030269730A06010202010476616C750A0A01020F16160445130A0B0D0B0F0F0D0D0D0D0B0A080A0B0D0E0C0F0A1209');
INSERT INTO "search_terms_data" VALUES(1511828488193,X'0000017B43303638373437343730373333613266326636343666363337333265363236663732363536313663363937333265373436353733373432663731373536663734363137330B06010205010E5F636861707465725F71756F74610B060101040101610B0A01020E16160204626F75740B0601020402046761696E0B0A010219161602026E640B0A01020C16160107636861707465720B080201010202066F6D6D616E640B0A01021816160104656163680B0A010211161602046E7465720B0A01020D161601046661696C0B0A0102151616020469656C640B0A0102121616010269660B0A010213161602016E0B0A01021016160201730B060102030201740B0A010214161601046F70656E0B0A0102061616010571756575650B0A01020B161603036F74610B0803010103010372756E0B0A0102161616010673656C6563740B0A01020916160301740B0A010208161601037468650B16010207050F06050F06050F030269730B06010202010476616C750B0A01020F16160449150A0B0D0B0F0F0D0D0D0D0B0A080A0D0E0B0C0F0A1209');
INSERT INTO "search_terms_data" VALUES(1649267441665,X'0000017443303638373437343730373333613266326636343666363337333265363236663732363536313663363937333265373436353733373432663731373536353735363537330C06010205010E5F636861707465725F71756575650C060101040101610C0A01020E16160204626F75740C0601020402046761696E0C0A010219161602026E640C0A01020C16160107636861707465720C080201010202066F6D6D616E640C0A01021816160104656163680C0A010211161602046E7465720C0A01020D161601046661696C0C0A0102151616020469656C640C0A0102121616010269660C0A010213161602016E0C0A01021016160201730C060102030201740C0A010214161601046F70656E0C0A0102061616010571756575650C120301010301020B1616010372756E0C0A0102161616010673656C6563740C0A01020916160301740C0A010208161601037468650C16010207050F06050F06050F030269730C06010202010476616C750C0A01020F16160449150A0B0D0B0F0F0D0D0D0D0B0A080A0D120C0F0A1209');
INSERT INTO "search_terms_data" VALUES(1786706395137,X'0000017E453036383734373437303733336132663266363436663633373332653632366637323635363136633639373332653734363537333734326637323635373437323639363537330D06010205010E5F636861707465725F72657472690D060101040101610D0A01020E16160204626F75740D0601020402046761696E0D0A010219161602026E640D0A01020C16160107636861707465720D080201010202066F6D6D616E640D0A01021816160104656163680D0A010211161602046E7465720D0A01020D161601046661696C0D0A0102151616020469656C640D0A0102121616010269660D0A010213161602016E0D0A01021016160201730D060102030201740D0A010214161601046F70656E0D0A0102061616010571756575650D0A01020B1616010572657472690D08030101030202756E0D0A0102161616010673656C6563740D0A01020916160301740D0A010208161601037468650D16010207050F06050F06050F030269730D06010202010476616C750D0A01020F1616044B150A0B0D0B0F0F0D0D0D0D0B0A080A0D0E0D0B0F0A1209');
INSERT INTO "search_terms_data" VALUES(1924145348609,X'0000017D453036383734373437303733336132663266363436663633373332653632366637323635363136633639373332653734363537333734326636323639366336633639366536370E06010205010D5F636861707465725F62696C6C0E060101040101610E0A01020E16160204626F75740E0601020402046761696E0E0A010219161602026E640E0A01020C1616010462696C6C0E08030101030107636861707465720E080201010202066F6D6D616E640E0A01021816160104656163680E0A010211161602046E7465720E0A01020D161601046661696C0E0A0102151616020469656C640E0A0102121616010269660E0A010213161602016E0E0A01021016160201730E060102030201740E0A010214161601046F70656E0E0A0102061616010571756575650E0A01020B1616010372756E0E0A0102161616010673656C6563740E0A01020916160301740E0A010208161601037468650E16010207050F06050F06050F030269730E06010202010476616C750E0A01020F1616044B140A0B0D0B0C0F0F0D0D0D0D0B0A080A0D0E0C0F0A1209');
CREATE TABLE 'search_terms_docsize'(id INTEGER PRIMARY KEY, sz BLOB);
INSERT INTO "search_terms_docsize" VALUES(1,X'010240');
INSERT INTO "search_terms_docsize" VALUES(2,X'020340');
INSERT INTO "search_terms_docsize" VALUES(3,X'020340');
INSERT INTO "search_terms_docsize" VALUES(4,X'020340');
INSERT INTO "search_terms_docsize" VALUES(5,X'020340');
INSERT INTO "search_terms_docsize" VALUES(6,X'020340');
INSERT INTO "search_terms_docsize" VALUES(7,X'020340');
INSERT INTO "search_terms_docsize" VALUES(8,X'010240');
INSERT INTO "search_terms_docsize" VALUES(9,X'020340');
INSERT INTO "search_terms_docsize" VALUES(10,X'020340');
INSERT INTO "search_terms_docsize" VALUES(11,X'020340');
INSERT INTO "search_terms_docsize" VALUES(12,X'020340');
INSERT INTO "search_terms_docsize" VALUES(13,X'020340');
INSERT INTO "search_terms_docsize" VALUES(14,X'020340');
CREATE TABLE 'search_terms_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO "search_terms_idx" VALUES(1,X'',2);
INSERT INTO "search_terms_idx" VALUES(2,X'',2);
INSERT INTO "search_terms_idx" VALUES(3,X'',2);
INSERT INTO "search_terms_idx" VALUES(4,X'',2);
INSERT INTO "search_terms_idx" VALUES(5,X'',2);
INSERT INTO "search_terms_idx" VALUES(6,X'',2);
INSERT INTO "search_terms_idx" VALUES(7,X'',2);
INSERT INTO "search_terms_idx" VALUES(8,X'',2);
INSERT INTO "search_terms_idx" VALUES(9,X'',2);
INSERT INTO "search_terms_idx" VALUES(10,X'',2);
INSERT INTO "search_terms_idx" VALUES(11,X'',2);
INSERT INTO "search_terms_idx" VALUES(12,X'',2);
INSERT INTO "search_terms_idx" VALUES(13,X'',2);
INSERT INTO "search_terms_idx" VALUES(14,X'',2);
CREATE TABLE sessions (
	digest TEXT NOT NULL, 
	user_id INTEGER NOT NULL, 
	expires_at DOUBLE NOT NULL, 
	CONSTRAINT pk_sessions PRIMARY KEY (digest), 
	CONSTRAINT fk_sessions_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE
);
CREATE TABLE sites (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	organisation_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	url TEXT NOT NULL, 
	answered BOOLEAN, 
	CONSTRAINT uq_sites_organisation_id_key UNIQUE (organisation_id, "key"), 
	CONSTRAINT fk_sites_organisation_id FOREIGN KEY(organisation_id) REFERENCES organisations (id) ON DELETE CASCADE
);
INSERT INTO "sites" VALUES(1,1,'shop.test','https://shop.test/',1);
INSERT INTO "sites" VALUES(9,2,'shop.test','https://shop.test/',1);
CREATE TABLE targets (
	site_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	keyword TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	target_url TEXT, 
	source TEXT, 
	ranking_url TEXT, 
	clicks BIGINT, 
	impressions BIGINT, 
	volume BIGINT, 
	page_key BIGINT, 
	score INTEGER, 
	position DOUBLE, 
	cannibalised BOOLEAN NOT NULL, 
	pages JSON NOT NULL, 
	CONSTRAINT pk_targets PRIMARY KEY (site_id, "key"), 
	CONSTRAINT fk_targets_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);
INSERT INTO "targets" VALUES(1,'clay pots','clay pots','This page was written for the keyword.','https://shop.test/teapots','content',NULL,NULL,NULL,NULL,-7950486044840373303,NULL,NULL,0,'[]');
INSERT INTO "targets" VALUES(1,'kettles','kettles','This page gets the most clicks for the keyword (120).','https://shop.test/kettles','gsc','https://shop.test/kettles',150,1500,5400,-5241730688374786338,NULL,2.5,1,'[["https://shop.test/kettles", true, 120, 900, 2.5], ["https://shop.test/teapots", true, 30, 600, 7.0]]');
INSERT INTO "targets" VALUES(1,'samovar','samovar','A person chose this page.','https://shop.test/th%c3%a9','manual',NULL,NULL,NULL,NULL,7460377211607529899,NULL,NULL,0,'[]');
INSERT INTO "targets" VALUES(1,'tea cosy','tea cosy','No indexable page has the keyword''s words in two of its path, H1 and title.',NULL,NULL,NULL,4,90,NULL,NULL,NULL,12.5,0,'[]');
INSERT INTO "targets" VALUES(1,'teapots','teapots','This page has the keyword''s words in its path, H1 and title.','https://shop.test/teapots','text',NULL,NULL,NULL,NULL,-7950486044840373303,100,NULL,0,'[]');
INSERT INTO "targets" VALUES(1,'thé vert','thé vert','A person chose this page.','https://shop.test/teapots','manual','https://shop.test/th%c3%a9',8,70,NULL,-7950486044840373303,NULL,4.0,0,'[["https://shop.test/th%c3%a9", true, 8, 70, 4.0]]');
INSERT INTO "targets" VALUES(1,'unicorn rides','unicorn rides','No indexable page has the keyword''s words in two of its path, H1 and title.',NULL,NULL,NULL,NULL,NULL,880,NULL,NULL,NULL,0,'[]');
CREATE TABLE tokens (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	user_id INTEGER NOT NULL, 
	digest TEXT NOT NULL, 
	label TEXT NOT NULL, 
	created_at TEXT NOT NULL, 
	CONSTRAINT uq_tokens_digest UNIQUE (digest), 
	CONSTRAINT fk_tokens_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE
);
INSERT INTO "tokens" VALUES(1,1,'87c7040aba2aab6e53f623b11d1a134899f545aa9965c0ea692a102275502dde','CI','2026-12-29T23:10:48.806Z');
CREATE TABLE users (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	organisation_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	password_hash TEXT NOT NULL, 
	created_at TEXT NOT NULL, 
	CONSTRAINT uq_users_name UNIQUE (name), 
	CONSTRAINT fk_users_organisation_id FOREIGN KEY(organisation_id) REFERENCES organisations (id) ON DELETE CASCADE
);
INSERT INTO "users" VALUES(1,1,'editor','$argon2id$v=19$m=65536,t=3,p=4$9oMY5txEqJY0YLgDaI8n5g$s19lDU+QYsoDob9oLC6ujxQkVHpLZcmtgjH2QCc4FNU','2026-12-29T23:10:39.151Z');
INSERT INTO "users" VALUES(2,2,'reader','$argon2id$v=19$m=65536,t=3,p=4$UgKuwu5rKfL9Z+EiTic3Ag$VQuIScZ+koTO6LFIGX9W7ig+xqGTIfBOVVWSdfPOiw0','2026-12-29T23:10:40.183Z');
CREATE TABLE visits (
	harvest_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	visit BLOB NOT NULL, 
	CONSTRAINT pk_visits PRIMARY KEY (harvest_id, "key"), 
	CONSTRAINT fk_visits_harvest_id FOREIGN KEY(harvest_id) REFERENCES harvests (id) ON DELETE CASCADE
);
CREATE TABLE workers (
	name TEXT NOT NULL, 
	machine TEXT NOT NULL, 
	started_at TEXT NOT NULL, 
	pid BIGINT NOT NULL, 
	beat DOUBLE NOT NULL, 
	jobs INTEGER NOT NULL, 
	CONSTRAINT pk_workers PRIMARY KEY (name)
);
CREATE INDEX ix_crawls_site_id ON crawls (site_id);
CREATE INDEX ix_pages_site_id_crawl_id_position ON pages (site_id, crawl_id, position);
CREATE INDEX ix_harvests_product_id ON harvests (product_id);
CREATE INDEX ix_targets_site_id_page_key ON targets (site_id, page_key);
CREATE INDEX ix_jobs_state_id ON jobs (state, id);
CREATE INDEX ix_jobs_organisation_id_id ON jobs (organisation_id, id);
CREATE INDEX ix_harvests_run ON harvests (run);
CREATE INDEX ix_ignores_site_id ON ignores (site_id);
CREATE INDEX ix_search_sections_harvest_id ON search_sections (harvest_id);
CREATE TRIGGER search_sections_added AFTER INSERT ON search_sections BEGIN INSERT INTO search_terms (rowid, title_terms, heading_terms, body_terms) VALUES (new.id, new.title_terms, new.heading_terms, new.body_terms); END;
CREATE TRIGGER search_sections_removed AFTER DELETE ON search_sections BEGIN INSERT INTO search_terms (search_terms, rowid, title_terms, heading_terms, body_terms) VALUES ('delete', old.id, old.title_terms, old.heading_terms, old.body_terms); END;
PRAGMA writable_schema=OFF;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('sites',11);
INSERT INTO "sqlite_sequence" VALUES('crawls',3);
INSERT INTO "sqlite_sequence" VALUES('ignores',2);
INSERT INTO "sqlite_sequence" VALUES('products',4);
INSERT INTO "sqlite_sequence" VALUES('harvests',4);
INSERT INTO "sqlite_sequence" VALUES('users',2);
INSERT INTO "sqlite_sequence" VALUES('schedules',3);
INSERT INTO "sqlite_sequence" VALUES('jobs',3);
INSERT INTO "sqlite_sequence" VALUES('tokens',1);
COMMIT;
