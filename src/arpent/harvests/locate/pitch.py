"""Whether a page with no code sells a product rather than explains it, by its words in English or French."""

import re

_OPENING = 4000  # characters
_SELLS = re.compile(
    r"\b(?:customers|business(?:es)?|companies|brands|leaders?|leading|grow(?:th)?|revenue|trust(?:ed)?|loves?d?|fastest"
    r"|boost|unlock|empower\w*|seamless\w*|effortless\w*|world-class|thousands|millions|demo|free trial|sales|pricing"
    r"|nos clients|entreprises|croissance|confiance|boostez|découvrez|milliers|démo|essai gratuit|tarifs)\b"
)
_EXPLAINS = re.compile(
    r"\b(?:click|tap|select|enter|open|set|run|install\w*|configur\w+|enable|disable|delete|settings?|options?|fields?"
    r"|files?|buttons?|menu|tab|steps?|parameters?|requests?|responses?|commands?|errors?|must|if|when|default"
    r"|cliquez|sélectionnez|saisissez|ouvrez|activez|paramètres?|champs?|fichiers?|boutons?|onglet|étapes?|erreurs?|si)\b"
)


def is_pitch(text: str) -> bool:
    opening = text[:_OPENING].lower()
    return len(_SELLS.findall(opening)) > 2 * len(_EXPLAINS.findall(opening)) + 3
