//! The test harness: checks annotated files against the compiler's messages and the program's output.
//!
//! [`discover`] finds the tests, [`Harness::verify`] judges one, and [`report`] sums up. docs/annotations.md is the
//! manual.

mod bless;
pub mod diff;
mod discovery;
mod document;
mod execution;
mod exploration;
mod failure;
mod isolation;
mod matching;
mod observation;
pub mod report;

pub use discovery::{Shard, discover};
pub use failure::{Failure, Kind};

use crate::annotation::Content;
use crate::driver::{self, Builder, Settings};
use diff::line_diff;
use document::Document;
use frontend::analysis::Options;
use frontend::diagnostics::{Code, WarningPolicy};
use frontend::source::rewrite;
use observation::{Drafts, Observation};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// How long the analysis of a test may take by default, and again the run of its program.
pub const TIME_LIMIT_SECONDS: NonZero<u32> = NonZero::new(30).unwrap();

/// New annotations move the lines below them, and with these the line numbers in messages. So blessing repeats.
const BLESS_ROUNDS: usize = 5;

/// Judges tests, any number of them at once.
pub struct Harness {
    pub settings: Settings,
    /// The options of every test. Those of its `options` lines follow.
    pub options: Options,
    pub warnings: WarningPolicy,
    pub time_limit: Duration,
    /// Whether to rewrite the annotations of a test that fails.
    pub bless: bool,
    builder: OnceLock<driver::Result<Arc<Builder>>>,
}

/// What became of one test.
#[derive(Debug, Default)]
pub struct Verdict {
    pub path: PathBuf,
    /// None if the test has passed.
    pub failures: Vec<Failure>,
    /// The reason that the test gives, if it has failed as it says it does.
    pub known_failure: Option<String>,
    /// The files that blessing has changed, each with its diff.
    pub changes: Vec<(PathBuf, String)>,
    pub time: Duration,
}

impl Harness {
    pub fn new(settings: Settings) -> Self {
        let time_limit = Duration::from_secs(TIME_LIMIT_SECONDS.get().into());
        let (options, warnings) = Default::default();
        Self { settings, options, warnings, time_limit, bless: false, builder: OnceLock::new() }
    }

    /// Judges the test in the file `path`.
    pub fn verify(&self, path: &Path) -> Verdict {
        let start = Instant::now();
        let seen = self.observe(path, &Drafts::default());
        let mut verdict = Verdict { path: path.to_owned(), failures: failures(&seen), ..Verdict::default() };
        let is_sound = !verdict.failures.iter().any(|it| it.kind.is_fault_of_test());
        match seen.documents.first().and_then(Document::known_failure) {
            Some((annotation, _)) if verdict.failures.is_empty() => {
                let detail = "this known failure passes now; remove the `known-failure` line";
                verdict.failures.push(Failure::new(
                    Kind::UnexpectedPass,
                    path,
                    *annotation.lines.start(),
                    detail,
                ));
            }
            Some((_, reason)) if is_sound && self.trouble().is_none() => {
                verdict.failures.clear();
                verdict.known_failure = Some(reason.clone());
            }
            None if self.bless && !verdict.failures.is_empty() => self.rewrite(seen, &mut verdict),
            _ => {}
        }
        verdict.time = start.elapsed();
        verdict
    }

    /// The codes of the messages that the compiler gives for the test in `path`. Nothing is built.
    pub fn codes(&self, path: &Path) -> Vec<Code> {
        self.analyze(path, &Drafts::default(), false).0.messages.iter().map(|message| message.code).collect()
    }

    /// What has kept every run test from being built, such as a missing C++ compiler.
    pub fn trouble(&self) -> Option<&driver::Error> {
        self.builder.get()?.as_ref().err()
    }

    /// Static tests need no C++ compiler, so the first run test looks for it.
    fn builder(&self) -> driver::Result<Arc<Builder>> {
        self.builder.get_or_init(|| Builder::new(self.settings.clone()).map(Arc::new)).clone()
    }

    /// Saves new annotations, but only such with which the test passes.
    fn rewrite(&self, first: Observation, verdict: &mut Verdict) {
        let mut originals: Vec<(PathBuf, Vec<u8>)> = Vec::new();
        let (mut seen, mut drafts) = (first, Drafts::default());
        for _ in 0..BLESS_ROUNDS {
            if !seen.obstacles.is_empty() {
                return;
            }
            for (document, text) in seen.documents.iter().zip(bless::blessed(&seen)) {
                if text == document.source().bytes() {
                    continue;
                }
                let path = document.path().to_owned();
                match rewrite::encoded_like(&document.raw, &text) {
                    Ok(raw) if drafts.insert(path.clone(), raw.clone()).is_some() => {}
                    Ok(_) => originals.push((path, document.raw.clone())),
                    Err(error) => return verdict.failures.push(cannot_bless(&path, error)),
                }
            }
            seen = self.observe(&verdict.path, &drafts);
            if failures(&seen).is_empty() {
                verdict.failures.clear();
                return originals
                    .into_iter()
                    .for_each(|(path, old)| save(verdict, &path, &old, &drafts[&path]));
            }
        }
        let reason = "no annotations fit; the output changes from run to run, or a block cannot hold it";
        verdict.failures.push(cannot_bless(&verdict.path, reason));
    }
}

fn save(verdict: &mut Verdict, path: &Path, old: &[u8], new: &[u8]) {
    // Another test that shares the file may have made the same change.
    if std::fs::read(path).is_ok_and(|now| now == new) {
        return;
    }
    match rewrite::save(path, old, new) {
        Ok(()) => {
            let [old, new] = [old, new].map(|raw| Document::new(path, raw.to_vec()));
            verdict.changes.push((path.to_owned(), line_diff(old.source().bytes(), new.source().bytes())));
        }
        Err(error) => verdict.failures.push(cannot_bless(path, error)),
    }
}

fn cannot_bless(path: &Path, reason: impl std::fmt::Display) -> Failure {
    Failure::new(Kind::FileError, path, 1, format!("cannot bless this file: {reason}"))
}

/// The two steps: whether the annotations are sound, and whether they hold.
fn failures(seen: &Observation) -> Vec<Failure> {
    let mut failures = seen.obstacles.clone();
    if seen.is_analysed {
        let test = &seen.documents[0];
        let mut annotations = seen.documents.iter().flat_map(|document| &document.annotations);
        let states_message = annotations.any(|it| matches!(it.content, Content::Message(_)));
        if !states_message && test.clean().is_none() && test.run_mark().is_none() {
            let detail = "the file states no expectation; annotate a message, or add the line `/*$ clean */`";
            return vec![Failure::new(Kind::NoAnnotation, test.path(), 1, detail)];
        }
        let mismatches = matching::compare(&seen.documents, &seen.messages);
        failures.extend(mismatches.iter().map(|it| it.failure(&seen.documents)));
        failures.extend(seen.output.iter().flat_map(|output| output.compare(test)));
    }
    failures.sort();
    failures
}
