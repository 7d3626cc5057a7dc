"""What is read with no request: targets, files of dependencies, a tree's choice of files, and archives."""

import gzip
import io
import json
import tarfile

import pytest
from support.archives import archive
from support.pdfs import sentences

from arpent.core.errors import InputError
from arpent.core.redaction import redact
from arpent.core.spill_store import IN_MEMORY
from arpent.harvests.models.findings import Cause
from arpent.harvests.sources import archives
from arpent.harvests.sources.dependencies import read_dependencies
from arpent.harvests.sources.packages import choose_version
from arpent.harvests.sources.repeats import SavedText
from arpent.harvests.sources.targets import read_source
from arpent.harvests.sources.trees import MARKUP, in_one_language, is_documentation, read_file


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("PyPI:Flask_Login", "pypi:flask-login"),
        ("pypi:flask==2.3", "pypi:flask@2.3"),
        ("npm:@acme/pump@4.x", "npm:@acme/pump@4"),
        ("npm:fastify@latest", "npm:fastify"),
        ("go:github.com/spf13/cobra@v1.8.0", "go:github.com/spf13/cobra@1.8.0"),
        ("maven:org.jsoup:jsoup:1.17", "maven:org.jsoup:jsoup@1.17"),
        ("nuget:Serilog", "nuget:serilog"),
        ("git@github.com:Acme/Pump.git", "github.com/acme/pump"),
        ("git+https://github.com/acme/pump.git#readme", "github.com/acme/pump"),
        ("www.github.com/acme/pump/blob/main/docs/", "github.com/acme/pump/tree/main/docs"),
        ("gitlab.com/acme/water/pump", "gitlab.com/acme/water/pump"),
        ("https://code.acme.test/water/pump/-/tree/v2/doc", "code.acme.test/water/pump/-/tree/v2/doc"),
        ("file:///srv/my%20docs/../a", "file:///srv/a"),
        *((text, None) for text in ("github.com", "github.com/acme", "github.com/acme/pump/wiki", "go:8080", "Go")),
        *((text, None) for text in ("acme.gitlab.io/pump/docs", "docs.gitlab.com/ee/api", "github.com/topics/pumps")),
    ],
)
def test_each_spelling_of_a_source_has_one_place(text, place):
    source = read_source(text)
    assert (source and source.place) == place
    if place:
        assert redact(f"See {place}.") == f"See {place}." and read_source(place) == source


def test_a_login_is_no_package():
    assert "hunter2" not in redact("go:hunter2@acme.test npm:hunter2@10.0.0.1/docs")
    for text in ("pypi:", "npm:../../x", "maven:jsoup", "go:me:hunter2@acme.test"):
        with pytest.raises(InputError, match="Write it as in") as refusal:
            read_source(text)
        assert "hunter2" not in str(refusal.value)


def test_a_version_is_the_newest_release_that_starts_so():
    names = ("4.9.0", "4.10.1", "4.11.0-rc.1", "40.0.0", "5.0.0", "4")
    versions = [{"versionKey": {"version": name}, "isDefault": name == "5.0.0"} for name in names]
    assert [choose_version(versions[:-1], each) for each in ("", "4", "4.9", "6")] == ["5.0.0", "4.10.1", "4.9.0", None]
    assert choose_version(versions, "4") == "4"


REQUIREMENTS = """# The web part
--index-url https://packages.acme.test/simple
Flask[async]>=2.3,<3 ; python_version >= "3.9"  # why
httpx==0.27.2 \\
    --hash=sha256:0123
rich>=13
-e .
./vendor/thing.whl
pump @ git+https://me:hunter2@github.com/acme/pump.git@v2
"""
PYPROJECT = """[project]
name = "Mine"
dependencies = ["Flask~=2.3", "sibling"]
optional-dependencies = {all = ["mine[fast]", "rich"]}
[dependency-groups]
dev = ["pytest", {include-group = "all"}]
[tool.uv.sources]
sibling = {workspace = true}
[tool.poetry.group.docs.dependencies]
python = "^3.11"
Sphinx = {version = "^7.1"}
near = {path = "../near"}
"""
PACKAGE = {
    "dependencies": {
        "fastify": "^4.2.0",
        "@acme/ui": "workspace:*",
        "old": "npm:@acme/new@~0.3.1",
        "p": "acme/pump#v2",
    },
    "devDependencies": {"fastify": "*", "vite": "^4 || ^5", "near": "../near"},
}


@pytest.mark.parametrize(
    ("name", "text", "targets"),
    [
        ("requirements.txt", REQUIREMENTS, "pypi:flask@2 pypi:httpx@0.27 pypi:rich https://github.com/acme/pump"),
        ("pyproject.toml", PYPROJECT, "pypi:flask@2 pypi:rich pypi:pytest pypi:sphinx@7"),
        ("package.json", json.dumps(PACKAGE), "npm:fastify@4 npm:@acme/new@0.3 https://github.com/acme/pump npm:vite"),
    ],
    ids=["requirements", "pyproject", "package"],
)
def test_a_file_gives_its_direct_dependencies_however_it_is_saved(name, text, targets):
    for data in (text.encode(), text.replace("\n", "\r\n").encode("utf-8-sig"), text.encode("utf-16")):
        assert read_dependencies(data, name) == read_dependencies(data, "upload") == targets.split()


