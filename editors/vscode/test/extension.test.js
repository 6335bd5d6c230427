// The grammar under the engine of VS Code, and the problem matcher on the compiler's output.

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

/** @param {string} name */
const read = (name) => fs.readFileSync(path.join(__dirname, "..", name), "utf8");
const { contributes } = JSON.parse(read("package.json"));

const wasm = fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"));
const loaded = new textmate.Registry({
    onigLib: oniguruma.loadWASM(wasm).then(() => oniguruma),
    loadGrammar: async () => textmate.parseRawGrammar(read(contributes.grammars[0].path), "pearl.json"),
}).loadGrammar("source.pearl");

/**
 * The innermost scope at the start of `piece`, which stands in the last line of `text`.
 * @param {string} text
 * @param {string} piece
 */
async function scopeOf(text, piece) {
    const grammar = await loaded;
    assert.ok(grammar);
    let [state, scope] = [textmate.INITIAL, ""];
    for (const line of text.split("\n")) {
        const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
        scope = tokens.find((token) => token.endIndex > line.indexOf(piece))?.scopes.at(-1) ?? "";
        state = ruleStack;
    }
    return scope;
}

for (const [text, piece, scope] of [
    ["DECLARE x FIXED;", "DECLARE", "keyword.control"],
    ["DCL x DUR;", "DUR", "storage.type"],
    ["DCL Fixed FLOAT;", "Fixed", "variable.other"],
    ["DCL x1END FLOAT;", "END", "variable.other"],
    ["run: TASK MAIN;", "run", "entity.name.function"],
    ["f: FORMAT(A);", "FORMAT", "keyword.control"],
    ["FORMAT := 1;", "FORMAT", "variable.other"],
    ["PUT x TO y BY SKIP;", "SKIP", "support.function.format"],
    ["x := a GE b;", "GE", "keyword.operator.word"],
    ["x := 1.5E3;", "E3", "constant.numeric"],
    ["AFTER 1SEC RESUME;", "SEC", "keyword.control"],
    ["x := '0F'B4;", "B4", "constant.numeric.bit"],
    ["PUT '1'BY", "BY", "keyword.control"],
    ["x := 'it''s ! IF';", "IF", "string.quoted.single"],
    ["x := 'a'\\0D\n0A\\'b'; END", "b", "string.quoted.single"],
    ["x := 'a'\\0D\n0A\\''; END", "END", "keyword.control"],
    ["x := 'open\nEND", "END", "keyword.control"],
    ["/* a /* b */\nIF */ END", "IF", "comment.block"],
    ["/* a /* b */\nIF */ END", "END", "keyword.control"],
    ["! /* a\nEND", "END", "keyword.control"],
    ["x := a // b; ! IF", "IF", "comment.line.exclamation"],
    ["  #INCLUDE A.inc", "#", "keyword.control.directive"],
    ["  #INCLUDE A.inc", "A.", "string.unquoted"],
    ['__cpp__("a\\"!");', "!", "string.quoted.double"],
]) {
    test(`${piece} in ${JSON.stringify(text)}`, async () => {
        assert.equal(await scopeOf(text, piece), `${scope}.pearl`);
    });
}

test("the problem matcher reads a message of the compiler", (context) => {
    const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "smallpearl"));
    context.after(() => fs.rmSync(cwd, { recursive: true }));
    fs.writeFileSync(path.join(cwd, "my tank.prl"), "MODULE(m); PROBLEM;\nDCL x Level;\nMODEND;\n");
    const command = process.env.SMALLPEARL ?? "smallpearl";
    const { stderr } = spawnSync(command, ["check", "--message-format=short", "my tank.prl"], { cwd });
    const { regexp, file, line, column, severity, message } = contributes.problemMatchers[0].pattern;
    const groups = new RegExp(regexp, "m").exec(String(stderr)) ?? [];
    assert.deepEqual(
        [file, line, column, severity, message].map((group) => groups[group]),
        ["my tank.prl", "2", "7", "error", "no declaration of `Level` in scope"],
    );
});
