"""An organisation's learned map."""

from collections.abc import Callable, Iterable

from sqlalchemy import ColumnElement, delete, select

from arpent.db.database import Database, upsert
from arpent.db.schema.docs import lessons
from arpent.harvests.models.lessons import Lesson


def read_lessons(database: Database, organisation: int, prefix: str = "") -> list[Lesson]:
    return _read(database, organisation, lessons.c.key.startswith(prefix, autoescape=True))


def find_lesson(database: Database, organisation: int, key: str) -> Lesson | None:
    return next(iter(_read(database, organisation, lessons.c.key == key)), None)


def save_lessons(database: Database, organisation: int, given: Iterable[Lesson]) -> None:
    """Stores all or none, each in place of the lesson of its key."""
    rows = {lesson.key: _row(organisation, lesson) for lesson in given}
    with database.write() as connection:
        upsert(connection, lessons, list(rows.values()), ["lesson"])


def change_lesson(database: Database, organisation: int, key: str, change: Callable[[Lesson], Lesson]) -> None:
    """Changes a lesson in one transaction, since products that run side by side share a platform's lesson."""
    query = select(lessons.c.lesson).where(lessons.c.organisation_id == organisation, lessons.c.key == key)
    with database.write() as connection:
        if stored := connection.scalar(query.with_for_update()):
            upsert(connection, lessons, [_row(organisation, change(Lesson.model_validate(stored)))], ["lesson"])


def delete_lesson(database: Database, organisation: int, key: str) -> None:
    with database.write() as connection:
        connection.execute(delete(lessons).where(lessons.c.organisation_id == organisation, lessons.c.key == key))


def _read(database: Database, organisation: int, condition: ColumnElement[bool]) -> list[Lesson]:
    query = select(lessons.c.lesson).where(lessons.c.organisation_id == organisation, condition).order_by(lessons.c.key)
    with database.read() as connection:
        return [Lesson.model_validate(stored) for stored in connection.scalars(query)]


def _row(organisation: int, lesson: Lesson) -> dict[str, object]:
    return {"organisation_id": organisation, "key": lesson.key, "lesson": lesson.model_dump(mode="json")}
