"""`smallpearl lsp` under a client that others wrote. The variable SMALLPEARL names the command."""

import asyncio
import os
import random
import re
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import pytest
import pytest_lsp
from lsprotocol import converters, types
from pygls.exceptions import JsonRpcException
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

CONVERTER: Any = converters.get_converter()

LIMITS = "#DEFINE PORTION 30\nDCL most INV FIXED INIT(7);\n"

TANK = """\
MODULE(tank);
PROBLEM;
#INCLUDE 'limits.inc'
    DCL level FIXED GLOBAL;
    fill: PROC(amount FIXED, fast BIT(1)) RETURNS(FIXED) GLOBAL;
        level := level + amount;
        RETURN(most);
    END;
MODEND;
"""

PLANT = """\
MODULE(plant);
SYSTEM;
    out: StdOut;
PROBLEM;
#INCLUDE 'limits.inc'
    SPC fill PROC(amount FIXED, fast BIT(1)) RETURNS(FIXED) GLOBAL(tank);
    TYPE Node STRUCT [weight FLOAT(52), next REF Node];
    DCL nodes(3) Node;
    start: TASK MAIN;
        DCL sum FIXED;
        /* ä😀 */ sum := fill(PORTION, '1'B) + most * 2;
        nodes(1).next.weight := sum;
    END;
MODEND;
"""


def place(text: str, piece: str) -> dict[str, int]:
    """Where `piece` starts in `text`, or where the `|` in it stands."""
    lines = (text[: text.index(piece.replace("|", "")) + max(piece.find("|"), 0)]).split("\n")
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def edited(text: str, edits: list[Any]) -> str:
    def offset(position: Any) -> int:
        above = text.splitlines(keepends=True)[: position["line"]]
        return len("".join(above).encode("utf-16-le")) + 2 * int(position["character"])

    units = text.encode("utf-16-le")
    for edit in sorted(edits, key=lambda edit: -offset(edit["range"]["start"])):
        start, end = offset(edit["range"]["start"]), offset(edit["range"]["end"])
        units = units[:start] + edit["newText"].encode("utf-16-le") + units[end:]
    return units.decode("utf-16-le")


class Editor:
    """The client with a folder, speaking in file names and plain data."""

    def __init__(self, client: LanguageClient, folder: Path) -> None:
        self.client, self.folder = client, folder
        self.texts: dict[str, str] = {}
        self.registrations: list[types.Registration] = []
        client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda it: self.registrations.extend(it.registrations))

    def uri(self, name: str) -> str:
        return (self.folder / name).as_uri()

    def save(self, name: str, text: str, encoding: str = "utf-8") -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding)

    async def type(self, name: str, text: str) -> list[Any]:
        """Opens or changes a document, and gives its messages."""
        document = {"uri": self.uri(name), "version": 1, "languageId": "pearl", "text": text}
        method = "textDocument/didChange" if name in self.texts else "textDocument/didOpen"
        self.texts[name] = text
        self.client.diagnostics.pop(self.uri(name), None)
        params = {"textDocument": document, "contentChanges": [{"text": text}]}
        self.client.protocol.notify(method, CONVERTER.structure(params, types.METHOD_TO_TYPES[method][2]))
        return await self.messages(name)

    async def messages(self, name: str) -> list[Any]:
        async with asyncio.timeout(60):
            while self.uri(name) not in self.client.diagnostics:
                await asyncio.sleep(0.001)
        return [CONVERTER.unstructure(it) for it in self.client.diagnostics.pop(self.uri(name))]

    async def ask(self, what: str, name: str, piece: str = "", **more: Any) -> Any:
        method = f"textDocument/{what}"
        params = {"textDocument": {"uri": self.uri(name)}, "position": place(self.texts[name], piece)} | more
        typed = CONVERTER.structure(params, types.METHOD_TO_TYPES[method][2])
        return CONVERTER.unstructure(await self.client.protocol.send_request_async(method, typed))


