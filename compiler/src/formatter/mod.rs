//! `smallpearl fmt`: one layout for every program. docs/editors.md describes it.
//!
//! The formatter works on the tokens before the preprocessor, and decides only what lies between them.

mod carets;
mod layout;
mod nesting;
mod spacing;

use crate::annotation::{self, Annotation, Content, Stream};
use frontend::diagnostics::{Code, Diagnostic, ErrorStack, Severity};
use frontend::source::{FileId, SourceFile, SourceMap, Span, is_line_end};
use frontend::syntax::{self, ParseOptions, Spelling, Token};
use smallpearl_grammar::generated as g;
use std::ops::Range;

/// Why a file is left as it is.
#[derive(Debug)]
pub enum Refusal {
    /// The errors, with the files that they point into.
    Syntax(SourceMap, Vec<Diagnostic>),
    /// The new layout would be read as other tokens.
    ChangesTokens,
}

/// The text of `file` in the one style. The thread needs a large stack.
pub fn format(file: &SourceFile, options: &ParseOptions) -> Result<Vec<u8>, Refusal> {
    let annotations = annotation::read(file).0;
    let (mut sources, id) = without_annotations(file, &annotations);
    let errors = syntax_errors(&mut sources, id, options);
    if !errors.is_empty() {
        return Err(Refusal::Syntax(sources, errors));
    }
    let code = syntax::scan(&sources, id);
    let tokens = with_annotations(&code, id, file, &annotations);
    let keeps_lines = annotations
        .iter()
        .any(|it| matches!(it.content, Content::Message(_) | Content::Block(Stream::Stderr, _)));
    let laid_out = layout::lay_out(file, &tokens, keeps_lines);
    let text = carets::moved(file, &annotations, &tokens, laid_out);

    let new = sources.add(file.path().to_owned(), text.clone());
    let (new_sources, new) = without_annotations(sources.file(new), &annotation::read(sources.file(new)).0);
    let new_code = syntax::scan(&new_sources, new);
    let old_tokens = code.iter().map(|it| (it.kind, sources.text(it.span)));
    match old_tokens.eq(new_code.iter().map(|it| (it.kind, new_sources.text(it.span)))) {
        true => Ok(text),
        false => Err(Refusal::ChangesTokens),
    }
}

/// The bytes of an annotation, without its last line end.
fn extent(file: &SourceFile, annotation: &Annotation) -> Range<usize> {
    file.line_range(*annotation.lines.start()).start..file.line_range(*annotation.lines.end()).end
}

/// The file with blanks in place of its annotations, whose text may quote `/*` and `*/`.
fn without_annotations(file: &SourceFile, annotations: &[Annotation]) -> (SourceMap, FileId) {
    let mut bytes = file.bytes().to_vec();
    for annotation in annotations {
        bytes[extent(file, annotation)].iter_mut().filter(|it| !is_line_end(it)).for_each(|it| *it = b' ');
    }
    let mut sources = SourceMap::default();
    let id = sources.add(file.path().to_owned(), bytes);
    (sources, id)
}

/// `code` with a comment for each annotation that lies between two tokens.
fn with_annotations(code: &[Token], id: FileId, file: &SourceFile, annotations: &[Annotation]) -> Vec<Token> {
    let mut tokens = code.to_vec();
    for Range { start, end } in annotations.iter().map(|it| extent(file, it)) {
        let span = Span { file: id, start: start as u32, end: end as u32 };
        let next = code.get(code.partition_point(|it| it.span.end <= span.start));
        if next.is_none_or(|next| next.span.start >= span.end) {
            let spelling = Spelling::Source(span);
            tokens.push(Token {
                kind: g::BLOCK_COMMENT,
                span,
                spelling,
                starts_line: true,
                marks_hole: false,
            });
        }
    }
    tokens.sort_by_key(|it| it.span.start);
    tokens
}

/// The errors of reading a file, but for those that only the options of a build can settle.
fn syntax_errors(sources: &mut SourceMap, file: FileId, options: &ParseOptions) -> Vec<Diagnostic> {
    let mut errors = ErrorStack::default();
    syntax::parse(sources, file, options, &mut errors);
    let mut errors = errors.into_sorted();
    errors.retain(|it| {
        it.severity == Severity::Error
            && !matches!(it.code, Code::IncludeFailed | Code::DirectiveMessage | Code::DirectiveArithmetic)
    });
    errors
}
