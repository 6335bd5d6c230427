//! Compiles and links.

use super::cache::{Cache, Key};
use super::output::folder_of;
use super::program::Other;
use super::runtime::Runtime;
use super::toolchain::{Toolchain, command_in, shell_words};
use super::{Error, InputKind, Permissions, Program, Result, Settings, Target};
use super::{check_output, dependencies, flags, side_by_side, write_output};
use crate::analysis::Unit;
use crate::codegen::{self, Part};
use itertools::Itertools;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// A C++ compiler with its runtime. It can build several programs at once.
pub struct Builder {
    settings: Settings,
    toolchain: Toolchain,
    cache: Cache,
    runtime: Runtime,
}

/// A finished build.
#[derive(Debug, Default)]
pub struct Built {
    pub path: PathBuf,
    /// The warnings of the C++ compiler and the linker.
    pub remarks: String,
    /// The C++ headers of the user's that were read.
    pub headers: Vec<PathBuf>,
}

/// One run of the C++ compiler.
enum Job<'a> {
    Generated { text: String, source: PathBuf, has_insertions: bool, is_cold: bool },
    Written(&'a Other),
}

impl<'a> Job<'a> {
    fn generated(Part { text, is_cold }: Part, program: &'a Program, units: &[Unit]) -> Self {
        // Only a module with inserted C++ includes this header.
        let has_insertions = text.contains("\n#include <pearl/inserted.hpp>");
        Job::Generated {
            text,
            source: program.folder.join(program.sources.file(units[0].file).path()),
            has_insertions,
            is_cold,
        }
    }

    fn is_by_user(&self) -> bool {
        !matches!(self, Job::Generated { has_insertions: false, .. })
    }
}

impl Builder {
    /// Finds the compiler, and builds the runtime unless the cache has it.
    pub fn new(settings: Settings) -> Result<Builder> {
        let toolchain = Toolchain::find(&settings)?;
        let cache = Cache::open()?;
        let runtime = Runtime::get(&cache, &toolchain, &settings)?;
        Ok(Builder { settings, toolchain, cache, runtime })
    }

    /// What the C++ compiler needs to compile generated code, to link it, or both; quoted for a shell.
    pub fn flags(&self, compile: bool, link: bool) -> String {
        let compile = compile.then(|| self.compile_arguments()).into_iter().flatten();
        shell_words(compile.chain(link.then(|| self.runtime.link_arguments.clone()).into_iter().flatten()))
    }

    /// Builds `program`, which must be free of errors, into the executable `output`.
    pub fn executable(&self, program: &Program, output: &Path) -> Result<Built> {
        let scratch = self.cache.scratch()?;
        deliver(self.link(program, scratch.path())?, program, output, Permissions::Executable)
    }

    /// Builds `program` into an executable that lies in the cache for as long as this builder lives.
    pub fn cached_executable(&self, program: &Program) -> Result<Built> {
        let scratch = self.cache.scratch()?;
        let built = self.link(program, scratch.path())?;
        let bytes = fs::read(&built.path).map_err(Error::io("read", &built.path))?;
        let path = self.cache.file(Key::default().add_bytes(&bytes), "");
        if !self.cache.touch(&path) {
            self.cache.store(&built.path, &path)?;
        }
        Ok(Built { path, ..built })
    }

    /// Compiles the one source file of `program` into the object `output`, which carries its interfaces.
    pub fn object(&self, program: &Program, output: &Path) -> Result<Built> {
        let job = match (program.others.as_slice(), program.units.as_slice()) {
            ([], [_, ..]) => {
                let text = program.to_object_source(self.settings.optimize, self.settings.debug_info);
                Job::generated(Part { text, is_cold: false }, program, &program.units)
            }
            ([other @ Other { kind: InputKind::C | InputKind::Cpp, .. }], []) => Job::Written(other),
            _ => {
                let names = program.inputs.iter().map(|path| path.display()).join("`, `");
                return Err(Error::new(
                    format!("`{names}` is not a source to compile"),
                    "leave out `-c` to link",
                ));
            }
        };
        let scratch = self.cache.scratch()?;
        // An object for link-time optimisation would hide its record.
        let built = self.compile(&job, &scratch.path().join("module.o"), &["-fno-lto"])?;
        deliver(built, program, output, Permissions::Data)
    }

    /// The command that starts `executable`: itself or, for another kind of machine, an emulator.
    pub fn command_for(&self, executable: &Path) -> Result<Command> {
        let Some(target) = self.settings.foreign_target() else { return Ok(Command::new(executable)) };
        let words = command_in("SMALLPEARL_EMULATOR", &format!("qemu-{}", target.name()))?;
        let emulator = which::which(&words[0]).map_err(|_| {
            Error::new(
                format!("cannot find `{}`, which runs programs for {}", words[0].display(), target.name()),
                "install it (on Debian: `apt install qemu-user`), or use `build` and copy the program",
            )
        })?;
        let mut command = Command::new(emulator);
        if env::var_os("QEMU_LD_PREFIX").is_none() {
            command.env("QEMU_LD_PREFIX", Path::new("/usr").join(target.triple()));
        }
        command.args(&words[1..]).arg(executable);
        Ok(command)
    }

