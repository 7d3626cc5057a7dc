"""Times mapping at two sizes. Ten times the keywords and ten times the pages may take at most 12 times as long."""

import random
import sys
import time
from itertools import accumulate
from statistics import median

from arpent.keywords.mapping.inventory import Inventory
from arpent.keywords.mapping.targets import map_keywords
from arpent.keywords.models.keywords import Keyword, MappablePage, Ranking

SIZES = ((10_000, 5_000), (100_000, 50_000))
ALLOWED_RATIO = 12
ROUNDS = 5
VOCABULARY = 30_000
SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in ("a", "e", "é", "i", "o", "ou", "an")]


def make_site(keyword_count: int, page_count: int) -> tuple[list[Keyword], list[MappablePage]]:
    """Words follow Zipf's law, so the commonest is in a third of the pages. Every title ends with the brand."""
    chance = random.Random(1)
    vocabulary = ["".join(chance.choices(SYLLABLES, k=chance.randint(2, 4))) for _ in range(VOCABULARY)]
    weights = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))

    def words(least: int, most: int) -> list[str]:
        return chance.choices(vocabulary, cum_weights=weights, k=chance.randint(least, most))

    subjects = [words(3, 6) for _ in range(page_count)]
    pages = [
        MappablePage(
            f"https://shop.example/{words(1, 1)[0]}/{'-'.join(subject[:4])}-{number}".replace("é", "e"),
            title=f"{' '.join(subject)} de {' '.join(words(1, 3))} | La Boutique",
            h1=" ".join(subject).capitalize(),
            lang="en" if number % 5 == 0 else "fr",
        )
        for number, subject in enumerate(subjects)
    ]
    keywords: dict[str, Keyword] = {}
    while len(keywords) < keyword_count:
        on_topic = chance.random() < 0.5
        text = " ".join(chance.sample(chance.choice(subjects), chance.randint(2, 3)) if on_topic else words(1, 4))
        ranking = chance.sample(pages, chance.choice((0, 0, 0, 1, 2)))
        rankings = tuple(Ranking(page.url, "fra", chance.randint(0, 50), 500, 4.5) for page in ranking)
        keywords[text] = Keyword(text, rankings=rankings)
    return list(keywords.values()), pages


def measure(keywords: list[Keyword], pages: list[MappablePage]) -> float:
    start = time.process_time()
    mapped = sum(keyword.target_url is not None for keyword in map_keywords(keywords, Inventory(pages)))
    seconds = time.process_time() - start
    print(f"{len(keywords):>7,} keywords, {len(pages):>6,} pages: {seconds:5.2f} s of CPU, {mapped:,} mapped")
    return seconds


if __name__ == "__main__":
    sites = [make_site(*size) for size in SIZES]
    # The sizes alternate, so that a busy spell of the machine slows both.
    rounds = [[measure(*site) for site in sites] for _ in range(ROUNDS)]
    small, large = map(median, zip(*rounds, strict=True))
    print(f"medians {small:.2f} s and {large:.2f} s: ratio {large / small:.1f}, allowed {ALLOWED_RATIO}")
    sys.exit(large / small > ALLOWED_RATIO)
