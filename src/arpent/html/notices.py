"""Pages that stand in for a site's own, with no firewall's mark and often with a 200: told by their heading."""

import re
from enum import Enum, auto

from arpent.core.responses import Response
from arpent.html.elements import parse, spaced_text
from arpent.html.nesting import within_depth


class Notice(Enum):
    CHALLENGE = auto()
    RATE_LIMIT = auto()
    DENIAL = auto()
    LOGIN = auto()
    DOWN = auto()
    PLACEHOLDER = auto()


_HEADINGS = {
    Notice.CHALLENGE: r"(?:verify(?:ing)?|confirm|prove) (?:that )?you(?: are|'re) (?:a )?"
    r"(?:human|not a (?:ro)?bot)|are you (?:a )?(?:human|robot)"
    r"|(?:human|bot|browser) (?:verification|check)|security (?:check|verification)"
    r"|(?:checking|verifying) your (?:browser|connection)|client challenge|robot challenge screen|ddos-guard"
    r"|one more step|vérification de (?:sécurité|votre navigateur)|êtes-vous un (?:robot|humain)",
    Notice.RATE_LIMIT: r"too many requests|rate limit (?:exceeded|reached)|trop de requêtes",
    Notice.DENIAL: r"(?:access|request) (?:is |was |has been )?(?:denied|blocked|rejected|forbidden)|forbidden"
    r"|you(?: have|'ve) been blocked|(?:web )?page blocked|blocked|accès (?:refusé|interdit|bloqué)"
    r"|requête (?:bloquée|rejetée)|zugriff verweigert|acceso denegado",
    Notice.LOGIN: r"(?:sign|log) ?in(?: required| to .{1,60})?|authentication required|connexion(?: requise)?"
    r"|se connecter|connectez-vous(?: pour .{1,60})?|anmelden|anmeldung|iniciar sesión",
    Notice.DOWN: r"(?:site |website )?(?:is )?(?:down for|under(?:going)?|en|scheduled) maintenance"
    r"|we(?:'ll| will) be (?:right )?back(?: soon| shortly)?|(?:service |site )?temporarily unavailable"
    r"|service (?:unavailable|indisponible)|bad gateway",
    Notice.PLACEHOLDER: r"welcome to nginx|it works|iis windows server|(?:docs |documentation )?coming soon"
    r"|under construction|default web ?(?:site )?page",
}
_ANY = "|".join(f"(?P<{notice.name}>{wording})" for notice, wording in _HEADINGS.items())
_HEADING = re.compile(rf"(?:(?:please|sorry|error|erreur|[45]\d\d)\W+)*(?:{_ANY})\W*")
_TITLES = re.compile(rb"<(?:title|h1)\b[^<>]{0,300}>([^<>]{1,200})<", re.IGNORECASE)
_SEPARATOR = re.compile(r"\s[-–—]\s|[|·•]")
# A manual has pages with these very headings, and they have a menu, a sample or an explanation.
_MANUAL_MARKUP = "pre, article, nav a[href], aside a[href], meta[name=generator], link[rel=canonical]"
_EXPLAINS = re.compile(r"\b(?:returns?|returned|occurs?|means|endpoints?|api|click|select|configur\w+|renvoie)\b")
_BYTES = 60_000
_WORDS = 80
_LINKS = 4


def notice_in(response: Response) -> Notice | None:
    if not response.is_html or len(response.body) > _BYTES:
        return None
    titles = (title.decode(errors="replace").lower().replace("’", "'") for title in _TITLES.findall(response.body)[:3])
    parts = (" ".join(part.split()) for title in titles for part in _SEPARATOR.split(title))
    said = {found.lastgroup for part in parts if (found := _HEADING.fullmatch(part))}
    notice = next((notice for notice in Notice if notice.name in said), None)
    if notice is None or (response.status >= 400 and response.status not in (404, 410)):
        return notice
    tree = parse(within_depth(response.text()))
    if tree.select_one(_MANUAL_MARKUP) or len(tree.select("a[href]")) > _LINKS or not response.ok:
        return None
    if notice is Notice.LOGIN and not tree.select_one("form, button, a[href]"):
        return None
    text = spaced_text(tree.remove("script, style").find("body")).lower()
    explains = notice is not Notice.PLACEHOLDER and _EXPLAINS.search(text)
    return notice if len(text.split()) <= _WORDS and not explains else None
