"""`rehome lsp`, with the capabilities that pytest-lsp has recorded of real editors."""

import ast
import asyncio
import os
import signal
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
import pytest_lsp
from conftest import ENDLESS, PATIENCE, PRINTS, SHOP, code_in_manual
from lsprotocol import types
from pygls.exceptions import JsonRpcException

EDITORS = ["neovim@v0.11.0", "neovim@v0.6.1", "emacs@v29.1", "visual-studio-code@v1.65.2"]
SUGGESTED = "Move shop::Order::shippingCost to shop::Address"


class Editor:
    """Keeps buffers, and applies edits to them as an editor would."""

    def __init__(self, shop, client):
        self.shop, self.client = shop, client
        self.buffers, self.versions = {}, {}
        self.codec, self.width = "utf-16-le", 2

    def uri(self, name):
        return (self.shop.root / name).as_uri()

    async def open(self, name, text=None):
        self.buffers[name], self.versions[name] = text or SHOP[name], 1
        item = types.TextDocumentItem(self.uri(name), "cpp", 1, self.buffers[name])
        return await self.diagnostics_after(
            self.client.text_document_did_open, types.DidOpenTextDocumentParams(item)
        )

    async def diagnostics_after(self, send, params):
        published = self.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        send(params)
        return list((await asyncio.wait_for(published, PATIENCE)).diagnostics)

    def change(self, name, text):
        self.buffers[name] = text
        self.versions[name] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[name], self.uri(name))
        whole = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [whole]))

    async def actions(self, name, first, last=None, only=None):
        span = types.Range(types.Position(first - 1, 0), types.Position(last or first - 1, 0))
        context = types.CodeActionContext([], only=only)
        params = types.CodeActionParams(types.TextDocumentIdentifier(self.uri(name)), span, context)
        return {one.title: one for one in await self.client.text_document_code_action_async(params)}

    async def choose(self, action):
        if action.command is None:
            return self.apply((await self.client.code_action_resolve_async(action)).edit)
        # lsprotocol takes an action with a command for a bare command, and makes that a string.
        command = ast.literal_eval(action.command)
        await self.execute(command["command"], *command["arguments"])

    async def execute(self, command, *arguments):
        params = types.ExecuteCommandParams(command, list(arguments))
        await self.client.workspace_execute_command_async(params)

    def text_of(self, name):
        return self.buffers.get(name, SHOP.get(name))

    def offset(self, text, position):
        lines = [*text.splitlines(keepends=True), ""]
        start = lines[position.line].encode(self.codec)[: position.character * self.width]
        return len("".join(lines[: position.line]) + start.decode(self.codec))

    def underlined(self, name, diagnostic):
        text, span = self.buffers[name], diagnostic.range
        return text[self.offset(text, span.start) : self.offset(text, span.end)]

    def apply(self, edit):
        changes = list((edit.changes or {}).items())
        for change in edit.document_changes or []:
            if isinstance(change, types.CreateFile):
                self.buffers[name_of(change.uri)] = ""
                continue
            document = change.text_document
            assert document.version == self.versions.get(name_of(document.uri))
            changes.append((document.uri, change.edits))
        for uri, edits in changes:
            text = old = self.text_of(name_of(uri))
            for one in reversed(edits):
                start, end = self.offset(old, one.range.start), self.offset(old, one.range.end)
                text = text[:start] + one.new_text + text[end:]
            self.buffers[name_of(uri)] = text
            if name_of(uri) in self.versions:
                self.change(name_of(uri), text)

    def save_all(self):
        for name, text in self.buffers.items():
            (self.shop.root / name).write_text(text)


def name_of(uri):
    return Path(unquote(urlparse(uri).path)).name


@asynccontextmanager
async def editing(shop, name=EDITORS[0], encoding=None):
    client = pytest_lsp.make_test_lsp_client()
    editor = Editor(shop, client)

    @client.feature(types.WORKSPACE_APPLY_EDIT)
    def apply_edit(params):
        editor.apply(params.edit)
        return types.ApplyWorkspaceEditResult(True)

    @client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)
    def pick(params):
        return next(one for one in params.actions if one.title == "shop::Invoice")

    capabilities = pytest_lsp.client_capabilities(name)
    if encoding:
        capabilities.general.position_encodings = [encoding]
    await client.start_io(shop.rehome, "lsp", env=shop.environment)
    greeting = await client.initialize_session(
        types.InitializeParams(capabilities, root_uri=shop.root.as_uri())
    )
    if greeting.capabilities.position_encoding == "utf-8":
        editor.codec, editor.width = "utf-8", 1
    try:
        yield editor
    finally:
        await client.shutdown_session()
        await client.stop()


