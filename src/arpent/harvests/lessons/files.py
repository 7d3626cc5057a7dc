"""A file of lessons, as `docs learned export` writes it."""

import json

from pydantic import ValidationError

from arpent.core.errors import InputError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.text import one_line
from arpent.harvests.models.lessons import Lesson


def read_lesson_file(data: bytes, name: str) -> list[Lesson]:
    way_out = CommandHint("Give a file that `arpent docs learned export` wrote.")
    try:
        entries = json.loads(data)
    except (ValueError, RecursionError) as error:
        said = Message(
            "{name} is not JSON ({cause}). Nothing was imported.", name=name, cause=one_line(str(error))[:100]
        )
        raise InputError(sentences(said, way_out)) from None
    if isinstance(entries, dict) and "key" in entries:
        entries = [entries]
    if not isinstance(entries, list):
        raise InputError(
            sentences(Message("{name} is not a list of lessons. Nothing was imported.", name=name), way_out)
        )
    lessons = []
    for number, entry in enumerate(entries, 1):
        try:
            lessons.append(Lesson.model_validate(entry))
        except ValidationError as error:
            fault = error.errors()[0]
            where = "".join(f", {part}" for part in fault["loc"][:1])
            cause = fault["msg"].removeprefix("Value error, ")
            raise InputError(
                Message(
                    "{name}, lesson {number}{where}: {cause}. Nothing was imported.",
                    name=name,
                    number=number,
                    where=where,
                    cause=cause,
                )
            ) from None
    return lessons
