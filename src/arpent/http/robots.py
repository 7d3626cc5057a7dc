"""What a host's robots.txt allows (RFC 9309)."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from urllib.parse import quote

from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.responses import Failure, Response
from arpent.core.text import one_line
from arpent.core.urls import host_of, normalise, origin_of

TOKEN = "arpent"

Record = tuple[str, str]  # a line's kind and value

_RECORD = re.compile(
    r"(?:(?P<agent>user[- ]?agent)|(?P<allow>allow)|(?P<disallow>diss?all?ow|diasllow|disallaw)"
    r"|(?P<delay>crawl[- ]delay)|(?P<sitemap>site-?maps?)|(?P<host>host)"
    r"|(?P<meta>no(?:index|follow)))(?:\s*:|\s|$)|(?P<unknown>[^:]*):",
    re.IGNORECASE,
)
_OUR_NAME = re.compile(rf"\*?{TOKEN}(?![a-z_-])", re.IGNORECASE)  # `arpent/1.0` is ours, and `arpent-x` is not
_BARE_HOST = re.compile(r"(?:[\w-]+\.)+(?:[a-z]{2,}|xn--[\w-]+)(?::\d+)?/|[\w.-]+:\d+/|\d+(?:\.\d+){3}/", re.IGNORECASE)
_RESPELLED = re.compile(r"%([0-9A-Fa-f]{2})|[^!-~]|[%*$]")
_KEPT_ESCAPED = "/?%*$"  # each means something else when it is bare
_READ_THE_DOCS = (".readthedocs.io", ".readthedocs.org", ".readthedocs-hosted.com")
_READ_THE_DOCS_SECONDS = 0.26  # it asks crawlers for under 4 requests a second


@dataclass(frozen=True, slots=True)
class _Rule:
    allows: bool
    pieces: tuple[str, ...]  # what lies between its wildcards
    is_anchored: bool
    has_query: bool

    @property
    def precedence(self) -> tuple[int, bool]:
        """Ranks the rule: the most octets win, and `Allow` wins a tie (2.2.2)."""
        return len("*".join(self.pieces)) + self.is_anchored, self.allows

    def matches(self, target: str) -> bool:
        """Matches with no backtracking, so that a rule full of wildcards cannot stall a crawl."""
        pieces = self.pieces
        if not target.startswith(pieces[0]):
            return False
        end = len(pieces[0])
        for piece in pieces[1:]:
            start = target.find(piece, end)
            if start < 0:
                return False
            end = start + len(piece)
        return not self.is_anchored or (target.endswith(pieces[-1]) if len(pieces) > 1 else end == len(target))


@dataclass(slots=True)
class _Group:
    """What all the groups for one agent say together (2.2.1)."""

    rules: list[_Rule] = field(default_factory=list)
    delay: float = 0.0


class Rules:
    """One agent's rules. Those of two agents are equal if they say the same."""

    def __init__(self, rules: list[_Rule]) -> None:
        self._all = sorted(rules, key=lambda rule: rule.precedence, reverse=True)
        # Most rules are plain prefixes, which one comparison rules out together.
        self._prefixes = tuple(rule.pieces[0] for rule in rules if len(rule.pieces) == 1 and not rule.has_query)
        self._others = [rule for rule in self._all if len(rule.pieces) > 1 or rule.has_query]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self._all == other._all

    def __hash__(self) -> int:
        return hash(tuple(self._all))

    def allow(self, url: str) -> bool:
        target = _spelled(url.removeprefix(origin_of(url)))
        if target == "/robots.txt":
            return True
        with_slashes = _with_query_slashes(target)
        for rule in self._all if target.startswith(self._prefixes) else self._others:
            if rule.matches(with_slashes if rule.has_query else target):
                return rule.allows
        return True


@dataclass(frozen=True, slots=True)
class Robots:
    response: Response  # with a body only if it is a refusal, which may be a firewall's
    rules: Rules | None = None
    delay: float = 0.0
    sitemaps: tuple[str, ...] = ()
    googlebot_rules: Rules | None = None
    records: Sequence[Record] | None = None  # its agents and rules; None if what other crawlers read is not known
    faults: tuple[str, ...] = ()  # the first few lines that do nothing

    def blocks_googlebot(self, url: str) -> bool:
        return self.googlebot_rules is not None and not self.googlebot_rules.allow(url)

    @property
    def unreachable(self) -> bool:
        """Whether it gave a server error or no answer, which forbids all. Endless redirects are no file (2.3.1.2)."""
        response = self.response
        return response.status >= 500 or response.status == 429 or response.failure not in (None, Failure.REDIRECT_LOOP)

    def refusal(self, url: str) -> Response | None:
        """The response that stands for a request that must not be made."""
        if not self.unreachable:
            if self.rules is None or self.rules.allow(url):
                return None
            return Response(url, url, failure=Failure.ROBOTS, detail=Message("robots.txt forbids it"))
        if self.response.gave_up or (self.response.failure and not self.response.redirects):
            # The host itself is out of reach, and that is the cause to report.
            return replace(self.response, url=url, final_url=url, redirects=())
        file, cause = self.response.url, self.response.outcome
        detail = Message("{url} cannot be read ({cause}), which forbids every page", url=file, cause=cause)
        return Response(url, url, failure=Failure.ROBOTS, detail=detail)


