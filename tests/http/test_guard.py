import asyncio

import pytest
from support.fetching import fetch_all
from support.web import redirect

from arpent.core.urls import normalise
from arpent.http.guard import Guard, GuardedResolver, RefusedAddress, is_public


@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1", "127.1", "2130706433", "0x7f.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1"),
        *("169.254.1.1", "100.64.0.1", "224.0.0.1", "localhost", "LOCALHOST.", "app.localhost:8080", "[::1]", "[::]"),
        *(
            "[fe80::1]",
            "[fd00::1]",
            "[fec0::1]",
            "[::ffff:10.0.0.1]",
            "[::10.0.0.1]",
            "[64:ff9b::a00:1]",
            "[2002:a00:1::]",
        ),
    ],
)
def test_a_private_address_is_refused_however_it_is_written(host):
    with pytest.raises(RefusedAddress):
        Guard().check_url(normalise(f"http://{host}/"))


def test_public_addresses_pass():
    assert all(map(is_public, ["93.184.215.14", "2606:4700::1", "::ffff:93.184.215.14", "64:ff9b::5db8:d70e"]))


def test_an_allowed_host_is_allowed_on_its_own_ports_only():
    guard = Guard(["WWW.intra.test", "[::1]:8000"])
    assert guard.allows("intra.test", 443) and guard.allows("www.intra.test", 80) and guard.allows("::1", 8000)
    assert not (guard.allows("intra.test", 22) or guard.allows("db.intra.test", 80) or guard.allows("::1", 80))


def test_a_name_is_judged_by_what_it_resolves_to():
    async def resolve(allowed):
        return await GuardedResolver(Guard(allowed)).resolve("localhost", 8000)

    assert asyncio.run(resolve(["localhost:8000"]))[0]["host"] == "127.0.0.1"
    with pytest.raises(RefusedAddress):
        asyncio.run(resolve([]))


@pytest.mark.parametrize("behind_a_proxy", [False, True])
def test_a_page_cannot_steer_a_request_to_another_loopback_server(web, request, behind_a_proxy):
    site = request.getfixturevalue("proxied").host("a.test") if behind_a_proxy else web.direct()
    inner = web.direct()
    site["/moved"] = redirect(inner.url)
    site["/named"] = redirect(inner.url.replace("127.0.0.1", "localhost"))
    site["/refresh"] = f'<meta http-equiv="refresh" content="0;url={inner.url}">'
    assert [reply.failure for reply in fetch_all(site, list(site))] == ["refused_address"] * 3
    assert not inner.requests
