"""Messages as the app, the report and alerts say them: with forms' labels for flags, and no advice for a terminal."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from arpent.core.messages import Flag
from arpent.core.options import FrontEnd
from arpent.ui import i18n
from arpent.ui.options import by_flag


class AppTranslator(i18n.Translator):
    def message(self, text: str, option_names: Mapping[str, str] | None = None) -> str:
        if isinstance(text, Flag):
            option, _ = by_flag(FrontEnd.APP).get(text.id), self
            return _("“{label}”", label=option.about.label if option else text.id.replace("_", " "))
        return super().message(text)


@cache
def app_wordings() -> dict[str, dict[str, str]]:
    """Gives the app's own wording of a message, by its id and then by language."""
    return tomllib.loads(Path(i18n.__file__).with_name("app.toml").read_text("utf-8"))


def app_translator(lang: str) -> AppTranslator:
    return _loaded(i18n.translator(lang).lang)


def translate(text: str, lang: str) -> str:
    return app_translator(lang).message(text)


@cache
def _loaded(lang: str) -> AppTranslator:
    own = {id: wording[lang] for id, wording in app_wordings().items()}
    return AppTranslator(lang, {**i18n.translator(lang).catalogue, **own})
