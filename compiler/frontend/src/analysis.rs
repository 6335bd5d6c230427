//! The front end as one step, shared by the commands, the harness and the language server.

use crate::attributes::{ASTAttributes, Context};
use crate::diagnostics::ErrorStack;
use crate::link::Interface;
use crate::source::{FileId, SourceMap};
use crate::syntax::ast::Module;
use crate::syntax::{ParseOptions, Standard};
use crate::{checks, syntax};

/// How to read and judge a program.
#[derive(Clone, Default)]
pub struct Options {
    pub standard: Standard,
    pub parse: ParseOptions,
}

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
