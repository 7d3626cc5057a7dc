SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);


CREATE TABLE public.batches (
    organisation_id integer NOT NULL,
    key text NOT NULL,
    run text NOT NULL,
    started_at text NOT NULL
);


CREATE TABLE public.claims (
    name text NOT NULL,
    token text NOT NULL,
    machine text NOT NULL,
    pid bigint NOT NULL,
    beat double precision NOT NULL
);


CREATE TABLE public.crawls (
    id integer NOT NULL,
    site_id integer NOT NULL,
    max_pages integer NOT NULL,
    pages integer NOT NULL,
    state text NOT NULL,
    started_at text NOT NULL,
    sitemap text NOT NULL,
    sitemap_only boolean NOT NULL,
    ignore_robots boolean NOT NULL,
    truncated boolean NOT NULL,
    warnings json NOT NULL,
    finished_at text,
    home text,
    judged_with text,
    include json DEFAULT '[]'::json NOT NULL,
    exclude json DEFAULT '[]'::json NOT NULL,
    render boolean DEFAULT false NOT NULL,
    check_external boolean DEFAULT false NOT NULL
);


CREATE SEQUENCE public.crawls_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.crawls_id_seq OWNED BY public.crawls.id;


CREATE TABLE public.documents (
    harvest_id integer NOT NULL,
    "position" integer NOT NULL,
    url text NOT NULL,
    title text NOT NULL,
    lang text,
    markdown text NOT NULL
);


CREATE TABLE public.facts (
    crawl_id integer NOT NULL,
    "position" integer NOT NULL,
    status integer NOT NULL,
    h1_count integer NOT NULL,
    word_count integer NOT NULL,
    url text NOT NULL,
    detail text NOT NULL,
    content_type text NOT NULL,
    crawled_at text NOT NULL,
    html boolean NOT NULL,
    cut boolean NOT NULL,
    in_sitemap boolean NOT NULL,
    final_url text,
    failure text,
    redirects text,
    title text,
    meta_description text,
    h1 text,
    lang text,
    canonical text,
    robots text,
    googlebot text,
    x_robots_tag text,
    render_differences json,
    own_words integer,
    fingerprint bytea,
    extras text
);


CREATE TABLE public.frontier (
    crawl_id integer NOT NULL,
    found integer NOT NULL,
    url text NOT NULL,
    listed boolean NOT NULL,
    "position" integer
);


CREATE TABLE public.harvests (
    id integer NOT NULL,
    product_id integer NOT NULL,
    started_at text NOT NULL,
    verdict text,
    result json,
    run text
);


CREATE SEQUENCE public.harvests_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.harvests_id_seq OWNED BY public.harvests.id;


CREATE TABLE public.ignores (
    id integer NOT NULL,
    site_id integer NOT NULL,
    rule text NOT NULL,
    pattern text NOT NULL,
    why text NOT NULL,
    created_at text NOT NULL
);


CREATE SEQUENCE public.ignores_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.ignores_id_seq OWNED BY public.ignores.id;


CREATE TABLE public.issues (
    crawl_id integer NOT NULL,
    "position" integer NOT NULL,
    rule text NOT NULL,
    evidence text NOT NULL,
    ignored_by integer
);


CREATE TABLE public.jobs (
    id integer NOT NULL,
    organisation_id integer NOT NULL,
    done integer NOT NULL,
    attempts integer NOT NULL,
    crashes integer NOT NULL,
    kind text NOT NULL,
    subject text NOT NULL,
    state text NOT NULL,
    created_at text NOT NULL,
    claim text,
    phase text,
    worker text,
    started_at text,
    finished_at text,
    error text,
    total integer,
    schedule_id integer,
    request json,
    result json
);


CREATE SEQUENCE public.jobs_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.jobs_id_seq OWNED BY public.jobs.id;


CREATE TABLE public.keywords (
    site_id integer NOT NULL,
    key text NOT NULL,
    text text NOT NULL,
    volume bigint,
    rankings json NOT NULL,
    content_urls json NOT NULL,
    manual_url text
);


CREATE TABLE public.lessons (
    organisation_id integer NOT NULL,
    key text NOT NULL,
    lesson json NOT NULL
);


CREATE TABLE public.links (
    crawl_id integer NOT NULL,
    "position" integer NOT NULL,
    targets bytea NOT NULL
);


CREATE TABLE public.listings (
    crawl_id integer NOT NULL,
    key bigint NOT NULL,
    extras text NOT NULL
);


CREATE TABLE public.log_lines (
    harvest_id integer NOT NULL,
    stage text NOT NULL,
    started_at text NOT NULL,
    verdict_reason text,
    line json NOT NULL
);


CREATE TABLE public.login_attempts (
    id integer NOT NULL,
    name text NOT NULL,
    address text NOT NULL,
    at double precision NOT NULL
);


CREATE SEQUENCE public.login_attempts_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.login_attempts_id_seq OWNED BY public.login_attempts.id;


CREATE TABLE public.lookups (
    crawl_id integer NOT NULL,
    key bigint NOT NULL,
    facts text NOT NULL
);


CREATE TABLE public.organisations (
    id integer NOT NULL,
    name text NOT NULL
);


CREATE SEQUENCE public.organisations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.organisations_id_seq OWNED BY public.organisations.id;


CREATE TABLE public.page_clicks (
    site_id integer NOT NULL,
    key bigint NOT NULL,
    clicks bigint NOT NULL,
    url text NOT NULL
);


CREATE TABLE public.pages (
    site_id integer NOT NULL,
    key bigint NOT NULL,
    crawl_id integer NOT NULL,
    "position" integer NOT NULL,
    seen boolean NOT NULL
);


CREATE TABLE public.pools (
    site_id integer NOT NULL,
    mapped_with text,
    revision integer DEFAULT 0 NOT NULL
);


CREATE TABLE public.products (
    id integer NOT NULL,
    organisation_id integer NOT NULL,
    key text NOT NULL,
    target json NOT NULL,
    harvest_id integer,
    options json
);


CREATE SEQUENCE public.products_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.products_id_seq OWNED BY public.products.id;


CREATE TABLE public.ranking_pages (
    site_id integer NOT NULL,
    key bigint NOT NULL,
    clicks bigint NOT NULL,
    url text NOT NULL
);


CREATE TABLE public.replies (
    product_id integer NOT NULL,
    key text NOT NULL,
    headers json NOT NULL,
    body bytea
);


CREATE TABLE public.schedules (
    id integer NOT NULL,
    organisation_id integer NOT NULL,
    kind text NOT NULL,
    subject text NOT NULL,
    claim text NOT NULL,
    cron text NOT NULL,
    timezone text NOT NULL,
    request json NOT NULL,
    next_at double precision NOT NULL,
    last_at double precision
);


CREATE SEQUENCE public.schedules_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.schedules_id_seq OWNED BY public.schedules.id;


CREATE TABLE public.search_harvests (
    harvest_id integer NOT NULL,
    last_position integer NOT NULL,
    languages text NOT NULL,
    is_whole boolean NOT NULL
);


CREATE TABLE public.search_sections (
    id bigint NOT NULL,
    harvest_id integer NOT NULL,
    "position" integer NOT NULL,
    start integer NOT NULL,
    length integer NOT NULL,
    weight double precision NOT NULL,
    heading text NOT NULL,
    terms tsvector NOT NULL
);


CREATE SEQUENCE public.search_sections_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.search_sections_id_seq OWNED BY public.search_sections.id;


CREATE TABLE public.sessions (
    digest text NOT NULL,
    user_id integer NOT NULL,
    expires_at double precision NOT NULL
);


CREATE TABLE public.sites (
    id integer NOT NULL,
    organisation_id integer NOT NULL,
    key text NOT NULL,
    url text NOT NULL,
    answered boolean
);


CREATE SEQUENCE public.sites_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.sites_id_seq OWNED BY public.sites.id;


CREATE TABLE public.targets (
    site_id integer NOT NULL,
    key text NOT NULL,
    keyword text NOT NULL,
    reason text NOT NULL,
    target_url text,
    source text,
    ranking_url text,
    clicks bigint,
    impressions bigint,
    volume bigint,
    page_key bigint,
    score integer,
    "position" double precision,
    cannibalised boolean NOT NULL,
    pages json NOT NULL
);


CREATE TABLE public.tokens (
    id integer NOT NULL,
    user_id integer NOT NULL,
    digest text NOT NULL,
    label text NOT NULL,
    created_at text NOT NULL
);


CREATE SEQUENCE public.tokens_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.tokens_id_seq OWNED BY public.tokens.id;


CREATE TABLE public.users (
    id integer NOT NULL,
    organisation_id integer NOT NULL,
    name text NOT NULL,
    password_hash text NOT NULL,
    created_at text NOT NULL
);


CREATE SEQUENCE public.users_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.users_id_seq OWNED BY public.users.id;


CREATE TABLE public.visits (
    harvest_id integer NOT NULL,
    key text NOT NULL,
    visit bytea NOT NULL
);


CREATE TABLE public.workers (
    name text NOT NULL,
    machine text NOT NULL,
    started_at text NOT NULL,
    pid bigint NOT NULL,
    beat double precision NOT NULL,
    jobs integer NOT NULL
);


ALTER TABLE ONLY public.crawls ALTER COLUMN id SET DEFAULT nextval('public.crawls_id_seq'::regclass);


ALTER TABLE ONLY public.harvests ALTER COLUMN id SET DEFAULT nextval('public.harvests_id_seq'::regclass);


ALTER TABLE ONLY public.ignores ALTER COLUMN id SET DEFAULT nextval('public.ignores_id_seq'::regclass);


ALTER TABLE ONLY public.jobs ALTER COLUMN id SET DEFAULT nextval('public.jobs_id_seq'::regclass);


ALTER TABLE ONLY public.login_attempts ALTER COLUMN id SET DEFAULT nextval('public.login_attempts_id_seq'::regclass);


ALTER TABLE ONLY public.organisations ALTER COLUMN id SET DEFAULT nextval('public.organisations_id_seq'::regclass);


ALTER TABLE ONLY public.products ALTER COLUMN id SET DEFAULT nextval('public.products_id_seq'::regclass);


ALTER TABLE ONLY public.schedules ALTER COLUMN id SET DEFAULT nextval('public.schedules_id_seq'::regclass);


ALTER TABLE ONLY public.search_sections ALTER COLUMN id SET DEFAULT nextval('public.search_sections_id_seq'::regclass);


ALTER TABLE ONLY public.sites ALTER COLUMN id SET DEFAULT nextval('public.sites_id_seq'::regclass);


ALTER TABLE ONLY public.tokens ALTER COLUMN id SET DEFAULT nextval('public.tokens_id_seq'::regclass);


ALTER TABLE ONLY public.users ALTER COLUMN id SET DEFAULT nextval('public.users_id_seq'::regclass);


INSERT INTO public.alembic_version VALUES ('0009');


INSERT INTO public.crawls VALUES (1, 1, 5000, 9, 'done', '2026-12-29T23:10:12.120Z', 'whole', false, false, false, '[]', '2026-12-29T23:10:12.299Z', 'https://shop.test/', 'e69b8334f4992816', '[]', '[]', false, false);
INSERT INTO public.crawls VALUES (2, 1, 5000, 8, 'done', '2026-12-29T23:10:25.716Z', 'whole', false, false, false, '[]', '2026-12-29T23:10:25.867Z', 'https://shop.test/', 'e9579ad0b64ca90f', '[]', '[]', false, false);
INSERT INTO public.crawls VALUES (3, 9, 5000, 4, 'done', '2026-12-29T23:10:37.732Z', 'whole', true, false, false, '[]', '2026-12-29T23:10:37.924Z', 'https://shop.test/', '1f4e0d9db01208fd', '[]', '[]', false, false);


