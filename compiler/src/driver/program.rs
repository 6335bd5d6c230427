//! The files of a command line, read and analysed.

use super::input::{self, InputKind};
use super::{Error, Result, record};
use backend::codegen::{self, GENERATED_START, Part};
use frontend::analysis::Options;
use frontend::analysis::{Unit, analyze_file};
use frontend::diagnostics::ErrorStack;
use frontend::link::{self, Extent, Interface};
use frontend::source::{Origin, SourceMap};
use frontend::system::Parameter;
use itertools::Itertools;
use memchr::memmem;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

/// Modules, and whatever is linked with them.
pub struct Program {
    pub sources: SourceMap,
    pub units: Vec<Unit>,
    /// The files that were named.
    pub inputs: Vec<PathBuf>,
    /// The files that these include.
    pub included: Vec<PathBuf>,
    /// The folder from which the paths of `sources` start. Empty for the working directory.
    pub folder: PathBuf,
    /// Whether it is built for `explore`.
    pub is_explored: bool,
    /// What the linker gets for this program alone, ahead of the builder's arguments.
    pub link_arguments: Vec<OsString>,
    /// The inputs that are not PEARL source.
    pub(super) others: Vec<Other>,
    /// Those of all modules, be they source or compiled, in the order of the inputs.
    interfaces: Vec<Interface>,
    /// Whether a file has yielded no module. It has had its message; what it lacks is not reported again.
    is_incomplete: bool,
    /// Whether nobody has seen to it that the modules fit together.
    pub(super) is_unchecked: bool,
}

/// A C or C++ source, an object or a library.
pub(super) struct Other {
    pub path: PathBuf,
    pub kind: InputKind,
    pub architecture: Option<object::Architecture>,
    pub is_sanitized: bool,
    /// The PEARL sources whose modules it holds.
    pub origins: Vec<PathBuf>,
}

impl Other {
    pub fn has_modules(&self) -> bool {
        !self.origins.is_empty()
    }
}

impl Program {
    /// Reads and analyses `paths`, and checks that their modules fit together, be they source or compiled.
    pub fn load(
        paths: &[PathBuf],
        options: &Options,
        extent: Extent,
        errors: &mut ErrorStack,
    ) -> Result<Program> {
        let mut program = Program::read(paths, options, errors)?;
        program.check_links(extent, errors);
        Ok(program)
    }

    /// The first half of [`Program::load`]: each module by itself.
    pub fn read(paths: &[PathBuf], options: &Options, errors: &mut ErrorStack) -> Result<Program> {
        if let Some(twice) = paths.iter().duplicates_by(|it| fs::canonicalize(it).unwrap_or(it.into())).next()
        {
            return Err(Error::new(format!("`{}` is named twice", twice.display()), "name each file once"));
        }
        let mut sources = SourceMap::default();
        let mut units = Vec::new();
        let mut files = Vec::new();
        let read = |path| options.parse.reader.read(path).map_err(|error| input::unreadable(path, error));
        for path in paths {
            let is_pearl = InputKind::of(path) == InputKind::Pearl;
            files.push(if is_pearl { Some(sources.add(path.clone(), read(path)?)) } else { None });
        }
        let mut analysed = Vec::new();
        for file in files {
            let found = file.map(|file| analyze_file(&mut sources, file, options, errors));
            analysed
                .push(found.as_ref().map(|it| it.iter().map(|unit| unit.interface.clone()).collect_vec()));
            units.extend(found.into_iter().flatten());
        }
        let included = sources.files().filter(|(_, file)| matches!(file.origin(), Origin::Included(_)));
        let mut program = Program {
            inputs: paths.to_vec(),
            included: included.map(|(_, file)| file.path().to_owned()).unique().collect(),
            folder: PathBuf::new(),
            is_explored: false,
            link_arguments: Vec::new(),
            others: Vec::new(),
            interfaces: Vec::new(),
            is_incomplete: analysed.iter().flatten().any(Vec::is_empty),
            is_unchecked: true,
            sources,
            units,
        };
        let mut interfaces = Vec::new();
        for (path, analysed) in paths.iter().zip(analysed) {
            let found = analysed.map_or_else(|| program.add_other(path), Ok)?;
            interfaces.extend(found.into_iter().map(|interface| (path, interface)));
        }
        if let Some(((a, _), (b, _))) =
            interfaces.iter().tuple_windows().find(|(a, b)| a.1.standard != b.1.standard)
        {
            return Err(Error::new(
                format!("`{}` and `{}` are compiled for different standards", a.display(), b.display()),
                "give every module the same `--std`",
            ));
        }
        program.interfaces = interfaces.into_iter().map(|(_, interface)| interface).collect();
        Ok(program)
    }

