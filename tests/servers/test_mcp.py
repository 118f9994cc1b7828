"""`rehome mcp`, with the official client and with raw messages."""

import json
import os
import signal
from contextlib import asynccontextmanager

import pytest
from conftest import ENDLESS, PATIENCE, PRINTS, code_in_manual
from mcp import Client, StdioServerParameters

MOVE = {"methods": ["Order::shippingCost"], "to": "Address"}
META = "io.modelcontextprotocol/"


@asynccontextmanager
async def connect(shop, mode="auto"):
    server = StdioServerParameters(
        command=shop.rehome, args=["mcp", str(shop.root)], env=shop.environment
    )
    async with Client(server, mode=mode) as client:
        yield client


async def call(client, tool, fails=False, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error == fails, result.content[0].text
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


@pytest.mark.parametrize("mode, version", [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
async def test_from_a_briefing_to_an_undo(shop, mode, version):
    before = shop.files()
    async with connect(shop, mode) as client:
        assert client.protocol_version == version
        tools = (await client.list_tools()).tools
        writers = {tool.name for tool in tools if not tool.annotations.read_only_hint}
        assert writers == {"apply", "undo"}
        briefing = (await call(client, "review", scope=["Order"]))["briefings"][0]
        assert "shippingCost" in briefing["candidates"] and '{"moves"' not in briefing["text"]

        steps = []

        async def note(progress, total, message):
            steps.append(progress)

        preview = (await client.call_tool("move", MOVE, progress_callback=note)).structured_content
        assert len(steps) > 1 and steps == sorted(set(steps))
        assert "+  sum += to.shippingCost(" in preview["diff"]
        assert shop.files() == before
        assert (await call(client, "apply", id=preview["id"]))["files"] == preview["files"]
        assert b"shippingCost" in shop.files()["address.h"]
        assert shop.output() == PRINTS
        assert "shippingCost" in (await call(client, "undo"))["description"]
    assert shop.files() == before


async def test_a_preview_outlasts_the_server_but_no_change(shop):
    async with connect(shop) as client:
        plan = (await call(client, "extract", lines="order.cpp:13-14", name="addFees"))["id"]
    (shop.root / "new.cpp").write_text("int more;\n")
    before = shop.files()
    async with connect(shop) as client:
        refusal = (await call(client, "apply", fails=True, id=plan))["refusals"][0]
        assert (refusal["code"], refusal["file"]) == ("file-changed", "new.cpp")
        assert shop.files() == before
        (shop.root / "new.cpp").unlink()
        await call(client, "apply", fails=True, id=plan, name="other")
        await call(client, "apply", id=plan)
        await call(client, "apply", fails=True, id=plan)
    assert shop.output() == PRINTS


async def test_apply_repeats_what_its_preview_assumed(shop):
    (shop.root / "leash.cpp").write_text(
        "struct Dog { int age = 0; };\n"
        "struct Leash { int years(Dog* dog) { return dog ? dog->age : 0; } };\n"
        "int walk(Leash& leash, Dog* dog) { return leash.years(dog); }\n"
    )
    async with connect(shop) as client:
        preview = await call(client, "move", methods=["years"], to="Dog", assume_nonnull=True)
        assert preview["assumptions"]
        applied = await call(client, "apply", id=preview["id"])
        assert applied["assumptions"] == preview["assumptions"]


async def test_suggestions_remedies_and_new_classes(shop):
    async with connect(shop) as client:
        ranking = (await call(client, "metrics", sort="lines", limit=1))["ranking"]
        assert [one["name"] for one in ranking] == ["shop::Order"]
        (suggestion,) = (await call(client, "suggest", scope="Order"))["suggestions"]
        assert (await call(client, "explain", method=suggestion["method"]))["suggested"]
        assert not (await call(client, "apply", id=suggestion["id"], diff=True))["written"]
        assert (await call(client, "apply", id=suggestion["id"]))["written"]

        tax = {"methods": ["Order::tax"], "to": "Invoice"}
        refusal = (await call(client, "move", fails=True, **tax))["refusals"][0]
        assert "`widen` accessor" in refusal["remedy"]
        await call(client, "move", **tax, widen="accessor")
        await call(client, "inline", method="Order::kilos", keep_forwarder=True)

        members = ["Address::isLocker", "Address::locker_"]
        preview = await call(client, "move", methods=members, to="Locker", create=True)
        assert "locker.h" in (await call(client, "apply", id=preview["id"]))["files"]
    assert shop.output() == PRINTS


async def test_a_wrong_call_says_what_is_right_and_stays_under_the_root(shop):
    (shop.root.parent / "outside.cpp").write_text("int outside() { return 1; }\n")
    before = shop.files()
    wrong = [
        ("move", {**MOVE, "methods": ["Order::shipingCost"]}, "shop::Order::shippingCost"),
        ("move", {**MOVE, "to": "Adress"}, "shop::Address"),
        ("move", {"to": "Address"}, "needs 'methods'"),
        ("move", {**MOVE, "widen": "all"}, "accessor, friend or public"),
        ("move", {**MOVE, "create": "yes"}, "true or false"),
        ("move", {"methods": ["Order::total"], "to_file": "../new.cpp"}, "under the root"),
        ("move", {**MOVE, "extra_arg": ["-include../outside.cpp"]}, "not allowed"),
        ("apply", {"id": "3f9a1c", "test": "touch ran"}, "no argument 'test'"),
        ("apply", {"id": ["3f9a1c", "--test=touch ran"]}, "is no name"),
        ("apply", {"id": "plan-0"}, "Make the preview again"),
        ("suggest", {"scope": ["../outside.cpp"]}, "outside the project"),
        ("show", {"what": ["../outside.cpp"]}, "has no file"),
        ("show", {"what": ["secret.cpp"]}, "excluded"),
        ("show", {"what": ["Ordr"]}, "shop::Order"),
        ("undo", {}, "nothing to undo"),
    ]
    async with connect(shop) as client:
        for tool, arguments, words in wrong:
            result = await call(client, tool, fails=True, **arguments)
            assert words in result["error"] + result["remedy"]
    assert shop.files() == before


async def test_pages_add_up_to_the_whole(shop):
    lines = [f"int variable{number};" for number in range(4000)]
    (shop.root / "long.cpp").write_text("\n".join(lines) + "\n")
    async with connect(shop) as client:
        count = (await call(client, "show", what="long.cpp"))["pages"]
        pages = [await call(client, "show", what="long.cpp", page=n + 1) for n in range(count)]
        await call(client, "show", fails=True, what="long.cpp", page=count + 1)
        tail = await call(client, "show", what=f"long.cpp:{len(lines)}-{len(lines) + 50}")
    assert tail["source"].splitlines()[-1].endswith(lines[-1])
    assert count > 2
    shown = "".join(page["source"] for page in pages).splitlines()[1:]
    assert [line.split("| ")[1] for line in shown] == lines


async def test_check_and_the_manuals_hook_see_an_edit(shop):
    order = shop.root / "order.cpp"
    envious = order.read_text()
    order.write_text(envious[: envious.index("/* ")] + envious[envious.index("int Order::total") :])
    shop.run("git init && git add . && git -c user.name=a -c user.email=a@b commit -m start")
    settings = json.loads(code_in_manual("agents.md", "json")[-1])
    hook = settings["hooks"]["PostToolUse"][0]["hooks"][0]["command"]
    assert shop.run(hook).returncode == 0
    order.write_text(envious)
    told = shop.run(hook)
    assert told.returncode == 2 and "shippingCost" in told.stderr
    async with connect(shop) as client:
        (finding,) = (await call(client, "check"))["suggestions"]
    assert finding["change"] == "introduced"


def test_bad_messages_get_errors_and_the_server_goes_on(raw):
    server = raw("mcp")
    for text, code in [
        (b"not json", -32700),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "\xff\\ud83d"}', -32601),
        (b"[" * 100_000, -32700),
        (b"[]", -32600),
        (b'{"jsonrpc": "2.0", "id": 1}', -32600),
        (b'{"jsonrpc": "2.0", "id": {}, "method": "ping"}', -32600),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "dance"}', -32601),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": 3}', -32602),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": 3}}', -32602),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "rm"}}', -32602),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "server/discover"}', -32602),
    ]:
        server.send_bytes(text)
        assert server.next()["error"]["code"] == code, text[:80]
    meta = {META + "protocolVersion": "1999-01-01", META + "clientCapabilities": {}}
    error = server.ask("tools/list", {"_meta": meta})["error"]
    assert error["code"] == -32022 and "2026-07-28" in error["data"]["supported"]
    # Some clients discover first, and then start a session of the older kind.
    meta[META + "protocolVersion"] = "2026-07-28"
    assert server.ask("server/discover", {"_meta": meta})["result"]["resultType"] == "complete"
    for asked, given in [("2025-06-18", "2025-06-18"), ("1999-01-01", "2025-11-25")]:
        greeting = server.ask("initialize", {"protocolVersion": asked})["result"]
        assert greeting["protocolVersion"] == given

    server.send("tools/call", {"name": "show", "arguments": {"what": "Invoice"}}, id=2)
    server.process.stdin.close()
    assert "due" in server.next()["result"]["structuredContent"]["source"]
    assert server.process.wait(PATIENCE) == 0


