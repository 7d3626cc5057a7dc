"""Text from outside, made safe to store and to show."""

import hashlib
import re
import unicodedata

from arpent.core.messages import Message, rewrite

# PostgreSQL refuses NUL, UTF-8 has no lone surrogates, and a terminal obeys the other control characters.
_UNSAFE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LINE_BREAK = re.compile("\r\n?|[\v\f]")
_PLAIN = bytes(range(0x20, 0x7F)) + b"\t\n"
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")


def rare_characters(text: str) -> str:
    """Gives all but the text's printable ASCII, tabs and line feeds, in a fraction of the time of a search for them."""
    return text.encode(errors="surrogatepass").translate(None, _PLAIN).decode(errors="surrogatepass")


def without_controls(text: str) -> str:
    """Replaces control characters but tabs and line feeds with a mark, lest their neighbours join into markup."""
    rare = rare_characters(text)
    is_safe = not (_UNSAFE.search(rare) or _LINE_BREAK.search(rare))
    return text if is_safe else _UNSAFE.sub("\ufffd", _LINE_BREAK.sub("\n", text))


def one_line(text: str) -> str:
    """Collapses white space, and drops control characters."""
    line = " ".join(_UNSAFE.sub("", text).split())
    if isinstance(text, Message):
        return text if line == text else rewrite(text, one_line)
    return line


def cut_in_middle(text: str, length: int) -> str:
    """Shortens an address. Its end stays, since that tells it from its neighbours."""
    end = length // 3
    return text if len(text) <= length else f"{text[: length - end - 1]}…{text[len(text) - end :]}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percentage(part: float, whole: float) -> int:
    """Rounds to the nearest, except that only none makes 0 and only all makes 100."""
    if not 0 < part < whole:
        return 100 if part and whole else 0
    return min(max(int(100 * part / whole + 0.5), 1), 99)


def tidy_text(text: str) -> str:
    """Text as it is stored: composed (NFC), with single spaces and no invisible characters."""
    return unicodedata.normalize("NFC", one_line(_INVISIBLE.sub("", text)))


def digest(secret: str) -> str:
    """Hashes a secret for storage. A fast hash is enough for 256 random bits."""
    return hashlib.sha256(secret.encode()).hexdigest()