@pytest_lsp.fixture(config=ClientServerConfig(server_command=[os.environ["SMALLPEARL"], "lsp"]))
async def client(lsp_client: LanguageClient) -> AsyncIterator[None]:
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
async def editor(client: LanguageClient, tmp_path: Path) -> Editor:
    """Its folder is a link, so the server must keep to the client's spelling of paths."""
    (tmp_path / "real").mkdir()
    (tmp_path / "Übung 1").symlink_to(tmp_path / "real")
    editor = Editor(client, tmp_path / "Übung 1")
    for name, text in [("limits.inc", LIMITS), ("tank.prl", TANK), ("plant.prl", PLANT)]:
        editor.save(name, text)
    capabilities = client_capabilities("visual-studio-code")
    await client.initialize_session(types.InitializeParams(capabilities, root_uri=editor.folder.as_uri()))
    assert await editor.type("plant.prl", PLANT) == []
    return editor


async def test_a_message_has_its_place_and_its_quick_fix(editor: Editor) -> None:
    text = PLANT.replace("most * 2;", "most * 2")
    [message] = await editor.type("plant.prl", text)
    assert message["code"] == "missing-token"
    assert message["range"]["start"] == place(text, "* 2|")
    [action] = await editor.ask("codeAction", "plant.prl", range=message["range"], context={"diagnostics": []})
    assert edited(text, action["edit"]["changes"][editor.uri("plant.prl")]) == PLANT


async def test_an_unsaved_change_reaches_the_importing_module(editor: Editor) -> None:
    assert await editor.type("tank.prl", TANK) == []
    editor.client.diagnostics.clear()
    await editor.type("tank.prl", TANK.replace("fast BIT(1)", "fast CLOCK"))
    while not (messages := await editor.messages("plant.prl")):
        pass
    assert [it["code"] for it in messages] == ["specification-mismatch"]
    assert messages[0]["relatedInformation"][0]["location"]["uri"] == editor.uri("tank.prl")


async def test_independent_programs_stay_apart(editor: Editor) -> None:
    editor.save("second.prl", PLANT.replace("fill", "other"))
    editor.save("old/tank.prl", TANK.replace("fast BIT(1)", "fast CLOCK"))
    editor.save("old/plant.prl", PLANT.replace("fast BIT(1)", "fast CLOCK"))
    assert await editor.type("third.prl", PLANT) == []
    found = await editor.ask("references", "plant.prl", "fill(", context={"includeDeclaration": True})
    assert {it["uri"] for it in found} == {editor.uri(it) for it in ["plant.prl", "tank.prl", "third.prl"]}


async def test_an_included_file_is_judged_as_a_part_of_its_module(editor: Editor) -> None:
    assert await editor.type("limits.inc", LIMITS) == []
    [message] = await editor.type("limits.inc", LIMITS + "DCL x Nothing;\n")
    assert message["range"]["start"] == {"line": 2, "character": 6}
    [message] = await editor.type("plant.prl", PLANT)
    assert message["range"]["start"]["line"] == place(PLANT, "#INCLUDE")["line"]


async def test_a_latin1_file_counts_its_own_bytes(editor: Editor) -> None:
    text = "MODULE(m); PROBLEM; DCL c CHAR(1) INIT('ä'); MODEND;"
    editor.save("old.prl", text, "latin-1")
    assert await editor.type("old.prl", text) == []
    assert await editor.type("new.prl", text) != []


@pytest.mark.parametrize(
    ("piece", "shown"),
    [
        ("sum :=", "sum FIXED(31)"),
        ("most *", "most INV FIXED(31) = 7"),
        ("* 2", " = 14"),
        ("+ most", "FIXED(31)"),
        ("PORTION", "FIXED(5) = 30"),
        ("'1'B", "BIT(1) = '1'B"),
        ("weight :=", "weight FLOAT(52)"),
        ("StdOut", "StdOut"),
    ],
)
async def test_hover(editor: Editor, piece: str, shown: str) -> None:
    assert f"{shown}\n" in (await editor.ask("hover", "plant.prl", piece))["contents"]["value"]


@pytest.mark.parametrize(
    ("piece", "name", "target"),
    [
        ("fill PROC", "tank.prl", "fill:"),
        ("fill(", "tank.prl", "fill:"),
        ("GLOBAL(|tank", "tank.prl", "tank"),
        ("most *", "limits.inc", "most"),
        ("PORTION", "limits.inc", "PORTION"),
        ("limits.inc", "limits.inc", ""),
        ("weight :=", "plant.prl", "weight FLOAT"),
    ],
)
async def test_definition(editor: Editor, piece: str, name: str, target: str) -> None:
    found = await editor.ask("definition", "plant.prl", piece)
    assert found["uri"] == editor.uri(name)
    assert found["range"]["start"] == place((editor.folder / name).read_text(), target)