def start_endless_call(server, shop):
    (shop.root / "endless.cpp").write_text(ENDLESS + "struct Slow { int f() { return 1; } };\n")
    params = {"name": "suggest", "arguments": {"scope": "Slow"}, "_meta": {"progressToken": 1}}
    server.send("tools/call", params, id="slow")
    server.next(lambda message: message["method"] == "notifications/progress")


def test_a_cancelled_call_ends_and_gets_no_answer(raw, shop):
    server = raw("mcp")
    start_endless_call(server, shop)
    assert server.ask("ping")["result"] == {}
    server.send("notifications/cancelled", {"requestId": "slow"})
    server.send("tools/call", {"name": "show", "arguments": {"what": "Invoice"}}, id="next")
    assert server.next(lambda message: "id" in message)["id"] == "next"
    assert server.descendants() == []


def test_a_crash_or_a_time_budget_ends_only_its_call(raw, shop):
    def failure_of(server):
        result = server.next(lambda message: "id" in message)["result"]
        assert result["isError"] and server.ask("ping")["result"] == {}
        return result["structuredContent"]["error"]

    server = raw("mcp")
    start_endless_call(server, shop)
    os.kill(server.descendants()[0], signal.SIGKILL)
    assert "was killed" in failure_of(server)
    server = raw("mcp", "--time-budget=0.5")
    start_endless_call(server, shop)
    assert "ran out of time" in failure_of(server)
