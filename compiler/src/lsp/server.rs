//! The protocol: which message leads to which function.

use super::places::{self, path_of};
use super::snapshot::Snapshot;
use super::workspace::Workspace;
use super::{Answer, completion, hover, log, messages, navigation, outline, rename, signature};
use crate::formatter;
use frontend::analysis::Options;
use frontend::source::Span;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

type Outcome = Result<Value, (ErrorCode, String)>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    New,
    Running,
    ShutDown,
}

/// The state of one connection.
pub struct Server {
    phase: Phase,
    workspace: Workspace,
    /// The documents whose messages are still to be taken back.
    closed: Vec<Uri>,
    /// Whether the client watches files on request, and has not been asked yet.
    can_watch: bool,
    /// The requests that are still to be sent.
    requests: Vec<Request>,
}

fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::FULL, "save": true },
        "codeActionProvider": { "codeActionKinds": [CodeActionKind::QUICKFIX] },
        "completionProvider": { "triggerCharacters": ["."] },
        "definitionProvider": true,
        "documentFormattingProvider": true,
        "documentSymbolProvider": true,
        "hoverProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
    })
}

/// Asks the client to tell of changes to sources on disk.
fn watch_request() -> Request {
    let registration = json!({
        "id": "sources",
        "method": notice::DidChangeWatchedFiles::METHOD,
        "registerOptions": { "watchers": [{ "globPattern": "**/*.{prl,PRL,inc,INC}" }] },
    });
    Request::new(
        0.into(),
        request::RegisterCapability::METHOD.into(),
        json!({ "registrations": [registration] }),
    )
}

/// Calls `answer` with the parameters of a request, if they have its form.
fn with<P: DeserializeOwned, R: Serialize>(params: Value, answer: impl FnOnce(P) -> Answer<R>) -> Outcome {
    let params =
        serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
    answer(params).map(|result| json!(result)).map_err(|reason| (ErrorCode::RequestFailed, reason))
}

/// A bug that one text brings to light must not take the editor's support for all others away.
fn surviving<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

impl Server {
    pub fn new(options: Options) -> Self {
        Server {
            phase: Phase::New,
            workspace: Workspace::new(options),
            closed: Vec::new(),
            can_watch: false,
            requests: Vec::new(),
        }
    }

    pub fn is_shut_down(&self) -> bool {
        self.phase == Phase::ShutDown
    }

