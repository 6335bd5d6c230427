//! Turns one translation unit into an object, unless the cache has it.

use super::cache::Key;
use super::output::folder_of;
use super::program::Other;
use super::toolchain::operand;
use super::{Builder, Built, Error, InputKind, Program, Result, dependencies, flags};
use crate::analysis::Unit;
use crate::codegen::Part;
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

    /// Whether the user has written any of its C++.
    pub fn is_by_user(&self) -> bool {
        !matches!(self, Job::Generated { part, .. } if !part.has_insertions)
    }
}

impl Builder {
    pub(super) fn compile_arguments(&self) -> Vec<OsString> {
        let mut arguments = flags::program(&self.settings).into_iter().map(OsString::from).collect_vec();
        arguments.extend(self.runtime.known_flags.iter().cloned());
        arguments.extend(["-I".into(), self.runtime.include_folder.clone().into()]);
        arguments
    }

    /// Gives the object of `job`: from the cache, or else made as `object`.
    pub(super) fn compile(&self, job: &Job, object: &Path, extra_flags: &[&str]) -> Result<Built> {
        let mut arguments = self.compile_arguments();
        arguments
            .extend(self.toolchain.compile_flags.iter().cloned().chain(extra_flags.iter().map(Into::into)));
        if let Job::Generated { part: Part { is_cold: true, .. }, .. } = job {
            arguments.extend(flags::UNOPTIMIZED.iter().map(Into::into));
        }
        let rule = object.with_extension("d");
        if job.is_by_user() {
            if let Job::Generated { source, .. } = job {
                arguments.extend(["-iquote".into(), operand(folder_of(source)).into()]);
            }
            arguments.extend(
                self.settings.include_folders.iter().flat_map(|it| ["-I".into(), operand(it).into()]),
            );
        }
        let (source, entry) = match job {
            Job::Written(other) => {
                let is_c = other.kind == InputKind::C;
                arguments.retain(|it| !(is_c && it.as_encoded_bytes().starts_with(b"-std=c++")));
                arguments.extend(["-x".into(), if is_c { "c" } else { "c++" }.into()]);
                (operand(&other.path), None)
            }
            Job::Generated { part: Part { text, has_insertions, .. }, .. } => {
                let key = self.key(text, &arguments);
                // Headers of the user's can change while the text stays the same.
                let may_include = *has_insertions && text.lines().any(includes_foreign_header);
                let entry = (!may_include).then(|| self.cache.file(&key, "o"));
                if let Some(path) = entry.clone().filter(|entry| self.cache.touch(entry)) {
                    return Ok(Built { path, ..Built::default() });
                }
                // A path that depends only on the text lets a launcher such as ccache know it again.
                let (draft, source) = (object.with_extension("cpp"), self.cache.file(&key, "cpp"));
                fs::write(&draft, text).map_err(Error::io("write", &draft))?;
                self.cache.store(&draft, &source)?;
                (source, entry)
            }
        };
        let mut command = self.toolchain.command();
        command.args(arguments).args(["-pipe", "-c"]).arg(&source).arg("-o").arg(object);
        if entry.is_none() {
            command.args(["-MMD", "-MT", "object", "-MF"]).arg(&rule);
        }
        let outcome = self.toolchain.run(&mut command)?;
        if !outcome.has_succeeded {
            return Err(rejection(job, outcome.output));
        }
        // An object that has drawn a warning is not kept, so that the next build shows the warning again.
        if let Some(path) = entry.filter(|_| outcome.output.is_empty()) {
            return self.cache.store(object, &path).map(|()| Built { path, ..Built::default() });
        }
        let mut headers = dependencies::headers_in(&fs::read(rule).unwrap_or_default());
        headers.retain(|header| !header.starts_with(&self.runtime.include_folder));
        Ok(Built { path: object.to_owned(), remarks: outcome.output, headers })
    }

    /// Generated C++ has all includes, macros and specifications worked in, so its text stands for them.
    fn key(&self, text: &str, arguments: &[OsString]) -> Key {
        let mut key = self.runtime.key.clone();
        key.add_all(arguments).add(text);
        if arguments.iter().any(|argument| argument.as_encoded_bytes().starts_with(b"-g")) {
            key.add(env::current_dir().unwrap_or_default());
        }
        key
    }
}

fn includes_foreign_header(line: &str) -> bool {
    ["include", "import", "embed", "incbin"].iter().any(|it| line.contains(it))
        && !line.starts_with("#include <pearl/")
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