    fn compile_arguments(&self) -> Vec<OsString> {
        let mut arguments = flags::program(&self.settings).into_iter().map(OsString::from).collect_vec();
        arguments.extend(["-I".into(), self.runtime.include_folder.clone().into()]);
        arguments
    }

    fn link(&self, program: &Program, scratch: &Path) -> Result<Built> {
        let (written, compiled): (Vec<_>, Vec<_>) =
            program.others.iter().partition(|it| matches!(it.kind, InputKind::C | InputKind::Cpp));
        compiled.iter().try_for_each(|other| self.check_compiled(other))?;
        let options = program.generator_options(self.settings.optimize, self.settings.debug_info);
        let mut jobs = Vec::new();
        for unit in &program.units {
            let parts = codegen::generate_parts(unit, &program.sources, options, self.settings.jobs);
            jobs.extend(
                parts.into_iter().map(|part| Job::generated(part, program, std::slice::from_ref(unit))),
            );
        }
        jobs.extend(written.into_iter().map(Job::Written));
        let objects =
            side_by_side(&jobs.iter().enumerate().collect_vec(), self.settings.jobs, |(place, job)| {
                self.compile(job, &scratch.join(format!("{place}.o")), &[])
            })?;

        let path = scratch.join("program");
        let mut command = self.toolchain.command();
        command.args(objects.iter().map(|object| &object.path));
        for other in compiled.iter().sorted_by_key(|it| it.kind == InputKind::Library) {
            // Every module of an archive belongs to the program, though no symbol may lead to its MAIN task.
            let is_whole = other.kind == InputKind::Library && other.has_modules;
            command.args(is_whole.then_some("-Wl,--whole-archive")).arg(operand(&other.path));
            command.args(is_whole.then_some("-Wl,--no-whole-archive"));
        }
        command.args(&self.settings.link_arguments).args(&self.runtime.link_arguments);
        command.args(&self.toolchain.compile_flags).args(&self.toolchain.link_flags).arg("-o").arg(&path);
        let outcome = self.toolchain.run(&mut command)?;
        if !outcome.has_succeeded {
            let (text, output) = ("the program cannot be linked".to_owned(), outcome.output);
            let names_symbol =
                ["undefined", "multiple definition", "duplicate"].iter().any(|it| output.contains(it));
            return Err(if !names_symbol || output.contains("cannot find") {
                Error::plain(format!("{text}\n{}", output.trim_end()))
            } else if program.is_unchecked || !compiled.is_empty() || jobs.iter().any(Job::is_by_user) {
                Error::Rejected { text, output }
            } else {
                Error::Bug { text, output }
            });
        }
        let remarks = objects.iter().map(|object| &object.remarks).chain([&outcome.output]).join("");
        Ok(Built { path, remarks, headers: objects.into_iter().flat_map(|object| object.headers).collect() })
    }

    fn check_compiled(&self, other: &Other) -> Result<()> {
        let name = other.path.display();
        if let (Some(found), Some(target)) = (other.architecture, self.settings.target.or(Target::host()))
            && found != target.architecture()
        {
            let text = format!("`{name}` is compiled for another machine than {}", target.name());
            return Err(Error::new(text, "compile and link with the same `--target`"));
        }
        if other.is_sanitized && !self.settings.sanitize && self.toolchain.compile_flags.is_empty() {
            return Err(Error::new(
                format!("`{name}` is compiled with `--sanitize`"),
                "link with `--sanitize` too",
            ));
        }
        Ok(())
    }

    /// Gives the object of `job`: from the cache, or else made as `object`.
    fn compile(&self, job: &Job, object: &Path, extra_flags: &[&str]) -> Result<Built> {
        let mut arguments = self.compile_arguments();
        arguments
            .extend(self.toolchain.compile_flags.iter().cloned().chain(extra_flags.iter().map(Into::into)));
        if let Job::Generated { is_cold: true, .. } = job {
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
            Job::Generated { text, has_insertions, .. } => {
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
        Job::Generated { source, has_insertions: true, .. } => {
            Error::Rejected { text: text("the C++ that is inserted in ", source), output }
        }
        Job::Generated { source, .. } => Error::Bug { text: text("the code generated for ", source), output },
    }
}

/// `path` in a form that a tool cannot take for an option or a file of options.
fn operand(path: &Path) -> PathBuf {
    let is_ambiguous = matches!(path.as_os_str().as_encoded_bytes(), [b'-' | b'@' | b'=', ..]);
    if is_ambiguous { Path::new(".").join(path) } else { path.to_owned() }
}

fn deliver(built: Built, program: &Program, output: &Path, permissions: Permissions) -> Result<Built> {
    check_output(output, program.files().chain(built.headers.iter().map(PathBuf::as_path)))?;
    write_output(output, &fs::read(&built.path).map_err(Error::io("read", &built.path))?, permissions)?;
    Ok(Built { path: output.to_owned(), ..built })
}
