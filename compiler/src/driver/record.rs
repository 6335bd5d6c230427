//! What an object file says about its modules: their interfaces, and the source lines that a message may show.
//!
//! The record is hexadecimal text in a section that the linker drops. It reads the same in C++ and in the object.

use super::cache::Key;
use super::runtime::FINGERPRINT;
use super::{Error, Result};
use frontend::analysis::Unit;
use frontend::link::Interface;
use frontend::source::{FileId, Origin, SourceMap, Span};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const MARKER: &str = "smallpearl-interface:";

#[derive(Serialize, Deserialize)]
struct Record {
    interfaces: Vec<Interface>,
    /// The files that hold the modules.
    origins: Vec<OsString>,
    /// One for each span of the interfaces, in their order.
    places: Vec<Place>,
    /// An included file follows the one that includes it.
    files: BTreeMap<FileId, Excerpt>,
}

/// A span whose ends are each a line and an offset in it.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Place {
    file: FileId,
    ends: [(usize, usize); 2],
}

/// The lines of one file that some place touches.
#[derive(Serialize, Deserialize)]
struct Excerpt {
    path: OsString,
    included_at: Option<Place>,
    lines: BTreeMap<usize, Vec<u8>>,
}

impl Record {
    fn keep(&mut self, sources: &SourceMap, span: Span) -> Place {
        let file = sources.file(span.file);
        let included_at = sources.include_chain(span.file).next().map(|it| self.keep(sources, it));
        let ends = [span.start, span.end].map(|offset| {
            let line = file.line(offset);
            (line, (offset as usize).min(file.line_range(line).end) - file.line_range(line).start)
        });
        let new = || Excerpt { path: file.path().into(), included_at, lines: BTreeMap::new() };
        let lines = &mut self.files.entry(span.file).or_insert_with(new).lines;
        for line in ends[0].0..=ends[1].0 {
            lines.entry(line).or_insert_with(|| file.bytes()[file.line_range(line)].to_vec());
        }
        Place { file: span.file, ends }
    }

    /// Adds each excerpt as a file whose other lines are empty, and points the interfaces at these.
    fn restore(mut self, sources: &mut SourceMap) -> Vec<Interface> {
        let mut ids = BTreeMap::new();
        let span_of = |sources: &SourceMap, ids: &BTreeMap<FileId, FileId>, place: Place| {
            let file = ids[&place.file];
            let [start, end] =
                place.ends.map(|(line, offset)| (sources.file(file).line_range(line).start + offset) as u32);
            Span { file, start, end }
        };
        for (old, excerpt) in self.files {
            let (mut text, mut line) = (Vec::new(), 1);
            for (next, bytes) in excerpt.lines {
                text.extend(std::iter::repeat_n(b'\n', next - line).chain(bytes));
                line = next;
            }
            let origin =
                excerpt.included_at.map_or(Origin::Given, |it| Origin::Included(span_of(sources, &ids, it)));
            ids.insert(old, sources.add_from(origin, excerpt.path.into(), &text));
        }
        for (span, place) in self.interfaces.iter_mut().flat_map(Interface::spans_mut).zip(self.places) {
            *span = span_of(sources, &ids, place);
        }
        self.interfaces
    }
}

/// Covers the version too, so that a record of another one is never decoded.
fn seal(digits: &[u8]) -> String {
    Key::default().add(&*FINGERPRINT).add_bytes(digits).name()
}

/// The C++ that puts the record of `units` into their object file.
pub fn write(units: &[Unit], sources: &SourceMap) -> String {
    let mut interfaces: Vec<_> = units.iter().map(|unit| unit.interface.clone()).collect();
    let origins = units.iter().map(|unit| sources.file(unit.file).path().into()).dedup().collect();
    let mut record = Record { interfaces: Vec::new(), origins, places: Vec::new(), files: BTreeMap::new() };
    record.places =
        interfaces.iter_mut().flat_map(Interface::spans_mut).map(|it| record.keep(sources, *it)).collect();
    record.interfaces = interfaces;
    let digits = hex::encode(postcard::to_stdvec(&record).expect("a record is plain data"));
    let text = format!("{MARKER}{}{digits}", seal(digits.as_bytes()));
    format!("\nasm(\".pushsection .smallpearl,\\\"e\\\"\\n.asciz \\\"{text}\\\"\\n.popsection\");\n")
}

/// The interfaces that `bytes`, a C++ source or an object, carry, and the files that they come from.
pub fn read(path: &Path, bytes: &[u8], sources: &mut SourceMap) -> Result<(Vec<Interface>, Vec<PathBuf>)> {
    let (mut interfaces, mut origins) = (Vec::new(), Vec::new());
    for start in memchr::memmem::find_iter(bytes, MARKER) {
        let text =
            bytes[start + MARKER.len()..].split(|byte| !byte.is_ascii_hexdigit()).next().unwrap_or_default();
        let decode = || {
            let (found, digits) = text.split_at_checked(seal(b"").len())?;
            (found == seal(digits).as_bytes()).then_some(())?;
            postcard::from_bytes::<Record>(&hex::decode(digits).ok()?).ok()
        };
        let record = decode().ok_or_else(|| {
            Error::new(
                format!("`{}` was made by another version of smallpearl, or is damaged", path.display()),
                "compile its source again",
            )
        })?;
        origins.extend(record.origins.iter().map(PathBuf::from));
        interfaces.extend(record.restore(sources));
    }
    Ok((interfaces, origins))
}
