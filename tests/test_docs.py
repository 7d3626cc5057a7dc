"""The manual keeps up with the product."""

import re
from pathlib import Path

import pytest
import typer

from arpent.core.settings import Settings
from arpent.ui.cli.main import app

ROOT = Path(__file__).resolve().parent.parent
README, DOCS = ROOT / "README.md", ROOT / "docs"
PAGES = {path: path.read_text(encoding="utf-8") for path in (README, ROOT / "CHANGELOG.md", *DOCS.rglob("*.md"))}
MANUAL = {path: text for path, text in PAGES.items() if path.name != "CHANGELOG.md"}

FENCED = re.compile(r"^ *(`{3,})(\w*)\n(.*?)^ *\1$", re.M | re.S)
OPTION = re.compile(r"(?<![\w-])--[a-z][\w-]*")
SETTING = re.compile(r"(?<!vars\.)ARPENT_([A-Z_]+)")


def walk(command, name=""):
    """Each command with its options. A group counts only if it does something that none of its commands does."""
    options = {option for parameter in command.params for option in parameter.opts if option.startswith("--")}
    children = getattr(command, "commands", {})
    if not children or (name and options and "list" not in children):
        yield name, options
    for word, child in children.items():
        if not child.hidden:
            yield from walk(child, f"{name} {word}".strip())


ARPENT = typer.main.get_command(app)
COMMANDS = dict(walk(ARPENT))
SHARED_OPTIONS = {"--help", *(option for parameter in ARPENT.params for option in parameter.opts)}


def sections(path):
    """The text under each heading, down to the next heading, by the anchor that GitHub gives it."""
    parts = re.split(r"^#+ (.+)\n", FENCED.sub(lambda block: block[0].replace("\n#", "\n #"), PAGES[path]), flags=re.M)
    anchors = (re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in parts[1::2])
    return dict(zip(anchors, parts[2::2], strict=True))


def links(path):
    """The label, the file and the anchor of each link within the repository."""
    found = re.findall(r"\[([^]]*)\]\((?!https?:)([^)#]*)#?([^)]*)\)", FENCED.sub("", PAGES[path]))
    return [(label, (path.parent / file).resolve() if file else path, anchor) for label, file, anchor in found]


INDEX = {label.strip("`"): (file, anchor) for label, file, anchor in links(DOCS / "cli.md") if label.startswith("`")}


def test_the_index_of_commands_has_every_command_and_no_other():
    assert set(INDEX) == set(COMMANDS)
    assert set(OPTION.findall(sections(DOCS / "cli.md")["options-of-every-command"])) >= SHARED_OPTIONS


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_stands_in_the_section_of_its_command(command):
    file, anchor = INDEX[command]
    section = sections(file)[anchor]
    assert f"arpent {command}" in section
    assert COMMANDS[command] - set(OPTION.findall(section)) == set()


def test_a_table_of_options_has_none_that_its_commands_lack():
    for file, anchor in set(INDEX.values()):
        offered = {option for name, place in INDEX.items() if place == (file, anchor) for option in COMMANDS[name]}
        assert set(re.findall(r"^\| `(--[\w-]+)", sections(file)[anchor], re.M)) - offered == set(), file.name


def test_the_examples_use_only_commands_and_options_that_exist():
    wrong = []
    for path, text in MANUAL.items():
        scripts = "\n".join(block[3] for block in FENCED.finditer(text) if block[2] in ("sh", "yaml"))
        for line in re.findall(r"(?:^ *|run: |=\S+ )arpent ([^#\n]+)", scripts, re.M):
            spellings = (line, *(line.replace(" ", f" {word} ", 1) for word in ("add", "list")), f"{line.strip()} list")
            name = next((name for typed in spellings for name in COMMANDS if f"{typed} ".startswith(f"{name} ")), None)
            unknown = set(OPTION.findall(line)) - SHARED_OPTIONS - COMMANDS.get(name, set())
            if unknown or not (name or line.startswith("--")):
                wrong.append(f"{path.name}: arpent {line}")
    assert wrong == []


def test_the_settings_page_has_every_setting_and_the_manual_no_other():
    settings = {name.upper() for name in Settings.model_fields}
    assert set(SETTING.findall(PAGES[DOCS / "settings.md"])) == settings
    assert set(SETTING.findall("\n".join(MANUAL.values()))) == settings


def test_every_link_leads_somewhere():
    broken = [
        f"{path.name}: {file.name}#{anchor}"
        for path in PAGES
        for _, file, anchor in links(path)
        if not file.exists() or (anchor and anchor not in sections(file))
    ]
    assert broken == []


def test_the_readmes_table_lists_every_page():
    listed = {ROOT / file for file in re.findall(r"\]\((docs/[^)#]+)\)", sections(README)["manual"])}
    assert listed == set(DOCS.rglob("*.md"))
