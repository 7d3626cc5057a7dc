"""Real HTTP servers on loopback: sites on ports of their own, and named hosts behind a proxy."""

import ssl
import tempfile
import threading
import time
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from email.message import Message
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import trustme

HANG_UP = object()
WELL_KEPT = {
    "Strict-Transport-Security": "max-age=300",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "frame-ancestors *",
}
SITEMAPS = "http://www.sitemaps.org/schemas/sitemap/0.9"


@dataclass
class Answer:
    body: str | bytes | Iterable[bytes] = b""  # an iterable is streamed, with no length
    status: int = 200
    type: str | None = "text/html"
    headers: dict = field(default_factory=dict)  # a list repeats the header


@dataclass
class Seen:
    path: str
    headers: Message
    body: bytes
    at: float
    method: str = "GET"


def redirect(to, status=301, **headers):
    return Answer(status=status, headers={"Location": to, **headers})


def text(body, type="text/plain"):
    return Answer(body, type=type)


def urlset(urls):
    entries = "".join(f"<url><loc>{url.replace('&', '&amp;')}</loc></url>" for url in urls)
    return text(f'<urlset xmlns="{SITEMAPS}">{entries}</urlset>', "application/xml")


def sitemap_index(urls):
    entries = "".join(f"<sitemap><loc>{url}</loc></sitemap>" for url in urls)
    return text(f'<sitemapindex xmlns="{SITEMAPS}">{entries}</sitemapindex>', "application/xml")


def anchors(hrefs):
    """From a list of addresses, or from text to address."""
    pairs = hrefs.items() if isinstance(hrefs, dict) else ((href, href) for href in hrefs)
    return " ".join(f'<a href="{href}">{label}</a>' for label, href in pairs)


class Site(dict):
    """From a path to HTML, an `Answer`, `HANG_UP`, or a function of the request that gives one of those."""

    def __init__(self, url):
        super().__init__()
        self.url = url
        self.name = urlsplit(url).netloc
        self.requests = []
        self.gate = None  # answers before the paths do, unless it gives None
        self.fallback = None
        self.headers = {}  # sent with every answer
        self.answers_http = False  # a secure host, in place of its redirect

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def page(self, path, links=(), head="", body=""):
        """A page with no issue of its own."""
        self[path] = (
            f'<!doctype html><html lang="en"><head><title>The page at {path[-40:]} here</title>'
            f'<meta name="description" content="A description that is long enough, of the page at {path[-90:]}">'
            '<meta name="viewport" content="width=device-width">'
            f"{head}</head><body><h1>Page {path}</h1>{body}{anchors(links)}</body></html>"
        )
        return self.url + path

    def answer(self, request):
        self.requests.append(request)
        for source in (self.gate, self.get(request.path), self.get(request.path.partition("?")[0]), self.fallback):
            answer = source(request) if callable(source) else source
            if answer is not None:
                answer = Answer(answer) if isinstance(answer, str) else answer
                return answer if answer is HANG_UP else replace(answer, headers=self.headers | answer.headers)
        if request.path == "/favicon.ico":
            return text("icon", "image/x-icon")
        return Answer("<title>Not found</title><h1>Not found</h1>", 404)


@cache
def authority():
    return trustme.CA()


@cache
def _tls(name):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.num_tickets = 0  # no client here resumes a session
    authority().issue_cert(name).configure_cert(context)
    return context


class Web(ExitStack):
    def __init__(self):
        super().__init__()
        self.hosts = {}

    def direct(self, *, tls=False):
        server = self._serve()
        if tls:
            server.socket = _tls("127.0.0.1").wrap_socket(server.socket, server_side=True)
        server.site = Site(f"http{'s' * tls}://127.0.0.1:{server.server_port}")
        return self._start(server).site

    def host(self, name, *, tls=True):
        """`*.example.test` answers for every subdomain."""
        if name not in self.hosts:
            self.hosts[name] = Site(f"http{'s' * tls}://{name}")
            self.hosts[name].headers = dict(WELL_KEPT)
        return self.hosts[name]

    def find(self, name):
        return self.hosts.get(name, self.hosts.get(f"*.{name.partition('.')[2]}"))

    def environment(self):
        proxy = f"http://127.0.0.1:{self._start(self._serve()).server_port}"
        certificate = Path(self.enter_context(tempfile.TemporaryDirectory())) / "authority.pem"
        authority().cert_pem.write_to_path(certificate)
        return {"HTTP_PROXY": proxy, "HTTPS_PROXY": proxy, "SSL_CERT_FILE": str(certificate)}

    def _serve(self):
        server = self.enter_context(_Server(("127.0.0.1", 0), _Handler))
        server.web, server.site = self, None
        return server

    def _start(self, server):
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        self.callback(server.shutdown)
        return server


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        """Clients hang up on purpose here."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    tunnel = None

    def do_CONNECT(self):
        name = self.path.rpartition(":")[0]
        site = self.server.web.find(name)
        if site is None or not site.url.startswith("https"):
            self._send(Answer(status=502))
            return
        self.wfile.write(b"HTTP/1.1 200 Connected\r\n\r\n")
        self.tunnel = site
        self.request = _tls(name).wrap_socket(self.connection, server_side=True)
        self.setup()
        self.close_connection = False

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        site, path = self.server.site if self.tunnel is None else self.tunnel, self.path
        if site is None:
            name = urlsplit(path).netloc
            site, path = self.server.web.find(name), path.partition(name)[2]
            if site is None or (site.url.startswith("https") and not site.answers_http):
                self._send(Answer(status=502) if site is None else redirect(f"https://{name}{path}"))
                return
        self._send(site.answer(Seen(path, self.headers, body, time.monotonic(), self.command)))

    do_HEAD = do_POST = do_GET

    def _send(self, answer):
        if answer is HANG_UP:
            self.close_connection = True
            return
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        length = {"Content-Length": len(body)} if isinstance(body, bytes) else {"Connection": "close"}
        self.send_response(answer.status)
        for name, value in {"Content-Type": answer.type, **length, **answer.headers}.items():
            for line in value if isinstance(value, list) else [value] * (value is not None):
                self.send_header(name, line)
        self.end_headers()
        if self.command == "HEAD":
            return
        for part in [body] if isinstance(body, bytes) else body:
            self.wfile.write(part)

    def finish(self):
        super().finish()
        if self.tunnel is not None:
            self.request.close()

    def log_message(self, *_):
        pass
