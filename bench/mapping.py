"""Times mapping at two sizes. Ten times the keywords and ten times the pages may take at most 12 times as long.

With `--coverage KEYWORDS PAGES`, it times the search for likely pages and gaps, by words, and gives its memory. With
`--meaning` too, it adds the index and the search by meaning. Vectors then come from the words' hashes, since the model
would take most of an hour. The larger model is loaded and tried all the same, so that its memory counts.
"""

import random
import resource
import sys
import time
from functools import partial
from itertools import accumulate
from statistics import median
from tempfile import TemporaryDirectory

from arpent.core.paging import CHUNK, chunks
from arpent.core.sites import Site
from arpent.db.workspace import Workspace, open_workspace
from arpent.html.page_text import pack_text
from arpent.keywords.coverage.site_text import SiteText, TextPage
from arpent.keywords.coverage.verdicts import judge_keywords
from arpent.keywords.mapping.inventory import Inventory
from arpent.keywords.mapping.targets import map_keywords
from arpent.keywords.models.keywords import Keyword, MappablePage, Ranking
from arpent.keywords.store.site_text import StoredSite
from arpent.sites.store import ensure_site
from arpent.sites.texts import read_texts, save_texts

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


class HashedEncoder:
    """Stands for the model: a text's vector is the sum of a random one for each of its words."""

    dimensions = 384

    def __init__(self) -> None:
        import numpy as np

        from arpent.search.meaning.choice import ENGLISH_MODEL, MULTILINGUAL_MODEL, load_model
        from arpent.search.meaning.encoder import ModelCard

        load_model(MULTILINGUAL_MODEL, fetch=True).encode([" ".join(SYLLABLES[: at % 60]) for at in range(512)])
        self.card = ModelCard(ENGLISH_MODEL, "hashed", (), 256, pools_first_token=False)
        self._table = np.random.default_rng(1).standard_normal((4096, self.dimensions), np.float32)

    def knows(self, language: str) -> bool:
        return True

    def encode(self, texts: list[str]):
        import numpy as np

        from arpent.search.meaning.encoder import normalised

        rows = ([hash(word) % len(self._table) for word in text.lower().split()[:16]] for text in texts)
        return normalised(np.array([self._table[each].sum(axis=0) for each in rows]))


def store_site(workspace: Workspace, site: Site, keyword_count: int, page_count: int) -> tuple[list[str], SiteText]:
    """Maps the keywords once, and stores a text of 300 words under three headings for each page."""
    keywords, pages = make_site(keyword_count, page_count)
    measure(keywords, pages)
    chance, words = random.Random(2), [word for page in pages for word in page.h1.lower().split()]

    def section() -> str:
        return f"\0\0{' '.join(chance.choices(words, k=3))}\n\n{' '.join(chance.choices(words, k=100))}"

    for keys in chunks(range(page_count), CHUNK):
        with workspace.database.write() as connection:
            save_texts(connection, site.id, {key: pack_text("\n\n".join(section() for _ in "abc"))[1] for key in keys})
    described = (TextPage(key, page.url, page.title, page.h1, "", page.lang, key) for key, page in enumerate(pages))
    return [keyword.text for keyword in keywords], SiteText(described, partial(read_texts, workspace.database, site.id))


def measure_coverage(keyword_count: int, page_count: int, *, meaning: bool) -> None:
    """Every keyword is taken to have no target, which is the worst case."""
    with TemporaryDirectory() as home, open_workspace(home=home) as workspace:
        stored = ensure_site(workspace.database, workspace.organisation, "shop.example", "https://shop.example/")
        texts, site = store_site(workspace, stored, keyword_count, page_count)
        start, by_meaning = time.process_time(), None
        if meaning:
            from arpent.keywords.coverage.meaning import SiteMeaning, index_pages

            encoder = HashedEncoder()
            index = index_pages(workspace, stored, StoredSite(site, "", ""), encoder, lambda progress: None)
            by_meaning = SiteMeaning(workspace.database, site, encoder, index, keyword_count)
            print(f"{index.passages:,} passages stored and loaded after {time.process_time() - start:.1f} s")
        verdicts = list(judge_keywords(site, texts, by_meaning, was_read=True))
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    gaps = sum(verdict.coverage == "gap" for verdict in verdicts)
    print(f"{keyword_count:,} keywords, {page_count:,} pages: {seconds:.1f} s of CPU, {peak:.0f} MiB, {gaps:,} gaps")


if __name__ == "__main__" and "--coverage" in sys.argv:
    measure_coverage(*map(int, sys.argv[2:4]), meaning="--meaning" in sys.argv)
elif __name__ == "__main__":
    sites = [make_site(*size) for size in SIZES]
    # The sizes alternate, so that a busy spell of the machine slows both.
    rounds = [[measure(*site) for site in sites] for _ in range(ROUNDS)]
    small, large = map(median, zip(*rounds, strict=True))
    print(f"medians {small:.2f} s and {large:.2f} s: ratio {large / small:.1f}, allowed {ALLOWED_RATIO}")
    sys.exit(large / small > ALLOWED_RATIO)
