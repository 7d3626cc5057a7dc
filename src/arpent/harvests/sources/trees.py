"""Which files of a repository or a folder are its documentation, and the page that each one gives."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import quote

from arpent.core.responses import Response
from arpent.harvests.convert.documents import document_from_html, document_from_markdown, read_document
from arpent.harvests.crawl.generated_lists import is_source_listing
from arpent.harvests.crawl.reading import ParsedPage, finished
from arpent.harvests.locate.languages import language_of, split_locale
from arpent.html.furniture import NO_TEMPLATE, Template

MARKUP = (".md", ".markdown", ".mdx", ".rst", ".rest")
HTML = (".html", ".htm", ".xhtml")

# Other people's code, a generator's own files, and the samples that tests read.
_OTHER_FOLDER = re.compile(
    r"\..*|node_modules|site-packages|__\w+__|_(?:build|static|modules|sources|templates)|versioned_docs"
)
_BESIDE_CODE = re.compile(r"vendor|third[-_]?party|tests?|testdata|fixtures", re.I)
_DOCS_FOLDER = re.compile(r"docs?|documentation|guides?|manual|content", re.I)
_LEGAL = re.compile(r"(?:LICEN[CS]E|COPYING|NOTICE|CODE[-_]OF[-_]CONDUCT)(?:[-_.].*)?")
# `setup.fr.md` and `README-fr.md` are translations, where `user-id.md` is none.
_TRANSLATED_NAME = re.compile(r"(README|.+?(?=\.))[._-]([a-z]{2}(?:[-_][a-z]{2,4})?)(\.\w+)", re.I)
_HEADING_ALONE = re.compile(r"(?:#.*)?")
# A file's links are resolved under this root, and then moved under the real one.
_ROOT = "https://root.invalid/"


def is_other_folder(path: str, top: str) -> bool:
    """Whether a folder holds no documentation of the project. Inside `docs/`, a folder `tests/` is a chapter.

    `path` starts in the folder that was asked for, whose own name is `top`.
    """
    *parents, name = path.split("/")
    is_in_docs = any(map(_DOCS_FOLDER.fullmatch, (top, *parents)))
    return bool(_OTHER_FOLDER.fullmatch(name) or (_BESIDE_CODE.fullmatch(name) and not is_in_docs))


def is_documentation(path: str, top: str, endings: tuple[str, ...]) -> bool:
    *folders, name = path.split("/")
    if not (name.lower().endswith(endings) or name == "README") or name.startswith(".") or _LEGAL.fullmatch(name):
        return False
    return not any(is_other_folder("/".join(folders[:end]), top) for end in range(1, len(folders) + 1))


def in_one_language(paths: Iterable[str], wanted: str | None) -> list[str]:
    """Drops translations, and gives the rest with each README first. A locale counts only if it mirrors another."""
    editions = {path: _edition(path) for path in paths}
    by_page: dict[str, list[str]] = {}
    for path, (_, _, page) in editions.items():
        by_page.setdefault(page, []).append(path)
    sizes = Counter(language for language, _, _ in editions.values())

    def rank(path: str) -> tuple[bool, bool, bool, int, str]:
        language = editions[path][0]
        return language != language_of(wanted or "en"), language != "", language != "en", -sizes[language], path

    chosen = [min(alike, key=rank) for alike in by_page.values()]
    mirrored = [min(alike, key=rank) for alike in by_page.values() if len(alike) > 1]
    dropped = {editions[path][1] for path in editions.keys() - chosen} - {editions[path][1] for path in mirrored}
    kept = (path for path in chosen if not editions[path][1] or editions[path][1] not in dropped)
    return sorted(kept, key=lambda path: [re.sub(r"(?i)^(?:readme|index)\b", "", step) for step in path.split("/")])


def _edition(path: str) -> tuple[str, str, str]:
    """Gives a file's language, the folder that names that language, and its path without either."""
    *folders, name = path.split("/")
    if (found := _TRANSLATED_NAME.fullmatch(name)) and split_locale(f"/{found[2]}")[0]:
        return language_of(found[2]), "", "/".join([*folders, found[1] + found[3]])
    for at, folder in enumerate(folders):
        if split_locale(f"/{folder}")[0]:
            # Docusaurus keeps the translation of `docs/` under `i18n/fr/docusaurus-plugin-content-docs/current/`.
            page = "/".join([*folders[:at], *folders[at + 1 :], name])
            page = re.sub(r"i18n/docusaurus-plugin-content-(\w+)/(?:current/)?", r"\1/", page)
            return language_of(folder), "/".join(folders[: at + 1]), page
    return "", "", path


def url_of(root: str, path: str) -> str:
    return root + quote(path, errors="surrogateescape")


def as_response(path: str, data: bytes) -> Response:
    url = url_of(_ROOT, path)
    return Response(url, url, 200, {"content-type": "text/html" if path.lower().endswith(HTML) else "text/plain"}, data)


def read_file(
    root: str, path: str, data: bytes, template: Template = NO_TEMPLATE, selector: str | None = None
) -> ParsedPage:
    """Converts a file, in a parser's process. Its address is its `path` under `root`."""
    response = as_response(path, data)
    if response.is_html:
        document = read_document(response, response.url, template, selector)
    elif path.lower().endswith((".rst", ".rest")):
        from arpent.harvests.convert.restructured_text import to_html  # docutils takes long to load

        document = document_from_html(response.url, "", to_html(response.text()))
    else:
        document = document_from_markdown(response.url, "", response.text())
    if document is None or document.needs_scripts or _HEADING_ALONE.fullmatch(document.markdown.strip()):
        return ParsedPage()
    markdown = document.markdown.replace(_ROOT, root)
    read = finished(replace(document, url=url_of(root, path), markdown=markdown, links=()))
    return replace(read, is_source=response.is_html and is_source_listing(document, response))
