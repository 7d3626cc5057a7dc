"""One language's catalogues and formats."""

import tomllib
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from babel import Locale
from babel.dates import format_date, format_time
from babel.numbers import format_decimal, format_percent

from arpent.core.errors import InputError
from arpent.core.messages import CommandHint, Flag, Joined, Message, Plural
from arpent.core.text import percentage

LANGUAGES = {"en": "English", "fr": "Français"}

Catalogue = Mapping[str, str | list[str]]  # a list holds the singular and the plural


class Translator:
    """Puts text in one language. It gives plain text, for a template to escape, and English where it has no other."""

    def __init__(self, lang: str, catalogue: Catalogue) -> None:
        self.lang, self.catalogue = lang, catalogue
        self._locale = Locale.parse(lang)

    def __call__(self, text: str, /, **values: object) -> str:
        """Translates a label: `_("Audit of {site}", site=name)`. An integer is written as the language writes it."""
        found = self.catalogue.get(text, text)
        return self._filled(found if isinstance(found, str) else found[0], values)

    def plural(self, one: str, many: str, count: int, /, **values: object) -> str:
        """Translates a label with a count. The catalogue has both of its forms under the singular."""
        found = self.catalogue.get(one, [one, many])
        forms = [found] if isinstance(found, str) else found
        return self._filled(forms[0 if self._locale.plural_form(count) == "one" else -1], {"count": count, **values})

    def message(self, text: str, option_names: Mapping[str, str] | None = None) -> str:
        """Puts a `Message` in this language, for a reader who has no terminal. Any other text stays as it is."""
        if not isinstance(text, Message):
            return text

        def said(value: Any) -> Any:
            return self.message(value, option_names) if isinstance(value, Message) else value

        match text:
            case CommandHint():
                return ""
            case Flag():
                return (option_names or {}).get(text.id, str(text))
            case Joined():
                return text.id.join(filter(None, map(said, text.values["parts"])))
        values = {name: said(value) for name, value in text.values.items()}
        if isinstance(text, Plural):
            one, _, many = text.id.partition("|")
            return self.plural(one, many, values.pop("count"), **values)
        return self(text.id, **values)

    def number(self, value: float, decimals: int = 0) -> str:
        return format_decimal(value, "#,##0." + "0" * decimals if decimals else "#,##0", self._locale)

    def percent(self, part: float, whole: float = 1) -> str:
        """Writes a share. Only none is 0%, and only all is 100%."""
        written: str = format_percent(percentage(part, whole) / 100, locale=self._locale)
        return f"<\xa0{written}" if 0 < part * 200 < whole else written

    def date(self, moment: str | datetime, length: str = "long") -> str:
        """Writes a date, which may be given in ISO 8601. `length` is `short`, `medium`, `long` or `full`."""
        return format_date(_in_utc(moment), length, self._locale)

    def date_and_time(self, moment: str | datetime) -> str:
        return f"{self.date(moment, 'medium')}, {format_time(_in_utc(moment), 'HH:mm', UTC, self._locale)} UTC"

    def _filled(self, text: str, values: Mapping[str, object]) -> str:
        if not values:
            return text  # advice may quote braces
        return text.format_map({name: self._written(value) for name, value in values.items()})

    def _written(self, value: object) -> object:
        if isinstance(value, Message):
            return self.message(value)
        return self.number(value) if type(value) is int else value


def translator(lang: str) -> Translator:
    code = lang.strip().lower().replace("_", "-").partition("-")[0]
    if code not in LANGUAGES:
        raise InputError(Message("arpent cannot write in {lang}. Choose en or fr.", lang=repr(lang)))
    return _loaded(code)


@cache
def _loaded(code: str) -> Translator:
    areas = (tomllib.loads(file.read_text("utf-8")) for file in sorted(Path(__file__).with_name(code).glob("*.toml")))
    return Translator(code, {text: found for area in areas for text, found in area.items()})


def _in_utc(moment: str | datetime) -> datetime:
    read = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return read.astimezone(UTC) if read.tzinfo else read.replace(tzinfo=UTC)  # a bare day is the same in any zone
