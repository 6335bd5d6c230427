//! Builds the embedded runtime into the cache, once for each compiler and set of flags.

use super::cache::{Cache, Key, open_lock};
use super::headers::Reading;
use super::toolchain::Toolchain;
use super::{Error, Result, Settings, flags, input, linker, side_by_side};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use smallpearl_runtime::{INCLUDE_FOLDER, SOURCES, SWITCH_FLAGS_IF_KNOWN, SWITCH_UNIT};
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// It is stored last, so a folder that has it is complete.
const ARCHIVE: &str = "libpearl.a";
/// The object of an empty program, on which linkers are tried.
const PROBE: &str = "probe.o";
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
    /// Whether the user's flags put a header into every source, as `-include` does.
    pub has_forced_headers: bool,
    /// What follows a program's objects.
    pub link_arguments: Vec<OsString>,
}

impl Runtime {
    pub fn get(cache: &Cache, toolchain: &Toolchain, settings: &Settings) -> Result<Runtime> {
        let mut key = Key::default();
        key.add(&*FINGERPRINT)
            .add_all(flags::runtime(settings))
            .add_all(flags::IF_KNOWN)
            .add_all(SWITCH_FLAGS_IF_KNOWN)
            .add(format!("{:?}", settings.foreign_target()));
        toolchain.identify(&mut key);
        let forced = if toolchain.has_arguments() { read_empty_source(cache, toolchain)? } else { None };
        forced.iter().for_each(|reading| reading.add_to(&mut key));
        let folder = cache.runtime_folder(&key);
        let archive = folder.join(ARCHIVE);
        if !(cache.touch(&folder) && cache.touch(&archive)) {
            let lock = lock(&folder).map_err(Error::io("write to", &folder))?;
            if !cache.touch(&archive) {
                Workshop { cache, toolchain, settings, folder: &folder }.build()?;
            }
            drop(lock);
        }
        let known_flags = fs::read_to_string(folder.join(KNOWN_FLAGS)).map_err(Error::io("read", &folder))?;
        let known_flags = known_flags.lines().map(OsString::from).collect();
        let linker = linker::choose(cache, toolchain, settings, &folder, &folder.join(PROBE))?;
        let has_forced_headers = forced.is_some_and(|it| !it.headers.is_empty());
        let mut link_arguments: Vec<OsString> = vec![archive.into()];
        link_arguments.extend(settings.sanitize.then(|| object_of(&folder, SANITIZER_OPTIONS.0).into()));
        link_arguments.extend(flags::link(settings).into_iter().chain(linker.as_deref()).map(OsString::from));
        Ok(Runtime {
            key,
            include_folder: folder.join(INCLUDE_FOLDER),
            known_flags,
            has_forced_headers,
            link_arguments,
        })
    }
}

/// What the user's flags alone put into every source.
fn read_empty_source(cache: &Cache, toolchain: &Toolchain) -> Result<Option<Reading>> {
    let scratch = cache.scratch()?;
    let source = scratch.path().join("empty.cpp");
    fs::write(&source, "").map_err(Error::io("write", &source))?;
    let language = smallpearl_runtime::COMPILE_FLAGS.iter().map(OsString::from);
    let arguments: Vec<_> = language.chain(toolchain.compile_flags.iter().cloned()).collect();
    Reading::of(toolchain, &arguments, &source, &source.with_extension("ii"))
}

/// Waits while another build makes this runtime.
fn lock(folder: &Path) -> std::io::Result<File> {
    fs::create_dir_all(folder)?;
    let lock = open_lock(folder)?;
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
        let switch_flags = self.probe(scratch)?;

        let style = ProgressStyle::with_template("building the runtime, once [{bar:30}] {pos}/{len}");
        let progress = ProgressBar::new(units.len() as u64)
            .with_style(style.expect("the template is valid").progress_chars("=> "))
            .with_finish(ProgressFinish::AndClear);
        progress.tick();
        let objects = side_by_side(&units, self.settings.jobs, |(unit, _)| {
            let last_flags = if *unit == SWITCH_UNIT { &switch_flags[..] } else { &[] };
            self.compile(&self.folder.join(unit), &object_of(scratch, unit), last_flags)
                .inspect(|_| progress.inc(1))
        })?;
        self.succeed(self.toolchain.archiver()?.arg("rcs").arg(scratch.join(ARCHIVE)).args(objects))?;
        if let Some((unit, _)) = sanitizer_options {
            self.cache.store(&object_of(scratch, unit), &object_of(self.folder, unit))?;
        }
        self.cache.store(&scratch.join(ARCHIVE), &self.folder.join(ARCHIVE))
    }

    /// Sees on an empty program that the compiler makes code for the target. Notes the flags that it knows for
    /// generated code, and gives those for the fiber switch.
    fn probe(&self, scratch: &Path) -> Result<Vec<&'static str>> {
        let source = scratch.join("probe.cpp");
        fs::write(&source, "int main() {}\n").map_err(Error::io("write", &source))?;
        let object = self.compile(&source, &scratch.join(PROBE), &[])?;
        let bytes = fs::read(&object).map_err(Error::io("read", &object))?;
        if let Some(target) = self.settings.foreign_target()
            && input::architecture(&bytes).is_some_and(|found| found != target.architecture())
        {
            return Err(Error::new(
                format!("the compiler in `CXX` does not make code for {}", target.name()),
                format!("unset `CXX`, or set it to `{}-g++`", target.triple()),
            ));
        }
        let known_of = |flags: &[&'static str]| {
            let mut known = Vec::new();
            for flag in flags {
                let mut command = self.toolchain.command();
                command.args(&self.toolchain.compile_flags).args([flag, "-c"]).arg(&source);
                let outcome = self.toolchain.run(command.arg("-o").arg(scratch.join("trial.o")))?;
                known.extend(outcome.is_flawless().then_some(*flag));
            }
            Ok(known)
        };
        fs::write(self.folder.join(KNOWN_FLAGS), known_of(flags::IF_KNOWN)?.join("\n"))
            .map_err(Error::io("write to", self.folder))?;
        self.cache.store(&object, &self.folder.join(PROBE))?;
        known_of(SWITCH_FLAGS_IF_KNOWN)
    }

    fn compile(&self, source: &Path, object: &Path, last_flags: &[&str]) -> Result<PathBuf> {
        let mut command = self.toolchain.command();
        command.args(flags::runtime(self.settings)).arg("-I").arg(self.folder.join(INCLUDE_FOLDER));
        command.args(&self.toolchain.compile_flags).args(last_flags);
        command.args(["-pipe", "-c"]).arg(source).arg("-o").arg(object);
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
