"""A manual that a test changes between runs."""

from hashlib import sha256
from pathlib import Path

from support.manuals import chapters, how_to, page, resolve
from support.web import Answer, Seen, urlset

DATE = "Mon, 01 Jan 2024 00:00:00 GMT"
HUB, BEHIND_HUB, LISTED = "/docs/hub", "/docs/behind-hub", "/docs/listed"


class Manual:
    """It honours If-None-Match. One page is named only by the sitemap, and one only by the hub."""

    def __init__(self, site, arpent, out):
        self.site, self.arpent, self.out, self.url = site, arpent, out, f"{site.url}/docs/"
        self.sent = []
        self.menu = [*chapters("/docs/"), *chapters("/docs/more-"), *chapters("/docs/last-"), HUB]
        for path in (*self.menu, BEHIND_HUB, LISTED):
            self.write(path)
        self.write("/docs/", links=self.menu)
        self.write(HUB, links=[BEHIND_HUB])
        self.list(LISTED)
        site.gate = self._conditional

    def write(self, path, more="", links=()):
        self.site[path] = page(f"Chapter {path}", how_to(path) + more, links)

    def list(self, *paths):
        self.site["/sitemap.xml"] = urlset(self.site.url + path for path in (*self.menu, *paths))

    def harvest(self, *flags):
        [self.first] = resolve(self.arpent, self.out, self.url, *flags)
        self.folder = Path(self.first["folder"])
        return self

    def refresh(self, *flags):
        self.sent.clear()
        [self.last] = self.arpent("docs", "refresh", "--json", *flags).json_lines
        return self.changes()

    def resolve_again(self, *flags):
        [self.last] = resolve(self.arpent, self.out, self.url, *flags)
        return self.changes()

    def changes(self):
        return {name: self.paths(self.last[name]) for name in ("added", "changed", "removed") if self.last[name]}

    def paths(self, urls):
        return [url.removeprefix(self.site.url) for url in urls]

    def stamps(self):
        files = (path for path in self.folder.rglob("*") if path.is_file() and path.name != "status.json")
        return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}

    def _conditional(self, request: Seen):
        answer = self.site.get(request.path)
        answer = Answer(answer) if isinstance(answer, str) else answer
        if answer is None or answer.status != 200:
            return answer
        tag = f'"{sha256(answer.body.encode()).hexdigest()[:12]}"'
        if (request.headers["If-None-Match"], request.headers["If-Modified-Since"]) == (tag, DATE):
            return Answer(status=304, type="text/plain")
        self.sent.append(request.path)
        return Answer(answer.body, type=answer.type, headers={"ETag": tag, "Last-Modified": DATE})
