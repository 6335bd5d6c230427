//! Moves the column of each annotation along with the token that it points at.

use super::layout::LaidOut;
use crate::annotation::{Annotation, Column, Content, Expected, shown_column};
use frontend::source::rewrite::{Replacement, replaced};
use frontend::source::{SourceFile, SourceMap, characters, sized_characters};
use frontend::syntax::Token;

/// The new text with its annotations adjusted. If `old` has any that state a column, no token has changed its line.
pub fn moved(old: &SourceFile, annotations: &[Annotation], tokens: &[Token], laid_out: LaidOut) -> Vec<u8> {
    let mut sources = SourceMap::default();
    let new = sources.add(Default::default(), laid_out.text);
    let new = sources.file(new);
    let replacement = |annotation: &Annotation| {
        let Content::Message(Expected { place: Some((line, column)), .. }) = annotation.content else {
            return None;
        };
        let offset = offset_of(old, line, column)?;
        let at = tokens.partition_point(|it| it.span.start as usize <= offset).checked_sub(1)?;
        let offset = laid_out.starts[at]
            + (offset - tokens[at].span.start as usize).min(tokens[at].span.range().len());
        let before = characters(&new.bytes()[new.line_range(new.line(offset as u32)).start..offset]);
        match column {
            Column::Shown(old) => {
                Some(shown_column(before)).filter(|&it| it != old).and_then(|it| caret(new, annotation, it))
            }
            Column::Counted(_) => number(new, annotation, before.count() + 1),
        }
    };
    replaced(new.bytes(), annotations.iter().filter_map(replacement).collect())
}

fn offset_of(file: &SourceFile, line: usize, column: Column) -> Option<usize> {
    let range = (line <= file.line_count()).then(|| file.line_range(line))?;
    let mut offset = range.start;
    let (mut shown, mut counted) = (1, 1);
    for (character, length) in sized_characters(&file.bytes()[range]) {
        if column == Column::Shown(shown) || column == Column::Counted(counted) {
            break;
        }
        shown = if character == '\t' { shown.next_multiple_of(8) + 1 } else { shown + 1 };
        (offset, counted) = (offset + length, counted + 1);
    }
    Some(offset)
}

/// The start of the line of `annotation` that holds `mark`, and the offset of the mark.
fn find(file: &SourceFile, annotation: &Annotation, mark: &str) -> Option<(usize, usize)> {
    annotation.lines.clone().map(|line| file.line_range(line)).find_map(|range| {
        Some((range.start, range.start + memchr::memmem::find(&file.bytes()[range], mark.as_bytes())?))
    })
}

fn caret(file: &SourceFile, annotation: &Annotation, column: usize) -> Option<Replacement> {
    let (line_start, at) = find(file, annotation, "^")?;
    let words = file.bytes()[line_start..at].trim_ascii_end();
    let bytes = match column.checked_sub(shown_column(characters(words))) {
        Some(blanks) => vec![b' '; blanks],
        None => [file.line_end().as_bytes(), &vec![b' '; column - 1]].concat(),
    };
    Some(Replacement { range: line_start + words.len()..at, bytes })
}

fn number(file: &SourceFile, annotation: &Annotation, column: usize) -> Option<Replacement> {
    let start = find(file, annotation, "col=")?.1 + "col=".len();
    let digits = file.bytes()[start..].iter().take_while(|it| it.is_ascii_digit()).count();
    Some(Replacement { range: start..start + digits, bytes: column.to_string().into_bytes() })
}
