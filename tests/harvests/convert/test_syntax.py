from arpent.harvests.convert.syntax import link_targets


def test_a_links_target_ends_at_its_own_bracket():
    markdown = "[1.0](https://a.test/1.0/) ([this](https://a.test/f_(x))), [![logo](/l.png)](/2.0/), [open]( and (no)"
    assert link_targets(markdown) == {"https://a.test/1.0/", "https://a.test/f_(x)", "/l.png", "/2.0/"}
