//! Turns one translation unit into an object, unless the cache has it.

use super::cache::Key;
use super::headers::{self, Reading};
use super::output::folder_of;
use super::program::Other;
use super::toolchain::operand;
use super::{Builder, Built, Error, InputKind, Program, Result, flags};
use backend::codegen::Part;
use frontend::analysis::Unit;
use itertools::Itertools;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// One run of the C++ compiler.
pub(super) enum Job<'a> {
    Generated { part: Part, source: PathBuf },
    Written(&'a Other),
}

impl Job<'_> {
    /// `part` is made from the file of `unit`.
    pub fn generated(part: Part, program: &Program, unit: &Unit) -> Self {
        Job::Generated { part, source: program.folder.join(program.sources.file(unit.file).path()) }
    }

    /// The file that the user has named.
    pub fn input(&self) -> &Path {
        match self {
            Job::Generated { source, .. } => source,
            Job::Written(other) => &other.path,
        }
    }

    /// Whether the user has written any of its C++.
    pub fn is_by_user(&self) -> bool {
        !matches!(self, Job::Generated { part, .. } if !part.has_insertions)
    }
}

/// The outcome of a [`Job`].
pub(super) struct Compiled {
    pub built: Built,
    /// The file of the cache that holds the C++, if that is generated.
    pub generated: Option<PathBuf>,
}

impl Builder {
    pub(super) fn compile_arguments(&self) -> Vec<OsString> {
        let mut arguments = flags::program(&self.settings).into_iter().map(OsString::from).collect_vec();
        arguments.extend(self.runtime.known_flags.iter().cloned());
        arguments.extend(["-I".into(), self.runtime.include_folder.clone().into()]);
        arguments
    }

    /// Gives the object of `job`: from the cache, or else made as `object`.
    pub(super) fn compile(&self, job: &Job, object: &Path, extra_flags: &[&str]) -> Result<Compiled> {
        let mut arguments = self.compile_arguments();
        arguments
            .extend(self.toolchain.compile_flags.iter().cloned().chain(extra_flags.iter().map(Into::into)));
        if let Job::Generated { part: Part { is_cold: true, .. }, .. } = job {
            arguments.extend(flags::UNOPTIMIZED.iter().map(Into::into));
        }
        if job.is_by_user() {
            if let Job::Generated { source, .. } = job {
                arguments.extend(["-iquote".into(), operand(folder_of(source)).into()]);
            }
            arguments.extend(
                self.settings.include_folders.iter().flat_map(|it| ["-I".into(), operand(it).into()]),
            );
        }
        match job {
            Job::Written(other) => {
                let is_c = other.kind == InputKind::C;
                arguments.retain(|it| !(is_c && it.as_encoded_bytes().starts_with(b"-std=c++")));
                arguments.extend(["-x".into(), if is_c { "c" } else { "c++" }.into()]);
                let built = self.run_compiler(job, &arguments, &operand(&other.path), object)?;
                Ok(Compiled { built, generated: None })
            }
            Job::Generated { part, .. } => {
                let key = self.key(&part.text, &arguments);
                // A path that depends only on the text lets a launcher such as ccache know it again.
                let source = self.cache.file(&key, "cpp");
                if !self.cache.touch(&source) {
                    let draft = object.with_extension("cpp");
                    fs::write(&draft, &part.text).map_err(Error::io("write", &draft))?;
                    self.cache.store(&draft, &source)?;
                }
                let built = self.compile_through_cache(job, &arguments, key, &source, object)?;
                Ok(Compiled { built, generated: Some(source) })
            }
        }
    }

    /// `key` covers `source` and `arguments`, but no header of the user's.
    fn compile_through_cache(
        &self,
        job: &Job,
        arguments: &[OsString],
        mut key: Key,
        source: &Path,
        object: &Path,
    ) -> Result<Built> {
        let mut reading = None;
        if job.is_by_user() || self.runtime.has_forced_headers {
            reading = Reading::of(&self.toolchain, arguments, source, &object.with_extension("ii"))?;
            let Some(reading) = reading.as_ref().filter(|it| it.is_complete) else {
                return self.run_compiler(job, arguments, source, object);
            };
            reading.add_to(&mut key);
        }
        let path = self.cache.file(&key, "o");
        let headers = self.of_user(reading.iter().flat_map(|it| it.headers.clone()).collect());
        if self.cache.touch(&path) {
            return Ok(Built { path, remarks: String::new(), headers });
        }
        let built = self.run_compiler(job, arguments, source, object)?;
        // An object that has drawn a warning is not kept, so that the next build shows the warning again.
        if built.remarks.is_empty() && built.headers == headers && reading.is_none_or(|it| it.still_holds()) {
            return self.cache.store(object, &path).map(|()| Built { path, ..built });
        }
        Ok(built)
    }

    fn run_compiler(&self, job: &Job, arguments: &[OsString], source: &Path, object: &Path) -> Result<Built> {
        let mut command = self.toolchain.command();
        command.args(arguments).args(["-pipe", "-c"]).arg(source).arg("-o").arg(object);
        let outcome = self.toolchain.run(command.args(headers::listing_arguments(object)))?;
        if !outcome.has_succeeded {
            return Err(rejection(job, outcome.output));
        }
        let headers = self.of_user(headers::listed_for(object));
        Ok(Built { path: object.to_owned(), remarks: outcome.output, headers })
    }

    /// Leaves out the runtime's headers. Compilers differ in how they spell a path.
    fn of_user(&self, mut headers: Vec<PathBuf>) -> Vec<PathBuf> {
        let runtime = self.runtime.key.name();
        headers.retain(|header| !header.iter().any(|part| *part == *runtime));
        headers
    }

    /// Generated C++ has all of PEARL's includes, macros and specifications worked in, so its text stands for them.
    fn key(&self, text: &str, arguments: &[OsString]) -> Key {
        let mut key = self.runtime.key.clone();
        key.add_all(arguments).add(text);
        if arguments.iter().any(|argument| argument.as_encoded_bytes().starts_with(b"-g")) {
            key.add(env::current_dir().unwrap_or_default());
        }
        key
    }
}

fn rejection(job: &Job, output: String) -> Error {
    let text = |what: &str, path: &Path| format!("the C++ compiler rejects {what}`{}`", path.display());
    match job {
        _ if !output.contains("error: ") => {
            Error::plain(format!("the C++ compiler has failed\n{}", output.trim_end()))
        }
        Job::Written(other) => Error::Rejected { text: text("", &other.path), output },
        Job::Generated { source, part } if part.has_insertions => {
            Error::Rejected { text: text("the C++ that is inserted in ", source), output }
        }
        Job::Generated { source, .. } => Error::Bug { text: text("the code generated for ", source), output },
    }
}
