"""Whether a page that answered 200 says that it does not exist."""

import re

from arpent.core.responses import Response

SHORT_PAGE = 120  # words
ONE_MESSAGE = 40  # words
WITH_SUGGESTIONS = 400  # words

_NOT_FOUND = (
    r"(?:(?:the |this )?(?:page|article|file|document|content|topic|product|category) )?(?:was |is )?not found",
    r"(?:this |that |the )?(?:page|article) (?:does not exist|doesn't exist|(?:could not|cannot|can't) be found)",
    r"(?:page|article) (?:missing|not available|unavailable)|no such page|nothing (?:found|here)",
    r"(?:cette |la )?page (?:introuvable|non trouvée|inexistante|n'existe pas|est introuvable)",
    r"(?:produit )?introuvable",
    r"(?:(?:die |diese )?seite (?:wurde )?)?nicht gefunden|(?:diese )?seite existiert nicht",
    r"(?:p[aá]gina )?(?:no encontrada|não encontrada|non trovata|niet gevonden)|no se (?:ha )?encontr\w+ la página",
    r"nie znaleziono strony|strona nie (?:została znaleziona|istnieje)|stránka nenalezena|sayfa bulunamadı",
    r"sidan (?:hittades inte|kunde inte hittas)|siden (?:blev|ble) ikke (?:fundet|funnet)|sivua ei löy\w+",
    r"страница не найдена|сторінку не знайдено|الصفحة غير موجودة",
    r"(?:お探しの)?ページ[がは]見つかりません(?:でした)?|페이지를 찾을 수 없(?:습니다|음)",
    r"[页頁]面(?:未找到|不存在|找不到)|(?:找不到|未找到)(?:页面|頁面|網頁|网页)",
)
_LEAD = r"(?:(?:oops|whoops|oups|uh oh|sorry|désolé|error|erreur|fehler|errore|erro|http|404) ?)*"
_HEADING = re.compile(rf"{_LEAD}(?:{'|'.join(_NOT_FOUND)})(?: (?:error )?404)?|(?=.*404){_LEAD}")
# What such a page says to its reader, and a page about errors does not.
_MESSAGE = re.compile(
    r"(?:page|article|content|url) (?:that )?you(?:'re| are| were|'ve| have)? (?:looking for|requested|tried|trying)"
    r"|(?:couldn't|could not|can't|cannot|unable to) find (?:what you|(?:that|this|the) (?:page|article))"
    r"|(?:this|that|requested) (?:page|url|article) (?:does not exist|doesn't exist|was not found|could not be found)"
    r"|\A(?:.{0,60} )?the url \S+(?: \S+){0,10} does not exist"
    r"|page (?:que vous (?:re)?cherchez|demandée)|(?:gesuchte|angeforderte) seite"
    r"|p[aá]gina (?:que (?:buscas|busca|está buscando|você procura)|che (?:stai cercando|cerchi)|die je zoekt)"
    r"|お探しのページ|您(?:访问|要找|查找)的页面"
)
_EXPLANATION = re.compile(
    r"\b(?:returns?|returned|responds?|responses?|status code|endpoints?|api|occurs?|configur\w+|customi[sz]\w+"
    r"|renvoie|réponse|statuscode|devuelve)\b"
)
_SEPARATOR = re.compile(r"\s[-–—]\s|[|·•»]|::|:\s")


def says_not_found(title: str, text: str) -> bool:
    """Says whether a page tells its reader that it does not exist. `text` is its content, plain or in Markdown."""
    words = text.split(maxsplit=WITH_SUGGESTIONS)
    if len(words) > WITH_SUGGESTIONS or "```" in text:
        return False
    headings = [*_SEPARATOR.split(title[:300]), text.strip().partition("\n")[0][:300]]
    is_headed = any(_HEADING.fullmatch(_plain(heading)) for heading in headings)
    if not is_headed and len(words) > ONE_MESSAGE:
        return False
    opening = _plain(" ".join(words[:ONE_MESSAGE])[:1000])
    explains = _EXPLANATION.search(opening) is not None
    if _MESSAGE.search(opening):
        return is_headed or not explains
    return is_headed and len(words) <= SHORT_PAGE and not explains


def is_missing_twin(response: Response) -> bool:
    """Says whether Markdown is headed "not found" and kept from search engines, as GitBook answers for no page.

    That answer goes on with advice and code, for which `says_not_found` would take it for a page about the error.
    """
    if response.is_html or "noindex" not in response.headers.get("x-robots-tag", "").lower():
        return False
    heading = re.search(rb"^# (.{1,300})", response.body[:4000], re.MULTILINE)
    return heading is not None and _plain(heading[1].decode(errors="replace")) == "page not found"


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[\w']+", text.lower().replace("’", "'")))
