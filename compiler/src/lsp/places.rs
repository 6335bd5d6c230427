//! Between the compiler's paths and byte offsets and the protocol's URIs and positions, which count UTF-16 units.

use frontend::diagnostics::render::uri_of;
use frontend::source::{SourceFile, characters, identity, sized_characters};
use lsp_types::{Position, Range, TextEdit, Uri};
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

/// A document that is no file, such as one that has never been saved, has its URI as its path.
pub fn path_of(uri: &Uri) -> PathBuf {
    spelt_path(uri).map_or_else(|| uri.as_str().into(), |path| identity(&path))
}

/// The path of a file as the editor spells it.
pub fn spelt_path(uri: &Uri) -> Option<PathBuf> {
    let is_file = uri.scheme().is_some_and(|scheme| scheme.as_str().eq_ignore_ascii_case("file"));
    is_file.then(|| {
        OsString::from_vec(percent_encoding::percent_decode_str(uri.path().as_str()).collect()).into()
    })
}

pub fn uri(path: &Path) -> Uri {
    uri_of(path).parse().expect("every reserved character is escaped")
}

pub fn position(file: &SourceFile, offset: usize) -> Position {
    let line = file.line(offset as u32);
    let before = characters(&file.bytes()[file.line_range(line).start..offset]);
    Position::new(line as u32 - 1, before.map(char::len_utf16).sum::<usize>() as u32)
}

pub fn range(file: &SourceFile, bytes: std::ops::Range<usize>) -> Range {
    Range::new(position(file, bytes.start), position(file, bytes.end))
}

/// A position past the end of its line or file means that end.
pub fn offset(file: &SourceFile, position: Position) -> u32 {
    let line = position.line as usize + 1;
    if line > file.line_count() {
        return file.bytes().len() as u32;
    }
    let range = file.line_range(line);
    let mut units = 0;
    let before = sized_characters(&file.bytes()[range.clone()]).take_while(|(character, _)| {
        units += character.len_utf16();
        units <= position.character as usize
    });
    (range.start + before.map(|(_, bytes)| bytes).sum::<usize>()) as u32
}

/// The edit that turns `file` into `text`, if they differ. Editors narrow it down themselves.
pub fn edits_to(file: &SourceFile, text: &[u8]) -> Vec<TextEdit> {
    let edit = || TextEdit::new(range(file, 0..file.bytes().len()), characters(text).collect());
    (file.bytes() != text).then(edit).into_iter().collect()
}
