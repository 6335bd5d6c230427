// Starts `smallpearl lsp`, and starts it anew when its settings change.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

async function restart() {
    await deactivate();
    const settings = vscode.workspace.getConfiguration("smallpearl");
    const command = settings.get("path", "smallpearl");
    const args = ["lsp", ...settings.get("arguments", [])];
    const options = { documentSelector: [{ language: "pearl" }] };
    client = new LanguageClient("smallpearl", "PEARL", { command, args }, options);
    try {
        await client.start();
    } catch {
        vscode.window.showErrorMessage(`cannot start \`${command} lsp\`; install it, or set \`smallpearl.path\``);
    }
}

/** @param {vscode.ExtensionContext} context */
async function activate(context) {
    const listener = vscode.workspace.onDidChangeConfiguration(async (change) => {
        if (change.affectsConfiguration("smallpearl")) {
            await restart();
        }
    });
    context.subscriptions.push(listener);
    await restart();
}

async function deactivate() {
    if (client?.isRunning()) {
        await client.dispose();
    }
}

module.exports = { activate, deactivate };