@pytest.mark.parametrize("word", ["fill", "most", "weight", "tank", "Node", "sum", "out"])
async def test_rename_reaches_every_file(editor: Editor, word: str) -> None:
    changes = (await editor.ask("rename", "plant.prl", word, newName="fresh"))["changes"]
    for name, text in [("limits.inc", LIMITS), ("tank.prl", TANK), ("plant.prl", PLANT)]:
        assert edited(text, changes.get(editor.uri(name), [])) == re.sub(rf"\b{word}\b", "fresh", text)


@pytest.mark.parametrize(
    ("word", "new", "reason"),
    [("sum", "MAX", "reserved"), ("sum", "a b", "no name"), ("sum", "most", "clash"), ("fill", "level", "clash")],
)
async def test_rename_refuses(editor: Editor, word: str, new: str, reason: str) -> None:
    with pytest.raises(JsonRpcException, match=reason):
        await editor.ask("rename", "plant.prl", word, newName=new)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("#IFDEF TRACE\nsum := 0;\n#FIN", "dropped branch"),
        ("#DEFINE TOTAL sum\nTOTAL := 0;", "macro"),
        ('__cpp__("_sum = 0;");', "inserted C"),
        ("sum := ;", "syntax error"),
        ("#IFDEF TRACE\nfresh := 0;\n#FIN", "`fresh` in a macro or in a dropped branch"),
        ('__cpp__("int _fresh = 0;");', "`fresh` in inserted C"),
        ('#IFDEF TRACE\n__cpp__("_sum = 0;");\n#FIN', "inserted C"),
        ("#IFDEF TRACE\n#INCLUDE 'trace.inc'\n#FIN", "dropped branch"),
    ],
)
async def test_rename_leaves_no_use_behind(editor: Editor, line: str, reason: str) -> None:
    editor.save("trace.inc", "sum := 0;\n")
    await editor.type("plant.prl", PLANT.replace("    END;", f"{line}\nEND;"))
    with pytest.raises(JsonRpcException, match=reason):
        await editor.ask("rename", "plant.prl", "sum", newName="fresh")


@pytest.mark.parametrize(
    "line", ["SPC fill PROC GLOBAL(tank);", "DCL (sum, fresh) FIXED;", '__cpp__("void fill();");']
)
async def test_rename_of_an_export_heeds_modules_that_do_not_use_it(editor: Editor, line: str) -> None:
    editor.save("log.prl", f"MODULE(log);\nPROBLEM;\n#IFDEF TRACE\n{line}\n#FIN\nMODEND;\n")
    with pytest.raises(JsonRpcException, match=r"log\.prl"):
        await editor.ask("rename", "plant.prl", "fill", newName="fresh")
    assert await editor.ask("rename", "plant.prl", "sum", newName="fresh")


async def test_rename_heeds_other_users_of_an_included_file(editor: Editor) -> None:
    editor.save("reset.inc", "sum := 0;\n")
    editor.save("log.prl", "MODULE(log);\nPROBLEM;\nDCL sum FIXED;\np: PROC;\n#INCLUDE 'reset.inc'\nEND;\nMODEND;\n")
    await editor.type("plant.prl", PLANT.replace("    END;", "#INCLUDE 'reset.inc'\nEND;"))
    with pytest.raises(JsonRpcException, match=r"log\.prl` includes"):
        await editor.ask("rename", "plant.prl", "sum", newName="fresh")


async def test_a_change_on_disk_is_watched_for(editor: Editor) -> None:
    await editor.ask("documentSymbol", "plant.prl")
    [registration] = editor.registrations
    assert registration.method == types.WORKSPACE_DID_CHANGE_WATCHED_FILES
    editor.save("limits.inc", LIMITS.replace("most", "least"))
    change = types.FileEvent(editor.uri("limits.inc"), types.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([change]))
    assert [it["code"] for it in await editor.messages("plant.prl")] == ["undeclared-name"]


