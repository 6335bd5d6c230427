//! The checks between modules (2.5, 9.1). They see only interfaces, so sources and object files get the same.

mod clashes;
mod devices;
mod interface;

pub use interface::Interface;

use crate::diagnostics::{Code, ErrorStack, Severity, nearest};
use crate::limits;
use crate::source::Span;
use crate::syntax::Standard;
use crate::system::Element;
use crate::types::{Passing, dropped_inv};
use indexmap::IndexMap;
use interface::{Global, GlobalType};
use rustc_hash::{FxHashMap, FxHashSet};

/// How much of a program the modules at hand are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Modules that are compiled by themselves; nothing is said about what the others might do.
    Separate,
    /// Some or all: a MAIN task and other modules may be missing.
    Partial,
    Whole,
}

/// What a module exports.
#[derive(Clone, Copy)]
enum Export<'a> {
    Object(&'a Global),
    Element(&'a Element),
}

impl Export<'_> {
    fn span(self) -> Span {
        match self {
            Export::Object(global) => global.span,
            Export::Element(element) => element.span,
        }
    }
}

/// The exports by module and name, each with the place of its module among the interfaces.
struct Exports<'a> {
    by_name: IndexMap<(&'a str, &'a str), Vec<(usize, Export<'a>)>>,
    standard: Standard,
}

impl<'a> Exports<'a> {
    fn new(modules: &'a [Interface], standard: Standard) -> Self {
        let mut exports = Exports { by_name: IndexMap::new(), standard };
        for (place, module) in modules.iter().enumerate() {
            let elements = module
                .system
                .elements
                .iter()
                .filter_map(|it| Some((it.user_name.as_ref()?, Export::Element(it))));
            for (name, export) in
                elements.chain(module.exports.iter().map(|it| (&it.name, Export::Object(it))))
            {
                exports.by_name.entry(exports.key(&module.module, name)).or_default().push((place, export));
            }
        }
        exports
    }

    fn key(&self, module: &'a str, name: &'a str) -> (&'a str, &'a str) {
        (if self.standard == Standard::Pearl90 { "" } else { module }, name)
    }

