"""Finds where a typed site answers: over HTTPS or HTTP, with or without `www.`."""

from dataclasses import dataclass, replace

from arpent.core.messages import Flag, Message, sentences
from arpent.core.responses import Failure
from arpent.core.sites import TypedSite
from arpent.core.urls import origin_of, path_of, site_key
from arpent.http.fetcher import Fetcher
from arpent.http.robots import Robots

_WAYS_OUT = {
    Failure.DNS: Message("Check the spelling, and your network."),
    Failure.TLS: Message("Have the certificate fixed, or name a private authority in SSL_CERT_FILE."),
    Failure.TIMEOUT: Message("Try again later, or raise ARPENT_PAGE_SECONDS."),
    Failure.CONNECTION: Message("Check the address, and that the server is up."),
}
_VAGUENESS: dict[Failure | None, int] = {Failure.TLS: 1, Failure.DNS: 2}
_SECRETS_NEED_HTTPS = Message(
    "A header, a password or a token is sent over HTTPS only. If the site has none, and the network is safe, "
    "type http:// before its address."
)


@dataclass(frozen=True, slots=True)
class Opening:
    origin: str
    robots: Robots
    answered: bool
    kept_from_http: bool = False  # plain HTTP was not tried, for the sake of the user's secrets


async def open_site(fetcher: Fetcher, site: TypedSite) -> Opening:
    """The first origin that answers for robots.txt; else the one whose failure says most.

    A bad certificate may be an eavesdropper's, so plain HTTP is not tried after one.
    """
    fetcher.credentials.add(site)
    safe = [origin for origin in site.origins if not fetcher.credentials.are_withheld(f"{origin}/")]
    silent: list[Opening] = []
    untrusted: list[Opening] = []
    for origin in safe or site.origins:
        if untrusted and origin.startswith("http:"):
            continue
        if sum(each.robots.response.failure == Failure.TIMEOUT for each in silent) == 2:
            break  # its twin is nearly always the same silent server
        robots = await fetcher.robots(origin)
        response = robots.response
        if response.status or (response.redirects and site_key(response.final_url) != site.key):
            for each in untrusted:
                cause = each.robots.response.detail
                fetcher.notify(Message("{origin} is used, since {cause}.", origin=origin, cause=cause))
            moved = site_key(response.final_url) == site.key and path_of(response.final_url) == "/robots.txt"
            return Opening(origin_of(response.final_url) if moved else origin, robots, answered=True)
        if response.failure == Failure.REDIRECT_LOOP:
            return Opening(origin, robots, answered=True)
        silent.append(Opening(origin, robots, answered=False))
        if fetcher.has_bad_certificate(response.final_url):
            untrusted.append(silent[-1])
    if untrusted:
        return untrusted[0]
    clearest = min(silent, key=lambda each: _VAGUENESS.get(each.robots.response.failure, 0))
    return replace(clearest, kept_from_http=0 < len(safe) < len(site.origins))


def why_closed(opening: Opening) -> str:
    """Says why no page is requested of a site whose robots.txt cannot be read, and what to do."""
    response = opening.robots.response
    url, cause = response.url, response.outcome
    if response.gave_up:
        return Message(
            "No page was requested: {cause}. Try again later, or raise ARPENT_MAX_WAIT_SECONDS.", cause=cause
        )
    if opening.answered or response.failure is None:
        fault = Message(
            "No page was requested: {url} cannot be read ({cause}), and a robots.txt in that state forbids every page, "
            "for search engines too.",
            url=url,
            cause=cause,
        )
        return sentences(fault, Message("Have it fixed; if the site is yours, use {flag}.", flag=Flag("ignore_robots")))
    fault = Message("No page was requested, since {url} gave no answer: {cause}.", url=url, cause=cause)
    return sentences(fault, _SECRETS_NEED_HTTPS if opening.kept_from_http else _WAYS_OUT.get(response.failure, ""))