    /// The second half of [`Program::load`].
    pub fn check_links(&mut self, extent: Extent, errors: &mut ErrorStack) {
        link::check(&self.interfaces, if self.is_incomplete { Extent::Separate } else { extent }, errors);
        self.is_unchecked = false;
    }

    fn add_other(&mut self, path: &Path) -> Result<Vec<Interface>> {
        let bytes = fs::read(path).map_err(|error| input::unreadable(path, error))?;
        let (kind, architecture) = (InputKind::of(path), input::architecture(&bytes));
        let holds = |text: &str| memmem::find(&bytes, text.as_bytes()).is_some();
        let refuse = |text: &str, help: &str| Err(Error::new(format!("`{}` {text}", path.display()), help));
        let (interfaces, origins) = record::read(path, &bytes, &mut self.sources)?;
        match kind {
            InputKind::Object if architecture.is_none() => {
                return refuse("is no object file, or is damaged", "compile its source again");
            }
            InputKind::Object if interfaces.is_empty() && holds("7pearlrt4Task") => {
                return refuse("was compiled by OpenPEARL", "remove it, and compile its source again");
            }
            InputKind::Cpp if interfaces.is_empty() && bytes.starts_with(GENERATED_START.as_bytes()) => {
                return refuse(
                    "is generated C++ without the interface of its module",
                    "name the PEARL source, or pass `--interface` to `smallpearl compile`",
                );
            }
            _ => {}
        }
        self.others.push(Other {
            path: path.to_owned(),
            kind,
            architecture,
            is_sanitized: holds("__asan_init"),
            origins,
        });
        Ok(interfaces)
    }

    /// Every file that was read.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().chain(&self.included).map(PathBuf::as_path)
    }

    /// Lets the next builds be for `explore`, which needs the source of every module.
    pub fn prepare_for_exploring(&mut self) -> Result<()> {
        if let Some(compiled) = self.others.iter().find(|it| it.has_modules()) {
            let text =
                format!("`{}` holds a compiled module, which cannot be explored", compiled.path.display());
            return Err(Error::new(text, "name its PEARL source"));
        }
        self.is_explored = true;
        Ok(())
    }

    pub(super) fn generator_options(&self, optimize: bool, debug: bool) -> codegen::Options {
        let log_statements = self.interfaces.iter().any(logs_statements);
        codegen::Options {
            optimize: optimize && !self.is_explored,
            log_statements,
            explore: self.is_explored,
            debug,
        }
    }

    /// The modules as one C++ source. They must be free of errors.
    pub fn to_cpp(&self, optimize: bool) -> String {
        codegen::generate(&self.units, &self.sources, self.generator_options(optimize, false)).text
    }

    /// The same, with the interfaces that [`Program::load`] finds again in the source and in its object.
    pub fn to_cpp_with_interface(&self, optimize: bool) -> String {
        self.to_object_source(optimize, false).text
    }

    pub(super) fn to_object_source(&self, optimize: bool, debug: bool) -> Part {
        let mut part = codegen::generate(&self.units, &self.sources, self.generator_options(optimize, debug));
        part.text += &record::write(&self.units, &self.sources);
        part
    }
}

/// Whether a `Log` element asks for the level `L`.
fn logs_statements(interface: &Interface) -> bool {
    let logs = interface.system.elements.iter().filter(|it| it.system_name.as_deref() == Some("Log"));
    logs.flat_map(|log| &log.parameters)
        .any(|it| matches!(it, Parameter::Char(levels) if levels.contains(&b'L')))
}
