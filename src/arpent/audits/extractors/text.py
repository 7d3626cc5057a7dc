"""What a short text tells of its page: an error message, an exhibit, or a shell that scripts fill."""

from arpent.audits.extractors.extractor import FetchedPage, extractor, stored_text
from arpent.html.shells import may_be_shell
from arpent.sites.facts import Facts

_SHELL_WORDS = 9  # "Loading", or a word on enabling scripts


@extractor(None, usual="", reads_text=True)
def opening(page: FetchedPage) -> str:
    """Gives the start of a text that is short enough to be an error message."""
    return stored_text(page.text.opening)


@extractor(None, usual=False, reads_text=True)
def has_exhibit(page: FetchedPage) -> bool:
    """Tells whether a short page holds a form, a player or a gallery."""
    return page.text.has_exhibit


@extractor(None, usual=False, reads_text=True)
def is_shell(page: FetchedPage) -> bool:
    """Tells whether it has scripts, no H1 and next to no text."""
    words = page.text.own_words
    if page.text.h1 or words is None:
        return False
    return may_be_shell(words, has_scripts=page.has_scripts, most_words=_SHELL_WORDS)


def awaits_scripts(page: Facts) -> bool:
    """Tells whether its text is likely written by scripts, which were not run."""
    return is_shell.of(page) and page.render_differences is None
