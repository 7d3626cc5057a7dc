"""Whether a crawl met the site, or only what stands in front of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from arpent.audits.models.crawls import Crawl
from arpent.core.messages import Flag, Message
from arpent.core.responses import Response
from arpent.core.urls import site_key
from arpent.html.blocks import LINKS_ON_A_LOGIN_PAGE, LITTLE_TEXT, BlockKind, asks_login, block_in
from arpent.html.notices import Notice, notice_in
from arpent.sites.facts import Facts, Wall

_Appearance = tuple[str | None, str | None, int]

_MOST_WORDS = 4 * LITTLE_TEXT  # of any challenge that `block_in` knows
_SEEN_SHARE = 0.1  # a sign-in page links to a few public ones
_FEWEST_AFTER_RESUMING = 3  # pages; a crawl's last few may fail by themselves
_WORDS_OF_A_NOTICE, _LINKS_OF_A_NOTICE = 80, 4
_HEADING_PARTS = re.compile(r"\s[-–—]\s|[|·•:,.!]")
# Too common as a manual's heading for `notice_in`, which harvests use too.
_MAINTENANCE = re.compile(
    r"(?:(?:web ?)?site |planned |system )?maintenance(?: mode| in progress| en cours| du site)?|wartung(?:sarbeiten)?"
    r"|.*\b(?:down for|closed for|offline for|unavailable for|under|undergoing|doing|performing|is in|en)"
    r"(?: some| scheduled| planned| routine)* maintenance(?: mode)?|(?:be )?(?:right back|back soon|back shortly)"
)


@dataclass(frozen=True, slots=True)
class Outage:
    """A crawl that did not see the site."""

    cause: str
    pages: int = 0  # that it asked for
    errors: int = 0


def wall_in(response: Response, page: Facts, links: int) -> Wall | None:
    """Finds a login, a challenge or a notice that is served with no error status."""
    if page.is_error or not (page.redirects or (page.word_count <= _MOST_WORDS and links <= LINKS_ON_A_LOGIN_PAGE)):
        return None
    if asks_login(response):
        return Wall.LOGIN
    if (block := block_in(response)) and block.kind is not BlockKind.FORBIDDEN:
        return Wall.CHALLENGE
    is_down = notice_in(response) in (Notice.DOWN, Notice.PLACEHOLDER) or _says_maintenance(page, links)
    return Wall.MAINTENANCE if is_down else None


def _says_maintenance(page: Facts, links: int) -> bool:
    if page.word_count > _WORDS_OF_A_NOTICE or links > _LINKS_OF_A_NOTICE:
        return False
    parts = _HEADING_PARTS.split(f"{page.title or ''}|{page.h1 or ''}".lower())
    return any(_MAINTENANCE.fullmatch(part.strip()) for part in parts)


def appearance(page: Facts) -> _Appearance:
    """Gives enough to tell one page from another, behind a redirect too."""
    return page.title, page.h1, page.word_count


def is_headed_alike(page: Facts, other: Facts) -> bool:
    return (page.title, page.h1) == (other.title, other.h1)


def find_outage(crawl: Crawl, pages: Iterable[tuple[Facts, Facts | None]], known: int) -> Outage | None:
    """Tells whether the crawl saw only what stands in front of the site.

    `pages` are those read since the last merge, each with what was known of it. `known` counts all known pages.
    """
    size = max(crawl.pages, known if crawl.is_whole else 0)
    example: Facts | None = None
    last_read: Facts | None = None
    looks, earlier_looks = set[_Appearance](), set[_Appearance]()
    walled = read = reread = lost = absent = errors = 0
    home_is_walled = looked_so_before = False
    for page, earlier in pages:
        errors += page.is_error
        was = earlier.known if earlier and earlier.known.has_content else None
        if page.wall and not page.notes.googlebot_blocked:
            walled, lost = walled + 1, lost + (was is not None)
            home_is_walled |= page.url == crawl.home
            example = page if example is None or page.url == crawl.home else example
        elif page.wall is Wall.ROBOTS or (not page.wall and page.is_error):
            absent += 1  # for Google too
        elif page.wall:
            walled, example = walled + 1, example or page
        elif page.html or page.redirects or was:  # a notice may be plain text
            read, reread, last_read = read + 1, reread + (was is not None), page
            if len(looks) < 2:
                looks.add(appearance(page))
                looked_so_before |= was is not None and appearance(was) == appearance(page)
                if was and len(earlier_looks) < 2 and not _has_moved(page):
                    earlier_looks.add(appearance(was))
            elif read > _SEEN_SHARE * size and (reread or not known):
                return None
    is_one_new_page = len(looks) == 1 and len(earlier_looks) > 1 and not looked_so_before
    if is_one_new_page and last_read and read > absent:
        return Outage(_not_seen(last_read), crawl.pages, errors)
    if crawl.merged:
        is_outage = not read and lost >= _FEWEST_AFTER_RESUMING
    elif home_is_walled:
        is_outage = read <= _SEEN_SHARE * size or (crawl.is_whole and known > 1 and not reread)
    else:
        is_outage = not read and walled > absent
    if not (is_outage and example and example.wall):
        return None
    return Outage(_not_seen(example), crawl.pages, errors)


def _not_seen(page: Facts) -> str:
    """Says what stood in the site's place. With no wall, it is one page at every address."""
    status, detail, header = str(page.status), page.detail, Flag("header")
    causes = {
        Wall.LOGIN: Message("asks for a login. Give one with {option}.", option=header),
        Wall.CHALLENGE: Message(
            "answers with a firewall's challenge or refusal. Ask the site's owner to let arpent in."
        ),
        Wall.MAINTENANCE: Message("shows a maintenance or holding page. Try again later."),
        Wall.REFUSAL: Message(
            "refuses arpent (HTTP {status}). If it needs a login, give one with {option}.", status=status, option=header
        ),
        Wall.SERVER_ERROR: Message("answers HTTP {status}. Try again later.", status=status),
        Wall.NO_ANSWER: Message("gave no answer ({detail}). Try again later.", detail=detail),
        Wall.ROBOTS: Message(
            "was not requested ({detail}). If the site is yours, {option} reads it.",
            detail=detail,
            option=Flag("ignore_robots"),
        ),
        Wall.UNREADABLE: Message("could not be read ({detail}).", detail=detail),
        None: Message(
            "shows the same page as the other addresses, in place of their own. Try again later, or with {option} if "
            "a script now writes the pages.",
            option=Flag("render"),
        ),
    }
    return Message(
        "The site was not seen, so no page was changed: {url} {cause}", url=page.url, cause=causes[page.wall]
    )


def _has_moved(page: Facts) -> bool:
    """Tells whether it has moved for good to another site."""
    lasting = bool(page.redirects) and not page.redirects[0].is_temporary
    return lasting and site_key(page.final_url) != site_key(page.url)
