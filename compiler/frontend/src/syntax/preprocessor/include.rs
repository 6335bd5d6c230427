//! `#INCLUDE`.

use super::{Directive, Preprocessor, unquoted};
use crate::diagnostics::{Code, Diagnostic};
use crate::limits;
use crate::source::{FileId, Origin, Span};
use crate::syntax::{Refused, refuse};
use smallpearl_grammar::generated as g;
use std::io::ErrorKind;
use std::path::{Component, Path};

impl Preprocessor<'_> {
    pub(super) fn include(&mut self, directive: &Directive) -> Result<(), Refused> {
        let operand = match directive.operands {
            [operand] if operand.kind == g::DIRECTIVE_TEXT => operand,
            _ => {
                self.malformed(
                    directive,
                    "`#INCLUDE path`, with apostrophes around a path that holds blanks",
                );
                return Ok(());
            }
        };
        self.inclusions += 1;
        if self.inclusions > limits::INCLUSIONS {
            let text = format!("more than {} inclusions", limits::INCLUSIONS);
            return refuse(
                self.errors,
                operand.span,
                text,
                "guard files with `#IFUDEF` against repeated inclusion",
            );
        }
        if self.sources.include_chain(operand.span.file).count() >= limits::INCLUDE_DEPTH {
            let text = format!("includes are nested more than {} deep", limits::INCLUDE_DEPTH);
            return refuse(self.errors, operand.span, text, "include the files one after the other");
        }
        let written = operand.text(self.sources).into_owned();
        match self.open(unquoted(&written), operand.span, directive.span.to(operand.span)) {
            Some(file) => self.file(file),
            None => Ok(()),
        }
    }

    /// Finds and reads the file, or reports why that fails.
    fn open(&mut self, name: &str, place: Span, directive: Span) -> Option<FileId> {
        let candidates = self.options.include_candidates(name, self.sources.file(place.file).path());
        for path in &candidates {
            match self.options.reader.read(path) {
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                    continue;
                }
                Err(error) => {
                    self.failure(place, format!("cannot read `{}`: {}", path.display(), error.kind()));
                }
                Ok(bytes) => {
                    let file = self.sources.add_from(Origin::Included(directive), path.clone(), &bytes);
                    if !self.is_still_open(file) {
                        return Some(file);
                    }
                    self.failure(place, format!("`{name}` is included while it is still open"))
                        .help("a file cannot include itself, not even through other files");
                }
            }
            return None;
        }
        let tried: Vec<_> = candidates.iter().map(|path| format!("`{}`", path.display())).collect();
        let error = self.failure(place, format!("cannot find the file `{name}`"));
        match in_apostrophes(name) {
            Some(path) => error.fix("a path stands in apostrophes", place, path),
            None => error.help(format!("tried {}; `-I` adds a folder to search", tried.join(", "))),
        };
        None
    }

    fn failure(&mut self, place: Span, text: String) -> &mut Diagnostic {
        self.lost_text = true;
        self.errors.error(Code::IncludeFailed, place, text)
    }

    /// Whether one of the files that led to `file` is that same file. A circle through links ends at the depth limit.
    fn is_still_open(&self, file: FileId) -> bool {
        let new = self.sources.file(file);
        let mut open = self.sources.include_chain(file).map(|directive| self.sources.file(directive.file));
        open.any(|old| old.bytes() == new.bytes() && normalized(old.path()) == normalized(new.path()))
    }
}

/// The PEARL form of a path that is quoted as in C.
pub(super) fn in_apostrophes(path: &str) -> Option<String> {
    Some(format!("'{}'", path.strip_prefix(['"', '<'])?.strip_suffix(['"', '>'])?))
}

/// The components of `path`, with `.` and `..` resolved where the text allows it.
fn normalized(path: &Path) -> Vec<Component<'_>> {
    let mut parts = Vec::new();
    for part in path.components() {
        match (part, parts.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts
}
