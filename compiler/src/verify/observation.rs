//! Finds out what the compiler and the program say about a test.

use super::Harness;
use super::document::Document;
use super::execution::{self, Output};
use super::failure::{Failure, Kind, abridged};
use super::isolation::isolated;
use super::matching::Message;
use crate::annotation::Content;
use crate::annotation::misuse;
use crate::driver::{InputKind, Program};
use crate::driver::{Language, Libraries};
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser};
use frontend::analysis::Options;
use frontend::diagnostics::{self, Code, Diagnostic, ErrorStack, WarningPolicy};
use frontend::link::Extent;
use frontend::source::FileId;
use frontend::syntax::FileReader;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// New contents of files, which count in place of those on disk.
pub type Drafts = FxHashMap<PathBuf, Vec<u8>>;

/// All that one pass over a test has shown.
#[derive(Default)]
pub struct Observation {
    /// The test file first, then each other file that was read.
    pub documents: Vec<Document>,
    pub is_analysed: bool,
    pub messages: Vec<Message>,
    pub output: Option<Output>,
    /// The failures that no change of the expectations would mend.
    pub obstacles: Vec<Failure>,
}

impl Observation {
    fn blocked(documents: Vec<Document>, obstacles: Vec<Failure>) -> Self {
        Self { documents, obstacles, ..Self::default() }
    }
}

/// An `options` line.
#[derive(Parser)]
#[command(name = "options", no_binary_name = true, disable_help_flag = true)]
struct OptionsLine {
    #[command(flatten)]
    language: Language,
    #[command(flatten)]
    warnings: WarningPolicy,
    #[command(flatten)]
    libraries: Libraries,
}

/// The options of one test.
struct Arguments {
    options: Options,
    warnings: WarningPolicy,
    link_arguments: Vec<OsString>,
}

impl Arguments {
    fn add_line(&mut self, words: &[String], folder: &Path) -> Result<(), clap::Error> {
        let matches = OptionsLine::command().try_get_matches_from(words)?;
        let OptionsLine { language, warnings, libraries } = OptionsLine::from_arg_matches(&matches)?;
        let Options { standard, parse } = language.options();
        if matches.value_source("standard") == Some(ValueSource::CommandLine) {
            self.options.standard = standard;
        }
        self.options.parse.include_folders.extend(parse.include_folders);
        self.options.parse.macros.extend(parse.macros);
        self.warnings.flags.extend(warnings.flags);
        self.warnings.allow.extend(warnings.allow);
        self.link_arguments.extend(libraries.link_arguments_of_test(folder));
        Ok(())
    }
}

/// The files of one test. Names start from the test's folder, so that no message depends on where the test lies.
struct Library {
    folder: PathBuf,
    drafts: Drafts,
    documents: IndexMap<PathBuf, Document>,
}

impl Library {
    fn open(&mut self, name: &Path) -> io::Result<&Document> {
        if !self.documents.contains_key(name) {
            let path = self.folder.join(name);
            let raw =
                self.drafts.get(&path).cloned().map_or_else(|| FileReader::default().read(&path), Ok)?;
            self.documents.insert(name.to_owned(), Document::new(&path, raw));
        }
        Ok(&self.documents[name])
    }
}

impl Harness {
    /// Analyses a test and, if it is a run test, builds and runs it.
    pub(super) fn observe(&self, path: &Path, drafts: &Drafts) -> Observation {
        let (mut seen, program) = self.analyze(path, drafts, true);
        let Some(program) = program else { return seen };
        let test = &seen.documents[0];
        let line = test.run_mark().map_or(1, |it| *it.lines.start());
        match execution::build_and_run(self.builder(), program, test, self.time_limit) {
            Ok(output) => seen.output = output,
            Err((kind, detail)) => seen.obstacles.push(Failure::new(kind, path, line, abridged(&detail))),
        }
        seen
    }

    /// Does what `check` does. With `keeps_program`, gives the program of a run test too, if it has no error.
    pub(super) fn analyze(
        &self,
        path: &Path,
        drafts: &Drafts,
        keeps_program: bool,
    ) -> (Observation, Option<Program>) {
        let (owned, drafts) = (path.to_owned(), drafts.clone());
        let arguments = Arguments {
            options: self.options.clone(),
            warnings: self.warnings.clone(),
            link_arguments: Vec::new(),
        };
        let job = move || {
            let (seen, program) = analyze(&owned, drafts, arguments);
            (seen, program.filter(|_| keeps_program))
        };
        isolated("analysis", self.time_limit, job).unwrap_or_else(|(kind, detail)| {
            let documents = Vec::from_iter(Document::read(path));
            (Observation::blocked(documents, vec![Failure::new(kind, path, 1, detail)]), None)
        })
    }
}

