"""Articles and linking words, by language. Words that change a meaning (`sans`, `not`, `or`) are not among them."""

_WORDS = {
    "en": "a an and at by for from in into of on the to with",
    "fr": "a à au aux avec chez d dans de des du en et l la le les par pour sur un une",
    "de": "am an auf bei beim das dem den der des die ein eine einem einen einer eines für fur fuer im in mit und vom "
    "von zu zum zur",
    "es": "a al con de del el en la las los para por un una unas unos y",
    "it": "a ai al alla alle con da dal dei del della delle di e gli i il in la le lo nel nella per su un una uno",
    "pt": "a à ao aos as às com da das de do dos e em na nas no nos o os para por um uma",
    "nl": "aan bij de een en het in met op te van voor",
}

STOP_WORDS = {language: frozenset(words.split()) for language, words in _WORDS.items()}
