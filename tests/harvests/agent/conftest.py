import os

import pytest
from support.models import ScriptedModel


@pytest.fixture
def model(proxied, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]:
        monkeypatch.delenv(name)
    scripted = ScriptedModel(proxied.direct())
    monkeypatch.setenv("ARPENT_MODEL", "openai:scripted")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{scripted.site.url}/v1")
    return scripted


@pytest.fixture
def resolve(arpent, tmp_path, quick_retries, few_probes):
    """One result for one target, and a list for several."""

    def run(*arguments):
        common = ("--json", "--max-escalation", "0", "--out", tmp_path / "out")
        results = arpent("docs", "resolve", *arguments, *common).json_lines
        return results[0] if len(results) == 1 else results

    return run


@pytest.fixture
def lessons(arpent):
    return lambda: {lesson["key"]: lesson for lesson in arpent("docs", "learned", "export").json}


@pytest.fixture
def agent_log(arpent):
    return lambda: [line for line in arpent("docs", "log").json_lines if line["stage"] == "agent"]
