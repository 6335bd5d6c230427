//! `smallpearl lsp`: the language server. It answers from the compiler's own analysis of the text in the editor.
//!
//! `workspace` knows the files, and gives a `snapshot` of one of them. Each feature is a function over that.

mod completion;
mod cursor;
mod hover;
mod messages;
mod navigation;
mod occurrences;
mod outline;
mod places;
mod rename;
mod server;
mod signature;
mod snapshot;
mod summary;
mod unfollowed;
mod workspace;

use frontend::analysis::Options;
use lsp_server::Message;
use server::Server;
use std::io::{self, ErrorKind, Write};
use std::sync::mpsc::{self, Receiver};

/// The result of a request, or why it is refused.
type Answer<T> = Result<T, String>;

/// Serves one client on stdin and stdout, and tells whether it left in order. The thread needs a large stack.
pub fn serve(options: Options) -> io::Result<bool> {
    let (incoming, mut server) = (read_messages(), Server::new(options));
    let send = |messages: Vec<Message>| messages.iter().try_for_each(|it| it.write(&mut io::stdout().lock()));
    // Edits that have piled up are analysed once.
    while let Ok(first) = incoming.recv() {
        for message in std::iter::once(first).chain(incoming.try_iter()) {
            match message {
                Message::Request(request) => send(vec![server.answer(request).into()])?,
                Message::Notification(it) if it.method == "exit" => return Ok(server.is_shut_down()),
                Message::Notification(notification) => server.hear(notification),
                Message::Response(_) => {}
            }
        }
        send(server.news())?;
    }
    Ok(server.is_shut_down())
}

/// The messages on stdin. Unlike the reader of `lsp_server::Connection`, this one goes on after a malformed one.
fn read_messages() -> Receiver<Message> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        loop {
            match Message::read(&mut io::stdin().lock()) {
                Ok(Some(message)) => _ = sender.send(message),
                Err(error) if error.kind() == ErrorKind::InvalidData => log(error),
                Ok(None) | Err(_) => break,
            }
        }
    });
    receiver
}

/// Editors keep stderr as the server's log.
fn log(problem: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "error: {problem}");
}
