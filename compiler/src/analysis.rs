//! The front end as one step, shared by the commands, the harness and the language server.

use crate::attributes::{ASTAttributes, Context};
use crate::diagnostics::ErrorStack;
use crate::link::{self, Extent, Interface};
use crate::options::{Options, Standard};
use crate::source::{FileId, SourceMap};
use crate::syntax::ast::Module;
use crate::{checks, syntax};

/// One module after all passes but the generator.
pub struct Unit {
    pub file: FileId,
    pub module: Module,
    pub attributes: ASTAttributes,
    pub interface: Interface,
    pub standard: Standard,
}

impl Unit {
    pub fn context(&self) -> Context<'_> {
        Context::new(&self.module, &self.attributes, self.standard)
    }
}

/// Analyses `files` and checks that they fit together.
pub fn analyze(
    sources: &mut SourceMap,
    files: &[FileId],
    options: &Options,
    extent: Extent,
    errors: &mut ErrorStack,
) -> Vec<Unit> {
    let units: Vec<Unit> =
        files.iter().flat_map(|&file| analyze_file(sources, file, options, errors)).collect();
    // A file that has yielded no module has had its message; what it lacks is not reported again.
    let is_complete = files.iter().all(|&file| units.iter().any(|unit| unit.file == file));
    let extent = if is_complete { extent } else { Extent::Separate };
    link::check(&units.iter().map(|unit| unit.interface.clone()).collect::<Vec<_>>(), extent, errors);
    units
}

/// Analyses the modules of one file, each by itself.
pub fn analyze_file(
    sources: &mut SourceMap,
    file: FileId,
    options: &Options,
    errors: &mut ErrorStack,
) -> Vec<Unit> {
    let standard = options.standard;
    let modules = syntax::parse(sources, file, &options.parse, errors);
    let analyze_module = |module: Module| {
        let attributes = ASTAttributes::compute(&module, standard, errors);
        let cx = Context::new(&module, &attributes, standard);
        checks::ALL.iter().for_each(|check| check(&cx, errors));
        let interface = Interface::of(&cx);
        Unit { file, module, attributes, interface, standard }
    };
    modules.into_iter().map(analyze_module).collect()
}
