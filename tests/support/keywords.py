"""A small shop, and the `keywords` commands aimed at it."""

from support.web import urlset

PAIRS = "query,page,clicks,impressions\n"


class Shop:
    def __init__(self, arpent, site, folder):
        self.arpent, self.site, self.url, self._folder = arpent, site, site.url, folder
        names = {"/green-tea": "Green tea", "/black-tea": "Black tea", "/kettles": "Kettles"}
        site["/sitemap.xml"] = urlset([site.page("/", list(names)), *(self.page(*named) for named in names.items())])

    def page(self, path, name):
        head = f'<meta name="viewport" content="width=device-width"><title>{name} from the tea shop</title>'
        self.site[path] = f'<html lang="en">{head}<h1>{name}</h1>'
        return self.url + path

    def file(self, content, name="keywords.csv"):
        path = self._folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def audit(self, *options):
        return self.arpent("audit", self.url, "--json", *options).json

    def __call__(self, command, *arguments):
        return self.arpent("keywords", command, self.url, *arguments)

    def add(self, content, command="import"):
        result = self(command, self.file(content), "--json")
        assert result.code == 0, result
        return result.json

    def rows(self, command="list", *options):
        return {row["keyword"]: row for row in self(command, "--json", *options).json}

    def targets(self):
        """By keyword: the target's path, and the source."""
        return {
            keyword: row["target_url"] and (row["target_url"].removeprefix(self.url), row["source"])
            for keyword, row in self.rows().items()
        }


class Journal(Shop):
    """The shop, with articles whose text says more than their titles."""

    def __init__(self, arpent, site, folder):
        super().__init__(arpent, site, folder)
        self._paths = ["/green-tea", "/black-tea", "/kettles"]
        self.article("/descaling", "Descaling", "Citric acid removes limescale from the boiler. Rinse it twice.")
        self.article("/bicycles", "Mending a puncture", "Take the bicycle's wheel off, and patch the inner tube.")
        self.article("/sourdough", "A simple loaf", "Knead flour and water, let the dough rise, and bake it.")

    def article(self, path, name, text, *, lang="en", linked=True):
        self.site[path] = (
            f'<html lang="{lang}"><title>{name} | The journal</title><main><h1>{name}</h1><p>{text}</p></main>'
        )
        self._paths += [path] * (linked and path not in self._paths)
        self.site.page("/", self._paths)
        return self.url + path
