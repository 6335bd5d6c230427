//! From source bytes to the syntax tree. Only this module sees the grammar's parse trees.
//!
//! The steps, in running order: `scanner`, `preprocessor`, `modules`, `recovery` and `lower`. Recovery reports the
//! syntax errors and mends the tokens, so that the generated parser and the lowering only ever see valid input.

pub mod ast;

mod depth;
mod dump;
mod literal;
mod lower;
mod modules;
mod options;
mod preprocessor;
mod scanner;
mod token;

pub use dump::{dump_tokens, dump_tree, preprocessed_text};
pub use options::{FileReader, MacroOption, ParseOptions};
pub use smallpearl_grammar::keywords;
pub use token::{Spelling, Token};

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
    let mut tokens = preprocessor::preprocess(sources, file, options, errors)?;
    modules::mark_formats(&mut tokens, sources);
    let mut lowered = Vec::new();
    for module in modules::split(&tokens, errors) {
        depth::check(module, errors)?;
        lowered.push(lower::module(module, &[], sources, errors));
    }
    Ok(lowered)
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