fn analyze(path: &Path, drafts: Drafts, arguments: Arguments) -> (Observation, Option<Program>) {
    let folder = path.parent().unwrap_or(path).to_owned();
    let mut library = Library { folder, drafts, documents: IndexMap::new() };
    let plan = match Plan::read(&mut library, path, arguments) {
        Ok(plan) => plan,
        Err(obstacles) => {
            return (Observation::blocked(library.documents.into_values().collect(), obstacles), None);
        }
    };
    let library = Arc::new(Mutex::new(library));
    let (mut options, shared) = (plan.arguments.options, Arc::clone(&library));
    options.parse.reader = FileReader::new(move |name| lock(&shared).open(name).map(Document::blanked));
    let mut errors = ErrorStack::default();
    let loaded = Program::load(&plan.inputs, &options, plan.extent, &mut errors);

    let (names, documents): (Vec<_>, Vec<_>) =
        std::mem::take(&mut lock(&library).documents).into_iter().unzip();
    let mut obstacles: Vec<_> = documents.iter().flat_map(|it| it.malformed.clone()).collect();
    obstacles
        .extend(loaded.as_ref().err().map(|error| Failure::new(Kind::FileError, path, 1, error.to_string())));
    let (Ok(mut program), true) = (loaded, obstacles.is_empty()) else {
        return (Observation::blocked(documents, obstacles), None);
    };

    let document_of = |file: FileId| names.iter().position(|name| name == program.sources.file(file).path());
    // A test may use a part of a library, and the next test another part.
    let is_unused_in_library = |it: &Diagnostic| {
        let Some(span) = it.span.filter(|_| it.code == Code::UnusedExport) else { return false };
        let given = program.sources.include_chain(span.file).last().unwrap_or(span).file;
        document_of(given) != Some(0)
            && !Message::all(&program.sources, std::slice::from_ref(it), document_of)[0]
                .is_annotated_in(&documents)
    };
    let diagnostics = errors.into_sorted().into_iter().filter(|it| !is_unused_in_library(it));
    let diagnostics = plan.arguments.warnings.apply(diagnostics.collect());
    let messages = Message::all(&program.sources, &diagnostics, document_of);
    let (mark, has_errors) = (documents[0].run_mark(), diagnostics::has_errors(&diagnostics));
    if let Some(mark) = mark.filter(|_| has_errors) {
        let detail = "the program has errors, so it cannot run";
        obstacles.push(Failure::new(Kind::BuildFailure, path, *mark.lines.start(), detail));
    }
    program.folder = lock(&library).folder.clone();
    program.link_arguments = plan.arguments.link_arguments;
    let program = (mark.is_some() && !has_errors).then_some(program);
    (Observation { documents, is_analysed: true, messages, output: None, obstacles }, program)
}

fn lock(library: &Mutex<Library>) -> std::sync::MutexGuard<'_, Library> {
    library.lock().expect("one thread reads the files of a test")
}

/// What the annotations of a test ask of the compiler.
struct Plan {
    inputs: Vec<PathBuf>,
    arguments: Arguments,
    extent: Extent,
}

impl Plan {
    fn read(library: &mut Library, path: &Path, mut arguments: Arguments) -> Result<Plan, Vec<Failure>> {
        let (name, folder) = (PathBuf::from(path.file_name().unwrap_or_default()), library.folder.clone());
        let test = library.open(&name).map_err(|error| {
            vec![Failure::new(Kind::FileError, path, 1, format!("cannot read it: {}", error.kind()))]
        })?;
        let mut failures = test.malformed.clone();
        let mut malformed = |line: &usize, how: String| {
            failures.push(Failure::new(Kind::MalformedAnnotation, path, *line, how))
        };
        if let (Some(clean), Some(_)) = (test.clean(), test.expected_messages().next()) {
            malformed(
                clean.lines.start(),
                "`clean` contradicts the messages that this file expects".to_owned(),
            );
        }
        for annotation in &test.annotations {
            let Content::Options(words) = &annotation.content else { continue };
            if let Err(error) = arguments.add_line(words, &folder) {
                malformed(annotation.lines.start(), misuse("options", &error));
            }
        }
        let mut inputs = vec![name];
        for (annotation, name) in test.companions() {
            let path = folder.join(name);
            if !path.is_file() {
                malformed(
                    annotation.lines.start(),
                    format!("`with` names `{name}`, but there is no such file"),
                );
            }
            inputs.push(if InputKind::of(&path) == InputKind::Pearl { name.into() } else { path });
        }
        let extent = if test.is_linked() { Extent::Whole } else { Extent::Partial };
        if failures.is_empty() { Ok(Plan { inputs, arguments, extent }) } else { Err(failures) }
    }
}
