"""The rules that choose addresses: targets, hints, scope, versions and languages."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arpent.core.errors import InputError
from arpent.harvests.crawl.duplicates import Traps
from arpent.harvests.locate.hints import DocsLikelihood, rate_link
from arpent.harvests.locate.languages import Languages, split_locale
from arpent.harvests.locate.scope import RootScope, as_page, is_under
from arpent.harvests.locate.versions import Versions
from arpent.harvests.vendor.targets import read_targets

HOST = "https://docs.acme.test"
NAMES = ("setup", "keys", "quotas", "queues", "retries", "billing", "hooks", "teams")


def under(folder, names=NAMES):
    return [f"{HOST}{folder}{name}" for name in names]


@pytest.mark.parametrize(
    ("typed", "is_name", "is_place"),
    [
        ("Acme Inc.", True, False),
        ("Node.js", True, False),
        ("acme.io", False, False),
        ("https://www.acme.io/fr/index.html", False, False),
        ("docs.acme.io", False, True),
        ("acme.io/manual/setup", False, True),
    ],
)
def test_what_a_target_stands_for(typed, is_name, is_place):
    [target] = read_targets([(typed, None)])
    assert (target.name is not None, target.is_place) == (is_name, is_place)


def test_spellings_are_one_product_and_namesakes_are_two():
    assert len(read_targets([("Acme, Inc.", None), ("ACME", "acme.io")])) == 1
    assert len(read_targets([("Acme", "acme.io"), ("Acme", "acme.fr"), ("C", None), ("C++", None), ("C#", None)])) == 5


@given(st.sampled_from(["", "acme.io/", "https://acme.io/../"]), st.text(max_size=80))
def test_a_target_is_refused_or_gets_a_safe_folder(start, rest):
    try:
        [target] = read_targets([(start + rest, None)])
    except InputError:
        return
    assert re.fullmatch(r"\w[\w.-]*", target.key)
    assert len(target.key.encode()) < 255


@pytest.mark.parametrize(
    ("url", "label", "promise"),
    [
        ("https://other.test/", "Centre d’aide", DocsLikelihood.STRONG),
        ("https://other.test/", "Manuel d'utilisation", DocsLikelihood.STRONG),
        ("https://other.test/", "Acme API reference", DocsLikelihood.STRONG),
        ("https://other.test/", "Support", DocsLikelihood.WEAK),
        ("https://docs.other.test/", "Start building", DocsLikelihood.WEAK),
        ("https://docs.other.test/", "Globex documentation", DocsLikelihood.NONE),
        ("https://github.com/acme/docs", "Docs", DocsLikelihood.NONE),
        ("https://acme.test/blog/writing-docs", "How we write our docs", DocsLikelihood.NONE),
    ],
)
def test_what_a_link_promises(url, label, promise):
    assert rate_link(url, label, "acme", is_own="//acme" in url) == promise


@pytest.mark.parametrize(
    ("path", "is_held"),
    [
        ("/manual", True),
        ("/fr/manual/keys", True),
        ("/manual/guides/blog", True),
        ("/manual/search", True),
        ("/manuals/keys", False),
        ("/manual/blog/launch", False),
        ("/manual/search?page=2", False),
        ("/manual/all.pdf", False),
        ("/manual/index.php?title=Keys&action=edit", False),
    ],
)
def test_what_a_root_holds(path, is_held):
    root = f"{HOST}/manual/"
    scope = RootScope(root, None, (), Languages(root, "en", (), None), Versions(), shares_host=False)
    assert scope.holds(HOST + path) == is_held
    assert not scope.holds(f"https://docs.acme.test.other.test{path}")


@given(st.from_regex(r"(/[a-z]{3,6}){1,3}(\.php)?(\?(id|k|theme|print)=1(&(page|utm_id)=2)?)?", fullmatch=True))
def test_a_link_settles_on_one_page_of_the_roots_origin(path):
    page = as_page(f"http://docs.acme.test{path}", f"{HOST}/")
    assert page == as_page(page, f"{HOST}/")
    assert page.startswith(HOST)
    assert is_under(page, f"{HOST}/")
    assert not re.search("theme=|print=|utm_", page)
    assert ("?id=1" in page) == ("?id=1" in path)


@pytest.mark.parametrize("seed", range(40))
def test_one_version_is_kept_whatever_the_order(seed):
    chance = random.Random(seed)
    above = chance.choice(["/", "/docs/", "/en/", "/server/"])
    numbers = sorted({(chance.randint(1, 12), chance.randint(0, 12)) for _ in range(4)})
    numbered = [f"{major}.{minor}/" for major, minor in numbers]
    current = chance.choice(["", "stable/", "latest/", numbered[-1]])
    others = [url for name in {*numbered, "next/"} - {current} for url in under(above + name, chance.sample(NAMES, 6))]
    wanted = under(above + current) + under(f"{above}{current}releases/", ["1.0", "1.1/"])
    urls = chance.sample(sorted(wanted + others), len(wanted + others))
    versions = Versions()
    versions.learn(urls)
    assert set(filter(versions.keeps, urls)) == set(wanted)


def test_numbered_chapters_are_no_versions():
    urls = [
        *under("/1/", NAMES[:3]),
        *under("/2/", NAMES[3:]),
        *under("/", ["1.1.html", "1.2.html", "tls/1.2", "tls/1.3"]),
    ]
    versions = Versions()
    versions.learn(urls)
    assert list(filter(versions.keeps, urls)) == urls


@pytest.mark.parametrize("seed", range(40))
def test_the_language_is_the_wanted_one_else_english_else_the_sites_own(seed):
    chance = random.Random(seed)
    locales = chance.sample(["en", "fr", "de", "ja", "it", "pt-br"], chance.randint(2, 4))
    form, wanted = chance.choice(["/{0}/{1}", "/docs/{0}/{1}", "/{1}.{0}.html"]), chance.choice([None, "fr", "pt-BR"])
    pages = {locale: [HOST + form.format(locale, name) for name in NAMES] for locale in locales}
    urls = [url for each in pages.values() for url in each]
    languages = Languages(urls[0], locales[0], chance.sample(urls, len(urls)), wanted)
    expected = next(locale for locale in ((wanted or "").lower(), "en", locales[0]) if locale in locales)
    assert list(filter(languages.keeps, urls)) == pages[expected]


def test_a_section_named_like_a_language_stays():
    urls = [*under("/"), *under("/it/", ["vpn", "laptops", "badges"])]
    assert all(map(Languages(urls[0], "en", urls, None).keeps, urls))
    assert split_locale("/docs/pt_BR/keys") == ("pt-br", "/docs/keys")


@pytest.mark.parametrize(
    ("current", "old"),
    [
        ("/2025-10/", "/2024-04/"),
        ("/guide/v3_10/", "/guide/v3_9/"),
        ("/docs/", "/docs-v1/"),
        ("/", "/archive/v1/"),
        ("/", "/versions/0.9/"),
    ],
)
def test_a_version_is_told_however_it_is_written(current, old):
    versions, urls = Versions(), under(old) + under(current)
    versions.learn(urls)
    assert list(filter(versions.keeps, urls)) == under(current)


@pytest.mark.parametrize(
    "text",
    ["ドキュメント", "帮助中心", "Документация", "Developer resources", "Besoin d'aide ?", "Docs (v2)", "Help & FAQ"],
)
def test_a_label_leads_to_another_domain(text):
    assert rate_link("https://bluejay.test/r/", text, "acme", is_own=False)


def test_a_link_to_a_pages_source_promises_nothing():
    assert not rate_link("https://code.acme.test/docs/index.md", "Edit this page", "acme", is_own=True)


@pytest.mark.parametrize(
    ("link", "page"),
    [
        ("/keys;jsessionid=A1", "/keys"),
        ("/read?node=3&tab=2&t=1766000000", "/read?node=3"),
        ("/?offset=20", "/?offset=20"),
        ("/keys?view=acme-1.0", "/keys"),
    ],
)
def test_only_what_names_a_page_stays_in_its_address(link, page):
    assert as_page(HOST + link, f"{HOST}/") == HOST + page


@pytest.mark.parametrize(
    ("step", "others", "is_double", "is_thin", "visited"),
    [
        ("{url}more/", 5, True, False, 2),
        ("/month/{number}/", 0, False, True, 8),
        ("/index/{number}/", 5, False, True, 50),
        ("/chapter/{number}/", 0, False, False, 50),
    ],
)
def test_a_chain_of_links_ends_only_where_it_is_fruitless(step, others, is_double, is_thin, visited):
    traps, url, number = Traps(), step.format(url="/", number=0), 0
    while (number := number + 1) < 50:
        following = step.format(url=url, number=number)
        links = [following, *(f"/{name}{number}" for name in NAMES[:others])]
        if following not in traps.worth_following(url, links, is_double=is_double, is_thin=is_thin):
            break
        url = following
    assert number == visited
