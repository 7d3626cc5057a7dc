"""Tells an empty shell, whose content a script would bring, from a page that is only short."""

import re

from turbohtml import Element

from arpent.html.elements import find, text_of

SHORT_PAGE_WORDS = 50

_SHELL_WORDS, _NOTICE_WORDS = 29, 14
_MOUNTS = "#root, #app, #__next, #__nuxt, #___gatsby, #swagger-ui, #redoc, app-root, redoc, rapi-doc, elements-api"
_WAITING = re.compile(r"\b(?:loading|please wait|chargement)\b|(?:enable|requires?|needs?|activer) javascript", re.I)


def may_be_shell(
    words: int, links: int = 0, *, has_scripts: bool, most_words: int = SHORT_PAGE_WORDS, most_links: int = 2
) -> bool:
    """Says whether a page shows so little that its scripts may bring its content. That is enough to doubt it."""
    return has_scripts and words <= most_words and links <= most_links


def is_shell(text: str, words: int, links: int, *, has_scripts: bool, has_empty_mount: bool) -> bool:
    """Says whether such a page also shows that it waits for its content. That is enough not to save it."""
    if not may_be_shell(words, links, has_scripts=has_scripts, most_words=_SHELL_WORDS, most_links=3):
        return False
    says_it_waits = words <= _NOTICE_WORDS and _WAITING.search(text) is not None
    return has_empty_mount or says_it_waits or not re.search(r"\w", text)


def has_empty_mount(root: Element) -> bool:
    """Says whether the page has an element that a framework draws in, with next to nothing in it."""
    mount = root.select_one(_MOUNTS)
    return mount is not None and not find(mount, "h1, h2, p, pre, li") and len(text_of(mount)) < 30
