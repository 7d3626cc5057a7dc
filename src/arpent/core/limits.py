"""Fixed limits of size, depth and rate. Those that a user can change are in `settings`."""

from datetime import timedelta

MIB = 1024 * 1024

PAGE_BYTES = 3_000_000
DOCUMENT_BYTES = 20_000_000
MANIFEST_BYTES = 50 * MIB  # the sitemap protocol's own limit
ROBOTS_BYTES = 512 * 1024  # RFC 9309 asks for at least 500 KiB
HEADER_BYTES = 64 * 1024
HEADERS = 500
MANIFEST_SECONDS = 120.0  # 50 MiB at 3.5 Mbit/s
PARSE_SECONDS = 30.0

URL_LENGTH = 8192
REDIRECTS = 10
REFRESH_SECONDS = 59  # a refresh that waits longer ends a session, and moves no page
QUICK_RETRY_DELAYS = (0.1, 0.4)
THROTTLED_ATTEMPTS = 8
PAUSES_WITHOUT_AN_ANSWER = 10

BROWSER_PAGES = 8  # open at once, in a batch
BROWSER_REQUESTS = 500  # for one page
BROWSER_PATIENCE = 2  # times what a plain page is given
BROWSER_EMPTY_SECONDS = 6.0  # for a page that shows nothing and does nothing; interstitials count down from 5
BROWSER_HEAP_MIB = 1024
BROWSER_CACHE_BYTES = 64 * MIB  # for one product

SPEED_PAGES, SPEED_RUNS = 200, 9  # at most, in one measurement and for one page
SPEED_PATIENCE = 3  # times what a plain page is given
SPEED_STILL_SECONDS = 5.25  # for which a loaded page must be still, as in Lighthouse
SPEED_REQUESTS, SPEED_BYTES = 2000, 200_000_000  # for one load

SITEMAP_INDEX_DEPTH = 3
SITEMAP_FILES = 5000
LINKS_PER_PAGE = 20_000
ANCHOR_LENGTH = 500  # characters kept of a link's text or an image's alt
RESOURCES_PER_PAGE = 2000
RESOURCES_FOR_A_PAGE, RESOURCES_LEAST = 20, 10_000  # asked for in a crawl: for each page of its limit, and at least
RESOURCE_BYTES = 3_000_000  # read to learn the size of a resource that declares none
FAULTS = 50  # kept of one kind, in a page's head or structured data, in robots.txt or among the sitemaps
ALTERNATES = 500  # hreflang entries of one page
CODE_LENGTH = 40  # characters kept of an hreflang code or a lastmod
LOOKUPS = 20_000  # canonicals and alternates asked for after a crawl, and as many external links
LOGGED_ADDRESSES = 200  # in one list of a line of the log
FACT_LENGTH = 5000  # characters kept of a title, a description or a heading

DEFAULT_CONCURRENCY, MAX_CONCURRENCY = 6, 100
DEFAULT_PAGES, MAX_PAGES = 5000, 10_000_000
DEFAULT_JOBS, MAX_JOBS = 8, 64
BATCH_PRODUCTS = 100_000
RESUMABLE = timedelta(days=3)  # after that, a run's first pages no longer describe the same site as its last

QUERY_LENGTH = 1000  # characters of a search that are read
QUERY_PHRASES = 100
SEARCH_HITS = 200
REPLY_LENGTH = 16_000  # characters in one response to a model, which is about 4,000 tokens
TOOL_RUNS = 8  # crawls that a model has started, at once
HEADING_LENGTH = 300  # characters that are indexed of a heading or a title

IMPORT_BYTES = 200_000_000
IMPORT_ROWS = 2_000_000

MAX_ID = 2**31 - 1  # PostgreSQL's integer
REQUEST_BYTES = 5_000_000  # of a request to the server that is not an upload
NAME_LENGTH = 100  # of a user, an organisation or a token's label
PASSWORD_MIN, PASSWORD_MAX = 8, 1000
SESSION_SECONDS = 14 * 24 * 3600
LOGIN_MINUTES = 15  # for which a failed login counts
LOGIN_ATTEMPTS = 5  # on one name from one address
LOGIN_ATTEMPTS_FROM_ADDRESS = 30
LOGIN_ATTEMPTS_ON_NAME = 50  # more than one address may make, so that one cannot lock a user out
