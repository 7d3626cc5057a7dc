"""Any JSON is either refused, or is lessons that a database and an export give back unchanged."""

import json
import random

from arpent.core.errors import InputError
from arpent.harvests.lessons.files import read_lesson_file
from arpent.harvests.store.lessons import read_lessons, save_lessons

ROOT = "https://a.test/docs/"
PATTERN = {"path": "toc.json", "format": "json", "urls_at": "items.*", "template": "{}"}
COMMON = {"manifest": "m", "last_verified": "2026-01-01T00:00:00Z", "hits": 1, "fail_count": 0, "catch_all": False}
LESSONS = [
    {"key": "vendor:a", "doc_root": [ROOT], "entries": {ROOT: ROOT}, "patterns": {ROOT: [PATTERN]}, **COMMON},
    {"key": "platform:a", "fingerprint": "f", "pattern": PATTERN, **COMMON},
]
ODD_VALUES = [None, True, -1, 2**70, 1.5, float("nan"), "", [], {}, [[None]], "0001-01-01T00:00:00+23:59", "9999-12-31"]
ODD_ENDINGS = ["\0", "\ud800", "\n", "é", "🍵", "\\u0000", "%00", "'", "\uffff", "x" * 600]


def varied(value, chance):
    if chance.random() < 0.04:
        has_ending = isinstance(value, str) and chance.random() < 0.7
        return value + chance.choice(ODD_ENDINGS) if has_ending else chance.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {str(varied(key, chance)): varied(inner, chance) for key, inner in value.items()}
    return [varied(inner, chance) for inner in value] if isinstance(value, list) else value


def test_any_json_is_refused_or_survives(workspace):
    chance, accepted, refused = random.Random(1), {}, 0
    for number in range(1000):
        lesson = chance.choice(LESSONS)
        data = json.dumps(varied([{**lesson, "key": f"{lesson['key']}{number}"}], chance)).encode()
        try:
            accepted |= {lesson.key: lesson for lesson in read_lesson_file(data, "lessons.json")}
        except InputError as error:
            refused += str(error).startswith("lessons.json")
    save_lessons(workspace.database, workspace.organisation, accepted.values())
    stored = read_lessons(workspace.database, workspace.organisation)
    assert {lesson.key: lesson for lesson in stored} == accepted
    exported = json.dumps([lesson.model_dump(mode="json") for lesson in stored])
    assert read_lesson_file(exported.encode(), "lessons.json") == stored
    assert len(accepted) > 200 and refused > 200
