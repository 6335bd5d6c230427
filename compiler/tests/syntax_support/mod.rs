//! Runs the syntax step on text in memory.

use frontend::diagnostics::{Diagnostic, ErrorStack};
use frontend::source::SourceMap;
use frontend::syntax::{self, ParseOptions, ast::Module};

pub struct Parsed {
    pub sources: SourceMap,
    pub modules: Vec<Module>,
    pub messages: Vec<Diagnostic>,
}

pub fn parse(text: impl Into<Vec<u8>>, options: &ParseOptions) -> Parsed {
    let (mut sources, mut errors) = (SourceMap::default(), ErrorStack::default());
    let file = sources.add("src/main.prl".into(), text.into());
    let modules = syntax::parse(&mut sources, file, options, &mut errors);
    Parsed { sources, modules, messages: errors.into_sorted() }
}

impl Parsed {
    /// Each message as `line:column code`.
    pub fn summary(&self) -> Vec<String> {
        let line = |message: &Diagnostic| {
            let position = self.sources.position(message.span.unwrap());
            format!("{}:{} {}", position.line, position.column, message.code.name())
        };
        self.messages.iter().map(line).collect()
    }
}

/// A module in which `body` starts on line 2, inside a task.
pub fn in_task(body: &str) -> String {
    format!("MODULE(m); PROBLEM; t: TASK;\n{body}\nEND; MODEND;\n")
}