@pytest.mark.parametrize("name", EDITORS)
async def test_a_suggestion_is_applied_to_unsaved_buffers(shop, name):
    before = shop.files()
    async with editing(shop, name) as editor:
        await editor.open("main.cpp")
        (diagnostic,) = await editor.open("order.cpp")
        assert editor.underlined("order.cpp", diagnostic) == "shippingCost"
        assert name_of(diagnostic.related_information[0].location.uri) == "address.h"
        unsaved = "  order.shippingCost(home); }  // 🚚"
        editor.change("main.cpp", SHOP["main.cpp"].removesuffix("}\n") + unsaved)
        await editor.choose((await editor.actions("order.cpp", 5))[SUGGESTED])
        assert editor.buffers["main.cpp"].endswith("  home.shippingCost(order.kilos()); }  // 🚚")
        assert SUGGESTED not in await editor.actions("order.cpp", 5)
    assert shop.files() == before
    editor.save_all()
    assert shop.output() == PRINTS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
async def test_diagnostics_follow_their_code_and_can_be_dismissed(shop, encoding):
    async with editing(shop, encoding=encoding) as editor:
        assert editor.codec.startswith(encoding)
        (declared,) = await editor.open("order.h")
        assert editor.underlined("order.h", declared) == "shippingCost"
        await editor.open("order.cpp")
        moved = "// 🙂\n\n" + SHOP["order.cpp"]
        (shown,) = await editor.diagnostics_after(lambda t: editor.change("order.cpp", t), moved)
        assert editor.underlined("order.cpp", shown) == "shippingCost"
        edited = moved.replace("950", "951")
        assert not await editor.diagnostics_after(lambda t: editor.change("order.cpp", t), edited)
        editor.save_all()
        saved = types.DidSaveTextDocumentParams(
            types.TextDocumentIdentifier(editor.uri("order.cpp"))
        )
        assert await editor.diagnostics_after(editor.client.text_document_did_save, saved)
        await editor.choose((await editor.actions("order.cpp", 5))["Dismiss: " + SUGGESTED])
        assert not editor.client.diagnostics[editor.uri("order.cpp")]
    assert "leaving out 1 dismissed" in shop.run("rehome suggest").stdout


async def test_a_refusal_has_its_reason_and_its_remedy_becomes_an_action(shop):
    async with editing(shop) as editor:
        await editor.open("order.cpp")
        title = "Move tax to shop::Invoice"
        with pytest.raises(JsonRpcException, match="cents_"):
            await editor.choose((await editor.actions("order.cpp", 18))[title])
        assert "cents_" in editor.client.messages[-1].message
        await editor.choose((await editor.actions("order.cpp", 18))[title + ", adding accessors"])
    assert "tax(" in editor.buffers["address.h"]
    editor.save_all()
    assert shop.output() == PRINTS


async def test_extraction_a_chosen_class_and_a_new_file(shop):
    async with editing(shop) as editor:
        await editor.open("order.cpp")
        assert not await editor.actions("order.cpp", 11, 13, only=["refactor.extract"])
        (extraction,) = (await editor.actions("order.cpp", 13, 14, ["refactor.extract"])).values()
        await editor.choose(extraction)
        with pytest.raises(JsonRpcException) as stale:
            await editor.choose(extraction)
        assert stale.value.code == -32801
        await editor.open("order.h", editor.buffers["order.h"])
        assert "extracted(" in editor.buffers["order.h"]

        text = editor.buffers["order.cpp"] + "int half(int cents) { return cents / 2; }\n"
        editor.change("order.cpp", text)
        actions = await editor.actions("order.cpp", text.count("\n"))
        await editor.choose(actions["Move half to another class..."])
        await editor.open("address.h", editor.buffers["address.h"])
        assert "half(" in editor.buffers["address.h"]

        move = {"methods": ["Order::tax"], "to_file": "tax.cpp"}
        order = {"uri": editor.uri("order.cpp"), "tool": "move", "arguments": move}
        await editor.execute("rehome.edit", order)
        assert "Order::tax" in editor.buffers["tax.cpp"]
        assert not (shop.root / "tax.cpp").exists()
    editor.save_all()
    assert shop.output() == PRINTS


async def test_each_function_has_its_own_actions(shop):
    text = """struct T { int n; };
struct U { int n; };
int fa(T t) { return t.n; } int fb(U u) {
  return u.n; }
namespace v1 { struct Impl { int run() { return 1; } }; }
namespace v2 { struct Impl { int run() { return 2; } }; }
int all = fa({}) + fb({});
"""
    async with editing(shop) as editor:
        await editor.open("odd.cpp", text)
        assert not await editor.actions("odd.cpp", 7)
        await editor.choose((await editor.actions("odd.cpp", 6))["Make run a free function"])
        assert "struct Impl { int run() { return 1; } };" in editor.buffers["odd.cpp"]
        assert "int run" in editor.buffers["odd.cpp"].split("namespace v2")[1]
        editor.change("odd.cpp", text)
        await editor.choose((await editor.actions("odd.cpp", 4))["Move fb to U"])
        assert "fa({})" in editor.buffers["odd.cpp"] and ".fb()" in editor.buffers["odd.cpp"]
        editor.change("odd.cpp", text.replace("fa(T", "fa(U"))
        assert "Move fa to U" in await editor.actions("odd.cpp", 3)


