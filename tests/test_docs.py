"""The manual keeps up with the product."""

import re
from pathlib import Path

import typer

from arpent.core.settings import Settings
from arpent.ui.cli.main import app

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}
MANUAL = "\n".join(PAGES.values())


def commands(command, path="arpent"):
    yield path, command
    for name, child in getattr(command, "commands", {}).items():
        if not child.hidden:
            yield from commands(child, f"{path} {name}")


def anchors(text):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"^#+ (.+)", text, re.M)}


def test_it_names_every_setting_and_no_other():
    named = set(re.findall(r"(?<!vars\.)ARPENT_([A-Z_]+)", MANUAL))
    assert named == {name.upper() for name in Settings.model_fields}


def test_it_names_every_command_and_option():
    missing = []
    for path, command in commands(typer.main.get_command(app)):
        parent, _, name = path.rpartition(" ")
        if not re.search(rf"{parent.split()[-1] if parent else ''}[^\n]*\b{name}\b", MANUAL):
            missing.append(path)
        options = (option for parameter in command.params for option in parameter.opts if option.startswith("--"))
        missing += [f"{path} {option}" for option in options if not re.search(rf"{option}(?![\w-])", MANUAL)]
    assert missing == []


def test_its_links_lead_somewhere_and_the_readme_lists_every_page():
    broken = []
    for path, text in PAGES.items():
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.S)
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = (path.parent / file).resolve() if file else path
            if not target.exists() or (anchor and anchor not in anchors(PAGES[target])):
                broken.append(f"{path.name}: {file}#{anchor}")
    assert broken == []
    assert [
        path.name for path in ROOT.glob("docs/*.md") if f"(docs/{path.name})" not in PAGES[ROOT / "README.md"]
    ] == []
