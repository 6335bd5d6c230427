//! Builds the embedded runtime into the cache, once for each compiler and set of flags.

use super::cache::{Cache, Key};
use super::toolchain::{Toolchain, identify_program};
use super::{Error, Result, Settings, flags, input, side_by_side};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use smallpearl_runtime::{INCLUDE_FOLDER, SOURCES};
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// It is stored last, so a folder that has it is complete.
const ARCHIVE: &str = "libpearl.a";
/// Holds the flag that chooses the linker, or nothing.
const LINKER: &str = "linker";
/// Holds those of [`flags::IF_KNOWN`] that the compiler knows, one a line.
const KNOWN_FLAGS: &str = "known-flags";

/// The address sanitizer looks for references to ended activations only if it is asked to.
const SANITIZER_OPTIONS: (&str, &str) = (
    "sanitizer_options.cpp",
    "extern \"C\" const char* __asan_default_options() { return \"detect_stack_use_after_return=1\"; }\n",
);

/// Tells this version of smallpearl and its runtime from all others.
pub static FINGERPRINT: LazyLock<String> = LazyLock::new(|| {
    let texts = SOURCES.iter().flat_map(|(path, text)| [path, text]);
    Key::default().add(env!("CARGO_PKG_VERSION")).add_all(texts).name()
});

/// A runtime that is ready for use.
pub struct Runtime {
    pub key: Key,
    pub include_folder: PathBuf,
    /// Flags for generated code that this compiler was found to know.
    pub known_flags: Vec<OsString>,
    /// What follows a program's objects.
    pub link_arguments: Vec<OsString>,
}

impl Runtime {
    pub fn get(cache: &Cache, toolchain: &Toolchain, settings: &Settings) -> Result<Runtime> {
        let mut key = Key::default();
        key.add(&*FINGERPRINT)
            .add_all(flags::runtime(settings))
            .add_all(flags::IF_KNOWN)
            .add(format!("{:?}", settings.foreign_target()));
        toolchain.identify(&mut key);
        flags::LINKERS.iter().for_each(|(_, program)| identify_program(&mut key, program));
        let folder = cache.runtime_folder(&key);
        let archive = folder.join(ARCHIVE);
        if !(cache.touch(&folder) && cache.touch(&archive)) {
            let lock = lock(&folder).map_err(Error::io("write to", &folder))?;
            if !cache.touch(&archive) {
                Workshop { cache, toolchain, settings, folder: &folder }.build()?;
            }
            drop(lock);
        }
        let read = |name| fs::read_to_string(folder.join(name)).map_err(Error::io("read", &folder));
        let (linker, known_flags) = (read(LINKER)?, read(KNOWN_FLAGS)?.lines().map(OsString::from).collect());
        let mut link_arguments: Vec<OsString> = vec![archive.into()];
        link_arguments.extend(settings.sanitize.then(|| object_of(&folder, SANITIZER_OPTIONS.0).into()));
        link_arguments.extend(flags::link(settings).into_iter().chain(linker.lines()).map(OsString::from));
        Ok(Runtime { key, include_folder: folder.join(INCLUDE_FOLDER), known_flags, link_arguments })
    }
}

/// Waits while another build makes this runtime.
fn lock(folder: &Path) -> std::io::Result<File> {
    fs::create_dir_all(folder)?;
    let lock = File::create(folder.join("lock"))?;
    lock.lock().map(|()| lock)
}

fn object_of(folder: &Path, unit: &str) -> PathBuf {
    folder.join(unit.rsplit('/').next().unwrap_or(unit)).with_extension("o")
}

/// All that making one runtime needs.
struct Workshop<'a> {
    cache: &'a Cache,
    toolchain: &'a Toolchain,
    settings: &'a Settings,
    folder: &'a Path,
}

