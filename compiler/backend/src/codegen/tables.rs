//! The constant tables by which a module tells the runtime of its devices, dations and tasks.

use super::code::{Code, Effect};
use super::cpp_types::integer;
use super::writer::string_literal;
use super::{Generator, RoutineState};
use frontend::source::Span;
use frontend::syntax::ast::{Direction, Ident, Routine, RoutineKind};
use frontend::system::Parameter;
use frontend::types::{Class, DationType, Extent, Type};
use itertools::Itertools;

/// What sets the variables that have no constant initializer, before any task starts.
#[derive(Default)]
pub(super) struct Start {
    pub steps: Vec<(Span, Code)>,
    /// The steps that bind references. They may run repeatedly.
    pub bindings: Vec<(Span, Code)>,
    /// How many initial values may read a reference of another module.
    pub borrowed: usize,
}

impl Generator<'_> {
    /// Writes the tables, and the functions that carry out the start.
    pub(super) fn registration(&mut self, Start { mut steps, mut bindings, borrowed }: Start) {
        self.routine = RoutineState::default();
        let objects = self.cx.index.objects().filter(|(_, routine)| routine.is_none());
        let (mut dations, mut names) = (Vec::new(), Vec::new());
        for (name, device) in
            objects.flat_map(|(object, _)| object.typed.names.iter().map(|name| (name, &object.created)))
        {
            match (&self.cx.types.stated(name).ty, device) {
                (Type::Dation(dation), Some(device)) => dations.push(self.dation_row(name, dation, device)),
                (ty, _) if matches!(ty.element(), Type::Sema | Type::Bolt) => {
                    names.push(self.name_row(name, ty))
                }
                _ => {}
            }
        }
        let elements =
            (0..self.cx.system.elements.len()).filter_map(|index| self.element_row(index)).collect();
        let tasks = self.cx.module.routines().filter_map(|routine| self.task_row(routine)).collect();
        if borrowed == 0 {
            steps.append(&mut bindings);
        }
        let (initialise, bind) =
            (self.initialisation("initialise_", steps), self.initialisation("bind_", bindings));
        self.leave_source();
        let tables = [
            ("ElementInfo", "elements_", elements),
            ("DationInfo", "dations_", dations),
            ("TaskInfo", "tasks_", tasks),
            ("ObjectName", "names_", names),
        ];
        let tables =
            tables.map(|(row_type, name, rows): (_, _, Vec<_>)| self.constant_table(row_type, name, &rows));
        let deeds = self.deed_rows();
        let deeds = self.constant_table("Deed", "deeds_", &deeds);
        self.out.plain(&format!(
            "static rt::Module module_{{{}, {initialise}, {bind}, {borrowed}, {deeds}}};",
            tables.join(", ")
        ));
        self.out.plain("static rt::Registration registration_{module_};");
        if self.options.explore {
            self.out.plain("static rt::Explorable explorable_;");
        }
    }

    /// Writes an array of `rows`, and gives its address and length as two arguments.
    fn constant_table(&mut self, row_type: &str, name: &str, rows: &[String]) -> String {
        if rows.is_empty() {
            return "nullptr, 0".to_owned();
        }
        self.out.plain(&format!("static const rt::{row_type} {name}[] = {{"));
        rows.iter().for_each(|row| self.out.plain(&format!("    {{{row}}},")));
        self.out.plain("};");
        format!("{name}, {}", rows.len())
    }

    /// Declares the functions that set up this module's devices.
    pub(super) fn factories(&self) -> String {
        let names = self
            .cx
            .system
            .elements
            .iter()
            .filter_map(|element| element.device()?.factory)
            .unique()
            .join(", ");
        if names.is_empty() { names } else { format!("namespace pearlrt {{ Factory {names}; }}\n") }
    }

    fn element_row(&mut self, index: usize) -> Option<String> {
        let element = &self.cx.system.elements[index];
        let (device, name) = (element.device()?, self.element_name(index));
        let argument = |parameter: &Parameter| {
            let text = if let Parameter::Char(text) = parameter {
                string_literal(text)
            } else {
                "nullptr".to_owned()
            };
            format!("{{{}, {text}}}", integer(parameter.number()))
        };
        let mut arguments = "nullptr".to_owned();
        if !element.parameters.is_empty() {
            arguments = format!("arguments{index}_");
            self.out.plain(&format!(
                "static const rt::Argument {arguments}[] = {{{}}};",
                element.parameters.iter().map(argument).join(", ")
            ));
        }
        let user_name = element.user_name.as_ref().map_or("nullptr".to_owned(), |name| format!("\"{name}\""));
        let provider = element
            .provider
            .map_or("nullptr".to_owned(), |provider| format!("&{}", self.element_name(provider)));
        let (site, factory, count) = (self.out.site(element.span), device.factory?, element.parameters.len());
        Some(format!(
            "&{name}, {user_name}, \"{}\", {site}, rt::{factory}, {arguments}, {count}, {provider}",
            device.name
        ))
    }

    fn dation_row(&mut self, name: &Ident, dation: &DationType, device: &Ident) -> String {
        let access = dation.access.unwrap_or_default();
        let attributes = [
            ("In", dation.direction != Direction::Out),
            ("Out", dation.direction != Direction::In),
            ("Alphic", matches!(dation.class, Class::Alphic)),
            ("Basic", dation.is_basic),
            ("Direct", access.is_direct),
            ("Cyclic", access.is_cyclic),
            ("NoStream", access.is_nostream),
            ("Tfu", dation.has_tfu),
        ];
        let attributes = attributes
            .iter()
            .filter(|(_, is_set)| *is_set)
            .map(|(word, _)| format!("rt::is::{word}"))
            .join(" | ");
        let element = if let Class::Typed(element) = &dation.class {
            self.descriptor(element)
        } else {
            "nullptr".to_owned()
        };
        let extents = dation
            .extents
            .iter()
            .map(|extent| if let Extent::Given(size) = extent { *size } else { 0 })
            .join(", ");
        let (object, device, site) =
            (self.name(self.symbol(name)), self.variable(self.symbol(device)), self.out.site(name.span));
        format!(
            "&{object}, \"{}\", {site}, &{device}, {attributes}, {element}, {}, {{{extents}}}",
            name.text,
            dation.extents.len()
        )
    }

    fn name_row(&mut self, name: &Ident, ty: &Type) -> String {
        let object = self.name(self.symbol(name));
        let is_sema = matches!(ty.element(), Type::Sema);
        let Some(bounds) = ty.bounds() else {
            return format!("&{object}, \"{}\", 0, nullptr, {is_sema}", name.text);
        };
        let ends = bounds.iter().flat_map(|it| [it.lower, it.upper]).join(", ");
        self.out.plain(&format!("static const int64_t {}_ends_[] = {{{ends}}};", name.text));
        format!("{object}, \"{0}\", {1}, {0}_ends_, {is_sema}", name.text, bounds.len())
    }

    fn task_row(&mut self, routine: &Routine) -> Option<String> {
        let RoutineKind::Task { priority, is_main } = &routine.kind else { return None };
        let (id, name) = (self.symbol(&routine.name), &routine.name.text);
        let priority = match priority.as_ref().map(|priority| (priority, self.cx.types.fixed(priority))) {
            None => "255, nullptr".to_owned(),
            Some((_, Some(constant))) => format!("{constant}, nullptr"),
            Some((priority, None)) => {
                let computed = self.value(priority).map(Effect::Stable, |it| format!("return {it:#}"));
                let body = self.statement_text(computed, false);
                self.out.at(priority.span);
                self.out.line(&format!("static int64_t {name}_priority_() {{ {body} }}"));
                format!("255, {name}_priority_")
            }
        };
        let (site, stack) = (self.out.site(routine.name.span), self.facts.effort.stack(id));
        Some(format!(
            "&{}, \"{name}\", {site}, {}, {stack}, {priority}, {is_main}",
            self.object_name(id),
            self.name(id)
        ))
    }

    /// The name of a function that runs `steps`.
    fn initialisation(&mut self, name: &'static str, steps: Vec<(Span, Code)>) -> &'static str {
        let Some(&(end, _)) = steps.last() else { return "nullptr" };
        self.out.open(&format!("PEARL_UNOPTIMIZED static void {name}()"));
        for (span, step) in steps {
            self.out.at(span);
            self.simple(step);
        }
        self.out.close(end);
        name
    }
}
