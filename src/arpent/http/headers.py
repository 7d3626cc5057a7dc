"""The headers that a request carries."""

import re
from collections.abc import Mapping

from arpent.core.errors import InputError
from arpent.core.messages import Message

USER_AGENT = (
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/150.0.0.0 Safari/537.36 arpent/0.1"
)
PHONE_USER_AGENT = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/150.0.0.0 Mobile Safari/537.36 arpent/0.1"
)
# As Google publishes them, and with arpent's token, so that a site's owner can tell its requests in a log.
_GOOGLEBOT = "compatible; Googlebot/2.1; +http://www.google.com/bot.html"
GOOGLEBOT_MOBILE = (
    "Mozilla/5.0 (Linux; Android 6.0.1; Nexus 5X Build/MMB29P) AppleWebKit/537.36 (KHTML, like Gecko) "
    f"Chrome/150.0.0.0 Mobile Safari/537.36 ({_GOOGLEBOT}) arpent/0.1"
)
GOOGLEBOT_DESKTOP = (
    f"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; {_GOOGLEBOT}) Chrome/150.0.0.0 Safari/537.36 arpent/0.1"
)
# No Accept-Language: a site would pick its language by it, and search engines send none.
ORDINARY = {"User-Agent": USER_AGENT, "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}
# A service that is published for programs asks for no browser's name.
API = {"User-Agent": "arpent/0.1", "Accept": "application/json"}
# What Chrome itself sends. The User-Agent keeps its token: arpent does not hide.
BROWSER = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,image/apng,*/*;q=0.8",
    "Accept-Language": "en-US,en;q=0.9",
    "Sec-Ch-Ua": '"Chromium";v="150", "Google Chrome";v="150", "Not=A?Brand";v="24"',
    "Sec-Ch-Ua-Mobile": "?0",
    "Sec-Ch-Ua-Platform": '"Windows"',
    "Sec-Fetch-Dest": "document",
    "Sec-Fetch-Mode": "navigate",
    "Sec-Fetch-Site": "none",
    "Sec-Fetch-User": "?1",
    "Upgrade-Insecure-Requests": "1",
}

_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_NOT_IN_A_VALUE = re.compile("[\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]")


def is_sendable(name: str, value: str) -> bool:
    return bool(_NAME.fullmatch(name)) and not _NOT_IN_A_VALUE.search(value)


def checked(headers: Mapping[str, str]) -> dict[str, str]:
    """Checks a user's headers, and gives them named as ours are so that they replace them."""
    for name, value in headers.items():
        if not _NAME.fullmatch(name):  # it is not repeated, since it may be the secret itself
            raise InputError(
                Message("A header's name holds a space or another sign that it cannot have. Write it as 'Name: value'.")
            )
        if _NOT_IN_A_VALUE.search(value):
            raise InputError(
                Message("The header {name} holds a line break or a control character. Write it on one line.", name=name)
            )
        if name.lower() in ("content-length", "transfer-encoding"):
            raise InputError(
                Message(
                    "The header {name} cannot be set: it describes a body, and pages are requested with none.",
                    name=name,
                )
            )
    return {name.title(): value.strip() for name, value in headers.items()}
