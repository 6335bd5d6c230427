//! The valid programs of `testsuite/` and `examples/`, from which the mutation tests start.

use crate::in_memory;
use fastrand::Rng;
use frontend::analysis::Options;
use frontend::diagnostics::{Diagnostic, Severity};
use frontend::link::Extent;
use frontend::source::{FileId, SourceMap, Span};
use frontend::syntax;
use smallpearl::driver::with_large_stack;
use std::path::{Path, PathBuf};

/// A program without errors.
pub struct Sample {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub tokens: Vec<Span>,
}

pub fn errors_of(path: &Path, bytes: Vec<u8>) -> (SourceMap, FileId, Vec<Diagnostic>) {
    let (sources, mut messages) = with_large_stack(|| {
        let (program, messages) = in_memory::load(path, &bytes, Options::default(), Extent::Partial);
        (program.sources, messages)
    });
    let (file, _) = sources.files().next().unwrap();
    messages.retain(|message| message.severity == Severity::Error);
    (sources, file, messages)
}

pub fn all() -> Vec<Sample> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folders = ["testsuite", "examples"].map(|folder| root.join(folder));
    let entries =
        folders.iter().filter(|it| it.exists()).flat_map(|it| walkdir::WalkDir::new(it).sort_by_file_name());
    let paths = entries.map(|entry| entry.unwrap().into_path());
    let program = |path: PathBuf| {
        let (sources, file, errors) = errors_of(&path, std::fs::read(&path).unwrap());
        let tokens = syntax::scan(&sources, file).into_iter().filter(|it| !it.is_comment()).map(|it| it.span);
        let bytes = sources.file(file).bytes().to_vec();
        errors.is_empty().then(|| Sample { path, bytes, tokens: tokens.collect() })
    };
    paths.filter(|path| path.extension().is_some_and(|it| it == "prl")).filter_map(program).collect()
}

impl Sample {
    /// The text of some tokens, with all that lies between them.
    pub fn text(&self, tokens: std::ops::Range<usize>) -> &[u8] {
        &self.bytes[self.tokens[tokens.start].to(self.tokens[tokens.end - 1]).range()]
    }

    /// The text with one token deleted, doubled or swapped with the next, and the offsets of the change.
    pub fn with_slip(&self, random: &mut Rng) -> (Vec<u8>, Vec<usize>) {
        let at = random.usize(..self.tokens.len() - 1);
        let (this, next, bytes) = (self.tokens[at].range(), self.tokens[at + 1].range(), &self.bytes);
        let (before, word, blank) = (&bytes[..this.start], &bytes[this.clone()], &b" "[..]);
        match random.usize(..3) {
            0 if before.last().is_none_or(u8::is_ascii_whitespace) => {
                ([before, &bytes[this.end..]].concat(), vec![this.start])
            }
            0 => ([before, blank, &bytes[this.end..]].concat(), vec![this.start]),
            1 => ([before, word, blank, &bytes[this.start..]].concat(), vec![this.start]),
            _ => {
                let front =
                    [before, blank, &bytes[next.clone()], blank, &bytes[this.end..next.start]].concat();
                ([&front, word, blank, &bytes[next.end..]].concat(), vec![this.start, front.len()])
            }
        }
    }
}
