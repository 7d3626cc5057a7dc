"""List, import and forget the lessons of the learned map."""

from pathlib import Path

from arpent.core.errors import NotFoundError
from arpent.core.files import read_given
from arpent.core.messages import CommandHint, Message, sentences
from arpent.db.workspace import Workspace
from arpent.harvests.lessons.files import read_lesson_file
from arpent.harvests.models.lessons import Lesson
from arpent.harvests.store.lessons import delete_lesson, read_lessons, save_lessons


def list_lessons(workspace: Workspace) -> list[Lesson]:
    return read_lessons(workspace.database, workspace.organisation)


def import_lessons(workspace: Workspace, path: Path) -> int:
    """Stores all the lessons of a file or none, each in place of the lesson of its key. Gives their number."""
    lessons = read_lesson_file(read_given(path), path.name)
    save_lessons(workspace.database, workspace.organisation, lessons)
    return len({lesson.key for lesson in lessons})


def forget_lesson(workspace: Workspace, name: str) -> str:
    """Deletes a lesson by its key, or by the vendor's name or domain. Gives the key."""
    from arpent.harvests.vendor.names import vendor_key

    text, lessons = name.strip().lower(), list_lessons(workspace)
    keys = (name, f"vendor:{text}", f"vendor:{vendor_key(name)}", f"platform:{text}")
    found = [lesson.key for key in keys for lesson in lessons if lesson.key == key]
    found += [lesson.key for lesson in lessons if lesson.domain == text.removeprefix("www.")]
    if not found:
        message = Message("There is no lesson named {name}.", name=repr(name))
        raise NotFoundError(sentences(message, CommandHint("`arpent docs learned` lists them.")))
    delete_lesson(workspace.database, workspace.organisation, found[0])
    return found[0]
