//! Source files as bytes, and places in them.

pub mod rewrite;

use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Names one file of a [`SourceMap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct FileId(u32);

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`, if that lies behind it in the same file.
    pub fn to(self, last: Span) -> Span {
        if self.file == last.file { Span { end: last.end.max(self.end), ..self } } else { self }
    }

    /// The empty span at the start of this one.
    pub fn before(self) -> Span {
        Span { end: self.start, ..self }
    }

    /// The empty span at the end of this one.
    pub fn after(self) -> Span {
        Span { start: self.end, ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A line and a column, both counted from 1. A tab, a UTF-8 character and an invalid byte are one column each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Why a file is part of the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The user named it.
    Given,
    /// The `#INCLUDE` at this place inserted it. Each inclusion counts as a file of its own.
    Included(Span),
    /// It exists on no disk, and holds the `-D` options as directives.
    CommandLine,
}

/// One file, without its byte-order mark. The bytes need not be UTF-8.
#[derive(Debug)]
pub struct SourceFile {
    path: PathBuf,
    bytes: Vec<u8>,
    line_starts: Vec<u32>,
    origin: Origin,
}

impl SourceFile {
    /// The path by which the file was found.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The line, counted from 1, that holds the byte at `offset`.
    pub fn line(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    pub fn origin(&self) -> Origin {
        self.origin
    }

    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// The bytes of a line, counted from 1, without its line end.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let start = self.line_starts[line - 1] as usize;
        let next = self.line_starts.get(line).map_or(self.bytes.len(), |&next| next as usize);
        let line_end = self.bytes[start..next].iter().rev().take_while(|byte| is_line_end(byte)).count();
        start..next - line_end
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line(offset);
        let before = &self.bytes[self.line_starts[line - 1] as usize..offset as usize];
        Position { line, column: characters(before).count() + 1 }
    }

    /// The blanks and tabs that begin the line which holds the byte at `offset`.
    pub fn margin(&self, offset: u32) -> &[u8] {
        let line = &self.bytes[self.line_range(self.line(offset))];
        &line[..line.len() - line.trim_ascii_start().len()]
    }

    /// The first line end of the file, which new lines get too.
    pub fn line_end(&self) -> &'static str {
        match self.bytes[self.line_range(1).end..] {
            [b'\r', b'\n', ..] => "\r\n",
            [b'\r', ..] => "\r",
            _ => "\n",
        }
    }
}

/// Source text as one character for each column. A byte that is no UTF-8 is shown as in Latin-1.
pub fn characters(bytes: &[u8]) -> impl Iterator<Item = char> {
    sized_characters(bytes).map(|(character, _)| character)
}

/// As [`characters`], each with the number of its bytes.
pub fn sized_characters(bytes: &[u8]) -> impl Iterator<Item = (char, usize)> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().chars().map(|character| (character, character.len_utf8()));
        valid.chain(chunk.invalid().iter().map(|&byte| (char::from(byte), 1)))
    })
}

/// The one name of a file, however it was reached.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.components().collect())
}

pub fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Every file of one run, included ones too.
#[derive(Debug, Default)]
pub struct SourceMap {
    files: Vec<SourceFile>,
}

impl SourceMap {
    /// Adds a file as it was read. A byte-order mark is dropped, and UTF-16 behind one becomes UTF-8.
    pub fn add(&mut self, path: PathBuf, raw: Vec<u8>) -> FileId {
        self.add_from(Origin::Given, path, &raw)
    }

    pub fn add_from(&mut self, origin: Origin, path: PathBuf, raw: &[u8]) -> FileId {
        let mut bytes = Vec::with_capacity(raw.len());
        let mut decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(raw);
        decoder.read_to_end(&mut bytes).expect("reading from memory cannot fail");
        let ends_line =
            |at: usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        let later_lines = (0..bytes.len()).filter(|&at| ends_line(at)).map(|at| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(later_lines).collect();
        self.files.push(SourceFile { path, bytes, line_starts, origin });
        FileId(self.files.len() as u32 - 1)
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    pub fn files(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        (0..).map(FileId).zip(&self.files)
    }

    /// Where `span` starts.
    pub fn position(&self, span: Span) -> Position {
        self.file(span.file).position(span.start)
    }

    /// `path:line:column` of the start of `span`.
    pub fn place(&self, span: Span) -> String {
        let Position { line, column } = self.position(span);
        format!("{}:{line}:{column}", self.file(span.file).path.display())
    }

    /// The `#INCLUDE` directives that led to `file`, from the innermost outwards.
    pub fn include_chain(&self, file: FileId) -> impl Iterator<Item = Span> {
        let directive = |file| match self.file(file).origin {
            Origin::Included(span) => Some(span),
            Origin::Given | Origin::CommandLine => None,
        };
        std::iter::successors(directive(file), move |span| directive(span.file))
    }

    /// The file at the outer end of the include chain of `file`.
    pub fn root(&self, file: FileId) -> FileId {
        self.include_chain(file).last().map_or(file, |directive| directive.file)
    }

    /// The bytes that `span` covers.
    pub fn text(&self, span: Span) -> &[u8] {
        &self.file(span.file).bytes[span.range()]
    }
}
