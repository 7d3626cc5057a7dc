"""Serves made-up sites on loopback. It answers as a proxy does, so that they can have names of their own."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True, slots=True)
class Resource:
    body: str = ""
    status: int = 200
    media_type: str = "text/html"
    headers: Mapping[str, str] = field(default_factory=dict)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request: object, client_address: object) -> None:
        """A client may hang up on a body that it does not want."""


@contextmanager
def serving(answers: Mapping[str, Resource]) -> Iterator[str]:
    """`answers` is keyed by URL; `http://host/*` answers for the rest of a host. Gives the proxy's address."""
    origins = {"/".join(url.split("/")[:3]) for url in answers}

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            origin = "/".join(self.path.split("/")[:3])
            missing = Resource("<title>Not found</title>", 404) if origin in origins else Resource(status=502)
            answer = answers.get(self.path) or answers.get(f"{origin}/*") or missing
            body = answer.body.encode()
            self.send_response(answer.status)
            own = {"Content-Type": f"{answer.media_type}; charset=utf-8", "Content-Length": str(len(body))}
            for name, value in {**own, **answer.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        do_CONNECT = do_GET

        def log_message(self, format: str, *args: object) -> None:
            pass

    with _Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
