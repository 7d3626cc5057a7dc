"""What the app may say: nothing that cannot be translated, and no advice that needs a terminal."""

import ast
import re

import pytest
from support.source import SOURCE, modules

from arpent.core.messages import CommandHint, Flag, Message, sentences
from arpent.core.options import FrontEnd
from arpent.harvests.models.findings import Cause
from arpent.ui.advice import app_translator, app_wordings, translate
from arpent.ui.i18n import translator
from arpent.ui.options import by_flag
from arpent.ui.web.reasons import reason_label

FOR_A_TERMINAL = re.compile(
    r"(?<![\w-])--[a-z]|ARPENT_|SSL_CERT_FILE|TMPDIR|pip install|`arpent |same command|\{setting\}"
)
# Only the operator meets it, while setting the server up.
FOR_THE_OPERATOR = {"This server does not answer to that name. To allow it, set ARPENT_PUBLIC_URL to its address."}
# What they say ends a command, or comes before the server has started.
NEVER_IN_THE_APP = (
    *("ui/cli/", "ui/mcp/", "ui/server/listening.py", "ui/server/subpath.py", "core/settings.py", "db/database.py"),
    *("db/migrate.py", "db/migrations/", "jobs/actions/database.py", "jobs/store/copying.py"),
)
SHOWN = re.compile(r"(Input|NotFound|Busy|Storage|Login|TooManyAttempts|Arpent|Option|Form)Error|HTTPException|Toast")


def calls(nodes, name):
    return [each for each in nodes if isinstance(each, ast.Call) and re.fullmatch(name, getattr(each.func, "id", ""))]


def is_english(node, names):
    """Tells words that are written in the code, and are not in a `Message`. `names` are variables that hold some."""
    match node:
        case ast.Constant(value=str(text)):
            return bool(re.search(r"[A-Za-z]{2} [a-z]{2}", text)) and not text.startswith("<")
        case ast.Name(id=name):
            return name in names
        case ast.JoinedStr(values=parts) | ast.List(elts=parts) | ast.BoolOp(values=parts):
            return any(is_english(part, names) for part in parts)
        case ast.BinOp(left=one, right=other) | ast.IfExp(body=one, orelse=other):
            return is_english(one, names) or is_english(other, names)
        case ast.Call(func=ast.Name(id="sentences" | "joined" | "both"), args=parts):
            return any(is_english(part, names) for part in parts)
    return False


def test_no_error_and_no_part_of_a_message_is_plain_english():
    found = []
    for path, nodes in modules():
        if not path.startswith(NEVER_IN_THE_APP):
            assigned = (each for each in nodes if isinstance(each, ast.Assign) and is_english(each.value, ()))
            names = {getattr(each.targets[0], "id", None) for each in assigned}
            said = [part for call in calls(nodes, SHOWN) for part in call.args]
            said += [value.value for call in calls(nodes, "Message|Plural") for value in call.keywords]
            found += [f"{path}:{part.lineno}" for part in said if is_english(part, names)]
    assert found == []


def test_the_app_has_its_own_words_for_each_message_that_needs_a_terminal():
    wordings, offered, found = app_wordings(), by_flag(FrontEnd.APP), set()
    for path, nodes in modules():
        for call in () if path.startswith(("ui/cli/", "ui/mcp/", "db/migrations/")) else calls(nodes, "Message|Plural"):
            flags = {each.arg: flag for each in call.keywords for flag in calls([each.value], "Flag")}
            lacking = [name for name, flag in flags.items() if getattr(flag.args[0], "value", None) not in offered]
            id = call.args[0].value
            for text in wordings.get(id, {"en": id}).values():
                if FOR_A_TERMINAL.search(text) or any(f"{{{name}}}" in text for name in lacking):
                    found.add(id)
    assert found == FOR_THE_OPERATOR


def test_each_wording_stands_for_a_message_in_both_languages():
    for id, wording in app_wordings().items():
        english, french = (set(re.findall(r"{\w+}", wording[lang])) for lang in ("en", "fr"))
        assert id in translator("fr").catalogue and english == french <= set(re.findall(r"{\w+}", id)), id


def test_no_label_of_a_template_needs_a_terminal():
    for path in (SOURCE / "ui/web/templates").rglob("*.html"):
        assert not FOR_A_TERMINAL.search(path.read_text("utf-8")), path.name


@pytest.mark.parametrize(
    ("lang", "written", "shown"),
    [
        ("en", Message("Raise {option}.", option=Flag("max_pages")), "Raise “Most pages to crawl”."),
        ("fr", Message("{option}", option=Flag("sitemap_only")), "«\xa0Sitemaps seulement\xa0»"),
        ("en", Message("{option} is too low.", option=Flag("max_tokens")), "“max tokens” is too low."),
        ("en", Message("ARPENT_MODEL is not set"), "this server has no language model"),
        ("en", sentences(Message("No {typed}.", typed="'--x'"), CommandHint("See `arpent keywords`.")), "No '--x'."),
    ],
)
def test_a_message_names_the_form_s_fields_and_no_command(lang, written, shown):
    assert app_translator(lang).message(written) == shown


def test_an_alert_is_worded_as_the_app_is():
    said = Message("Try again later, or raise ARPENT_PAGE_SECONDS.")
    assert (translate(said, "en"), translate(said, "fr")) == ("Try again later.", "Réessayez plus tard.")


def test_each_reason_has_its_words():
    verdicts = (SOURCE.parents[1] / "docs/harvest.md").read_text("utf-8").partition("| `verdict_reason` |")[2]
    cells = [line.split("|")[4] for line in verdicts.partition("\n\n")[0].splitlines()[2:]]
    codes = [*re.findall(r"`(\w+)`", " ".join(cells)), *Cause, *(f"pages_{cause}" for cause in Cause)]
    assert len(codes) > 80 and [code for code in codes if not reason_label(code)] == []
