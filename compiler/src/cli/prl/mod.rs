//! `prl`: the flags, file names and statuses of OpenPEARL's driver (9.7), translated onto this one.

mod flags;
mod messages;

use super::report;
use crate::driver::{self, Builder, Built, Error, InputKind, Permissions, Program};
use flags::{Flags, Goal, USAGE};
use frontend::diagnostics::{Diagnostic, ErrorStack, Severity};
use frontend::link::Extent;
use frontend::source::SourceMap;
use frontend::syntax;
use itertools::Itertools;
use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// An exit status other than 0. Its cause has been printed.
#[derive(Clone, Copy)]
enum Failure {
    /// A wrong call, an error between modules or in a SYSTEM part, or a failed C++ step.
    General = 1,
    /// An error in PEARL source, or an input that is missing or has no extension.
    Input = 255,
}

impl Failure {
    fn because(self, error: Error) -> Failure {
        report::failure(&error);
        self
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::General.because(error)
    }
}

/// Runs `prl`. The thread needs a large stack.
pub fn main() -> ExitCode {
    ExitCode::from(run().map_or_else(|failure| failure as u8, |()| 0))
}

fn run() -> Result<(), Failure> {
    let wrong_call = |text: String| Error::new(text, "`prl -h` lists the flags");
    let words = driver::words_in("PRLFLAGS")?.into_iter().chain(env::args_os().skip(1));
    let flags =
        Flags::parse(words, env::var_os("OpenPEARLTarget").unwrap_or_default()).map_err(wrong_call)?;
    if flags.shows_version {
        report::print(concat!("prl (smallpearl) ", env!("CARGO_PKG_VERSION"), "\n"))?;
    }
    if flags.shows_usage {
        report::print(USAGE)?;
        return Err(Failure::General);
    }
    flags
        .files
        .iter()
        .try_for_each(|file| check_input(file))
        .map_err(|error| Failure::Input.because(error))?;
    match (flags.goal, flags.files.len()) {
        (_, 0) => Err(wrong_call("no input file".to_owned()).into()),
        (Goal::Executable | Goal::Run, _) => link(&flags),
        (_, 2..) if flags.output.is_some() => {
            Err(wrong_call("`-o` names one file, but there are several".into()).into())
        }
        (Goal::Preprocessed, _) => flags.files.iter().try_for_each(|file| preprocess(&flags, file)),
        (Goal::Cpp | Goal::Object, _) => {
            flags.files.iter().map(|file| compile(&flags, file)).fold(Ok(()), Result::and)
        }
    }
}

fn check_input(file: &Path) -> driver::Result<()> {
    if !file.is_file() {
        driver::read_source(file)?;
    }
    if InputKind::of(file) != InputKind::Pearl || driver::has_pearl_extension(file) {
        return Ok(());
    }
    Err(Error::new(
        format!("`{}` has no extension that tells what it is", file.display()),
        "`prl` takes `.prl`, `.cc` and `.o` files",
    ))
}

fn preprocess(flags: &Flags, path: &Path) -> Result<(), Failure> {
    driver::require_pearl(path)?;
    let (mut sources, mut errors) = (SourceMap::default(), ErrorStack::default());
    let file = sources.add(path.to_owned(), driver::read_source(path)?);
    let tokens = syntax::preprocess(&mut sources, file, &flags.options.parse, &mut errors);
    if errors.has_errors() {
        messages::print(&sources, &errors.into_sorted())?;
        return Err(Failure::Input);
    }
    let text = syntax::preprocessed_text(&tokens, &sources);
    let Some(output) = &flags.output else { return Ok(report::print(text)?) };
    driver::check_output(output, sources.files().map(|(_, file)| file.path()))?;
    Ok(driver::write_output(output, &text, Permissions::Data)?)
}

/// Prints the messages about `files`, and gives their program if it has no error.
fn load(flags: &Flags, files: &[PathBuf], extent: Extent) -> Result<Program, Failure> {
    let (mut within, mut between) = (ErrorStack::default(), ErrorStack::default());
    let mut program = Program::read(files, &flags.options, &mut within)?;
    if !flags.skips_link_checks {
        program.check_links(extent, &mut between);
    }
    let has_errors = within.has_errors() || between.has_errors();
    let mut diagnostics = within.into_sorted();
    let is_in_problem = |it: &Diagnostic| it.severity == Severity::Error && !is_about_element(&program, it);
    let failure = if diagnostics.iter().any(is_in_problem) { Failure::Input } else { Failure::General };
    diagnostics.extend(between.into_sorted());
    messages::print(&program.sources, &diagnostics)?;
    if has_errors { Err(failure) } else { Ok(program) }
}

