//! Makes executables and objects from a program.

use super::cache::{Cache, Key};
use super::compilation::{Compiled, Job};
use super::linker::{self, Operand};
use super::program::Other;
use super::runtime::Runtime;
use super::toolchain::{Toolchain, command_in, operand, shell_words};
use super::{Error, InputKind, Permissions, Program, Result, Settings, Target};
use super::{check_output, side_by_side, write_output};
use backend::codegen;
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const MISSING_SYMBOL_HELP: &str = "help: name the source, object or library (`-l`) that defines it; \
                                   C++ declares a function of C with `extern \"C\"`";

/// A C++ compiler with its runtime. It can build several programs at once.
pub struct Builder {
    pub(super) settings: Settings,
    pub(super) toolchain: Toolchain,
    pub(super) cache: Cache,
    pub(super) runtime: Runtime,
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
            ([], [unit, ..]) => {
                let part = program.to_object_source(self.settings.optimize, self.settings.debug_info);
                Job::generated(part, program, unit)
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
        let built = self.compile(&job, &scratch.path().join("module.o"), &["-fno-lto"])?.built;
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

    fn link(&self, program: &Program, scratch: &Path) -> Result<Built> {
        let (written, compiled): (Vec<_>, Vec<_>) =
            program.others.iter().partition(|it| matches!(it.kind, InputKind::C | InputKind::Cpp));
        compiled.iter().try_for_each(|other| self.check_compiled(other))?;
        let options = program.generator_options(self.settings.optimize, self.settings.debug_info);
        let mut jobs = Vec::new();
        for unit in &program.units {
            let parts = codegen::generate_parts(unit, &program.sources, options, self.settings.jobs);
            jobs.extend(parts.into_iter().map(|part| Job::generated(part, program, unit)));
        }
        jobs.extend(written.into_iter().map(Job::Written));
        let objects =
            side_by_side(&jobs.iter().enumerate().collect_vec(), self.settings.jobs, |(place, job)| {
                self.compile(job, &scratch.join(format!("{place}.o")), &[])
            })?;

        let path = scratch.join("program");
        let mut command = self.toolchain.command();
        command.args(objects.iter().map(|object| &object.built.path));
        for other in compiled.iter().sorted_by_key(|it| it.kind == InputKind::Library) {
            // Every module of an archive belongs to the program, though no symbol may lead to its MAIN task.
            let is_whole = other.kind == InputKind::Library && other.has_modules();
            command.args(is_whole.then_some("-Wl,--whole-archive")).arg(operand(&other.path));
            command.args(is_whole.then_some("-Wl,--no-whole-archive"));
        }
        command
            .args(&program.link_arguments)
            .args(&self.settings.link_arguments)
            .args(&self.runtime.link_arguments);
        command.args(self.toolchain.user_flags()).arg("-o").arg(&path);
        let outcome = self.toolchain.run(&mut command)?;
        let output = linker::in_users_terms(outcome.output, &operands(&jobs, &objects, &compiled));
        if !outcome.has_succeeded {
            let text = "the program cannot be linked".to_owned();
            let names_symbol =
                ["undefined", "multiple definition", "duplicate"].iter().any(|it| output.contains(it));
            return Err(if !names_symbol || output.contains("cannot find") {
                Error::plain(format!("{text}\n{}", output.trim_end()))
            } else if program.is_unchecked || !compiled.is_empty() || jobs.iter().any(Job::is_by_user) {
                let lacks = output.contains("undefined reference") || output.contains("undefined symbol");
                Error::Rejected { text, output: if lacks { output + MISSING_SYMBOL_HELP } else { output } }
            } else {
                Error::Bug { text, output }
            });
        }
        let remarks = objects.iter().map(|object| &object.built.remarks).chain([&output]).join("");
        Ok(Built {
            path,
            remarks,
            headers: objects.into_iter().flat_map(|object| object.built.headers).collect(),
        })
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
}

/// The objects that the user knows by the name of a source.
fn operands<'a>(jobs: &[Job], made: &'a [Compiled], given: &[&'a Other]) -> Vec<Operand<'a>> {
    let made = jobs.iter().zip(made).map(|(job, Compiled { built, generated })| Operand {
        object: &built.path,
        generated: generated.as_deref(),
        name: job.input().display().to_string(),
    });
    let given =
        given.iter().filter(|it| it.kind == InputKind::Object && it.has_modules()).map(|it| Operand {
            object: &it.path,
            generated: None,
            name: format!(
                "{} (from {})",
                it.path.display(),
                it.origins.iter().map(|it| it.display()).join(", ")
            ),
        });
    made.chain(given).collect()
}

fn deliver(built: Built, program: &Program, output: &Path, permissions: Permissions) -> Result<Built> {
    check_output(output, program.files().chain(built.headers.iter().map(PathBuf::as_path)))?;
    write_output(output, &fs::read(&built.path).map_err(Error::io("read", &built.path))?, permissions)?;
    Ok(Built { path: output.to_owned(), ..built })
}
