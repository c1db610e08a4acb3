"""`qt mcp` as a process, with the SDK's own client on both protocol revisions."""

import json
import os

import anyio
import jsonschema
import mcp
import pytest

from qingtian_adapters.mcp.tools import QUERY_TOOL
from tests.samples import LAST_NIGHT, ON_THE_15TH, QT, ROOT, write

REVISIONS = {"2026-07-28": {}, "2025-11-25": {"mode": "legacy"}}


def served(arguments, talk, revision="2026-07-28", now=("--now", ON_THE_15TH), **environment):
    parameters = mcp.StdioServerParameters(
        command=QT[0],
        args=[*QT[1:], "mcp", *now, *map(str, arguments)],
        env={**os.environ, **environment},
        cwd=ROOT,
    )

    async def session():
        with anyio.fail_after(120):
            async with mcp.Client(parameters, **REVISIONS[revision]) as client:
                assert client.protocol_version == revision
                await talk(client)

    anyio.run(session)


async def ask(client, question=LAST_NIGHT, **arguments):
    result = await client.call_tool(QUERY_TOOL, {"query": question, **arguments})
    answer = result.structured_content
    jsonschema.validate(answer, json.loads((ROOT / "contracts/answer.schema.json").read_bytes()))
    assert json.loads(result.content[0].text) == answer
    assert result.is_error == (answer["status"] in ("failed", "refused"))
    return answer


@pytest.mark.parametrize("revision", REVISIONS)
def test_a_whole_conversation(nas, revision):
    async def talk(client):
        tools = [tool.model_dump(by_alias=True, exclude_none=True) for tool in (await client.list_tools()).tools]
        assert tools == json.loads((ROOT / "contracts/tools.json").read_bytes())["tools"]
        for rules in (client.instructions[:512], tools[0]["description"]):
            assert all(rule in rules for rule in ("quoted items only", "no_match", "own memory", "never that there is"))

        assert (await ask(client))["fallback"]["status"] == "found"
        write(nas, {"new/2026-09-14 \udcb4\udcf3.md": "刚写的"})
        assert (await ask(client))["items"][0]["text"] == "刚写的"
        assert (await ask(client, max_items="many"))["error"]["code"] == "invalid_argument"
        assert (await client.call_tool(QUERY_TOOL)).is_error
        with pytest.raises(mcp.MCPError, match="no tool"):
            await client.call_tool("write_file", {})
        nas.rename(nas.with_name("elsewhere"))
        failed = await ask(client)
        assert failed["error"]["code"] == "store_missing"
        assert str(nas.parent) not in json.dumps(failed)

    served(["--from", nas], talk, revision, LC_ALL="C", PYTHONIOENCODING="cp1252", PYTHONUTF8="0")


@pytest.mark.parametrize("revision", REVISIONS)
def test_verify_compare_search_and_fetch(nas, revision, qt):
    long_text = "# 2026-09-01\n\n" + "很长的一行。" * 3000 + "\n" + "一行记录\n" * 3000

    async def call(client, tool, **arguments):
        result = await client.call_tool(tool, arguments)
        assert json.loads(result.content[0].text) == result.structured_content or result.is_error
        return result

    async def talk(client):
        for tool, schema, arguments in (
            ("qingtian_memory_verify", "verification", {"claims": ["更换温度探头"], "when": "9月12日"}),
            ("qingtian_memory_compare", "comparison", {"baseline": "2026-09-12", "candidate": "今天"}),
        ):
            reply = (await call(client, tool, **arguments)).structured_content
            jsonschema.validate(reply, json.loads((ROOT / f"contracts/{schema}.schema.json").read_bytes()))
            assert reply["status"] == "found"
            assert qt.json("audit", "show", reply["receipt"])["admission"]["operation"] == tool.rpartition("_")[2]

        first = (await call(client, "search", query="温度探头")).structured_content["results"][0]
        assert (first["title"], "/memory" in first["url"]) == (
            "2026-09-12 · nas/2026/2026-09-12-kiln.md · 下一步",
            True,
        )
        assert (await call(client, "fetch", id=first["id"])).structured_content["text"].endswith("更换温度探头")
        for nothing in ("zebra", "昨晚"):
            assert (await call(client, "search", query=nothing)).structured_content == {"results": []}
        for bad in ("../etc/passwd", "s" + "0" * 16):
            assert (await call(client, "fetch", id=bad)).is_error

        write(nas, {"long.md": long_text})
        pages, following = [], (await ask(client, "2026-09-01"))["sources"][0]["id"]
        while following:
            pages.append((await call(client, "fetch", id=following)).structured_content)
            following = pages[-1]["metadata"].get("next")
        assert (len(pages) > 2, "".join(page["text"] for page in pages) + "\n") == (True, long_text)
        write(nas, {"long.md": long_text + "edited", "locked.docx": "unreadable"})
        assert "changed" in (await call(client, "fetch", id=pages[1]["id"])).content[0].text

        assert "partial" in (await call(client, "search", query="温度探头")).structured_content["results"][0]["title"]
        failure = await call(client, "search", query="zebra")
        assert (failure.is_error, failure.structured_content) == (True, None)

    served(["--from", nas], talk, revision)


def test_stores_and_credentials_change_under_a_running_server(nas, qt, home):
    async def talk(client):
        assert (await ask(client))["error"]["code"] == "no_store"
        qt("store", "add", nas)
        assert (await ask(client))["status"] == "no_match"
        qt("store", "remove", "nas")
        assert (await ask(client))["error"]["code"] == "no_store"
        (home / "credentials.json").write_text('{"format": 1, "credentials": [{"name": "local", "revoked": true}]}')
        assert (await ask(client))["error"]["code"] == "unauthenticated"

    served([], talk)


def test_a_first_start_on_many_files_answers_the_handshake_at_once_and_never_a_false_no_match(tmp_path, qt):
    store = write(tmp_path / "many", {f"{n // 100}/note-{n}.md": "# 2020-01-01\n\n记录" for n in range(3000)})
    os.utime(write(store, {"oldest.md": "# 2026-09-14\n\n找到了"}) / "oldest.md", (0, 0))

    async def talk(client):
        assert not any(call["outcome"] for call in qt.json("audit", "list")["calls"]), "indexing came first"
        while (answer := await ask(client))["status"] != "found":
            assert answer["gaps"][0]["code"] == "indexing"
        assert "找到了" in answer["items"][0]["text"]

    served(["--from", store], talk)


def test_every_tool_has_all_four_hints_and_portable_schemas():
    for tool in json.loads((ROOT / "contracts/tools.json").read_bytes())["tools"]:
        hints = {"readOnlyHint": True, "idempotentHint": True, "destructiveHint": False, "openWorldHint": False}
        assert tool["annotations"].items() >= hints.items()
        assert len(tool["description"]) <= 2048
        for schema in (tool["inputSchema"], tool["outputSchema"]):
            jsonschema.Draft202012Validator.check_schema(schema)
            assert schema["type"] == "object"
            assert not any(word in json.dumps(schema) for word in ("$ref", "$schema", "anyOf", "oneOf", "null"))
