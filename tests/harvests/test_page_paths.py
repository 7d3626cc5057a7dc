import re
from pathlib import PurePosixPath
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arpent.harvests.output.page_paths import PagePaths

AWKWARD = [
    "",
    "..",
    "../..",
    "a",
    "A",
    "a.md",
    "a.html",
    "index",
    "CON",
    "nul.txt",
    "status.json",
    "é" * 200,
    "\\",
    "\0",
]


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/", "index.md"),
        ("/a/b.html", "a/b.md"),
        ("/a/", "a/index.md"),
        ("/#/a/b", "a/b.md"),
        ("/s.php?k=1", "s-k-1.md"),
    ],
)
def test_a_file_is_named_after_its_address(path, name):
    assert PagePaths().path_for(f"https://acme.test{path}") == f"acme.test/{name}"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(AWKWARD) | st.text(max_size=9), max_size=5), max_size=12))
def test_any_addresses_get_files_of_their_own_inside_the_folder(addresses):
    urls = sorted({"https://acme.test/" + "/".join(quote(name, safe="") for name in names) for names in addresses})
    paths = [PurePosixPath(path.casefold()) for path in map(PagePaths().path_for, urls)]
    assert len(set(paths)) == len(urls)
    assert set(paths).isdisjoint(folder for path in paths for folder in path.parents)
    for path in paths:
        assert (path.parts[0], path.suffix) == ("acme.test", ".md")
        assert not [name for name in path.parts if re.search(r"^\.|[\\:\0]|^(con|nul)(\.|$)", name)]
        assert len(str(path).encode()) < 255
