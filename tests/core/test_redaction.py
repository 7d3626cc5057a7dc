import pytest

from arpent.core.errors import InputError
from arpent.core.redaction import redact, without_secrets
from arpent.core.sites import read_site


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("at https://me:sesame@a.test/x and more", "at https://***@a.test/x and more"),
        ("https://sesame@a.test", "https://***@a.test"),
        ("postgresql://me:se/sa@me@db.test/name", "postgresql://***@db.test/name"),
        ("'me:sesame@a.test' is odd", "'***@a.test' is odd"),
        ("See https://a.test/?page=2&access_token=sesame.", "See https://a.test/?page=2&access_token=***."),
        ("https://a.test/?X-Amz-Signature=sesame&b=1", "https://a.test/?X-Amz-Signature=***&b=1"),
        ("https://a.test/#id_token=sesame", "https://a.test/#id_token=***"),
        ("https://a.test/?key=0123456789abcdef", "https://a.test/?key=***"),
        ("https://a.test/?key=sk_live_4eC39HqLy&pass=2x", "https://a.test/?key=***&pass=***"),
        ("https://a.test/?code=deadbeef-1234-4abc-8def-0123456789ab", "https://a.test/?code=***"),
        ("https://a.test/login?next=%2F%3Ftoken%3Dsesame", "https://a.test/login?next=%2F%3Ftoken%3D***"),
    ],
)
def test_secrets_are_masked(text, shown):
    assert redact(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "https://a.test:8080/@scope/name?author=kim@b.test&key=DOC&design=2",
        "https://a.test/wiki/User:kim@b.test",
        "See https://a.test/view?key=getting-started-with-v2&code=ERR_CONNECTION_REFUSED.",
        "https://a.test/?pass=2&auth=false",
        "http://[::1]:8080/@kim",
        "Write to kim@b.test, or mailto:kim@b.test.",
    ],
)
def test_other_text_is_left_alone(text):
    assert redact(text) == text


def test_a_typed_address_is_parted_from_its_secrets():
    typed = "https://:sesame@a.test/docs?v=2&token=abc"
    site = read_site(typed)
    assert (site.url, site.login, site.tokens) == ("https://a.test/docs?v=2", ("", "sesame"), "token=abc")
    assert without_secrets(typed) == site.url
    assert read_site("https://sesame@a.test").login == ("sesame", "")


@pytest.mark.parametrize(
    "typed", ["ftp://me:sesame@a.test", "sesame@a.test", "https://me:open sesame/@a.test", "a,test/?token=sesame"]
)
def test_a_refusal_repeats_no_secret(typed):
    with pytest.raises(InputError) as refusal:
        read_site(typed)
    assert "sesame" not in str(refusal.value)
