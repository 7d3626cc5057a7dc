import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arpent.core.errors import InputError
from arpent.core.sites import read_site
from arpent.core.urls import host_of, loose_key, normalise, origin_of, path_of, registrable_domain, site_key, url_key

PIECES = [
    *("http://", "https://", "HTTP:", "//", "/", "\\", "..", ".", "?", "#", "@", ":", ":80", ":443", ":99999"),
    *("a.test", "WWW.", "[::1]", "[", "%", "%2e", "%00", " ", "\t", "\n", "\0", "é", "\ud800", "xn--", "0x7f", "|"),
]
messy = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=10).map("".join)
seeded = settings(max_examples=300)


@pytest.mark.parametrize(
    ("href", "url"),
    [
        ("HTTPS://A.TEST:443/Path/?Q=1#top", "https://a.test/Path/?Q=1"),
        ("http://a.test", "http://a.test/"),
        ("../up/./x", "https://a.test/up/x"),
        (" \n/a\tb ", "https://a.test/ab"),
        ("\\back\\slash", "https://a.test/back/slash"),
        ("//b.test:8443", "https://b.test:8443/"),
        ("/thé vert", "https://a.test/th%C3%A9%20vert"),
        ("https://café.test/", "https://xn--caf-dma.test/"),
        ("https://me:secret@a.test/@name", "https://a.test/@name"),
        ("http://0x7f.1/", "http://127.0.0.1/"),
        ("mailto:a@a.test", None),
        ("javascript:void(0)", None),
        ("http://[your-host/", None),
        pytest.param("/" + "x" * 9000, None, id="too long"),
    ],
)
def test_a_link_is_read_as_a_browser_reads_it(href, url):
    assert normalise(href, "https://a.test/dir/page") == url


@seeded
@given(messy)
def test_a_normal_url_stays_as_it_is_and_splits_into_its_parts(href):
    url = normalise(href, "https://a.test/dir/page")
    if url is not None:
        assert normalise(url) == normalise(f"{url}#part") == url
        assert url.isascii() and url.isprintable() and "#" not in url
        assert url.startswith(origin_of(url) + path_of(url))
        assert host_of(url) in origin_of(url) and "@" not in origin_of(url)


def test_stored_keys_never_change():
    assert url_key("https://example.com/") == 1493557592560457051


def test_the_loose_key_joins_the_forms_of_one_page_and_no_others():
    forms = ["https://www.a.test/thé/", "http://a.test/th%C3%A9?utm_source=x&gclid=1", "a.test/thé#top"]
    assert {loose_key(form) for form in forms} == {"a.test/thé"}
    assert len({loose_key(url) for url in ("a.test/x", "a.test/X", "a.test/x?page=2", "a.test:81/x")}) == 4


def test_an_unknown_top_level_domain_is_a_public_suffix():
    hosts = ["docs.example.co.uk", "wiki.corp.intranet", "127.0.0.1"]
    assert [registrable_domain(host) for host in hosts] == ["example.co.uk", "corp.intranet", "127.0.0.1"]


@pytest.mark.parametrize(
    "typed", ["a.test", " WWW.A.TEST ", "http://a.test/x?y#z", "a.test:443", "a.test:80/", "u:p@a.test"]
)
def test_the_forms_of_a_site_are_one_site(typed):
    assert read_site(typed).key == "a.test"


def test_https_is_tried_before_http_and_another_port_is_another_site():
    assert read_site("a.test").origins == ("https://a.test", "http://a.test", "https://www.a.test", "http://www.a.test")
    assert read_site("http://127.0.0.1:81/x").origins == ("http://127.0.0.1:81",)
    assert read_site("a.test:8080").key == "a.test:8080"


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "",
            " ",
            "a,test",
            "a test",
            "a..test",
            "htp://a.test",
            "http//a.test",
            "https:/a.test",
            "http://https://a.test",
            "\\\\server\\share",
            "https://",
        ),
        *("ftp://a.test", "me@a.test", "/var/www", "./site", "a.test:port", "a.test:99999", "*.a.test", "a\udcff.test"),
    ],
)
def test_a_mistyped_site_is_refused(typed):
    with pytest.raises(InputError, match=r"is not a (site|web address)"):
        read_site(typed)


@seeded
@given(st.sampled_from(["", "a.test", "http://"]), messy)
def test_whatever_is_typed_is_a_site_or_is_refused(start, rest):
    try:
        site = read_site(start + rest)
    except InputError as error:
        assert str(error).isprintable()
    else:
        assert normalise(site.url) == site.url
        assert site_key(f"{site.origins[0]}/") == site.key == read_site(site.url).key
