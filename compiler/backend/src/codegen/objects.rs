//! Variables and their initial values (3.1, 3.8).

use super::Generator;
use super::code::{Code, Effect, Form, list};
use frontend::symbols::SymbolId;
use frontend::syntax::ast::{Declaration, Expr, Object};
use frontend::types::{Constant, Type};

/// A longer string is filled with blanks when the program runs, not stored in the executable.
const LONGEST_STORED_STRING: u16 = 256;

/// How one declared name gets its first value.
pub(super) struct Variable {
    pub id: SymbolId,
    /// `T name` or `T name[count]`
    pub declarator: String,
    /// A constant for after `=`.
    pub initializer: Option<String>,
    /// Otherwise, the steps that set it.
    pub steps: Vec<Code>,
}

impl Generator<'_> {
    pub(super) fn variables(&mut self, object: &Object, is_static: bool) -> Vec<Variable> {
        let mut variables = Vec::new();
        for (place, name) in object.typed.names.iter().enumerate() {
            let (id, ty) = (self.symbol(name), &self.cx.types.stated(name).ty);
            let (initializer, steps) =
                self.first_value(&self.name(id), ty, self.cx.initial_values(object, place), is_static);
            variables.push(Variable {
                id,
                declarator: self.declarator(ty, &self.name(id)),
                initializer,
                steps,
            });
        }
        variables
    }

    fn first_value(
        &mut self,
        name: &str,
        ty: &Type,
        values: &[Expr],
        is_static: bool,
    ) -> (Option<String>, Vec<Code>) {
        let has_references = self.cx.types.contains_reference(ty);
        let is_long_string = |ty: &Type| matches!(ty, Type::Char(length) if *length > LONGEST_STORED_STRING);
        if values.is_empty() {
            let is_all_zeros =
                !self.cx.types.contains(ty, &|part| matches!(part, Type::Float(_) | Type::Char(_)));
            return match ty {
                _ if is_all_zeros => ((!is_static).then(|| "{}".to_owned()), Vec::new()),
                Type::Float(_) => (Some("rt::unset".to_owned()), Vec::new()),
                Type::Char(_) if is_static && !is_long_string(ty) => {
                    (Some(self.constant(ty, &Constant::Char([].into())).text), Vec::new())
                }
                Type::Array(array) => {
                    let function =
                        if let Type::Float(_) = array.element { "resetFloats" } else { "resetAll" };
                    (
                        None,
                        vec![Code::stable(format!("rt::{function}({name}, {})", array.count().unwrap_or(0)))],
                    )
                }
                _ => (None, vec![Code::stable(format!("{name}.reset()"))]),
            };
        }
        let mut rest = values.iter();
        if values.len() as u64 == self.cx.types.slot_count(ty)
            && !has_references
            && !self.cx.types.contains(ty, &is_long_string)
        {
            return (Some(self.aggregate(ty, &mut rest).text), Vec::new());
        }
        let step = match ty {
            Type::Array(array) => {
                let mut elements = Vec::new();
                while rest.len() > 0 {
                    elements.push(self.aggregate(&array.element, &mut rest));
                }
                let declared = format!(
                    "{}{} const",
                    if has_references { "" } else { "static " },
                    self.cpp_type(&array.element)
                );
                self.table(&declared, elements).map(Effect::Stable, |it| format!("rt::fill({name}, {it})"))
            }
            _ => self.aggregate(ty, &mut rest).map(Effect::Stable, |it| format!("{name} = {it:#}")),
        };
        // A reference may be copied from the very object that is being initialised.
        let reset = (has_references && !is_static).then(|| "{}".to_owned());
        (reset, vec![step])
    }

    /// The next of `values` as one object of type `ty`.
    fn aggregate(&mut self, ty: &Type, values: &mut std::slice::Iter<Expr>) -> Code {
        let (name, parts): (String, Vec<Code>) = match ty {
            Type::Struct(id) => (
                self.cpp_type(ty),
                self.cx.types[*id].components.iter().map(|it| self.aggregate(&it.ty, values)).collect(),
            ),
            Type::Array(array) => (
                String::new(),
                (0..array.count().unwrap_or(0)).map(|_| self.aggregate(&array.element, values)).collect(),
            ),
            _ => {
                let value = values.next().expect("the checks have counted the values");
                return match &self.cx.types.of(value).constant {
                    Some(constant) if !matches!(ty, Type::Ref(_)) => self.constant(ty, constant),
                    _ => {
                        let reference = self.received(value, ty);
                        // Braces are no expression, so they must never need a temporary.
                        if reference.effect > Effect::Stable { self.pin(reference) } else { reference }
                    }
                };
            }
        };
        Code {
            nesting: 0,
            ..self.combine_all(parts, Effect::Stable, |parts| format!("{name}{{{}}}", list(parts)))
        }
    }

    pub(super) fn local_declarations(&mut self, declarations: &[Declaration]) {
        for declaration in declarations {
            match declaration {
                Declaration::Object(object) => {
                    self.out.at(object.typed.span);
                    let variables = self.variables(object, false);
                    let text: Vec<_> = variables.iter().map(Variable::definition).collect();
                    self.out.line(&text.join(" "));
                    for Variable { id, steps, .. } in variables {
                        steps.into_iter().for_each(|step| self.header_step(step));
                        self.offer_to_insertions(id, "");
                    }
                }
                Declaration::Specification(Object { typed, alias: Some(target), .. }) => {
                    self.out.at(typed.span);
                    typed.names.iter().for_each(|name| self.local_alias(self.symbol(name), target));
                }
                _ => {}
            }
        }
    }

    fn local_alias(&mut self, id: SymbolId, target: &Expr) {
        let (declarator, binding) = self.alias_pointer(id, target);
        let binding = self.statement_text(binding, true);
        self.out.line(&format!("{declarator}; {binding}"));
        self.offer_to_insertions(id, "");
    }

    /// The declarator of the pointer that stands for an alias, and the step that sets it. For an array with bounds
    /// it goes to the first element.
    pub(super) fn alias_pointer(&mut self, id: SymbolId, target: &Expr) -> (String, Code) {
        let (ty, name) = (&self.cx.types.of_symbol(id).ty, self.name(id));
        let (declared, address) = match ty {
            Type::Array(array) if array.bounds.is_none() => (self.cpp_type(ty), self.evaluate(target)),
            Type::Array(array) => (
                self.cpp_type(&array.element) + "*",
                self.evaluate(target).part(Form::Value, |it| format!("{it:#}")),
            ),
            _ => (self.cpp_type(ty) + "*", self.address_of(target)),
        };
        (format!("{declared} {name}"), address.map(Effect::Stable, |it| format!("{name} = {it:#}")))
    }
}

impl Variable {
    pub fn definition(&self) -> String {
        match &self.initializer {
            Some(initializer) => format!("{} = {initializer};", self.declarator),
            None => format!("{};", self.declarator),
        }
    }
}
