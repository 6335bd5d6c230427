//! Types as messages spell them.

use super::*;
use crate::syntax::ast::Direction;
use itertools::Itertools;

/// Structures and procedure types that lie deeper than this in a type are shown as `...`.
const DEEPEST_SHOWN: u8 = 3;

impl Type {
    /// The keyword of the type, without its parameters.
    pub fn keyword(&self) -> &'static str {
        match self {
            Type::Fixed(_) => "FIXED",
            Type::Float(_) => "FLOAT",
            Type::Bit(_) => "BIT",
            Type::Char(_) | Type::AnyChar => "CHAR",
            Type::Clock => "CLOCK",
            Type::Duration => "DURATION",
            Type::Struct(_) => "STRUCT",
            Type::Array(_) => "array",
            Type::Ref(_) => "REF",
            Type::Proc(_) => "PROC",
            Type::Dation(_) => "DATION",
            Type::Task => "TASK",
            Type::Sema => "SEMA",
            Type::Bolt => "BOLT",
            Type::Interrupt => "INTERRUPT",
            Type::Signal => "SIGNAL",
            Type::Nil => "NIL",
            Type::Error => "?",
        }
    }
}

impl Operand {
    /// The value of a constant as a program would write it.
    pub fn show_constant(&self) -> Option<String> {
        Some(match (self.constant.as_ref()?, &self.ty) {
            (Constant::Fixed(value), _) => value.to_string(),
            (Constant::Float(value), Type::Float(23)) => format!("{:?}", *value as f32).to_uppercase(),
            (Constant::Float(value), _) => format!("{value:?}").to_uppercase(),
            (Constant::Bit(bits), ty) => {
                let length = if let Type::Bit(length) = ty { usize::from(*length) } else { 64 };
                format!("'{}'B", &format!("{bits:064b}")[..length])
            }
            (Constant::Char(bytes), _) => {
                let spelt = crate::source::characters(bytes).map(|it| match it {
                    '\'' => "''".to_owned(),
                    _ if it.is_control() => format!("'\\{:02X}\\'", it as u32),
                    _ => it.to_string(),
                });
                format!("'{}'", spelt.collect::<String>())
            }
            (Constant::Time(time), Type::Clock) => {
                let (minutes, seconds) = (time / 60_000_000, (time % 60_000_000) as f64 / 1e6);
                format!(
                    "{}:{:02}:{}{seconds}",
                    minutes / 60,
                    minutes % 60,
                    if seconds < 10.0 { "0" } else { "" }
                )
            }
            (Constant::Time(time), _) => format!("{} SEC", *time as f64 / 1e6),
        })
    }
}

impl Types {
    /// The type as a program would write it.
    pub fn show(&self, ty: &Type) -> String {
        self.show_with(ty, false)
    }

    /// The type of an object as a program would write it, with INV in its place.
    pub fn show_with(&self, ty: &Type, is_inv: bool) -> String {
        self.show_at(0, ty, is_inv)
    }

    /// The structure spelt out, even if it has a name.
    pub fn show_components(&self, id: StructId) -> String {
        self.show_components_at(0, id)
    }

    pub fn show_parameter(&self, parameter: &ParameterType) -> String {
        self.show_parameter_at(0, parameter)
    }

    fn show_at(&self, depth: u8, ty: &Type, is_inv: bool) -> String {
        let text = match ty {
            Type::Fixed(p) | Type::Float(p) | Type::Bit(p) => format!("{}({p})", ty.keyword()),
            Type::Char(length) => format!("CHAR({length})"),
            Type::AnyChar => "CHAR()".to_owned(),
            Type::Struct(id) => {
                self[*id].name.as_deref().map_or_else(|| self.show_components_at(depth, *id), str::to_owned)
            }
            Type::Array(array) => {
                let dimensions = match &array.bounds {
                    Some(bounds) => bounds.iter().map(|it| format!("{}:{}", it.lower, it.upper)).join(","),
                    None => ",".repeat(array.rank - 1),
                };
                return format!("({dimensions}) {}", self.show_at(depth, &array.element, is_inv));
            }
            Type::Ref(reference) => {
                format!("REF {}", self.show_at(depth, &reference.target, reference.is_inv))
            }
            Type::Proc(procedure) => self.show_procedure_at(depth, procedure),
            Type::Dation(dation) => dation.map(|element| self.show_at(depth, element, false)).to_string(),
            _ => ty.keyword().to_owned(),
        };
        if is_inv { format!("INV {text}") } else { text }
    }

    fn show_components_at(&self, depth: u8, id: StructId) -> String {
        if depth == DEEPEST_SHOWN {
            return "STRUCT [...]".to_owned();
        }
        let show = |it: &Component| format!("{} {}", it.name, self.show_at(depth + 1, &it.ty, it.is_inv));
        format!("STRUCT [{}]", self[id].components.iter().map(show).join(", "))
    }

    fn show_parameter_at(&self, depth: u8, parameter: &ParameterType) -> String {
        let ty = self.show_at(depth, &parameter.ty, parameter.is_inv);
        [parameter.name.as_deref(), Some(&ty), parameter.by_ident.then_some("IDENT")]
            .iter()
            .flatten()
            .join(" ")
    }

    fn show_procedure_at(&self, depth: u8, procedure: &ProcType) -> String {
        if depth == DEEPEST_SHOWN {
            return "PROC ...".to_owned();
        }
        let mut text = "PROC".to_owned();
        if !procedure.parameters.is_empty() {
            text += &format!(
                "({})",
                procedure.parameters.iter().map(|it| self.show_parameter_at(depth + 1, it)).join(", ")
            );
        }
        if let Some(result) = &procedure.result {
            text += &format!(" RETURNS({})", self.show_at(depth + 1, result, false));
        }
        text
    }
}

impl std::fmt::Display for DationType<String> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let extent = |extent: &Extent| match extent {
            Extent::Unbounded => "*".to_owned(),
            Extent::Given(size) => size.to_string(),
            Extent::Unstated => String::new(),
        };
        let dim = format!("DIM({})", self.extents.iter().map(extent).join(","));
        let words = [
            Some(match self.direction {
                Direction::In => "DATION IN",
                Direction::Out => "DATION OUT",
                Direction::InOut => "DATION INOUT",
            }),
            self.is_system.then_some("SYSTEM"),
            self.is_basic.then_some("BASIC"),
            Some(match &self.class {
                Class::Alphic => "ALPHIC",
                Class::All => "ALL",
                Class::Typed(element) => element,
            }),
            (!self.extents.is_empty()).then_some(&dim),
            self.has_tfu.then_some("TFU"),
            self.access.filter(|_| !self.is_basic).map(|it| if it.is_direct { "DIRECT" } else { "FORWARD" }),
            self.access.is_some_and(|it| it.is_cyclic).then_some("CYCLIC"),
            self.access.is_some_and(|it| it.is_nostream).then_some("NOSTREAM"),
        ];
        f.write_str(&words.iter().flatten().join(" "))
    }
}