    pub fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let bug =
            || Err((ErrorCode::InternalError, "this is a bug in smallpearl; please report it".to_owned()));
        match surviving(|| self.dispatch(&method, params)).unwrap_or_else(bug) {
            Ok(result) => Response::new_ok(id, result),
            Err((code, text)) => Response::new_err(id, code as i32, text),
        }
    }

    fn dispatch(&mut self, method: &str, params: Value) -> Outcome {
        match (self.phase, method) {
            (Phase::New, request::Initialize::METHOD) => Ok(self.initialize(&params)),
            (Phase::New, _) => Err((ErrorCode::ServerNotInitialized, "send `initialize` first".to_owned())),
            (Phase::ShutDown, _) => Err((ErrorCode::InvalidRequest, "the server is shut down".to_owned())),
            (_, request::Shutdown::METHOD) => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (_, request::HoverRequest::METHOD) => self.at_cursor(params, hover::hover),
            (_, request::Completion::METHOD) => self.at_cursor(params, completion::complete),
            (_, request::SignatureHelpRequest::METHOD) => self.at_cursor(params, signature::help),
            (_, request::GotoDefinition::METHOD) => self.at_cursor(params, navigation::definition),
            (_, request::PrepareRenameRequest::METHOD) => self.at_cursor(params, rename::prepare),
            (_, request::References::METHOD) => with(params, |it: ReferenceParams| {
                let (snapshot, cursor) = self.cursor(&it.text_document_position)?;
                Ok(navigation::references(
                    &mut self.workspace,
                    &snapshot,
                    cursor,
                    it.context.include_declaration,
                ))
            }),
            (_, request::Rename::METHOD) => with(params, |it: RenameParams| {
                let (snapshot, cursor) = self.cursor(&it.text_document_position)?;
                rename::rename(&mut self.workspace, &snapshot, cursor, &it.new_name)
            }),
            (_, request::DocumentSymbolRequest::METHOD) => with(params, |it: DocumentSymbolParams| {
                Ok(outline::symbols(&*self.snapshot(&it.text_document)?))
            }),
            (_, request::CodeActionRequest::METHOD) => with(params, |it: CodeActionParams| {
                Ok(messages::quick_fixes(&*self.snapshot(&it.text_document)?, it.range))
            }),
            (_, request::Formatting::METHOD) => with(params, |it: DocumentFormattingParams| {
                let snapshot = self.snapshot(&it.text_document)?;
                let file = snapshot.sources.file(snapshot.file);
                let text = formatter::format(file, &self.workspace.options().parse).ok();
                Ok(text.map(|text| places::edits_to(file, &text)))
            }),
            _ => Err((ErrorCode::MethodNotFound, format!("the server does not offer `{method}`"))),
        }
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let folders = params["workspaceFolders"].as_array().into_iter().flatten().map(|it| &it["uri"]);
        let uris = folders.chain([&params["rootUri"]]).filter_map(|uri| uri.as_str()?.parse().ok());
        uris.for_each(|uri| self.workspace.add_root(&uri));
        self.can_watch =
            params["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        self.phase = Phase::Running;
        let info = json!({ "name": "smallpearl", "version": env!("CARGO_PKG_VERSION") });
        json!({ "capabilities": capabilities(), "serverInfo": info })
    }

    fn snapshot(&mut self, document: &TextDocumentIdentifier) -> Answer<Rc<Snapshot>> {
        let snapshot = self.workspace.snapshot(&path_of(&document.uri));
        snapshot.ok_or_else(|| format!("cannot read `{}`", document.uri.as_str()))
    }

    fn cursor(&mut self, at: &TextDocumentPositionParams) -> Answer<(Rc<Snapshot>, Span)> {
        let snapshot = self.snapshot(&at.text_document)?;
        let offset = places::offset(snapshot.sources.file(snapshot.file), at.position);
        let cursor = Span { file: snapshot.file, start: offset, end: offset };
        Ok((snapshot, cursor))
    }

    fn at_cursor<R: Serialize>(&mut self, params: Value, answer: fn(&Snapshot, Span) -> R) -> Outcome {
        with(params, |at| self.cursor(&at).map(|(snapshot, cursor)| answer(&snapshot, cursor)))
    }

    pub fn hear(&mut self, Notification { method, params }: Notification) {
        if self.phase == Phase::Running
            && let Err(error) = self.take_note(&method, params)
        {
            log(format!("a malformed `{method}` is ignored: {error}"));
        }
    }

    fn take_note(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        match method {
            notice::Initialized::METHOD => {
                self.requests.extend(std::mem::take(&mut self.can_watch).then(watch_request))
            }
            notice::DidOpenTextDocument::METHOD => {
                let DidOpenTextDocumentParams { text_document: it } = serde_json::from_value(params)?;
                self.workspace.set_text(it.uri, it.version, &it.text);
                self.workspace.distrust_disk();
            }
            notice::DidChangeTextDocument::METHOD => {
                let it: DidChangeTextDocumentParams = serde_json::from_value(params)?;
                for change in it.content_changes {
                    self.workspace.edit(it.text_document.uri.clone(), it.text_document.version, change);
                }
            }
            notice::DidCloseTextDocument::METHOD => {
                let DidCloseTextDocumentParams { text_document: it } = serde_json::from_value(params)?;
                self.workspace.close(&path_of(&it.uri));
                self.closed.push(it.uri);
            }
            notice::DidSaveTextDocument::METHOD | notice::DidChangeWatchedFiles::METHOD => {
                self.workspace.distrust_disk()
            }
            _ => {}
        }
        Ok(())
    }

    /// The server's requests, and the messages of each document that may have changed since the last call.
    pub fn news(&mut self) -> Vec<Message> {
        let mut lists: Vec<_> =
            self.closed.drain(..).map(|uri| PublishDiagnosticsParams::new(uri, Vec::new(), None)).collect();
        for (uri, version) in self.workspace.take_unreported() {
            let list =
                surviving(|| self.workspace.snapshot(&path_of(&uri)).map(|it| messages::diagnostics(&it)));
            lists.push(PublishDiagnosticsParams::new(uri, list.flatten().unwrap_or_default(), Some(version)));
        }
        let publish = |it| Notification::new(notice::PublishDiagnostics::METHOD.into(), it).into();
        self.requests.drain(..).map(Message::from).chain(lists.into_iter().map(publish)).collect()
    }
}