INSERT INTO public.documents VALUES (2, 0, 'https://docs.borealis.test/', 'Chapter /', 'en', '# Chapter /

This is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO public.documents VALUES (2, 1, 'https://docs.borealis.test/setup', 'Chapter /setup', 'en', '# Chapter /setup

This is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f7365747570. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO public.documents VALUES (2, 2, 'https://docs.borealis.test/keys', 'Chapter /keys', 'en', '# Chapter /keys

This is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f6b657973. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO public.documents VALUES (2, 3, 'https://docs.borealis.test/quotas', 'Chapter /quotas', 'en', '# Chapter /quotas

This is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f71756f746173. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO public.documents VALUES (2, 4, 'https://docs.borealis.test/queues', 'Chapter /queues', 'en', '# Chapter /queues

This is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f717565756573. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO public.documents VALUES (2, 5, 'https://docs.borealis.test/retries', 'Chapter /retries', 'en', '# Chapter /retries

This is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f72657472696573. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO public.documents VALUES (2, 6, 'https://docs.borealis.test/billing', 'Chapter /billing', 'en', '# Chapter /billing

This is about 68747470733a2f2f646f63732e626f7265616c69732e746573742f62696c6c696e67. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO public.documents VALUES (4, 0, 'https://docs.acme.test/', 'Chapter /', 'en', '# Chapter /

This is about 68747470733a2f2f646f63732e61636d652e746573742f. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO public.documents VALUES (4, 1, 'https://docs.acme.test/setup', 'Chapter /setup', 'en', '# Chapter /setup

This is about 68747470733a2f2f646f63732e61636d652e746573742f7365747570. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO public.documents VALUES (4, 2, 'https://docs.acme.test/keys', 'Chapter /keys', 'en', '# Chapter /keys

This is about 68747470733a2f2f646f63732e61636d652e746573742f6b657973. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO public.documents VALUES (4, 3, 'https://docs.acme.test/quotas', 'Chapter /quotas', 'en', '# Chapter /quotas

This is about 68747470733a2f2f646f63732e61636d652e746573742f71756f746173. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO public.documents VALUES (4, 4, 'https://docs.acme.test/queues', 'Chapter /queues', 'en', '# Chapter /queues

This is about 68747470733a2f2f646f63732e61636d652e746573742f717565756573. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO public.documents VALUES (4, 5, 'https://docs.acme.test/retries', 'Chapter /retries', 'en', '# Chapter /retries

This is about 68747470733a2f2f646f63732e61636d652e746573742f72657472696573. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');
INSERT INTO public.documents VALUES (4, 6, 'https://docs.acme.test/billing', 'Chapter /billing', 'en', '# Chapter /billing

This is about 68747470733a2f2f646f63732e61636d652e746573742f62696c6c696e67. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again. Open the settings, select the queue, and enter a value in each field. If it fails, run the command again.
');


INSERT INTO public.facts VALUES (1, 0, 200, 1, 8, 'https://shop.test/', '', 'text/html', '2026-12-29T23:10:12.262Z', true, false, true, NULL, NULL, NULL, 'The page at / here', 'A description that is long enough, of the page at /', 'Page /', 'en', NULL, NULL, NULL, NULL, NULL, 8, '\xa5442fb6', '{"opening":"Page / /kettles /teapots /th%c3%a9 /gone /old /private/aSummer"}');
INSERT INTO public.facts VALUES (1, 1, 200, 1, 4, 'https://shop.test/kettles', '', 'text/html', '2026-12-29T23:10:12.262Z', true, false, true, NULL, NULL, NULL, 'The page at /kettles here', 'A description that is long enough, of the page at /kettles', 'Page /kettles', 'en', NULL, NULL, NULL, NULL, NULL, 4, '\xe7a505f8', '{"opening":"Page /kettles / /teapots"}');
INSERT INTO public.facts VALUES (1, 2, 200, 1, 2, 'https://shop.test/teapots', '', 'text/html', '2026-12-29T23:10:12.262Z', true, false, true, NULL, NULL, NULL, 'Teapots', NULL, 'Teapots', 'en', NULL, NULL, NULL, NULL, NULL, 2, '\xa1239ecb', '{"no_viewport":true,"opening":"Teapots Cups","images_without_alt":["a.png"]}');
INSERT INTO public.facts VALUES (1, 3, 200, 1, 3, 'https://shop.test/unlinked', '', 'text/html', '2026-12-29T23:10:12.262Z', true, false, true, NULL, NULL, NULL, 'The page at /unlinked here', 'A description that is long enough, of the page at /unlinked', 'Page /unlinked', 'en', NULL, 'noindex', NULL, NULL, NULL, 3, '\x1f0c7a94', '{"opening":"Page /unlinked /"}');
INSERT INTO public.facts VALUES (1, 4, 200, 1, 3, 'https://shop.test/th%c3%a9', '', 'text/html', '2026-12-29T23:10:12.268Z', true, false, false, NULL, NULL, NULL, 'The page at /th%c3%a9 here', 'A description that is long enough, of the page at /th%c3%a9', 'Page /th%c3%a9', 'en', NULL, NULL, NULL, NULL, NULL, 3, '\x964fd526', '{"opening":"Page /th%c3%a9 /"}');
INSERT INTO public.facts VALUES (1, 5, 404, 1, 2, 'https://shop.test/gone', '', 'text/html', '2026-12-29T23:10:12.272Z', true, false, false, NULL, NULL, NULL, 'Not found', NULL, 'Not found', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.facts VALUES (1, 6, 200, 1, 4, 'https://shop.test/old', '', 'text/html', '2026-12-29T23:10:12.272Z', true, false, false, 'https://shop.test/kettles', NULL, '[["https://shop.test/old", 301]]', 'The page at /kettles here', 'A description that is long enough, of the page at /kettles', 'Page /kettles', 'en', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.facts VALUES (1, 7, 0, 0, 0, 'https://shop.test/private/a', 'robots.txt forbids it', '', '2026-12-29T23:10:12.272Z', false, false, false, NULL, 'robots', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.facts VALUES (1, 8, 200, 1, 2, 'https://shop.test/summer', '', 'text/html', '2026-12-29T23:10:12.283Z', true, false, false, NULL, NULL, NULL, 'The page at /summer here', 'A description that is long enough, of the page at /summer', 'Page /summer', 'en', NULL, NULL, NULL, NULL, NULL, 2, '\xd5cdfea0', '{"opening":"Page /summer"}');
INSERT INTO public.facts VALUES (2, 0, 200, 1, 8, 'https://shop.test/', '', 'text/html', '2026-12-29T23:10:25.849Z', true, false, true, NULL, NULL, NULL, 'The page at / here', 'A description that is long enough, of the page at /', 'Page /', 'en', NULL, NULL, NULL, NULL, NULL, 8, '\x9447aaa6', '{"opening":"Page / /kettles /teapots /th%c3%a9 /gone /old /private/a"}');
INSERT INTO public.facts VALUES (2, 1, 200, 1, 4, 'https://shop.test/kettles', '', 'text/html', '2026-12-29T23:10:25.849Z', true, false, true, NULL, NULL, NULL, 'The page at /kettles here', 'A description that is long enough, of the page at /kettles', 'Page /kettles', 'en', NULL, NULL, NULL, NULL, NULL, 4, '\xe7a505f8', '{"opening":"Page /kettles / /teapots"}');
INSERT INTO public.facts VALUES (2, 2, 200, 1, 2, 'https://shop.test/teapots', '', 'text/html', '2026-12-29T23:10:25.849Z', true, false, true, NULL, NULL, NULL, 'Teapots', NULL, 'Teapots', 'en', NULL, NULL, NULL, NULL, NULL, 2, '\xa1239ecb', '{"no_viewport":true,"opening":"Teapots Cups","images_without_alt":["a.png"]}');
INSERT INTO public.facts VALUES (2, 3, 200, 1, 3, 'https://shop.test/unlinked', '', 'text/html', '2026-12-29T23:10:25.851Z', true, false, true, NULL, NULL, NULL, 'The page at /unlinked here', 'A description that is long enough, of the page at /unlinked', 'Page /unlinked', 'en', NULL, 'noindex', NULL, NULL, NULL, 3, '\x1f0c7a94', '{"opening":"Page /unlinked /"}');
INSERT INTO public.facts VALUES (2, 4, 200, 1, 3, 'https://shop.test/th%c3%a9', '', 'text/html', '2026-12-29T23:10:25.852Z', true, false, false, NULL, NULL, NULL, 'The page at /th%c3%a9 here', 'A description that is long enough, of the page at /th%c3%a9', 'Page /th%c3%a9', 'en', NULL, NULL, NULL, NULL, NULL, 3, '\x964fd526', '{"opening":"Page /th%c3%a9 /"}');
INSERT INTO public.facts VALUES (2, 5, 404, 1, 2, 'https://shop.test/gone', '', 'text/html', '2026-12-29T23:10:25.852Z', true, false, false, NULL, NULL, NULL, 'Not found', NULL, 'Not found', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.facts VALUES (2, 6, 200, 1, 4, 'https://shop.test/old', '', 'text/html', '2026-12-29T23:10:25.853Z', true, false, false, 'https://shop.test/kettles', NULL, '[["https://shop.test/old", 301]]', 'The page at /kettles here', 'A description that is long enough, of the page at /kettles', 'Page /kettles', 'en', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.facts VALUES (2, 7, 0, 0, 0, 'https://shop.test/private/a', 'robots.txt forbids it', '', '2026-12-29T23:10:25.853Z', false, false, false, NULL, 'robots', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.facts VALUES (3, 0, 200, 1, 8, 'https://shop.test/', '', 'text/html', '2026-12-29T23:10:37.832Z', true, false, true, NULL, NULL, NULL, 'The page at / here', 'A description that is long enough, of the page at /', 'Page /', 'en', NULL, NULL, NULL, NULL, NULL, 8, '\x9447aaa6', '{"opening":"Page / /kettles /teapots /th%c3%a9 /gone /old /private/a"}');
INSERT INTO public.facts VALUES (3, 1, 200, 1, 4, 'https://shop.test/kettles', '', 'text/html', '2026-12-29T23:10:37.909Z', true, false, true, NULL, NULL, NULL, 'The page at /kettles here', 'A description that is long enough, of the page at /kettles', 'Page /kettles', 'en', NULL, NULL, NULL, NULL, NULL, 4, '\xe7a505f8', '{"opening":"Page /kettles / /teapots"}');
INSERT INTO public.facts VALUES (3, 2, 200, 1, 2, 'https://shop.test/teapots', '', 'text/html', '2026-12-29T23:10:37.909Z', true, false, true, NULL, NULL, NULL, 'Teapots', NULL, 'Teapots', 'en', NULL, NULL, NULL, NULL, NULL, 2, '\xa1239ecb', '{"no_viewport":true,"opening":"Teapots Cups","images_without_alt":["a.png"]}');
INSERT INTO public.facts VALUES (3, 3, 200, 1, 3, 'https://shop.test/unlinked', '', 'text/html', '2026-12-29T23:10:37.909Z', true, false, true, NULL, NULL, NULL, 'The page at /unlinked here', 'A description that is long enough, of the page at /unlinked', 'Page /unlinked', 'en', NULL, 'noindex', NULL, NULL, NULL, 3, '\x1f0c7a94', '{"opening":"Page /unlinked /"}');


INSERT INTO public.harvests VALUES (1, 1, '2026-12-29T23:10:27.459Z', 'ok', '{"product": "Acme Inc.", "verdict": "ok", "verdict_reason": "listed_pages_read", "message": "7 pages, from the site''s own lists and links.", "doc_roots": ["https://docs.acme.test/"], "platform": null, "manifest": "sitemap", "pages": 7, "pages_listed": 7, "requests": 36, "escalation_level": 0, "learned": false, "agent_used": false, "tokens": 0, "folder": "@ROOT@/harvest/acme", "status": "done", "coverage": 1.0, "useful": 7, "quality": 100, "audit": [], "warnings": [], "pages_kept": 0, "resolved_at": "2026-12-29T23:10:27.977Z", "seconds": 0.54, "refreshed": false, "added": [], "changed": [], "removed": []}', '2bf777b44dc7b6ab');
INSERT INTO public.harvests VALUES (2, 2, '2026-12-29T23:10:30.250Z', 'ok', '{"product": "https://docs.borealis.test/", "verdict": "ok", "verdict_reason": "listed_pages_read", "message": "7 pages, from the site''s own lists and links.", "doc_roots": ["https://docs.borealis.test/"], "platform": null, "manifest": "sitemap", "pages": 7, "pages_listed": 7, "requests": 11, "escalation_level": 0, "learned": false, "agent_used": false, "tokens": 0, "folder": "@ROOT@/harvest/docs.borealis.test", "status": "done", "coverage": 1.0, "useful": 7, "quality": 100, "audit": [], "warnings": [], "pages_kept": 0, "resolved_at": "2026-12-29T23:10:30.648Z", "seconds": 0.44, "refreshed": false, "added": [], "changed": [], "removed": []}', '2fd50891aa5e72b9');
INSERT INTO public.harvests VALUES (3, 3, '2026-12-29T23:10:30.687Z', 'login_required', '{"product": "closed.test", "verdict": "login_required", "verdict_reason": "login", "message": "https://docs.closed.test/ asks for a login (HTTP 401). Ask the vendor for an export.", "doc_roots": [], "platform": null, "manifest": null, "pages": 0, "pages_listed": 0, "requests": 43, "escalation_level": 0, "learned": false, "agent_used": false, "tokens": 0, "folder": "@ROOT@/harvest/closed.test", "status": "needs_recrawl", "coverage": 0.0, "useful": 0, "quality": 0, "audit": ["no page"], "warnings": [], "pages_kept": 0, "resolved_at": "2026-12-29T23:10:31.011Z", "seconds": 0.33, "refreshed": false, "added": [], "changed": [], "removed": []}', '2fd50891aa5e72b9');
INSERT INTO public.harvests VALUES (4, 1, '2026-12-29T23:10:33.121Z', 'ok', '{"product": "Acme Inc.", "verdict": "ok", "verdict_reason": "listed_pages_read", "message": "7 pages, from the site''s own lists and links.", "doc_roots": ["https://docs.acme.test/"], "platform": null, "manifest": "sitemap", "pages": 7, "pages_listed": 7, "requests": 10, "escalation_level": 0, "learned": true, "agent_used": false, "tokens": 0, "folder": "@ROOT@/harvest/acme", "status": "done", "coverage": 1.0, "useful": 7, "quality": 100, "audit": [], "warnings": [], "pages_kept": 0, "resolved_at": "2026-12-29T23:10:33.538Z", "seconds": 0.45, "refreshed": true, "added": [], "changed": [], "removed": []}', 'b95c275fdb8d0ecb');


INSERT INTO public.ignores VALUES (1, 1, 'noindex', '/unlinked', 'Private on purpose', '2026-12-29T23:10:23.145Z');
INSERT INTO public.ignores VALUES (2, 1, 'title-short', '*', '', '2026-12-29T23:10:24.462Z');


INSERT INTO public.issues VALUES (1, 0, 'broken-link', 'Links to https://shop.test/gone (404)', NULL);
INSERT INTO public.issues VALUES (1, 0, 'link-to-redirect', 'Links to https://shop.test/old', NULL);
INSERT INTO public.issues VALUES (1, 2, 'broken-link', 'Links to https://shop.test/gone (404)', NULL);
INSERT INTO public.issues VALUES (1, 2, 'description-missing', 'The meta description is absent or blank', NULL);
INSERT INTO public.issues VALUES (1, 2, 'image-alt-missing', 'a.png', NULL);
INSERT INTO public.issues VALUES (1, 2, 'keyword-not-in-title-or-h1', 'The target of “thé vert”, “clay pots”', NULL);
INSERT INTO public.issues VALUES (1, 2, 'title-short', '7 characters, under 15', 2);
INSERT INTO public.issues VALUES (1, 2, 'viewport-missing', 'The page has no <meta name="viewport">', NULL);
INSERT INTO public.issues VALUES (1, 3, 'noindex', '<meta name="robots" content="noindex">', 1);
INSERT INTO public.issues VALUES (1, 3, 'orphan', 'Only the sitemap names it', NULL);
INSERT INTO public.issues VALUES (1, 3, 'sitemap-noindex', '<meta name="robots" content="noindex">', NULL);
INSERT INTO public.issues VALUES (1, 4, 'keyword-not-in-title-or-h1', 'The target of “samovar”', NULL);
INSERT INTO public.issues VALUES (1, 4, 'not-in-sitemap', 'Linked from https://shop.test/', NULL);
INSERT INTO public.issues VALUES (1, 5, 'error', 'HTTP 404; linked from https://shop.test/ and 1 other page', NULL);
INSERT INTO public.issues VALUES (1, 6, 'redirect', 'To https://shop.test/kettles (301)', NULL);
INSERT INTO public.issues VALUES (1, 7, 'robots-blocked', 'https://shop.test/private/a was not requested: robots.txt forbids it', NULL);
INSERT INTO public.issues VALUES (1, 8, 'not-in-sitemap', 'Linked from https://shop.test/', NULL);
INSERT INTO public.issues VALUES (2, 0, 'broken-link', 'Links to https://shop.test/gone (404)', NULL);
INSERT INTO public.issues VALUES (2, 0, 'link-to-redirect', 'Links to https://shop.test/old', NULL);
INSERT INTO public.issues VALUES (2, 2, 'broken-link', 'Links to https://shop.test/gone (404)', NULL);
INSERT INTO public.issues VALUES (2, 2, 'description-missing', 'The meta description is absent or blank', NULL);
INSERT INTO public.issues VALUES (2, 2, 'image-alt-missing', 'a.png', NULL);
INSERT INTO public.issues VALUES (2, 2, 'keyword-not-in-title-or-h1', 'The target of “thé vert”, “clay pots”', NULL);
INSERT INTO public.issues VALUES (2, 2, 'title-short', '7 characters, under 15', 2);
INSERT INTO public.issues VALUES (2, 2, 'viewport-missing', 'The page has no <meta name="viewport">', NULL);
INSERT INTO public.issues VALUES (2, 3, 'noindex', '<meta name="robots" content="noindex">', 1);
INSERT INTO public.issues VALUES (2, 3, 'orphan', 'Only the sitemap names it', NULL);
INSERT INTO public.issues VALUES (2, 3, 'sitemap-noindex', '<meta name="robots" content="noindex">', NULL);
INSERT INTO public.issues VALUES (2, 4, 'keyword-not-in-title-or-h1', 'The target of “samovar”', NULL);
INSERT INTO public.issues VALUES (2, 4, 'not-in-sitemap', 'Linked from https://shop.test/', NULL);
INSERT INTO public.issues VALUES (2, 5, 'error', 'HTTP 404; linked from https://shop.test/ and 1 other page', NULL);
INSERT INTO public.issues VALUES (2, 6, 'redirect', 'To https://shop.test/kettles (301)', NULL);
INSERT INTO public.issues VALUES (2, 7, 'robots-blocked', 'https://shop.test/private/a was not requested: robots.txt forbids it', NULL);
INSERT INTO public.issues VALUES (3, 2, 'description-missing', 'The meta description is absent or blank', NULL);
INSERT INTO public.issues VALUES (3, 2, 'image-alt-missing', 'a.png', NULL);
INSERT INTO public.issues VALUES (3, 2, 'title-short', '7 characters, under 15', NULL);
INSERT INTO public.issues VALUES (3, 2, 'viewport-missing', 'The page has no <meta name="viewport">', NULL);
INSERT INTO public.issues VALUES (3, 3, 'noindex', '<meta name="robots" content="noindex">', NULL);
INSERT INTO public.issues VALUES (3, 3, 'sitemap-noindex', '<meta name="robots" content="noindex">', NULL);


INSERT INTO public.jobs VALUES (1, 1, 0, 0, 0, 'resolve', 'closed.test', 'cancelled', '2026-12-29T23:10:44.536Z', NULL, NULL, NULL, NULL, '2026-12-29T23:10:45.377Z', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (2, 1, 0, 0, 0, 'audit', 'shop.test', 'queued', '2026-12-29T23:10:46.866Z', 'site:1', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"site": "https://shop.test", "options": {"sitemap_only": false, "max_pages": 60, "concurrency": 6, "ignore_robots": false, "user_agent": null, "headers": {"X-Staging": " yes"}, "fresh": false, "include": [], "exclude": [], "render": false, "allow_private": true, "check_external": false}}', NULL);
INSERT INTO public.jobs VALUES (3, 1, 0, 0, 0, 'refresh', 'Acme Inc.', 'queued', '2026-12-29T23:10:48.046Z', 'product:1:acme', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"target": {"product": "Acme Inc.", "key": "acme", "name": "Acme Inc.", "address": "acme.test", "is_place": false}, "options": {"out": null, "lang": null, "max_escalation": 2, "agent": true, "list_only": false, "max_pages": 5000, "concurrency": 6, "jobs": 8, "fresh": false, "allow_private": true, "batch_tokens": null, "llms_full": false, "refresh": true}}', NULL);


INSERT INTO public.keywords VALUES (1, 'kettles', 'kettles', 5400, '[["https://shop.test/kettles", "", 120, 900, 2.5], ["https://shop.test/teapots", "", 30, 600, 7.0], ["https://shop.test/kettles", "", null, null, 3.0]]', '[]', NULL);
INSERT INTO public.keywords VALUES (1, 'thé vert', 'thé vert', NULL, '[["https://shop.test/th%C3%A9", "", 8, 70, 4.0]]', '[]', 'https://shop.test/teapots');
INSERT INTO public.keywords VALUES (1, 'unicorn rides', 'unicorn rides', 880, '[]', '[]', NULL);
INSERT INTO public.keywords VALUES (1, 'tea cosy', 'tea cosy', NULL, '[[null, "", 4, 90, 12.5]]', '[]', NULL);
INSERT INTO public.keywords VALUES (1, 'teapots', 'teapots', NULL, '[]', '[]', NULL);
INSERT INTO public.keywords VALUES (1, 'samovar', 'samovar', NULL, '[]', '[]', 'https://shop.test/th%c3%a9');
INSERT INTO public.keywords VALUES (1, 'clay pots', 'clay pots', NULL, '[]', '["https://shop.test/teapots"]', NULL);


INSERT INTO public.lessons VALUES (1, 'vendor:acme', '{"key": "vendor:acme", "doc_root": ["https://docs.acme.test/"], "manifest": "sitemap", "last_verified": "2026-12-29T23:10:33.550804Z", "fail_count": 0, "hits": 1, "source": "deterministic", "domain": "acme.test", "entries": {}, "patterns": {}, "catch_all": false, "fingerprint": null, "pattern": null}');
INSERT INTO public.lessons VALUES (1, 'vendor:docs.borealis.test', '{"key": "vendor:docs.borealis.test", "doc_root": ["https://docs.borealis.test/"], "manifest": "sitemap", "last_verified": "2026-12-29T23:10:30.656894Z", "fail_count": 0, "hits": 0, "source": "deterministic", "domain": "docs.borealis.test", "entries": {}, "patterns": {}, "catch_all": false, "fingerprint": null, "pattern": null}');


INSERT INTO public.links VALUES (1, 0, '\xde3628f7b5a141b7c9d396d11033aa91ab3949148c9588676fcd2cabe516bb76ff51e99beae08ce3fe6f432a6b3160420f983a9aeedd5ede');
INSERT INTO public.links VALUES (1, 1, '\x772d9821fd447d17c9d396d11033aa91');
INSERT INTO public.links VALUES (1, 2, '\x6fcd2cabe516bb76');
INSERT INTO public.links VALUES (1, 3, '\x772d9821fd447d17');
INSERT INTO public.links VALUES (1, 4, '\x772d9821fd447d17');
INSERT INTO public.links VALUES (2, 0, '\xde3628f7b5a141b7c9d396d11033aa91ab3949148c9588676fcd2cabe516bb76ff51e99beae08ce3fe6f432a6b316042');
INSERT INTO public.links VALUES (2, 1, '\x772d9821fd447d17c9d396d11033aa91');
INSERT INTO public.links VALUES (2, 2, '\x6fcd2cabe516bb76');
INSERT INTO public.links VALUES (2, 3, '\x772d9821fd447d17');
INSERT INTO public.links VALUES (2, 4, '\x772d9821fd447d17');


INSERT INTO public.log_lines VALUES (1, 'domain', '2026-12-29T23:10:27.480Z', 'listed_pages_read', '{"time": "2026-12-29T23:10:27.480Z", "duration": 0.072, "product": "Acme Inc.", "run": 1, "stage": "domain", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": null, "seeds_count": 0, "http_codes": {"200": 1, "404": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": [{"url": "https://acme.test/", "answer": 200, "outcome": "typed"}]}');
INSERT INTO public.log_lines VALUES (1, 'prober', '2026-12-29T23:10:27.568Z', 'listed_pages_read', '{"time": "2026-12-29T23:10:27.568Z", "duration": 0.288, "product": "Acme Inc.", "run": 1, "stage": "prober", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": null, "seeds_count": 1, "http_codes": {"0": 13, "200": 1, "404": 11}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": [{"url": "https://acme.test/docs", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/docs"}, {"url": "https://api.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "api."}, {"url": "https://developer.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "developer."}, {"url": "https://dev.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "dev."}, {"url": "https://help.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "help."}, {"url": "https://acme.test/help", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/help"}, {"url": "https://developers.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "developers."}, {"url": "https://apidocs.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "apidocs."}, {"url": "https://acme.test/kb", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/kb"}, {"url": "https://wiki.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "wiki."}, {"url": "https://acme.test/developers", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/developers"}, {"url": "https://learn.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "learn."}, {"url": "https://support.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "support."}, {"url": "https://doc.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "doc."}, {"url": "https://documentation.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "documentation."}, {"url": "https://api-docs.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "api-docs."}, {"url": "https://acme.test/documentation", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/documentation"}, {"url": "https://kb.acme.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "kb."}, {"url": "https://acme.test/guide", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/guide"}, {"url": "https://acme.test/api", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/api"}, {"url": "https://acme.test/doc", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/doc"}, {"url": "https://docs.acme.test/", "answer": 200, "outcome": "found", "source": "link"}]}');
INSERT INTO public.log_lines VALUES (1, 'manifest', '2026-12-29T23:10:27.869Z', 'listed_pages_read', '{"time": "2026-12-29T23:10:27.869Z", "duration": 0.006, "product": "Acme Inc.", "run": 1, "stage": "manifest", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": "sitemap", "seeds_count": 7, "http_codes": {"200": 1, "404": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": [{"url": "https://docs.acme.test/llms.txt", "answer": 404, "outcome": "absent", "manifest": "llms.txt", "pages": 0}, {"url": "https://docs.acme.test/sitemap.xml", "answer": 200, "outcome": "found", "manifest": "sitemap", "pages": 7}]}');
INSERT INTO public.log_lines VALUES (1, 'crawl', '2026-12-29T23:10:27.884Z', 'listed_pages_read', '{"time": "2026-12-29T23:10:27.884Z", "duration": 0.083, "product": "Acme Inc.", "run": 1, "stage": "crawl", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": null, "seeds_count": 7, "http_codes": {"200": 6, "404": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": []}');
INSERT INTO public.log_lines VALUES (2, 'domain', '2026-12-29T23:10:30.285Z', 'listed_pages_read', '{"time": "2026-12-29T23:10:30.285Z", "duration": 0.068, "product": "https://docs.borealis.test/", "run": 2, "stage": "domain", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": null, "seeds_count": 0, "http_codes": {"404": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": []}');
INSERT INTO public.log_lines VALUES (2, 'prober', '2026-12-29T23:10:30.368Z', 'listed_pages_read', '{"time": "2026-12-29T23:10:30.368Z", "duration": 0.029, "product": "https://docs.borealis.test/", "run": 2, "stage": "prober", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": null, "seeds_count": 1, "http_codes": {"200": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": [{"url": "https://docs.borealis.test/", "answer": 200, "outcome": "found", "source": "typed"}]}');
INSERT INTO public.log_lines VALUES (2, 'manifest', '2026-12-29T23:10:30.410Z', 'listed_pages_read', '{"time": "2026-12-29T23:10:30.410Z", "duration": 0.019, "product": "https://docs.borealis.test/", "run": 2, "stage": "manifest", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": "sitemap", "seeds_count": 7, "http_codes": {"200": 1, "404": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": [{"url": "https://docs.borealis.test/llms.txt", "answer": 404, "outcome": "absent", "manifest": "llms.txt", "pages": 0}, {"url": "https://docs.borealis.test/sitemap.xml", "answer": 200, "outcome": "found", "manifest": "sitemap", "pages": 7}]}');
INSERT INTO public.log_lines VALUES (2, 'crawl', '2026-12-29T23:10:30.447Z', 'listed_pages_read', '{"time": "2026-12-29T23:10:30.447Z", "duration": 0.195, "product": "https://docs.borealis.test/", "run": 2, "stage": "crawl", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": null, "seeds_count": 7, "http_codes": {"200": 6, "404": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": []}');
INSERT INTO public.log_lines VALUES (3, 'domain', '2026-12-29T23:10:30.693Z', 'login', '{"time": "2026-12-29T23:10:30.693Z", "duration": 0.027, "product": "closed.test", "run": 3, "stage": "domain", "verdict": "login_required", "verdict_reason": "login", "manifest_found": null, "seeds_count": 0, "http_codes": {"200": 1, "404": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": [{"url": "https://closed.test/", "answer": 200, "outcome": "typed"}]}');
INSERT INTO public.log_lines VALUES (3, 'prober', '2026-12-29T23:10:30.724Z', 'login', '{"time": "2026-12-29T23:10:30.724Z", "duration": 0.254, "product": "closed.test", "run": 3, "stage": "prober", "verdict": "login_required", "verdict_reason": "login", "manifest_found": null, "seeds_count": 0, "http_codes": {"0": 16, "200": 1, "401": 12, "404": 12}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": [{"url": "https://closed.test/docs", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/docs"}, {"url": "https://closed.test/help", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/help"}, {"url": "https://api.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "api."}, {"url": "https://support.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "support."}, {"url": "https://help.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "help."}, {"url": "https://doc.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "doc."}, {"url": "https://developer.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "developer."}, {"url": "https://dev.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "dev."}, {"url": "https://closed.test/kb", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/kb"}, {"url": "https://learn.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "learn."}, {"url": "https://developers.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "developers."}, {"url": "https://documentation.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "documentation."}, {"url": "https://api-docs.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "api-docs."}, {"url": "https://apidocs.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "apidocs."}, {"url": "https://kb.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "kb."}, {"url": "https://closed.test/doc", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/doc"}, {"url": "https://wiki.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "wiki."}, {"url": "https://closed.test/developers", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/developers"}, {"url": "https://closed.test/guide", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/guide"}, {"url": "https://closed.test/api", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/api"}, {"url": "https://closed.test/documentation", "answer": 404, "outcome": "absent", "source": "probe", "probe": "/documentation"}, {"url": "https://docs.closed.test/", "answer": 401, "outcome": "login", "source": "link"}, {"url": "https://docs.closed.test/docs", "answer": 401, "outcome": "ignored", "source": "list"}, {"url": "https://docs.closed.test/llms-full.txt", "answer": 401, "outcome": "ignored", "source": "list"}, {"url": "https://docs.closed.test/swagger/v1/swagger.json", "answer": 401, "outcome": "ignored", "source": "list"}, {"url": "https://docs.closed.test/swagger.json", "answer": 401, "outcome": "ignored", "source": "list"}, {"url": "https://docs.closed.test/openapi.json", "answer": 401, "outcome": "ignored", "source": "list"}, {"url": "https://docs.closed.test/openapi.yaml", "answer": 401, "outcome": "ignored", "source": "list"}, {"url": "https://docs.closed.test/v3/api-docs", "answer": 401, "outcome": "ignored", "source": "list"}, {"url": "http://help.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "help."}, {"url": "http://wiki.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "wiki."}, {"url": "http://doc.closed.test/", "answer": "dns", "outcome": "absent", "source": "probe", "probe": "doc."}]}');
INSERT INTO public.log_lines VALUES (4, 'learned', '2026-12-29T23:10:33.182Z', 'listed_pages_read', '{"time": "2026-12-29T23:10:33.182Z", "duration": 0.26, "product": "Acme Inc.", "run": 4, "stage": "learned", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": null, "seeds_count": 1, "http_codes": {"200": 1, "404": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "vendor:acme: hit", "browser_faults": [], "page_faults": {}, "domain_tested": [{"url": "https://docs.acme.test/", "answer": 200, "outcome": "found", "source": "learned"}]}');
INSERT INTO public.log_lines VALUES (4, 'manifest', '2026-12-29T23:10:33.448Z', 'listed_pages_read', '{"time": "2026-12-29T23:10:33.448Z", "duration": 0.005, "product": "Acme Inc.", "run": 4, "stage": "manifest", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": "sitemap", "seeds_count": 7, "http_codes": {"200": 1, "404": 1}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": [{"url": "https://docs.acme.test/llms.txt", "answer": 404, "outcome": "absent", "manifest": "llms.txt", "pages": 0}, {"url": "https://docs.acme.test/sitemap.xml", "answer": 200, "outcome": "found", "manifest": "sitemap", "pages": 7}]}');
INSERT INTO public.log_lines VALUES (4, 'crawl', '2026-12-29T23:10:33.461Z', 'listed_pages_read', '{"time": "2026-12-29T23:10:33.461Z", "duration": 0.073, "product": "Acme Inc.", "run": 4, "stage": "crawl", "verdict": "ok", "verdict_reason": "listed_pages_read", "manifest_found": null, "seeds_count": 7, "http_codes": {"200": 6}, "escalation_level": 0, "agent_used": false, "tokens": 0, "note": "", "browser_faults": [], "page_faults": {}, "domain_tested": []}');


INSERT INTO public.organisations VALUES (1, 'default');
INSERT INTO public.organisations VALUES (2, 'agency');


INSERT INTO public.page_clicks VALUES (1, 5609892900622158160, 75, 'https://shop.test/teapots');


INSERT INTO public.pages VALUES (1, -7950486044840373303, 2, 2, true);
INSERT INTO public.pages VALUES (1, -5241730688374786338, 2, 1, true);
INSERT INTO public.pages VALUES (1, -2423255532619261937, 1, 8, false);
INSERT INTO public.pages VALUES (1, -2050016432117689857, 2, 6, true);
INSERT INTO public.pages VALUES (1, 1692584888942210423, 2, 0, true);
INSERT INTO public.pages VALUES (1, 1833628166420161239, 2, 3, true);
INSERT INTO public.pages VALUES (1, 4782877140607791102, 2, 7, true);
INSERT INTO public.pages VALUES (1, 7460377211607529899, 2, 4, true);
INSERT INTO public.pages VALUES (1, 8555457092795551087, 2, 5, true);
INSERT INTO public.pages VALUES (9, -7950486044840373303, 3, 2, true);
INSERT INTO public.pages VALUES (9, -5241730688374786338, 3, 1, true);
INSERT INTO public.pages VALUES (9, 1692584888942210423, 3, 0, true);
INSERT INTO public.pages VALUES (9, 1833628166420161239, 3, 3, true);


INSERT INTO public.pools VALUES (1, '2 8 done', 17);


INSERT INTO public.products VALUES (1, 1, 'acme', '{"product": "Acme Inc.", "key": "acme", "name": "Acme Inc.", "address": "acme.test", "is_place": false}', 4, '{"out": "@ROOT@/harvest", "lang": null, "max_escalation": 2, "agent": true, "list_only": false, "max_pages": 5000, "concurrency": 6, "jobs": 8, "fresh": false, "allow_private": true, "batch_tokens": null, "llms_full": true, "refresh": false}');
INSERT INTO public.products VALUES (2, 1, 'docs.borealis.test', '{"product": "https://docs.borealis.test/", "key": "docs.borealis.test", "name": null, "address": "https://docs.borealis.test/", "is_place": true}', 2, '{"out": "@ROOT@/harvest", "lang": null, "max_escalation": 2, "agent": true, "list_only": false, "max_pages": 5000, "concurrency": 6, "jobs": 1, "fresh": false, "allow_private": true, "batch_tokens": null, "llms_full": false, "refresh": false}');
INSERT INTO public.products VALUES (3, 1, 'closed.test', '{"product": "closed.test", "key": "closed.test", "name": null, "address": "closed.test", "is_place": false}', NULL, '{"out": "@ROOT@/harvest", "lang": null, "max_escalation": 2, "agent": true, "list_only": false, "max_pages": 5000, "concurrency": 6, "jobs": 1, "fresh": false, "allow_private": true, "batch_tokens": null, "llms_full": false, "refresh": false}');


INSERT INTO public.ranking_pages VALUES (1, -5241730688374786338, 120, 'https://shop.test/kettles');
INSERT INTO public.ranking_pages VALUES (1, -7950486044840373303, 75, 'https://shop.test/teapots');
INSERT INTO public.ranking_pages VALUES (1, 7460377211607529899, 8, 'https://shop.test/th%c3%a9');


INSERT INTO public.replies VALUES (1, '0d3f9081e826480dfeabaa802e97a1a2', '{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:33 GMT", "content-type": "text/html", "content-length": "535", "etag": "\"1\""}', '\x28b52ffd6017018d0700b65034215069ab0300c8e463de3845452bf4c154074c059ee4e66efc7f0ca6d4c89a9909212a002c002b00cad898da584c02254af40577b38d40f9b5ebd4b5dc520b910b038ab8ef0f764b7db0dbb969f4c22c800c8925253184219b242a40294a5102e9fd3089bde3eeb886a04deaa11d5a6a740b53191b512edf33fd063e0601dc91bfe2fee0879f845ef8b1f3c35144d7cdceb9f523370737304451894224453182482b25e99018495412fa603784506a8332ba55ec575c0899e559fc709e5bf676670537acc78ebd2dcb8feefcbc657cbf080900c93bc4e70ec5b40dfaaf0a031dce752298d750e52bd46847c3dc03');
INSERT INTO public.replies VALUES (1, 'c7d369e9a6a51dcca930b90004c7b89f', '{}', NULL);
INSERT INTO public.replies VALUES (1, '11e6e996cc080bce3fff76e05bb0ee48', '{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:33 GMT", "content-type": "text/html", "content-length": "555", "etag": "\"1\""}', '\x28b52ffd602b01d50700a69136206067aa030044a10cdf515d54d95fc3d8ed3eeaf82eb2fff7134282450500501e2e002e002d008d956a25b045619451b336537306f75c37b018f66bb5d8b253ab20b920b0900b0f633bb5606c779e09ad2c0c4005271dd41082dad18e3d27211292901480de7551ece93b7dee604db5122ee1d4926fa35a8d954629df2ffd196bc10a7c26f706ae5c115a61c8f406ba90af9be9d9f5254f831f102949484ad049ed40d2490942121f0962e8a004e2230bc676c618b5a651f2ed62cfe4c6b828957103856fdbfbbd11fcc020bf76a72c5fbe7385dbf89ec12d030900d83b84eb0ec5b40dfaaf0a0327ce753678d655b97b146e9cc3dc03');
INSERT INTO public.replies VALUES (1, 'aed3f8233530e952c5c911eadefa5390', '{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:33 GMT", "content-type": "text/html", "content-length": "551", "etag": "\"1\""}', '\x28b52ffd602701cd0700765136215069ab0300c884c16f646a1b57e883a90e980a1c811f7bf1fb311808236b6626842d002d002d008e95ba1e6c591c3d3a1fac70dee066d6152c86fd5a175b76ba0c920d040cb9f030b6d30563bb33f3686561001a0aa59692d490862c422a40252a5102e9dd2c8bfd7c9fcf252c4657c2259c2ef936ea72ac3caa7cbff499d81cac7c26f7076eb859688521cf1f2643be6e9e67d797cc201c81d48052a4456a48a29052a44431a2482ca194488ca00bc676e71c5dcc51f996b16772635c94a6f1c3846fdbfbbd191cc120bf76a72c5fbe7303d7f17d835b060900d53bc4ea0ec5b40dfaaf0a0325ce753218d554e56bd4688bc3dc03');
INSERT INTO public.replies VALUES (1, 'ba1cb59c1f56e882fbc0a22b1340e387', '{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:33 GMT", "content-type": "text/html", "content-length": "559", "etag": "\"1\""}', '\x28b52ffd602f01ed0700d65137216067ab0300c88402dff842452bf4358cddeea3ae695f376cff354640840d82c5032e002f002e008d95ba12d892387a746e2fcde29cc1cdac23580cfbb52eb6ec74152417061472e1616ca70bc6766726a195850168085228b594a48634641152012a51891248ef6649ece7fb7c0e6131ba0e77385df26dd4d5587954f97ee933b13158017c26f7066eb859b4c290e70d53215f37cfb3eb4b660e7e40ea48896a09a10ed59044218548896204915842e9481c0bc676e71c5dcc51f956b16772635c948671c3846fdbfbbd15fcc020bf76a72c5fbe7303b7f13d835b060900db3b44ec0ec5b40dfaaf0a0329ce753ad8d756e58bd468adc3dc03');
INSERT INTO public.replies VALUES (1, 'd852f4cc34b30fb26ffc51c6c994c4b2', '{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:33 GMT", "content-type": "text/html", "content-length": "559", "etag": "\"1\""}', '\x28b52ffd602f01d50700369135215069ab0300c884c16f9ca2a215fa60aa03a60247b8b91b4f6f838130b2666642082c002d002c00ba1a6c491c3d3ab9e126e17cc1cdac23580cfbb52eb6ec74152417061472e1616ca70bc67667a6d1cac2003429490d69c822a40254a2122590decd92d8cff7f91cc262741dee70bae4dba88bb1f2a8f2fdd2676263b0182b0392cfe4ded00a439e374c857cdd3ccfae2f9939f8012112421daa2189420a9112c50822b184d29118410aa5160bc676e71c5dcc51f956b16772635c946671c3846fdbfbbd15fcc020bf76a72c5fbe730397f1fd823b0b00db3b44ec0ec5b40dfaa58a01a2b900cee6c82e984ef0b555f922355aeb30f7');
INSERT INTO public.replies VALUES (1, '4d34315da6241dc9d31a4ced3ea94319', '{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:33 GMT", "content-type": "text/html", "content-length": "563", "etag": "\"1\""}', '\x28b52ffd603301fd070006d237205069eb0068f938669249b4cad23150b0a9c0514430259a7d0ca6d468cdcc84102e0030002e00ecab1a8c51a045bbf883f029502efa1b7604aae1bf5fc5b8ddaa82776160718609e3bb5530becb6e1abf1806b001494ab4a9a20d690827490a484a529280e63f8c82d379e93c87a09a55077770abfc715cc56047bb9293f96ce263a01801ce79f4d34fc2af86ede4e12cfefedbc9769fdecd411a92b62674e9d28422da10252509a14a6a04a14c133d6823010ac67708a1550d5a7fbc7032e71899f52cf270e0e396ffb215a481c17e2ddde24e7fd90f6446722efabd93050900de3b04ed0ec5b40dfaaf0a032bce753e38d557e59bd468bec3dc03');
INSERT INTO public.replies VALUES (1, 'bf5a66322e4aeb9c954bda3ebc319c95', '{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:33 GMT", "content-type": "text/html", "content-length": "563", "etag": "\"1\""}', '\x28b52ffd603301f50700069237214069ab030011d2af7f03666db10f8fb54ef579c8bd1101dd1495a5b5d8318c31012e002f002e004b595b704ae2b0c32a47a6993967b89785058d65c766cd2d43d60c940d040abaf27236644dce86e765a113c501b06925f5d4a11e7a68535a01eb58c71250ef4649ec6b7c8d30a12dac212002b246e34ed6164b0f4bbe57facb6c0eda22746f70c38d42272cb9dea80a1abbb99e619ff282f0435a881a50681d0b51683d74acb410752c4688722a298462144dce86e71cd696c3685cc5ded19d53491ae6469571df3bfe19fce024c777982c9fc6732377f13dc34df92e0900de3b04ed0ec5b40dfaaf0a032bce753e38d557e59bd468bec3dc03');
INSERT INTO public.replies VALUES (2, '4389bf85b441145e3e68e976bbdac975', '{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:30 GMT", "content-type": "text/html", "content-length": "543", "etag": "\"1\""}', '\x28b52ffd601f01b50700369135215069ab0300c8e463de3845452bffcb20874d059e841f7bf18dc19852236b6626842c002c002d00cf813636a62e2c8c02254a740677b3ad40f9b5ebd465b9a51a221b081671df1fec96fa60b773b3d00ab30064095988622a512cb1b408b20256b29225a0de0fa3d83bee8e6b09daa4221aa2a546b730b5b111a5f23dd36f6091bfc4fdc10f3f0aadf063e787b388ae9b9d73eb476e107e602959c84aa8647142d68052144225545a4c25c501fa603784506a8332ba5dec97b81032cac3f8e13cb7ecedce0c7e581e3bf6a62c3fbaf3f3b6f13d833b0900d13bc4e90ec5b40dfaaf0a0325ce752298d750e52bd46847c3dc03');
INSERT INTO public.replies VALUES (2, 'cb3f323d67718d855ef4f30ef1645895', '{}', NULL);
INSERT INTO public.replies VALUES (2, 'e0032d11e4f14856391148abdc162ea4', '{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:30 GMT", "content-type": "text/html", "content-length": "563", "etag": "\"1\""}', '\x28b52ffd603301fd070026d237204089d401405008d677d48824fdc3babc125c1aca19a6e9bb40859d81aea2085c2f002e002f0006cad190d5435916860dc7f92e8d36fc633302e5eedbb352da19ab02f4c20003b653f79eb172ef997a7c7cb228001c27f9418bd24a485a679d4668118b2cb201497f2e8b56d9543686a022ab044b3056b0f563e5686838d1d6e535be190a6c35f8f499f0893b976a900cd8fe5daab357e8f1400f88552cb28a84761d64d12a12b27ed00aa4242592229d5d29cabd67c61856d1306ccd685560bfb724b3a106e95a2ffda6ab400f8af3b69425ed0a9bfa74edd0d6863f740d0900e03b84ed0ec5b40dfaaf0a032fce753678d655b97b146e9cc3dc03');
INSERT INTO public.replies VALUES (2, 'e44fd65e996ba20bc673319478db7e65', '{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:30 GMT", "content-type": "text/html", "content-length": "571", "etag": "\"1\""}', '\x28b52ffd603b01150800361238205069eb006849e3374e5171f30dc2f9626e7514112c194604c7201a0355550f012f002f002e008d86ac161225e1f0e1e88d79674e32fe4b3302e5eedbb34ada192b0374c30003b64bf79eb172ef59fab2f0889200708ed2265d7ae8420b754a1bb0c71e2ba0f98d92d0195bc6c610d4c22ac1128c156cfd58351a1e46b253f95c5e63a002b0f3e08d370a8fb8f39887c880eddf633afb84be1c2422ad42178af658746c5a851eeb28ed42114da842d12e451acabd67e71c56cb61d89ad199c07e4f411a260fd1b55ef92d57412212e76d2543da13b6f4c675233b197fe899040a00e63b04ef0ec5b40dfaaf0a038bf33ed969cd07a7faaa7c931acd77987b');
INSERT INTO public.replies VALUES (2, '34205d475757919ed33a70ea85043e47', '{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:30 GMT", "content-type": "text/html", "content-length": "559", "etag": "\"1\""}', '\x28b52ffd602f01fd0700f6d137215069ab0300c884c16f646a1b57fe97410e9b0a1ca3c65af0cb600c84913533134230002e002e0007ccb172b187b22cce3a6b3e58e1bcc1cdac2b600cfbf562cab25bcc20d940c0900b0f63bbc5606c77661e9d2c0ac00aca28a9a44d116da8a14d49052844214a40dfcdb2d8cff7f95c0263164bb8845b4cbe8d8b39569e957cbff499d8048adc1fb8e166a113863c7f980cf9ba799e5d5f3283704452034aa10b6d0851492914518c921ad04413aa50a49aa20cc676e79cc598b3e45bc65e911be392348d1f267cdbdeefcde00805f26b77c9f2e53b37701ddf37b8253f0900dd3bc4ec0ec5b40dfaaf0a032dce753218d554e56bd4688bc3dc03');
INSERT INTO public.replies VALUES (2, 'd98f421302f6380acf7985508876ac4f', '{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:30 GMT", "content-type": "text/html", "content-length": "567", "etag": "\"1\""}', '\x28b52ffd6037010d0800b65137215069ab0300c884c16f9ca2a295ff6590c3a60247e0c75efcf219036164cdcc84102e002e002e002b952d288be2e8d1c90d370ae70c6e665d0163d8af9529cb4e9941b2816021171ec676ca606c7766163a5914000d2ba9a610d550439bd20a58c84296807a378b623fdfe773098c5176b8c329936fa3b2c6caa3c9f74b9f89cd016b0457e4fed009439e3fcc857cdd3ccfae2f994138222554621dab2164a59550c86294d6804ad4a1120aada6906294020cc676e71c65cc51f976b157e4c6b8240de38709dfb6f77b33384281fcda5db27cf9ce0ddcc6f70c6ec9010b00e33b44ee0ec5b40dfaa58a01a6b900cee6d02e984ef0b555f922355aeb30f7');
INSERT INTO public.replies VALUES (2, '1273e13310d4a36eee143198c19cd5af', '{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:30 GMT", "content-type": "text/html", "content-length": "571", "etag": "\"1\""}', '\x28b52ffd603b01150800869238205069eb0068f938669249b416a363a0605381a388604a346330a6d468cdcc84102f0030002f008bc1beaba1300ab468177f103e05ca457fc38e6035fcf7bb146eb7abe05d18589c61c2f86e178cefb29bc6334601d8493b210ad1a689b6d41223880a50894a9480e63f8c82d379e93c87b09a5d077770bbfc71dcc56047cb9293f96ce2631079f4d34fc2b386ede4e12cfefedbc9769fdecd411a94b6269429d384266d2951884268a23a212aa14c0f8ad0a49a060bc67708a15d0d5a7fbc702ace3132ec59e4e1c0c72dff652b488302fbb5748c3bfd653f9019c9b9e8f74ec5390900e63b04ef0ec5b40dfaaf0a0333ce753e38d557e59bd468bec3dc03');
INSERT INTO public.replies VALUES (2, 'f7c659a6ba7e6ea84f436eacd8531eb6', '{"server": "BaseHTTP/0.6 Python/3.11.7", "date": "Tue, 29 Dec 2026 23:10:30 GMT", "content-type": "text/html", "content-length": "567", "etag": "\"1\""}', '\x28b52ffd6037010508005612381f5069eb006c2e863da7a8b8f95606396c2a708c1ace842d9f31a5466b66268431002f002e00078bd151adc6c2208e3a4af633537174e1df742b58fedebd5a4b7b53ab10bd409088fdf4c16f6a3df84dbd69bcc22c002a8bd651e2b46c936588a14e890338e18405567f328856e954ba96b01ab5908634b5a26ba816a3e3518ab632af0d9c014b6c3d7cfa54bce2cfa51e3211ddbf4bf5f61abd415043626413667b6084194a38f16113769478609545f6b08859ebc16fe71cb59aa3a2eb44eb121b4246990b3de473cdf49d3203352ccf1dd3a6b46b74eaf335435b17fed1350900e33b44ee0ec5b40dfaaf0a0331ce753ad8d756e58bd468adc3dc03');
INSERT INTO public.replies VALUES (3, '91ec6cc42c858911baea1d1eb6f269a4', '{}', NULL);
INSERT INTO public.replies VALUES (3, 'eac8e90e621ec73b45b98bb516a100a5', '{}', NULL);


INSERT INTO public.schedules VALUES (1, 1, 'audit', 'shop.test', 'site:1', '0 3 29 2 *', 'Europe/Paris', '{"site": "shop.test", "options": {"sitemap_only": false, "max_pages": 70, "concurrency": 6, "ignore_robots": false, "user_agent": null, "headers": {}, "fresh": false, "include": [], "exclude": ["/old"], "render": false, "allow_private": true, "check_external": false}}', 1835402400, NULL);
INSERT INTO public.schedules VALUES (2, 1, 'refresh', 'Acme Inc.', 'product:1:acme', '0 4 29 2 *', 'UTC', '{"target": {"product": "Acme Inc.", "key": "acme", "name": "Acme Inc.", "address": "acme.test", "is_place": false}, "options": {"out": null, "lang": null, "max_escalation": 2, "agent": true, "list_only": false, "max_pages": 5000, "concurrency": 6, "jobs": 8, "fresh": false, "allow_private": true, "batch_tokens": null, "llms_full": false, "refresh": true}}', 1835409600, NULL);
INSERT INTO public.schedules VALUES (3, 1, 'retry', 'needs_recrawl', 'retry:1', '0 5 29 2 *', 'UTC', '{"options": {"out": null, "lang": null, "max_escalation": 2, "agent": true, "list_only": false, "max_pages": 5000, "concurrency": 6, "jobs": 8, "fresh": false, "allow_private": true, "batch_tokens": null, "llms_full": false, "refresh": true}}', 1835413200, NULL);


INSERT INTO public.search_harvests VALUES (4, 6, 'en', true);
INSERT INTO public.search_harvests VALUES (2, 6, 'en', true);


INSERT INTO public.search_sections VALUES (1, 4, 0, 0, 393, 1, 'Chapter /', '''68747470733a2f2f646f63732e61636d652e746573742f'':9 ''_chapter'':2A ''a'':18,38,58 ''about'':8 ''again'':29,49,69 ''and'':16,36,56 ''chapter'':1A,4B ''command'':28,48,68 ''each'':21,41,61 ''enter'':17,37,57 ''fail'':25,45,65 ''field'':22,42,62 ''if'':23,43,63 ''in'':20,40,60 ''is'':7 ''it'':24,44,64 ''open'':10,30,50 ''queue'':15,35,55 ''run'':26,46,66 ''select'':13,33,53 ''set'':12,32,52 ''the'':11,14,27,31,34,47,51,54,67 ''this'':6 ''valu'':19,39,59');
INSERT INTO public.search_sections VALUES (2, 4, 1, 0, 408, 1, 'Chapter /setup', '''68747470733a2f2f646f63732e61636d652e746573742f7365747570'':11 ''_chapter_setup'':3A ''a'':20,40,60 ''about'':10 ''again'':31,51,71 ''and'':18,38,58 ''chapter'':1A,5B ''command'':30,50,70 ''each'':23,43,63 ''enter'':19,39,59 ''fail'':27,47,67 ''field'':24,44,64 ''if'':25,45,65 ''in'':22,42,62 ''is'':9 ''it'':26,46,66 ''open'':12,32,52 ''queue'':17,37,57 ''run'':28,48,68 ''select'':15,35,55 ''set'':14,34,54 ''setup'':2A,6B ''the'':13,16,29,33,36,49,53,56,69 ''this'':8 ''valu'':21,41,61');
INSERT INTO public.search_sections VALUES (3, 4, 2, 0, 405, 1, 'Chapter /keys', '''68747470733a2f2f646f63732e61636d652e746573742f6b657973'':11 ''_chapter_key'':3A ''a'':20,40,60 ''about'':10 ''again'':31,51,71 ''and'':18,38,58 ''chapter'':1A,5B ''command'':30,50,70 ''each'':23,43,63 ''enter'':19,39,59 ''fail'':27,47,67 ''field'':24,44,64 ''if'':25,45,65 ''in'':22,42,62 ''is'':9 ''it'':26,46,66 ''key'':2A,6B ''open'':12,32,52 ''queue'':17,37,57 ''run'':28,48,68 ''select'':15,35,55 ''set'':14,34,54 ''the'':13,16,29,33,36,49,53,56,69 ''this'':8 ''valu'':21,41,61');
INSERT INTO public.search_sections VALUES (4, 4, 3, 0, 411, 1, 'Chapter /quotas', '''68747470733a2f2f646f63732e61636d652e746573742f71756f746173'':11 ''_chapter_quota'':3A ''a'':20,40,60 ''about'':10 ''again'':31,51,71 ''and'':18,38,58 ''chapter'':1A,5B ''command'':30,50,70 ''each'':23,43,63 ''enter'':19,39,59 ''fail'':27,47,67 ''field'':24,44,64 ''if'':25,45,65 ''in'':22,42,62 ''is'':9 ''it'':26,46,66 ''open'':12,32,52 ''queue'':17,37,57 ''quota'':2A,6B ''run'':28,48,68 ''select'':15,35,55 ''set'':14,34,54 ''the'':13,16,29,33,36,49,53,56,69 ''this'':8 ''valu'':21,41,61');
INSERT INTO public.search_sections VALUES (5, 4, 4, 0, 411, 1, 'Chapter /queues', '''68747470733a2f2f646f63732e61636d652e746573742f717565756573'':11 ''_chapter_queue'':3A ''a'':20,40,60 ''about'':10 ''again'':31,51,71 ''and'':18,38,58 ''chapter'':1A,5B ''command'':30,50,70 ''each'':23,43,63 ''enter'':19,39,59 ''fail'':27,47,67 ''field'':24,44,64 ''if'':25,45,65 ''in'':22,42,62 ''is'':9 ''it'':26,46,66 ''open'':12,32,52 ''queue'':2A,6B,17,37,57 ''run'':28,48,68 ''select'':15,35,55 ''set'':14,34,54 ''the'':13,16,29,33,36,49,53,56,69 ''this'':8 ''valu'':21,41,61');
INSERT INTO public.search_sections VALUES (6, 4, 5, 0, 414, 1, 'Chapter /retries', '''68747470733a2f2f646f63732e61636d652e746573742f72657472696573'':11 ''_chapter_retri'':3A ''a'':20,40,60 ''about'':10 ''again'':31,51,71 ''and'':18,38,58 ''chapter'':1A,5B ''command'':30,50,70 ''each'':23,43,63 ''enter'':19,39,59 ''fail'':27,47,67 ''field'':24,44,64 ''if'':25,45,65 ''in'':22,42,62 ''is'':9 ''it'':26,46,66 ''open'':12,32,52 ''queue'':17,37,57 ''retri'':2A,6B ''run'':28,48,68 ''select'':15,35,55 ''set'':14,34,54 ''the'':13,16,29,33,36,49,53,56,69 ''this'':8 ''valu'':21,41,61');
INSERT INTO public.search_sections VALUES (7, 4, 6, 0, 414, 1, 'Chapter /billing', '''68747470733a2f2f646f63732e61636d652e746573742f62696c6c696e67'':11 ''_chapter_bill'':3A ''a'':20,40,60 ''about'':10 ''again'':31,51,71 ''and'':18,38,58 ''bill'':2A,6B ''chapter'':1A,5B ''command'':30,50,70 ''each'':23,43,63 ''enter'':19,39,59 ''fail'':27,47,67 ''field'':24,44,64 ''if'':25,45,65 ''in'':22,42,62 ''is'':9 ''it'':26,46,66 ''open'':12,32,52 ''queue'':17,37,57 ''run'':28,48,68 ''select'':15,35,55 ''set'':14,34,54 ''the'':13,16,29,33,36,49,53,56,69 ''this'':8 ''valu'':21,41,61');
INSERT INTO public.search_sections VALUES (8, 2, 0, 0, 401, 1, 'Chapter /', '''68747470733a2f2f646f63732e626f7265616c69732e746573742f'':9 ''_chapter'':2A ''a'':18,38,58 ''about'':8 ''again'':29,49,69 ''and'':16,36,56 ''chapter'':1A,4B ''command'':28,48,68 ''each'':21,41,61 ''enter'':17,37,57 ''fail'':25,45,65 ''field'':22,42,62 ''if'':23,43,63 ''in'':20,40,60 ''is'':7 ''it'':24,44,64 ''open'':10,30,50 ''queue'':15,35,55 ''run'':26,46,66 ''select'':13,33,53 ''set'':12,32,52 ''the'':11,14,27,31,34,47,51,54,67 ''this'':6 ''valu'':19,39,59');
INSERT INTO public.search_sections VALUES (9, 2, 1, 0, 416, 1, 'Chapter /setup', '''68747470733a2f2f646f63732e626f7265616c69732e746573742f7365747570'':11 ''_chapter_setup'':3A ''a'':20,40,60 ''about'':10 ''again'':31,51,71 ''and'':18,38,58 ''chapter'':1A,5B ''command'':30,50,70 ''each'':23,43,63 ''enter'':19,39,59 ''fail'':27,47,67 ''field'':24,44,64 ''if'':25,45,65 ''in'':22,42,62 ''is'':9 ''it'':26,46,66 ''open'':12,32,52 ''queue'':17,37,57 ''run'':28,48,68 ''select'':15,35,55 ''set'':14,34,54 ''setup'':2A,6B ''the'':13,16,29,33,36,49,53,56,69 ''this'':8 ''valu'':21,41,61');
INSERT INTO public.search_sections VALUES (10, 2, 2, 0, 413, 1, 'Chapter /keys', '''68747470733a2f2f646f63732e626f7265616c69732e746573742f6b657973'':11 ''_chapter_key'':3A ''a'':20,40,60 ''about'':10 ''again'':31,51,71 ''and'':18,38,58 ''chapter'':1A,5B ''command'':30,50,70 ''each'':23,43,63 ''enter'':19,39,59 ''fail'':27,47,67 ''field'':24,44,64 ''if'':25,45,65 ''in'':22,42,62 ''is'':9 ''it'':26,46,66 ''key'':2A,6B ''open'':12,32,52 ''queue'':17,37,57 ''run'':28,48,68 ''select'':15,35,55 ''set'':14,34,54 ''the'':13,16,29,33,36,49,53,56,69 ''this'':8 ''valu'':21,41,61');
INSERT INTO public.search_sections VALUES (11, 2, 3, 0, 419, 1, 'Chapter /quotas', '''68747470733a2f2f646f63732e626f7265616c69732e746573742f71756f746173'':11 ''_chapter_quota'':3A ''a'':20,40,60 ''about'':10 ''again'':31,51,71 ''and'':18,38,58 ''chapter'':1A,5B ''command'':30,50,70 ''each'':23,43,63 ''enter'':19,39,59 ''fail'':27,47,67 ''field'':24,44,64 ''if'':25,45,65 ''in'':22,42,62 ''is'':9 ''it'':26,46,66 ''open'':12,32,52 ''queue'':17,37,57 ''quota'':2A,6B ''run'':28,48,68 ''select'':15,35,55 ''set'':14,34,54 ''the'':13,16,29,33,36,49,53,56,69 ''this'':8 ''valu'':21,41,61');
INSERT INTO public.search_sections VALUES (12, 2, 4, 0, 419, 1, 'Chapter /queues', '''68747470733a2f2f646f63732e626f7265616c69732e746573742f717565756573'':11 ''_chapter_queue'':3A ''a'':20,40,60 ''about'':10 ''again'':31,51,71 ''and'':18,38,58 ''chapter'':1A,5B ''command'':30,50,70 ''each'':23,43,63 ''enter'':19,39,59 ''fail'':27,47,67 ''field'':24,44,64 ''if'':25,45,65 ''in'':22,42,62 ''is'':9 ''it'':26,46,66 ''open'':12,32,52 ''queue'':2A,6B,17,37,57 ''run'':28,48,68 ''select'':15,35,55 ''set'':14,34,54 ''the'':13,16,29,33,36,49,53,56,69 ''this'':8 ''valu'':21,41,61');
INSERT INTO public.search_sections VALUES (13, 2, 5, 0, 422, 1, 'Chapter /retries', '''68747470733a2f2f646f63732e626f7265616c69732e746573742f72657472696573'':11 ''_chapter_retri'':3A ''a'':20,40,60 ''about'':10 ''again'':31,51,71 ''and'':18,38,58 ''chapter'':1A,5B ''command'':30,50,70 ''each'':23,43,63 ''enter'':19,39,59 ''fail'':27,47,67 ''field'':24,44,64 ''if'':25,45,65 ''in'':22,42,62 ''is'':9 ''it'':26,46,66 ''open'':12,32,52 ''queue'':17,37,57 ''retri'':2A,6B ''run'':28,48,68 ''select'':15,35,55 ''set'':14,34,54 ''the'':13,16,29,33,36,49,53,56,69 ''this'':8 ''valu'':21,41,61');
INSERT INTO public.search_sections VALUES (14, 2, 6, 0, 422, 1, 'Chapter /billing', '''68747470733a2f2f646f63732e626f7265616c69732e746573742f62696c6c696e67'':11 ''_chapter_bill'':3A ''a'':20,40,60 ''about'':10 ''again'':31,51,71 ''and'':18,38,58 ''bill'':2A,6B ''chapter'':1A,5B ''command'':30,50,70 ''each'':23,43,63 ''enter'':19,39,59 ''fail'':27,47,67 ''field'':24,44,64 ''if'':25,45,65 ''in'':22,42,62 ''is'':9 ''it'':26,46,66 ''open'':12,32,52 ''queue'':17,37,57 ''run'':28,48,68 ''select'':15,35,55 ''set'':14,34,54 ''the'':13,16,29,33,36,49,53,56,69 ''this'':8 ''valu'':21,41,61');


INSERT INTO public.sites VALUES (1, 1, 'shop.test', 'https://shop.test/', true);
INSERT INTO public.sites VALUES (9, 2, 'shop.test', 'https://shop.test/', true);


INSERT INTO public.targets VALUES (1, 'clay pots', 'clay pots', 'This page was written for the keyword.', 'https://shop.test/teapots', 'content', NULL, NULL, NULL, NULL, -7950486044840373303, NULL, NULL, false, '[]');
INSERT INTO public.targets VALUES (1, 'kettles', 'kettles', 'This page gets the most clicks for the keyword (120).', 'https://shop.test/kettles', 'gsc', 'https://shop.test/kettles', 150, 1500, 5400, -5241730688374786338, NULL, 2.5, true, '[["https://shop.test/kettles", true, 120, 900, 2.5], ["https://shop.test/teapots", true, 30, 600, 7.0]]');
INSERT INTO public.targets VALUES (1, 'samovar', 'samovar', 'A person chose this page.', 'https://shop.test/th%c3%a9', 'manual', NULL, NULL, NULL, NULL, 7460377211607529899, NULL, NULL, false, '[]');
INSERT INTO public.targets VALUES (1, 'tea cosy', 'tea cosy', 'No indexable page has the keyword''s words in two of its path, H1 and title.', NULL, NULL, NULL, 4, 90, NULL, NULL, NULL, 12.5, false, '[]');
INSERT INTO public.targets VALUES (1, 'teapots', 'teapots', 'This page has the keyword''s words in its path, H1 and title.', 'https://shop.test/teapots', 'text', NULL, NULL, NULL, NULL, -7950486044840373303, 100, NULL, false, '[]');
INSERT INTO public.targets VALUES (1, 'thé vert', 'thé vert', 'A person chose this page.', 'https://shop.test/teapots', 'manual', 'https://shop.test/th%c3%a9', 8, 70, NULL, -7950486044840373303, NULL, 4, false, '[["https://shop.test/th%c3%a9", true, 8, 70, 4.0]]');
INSERT INTO public.targets VALUES (1, 'unicorn rides', 'unicorn rides', 'No indexable page has the keyword''s words in two of its path, H1 and title.', NULL, NULL, NULL, NULL, NULL, 880, NULL, NULL, NULL, false, '[]');


INSERT INTO public.tokens VALUES (1, 1, '87c7040aba2aab6e53f623b11d1a134899f545aa9965c0ea692a102275502dde', 'CI', '2026-12-29T23:10:48.806Z');


INSERT INTO public.users VALUES (1, 1, 'editor', '$argon2id$v=19$m=65536,t=3,p=4$9oMY5txEqJY0YLgDaI8n5g$s19lDU+QYsoDob9oLC6ujxQkVHpLZcmtgjH2QCc4FNU', '2026-12-29T23:10:39.151Z');
INSERT INTO public.users VALUES (2, 2, 'reader', '$argon2id$v=19$m=65536,t=3,p=4$UgKuwu5rKfL9Z+EiTic3Ag$VQuIScZ+koTO6LFIGX9W7ig+xqGTIfBOVVWSdfPOiw0', '2026-12-29T23:10:40.183Z');


SELECT pg_catalog.setval('public.crawls_id_seq', 3, true);


SELECT pg_catalog.setval('public.harvests_id_seq', 4, true);


SELECT pg_catalog.setval('public.ignores_id_seq', 2, true);


SELECT pg_catalog.setval('public.jobs_id_seq', 3, true);


SELECT pg_catalog.setval('public.login_attempts_id_seq', 1, false);


SELECT pg_catalog.setval('public.organisations_id_seq', 2, true);


SELECT pg_catalog.setval('public.products_id_seq', 3, true);


SELECT pg_catalog.setval('public.schedules_id_seq', 3, true);


SELECT pg_catalog.setval('public.search_sections_id_seq', 14, true);


SELECT pg_catalog.setval('public.sites_id_seq', 9, true);


SELECT pg_catalog.setval('public.tokens_id_seq', 1, true);


SELECT pg_catalog.setval('public.users_id_seq', 2, true);


ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);


ALTER TABLE ONLY public.batches
    ADD CONSTRAINT pk_batches PRIMARY KEY (organisation_id, key);


ALTER TABLE ONLY public.claims
    ADD CONSTRAINT pk_claims PRIMARY KEY (name);


ALTER TABLE ONLY public.crawls
    ADD CONSTRAINT pk_crawls PRIMARY KEY (id);


ALTER TABLE ONLY public.documents
    ADD CONSTRAINT pk_documents PRIMARY KEY (harvest_id, "position");


ALTER TABLE ONLY public.facts
    ADD CONSTRAINT pk_facts PRIMARY KEY (crawl_id, "position");


ALTER TABLE ONLY public.frontier
    ADD CONSTRAINT pk_frontier PRIMARY KEY (crawl_id, found);


ALTER TABLE ONLY public.harvests
    ADD CONSTRAINT pk_harvests PRIMARY KEY (id);


ALTER TABLE ONLY public.ignores
    ADD CONSTRAINT pk_ignores PRIMARY KEY (id);


ALTER TABLE ONLY public.issues
    ADD CONSTRAINT pk_issues PRIMARY KEY (crawl_id, "position", rule);


ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT pk_jobs PRIMARY KEY (id);


ALTER TABLE ONLY public.keywords
    ADD CONSTRAINT pk_keywords PRIMARY KEY (site_id, key);


ALTER TABLE ONLY public.lessons
    ADD CONSTRAINT pk_lessons PRIMARY KEY (organisation_id, key);


ALTER TABLE ONLY public.links
    ADD CONSTRAINT pk_links PRIMARY KEY (crawl_id, "position");


ALTER TABLE ONLY public.listings
    ADD CONSTRAINT pk_listings PRIMARY KEY (crawl_id, key);


ALTER TABLE ONLY public.log_lines
    ADD CONSTRAINT pk_log_lines PRIMARY KEY (harvest_id, stage);


ALTER TABLE ONLY public.login_attempts
    ADD CONSTRAINT pk_login_attempts PRIMARY KEY (id);


ALTER TABLE ONLY public.lookups
    ADD CONSTRAINT pk_lookups PRIMARY KEY (crawl_id, key);


ALTER TABLE ONLY public.organisations
    ADD CONSTRAINT pk_organisations PRIMARY KEY (id);


ALTER TABLE ONLY public.page_clicks
    ADD CONSTRAINT pk_page_clicks PRIMARY KEY (site_id, key);


ALTER TABLE ONLY public.pages
    ADD CONSTRAINT pk_pages PRIMARY KEY (site_id, key);


ALTER TABLE ONLY public.pools
    ADD CONSTRAINT pk_pools PRIMARY KEY (site_id);


ALTER TABLE ONLY public.products
    ADD CONSTRAINT pk_products PRIMARY KEY (id);


ALTER TABLE ONLY public.ranking_pages
    ADD CONSTRAINT pk_ranking_pages PRIMARY KEY (site_id, key);


ALTER TABLE ONLY public.replies
    ADD CONSTRAINT pk_replies PRIMARY KEY (product_id, key);


ALTER TABLE ONLY public.schedules
    ADD CONSTRAINT pk_schedules PRIMARY KEY (id);


ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT pk_sessions PRIMARY KEY (digest);


ALTER TABLE ONLY public.sites
    ADD CONSTRAINT pk_sites PRIMARY KEY (id);


ALTER TABLE ONLY public.targets
    ADD CONSTRAINT pk_targets PRIMARY KEY (site_id, key);


ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT pk_tokens PRIMARY KEY (id);


ALTER TABLE ONLY public.users
    ADD CONSTRAINT pk_users PRIMARY KEY (id);


ALTER TABLE ONLY public.visits
    ADD CONSTRAINT pk_visits PRIMARY KEY (harvest_id, key);


ALTER TABLE ONLY public.workers
    ADD CONSTRAINT pk_workers PRIMARY KEY (name);


ALTER TABLE ONLY public.search_harvests
    ADD CONSTRAINT search_harvests_pkey PRIMARY KEY (harvest_id);


ALTER TABLE ONLY public.search_sections
    ADD CONSTRAINT search_sections_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT uq_jobs_claim UNIQUE (claim);


ALTER TABLE ONLY public.organisations
    ADD CONSTRAINT uq_organisations_name UNIQUE (name);


ALTER TABLE ONLY public.products
    ADD CONSTRAINT uq_products_organisation_id_key UNIQUE (organisation_id, key);


ALTER TABLE ONLY public.schedules
    ADD CONSTRAINT uq_schedules_claim_cron UNIQUE (claim, cron);


ALTER TABLE ONLY public.sites
    ADD CONSTRAINT uq_sites_organisation_id_key UNIQUE (organisation_id, key);


ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT uq_tokens_digest UNIQUE (digest);


ALTER TABLE ONLY public.users
    ADD CONSTRAINT uq_users_name UNIQUE (name);


CREATE INDEX ix_crawls_site_id ON public.crawls USING btree (site_id);


CREATE INDEX ix_harvests_product_id ON public.harvests USING btree (product_id);


CREATE INDEX ix_harvests_run ON public.harvests USING btree (run);


CREATE INDEX ix_ignores_site_id ON public.ignores USING btree (site_id);


CREATE INDEX ix_jobs_organisation_id_id ON public.jobs USING btree (organisation_id, id);


CREATE INDEX ix_jobs_state_id ON public.jobs USING btree (state, id);


CREATE INDEX ix_pages_site_id_crawl_id_position ON public.pages USING btree (site_id, crawl_id, "position");


CREATE INDEX ix_search_sections_harvest_id ON public.search_sections USING btree (harvest_id);


CREATE INDEX ix_search_sections_terms ON public.search_sections USING gin (terms);


CREATE INDEX ix_targets_site_id_page_key ON public.targets USING btree (site_id, page_key);


ALTER TABLE ONLY public.batches
    ADD CONSTRAINT fk_batches_organisation_id FOREIGN KEY (organisation_id) REFERENCES public.organisations(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.crawls
    ADD CONSTRAINT fk_crawls_site_id FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.documents
    ADD CONSTRAINT fk_documents_harvest_id FOREIGN KEY (harvest_id) REFERENCES public.harvests(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.facts
    ADD CONSTRAINT fk_facts_crawl_id FOREIGN KEY (crawl_id) REFERENCES public.crawls(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.frontier
    ADD CONSTRAINT fk_frontier_crawl_id FOREIGN KEY (crawl_id) REFERENCES public.crawls(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.harvests
    ADD CONSTRAINT fk_harvests_product_id FOREIGN KEY (product_id) REFERENCES public.products(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.ignores
    ADD CONSTRAINT fk_ignores_site_id FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.issues
    ADD CONSTRAINT fk_issues_crawl_id FOREIGN KEY (crawl_id) REFERENCES public.crawls(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT fk_jobs_organisation_id FOREIGN KEY (organisation_id) REFERENCES public.organisations(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.keywords
    ADD CONSTRAINT fk_keywords_site_id FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.lessons
    ADD CONSTRAINT fk_lessons_organisation_id FOREIGN KEY (organisation_id) REFERENCES public.organisations(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.links
    ADD CONSTRAINT fk_links_crawl_id FOREIGN KEY (crawl_id) REFERENCES public.crawls(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.listings
    ADD CONSTRAINT fk_listings_crawl_id FOREIGN KEY (crawl_id) REFERENCES public.crawls(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.log_lines
    ADD CONSTRAINT fk_log_lines_harvest_id FOREIGN KEY (harvest_id) REFERENCES public.harvests(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.lookups
    ADD CONSTRAINT fk_lookups_crawl_id FOREIGN KEY (crawl_id) REFERENCES public.crawls(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.page_clicks
    ADD CONSTRAINT fk_page_clicks_site_id FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.pages
    ADD CONSTRAINT fk_pages_site_id FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.pools
    ADD CONSTRAINT fk_pools_site_id FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.products
    ADD CONSTRAINT fk_products_organisation_id FOREIGN KEY (organisation_id) REFERENCES public.organisations(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.ranking_pages
    ADD CONSTRAINT fk_ranking_pages_site_id FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.replies
    ADD CONSTRAINT fk_replies_product_id FOREIGN KEY (product_id) REFERENCES public.products(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.schedules
    ADD CONSTRAINT fk_schedules_organisation_id FOREIGN KEY (organisation_id) REFERENCES public.organisations(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.search_harvests
    ADD CONSTRAINT fk_search_harvests_harvest_id FOREIGN KEY (harvest_id) REFERENCES public.harvests(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT fk_sessions_user_id FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.sites
    ADD CONSTRAINT fk_sites_organisation_id FOREIGN KEY (organisation_id) REFERENCES public.organisations(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.targets
    ADD CONSTRAINT fk_targets_site_id FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT fk_tokens_user_id FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.users
    ADD CONSTRAINT fk_users_organisation_id FOREIGN KEY (organisation_id) REFERENCES public.organisations(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.visits
    ADD CONSTRAINT fk_visits_harvest_id FOREIGN KEY (harvest_id) REFERENCES public.harvests(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.search_sections
    ADD CONSTRAINT search_sections_harvest_id_fkey FOREIGN KEY (harvest_id) REFERENCES public.search_harvests(harvest_id) ON DELETE CASCADE;