def test_included_requirements_are_read_from_a_path_alone(tmp_path):
    (tmp_path / "base.txt").write_text("flask\n-r requirements.txt\n")
    (path := tmp_path / "requirements.txt").write_text("rich\n-r base.txt\n")
    assert read_dependencies(path.read_bytes(), path.name, path) == ["pypi:rich", "pypi:flask"]
    with pytest.raises(InputError, match="line 2: it includes another file"):
        read_dependencies(f"rich\n-r {tmp_path}/base.txt\n".encode(), path.name)


def test_a_bad_file_names_its_fault_and_a_list_of_vendors_is_no_such_file():
    faults = {"requirements.txt": "line 1", "pyproject.toml": "not valid TOML", "package.json": "not valid JSON"}
    for name, fault in faults.items():
        with pytest.raises(InputError, match=fault):
            read_dependencies(b"my own notes\n", name)
    with pytest.raises(InputError, match="names no dependency"):
        read_dependencies(b"{}", "package.json")
    assert read_dependencies(b"Flask\nAcme Inc.\n", "vendors.txt") is None


def test_a_tree_gives_its_own_documentation_in_one_language():
    english = ["README.md", "docs/en/index.md", "docs/en/tests/run.md", "go/it/x.md", "user-id.md", "user.md"]
    french = ["README.fr.md", "docs/fr/index.md", "docs/fr/extra.md"]
    others = ["LICENSE.md", "tests/a.md", ".github/b.md", "web/node_modules/c/README.md", "pump.py"]
    paths = [path for path in (*others, *french, *reversed(english)) if is_documentation(path, "", MARKUP)]
    assert in_one_language(paths, None) == english
    assert set(in_one_language(paths, "fr")) == {*french, *english[3:]}


def test_restructured_text_keeps_sphinx_markup_and_reads_no_other_file(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hunter2")
    text = f"""Valves
======

Call :func:`~pump.valves.open`, or see :ref:`the seals <seals>` and `the list <parts.rst>`_.

.. code-block:: python
   :linenos:

   def run():
       open(1)

.. py:function:: open(valve)

   Opens one valve.

.. versionadded:: 2.1

.. include:: {secret}
.. literalinclude:: {secret}
.. raw:: html
   :file: {secret}
.. csv-table::
   :file: {secret}

Care
----

Keep it dry.
"""
    page = read_file("https://code.test/r/", "docs/valves.rst", text.encode()).document
    assert (page.url, page.title) == ("https://code.test/r/docs/valves.rst", "Valves")
    assert "Call `open`, or see the seals and [the list](https://code.test/r/docs/parts.rst)." in page.markdown
    for part in (
        "```python\ndef run():\n    open(1)\n```",
        "# `open(valve)`",
        "Opens one",
        "Added in 2.1",
        "\n## Care",
    ):
        assert part in page.markdown
    assert "hunter2" not in page.markdown and "linenos" not in page.markdown


def test_a_pdf_is_left_out_only_for_what_the_pages_say():
    english = " ".join(
        f"{line} It is not to be left in the sun." for part in "klmnopqrst" for line in sentences(part * 4)
    )
    french = "Il ne faut pas la laisser au soleil, ni dans un lieu où il y a de la pluie. " * 50
    new = " ".join(line for part in "uvwx" for line in sentences(part * 4, 10))
    saved = SavedText(IN_MEMORY)
    saved.add(english)
    assert saved.news_in([english, sentences("cover")[0], new]) == [False, False, True]
    assert saved.news_in([sentences("kkkk")[0] + "\n| 12 | 220 |" * 100]) == [True]
    assert saved.is_other_language([french]) and not saved.is_other_language([english])


def unpacked(data):
    return archives.unpack(io.BytesIO(data), io.BytesIO(), lambda path: path.endswith(".md"))


def test_an_archive_is_read_within_limits_and_only_whole(monkeypatch):
    whole = archive({"a.md": "# A", "big.bin": "0" * 50_000, "b.md": "# B"})
    assert list(unpacked(whole).places) == ["a.md", "b.md"]
    plain = gzip.decompress(whole)
    for damaged in (whole[:-30], b"<html>", gzip.compress(plain[:1024] + b"x" * 512 + plain[1536:])):
        assert unpacked(damaged).fault == Cause.DAMAGED
    header = tarfile.TarInfo("name")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 10**9
    assert unpacked(gzip.compress(header.tobuf())).fault in (Cause.TOO_LARGE, Cause.DAMAGED)
    for limit, most in (("UNPACKED_BYTES", 40_000), ("ENTRIES", 2), ("KEPT_BYTES", 2)):
        with monkeypatch.context() as patched:
            patched.setattr(archives, limit, most)
            assert unpacked(whole).fault == Cause.TOO_LARGE