async def test_each_reading_of_a_mistake_is_offered(editor: Editor) -> None:
    [message] = await editor.type("plant.prl", PLANT.replace("'1'B", "'1'B & '0'B"))
    actions = await editor.ask("codeAction", "plant.prl", range=message["range"], context={"diagnostics": []})
    assert [(it["title"], it["isPreferred"]) for it in actions] == [("write `AND`", False), ("write `CAT`", False)]


async def test_symbols(editor: Editor) -> None:
    [module] = await editor.ask("documentSymbol", "plant.prl")
    assert [it["name"] for it in module["children"]] == ["out", "Node", "nodes", "start"]
    assert [it["name"] for it in module["children"][3]["children"]] == ["sum"]


@pytest.mark.parametrize(
    ("line", "typed", "offered", "absent"),
    [
        ("nodes(1).next.weight := sum;", "nodes(sum + 1).next.", {"weight", "next"}, "sum"),
        ("nodes(1).next.weight := sum;", "IF su", {"sum", "fill", "most", "THEN"}, "weight"),
        ("DCL nodes(3) Node;", "DCL nodes(3) No", {"Node"}, "sum"),
        ("out: StdOut;", "out: St", {"StdOut", "FixedRangeSignal"}, "sum"),
    ],
)
async def test_completion(editor: Editor, line: str, typed: str, offered: set[str], absent: str) -> None:
    await editor.type("plant.prl", PLANT.replace(line, typed))
    labels = {it["label"] for it in await editor.ask("completion", "plant.prl", f"{typed}|")}
    assert offered <= labels
    assert absent not in labels


async def test_signature_help_in_a_half_typed_call(editor: Editor) -> None:
    await editor.type("plant.prl", PLANT.replace("PORTION, '1'B) + most * 2;", "(1 + 2), nodes(1"))
    found = await editor.ask("signatureHelp", "plant.prl", "2), nodes(1|")
    [signature] = found["signatures"]
    start, end = signature["parameters"][found["activeParameter"]]["label"]
    assert signature["label"][start:end] == "fast BIT(1)"


async def test_formatting(editor: Editor) -> None:
    options = {"tabSize": 2, "insertSpaces": False}
    await editor.type("plant.prl", untidy := PLANT.replace("    ", " "))
    assert edited(untidy, await editor.ask("formatting", "plant.prl", options=options)) == PLANT
    await editor.type("plant.prl", untidy.replace("END;", ""))
    assert await editor.ask("formatting", "plant.prl", options=options) is None


async def test_bad_requests_do_no_harm(editor: Editor) -> None:
    with pytest.raises(JsonRpcException, match="does not offer"):
        await editor.client.protocol.send_request_async("no/such", {})
    with pytest.raises(JsonRpcException, match="invalid value"):
        cursor = types.HoverParams(types.TextDocumentIdentifier(editor.uri("plant.prl")), types.Position(0, 0))
        object.__setattr__(cursor.position, "line", -1)
        await editor.client.text_document_hover_async(cursor)
    with pytest.raises(JsonRpcException, match="cannot read"):
        await editor.ask("hover", "plant.prl", textDocument={"uri": editor.uri("gone.prl")})
    writer: Any = editor.client.protocol.writer
    writer.write(b"Content-Length: 5\r\n\r\n{oops")
    assert await editor.ask("hover", "plant.prl", position={"line": 999, "character": 999}) is None
    assert await editor.ask("hover", "plant.prl", "sum") is not None


async def test_every_request_is_answered_on_damaged_text(editor: Editor) -> None:
    """A panic would come back as an error, which the client raises."""
    dice = random.Random(1)
    for _ in range(150):
        cut = dice.randrange(len(PLANT))
        await editor.type("plant.prl", PLANT[:cut] + PLANT[cut + dice.choice([1, 5, 30, 999]) :])
        for what in ["hover", "completion", "signatureHelp", "definition", "prepareRename", "documentSymbol"]:
            await editor.ask(what, "plant.prl", f"{PLANT[:cut]}|")
        await editor.ask("references", "plant.prl", f"{PLANT[:cut]}|", context={"includeDeclaration": False})
        await editor.ask("formatting", "plant.prl", options={"tabSize": 4, "insertSpaces": True})
