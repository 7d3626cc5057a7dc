"""The listener to which Google sends the browser at the end of a sign-in from the command line."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from arpent.core.errors import InputError
from arpent.core.messages import Message

_RECEIVED = b"arpent has Google's answer. Close this tab, and go back to the terminal.\n"
_STRAY = b"This is not the answer that arpent is waiting for.\n"


class _Server(ThreadingTCPServer):
    """Has a thread for each connection, since a browser opens some on which it sends nothing."""

    daemon_threads = allow_reuse_address = True

    def handle_error(self, request: object, client_address: object) -> None:
        """Says nothing of a browser that hangs up."""


@contextmanager
def listening(port: int, take: Callable[[str], bool]) -> Iterator[int]:
    """Listens on 127.0.0.1, and gives the port. `take` is handed each request's path, and says if it is the answer."""

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            status, body = (200, _RECEIVED) if take(self.path) else (400, _STRAY)
            self.send_response(status)
            self.send_header("Content-Type", "text/plain")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """Logs nothing, since the address holds the code."""

    try:
        server = _Server(("127.0.0.1", port), Handler)
    except OSError as error:
        fault = Message("Port {port} cannot take Google's answer: {cause}.", port=str(port), cause=error.strerror)
        raise InputError(fault) from None
    with server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
