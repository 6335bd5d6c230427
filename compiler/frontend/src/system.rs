//! The SYSTEM part (9.1): each element looked up in the catalogue and joined to its provider.

use crate::diagnostics::wording::count;
use crate::diagnostics::{Code, ErrorStack, nearest};
use crate::source::Span;
use crate::syntax::ast::{self, Expr, ExprKind, Ident, Literal, Module};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallpearl_runtime::devices::{self, Argument, DEVICES, Device, Kind};
use smallpearl_runtime::signals::{self, SIGNALS, Signal};
use std::collections::BTreeMap;

/// The side table of a SYSTEM part.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct System {
    /// A provider that is written out after `---` is an element of its own, without a user name.
    pub elements: Vec<Element>,
    by_user_name: BTreeMap<String, usize>,
}

/// One device or signal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Element {
    pub span: Span,
    pub user_name: Option<String>,
    /// `None` if a mistake has been reported for it. Such an element suits everything.
    pub system_name: Option<String>,
    pub parameters: Vec<Parameter>,
    /// An index into [`System::elements`].
    pub provider: Option<usize>,
}

/// A literal after a system name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Parameter {
    Fixed(i64),
    /// Right-aligned.
    Bit {
        value: u64,
        length: u32,
    },
    Char(Vec<u8>),
}

impl Parameter {
    /// `None` for a literal whose mistake has been reported.
    fn from_literal(expr: &Expr) -> Option<Parameter> {
        Some(match &expr.kind {
            ExprKind::Literal(Literal::Fixed { value, .. }) => Parameter::Fixed(*value),
            ExprKind::Literal(Literal::Bit { bits, length }) => {
                Parameter::Bit { value: bits >> (64 - length), length: (*length).into() }
            }
            ExprKind::Literal(Literal::Char(text)) => Parameter::Char(text.clone()),
            _ => return None,
        })
    }

    fn argument(&self) -> Argument<'_> {
        match self {
            Parameter::Fixed(value) => Argument::Fixed(*value),
            Parameter::Bit { value, length } => Argument::Bit { value: *value, length: *length },
            Parameter::Char(text) => Argument::Char(text),
        }
    }

    /// The value of a FIXED or BIT, or the length of a string.
    pub fn number(&self) -> i64 {
        match self {
            Parameter::Fixed(value) => *value,
            Parameter::Bit { value, .. } => *value as i64,
            Parameter::Char(text) => text.len() as i64,
        }
    }
}

impl Element {
    pub fn device(&self) -> Option<&'static Device> {
        devices::find(self.system_name.as_ref()?)
    }

    pub fn signal(&self) -> Option<&'static Signal> {
        signals::find(self.system_name.as_ref()?)
    }
}

impl System {
    /// The index of the element with this user name.
    pub fn find(&self, user_name: &str) -> Option<usize> {
        self.by_user_name.get(user_name).copied()
    }
}

fn is_system_name(name: &str) -> bool {
    devices::find(name).is_some() || signals::find(name).is_some()
}

/// Looks up the elements of `module`. Clashes between them are found when linking, as they span modules.
pub fn resolve(module: &Module, errors: &mut ErrorStack) -> System {
    let mut resolver = Resolver { errors, elements: Vec::new(), by_name: FxHashMap::default() };
    module.system.iter().for_each(|element| resolver.name(element));
    for (index, element) in module.system.iter().enumerate() {
        resolver.chain(index, &element.devices);
    }
    (0..resolver.elements.len()).for_each(|index| resolver.check_provider(index));
    let by_user_name = resolver.by_name.into_iter().map(|(name, index)| (name.to_owned(), index)).collect();
    System { elements: resolver.elements, by_user_name }
}

struct Resolver<'a> {
    errors: &'a mut ErrorStack,
    elements: Vec<Element>,
    by_name: FxHashMap<&'a str, usize>,
}

impl<'a> Resolver<'a> {
    fn add(&mut self, span: Span, user_name: Option<String>) -> usize {
        self.elements.push(Element {
            span,
            user_name,
            system_name: None,
            parameters: Vec::new(),
            provider: None,
        });
        self.elements.len() - 1
    }

    fn name(&mut self, element: &'a ast::Element) {
        let mut user_name = None;
        if let Some(name) = &element.user_name {
            if let Some(&first) = self.by_name.get(&*name.text) {
                self.errors
                    .error(
                        Code::DuplicateName,
                        element.span,
                        format!("the user name `{}` is defined twice", name.text),
                    )
                    .note(self.elements[first].span, "first defined here");
            } else {
                self.by_name.insert(&name.text, self.elements.len());
                user_name = Some(name.text.to_string());
            }
        }
        self.add(element.span, user_name);
    }

