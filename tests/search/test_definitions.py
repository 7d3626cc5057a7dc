"""The names that sections define, the order that they give, and the language of a page that declares none."""

import pytest

from arpent.search.definitions import definitions_in, fit, key_of, name_asked
from arpent.search.fusion import ranked
from arpent.search.languages import language_of_text
from arpent.search.models import Place
from arpent.search.sections import sections_of

PAGE = """# Reference

Call `os.path.join` often. `--force` is risky.

## Joining paths

## `str.join(iterable)` <a id="str.join"></a>

## `join(path, *paths)` <a id="os.path.join"></a>

## `void *mem_alloc(size_t n)`

## `class Pool<T>`

## `-f, --force=LEVEL`

## 8.9. The file /etc/fstab

## `Row.lock()` is slow

## `lock()`

## Locking with `Row.lock()`

## [`lock`](other.html)

## `lock(wait)` <a id="db.Row.lock"></a>

## `lock` options

## Debug

## `DEBUG = False`

## Settings

| Name | Meaning |
|---|---|
| `max_age` | Seconds. |

- **--dry-run**: changes nothing.
"""
FIRST = {
    "os.path.join()": "join(path, *paths)",
    "path.join": "join(path, *paths)",
    "`str.join`": "str.join(iterable)",
    "list.join": None,
    "mem_alloc": "void *mem_alloc(size_t n)",
    "lock": "lock(wait)",
    "options": None,
    "Pool": "class Pool<T>",
    "--force": "-f, --force=LEVEL",
    "-f": "-f, --force=LEVEL",
    "force": None,
    "/etc/fstab": "8.9. The file /etc/fstab",
    "DEBUG": "DEBUG = False",
    "Debug": "Debug",
    "max_age": "Settings",
    "--dry-run": "Settings",
    "paths": None,
    "how to join": None,
}


def test_a_name_leads_to_the_section_that_defines_it():
    defined = [(each, part.headings[-1]) for part in sections_of(PAGE, "") for each in definitions_in(part, PAGE)]

    def first(name):
        fits = [(fit(name, each), heading) for each, heading in defined if name and each.key == key_of(name)]
        return max((pair for pair in fits if pair[0]), default=(None, None))[1]

    assert {query: first(name_asked(query)) for query in FIRST} == FIRST


def test_definitions_lead_and_a_section_with_no_vector_is_not_outvoted():
    both, wordy, defining, foreign = (Place(1, page, 0) for page in range(4))
    by_words = {both: 5.0, wordy: 9.0, defining: 1.0, foreign: 8.0}
    assert ranked(by_words, {both: 0.9}, {foreign}, {defining: (1,)}) == [defining, both, foreign, wordy]


FRENCH = "Le serveur lit les fichiers dans un dossier, et il est prêt pour une requête qui arrive sur le port. " * 2


@pytest.mark.parametrize(
    ("text", "declared", "language"),
    [
        (FRENCH, None, "fr"),
        (FRENCH, "en-US", "fr"),
        (FRENCH, "ca", "ca"),
        ("The café is open, and the door is blue. Le Monde is on the table. " * 5, None, "en"),
        ("ここでパスワードを変更できます。設定を開いてください。", None, "ja"),
        ("x = y + el.du", None, "en"),
    ],
)
def test_a_text_tells_its_language(text, declared, language):
    assert language_of_text(text, declared) == language
