"""Text, numbers and dates in the reader's language.

English is written in place, and is the key. Each other language is a folder of TOML files, one for each area.
"""

from arpent.ui.i18n.translation import LANGUAGES, Translator, translator

__all__ = ["LANGUAGES", "Translator", "translator"]
