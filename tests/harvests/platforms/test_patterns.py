import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arpent.core.errors import InputError
from arpent.core.responses import Response
from arpent.core.urls import normalise
from arpent.harvests.agent.views import view_of
from arpent.harvests.lessons.files import read_lesson_file
from arpent.harvests.locate.page_summary import summarise_page
from arpent.harvests.models.lessons import Lesson, Pattern
from arpent.harvests.platforms.patterns import pages_in, patterns_for, relative

ROOT = "https://acme.test/a/b/"
TEXT = st.text(st.sampled_from("ab/.:*@{}[]?#\\ é\x00\ud800"), max_size=8)
PLAIN = st.text(st.sampled_from("ab/.:*@{}[]?#\\é"), max_size=10)
JSON = st.recursive(
    st.none() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(TEXT, inner, max_size=6),
)
PATHS = st.lists(st.sampled_from(["a", "b", "c:d", "e.json", ""]), max_size=4).map("/".join)
fuzzed = settings(derandomize=True, deadline=None, max_examples=60)


def manifest(value):
    body = value if isinstance(value, str) else json.dumps(value)
    return Response(f"{ROOT}list", f"{ROOT}list", 200, {"content-type": "text/plain"}, body.encode())


@pytest.mark.parametrize(
    "value",
    [
        ["x", "y"],
        {"items": [{"title": "X", "href": "x"}, {"title": "Y", "href": "/a/b/y"}]},
        {"toc": [{"name": "X x", "to": "x", "below": [{"name": "Y y", "to": "y"}]}]},
        {"/a/b/x": {"title": "X"}, "/a/b/y": {"title": "Y"}},
        "x\ny\nnot an address",
        [{"id": "1", "ref": f"/a/b/{name}", "name": "A b", "icon": "i", "kind": "k"} for name in "xy"],
        '{"url": "x"}\n{"url": "y"}',
        "/* built */\nwindow.NAV = {pages: [{title: 'X', href: 'x'}, {title: 'Y', href: 'y'},]};",
        'register("nav", JSON.parse(\'[{"path": "x"}, {"path": "y"}]\'))',
        'var TREE = [["Start", "./x", [["More", "./y", null]]]];',
        "<?xml version='1.0'?><toc><t name='A & b' href='x'><t name='B' href=\"y\"/></t></toc>",
        "<d:pages><d:page><d:url><![CDATA[x]]></d:url></d:page><d:page><d:url> y </d:url></d:page></d:pages>",
        f"<urlset><url><loc>{ROOT}x</loc></url><url><loc>{ROOT}y</loc></url></urlset>",
    ],
)
def test_a_shape_that_was_not_given_is_told_from_the_file(value):
    pattern = patterns_for(manifest(value), ROOT, "", "")[0]
    assert (pattern.path, sorted(pages_in(pattern, ROOT, manifest(value)))) == ("list", [f"{ROOT}x", f"{ROOT}y"])


@pytest.mark.parametrize("said", ["t.href", "//toc/t/@href", "$.toc.t[*].href", "no.such.key"])
def test_keys_may_be_written_as_xpath_or_jsonpath_or_be_wrong(said):
    response = manifest('<toc><t href="x" id="a/1"/><t href="y" id="a/2"/></toc>')
    readings = [pages_in(pattern, ROOT, response) for pattern in patterns_for(response, ROOT, said, "")]
    assert [f"{ROOT}x", f"{ROOT}y"] in (readings if "such" in said else readings[:1])


def test_yaml_is_read_unless_it_has_aliases():
    def listed(text):
        response = Response(f"{ROOT}toc.yml", f"{ROOT}toc.yml", 200, {"content-type": "text/plain"}, text.encode())
        return pages_in(patterns_for(response, ROOT, "", "")[0], ROOT, response)

    assert listed("- href: x\n- href: y") == [f"{ROOT}x", f"{ROOT}y"]
    assert listed("- &a {href: x}\n- *a") == listed("- [") == []


@fuzzed
@given(JSON, PLAIN, PLAIN)
def test_any_shape_on_any_file_gives_only_web_addresses(value, urls_at, template):
    response = manifest([value])
    for pattern in patterns_for(response, ROOT, urls_at, template):
        assert all(normalise(url) == url for url in pages_in(pattern, ROOT, response))
    assert len(view_of(response, summarise_page(response), (), "acme").text.encode()) < 8000


@fuzzed
@given(PATHS, PATHS)
def test_a_relative_address_leads_back_to_itself(folder, path):
    root, url = f"https://acme.test/{folder}/", f"https://acme.test/{path}"
    assert normalise(relative(url, root), root) == url


@fuzzed
@given(
    PLAIN | st.sampled_from(["//other.test/x", "https://other.test/{}", "\\\\other.test", "https:other.test"]),
    st.booleans(),
)
def test_a_platform_lesson_that_is_accepted_names_no_host(text, is_path):
    pattern = {"path": text if is_path else "x", "template": "{}" if is_path else text, "format": "json"}
    try:
        read_lesson_file(json.dumps({"key": "platform:p", "fingerprint": "meta:p", "pattern": pattern}).encode(), "f")
    except InputError:
        return
    assert normalise(text, ROOT).startswith("https://acme.test/")


@fuzzed
@given(st.sampled_from(list(Lesson.model_fields)), JSON)
def test_a_damaged_lesson_is_refused_or_survives_an_export(field, value):
    whole = Lesson(key="vendor:acme", doc_root=(ROOT,), patterns={ROOT: (Pattern(path="x", format="json"),)})
    try:
        [lesson] = read_lesson_file(json.dumps([whole.model_dump(mode="json") | {field: value}]).encode(), "f")
    except InputError as error:
        assert "Nothing was imported" in str(error)
    else:
        assert read_lesson_file(lesson.model_dump_json().encode(), "f") == [lesson]