def read_robots(response: Response) -> Robots:
    bare = replace(response, body=b"")
    is_read_the_docs = "x-rtd-project" in response.headers or host_of(response.url).endswith(_READ_THE_DOCS)
    least_delay = _READ_THE_DOCS_SECONDS if is_read_the_docs else 0.0
    if not response.ok:
        no_rules = () if response.status in (404, 410) else None  # a refusal may be for arpent alone
        return Robots(response if response.status in (429, 503) else bare, delay=least_delay, records=no_rules)
    lines = response.body.decode("utf-8-sig", "replace").replace("\r", "\n").split("\n")
    # A rule that the size limit cut short would forbid more than its owner meant.
    records = list(_records(lines[:-1] if response.cut else lines))
    group = _group_for(_OUR_NAME, records)
    standard = [each for each in records if each[0] in ("agent", "allow", "disallow")]
    sitemaps = (_sitemap_url(value, response.final_url) for kind, value in records if kind == "sitemap" and value)
    return Robots(
        bare,
        Rules(group.rules) if group.rules else None,
        max(least_delay, group.delay),
        tuple(dict.fromkeys(url for url in sitemaps if url)),
        rules_for(standard, "Googlebot"),
        standard,
        tuple(islice(_faults(lines, is_cut=response.cut), limits.FAULTS)),
    )


def rules_for(records: Sequence[Record], *names: str) -> Rules | None:
    """Gives the rules of the first of these agents that has a group, or else the common ones."""
    agents = [re.compile(rf"{re.escape(name)}(?![a-z_-])", re.IGNORECASE) for name in names]
    named = (agent for agent in agents if any(kind == "agent" and agent.match(value) for kind, value in records))
    rules = _group_for(next(named, agents[0]), records).rules
    return Rules(rules) if rules else None


def _faults(lines: list[str], *, is_cut: bool) -> Iterator[str]:
    """Quotes each line that was meant for Google, and that Google passes over."""
    if is_cut:
        yield Message("Google reads only its first 500 KiB")
    has_agent = False
    for line in lines:
        for kind, value in _records([line]):
            has_agent |= kind == "agent"
            is_idle_rule = kind in ("allow", "disallow") and value and not (has_agent and value[0] in "/*")
            is_relative = kind == "sitemap" and value and not value.lower().startswith(("https://", "http://"))
            if is_idle_rule or is_relative or kind == "meta":
                yield one_line(line)[:100]


def _sitemap_url(value: str, base: str) -> str | None:
    """Resolves a `Sitemap` line. `shop.example/two.xml` names a host, though a browser would take it for a path."""
    return normalise(f"//{value}" if _BARE_HOST.match(value) else value, base)


def _records(lines: list[str]) -> Iterator[Record]:
    """Each line's kind and value. Common misspellings and a missing colon are forgiven."""
    for line in lines:
        text = line.partition("#")[0].strip()
        if (record := _RECORD.match(text)) and record.lastgroup:
            yield record.lastgroup, text[record.end() :].strip()


def _group_for(agent: re.Pattern[str], records: Sequence[Record]) -> _Group:
    """The agent's own group, or else the common one. Given only agents and rules, the groups are the RFC's."""
    groups: dict[str, _Group] = {}
    current: dict[str, _Group] = {}
    previous = ""
    for kind, value in records:
        if kind in ("sitemap", "host"):  # they belong to no group, and end none (2.2.4)
            continue
        if kind == "agent":
            # Unlike 2.2.4, a delay or an unknown line ends a group, or the next agent's ban would fall on everyone.
            if previous != "agent":
                current = {}
            if name := "own" if agent.match(value) else "common" if value == "*" else None:
                current[name] = groups.setdefault(name, _Group())
        for group in current.values():
            if kind in ("allow", "disallow") and value:
                group.rules.append(_rule(value, allows=kind == "allow"))
            elif kind == "delay":
                with suppress(ValueError):
                    if 0 <= float(value) < math.inf:
                        group.delay = float(value)
        previous = kind
    return groups.get("own") or groups.get("common") or _Group()


def _rule(pattern: str, *, allows: bool) -> _Rule:
    spelled = _with_query_slashes("*".join(map(_spelled, pattern.removesuffix("$").split("*"))))
    return _Rule(allows, tuple(spelled.split("*")), pattern.endswith("$"), "?" in spelled)


def _spelled(text: str) -> str:
    """One spelling for all the ways to escape the same octets (2.2.2)."""
    return _RESPELLED.sub(_respell, text)


def _respell(match: re.Match[str]) -> str:
    if match[1] is None:
        return quote(match[0], safe="")
    character = chr(int(match[1], 16))
    return character if "!" <= character <= "~" and character not in _KEPT_ESCAPED else match[0].upper()


def _with_query_slashes(target: str) -> str:
    """Unescapes the slashes of a query, where they part nothing (figure 4)."""
    path, mark, query = target.partition("?")
    return path + mark + query.replace("%2F", "/")
