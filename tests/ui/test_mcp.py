import asyncio
import json
import os
import sys
import threading

from mcp import Client, StdioServerParameters
from support.audits import assert_refused
from support.harvests import store_harvest
from support.jobs import manual

from arpent.core import limits
from arpent.db.workspace import open_workspace
from arpent.search.sections import count_tokens

CALL = '## Call <a id="call"></a>\n\n```python\nunpack(*args, **kwargs)\n```'
LONG = '## Unpack <a id="unpack"></a>' + "\n\nIt will unpack all that it is given." * 120


class Assistant:
    def __init__(self, client):
        self.client = client

    async def text(self, tool, *, fails=False, **arguments):
        result = await self.client.call_tool(tool, arguments)
        [block] = result.content
        assert result.is_error == fails, block.text
        assert len(block.text) < limits.REPLY_LENGTH + 500
        return block.text

    async def ask(self, tool, **arguments):
        return json.loads(await self.text(tool, **arguments))

    async def run(self, tool, **arguments):
        return await self.ask(tool, wait_seconds=600, **arguments)


async def use_documentation(assistant, site, url):
    answering = threading.Event()
    site.gate = lambda request: answering.wait(60) and None
    assert (await assistant.ask("resolve_vendor", vendor=url, wait_seconds=0))["state"] == "running"
    answering.set()
    result = await assistant.run("resolve_vendor", vendor=url)
    assert (result["state"], result["verdict"], result["pages"]) == ("done", "ok", 8)
    assert site.paths.count("/docs/topic-1") == 1
    hit = (await assistant.ask("search_docs", query="step3x7", product=url))["items"][0]
    assert "run --topic 3" in await assistant.text("read_page", url=hit["url"], offset=hit["offset"])
    del site["/docs/topic-1"]
    [refreshed] = (await assistant.run("refresh_docs", product=url))["products"]
    assert refreshed["removed"] == {"total": 1, "first": [f"{url}topic-1"]}
    assert {row["product"] for row in (await assistant.ask("list_products"))["items"]} == {url, "acme"}


async def page_through(assistant, pages):
    urls, offset = [], 0
    while offset is not None:
        reply = await assistant.ask("list_pages", product="acme", offset=offset)
        urls, offset = urls + [item["url"] for item in reply["items"]], reply["next_offset"]
    assert urls == [f"https://acme.test/{path}" for path in pages]
    parts, offset = [], "0"
    while offset != "none":
        head, _, part = (await assistant.text("read_page", url=urls[0], offset=int(offset))).partition("\n\n")
        parts, offset = [*parts, part], head.rpartition("next_offset: ")[2]
    assert len(parts) == 3 and "".join(parts) == pages["long"]


async def read_by_section(assistant):
    reply = await assistant.text("read_sections", query="unpack", product="acme", max_tokens=300)
    assert count_tokens(reply) <= 300 and "read_page: https://acme.test/code#unpack\n" in reply
    assert f"url: https://acme.test/code#call\nsection: Code > Call (en)\n\n{CALL}" in reply
    whole = await assistant.text("read_sections", query="unpack", max_tokens=3000)
    assert whole.count(LONG) == 1 and CALL in whole
    assert (await assistant.text("read_page", url="https://acme.test/code#call")).endswith(f"none\n\n{CALL}\n\n")
    assert "note: no heading" in await assistant.text("read_page", url="https://acme.test/code#lost")


async def use_audit(assistant, site, import_keywords):
    summary = await assistant.run("audit_site", site=f"{site.url}/docs/")
    first = (await assistant.ask("list_issues", site=site.url))["items"][0]
    assert summary["ok"] and first["advice"] and first["pages"] == summary["issues"][first["id"]]
    assert (await assistant.ask("list_issues", site=site.url, issue=first["id"]))["total"] == first["pages"]
    import_keywords()
    assert [gap["keyword"] for gap in (await assistant.ask("list_gaps", site=site.url))["items"]] == ["otter food"]


async def go_wrong(assistant, private):
    assert "refused_address" in await assistant.text("resolve_vendor", vendor=f"{private.url}/docs/", wait_seconds=600)
    assert "ARPENT_ALLOWED_HOSTS" in await assistant.text("audit_site", site=private.url, wait_seconds=600)
    assert private.requests == []
    assert "No harvested page" in await assistant.text("read_page", url=private.url, fails=True)
    assert "Did you mean acme" in await assistant.text("search_docs", query="a", product="acne", fails=True)
    assert "not a language" in await assistant.text("resolve_vendor", vendor=private.url, lang="?", fails=True)
    assert "is a local folder" in await assistant.text("resolve_vendor", vendor="./nowhere", fails=True)
    assert "offset" in await assistant.text("list_products", offset=-1, fails=True)


def test_an_assistant_does_both_jobs_over_stdio(web, site, arpent, tmp_path):
    url, private = manual(site, 8), web.direct()
    pages = {"long": "A paragraph of some length.\n\n" * 1500} | {f"{n}{'-long' * 30}": "Text." for n in range(130)}
    pages["code"] = f"# Code\n\n{CALL}\n\n{LONG}"
    with open_workspace() as workspace:
        store_harvest(workspace, "acme", pages)
    (tmp_path / "keywords.csv").write_text("keyword\notter food\ntopic 3\n")
    environment = os.environ | {"ARPENT_ALLOWED_HOSTS": site.name}
    server = StdioServerParameters(command=sys.executable, args=["-m", "arpent", "mcp"], env=environment, cwd=tmp_path)
    strays = []

    async def on_message(message):
        strays.extend([message] * isinstance(message, Exception))

    async def session():
        async with Client(server, message_handler=on_message) as client:
            tools = (await client.list_tools()).tools
            assert all(tool.description and tool.input_schema["properties"] for tool in tools)
            assistant = Assistant(client)
            await use_documentation(assistant, site, url)
            await page_through(assistant, pages)
            await read_by_section(assistant)
            await use_audit(assistant, site, lambda: arpent("keywords", "import", site.url, tmp_path / "keywords.csv"))
            await go_wrong(assistant, private)

    asyncio.run(session())
    assert strays == [] and not (tmp_path / "harvest").exists()


def test_without_the_extra_it_says_what_to_install(arpent, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert_refused(arpent("mcp"), "pip install 'arpent[mcp]'")