/// Whether a message is about an element of a SYSTEM part that is well formed.
fn is_about_element(program: &Program, diagnostic: &Diagnostic) -> bool {
    let Some(span) = diagnostic.span else { return false };
    let elements =
        program.units.iter().filter(|unit| !unit.module.has_holes).flat_map(|unit| &unit.module.system);
    elements
        .map(|element| element.span)
        .any(|it| it.file == span.file && (it.start..it.end).contains(&span.start))
}

fn compile(flags: &Flags, file: &Path) -> Result<(), Failure> {
    let program = load(flags, &[file.to_owned()], Extent::Separate)?;
    let extension = if flags.goal == Goal::Cpp { "cc" } else { "o" };
    let output = flags.output.clone().unwrap_or_else(|| file.with_extension(extension));
    let built = if flags.goal == Goal::Cpp {
        driver::require_pearl(file)?;
        write(&output, &program, &program.to_cpp_with_interface(true))?;
        Built { path: output, ..Built::default() }
    } else {
        keep_cpp(flags)?;
        Builder::new(flags.settings.clone())?.object(&program, &output)?
    };
    if !program.units.is_empty() && built.path.is_file() {
        write(&built.path.with_extension("xml"), &program, &summary(&program))?;
    }
    finish(flags, &program, &built)
}

fn link(flags: &Flags) -> Result<(), Failure> {
    let program = load(flags, &flags.files, Extent::Whole)?;
    let output = flags.output.clone().unwrap_or_else(|| match &flags.files[..] {
        [file] => file.with_extension(""),
        _ => "a.out".into(),
    });
    driver::check_output(&output, program.files())?;
    keep_cpp(flags)?;
    let builder = Builder::new(flags.settings.clone())?;
    finish(flags, &program, &builder.executable(&program, &output)?)?;
    if flags.goal == Goal::Run {
        let mut command = builder.command_for(&Path::new(".").join(&output))?;
        drop(builder);
        command.status().map_err(Error::io("start", &output))?;
    }
    Ok(())
}

fn finish(flags: &Flags, program: &Program, built: &Built) -> Result<(), Failure> {
    report::remarks(built);
    if flags.writes_rule {
        driver::write_dependencies(&built.path.with_extension("d"), program, built)?;
    }
    Ok(())
}

/// Under `-keep`, writes the C++ of each source beside it.
fn keep_cpp(flags: &Flags) -> driver::Result<()> {
    for file in flags.files.iter().filter(|file| flags.keeps_cpp && InputKind::of(file) == InputKind::Pearl) {
        let mut errors = ErrorStack::default();
        let program = Program::read(std::slice::from_ref(file), &flags.options, &mut errors)?;
        let output = file.with_extension("cc");
        driver::check_output(&output, flags.files.iter().map(PathBuf::as_path))?;
        if !errors.has_errors() {
            write(&output, &program, &program.to_cpp_with_interface(true))?;
        }
    }
    Ok(())
}

fn write(output: &Path, program: &Program, text: &str) -> driver::Result<()> {
    driver::check_output(output, program.files())?;
    driver::write_output(output, text.as_bytes(), Permissions::Data)
}

/// The `x.xml` that Makefiles expect. Linking does not read it. It holds only identifiers, which need no escapes.
fn summary(program: &Program) -> String {
    let modules = program.units.iter().map(|unit| &unit.interface).map(|it| {
        let exports = it.exports.iter().map(|export| format!("        <export name=\"{}\"/>\n", export.name));
        let imports = (it.imports.iter()).map(|import| {
            format!("        <import module=\"{}\" name=\"{}\"/>\n", import.module, import.name)
        });
        format!("    <module name=\"{}\">\n{}    </module>\n", it.module, exports.chain(imports).join(""))
    });
    format!("<?xml version=\"1.0\"?>\n<modules>\n{}</modules>\n", modules.collect::<String>())
}