    fn find(&self, module: &'a str, name: &'a str) -> Option<&[(usize, Export<'a>)]> {
        self.by_name.get(&self.key(module, name)).map(Vec::as_slice)
    }
}

/// Checks that `modules`, in the order of the command line, fit together.
pub fn check(modules: &[Interface], extent: Extent, errors: &mut ErrorStack) {
    let standard = modules.first().map(|module| module.standard).unwrap_or_default();
    let exports = Exports::new(modules, standard);
    // A module that a syntax error has damaged may have lost what the checks would miss.
    let extent = if modules.iter().any(|module| module.has_holes) { Extent::Separate } else { extent };
    let given: FxHashSet<&str> = modules.iter().map(|module| &*module.module).collect();
    let mut unserved = FxHashMap::default();
    for (importer, import) in
        modules.iter().flat_map(|module| module.imports.iter().map(move |it| (module, it)))
    {
        match exports.find(&import.module, &import.name) {
            Some([(home, Export::Object(export))]) => {
                check_agreement(errors, (import, importer), (export, &modules[*home]))
            }
            Some([(_, Export::Element(element))]) => devices::check_specification(errors, import, element),
            Some(_) => {}
            None => {
                let module_is_given = standard == Standard::OpenPearl && given.contains(&*import.module);
                if extent == Extent::Whole || extent == Extent::Partial && module_is_given {
                    report_missing(errors, &exports, import, module_is_given);
                } else {
                    let first = unserved.entry(exports.key(&import.module, &import.name)).or_insert(import);
                    check_repetition(errors, import, first);
                }
            }
        }
    }
    for dation in modules.iter().flat_map(|module| &module.dations) {
        if let Some([(_, Export::Element(element))]) = exports.find(&dation.device.0, &dation.device.1) {
            devices::check_user_dation(errors, dation, element);
        }
    }
    check_unique(errors, &exports);
    check_total_size(errors, modules);
    clashes::check(errors, modules, standard);
    if extent != Extent::Separate {
        check_used(errors, modules, &exports);
    }
    if extent == Extent::Whole {
        check_main(errors, modules);
        devices::check_available(errors, modules);
    }
}

/// Specifications of an object whose declaration is not at hand must agree with each other.
fn check_repetition(errors: &mut ErrorStack, import: &Global, first: &Global) {
    if !import.ty.agrees(&first.ty) {
        let text = format!("`{}` is specified as `{}`, but otherwise before", import.name, import.shown);
        errors
            .error(Code::SpecificationMismatch, import.span, text)
            .note(first.span, format!("specified as `{}` here", first.shown));
    }
}

fn check_agreement(
    errors: &mut ErrorStack,
    (import, importer): (&Global, &Interface),
    (export, exporter): (&Global, &Interface),
) {
    let is_known = ![&import.ty, &export.ty].contains(&&GlobalType::Unknown);
    let error = if !import.ty.agrees(&export.ty) || is_known && export.is_inv && !import.is_inv {
        let text = format!("`{}` is specified as `{}`, but declared otherwise", import.name, import.shown);
        errors.error(Code::SpecificationMismatch, import.span, text)
    } else if is_known
        && let Some(dropped) = dropped_inv(
            (&import.stated, &importer.structures),
            (&export.stated, &exporter.structures),
            Passing::Name { is_inv: import.is_inv },
        )
    {
        dropped.report(
            errors,
            import.span,
            &format!("the specification of `{}`", import.name),
            "its declaration",
        )
    } else {
        return;
    };
    error.note(export.span, format!("declared as `{}` here", export.shown));
}

fn report_missing(errors: &mut ErrorStack, exports: &Exports, import: &Global, module_is_given: bool) {
    let Global { module, name, .. } = import;
    let text = match exports.standard {
        Standard::OpenPearl => format!("the module `{module}` does not export `{name}`"),
        Standard::Pearl90 => format!("no module exports `{name}`"),
    };
    let may_search = errors.grants_search();
    let error = errors.error(Code::MissingExport, import.span, text);
    let exported = || exports.by_name.keys().take_while(|_| may_search);
    let of_its_module =
        exported().filter(|(from, _)| from == module || exports.standard == Standard::Pearl90);
    if let Some(near) = nearest(name, of_its_module.map(|(_, name)| &**name)) {
        error.help(format!("did you mean `{near}`?"));
    }
    error.help(match exported().find(|(_, other)| other == name) {
        Some((other, _)) => format!("`{other}` exports that name: write `GLOBAL({other})`"),
        None if module_is_given => {
            "a module exports what it declares with `GLOBAL`, and the user names of its SYSTEM part"
                .to_owned()
        }
        None => "name every file of the program on the command line".to_owned(),
    });
}

fn check_unique(errors: &mut ErrorStack, exports: &Exports) {
    for ((_, name), definitions) in &exports.by_name {
        if let [(_, first), others @ ..] = definitions.as_slice()
            && !others.is_empty()
        {
            let error = errors.error(
                Code::DuplicateExport,
                first.span(),
                format!("`{name}` is exported more than once"),
            );
            others.iter().for_each(|(_, other)| _ = error.note(other.span(), "also exported here"));
        }
    }
}

fn check_used(errors: &mut ErrorStack, modules: &[Interface], exports: &Exports) {
    let mut used = FxHashSet::default();
    for (place, module) in modules.iter().enumerate() {
        for import in &module.imports {
            let found = exports.find(&import.module, &import.name).unwrap_or_default();
            let serves =
                |(home, export): &&(usize, Export)| *home != place || matches!(export, Export::Element(_));
            used.extend(found.iter().filter(serves).map(|_| exports.key(&import.module, &import.name)));
        }
        let providers = module
            .system
            .elements
            .iter()
            .filter_map(|it| module.system.elements[it.provider?].user_name.as_ref());
        used.extend(providers.map(|name| exports.key(&module.module, name)));
    }
    for (key @ (_, name), definitions) in &exports.by_name {
        let text = match definitions.as_slice() {
            _ if used.contains(key) => continue,
            [(_, Export::Object(_))] => format!("`{name}` is `GLOBAL`, but no other module specifies it"),
            [(_, Export::Element(element))] if element.system_name.is_some() => {
                format!("no `SPC` specifies the user name `{name}`")
            }
            _ => continue,
        };
        errors.warning(Code::UnusedExport, definitions[0].1.span(), text);
    }
}

fn check_main(errors: &mut ErrorStack, modules: &[Interface]) {
    let mut tasks = modules.iter().flat_map(|module| &module.tasks);
    if tasks.clone().any(|task| task.is_main) {
        return;
    }
    let activated: FxHashSet<&String> = modules.iter().flat_map(|module| &module.activated).collect();
    let candidate = tasks.find(|task| !activated.contains(&task.name));
    errors
        .report(
            Severity::Error,
            Code::NoMainTask,
            candidate.map(|task| task.span),
            "the program has no `MAIN` task, so nothing would run",
        )
        .help(format!(
            "mark the task that starts it: `{}: TASK MAIN;`",
            candidate.map_or("start", |task| &task.name)
        ));
}

/// Code reaches all variables of a program by offsets of 32 bits. A module that is too large alone has had its message.
fn check_total_size(errors: &mut ErrorStack, modules: &[Interface]) {
    let mut total = 0;
    for variables in modules.iter().flat_map(|it| &it.variables).filter(|it| it.bytes <= limits::OBJECT_BYTES)
    {
        total += variables.bytes;
        if total > limits::PROGRAM_BYTES {
            let most = limits::PROGRAM_BYTES >> 20;
            let text = format!("with this module, the variables of the program take more than {most} MiB");
            errors.error(Code::ObjectTooLarge, variables.largest, text);
            return;
        }
    }
}
