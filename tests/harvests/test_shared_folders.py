"""A product's folder is shared with its user."""

import json
import shutil
from itertools import count
from pathlib import Path

import pytest

from arpent.core.errors import InputError, StorageError
from arpent.harvests.models.products import Resolution, SavedPage, Target, Verdict
from arpent.harvests.output.folders import clear_folder, prepare_output, write_folder, write_list

ACME = Target("Acme", "acme", place="acme.test")
RESULT = Resolution("Acme", Verdict.OK, "", "", ("https://acme.test/",), place="acme.test")
OLD = {"same": "same", "edited": "old", "deep/edited": "old", "gone/page": "old", "deep/gone": "old"}
NEW = {"same": "same", "edited": "new", "deep/edited": "new", "added/page": "new"}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr("arpent.harvests.output.drafts._GRACE_SECONDS", 0)
    write(tmp_path / "out" / "acme", OLD)
    return tmp_path / "out" / "acme"


def write(folder, texts, *, llms_full=False):
    pages = [SavedPage(f"https://acme.test/{path}", path, text) for path, text in texts.items()]
    return write_folder(prepare_output(folder.parent, [ACME]) / folder.name, RESULT, pages, llms_full=llms_full)


def read(folder):
    rows = map(json.loads, (folder / "pages.jsonl").read_text().splitlines())
    return {row["title"]: (folder / row["path"]).read_text().rpartition("\n")[2] for row in rows}


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def put(folder, *paths):
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text("mine")


def test_a_write_and_a_removal_touch_only_arpents_files(folder, tmp_path):
    before, inode = files(folder), folder.stat().st_ino
    put(folder, "NOTES.md", ".git/HEAD", "acme.test/gone/notes.md", "acme.test/added/page.md", "llms-full.txt")
    put(folder, "listed.jsonl")
    shutil.copy(folder / "acme.test/edited.md", folder / "acme.test/copy.md")
    write(folder / "nested" / "acme", OLD)
    (folder / "link").symlink_to(tmp_path / "nowhere")
    folder.chmod(0o750)
    mine = {path: text for path, text in files(folder).items() if path not in before}

    result = write(folder, NEW, llms_full=True)
    assert (read(folder), files(folder).items() >= mine.items()) == (NEW, True)
    assert "llms-full.txt was not written by arpent" in result.warnings[0]
    assert not (folder / "acme.test/gone/page.md").exists()
    written = files(folder)
    write(folder, NEW, llms_full=True)
    assert files(folder) == written
    with pytest.raises(InputError, match=r"listed\.jsonl"):
        write_list(folder, RESULT, [])

    clear_folder(folder, ACME)
    assert (files(folder), (folder / "link").is_symlink()) == (mine, True)
    assert (folder.stat().st_mode & 0o777, folder.stat().st_ino) == (0o750, inode)


def test_nothing_is_written_or_deleted_through_a_link_or_on_the_word_of_an_edited_index(folder, tmp_path):
    outside = tmp_path / "outside"
    (folder / "acme.test/deep").rename(outside)
    (folder / "acme.test/deep").symlink_to(outside)
    put(outside, "text")
    (folder / "acme.test/edited.md").unlink()
    (folder / "acme.test/edited.md").symlink_to(outside / "text")
    put(folder, "NOTES.md")
    with (folder / "pages.jsonl").open("a") as index:
        for path in ("NOTES.md", "../../outside/gone.md", str(outside / "gone.md"), "\0"):
            print(json.dumps({"url": "https://acme.test/deep/gone", "title": "", "path": path}), file=index)
    before = files(outside)
    write(folder, NEW)
    assert (read(folder), files(outside), (folder / "NOTES.md").exists()) == (NEW, before, True)


@pytest.mark.parametrize(
    "held",
    [
        {"status.json": '{"status": "green"}'},
        {"pages.jsonl": ""},
        {"pages.jsonl": '{"url": "https://a.test/", "title": "A", "path": "a.md"}\n', "a.md": "mine"},
        {".gitignore": ""},
    ],
)
def test_a_folder_that_arpent_did_not_make_is_refused(tmp_path, held):
    (tmp_path / "acme").mkdir()
    for name, text in held.items():
        (tmp_path / "acme" / name).write_text(text)
    with pytest.raises(InputError, match="Move it, or give another --out"):
        prepare_output(tmp_path, [ACME])
    clear_folder(tmp_path / "acme", ACME)
    assert files(tmp_path / "acme") == {name: text.encode() for name, text in held.items()}


def test_a_harvest_is_known_without_its_status(folder):
    (folder / "status.json").unlink()
    write(folder, NEW)
    assert read(folder) == NEW


def test_a_write_that_is_killed_at_any_step_leaves_one_whole_harvest_and_is_tidied_by_the_next(
    folder, tmp_path, monkeypatch
):
    clean, copies, numbers = files(folder), [], count()

    def after_a_copy(step):
        def copy_first(path, *arguments, **options):
            copies.append(shutil.copytree(folder, tmp_path / str(next(numbers)) / "acme"))
            return step(path, *arguments, **options)

        return copy_first

    with monkeypatch.context() as patch:
        for name in ("replace", "unlink", "rmdir", "write_bytes"):
            patch.setattr(Path, name, after_a_copy(getattr(Path, name)))
        write(folder, NEW)
    seen = [read(copy) for copy in copies]
    assert seen == [OLD] * seen.count(OLD) + [NEW] * seen.count(NEW) and OLD in seen and NEW in seen
    for copy in copies:
        write(copy, OLD)
        assert files(copy) == clean


def test_a_write_that_fails_changes_nothing(folder):
    def pages():
        yield SavedPage("https://acme.test/edited", "edited", "new")
        raise OSError(28, "No space left on device")

    before = files(folder)
    for place in (folder, folder.with_name("new")):
        with pytest.raises(StorageError, match="No space"):
            write_folder(place, RESULT, pages(), llms_full=True)
    assert (files(folder), list(folder.parent.iterdir())) == (before, [folder])
