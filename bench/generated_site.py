"""A site of any size that costs its server next to nothing: `generated_site.py PORT PAGES DELAY [images]`.

Each page has a menu of 20 links, 10 links of its own and 150 words. Every folder is a manual of that size, and the
sitemaps list the one in `/docs/`. With `images`, each page also has a style sheet, a footer with a logo and a dead
link, and a photo of its own, and its own links name sections. One photo and one section in a hundred are missing.
"""

import asyncio
import sys

import uvloop

WORDS = " ".join(["set the token before you run the command then check each field of the answer"] * 10)
PER_SITEMAP = 50_000
GIF = "GIF89a\x10\0\x10\0\0\0\0;"
FOOTER = '<footer><img src="/logo.gif" alt="Logo"><a href="/old-terms">Terms</a></footer>'


def body_of(origin: str, path: str, pages: int, with_images: bool) -> tuple[str, str] | None:
    if with_images and path.endswith((".gif", ".css")):
        return None if path.endswith("00.gif") else ("image/gif", GIF) if path.endswith(".gif") else ("text/css", "p{}")
    if path == "/robots.txt":
        return "text/plain", f"Sitemap: {origin}/sitemap-index.xml\n"
    if path == "/sitemap-index.xml":
        files = "".join(f"<sitemap><loc>/sitemap-{n}.xml</loc></sitemap>" for n in range(0, pages, PER_SITEMAP))
        return "application/xml", f"<sitemapindex>{files}</sitemapindex>"
    if path.startswith("/sitemap-") and path[9:-4].isdigit():
        numbers = range(max(int(path[9:-4]), 1), min(int(path[9:-4]) + PER_SITEMAP, pages))
        urls = "".join(f"<url><loc>{origin}/docs/page-{n}</loc></url>" for n in numbers)
        return "application/xml", f"<urlset>{urls}</urlset>"
    folder, _, name = path.rpartition("/")
    if name and not (name.startswith("page-") and name[5:].isdigit()):
        return None
    number, folder = int(name[5:] or 0), folder or "/docs"
    menu, own = (
        "".join(f'<a href="{folder}/page-{n % (pages - 1) + 1}{section}">Page {n}</a> ' for n in numbers)
        for numbers, section in ((range(20), ""), (range(number * 10, number * 10 + 10), "#use" * with_images))
    )
    images = f'<link rel="stylesheet" href="/site.css"><img src="/photos/{number}.gif" alt="Photo {number}">'
    images += '<h2 id="use">Use</h2>' * (number % 100 != 99)
    return "text/html", (
        f'<!doctype html><html lang="en"><head><title>Topic {number} of the manual</title>'
        f'<meta name="description" content="What there is to know about subject {number // 2}, at some length."></head>'
        f"<body><nav>{menu}</nav><main><h1>Topic {number}</h1><p>{path} {WORDS}</p><pre>run --topic {number}</pre>"
        f"<p>See also {own}</p>{images * with_images}</main>{FOOTER * with_images}</body></html>"
    )


async def serve(port: int, pages: int, delay: float, with_images: bool) -> None:
    loop = asyncio.get_running_loop()

    class Connection(asyncio.Protocol):
        def connection_made(self, transport: asyncio.Transport) -> None:
            self.transport, self.received = transport, b""

        def data_received(self, data: bytes) -> None:
            *requests, self.received = (self.received + data).split(b"\r\n\r\n")
            for request in requests:
                due = loop.time() + delay
                found = body_of(f"http://127.0.0.1:{port}", request.split(maxsplit=2)[1].decode(), pages, with_images)
                kind, body = found or ("text/plain", "")
                head = f"HTTP/1.1 {200 if found else 404} -\r\nContent-Type: {kind}\r\nContent-Length: {len(body)}"
                answer = f"{head}\r\n\r\n{body}".encode()
                loop.call_at(due, self.transport.write, answer) if delay else self.transport.write(answer)

    await (await loop.create_server(Connection, "127.0.0.1", port)).serve_forever()


if __name__ == "__main__":
    uvloop.run(serve(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]), "images" in sys.argv))
