"""An edition of a product's documentation: one version, in one language."""

import re
from dataclasses import dataclass

_BEFORE_A_NUMBER = re.compile(r"^(?:version|release|v)[-_ ]?(?=\d)")


@dataclass(frozen=True, slots=True)
class Edition:
    """In what is asked, None stands for any. In what was saved, it means unknown."""

    lang: str | None = None
    version: str | None = None

    def __bool__(self) -> bool:
        return bool(self.lang or self.version)

    def __str__(self) -> str:
        return " ".join(filter(None, (self.lang, self.version)))

    def admits(self, saved: "Edition") -> bool:
        """Says whether what was saved is what is asked: `pt` takes `pt-BR`, and `2` takes `2.1`."""
        asked, has = (language_tag(each or "").split("-") for each in (self.lang, saved.lang))
        has_language = not self.lang or all(one == other for one, other in zip(asked, has, strict=False))
        return has_language and (not self.version or is_within(saved.version or "", self.version))

    @property
    def identity(self) -> tuple[str, str]:
        """The language and the version that tell a product's editions apart. Each is empty for the default."""
        lang = (self.lang or "").lower().replace("_", "-")
        return "" if lang == "en" else lang, version_name(self.version or "")


ANY_EDITION = Edition()


def language_tag(code: str) -> str:
    """Spells a language as BCP 47 does: `pt-BR`, `zh-Hans`."""
    language, *rest = re.split("[-_]", code.strip())
    return "-".join([language.lower(), *(each.title() if len(each) == 4 else each.upper() for each in rest)])


def page_language(url: str, declared: str | None, edition_lang: str | None) -> str | None:
    """Gives a page's language: its edition's, unless it declares another and lies outside that language's folder."""
    if not (declared and edition_lang):
        return edition_lang or (declared and language_tag(declared))
    language = edition_lang.partition("-")[0]
    is_in_its_folder = re.search(rf"[/.]{re.escape(language)}(?:[-_]\w+)?[/.]", url.lower())
    return edition_lang if is_in_its_folder or Edition(language).admits(Edition(declared)) else language_tag(declared)


def version_name(text: str) -> str:
    """Gives one spelling for `v2.1`, `version-2.1` and `2_1`."""
    return re.sub(r"(?<=\d)_(?=\d)", ".", _BEFORE_A_NUMBER.sub("", text.strip().lower()))


def is_within(version: str, series: str) -> bool:
    """Says whether a version is that one or one of its releases, as `2.1.3` is for `2.1` and for `2.x`."""
    name, wanted = (version_name(each).removesuffix(".x") for each in (version, series))
    return name == wanted or name.startswith(f"{wanted}.")
