//! The C++ types and constants that stand for PEARL's.

use super::Generator;
use super::code::Code;
use super::writer::string_literal;
use frontend::types::{Constant, ParameterType, ProcType, StructId, Type};
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// The types that the code so far needs, each defined once and before its first use.
#[derive(Default)]
pub(super) struct Definitions {
    known: FxHashSet<String>,
    /// The aliases and the declarations of structures.
    pub names: String,
    /// What the aliases for a debugger mean.
    pub aliases: serde_json::Map<String, serde_json::Value>,
    structures: String,
    /// Structures that so far only a reference needs.
    postponed: Vec<StructId>,
}

impl Generator<'_> {
    pub(super) fn cpp_type(&mut self, ty: &Type) -> String {
        if let Type::Struct(id) = ty {
            self.define_struct(*id);
        }
        self.mention(ty)
    }

    /// The C++ type, which may still be incomplete.
    fn mention(&mut self, ty: &Type) -> String {
        let bits = 8 * self.cx.types.size_of(ty);
        let (name, meaning) = match ty {
            Type::Fixed(precision) => (format!("FIXED_{precision}"), format!("int{bits}_t")),
            Type::Float(precision) => {
                (format!("FLOAT_{precision}"), if bits == 32 { "float" } else { "double" }.to_owned())
            }
            Type::Bit(length) => (format!("BIT_{length}"), format!("uint{bits}_t")),
            Type::Char(length) => (format!("CHAR_{length}"), format!("rt::Char<{length}>")),
            Type::Clock | Type::Duration => (ty.keyword().to_owned(), "int64_t".to_owned()),
            Type::Struct(id) => {
                let name = self.cx.types.shape(*id);
                if self.types.known.insert(name.to_owned()) {
                    self.types.names += &format!("struct {name};\n");
                    self.types.postponed.push(*id);
                }
                return name.to_owned();
            }
            Type::Array(array) => {
                return format!("rt::Array<{}, {}>", self.mention(&array.element), array.rank);
            }
            Type::Ref(reference) => {
                return match &reference.target {
                    Type::Array(_) | Type::AnyChar => self.mention(&reference.target),
                    Type::Proc(_) => format!("rt::Ref<{}>", self.mention(&reference.target)),
                    target => format!("{}*", self.mention(target)),
                };
            }
            Type::Proc(procedure) => {
                let parameters =
                    procedure.parameters.iter().map(|parameter| self.parameter_type(parameter)).join(", ");
                return format!("{}({parameters})", self.result_type(procedure));
            }
            Type::Dation(dation) if dation.is_system => return "rt::SystemDation".to_owned(),
            Type::Dation(_) => return "rt::Dation".to_owned(),
            Type::AnyChar => return "rt::RefChar".to_owned(),
            Type::Task => return "rt::Task".to_owned(),
            Type::Sema => return "rt::Sema".to_owned(),
            Type::Bolt => return "rt::Bolt".to_owned(),
            Type::Interrupt => return "rt::Interrupt".to_owned(),
            Type::Signal => return "rt::SignalNumber".to_owned(),
            Type::Nil | Type::Error => unreachable!("nothing in a module without errors has such a type"),
        };
        if self.types.known.insert(name.clone()) {
            self.types.names += &format!("using {name} = {meaning};\n");
        }
        name
    }

    pub(super) fn parameter_type(&mut self, parameter: &ParameterType) -> String {
        let is_reference = parameter.by_ident && !matches!(parameter.ty, Type::Array(_));
        let spelt = self.mention(&parameter.ty);
        self.debug_alias(&parameter.ty, &spelt).unwrap_or(spelt) + if is_reference { "&" } else { "" }
    }

    pub(super) fn result_type(&mut self, procedure: &ProcType) -> String {
        procedure.result.as_ref().map_or("void".to_owned(), |result| self.mention(result))
    }

    /// `T name`, or `T name[count]` for an array with bounds.
    pub(super) fn declarator(&mut self, ty: &Type, name: &str) -> String {
        let (spelt, extent) = match ty {
            Type::Array(array) if let Some(count) = array.count() => {
                (self.cpp_type(&array.element), format!("[{count}]"))
            }
            _ => (self.cpp_type(ty), String::new()),
        };
        match self.debug_alias(ty, &format!("{spelt}{extent}")) {
            Some(alias) => format!("{alias} {name}"),
            None => format!("{spelt} {name}{extent}"),
        }
    }

    /// Structures are the same by shape, so their C++ members go by position.
    pub(super) fn member(&self, id: StructId, index: usize) -> String {
        format!("c{} /*{}*/", index + 1, self.cx.types[id].components[index].name)
    }

    fn define_struct(&mut self, id: StructId) {
        let name = self.mention(&Type::Struct(id));
        if !self.types.known.insert(format!("struct {name}")) {
            return;
        }
        let structure = &self.cx.types[id];
        let mut text = format!("\n// {}\nstruct {name} {{\n", structure.name.as_deref().unwrap_or("STRUCT"));
        for (index, component) in structure.components.iter().enumerate() {
            text += &format!("    {};\n", self.declarator(&component.ty, &self.member(id, index)));
        }
        let resets =
            (1..=structure.components.len()).map(|number| format!("rt::reset(c{number});")).join(" ");
        self.types.structures += &format!("{text}    void reset() {{ {resets} }}\n}};\n");
        self.types.structures += &format!("static_assert(sizeof({name}) == {});\n", structure.storage);
    }

    /// How the runtime's input and output see a type.
    pub(super) fn descriptor(&mut self, ty: &Type) -> String {
        match ty {
            Type::Fixed(precision) => format!("&rt::fixedType<{precision}>"),
            Type::Float(precision) => format!("&rt::floatType<{precision}>"),
            Type::Bit(length) => format!("&rt::bitType<{length}>"),
            Type::Char(length) => format!("&rt::charType<{length}>"),
            Type::Clock => "&rt::clockType".to_owned(),
            Type::Duration => "&rt::durationType".to_owned(),
            Type::Struct(id) => format!("&{}", self.describe_struct(*id)),
            _ => "&rt::stringType".to_owned(),
        }
    }

    fn describe_struct(&mut self, id: StructId) -> String {
        let name = self.cpp_type(&Type::Struct(id));
        if self.types.known.insert(format!("{name}_type")) {
            let components = &self.cx.types[id].components;
            let mut parts = String::new();
            for (index, component) in components.iter().enumerate() {
                let count =
                    component.ty.bounds().map_or(1, |bounds| bounds.iter().map(|it| it.extent()).product());
                parts += &format!(
                    "    {{{}, offsetof({name}, c{}), {count}}},\n",
                    self.descriptor(component.ty.element()),
                    index + 1
                );
            }
            self.types.structures += &format!(
                "inline constexpr rt::Component {name}_parts[] = {{\n{parts}}};\n\
                 inline constexpr rt::Type {name}_type{{rt::Kind::Struct, {}, sizeof({name}), {name}_parts}};\n",
                components.len()
            );
        }
        format!("{name}_type")
    }

    /// The definitions that no earlier call has given.
    pub(super) fn take_definitions(&mut self) -> String {
        while let Some(id) = self.types.postponed.pop() {
            self.define_struct(id);
        }
        std::mem::take(&mut self.types.names) + &std::mem::take(&mut self.types.structures)
    }

    /// `constant` as a value of type `ty`, which accepts it.
    pub(super) fn constant(&mut self, ty: &Type, constant: &Constant) -> Code {
        let text = match (ty, constant) {
            (Type::Float(_), Constant::Fixed(value)) => {
                return self.constant(ty, &Constant::Float(*value as f64));
            }
            (Type::Sema, Constant::Fixed(count)) => format!("rt::Sema{{{count}}}"),
            (_, Constant::Fixed(value)) => integer(*value),
            (_, Constant::Time(value)) => format!("{}({})", self.cpp_type(ty), integer(*value)),
            (Type::Float(23), Constant::Float(value)) => format!("{:?}f", *value as f32),
            (_, Constant::Float(value)) => format!("{value:?}"),
            (_, Constant::Bit(bits)) => {
                let digits = 2 * self.cx.types.size_of(ty) as usize;
                format!("{}(0x{:0digits$X}u)", self.cpp_type(ty), bits >> (64 - 4 * digits))
            }
            (_, Constant::Char(bytes)) => format!("{}::of({})", self.cpp_type(ty), string_literal(bytes)),
        };
        Code { is_atom: !text.starts_with('-'), ..Code::stable(text) }
    }
}

/// C++ has no negative literals, and none for the magnitude of the least number.
pub(super) fn integer(value: i64) -> String {
    match value {
        i64::MIN => "INT64_MIN".to_owned(),
        -2147483648 => "INT32_MIN".to_owned(),
        _ => value.to_string(),
    }
}
