-- Written by scripts/dump-schema, from the migrations.
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);

CREATE TABLE organisations (
	id INTEGER NOT NULL,
	name TEXT NOT NULL,
	CONSTRAINT pk_organisations PRIMARY KEY (id),
	CONSTRAINT uq_organisations_name UNIQUE (name)
);

CREATE TABLE claims (
	name TEXT NOT NULL,
	token TEXT NOT NULL,
	machine TEXT NOT NULL,
	pid BIGINT NOT NULL,
	beat DOUBLE NOT NULL, job_id INTEGER,
	CONSTRAINT pk_claims PRIMARY KEY (name)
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

CREATE TABLE crawls (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	site_id INTEGER NOT NULL,
	pages INTEGER NOT NULL,
	state TEXT NOT NULL,
	started_at TEXT NOT NULL,
	sitemap TEXT NOT NULL,
	truncated BOOLEAN NOT NULL,
	warnings JSON NOT NULL,
	finished_at TEXT,
	home TEXT,
	judged_with TEXT, merged INTEGER DEFAULT '0' NOT NULL, carried INTEGER DEFAULT '0' NOT NULL, inherited_links INTEGER DEFAULT '0' NOT NULL, robots_read BOOLEAN DEFAULT 0 NOT NULL, inherited_sitemap BOOLEAN DEFAULT 0 NOT NULL, carried_at INTEGER, options JSON DEFAULT '{}' NOT NULL, extractors JSON DEFAULT '{}' NOT NULL, not_checked JSON, site_facts JSON, unchanged INTEGER DEFAULT '0' NOT NULL,
	CONSTRAINT fk_crawls_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE INDEX ix_crawls_site_id ON crawls (site_id);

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
	x_robots_tag TEXT, render_differences JSON, own_words INTEGER, fingerprint BLOB, extras TEXT, extractor_set INTEGER DEFAULT '0' NOT NULL, text_key BIGINT,
	CONSTRAINT pk_facts PRIMARY KEY (crawl_id, position),
	CONSTRAINT fk_facts_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE
);

CREATE TABLE links (
	crawl_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	targets BLOB NOT NULL,
	CONSTRAINT pk_links PRIMARY KEY (crawl_id, position),
	CONSTRAINT fk_links_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE
);

CREATE TABLE issues (
	crawl_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	rule TEXT NOT NULL,
	evidence TEXT NOT NULL, ignored_by INTEGER, objects BLOB,
	CONSTRAINT pk_issues PRIMARY KEY (crawl_id, position, rule),
	CONSTRAINT fk_issues_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;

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

CREATE INDEX ix_pages_site_id_crawl_id_position ON pages (site_id, crawl_id, position);

CREATE TABLE products (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	organisation_id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	target JSON NOT NULL,
	harvest_id INTEGER, options JSON, place TEXT, name TEXT, lang TEXT DEFAULT '' NOT NULL, lesson TEXT DEFAULT '' NOT NULL, version TEXT DEFAULT '' NOT NULL,
	CONSTRAINT uq_products_organisation_id_key UNIQUE (organisation_id, "key"),
	CONSTRAINT fk_products_organisation_id FOREIGN KEY(organisation_id) REFERENCES organisations (id) ON DELETE CASCADE
);

CREATE TABLE harvests (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	product_id INTEGER NOT NULL,
	started_at TEXT NOT NULL,
	verdict TEXT,
	result JSON, run TEXT, replaced_id INTEGER,
	CONSTRAINT fk_harvests_product_id FOREIGN KEY(product_id) REFERENCES products (id) ON DELETE CASCADE
);

CREATE INDEX ix_harvests_product_id ON harvests (product_id);

CREATE TABLE documents (
	harvest_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	url TEXT NOT NULL,
	title TEXT NOT NULL,
	lang TEXT,
	markdown TEXT NOT NULL, sources JSON,
	CONSTRAINT pk_documents PRIMARY KEY (harvest_id, position),
	CONSTRAINT fk_documents_harvest_id FOREIGN KEY(harvest_id) REFERENCES harvests (id) ON DELETE CASCADE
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

CREATE TABLE lessons (
	organisation_id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	lesson JSON NOT NULL,
	CONSTRAINT pk_lessons PRIMARY KEY (organisation_id, "key"),
	CONSTRAINT fk_lessons_organisation_id FOREIGN KEY(organisation_id) REFERENCES organisations (id) ON DELETE CASCADE
);

CREATE TABLE pools (
	site_id INTEGER NOT NULL,
	mapped_with TEXT, revision INTEGER DEFAULT '0' NOT NULL, covered_with TEXT, why_words TEXT, why_unknown TEXT, coverings INTEGER DEFAULT '0' NOT NULL,
	CONSTRAINT pk_pools PRIMARY KEY (site_id),
	CONSTRAINT fk_pools_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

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
	pages JSON NOT NULL, warning TEXT, awaits_page BOOLEAN DEFAULT 0 NOT NULL,
	CONSTRAINT pk_targets PRIMARY KEY (site_id, "key"),
	CONSTRAINT fk_targets_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE INDEX ix_targets_site_id_page_key ON targets (site_id, page_key);

CREATE TABLE ranking_pages (
	site_id INTEGER NOT NULL,
	"key" BIGINT NOT NULL,
	clicks BIGINT NOT NULL,
	url TEXT NOT NULL,
	CONSTRAINT pk_ranking_pages PRIMARY KEY (site_id, "key"),
	CONSTRAINT fk_ranking_pages_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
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

CREATE TABLE batches (
	organisation_id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	run TEXT NOT NULL,
	started_at TEXT NOT NULL,
	CONSTRAINT pk_batches PRIMARY KEY (organisation_id, "key"),
	CONSTRAINT fk_batches_organisation_id FOREIGN KEY(organisation_id) REFERENCES organisations (id) ON DELETE CASCADE
);

CREATE TABLE visits (
	harvest_id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	visit BLOB NOT NULL,
	CONSTRAINT pk_visits PRIMARY KEY (harvest_id, "key"),
	CONSTRAINT fk_visits_harvest_id FOREIGN KEY(harvest_id) REFERENCES harvests (id) ON DELETE CASCADE
);

CREATE INDEX ix_harvests_run ON harvests (run);

CREATE TABLE ignores (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	site_id INTEGER NOT NULL,
	rule TEXT NOT NULL,
	pattern TEXT NOT NULL,
	why TEXT NOT NULL,
	created_at TEXT NOT NULL,
	CONSTRAINT fk_ignores_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE INDEX ix_ignores_site_id ON ignores (site_id);

CREATE TABLE listings (
	crawl_id INTEGER NOT NULL,
	"key" BIGINT NOT NULL,
	extras TEXT NOT NULL,
	CONSTRAINT pk_listings PRIMARY KEY (crawl_id, "key"),
	CONSTRAINT fk_listings_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE
);

CREATE TABLE lookups (
	crawl_id INTEGER NOT NULL,
	"key" BIGINT NOT NULL,
	facts TEXT NOT NULL,
	CONSTRAINT pk_lookups PRIMARY KEY (crawl_id, "key"),
	CONSTRAINT fk_lookups_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE
);

CREATE TABLE users (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	organisation_id INTEGER NOT NULL,
	name TEXT NOT NULL,
	password_hash TEXT NOT NULL,
	created_at TEXT NOT NULL, role TEXT DEFAULT 'owner' NOT NULL,
	CONSTRAINT uq_users_name UNIQUE (name),
	CONSTRAINT fk_users_organisation_id FOREIGN KEY(organisation_id) REFERENCES organisations (id) ON DELETE CASCADE
);

CREATE TABLE sessions (
	digest TEXT NOT NULL,
	user_id INTEGER NOT NULL,
	expires_at DOUBLE NOT NULL,
	CONSTRAINT pk_sessions PRIMARY KEY (digest),
	CONSTRAINT fk_sessions_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE
);

CREATE TABLE tokens (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	user_id INTEGER NOT NULL,
	digest TEXT NOT NULL,
	label TEXT NOT NULL,
	created_at TEXT NOT NULL, expires_at TEXT,
	CONSTRAINT uq_tokens_digest UNIQUE (digest),
	CONSTRAINT fk_tokens_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE
);

CREATE TABLE login_attempts (
	id INTEGER NOT NULL,
	name TEXT NOT NULL,
	address TEXT NOT NULL,
	at DOUBLE NOT NULL,
	CONSTRAINT pk_login_attempts PRIMARY KEY (id)
);

CREATE TABLE replies (
	product_id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	headers JSON NOT NULL,
	body BLOB,
	CONSTRAINT pk_replies PRIMARY KEY (product_id, "key"),
	CONSTRAINT fk_replies_product_id FOREIGN KEY(product_id) REFERENCES products (id) ON DELETE CASCADE
);

CREATE TABLE search_harvests (
	harvest_id INTEGER NOT NULL,
	last_position INTEGER NOT NULL,
	languages TEXT NOT NULL,
	is_whole BOOLEAN NOT NULL,
	PRIMARY KEY (harvest_id),
	CONSTRAINT fk_search_harvests_harvest_id FOREIGN KEY(harvest_id) REFERENCES harvests (id) ON DELETE CASCADE
);

CREATE TABLE search_sections (
	id INTEGER NOT NULL,
	harvest_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	start INTEGER NOT NULL,
	length INTEGER NOT NULL,
	weight DOUBLE NOT NULL,
	headings TEXT NOT NULL,
	title_terms TEXT NOT NULL,
	heading_terms TEXT NOT NULL,
	body_terms TEXT NOT NULL, anchor TEXT DEFAULT '' NOT NULL, table_header TEXT DEFAULT '' NOT NULL, body_start INTEGER DEFAULT '0' NOT NULL, whole_start INTEGER DEFAULT '0' NOT NULL, whole_length INTEGER DEFAULT '0' NOT NULL, language TEXT DEFAULT '' NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(harvest_id) REFERENCES search_harvests (harvest_id) ON DELETE CASCADE
);

CREATE VIRTUAL TABLE search_terms USING fts5(title_terms, heading_terms, body_terms, content = search_sections, content_rowid = id, tokenize = "ascii tokenchars '_'");

CREATE TRIGGER search_sections_added AFTER INSERT ON search_sections BEGIN INSERT INTO search_terms (rowid, title_terms, heading_terms, body_terms) VALUES (new.id, new.title_terms, new.heading_terms, new.body_terms); END;

CREATE TRIGGER search_sections_removed AFTER DELETE ON search_sections BEGIN INSERT INTO search_terms (search_terms, rowid, title_terms, heading_terms, body_terms) VALUES ('delete', old.id, old.title_terms, old.heading_terms, old.body_terms); END;

CREATE TABLE plain_sites (
	site_id INTEGER NOT NULL,
	PRIMARY KEY (site_id),
	FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE TABLE page_aliases (
	site_id INTEGER NOT NULL,
	alias BIGINT NOT NULL,
	"key" BIGINT NOT NULL,
	shown BOOLEAN NOT NULL,
	PRIMARY KEY (site_id, alias),
	FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE INDEX ix_page_aliases_key ON page_aliases ("key");

CREATE TABLE keyword_imports (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	site_id INTEGER NOT NULL,
	rows INTEGER NOT NULL,
	keywords INTEGER NOT NULL,
	file TEXT NOT NULL,
	kind TEXT NOT NULL,
	imported_at TEXT NOT NULL,
	period TEXT,
	CONSTRAINT fk_keyword_imports_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE INDEX ix_keyword_imports_site_id ON keyword_imports (site_id);

CREATE TABLE imported_keywords (
	import_id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	text TEXT NOT NULL,
	volume BIGINT,
	rankings JSON NOT NULL,
	content_urls JSON NOT NULL,
	CONSTRAINT pk_imported_keywords PRIMARY KEY (import_id, "key"),
	CONSTRAINT fk_imported_keywords_import_id FOREIGN KEY(import_id) REFERENCES keyword_imports (id) ON DELETE CASCADE
);

CREATE TABLE imported_pages (
	import_id INTEGER NOT NULL,
	"key" BIGINT NOT NULL,
	clicks BIGINT NOT NULL,
	url TEXT NOT NULL,
	CONSTRAINT pk_imported_pages PRIMARY KEY (import_id, "key"),
	CONSTRAINT fk_imported_pages_import_id FOREIGN KEY(import_id) REFERENCES keyword_imports (id) ON DELETE CASCADE
);

CREATE TABLE keyword_choices (
	site_id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	manual_url TEXT,
	removed_through INTEGER, removal INTEGER, before_removal JSON,
	CONSTRAINT pk_keyword_choices PRIMARY KEY (site_id, "key"),
	CONSTRAINT fk_keyword_choices_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE TABLE "keywords" (
	site_id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	text TEXT NOT NULL,
	volume BIGINT,
	rankings JSON NOT NULL,
	content_urls JSON NOT NULL,
	CONSTRAINT pk_keywords PRIMARY KEY (site_id, "key"),
	CONSTRAINT fk_keywords_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE TABLE "jobs" (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	organisation_id INTEGER NOT NULL,
	kind TEXT NOT NULL,
	subject TEXT NOT NULL,
	created_at TEXT NOT NULL,
	finished_at TEXT,
	schedule_id INTEGER,
	request JSON,
	CONSTRAINT fk_jobs_organisation_id FOREIGN KEY(organisation_id) REFERENCES organisations (id) ON DELETE CASCADE
);

CREATE INDEX ix_jobs_organisation_id_id ON jobs (organisation_id, id);

CREATE TABLE "schedules" (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	organisation_id INTEGER NOT NULL,
	kind TEXT NOT NULL,
	subject TEXT NOT NULL,
	claim TEXT NOT NULL,
	request JSON NOT NULL,
	next_at DOUBLE NOT NULL,
	last_at DOUBLE,
	name TEXT NOT NULL,
	CONSTRAINT fk_schedules_organisation_id FOREIGN KEY(organisation_id) REFERENCES organisations (id) ON DELETE CASCADE,
	CONSTRAINT uq_schedules_name UNIQUE (name)
);

CREATE TABLE passage_indexes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	organisation_id INTEGER NOT NULL,
	passages INTEGER NOT NULL,
	site_id INTEGER,
	product_id INTEGER,
	model TEXT NOT NULL,
	revision TEXT NOT NULL,
	centre BLOB NOT NULL,
	CONSTRAINT uq_passage_indexes_site_id_model UNIQUE (site_id, model),
	CONSTRAINT uq_passage_indexes_product_id_model UNIQUE (product_id, model),
	CONSTRAINT fk_passage_indexes_organisation_id FOREIGN KEY(organisation_id) REFERENCES organisations (id) ON DELETE CASCADE,
	CONSTRAINT fk_passage_indexes_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE,
	CONSTRAINT fk_passage_indexes_product_id FOREIGN KEY(product_id) REFERENCES products (id) ON DELETE CASCADE
);

CREATE TABLE passage_vectors (
	index_id INTEGER NOT NULL,
	hash BIGINT NOT NULL,
	vector BLOB NOT NULL,
	CONSTRAINT pk_passage_vectors PRIMARY KEY (index_id, hash),
	CONSTRAINT fk_passage_vectors_index_id FOREIGN KEY(index_id) REFERENCES passage_indexes (id) ON DELETE CASCADE
);

CREATE TABLE passage_blocks (
	index_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	entries BLOB NOT NULL,
	bits BLOB NOT NULL,
	CONSTRAINT pk_passage_blocks PRIMARY KEY (index_id, number),
	CONSTRAINT fk_passage_blocks_index_id FOREIGN KEY(index_id) REFERENCES passage_indexes (id) ON DELETE CASCADE
);

CREATE TABLE texts (
	site_id INTEGER NOT NULL,
	"key" BIGINT NOT NULL,
	body BLOB NOT NULL,
	CONSTRAINT pk_texts PRIMARY KEY (site_id, "key"),
	CONSTRAINT fk_texts_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE TABLE custom_extractors (
	site_id INTEGER NOT NULL,
	name TEXT NOT NULL,
	expression TEXT NOT NULL,
	CONSTRAINT pk_custom_extractors PRIMARY KEY (site_id, name),
	CONSTRAINT fk_custom_extractors_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE TABLE checked_urls (
	site_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	checked_at TEXT NOT NULL,
	result JSON NOT NULL,
	CONSTRAINT pk_checked_urls PRIMARY KEY (site_id, position),
	CONSTRAINT fk_checked_urls_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE TABLE replaced_documents (
	harvest_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	url TEXT NOT NULL,
	title TEXT NOT NULL,
	markdown TEXT NOT NULL,
	CONSTRAINT pk_replaced_documents PRIMARY KEY (harvest_id, position),
	CONSTRAINT fk_replaced_documents_harvest_id FOREIGN KEY(harvest_id) REFERENCES harvests (id) ON DELETE CASCADE
);

CREATE TABLE page_references (
	crawl_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	link_count INTEGER NOT NULL,
	shared BLOB NOT NULL,
	resources BLOB,
	ids BLOB,
	links BLOB,
	CONSTRAINT pk_page_references PRIMARY KEY (crawl_id, position),
	CONSTRAINT fk_page_references_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE
);

CREATE TABLE reference_groups (
	crawl_id INTEGER NOT NULL,
	"key" BIGINT NOT NULL,
	packed BLOB NOT NULL,
	CONSTRAINT pk_reference_groups PRIMARY KEY (crawl_id, "key"),
	CONSTRAINT fk_reference_groups_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE
);

CREATE TABLE resources (
	crawl_id INTEGER NOT NULL,
	"key" BIGINT NOT NULL,
	url TEXT NOT NULL,
	kind TEXT NOT NULL,
	is_own BOOLEAN NOT NULL,
	pages INTEGER NOT NULL,
	found_on TEXT NOT NULL,
	alt TEXT,
	state TEXT NOT NULL,
	blocked BOOLEAN,
	verdict TEXT,
	answer TEXT,
	CONSTRAINT pk_resources PRIMARY KEY (crawl_id, "key"),
	CONSTRAINT fk_resources_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE
);

CREATE TABLE link_figures (
	crawl_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	depth INTEGER,
	links_in INTEGER,
	CONSTRAINT pk_link_figures PRIMARY KEY (crawl_id, position),
	CONSTRAINT fk_link_figures_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;

CREATE TABLE root_templates (
	product_id INTEGER NOT NULL,
	root TEXT NOT NULL,
	template JSON NOT NULL,
	CONSTRAINT pk_root_templates PRIMARY KEY (product_id, root),
	CONSTRAINT fk_root_templates_product_id FOREIGN KEY(product_id) REFERENCES products (id) ON DELETE CASCADE
);

CREATE TABLE log_hits (
	site_id INTEGER NOT NULL,
	status INTEGER NOT NULL,
	origin INTEGER NOT NULL,
	hits INTEGER NOT NULL,
	"key" BIGINT NOT NULL,
	last_at BIGINT NOT NULL,
	day TEXT NOT NULL,
	crawler TEXT NOT NULL,
	target TEXT NOT NULL,
	CONSTRAINT pk_log_hits PRIMARY KEY (site_id, day, "key", crawler, status, origin),
	CONSTRAINT fk_log_hits_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;

CREATE TABLE log_digests (
	site_id INTEGER NOT NULL,
	slot INTEGER NOT NULL,
	digests BLOB NOT NULL,
	CONSTRAINT pk_log_digests PRIMARY KEY (site_id, slot),
	CONSTRAINT fk_log_digests_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE TABLE causes (
	crawl_id INTEGER NOT NULL,
	pages INTEGER NOT NULL,
	id TEXT NOT NULL,
	issue TEXT NOT NULL,
	kind TEXT NOT NULL,
	subject TEXT NOT NULL,
	summary TEXT NOT NULL,
	"where" TEXT NOT NULL,
	intended BOOLEAN NOT NULL,
	clicks BIGINT,
	examples JSON NOT NULL,
	positions BLOB NOT NULL,
	CONSTRAINT pk_causes PRIMARY KEY (crawl_id, id),
	CONSTRAINT fk_causes_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE
);

CREATE TABLE templates (
	crawl_id INTEGER NOT NULL,
	rank INTEGER NOT NULL,
	name TEXT NOT NULL,
	example TEXT NOT NULL,
	signatures JSON NOT NULL,
	CONSTRAINT pk_templates PRIMARY KEY (crawl_id, rank),
	CONSTRAINT fk_templates_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE
);

CREATE TABLE robots_files (
	crawl_id INTEGER NOT NULL,
	records JSON NOT NULL,
	blocked JSON NOT NULL,
	CONSTRAINT pk_robots_files PRIMARY KEY (crawl_id),
	CONSTRAINT fk_robots_files_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE
);

CREATE TABLE alert_channels (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	organisation_id INTEGER NOT NULL,
	site_id INTEGER,
	kind TEXT NOT NULL,
	address TEXT NOT NULL,
	label TEXT NOT NULL,
	lang TEXT NOT NULL,
	secret TEXT,
	allow_private BOOLEAN NOT NULL,
	CONSTRAINT fk_alert_channels_organisation_id FOREIGN KEY(organisation_id) REFERENCES organisations (id) ON DELETE CASCADE,
	CONSTRAINT fk_alert_channels_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE TABLE alert_deliveries (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	channel_id INTEGER NOT NULL,
	attempts INTEGER NOT NULL,
	job_id INTEGER,
	schedule_id INTEGER,
	alert JSON NOT NULL,
	created_at TEXT NOT NULL,
	due_at DOUBLE NOT NULL,
	error TEXT,
	delivered_at TEXT,
	CONSTRAINT uq_alert_deliveries_channel_id_job_id UNIQUE (channel_id, job_id),
	CONSTRAINT fk_alert_deliveries_channel_id FOREIGN KEY(channel_id) REFERENCES alert_channels (id) ON DELETE CASCADE
);

CREATE INDEX ix_alert_deliveries_delivered_at ON alert_deliveries (delivered_at);

CREATE INDEX ix_search_sections_place ON search_sections (harvest_id, position, start);

CREATE TABLE search_names (
	harvest_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	start INTEGER NOT NULL,
	strength INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	name TEXT NOT NULL,
	FOREIGN KEY(harvest_id) REFERENCES search_harvests (harvest_id) ON DELETE CASCADE
);

CREATE INDEX ix_search_names_key ON search_names (harvest_id, "key");

CREATE TABLE page_speeds (
	id INTEGER NOT NULL,
	site_id INTEGER NOT NULL,
	crawl_id INTEGER NOT NULL,
	"key" BIGINT NOT NULL,
	device TEXT NOT NULL,
	measured BOOLEAN NOT NULL,
	figures JSON NOT NULL,
	CONSTRAINT pk_page_speeds PRIMARY KEY (id),
	CONSTRAINT fk_page_speeds_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE INDEX ix_page_speeds_site_id ON page_speeds (site_id);

CREATE TABLE google_accounts (
	organisation_id INTEGER NOT NULL,
	secret JSON NOT NULL,
	created_at TEXT NOT NULL,
	CONSTRAINT pk_google_accounts PRIMARY KEY (organisation_id),
	CONSTRAINT fk_google_accounts_organisation_id FOREIGN KEY(organisation_id) REFERENCES organisations (id) ON DELETE CASCADE
);

CREATE TABLE google_consents (
	organisation_id INTEGER NOT NULL,
	secret JSON NOT NULL,
	created_at TEXT NOT NULL,
	CONSTRAINT pk_google_consents PRIMARY KEY (organisation_id),
	CONSTRAINT fk_google_consents_organisation_id FOREIGN KEY(organisation_id) REFERENCES organisations (id) ON DELETE CASCADE
);

CREATE TABLE console_properties (
	id INTEGER NOT NULL,
	site_id INTEGER NOT NULL,
	name TEXT NOT NULL,
	synced_at TEXT NOT NULL,
	CONSTRAINT pk_console_properties PRIMARY KEY (id),
	CONSTRAINT uq_console_properties_site_id_name UNIQUE (site_id, name),
	CONSTRAINT fk_console_properties_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE TABLE console_days (
	property_id INTEGER NOT NULL,
	day TEXT NOT NULL,
	clicks BIGINT NOT NULL,
	impressions BIGINT NOT NULL,
	position DOUBLE,
	is_cut BOOLEAN NOT NULL,
	queries BLOB NOT NULL,
	CONSTRAINT pk_console_days PRIMARY KEY (property_id, day),
	CONSTRAINT fk_console_days_property_id FOREIGN KEY(property_id) REFERENCES console_properties (id) ON DELETE CASCADE
);

CREATE TABLE console_pages (
	property_id INTEGER NOT NULL,
	"key" BIGINT NOT NULL,
	clicks BIGINT NOT NULL,
	impressions BIGINT NOT NULL,
	day TEXT NOT NULL,
	url TEXT NOT NULL,
	position DOUBLE,
	CONSTRAINT pk_console_pages PRIMARY KEY (property_id, "key", day),
	CONSTRAINT fk_console_pages_property_id FOREIGN KEY(property_id) REFERENCES console_properties (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;

CREATE TABLE scheduled_imports (
	import_id INTEGER NOT NULL,
	CONSTRAINT pk_scheduled_imports PRIMARY KEY (import_id),
	CONSTRAINT fk_scheduled_imports_import_id FOREIGN KEY(import_id) REFERENCES keyword_imports (id) ON DELETE CASCADE
);

CREATE TABLE keyword_coverage (
	site_id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	coverage TEXT NOT NULL,
	model TEXT NOT NULL,
	likely_url TEXT,
	likely_reason TEXT,
	subject TEXT,
	CONSTRAINT pk_keyword_coverage PRIMARY KEY (site_id, "key"),
	CONSTRAINT fk_keyword_coverage_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE TABLE cause_marks (
	site_id INTEGER NOT NULL,
	id TEXT NOT NULL,
	issue TEXT NOT NULL,
	kind TEXT NOT NULL,
	subject TEXT NOT NULL,
	summary TEXT NOT NULL,
	"where" TEXT NOT NULL,
	state TEXT NOT NULL,
	note TEXT NOT NULL,
	in_report BOOLEAN NOT NULL,
	verdict TEXT,
	done_at TEXT,
	checked_with TEXT,
	page_keys BLOB,
	siblings JSON,
	CONSTRAINT pk_cause_marks PRIMARY KEY (site_id, id),
	CONSTRAINT fk_cause_marks_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE TABLE site_health (
	site_id INTEGER NOT NULL,
	crawl INTEGER NOT NULL,
	pages INTEGER NOT NULL,
	with_errors INTEGER NOT NULL,
	crawled_at TEXT NOT NULL,
	stamp TEXT NOT NULL,
	closed BOOLEAN NOT NULL,
	partial BOOLEAN NOT NULL,
	causes INTEGER,
	new_causes INTEGER,
	new_ids JSON NOT NULL,
	CONSTRAINT pk_site_health PRIMARY KEY (site_id, crawl),
	CONSTRAINT fk_site_health_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE TABLE brands (
	organisation_id INTEGER NOT NULL,
	name TEXT,
	colour TEXT,
	logo TEXT,
	CONSTRAINT pk_brands PRIMARY KEY (organisation_id),
	CONSTRAINT fk_brands_organisation_id FOREIGN KEY(organisation_id) REFERENCES organisations (id) ON DELETE CASCADE
);

CREATE TABLE shared_reports (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	site_id INTEGER NOT NULL,
	digest TEXT NOT NULL,
	label TEXT NOT NULL,
	lang TEXT NOT NULL,
	created_at TEXT NOT NULL,
	expires_at TEXT NOT NULL,
	html BLOB NOT NULL,
	CONSTRAINT uq_shared_reports_digest UNIQUE (digest),
	CONSTRAINT fk_shared_reports_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

CREATE INDEX ix_shared_reports_site_id ON shared_reports (site_id);

CREATE TABLE row_indexes (
	site_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	kind TEXT NOT NULL,
	part TEXT NOT NULL,
	stamp TEXT NOT NULL,
	data BLOB NOT NULL,
	CONSTRAINT pk_row_indexes PRIMARY KEY (site_id, kind, number, part),
	CONSTRAINT fk_row_indexes_site_id FOREIGN KEY(site_id) REFERENCES sites (id) ON DELETE CASCADE
);

INSERT INTO organisations VALUES (1, 'default');

INSERT INTO alembic_version VALUES ('0031')