    fn chain(&mut self, index: usize, devices: &[ast::Device]) {
        let Some((device, providers)) = devices.split_first() else { return };
        let (span, name) = (self.elements[index].span, &*device.name.text);
        if let Some(&named) = self.by_name.get(name) {
            let text = match is_system_name(name) {
                true => format!("`{name}` is used both as a user name and as a system name"),
                false => format!("`{name}` is a user name, but a system name belongs here"),
            };
            let error = self.errors.error(Code::UnknownSystemName, span, text);
            if named != index {
                error.note(self.elements[named].span, "the user name is defined here");
            }
        } else if !is_system_name(name) {
            self.report_unknown(span, name);
        } else if let Some(parameters) = self.parameters(span, device) {
            (self.elements[index].system_name, self.elements[index].parameters) =
                (Some(name.to_owned()), parameters);
        }
        let Some((provider, rest)) = providers.split_first() else { return };
        self.elements[index].provider = Some(match self.by_name.get(&*provider.name.text) {
            Some(&named) => {
                self.check_named_provider(
                    span,
                    &provider.name,
                    !provider.parameters.is_empty(),
                    !rest.is_empty(),
                );
                named
            }
            None => {
                let added = self.add(span, None);
                self.chain(added, providers);
                added
            }
        });
    }

    fn check_named_provider(&mut self, span: Span, name: &Ident, has_parameters: bool, has_provider: bool) {
        let text = &name.text;
        if has_parameters {
            self.errors.error(
                Code::DeviceParameter,
                name.span,
                format!("the user name `{text}` takes no parameters"),
            );
        } else if has_provider {
            self.errors.error(
                Code::WrongProvider,
                span,
                format!("the provider of `{text}` belongs where `{text}` is defined"),
            );
        } else if is_system_name(text) {
            let text = format!("`{text}` is both a user name and a system name; here it means the user name");
            self.errors.warning(Code::AmbiguousProvider, span, text);
        }
    }

    fn report_unknown(&mut self, span: Span, name: &str) {
        let known = DEVICES.iter().map(|device| device.name).chain(SIGNALS.iter().map(|signal| signal.name));
        let names = known.map(|name| -> &str { name }).chain(self.by_name.keys().copied());
        let near = self
            .errors
            .grants_search()
            .then(|| nearest(name, names))
            .flatten()
            .or_else(|| signals::find(&format!("{name}Signal")).map(|signal| signal.name));
        let error = self.errors.error(
            Code::UnknownSystemName,
            span,
            format!("there is no device or signal `{name}`"),
        );
        error.help(match near {
            Some(near) => format!("did you mean `{near}`?"),
            None => {
                "common ones are `StdIn`, `StdOut`, `StdError`, `Disc` for files, and `I2CBus` after `---`"
                    .to_owned()
            }
        });
    }

    fn parameters(&mut self, span: Span, written: &ast::Device) -> Option<Vec<Parameter>> {
        let given: Vec<_> = written.parameters.iter().map(Parameter::from_literal).collect::<Option<_>>()?;
        let name = &written.name.text;
        let wanted = devices::find(name).map_or(&[][..], |device| device.parameters);
        let required = wanted.iter().filter(|parameter| !parameter.optional).count();
        if !(required..=wanted.len()).contains(&given.len()) {
            let text =
                format!("`{name}` takes {}, but is given {}", count(wanted.len(), "parameter"), given.len());
            let error = self.errors.error(Code::DeviceParameter, span, text);
            if !wanted.is_empty() {
                error.help(format!(
                    "write `{name}({})`",
                    wanted.iter().map(|parameter| parameter.name).join(", ")
                ));
            }
            return None;
        }
        let arguments: Vec<_> = given.iter().map(Parameter::argument).collect();
        let refused = wanted
            .iter()
            .zip(&arguments)
            .filter(|(it, argument)| !it.allowed.accepts(**argument, &arguments));
        let mut are_accepted = true;
        for (parameter, _) in refused {
            let text = format!(
                "the parameter `{}` of `{name}` must be {}",
                parameter.name,
                parameter.allowed.describe(&arguments)
            );
            self.errors.error(Code::DeviceParameter, span, text);
            are_accepted = false;
        }
        are_accepted.then_some(given)
    }

    fn check_provider(&mut self, index: usize) {
        let element = &self.elements[index];
        let Some(name) = &element.system_name else { return };
        let provider = element.provider.map(|provider| &self.elements[provider]);
        let text = match (element.device().and_then(|device| device.needs), provider) {
            (None, Some(_)) => format!("`{name}` needs no provider"),
            (Some(service), provider)
                if provider.is_none_or(|it| {
                    it.system_name.is_some() && it.device().and_then(|it| it.provides) != Some(service)
                }) =>
            {
                format!(
                    "`{name}` needs a provider after `---`: `{}`",
                    service.providers().map(|it| it.name).join("` or `")
                )
            }
            _ if element.user_name.is_some()
                && element.device().is_some_and(|it| it.kind == Kind::Configuration) =>
            {
                format!("`{name}` only configures the program, and is written without a user name")
            }
            _ => return,
        };
        self.errors.error(Code::WrongProvider, element.span, text);
        self.elements[index].system_name = None;
    }
}