async def test_no_edit_is_sent_for_a_text_that_the_server_cannot_know(shop):
    async def refusal():
        action = (await editor.actions("order.cpp", 12))["Make total a free function"]
        with pytest.raises(JsonRpcException) as refused:
            await editor.choose(action)
        return refused.value.message

    async with editing(shop) as editor:
        await editor.open("order.cpp")
        await editor.choose((await editor.actions("order.cpp", 5))[SUGGESTED])
        editor.change("order.cpp", SHOP["order.cpp"])
        assert "address.h has an earlier edit that is not saved" in await refusal()
    for mark, words in [("\r", "carriage return"), ("\ufffd", "not UTF-8")]:
        async with editing(shop) as editor:
            text = SHOP["order.cpp"].replace("sum += shipping", f"/*{mark}*/ sum += shipping")
            await editor.open("order.cpp", text)
            with pytest.raises(JsonRpcException, match=words):
                await editor.choose((await editor.actions("order.cpp", 5))[SUGGESTED])


def start(raw, shop, text):
    server = raw("lsp")
    server.ask("initialize", {"capabilities": {}, "rootUri": shop.root.as_uri()})
    uri = (shop.root / "order.cpp").as_uri()
    server.send("textDocument/didOpen", {"textDocument": {"uri": uri, "version": 1, "text": text}})
    return server, uri


def extraction_in(uri, **more):
    arguments = {"lines": "order.cpp:13-14", "name": "addFees"}
    order = {"uri": uri, "tool": "extract", "arguments": arguments}
    return {"command": "rehome.edit", "arguments": [order], **more}


def test_while_a_parse_runs_actions_are_listed_and_an_edit_can_be_cancelled(raw, shop):
    server, uri = start(raw, shop, SHOP["order.cpp"] + ENDLESS)
    at = {"line": 4, "character": 0}
    listing = {"textDocument": {"uri": uri}, "range": {"start": at, "end": at}}
    actions = server.ask("textDocument/codeAction", listing)["result"]
    assert actions[0]["title"] == "Move shippingCost to shop::Address"

    for cancel in [
        ("$/cancelRequest", {"id": 7}),
        ("window/workDoneProgress/cancel", {"token": "bar"}),
    ]:
        server.send("workspace/executeCommand", extraction_in(uri, workDoneToken="bar"), id=7)
        assert server.next()["params"]["value"]["kind"] == "begin"
        server.send(*cancel)
        server.next(lambda message: message["params"]["value"]["kind"] == "end")
        assert server.next()["error"]["code"] == -32800

    # The diagnostics are still waiting for their parse, which now crashes.
    os.kill(server.await_parse(), signal.SIGKILL)
    assert "could not be parsed" in server.next()["params"]["message"]
    assert server.next()["params"]["diagnostics"] == []
    assert server.ask("shutdown")["result"] is None
    server.send("exit")
    assert server.process.wait(PATIENCE) == 0


def test_typing_during_verification_drops_the_edit(raw, shop):
    server, uri = start(raw, shop, SHOP["order.cpp"])
    server.process.send_signal(signal.SIGSTOP)
    server.send("workspace/executeCommand", extraction_in(uri), id=7)
    change = {"textDocument": {"uri": uri, "version": 2}, "contentChanges": [{"text": "int a;"}]}
    server.send("textDocument/didChange", change)
    server.process.send_signal(signal.SIGCONT)
    assert "error" in server.next(lambda message: "id" in message)


def test_bad_messages_and_files_outside_the_project(raw, shop):
    server = raw("lsp")
    assert server.ask("shutdown")["error"]["code"] == -32002
    server.ask("initialize", {"capabilities": None, "rootUri": shop.root.as_uri()})
    for junk in [b"Content-Length: many\r\n\r\n", b'Content-Length: 3\r\n\r\n{"id": 1}']:
        server.write(junk)
        assert server.next()["error"]["code"] == -32700
    assert server.ask("textDocument/hover")["error"]["code"] == -32601
    assert server.ask("textDocument/codeAction")["error"]["code"] == -32602
    server.send("textDocument/didChange", {"textDocument": 3})
    for uri in [(shop.root.parent / "outside.cpp").as_uri(), "untitled:1"]:
        document = {"uri": uri, "version": 1, "text": "int f() { return 1; }"}
        server.send("textDocument/didOpen", {"textDocument": document})
        assert server.ask("textDocument/codeAction", {"textDocument": document})["result"] == []
    assert not (shop.root.parent / ".rehome").exists()
    server.send("exit")
    assert server.process.wait(PATIENCE) == 1


def test_in_neovim_beside_clangd(shop):
    settings = shop.root.parent / "init.lua"
    settings.write_text("".join(code_in_manual("editors.md", "lua")))
    script = Path(__file__).with_name("neovim.lua")
    result = subprocess.run(
        [os.environ["NEOVIM"], "--headless", "-n", "-u", settings, "-l", script],
        cwd=shop.root,
        env=shop.environment,
        capture_output=True,
        text=True,
        timeout=5 * PATIENCE,
    )
    assert result.returncode == 0, result.stderr
    files = shop.files()
    assert b"shippingCost" in files["address.h"] and b"addFees" in files["order.h"]
    assert b"Order::tax" in files["tax.cpp"]
    assert shop.output() == PRINTS