impl Workshop<'_> {
    fn build(&self) -> Result<()> {
        let scratch = self.cache.scratch()?;
        let scratch = scratch.path();
        let sanitizer_options = self.settings.sanitize.then_some(&SANITIZER_OPTIONS);
        let mut units = Vec::new();
        for (name, text) in SOURCES.iter().chain(sanitizer_options) {
            let path = self.folder.join(name);
            let written =
                path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, text));
            written.map_err(Error::io("write", &path))?;
            units.extend(name.ends_with(".cpp").then_some((*name, text.len())));
        }
        units.sort_by_key(|(_, size)| std::cmp::Reverse(*size));
        self.probe(scratch)?;

        let style = ProgressStyle::with_template("building the runtime, once [{bar:30}] {pos}/{len}");
        let progress = ProgressBar::new(units.len() as u64)
            .with_style(style.expect("the template is valid").progress_chars("=> "))
            .with_finish(ProgressFinish::AndClear);
        progress.tick();
        let objects = side_by_side(&units, self.settings.jobs, |(unit, _)| {
            self.compile(&self.folder.join(unit), &object_of(scratch, unit)).inspect(|_| progress.inc(1))
        })?;
        self.succeed(self.toolchain.archiver()?.arg("rcs").arg(scratch.join(ARCHIVE)).args(objects))?;
        if let Some((unit, _)) = sanitizer_options {
            self.cache.store(&object_of(scratch, unit), &object_of(self.folder, unit))?;
        }
        self.cache.store(&scratch.join(ARCHIVE), &self.folder.join(ARCHIVE))
    }

    /// Sees on an empty program that the compiler makes code for the target. Notes its flags, and the fastest linker.
    fn probe(&self, scratch: &Path) -> Result<()> {
        let source = scratch.join("probe.cpp");
        fs::write(&source, "int main() {}\n").map_err(Error::io("write", &source))?;
        let object = self.compile(&source, &source.with_extension("o"))?;
        let bytes = fs::read(&object).map_err(Error::io("read", &object))?;
        if let Some(target) = self.settings.foreign_target()
            && input::architecture(&bytes).is_some_and(|found| found != target.architecture())
        {
            return Err(Error::new(
                format!("the compiler in `CXX` does not make code for {}", target.name()),
                format!("unset `CXX`, or set it to `{}-g++`", target.triple()),
            ));
        }
        let passes = |command: &mut Command| {
            let outcome = self
                .toolchain
                .run(command.args(&self.toolchain.compile_flags).arg("-o").arg(scratch.join("probe")))?;
            Ok(outcome.has_succeeded && outcome.output.is_empty())
        };
        let (mut known, mut linker) = (Vec::new(), "");
        for flag in flags::IF_KNOWN {
            known.extend(passes(self.toolchain.command().args([flag, "-c"]).arg(&source))?.then_some(*flag));
        }
        for (flag, _) in flags::LINKERS {
            if passes(self.toolchain.command().arg(&object).args(flags::link(self.settings)).arg(flag))? {
                linker = flag;
                break;
            }
        }
        fs::write(self.folder.join(KNOWN_FLAGS), known.join("\n"))
            .and_then(|()| fs::write(self.folder.join(LINKER), linker))
            .map_err(Error::io("write to", self.folder))
    }

    fn compile(&self, source: &Path, object: &Path) -> Result<PathBuf> {
        let mut command = self.toolchain.command();
        command.args(flags::runtime(self.settings)).arg("-I").arg(self.folder.join(INCLUDE_FOLDER));
        command.args(&self.toolchain.compile_flags).args(["-pipe", "-c"]).arg(source).arg("-o").arg(object);
        self.succeed(&mut command).map(|()| object.to_owned())
    }

    fn succeed(&self, command: &mut Command) -> Result<()> {
        let outcome = self.toolchain.run(command)?;
        if outcome.has_succeeded {
            return Ok(());
        }
        let text =
            format!("`{}` cannot build the runtime\n{}", command.get_program().display(), outcome.output);
        Err(Error::new(text.trim_end(), "it needs g++ or clang++ with C++17; look at `CXX` and `CXXFLAGS`"))
    }
}
