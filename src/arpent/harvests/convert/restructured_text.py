"""reStructuredText as HTML. Sphinx's own directives and roles keep their text, and nothing outside the file is read."""

import re
from html import escape
from typing import Any

from docutils import nodes
from docutils.core import publish_parts
from docutils.parsers.rst import Directive, directives, roles
from docutils.parsers.rst.languages import en
from docutils.writers.html5_polyglot import HTMLTranslator, Writer

_DIRECTIVE = re.compile(r"\.\.\s+(?:\|[^|\n]+\|\s+)?([\w:+.-]{1,60}?)::(?=\s|$)")
_ROLE = re.compile(r":([\w:+.-]{1,60}?):`")
_OPTION = re.compile(r":[\w-]+:(?:\s|$)")
_SHOWN_BY_DOCUTILS = set(en.directives) - {"code", "code-block", "sourcecode", "class", "raw", "include", "contents"}
_SILENT = re.compile(
    r"(?:py:)?(?:current)?module|index|toctree|highlight|include|contents|rst-class|tabularcolumns|raw"
)
_CODE = re.compile(r"code|code-block|sourcecode|doctest|testcode|testoutput|ipython|mermaid|graphviz|productionlist")
_ENTRY = re.compile(
    r"(?:\w+:)?(?:auto)?(?:\w*method|function|class|exception|attribute|property|data|decorator|option|envvar|confval"
    r"|describe|type|macro|member|struct|var)|automodule|\w+:\w+"
)
_PROSE_ROLES = ("ref", "doc", "term", "abbr", "dfn", "guilabel", "menuselection", "download", "numref")
_VERSION_NOTES = {"versionadded": "Added in", "versionchanged": "Changed in", "deprecated": "Deprecated since"}
_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "initial_header_level": 1,
    "syntax_highlight": "none",
    "math_output": "MathJax none",
    "stylesheet_path": [],
    "strip_comments": True,
    "line_length_limit": 100_000,
}


def to_html(text: str) -> str:
    for name in {name.lower() for name in _DIRECTIVE.findall(text)} - _SHOWN_BY_DOCUTILS:
        directives.register_directive(name, _AnyDirective)
    for name in {name.lower() for name in _ROLE.findall(text)} - set(en.roles):
        roles.register_local_role(name, _any_role)
    writer = Writer()
    writer.translator_class = _Translator
    parts = publish_parts(text, writer=writer, settings_overrides=_SETTINGS)
    return re.sub(r'<a href="#system-message-\d+">(.*?)</a>', r"\1", parts["body"], flags=re.S)


class _Translator(HTMLTranslator):
    def visit_literal(self, node: nodes.literal) -> None:
        """Writes inline code as such, where docutils writes a `span`."""
        self.body.append(f"<code>{escape(node.astext())}</code>")
        raise nodes.SkipNode


class _AnyDirective(Directive):
    has_content = True  # with no arguments and no options declared, its whole block comes as content

    def run(self) -> list[nodes.Node]:
        name, body = self.name.lower(), self.content
        argument = self.block_text.partition("\n")[0].partition("::")[2].strip()
        start = int(bool(argument))
        while start < len(body) and _OPTION.match(body[start]):
            start += 1
        if _SILENT.fullmatch(name):
            return []
        if _CODE.fullmatch(name):
            language = re.sub(r"[^\w+#-]", "", argument) or ("mermaid" if name == "mermaid" else "")
            code = escape("\n".join(body[start:]).strip("\n"))
            return [nodes.raw("", f'<pre><code class="language-{language}">{code}</code></pre>', format="html")]
        box = nodes.container()
        if _ENTRY.fullmatch(name) and argument:
            box += nodes.raw("", f"<h4><code>{escape(argument)}</code></h4>", format="html")
        elif argument or name == "seealso":
            label = _VERSION_NOTES.get(name) or ("See also" if name == "seealso" else "")
            shown, _ = self.state.inline_text(f"{label} {argument}".strip(), self.lineno)
            box += nodes.paragraph("", "", *shown)
        self.state.nested_parse(body[start:], self.content_offset + start, box)
        return [box]


def _any_role(name: str, raw: str, text: str, *_: Any, **__: Any) -> tuple[list[Any], list[Any]]:
    """Shows a cross-reference's label, as Sphinx does: `label <target>` gives the label, and `~a.b` gives `b`."""
    label = re.sub(r"(?s)\s*<[^<>]*>$", "", nodes.unescape(text)) or text
    label = label.rpartition(".")[2].lstrip("~") if label.startswith("~") else label.lstrip("!.")
    return [nodes.Text(label) if name.rpartition(":")[2] in _PROSE_ROLES else nodes.literal(raw, label)], []
