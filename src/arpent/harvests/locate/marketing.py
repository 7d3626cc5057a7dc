"""Tells a page that sells a product from one that explains it, by its menu and its words."""

import re

_OPENING = 4000  # characters
_MENU_WEIGHT = 10  # in words that sell
_INSTRUCTIONS = 12  # words that explain
_SELLS = re.compile(
    r"\b(?:customers|business(?:es)?|companies|brands|leaders?|leading|grow(?:th)?|revenue|trust(?:ed)?|loves?d?|fastest"
    r"|boost|unlock|empower\w*|seamless\w*|effortless\w*|world-class|thousands|millions|demo|free trial|sales|pricing"
    r"|nos clients|entreprises|croissance|confiance|boostez|découvrez|milliers|démo|essai gratuit|tarifs"
    r"|buy now|case stud\w+|testimonials?|preise)\b"
)
_EXPLAINS = re.compile(
    r"\b(?:click|tap|select|enter|open|set|run|install\w*|configur\w+|enable|disable|delete|settings?|options?|fields?"
    r"|files?|buttons?|menu|tab|steps?|parameters?|requests?|responses?|commands?|errors?|must|if|when|default"
    r"|cliquez|sélectionnez|saisissez|ouvrez|activez|paramètres?|champs?|fichiers?|boutons?|onglet|étapes?|erreurs?|si"
    r"|troubleshoot\w*|prerequisites?|prérequis|endpoints?|klick\w*|einstellung\w*)\b"
)


def explains(text: str) -> bool:
    """Whether a text is worded like instructions."""
    return len(_EXPLAINS.findall(text[:_OPENING].lower())) >= _INSTRUCTIONS


def is_marketing(text: str, *, has_code: bool = False, has_sales_menu: bool = False) -> bool:
    """Whether a page sells. A manual may carry the menu of the site that sells it, so its words can outweigh that."""
    if has_code:
        return False
    opening = text[:_OPENING].lower()
    return len(_SELLS.findall(opening)) + _MENU_WEIGHT * has_sales_menu > 2 * len(_EXPLAINS.findall(opening)) + 3
