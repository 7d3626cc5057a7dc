"""The hreflang codes that Google reads: an ISO 639-1 language, then perhaps a script and an ISO 3166-1 country."""

import re
from functools import lru_cache

from arpent.core.messages import Message

DEFAULT = "x-default"

_LANGUAGES = (
    "aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz ee el "
    "en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik io is it iu "
    "ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na "
    "nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so "
    "sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu "
    "in iw ji"  # withdrawn, but still in wide use
)
_COUNTRIES = (
    "ad ae af ag ai al am ao aq ar as at au aw ax az ba bb bd be bf bg bh bi bj bl bm bn bo bq br bs bt bv bw by bz "
    "ca cc cd cf cg ch ci ck cl cm cn co cr cu cv cw cx cy cz de dj dk dm do dz ec ee eg eh er es et fi fj fk fm fo "
    "fr ga gb gd ge gf gg gh gi gl gm gn gp gq gr gs gt gu gw gy hk hm hn hr ht hu id ie il im in io iq ir is it je "
    "jm jo jp ke kg kh ki km kn kp kr kw ky kz la lb lc li lk lr ls lt lu lv ly ma mc md me mf mg mh mk ml mm mn mo "
    "mp mq mr ms mt mu mv mw mx my mz na nc ne nf ng ni nl no np nr nu nz om pa pe pf pg ph pk pl pm pn pr ps pt pw "
    "py qa re ro rs ru rw sa sb sc sd se sg sh si sj sk sl sm sn so sr ss st sv sx sy sz tc td tf tg th tj tk tl tm "
    "tn to tr tt tv tw tz ua ug um us uy uz va vc ve vg vi vn vu wf ws ye yt za zm zw "
    "xk"  # Kosovo has no other
)
_CODE = re.compile(r"([a-z]{2})(?:-[a-z]{4})?(?:-([a-z]{2}))?")
_TAG = re.compile(r"(?:[a-z]{2,3}|[xi](?=-))(?:-[a-z\d]{1,8})*", re.IGNORECASE)
_SYNONYMS = {"nb": "no", "nn": "no", "iw": "he", "in": "id", "ji": "yi"}


@lru_cache(maxsize=1024)
def code_fault(code: str) -> str | None:
    if code.lower() == DEFAULT:
        return None
    parts = _CODE.fullmatch(code.lower())
    if parts is None and "_" in code:
        return Message("{code} needs a hyphen", code=code)
    if parts is None:
        return Message("{code} is not of the form en or en-GB", code=code)
    if parts[1] not in _LANGUAGES:
        return Message("{code} does not start with a language", code=code)
    if parts[2] == "uk":
        return Message("{code} should end in GB", code=code)
    is_country = not parts[2] or parts[2] in _COUNTRIES
    return None if is_country else Message("{code} does not end in a country", code=code)


@lru_cache(maxsize=1024)
def lang_fault(tag: str) -> str | None:
    """Judges a `lang` attribute, which may be any BCP 47 tag, and so more than hreflang allows."""
    if not _TAG.fullmatch(tag) or (len(language := tag.partition("-")[0]) == 2 and language.lower() not in _LANGUAGES):
        return code_fault(tag)
    return None


def language_of(code: str) -> str | None:
    """Gives the ISO 639-1 language with which a code starts, under one name for those that have two."""
    language = code.lower().replace("_", "-").partition("-")[0]
    return _SYNONYMS.get(language, language) if len(language) == 2 and language in _LANGUAGES else None
