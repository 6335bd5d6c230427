//! From source bytes to the syntax tree. Only this module sees the grammar's parse trees.
//!
//! The steps, in running order: `scanner`, `preprocessor`, `modules`, `recovery` and `lower`. Recovery reports the
//! syntax errors and mends the tokens, so that the generated parser and the lowering only ever see valid input.

pub mod ast;
pub mod node_map;
pub mod visit;

mod depth;
mod dump;
mod literal;
mod lower;
mod modules;
mod options;
mod preprocessor;
mod recovery;
mod scanner;
mod subject;
mod token;

pub use dump::{dump_tokens, dump_tree, preprocessed_text};
pub use options::{FileReader, MacroOption, ParseOptions, Standard, Texts};
pub use smallpearl_grammar::keywords;
pub use subject::subject;
pub use token::{Spelling, Token, starts_entry};

use crate::diagnostics::{Code, ErrorStack};
use crate::source::{FileId, SourceMap, Span};

/// Reads the modules of `file`, and adds the files that it includes to `sources`.
///
/// A file that is no program at all, or is past a limit, gets an error and yields no module.
pub fn parse(
    sources: &mut SourceMap,
    file: FileId,
    options: &ParseOptions,
    errors: &mut ErrorStack,
) -> Vec<ast::Module> {
    try_parse(sources, file, options, errors).unwrap_or_default()
}

fn try_parse(
    sources: &mut SourceMap,
    file: FileId,
    options: &ParseOptions,
    errors: &mut ErrorStack,
) -> Result<Vec<ast::Module>, Refused> {
    let start = Span { file, start: 0, end: 0 };
    if is_binary(sources.file(file).bytes()) {
        errors
            .error(Code::NotAProgram, start, "this is a binary file, not PEARL source")
            .help("save the program as plain text, in UTF-8");
        return Err(Refused);
    }
    let mut tokens = preprocessor::preprocess(sources, file, options, errors)?;
    if tokens.is_empty() {
        errors
            .error(Code::NotAProgram, start, "this file is empty: it holds no module")
            .help("the shortest one is `MODULE(name); MODEND;`");
    }
    modules::mark_formats(&mut tokens, sources);
    let mut recovery = recovery::Recovery::new(sources, options.reports_all);
    let mut mended = Vec::new();
    for module in modules::split(&tokens, errors) {
        depth::check(module, errors)?;
        mended.push(recovery.mend(module, errors)?);
    }
    drop(tokens);
    Ok(mended.into_iter().map(|it| lower::module(&it, sources, errors)).collect())
}

/// Whether a control byte comes early and no `MODULE` at all. Comments and literals may hold any byte.
fn is_binary(bytes: &[u8]) -> bool {
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let has_module = || {
        bytes
            .split(|byte| byte.is_ascii_whitespace() || *byte == b'/')
            .any(|word| word.starts_with(b"MODULE"))
    };
    bytes.iter().take(1024).any(is_control) && !has_module()
}

/// The tokens of `file` as it is written, with its comments and directives. Only blanks lie between them.
pub fn scan(sources: &SourceMap, file: FileId) -> Vec<Token> {
    scanner::scan(sources, Span { file, start: 0, end: sources.file(file).bytes().len() as u32 }).tokens
}

/// The tokens of `file` as the parser reads them.
pub fn preprocess(
    sources: &mut SourceMap,
    file: FileId,
    options: &ParseOptions,
    errors: &mut ErrorStack,
) -> Vec<Token> {
    preprocessor::preprocess(sources, file, options, errors).unwrap_or_default()
}

/// The file is not read any further. The reason has been reported.
struct Refused;

/// Reports that the file is past a limit.
fn refuse<T>(errors: &mut ErrorStack, span: Span, text: String, help: &str) -> Result<T, Refused> {
    errors.error(Code::LimitExceeded, span, text).help(help);
    Err(Refused)
}
