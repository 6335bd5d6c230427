//! The types of declarations and expressions, with constant folding.
//!
//! This pass decides what every expression is and which implicit steps it takes. Whether a value suits its
//! receiver is left to the checks.

mod constant;
mod declarations;
mod display;
mod fold;
mod model;
mod names;
mod operators;
mod protection;
mod sameness;
mod shapes;
mod statements;
mod table;
mod typer;
mod written;

pub use fold::{fixed_range, precision_for};
pub use model::*;
pub use operators::float_precision;
pub use protection::{Passing, StructTable, dropped_inv};

use crate::diagnostics::ErrorStack;
use crate::symbols::{SymbolId, SymbolTable};
use crate::syntax::ast::{Expr, ExprKind, Ident, Module, Monadic, TypeExpr};
use crate::syntax::node_map::NodeMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::ControlFlow;
use std::sync::Arc;

/// The value of a literal, a named constant or a folded expression.
#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Fixed(i64),
    /// Already rounded to its precision.
    Float(f64),
    /// Left-aligned in 64 bits.
    Bit(u64),
    /// Without the blanks that pad it to the length of its type.
    Char(Arc<[u8]>),
    /// A CLOCK or DURATION in microseconds.
    Time(i64),
}

/// Whether an expression designates something that lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Value,
    /// A variable, element, component, task, procedure or the like.
    Object {
        is_inv: bool,
    },
    /// Some bits or characters of an object.
    Selection {
        is_inv: bool,
    },
}

/// What an expression yields. For a symbol, what its name yields.
#[derive(Clone, Debug)]
pub struct Operand {
    pub ty: Type,
    pub category: Category,
    pub constant: Option<Constant>,
    /// For FIXED, the precision that an operation may not leave (4.3).
    pub working: u8,
}

static UNKNOWN: Operand = Operand { ty: Type::Error, category: Category::Value, constant: None, working: 0 };

impl Operand {
    pub fn value(ty: Type) -> Operand {
        let working = if let Type::Fixed(precision) = ty { precision } else { 0 };
        Operand { ty, category: Category::Value, constant: None, working }
    }

    pub fn object(ty: Type, is_inv: bool) -> Operand {
        Operand { category: Category::Object { is_inv }, ..Operand::value(ty) }
    }

    pub fn fixed(&self) -> Option<i64> {
        match self.constant {
            Some(Constant::Fixed(value)) => Some(value),
            _ => None,
        }
    }

    /// The value of a FIXED constant, or that of a constant character as TOFIXED gives it.
    pub fn ordinal(&self) -> Option<i64> {
        match (&self.ty, &self.constant) {
            (Type::Char(1), Some(Constant::Char(bytes))) => bytes.first().map(|&byte| (byte as i8).into()),
            _ => self.fixed(),
        }
    }

    pub fn is_object(&self) -> bool {
        matches!(self.category, Category::Object { .. })
    }

    pub fn is_inv(&self) -> bool {
        matches!(self.category, Category::Object { is_inv: true } | Category::Selection { is_inv: true })
    }

    /// The operand after one implicit step: a reference is followed, a function without parameters called.
    pub fn after_step(&self) -> Option<Operand> {
        match &self.ty {
            Type::Ref(reference) => Some(Operand::object(reference.target.clone(), reference.is_inv)),
            Type::Proc(procedure) if procedure.parameters.is_empty() => {
                procedure.result.clone().map(Operand::value)
            }
            _ => None,
        }
    }
}

/// The side table of types.
#[derive(Debug, Default)]
pub struct Types {
    structs: Vec<StructType>,
    /// For each structure, a name that all of its shape share, in every module.
    shapes: Vec<String>,
    of_symbol: FxHashMap<SymbolId, Operand>,
    /// What each DCL, SPC or header states for an identifier.
    stated: NodeMap<Operand>,
    of_type: NodeMap<Type>,
    of_expr: NodeMap<Operand>,
    /// For an expression with implicit steps, what it is before each of them.
    before_steps: NodeMap<Vec<Operand>>,
    receivers: NodeMap<Type>,
    /// The aliases whose target is reached through a reference.
    indirect_aliases: FxHashSet<SymbolId>,
}

/// Types every declaration and expression of `module`.
pub fn infer(module: &Module, symbols: &SymbolTable, errors: &mut ErrorStack) -> Types {
    let mut types = typer::Typer::new(symbols, errors).run(module);
    types.name_shapes();
    types
}

impl Types {
    /// What `expr` yields where it stands, after its implicit steps.
    pub fn of(&self, expr: &Expr) -> &Operand {
        self.of_expr.get(expr.id).unwrap_or(&UNKNOWN)
    }

    /// What `expr` is before each of its implicit steps. A reference there is followed, a function is called.
    pub fn steps(&self, expr: &Expr) -> &[Operand] {
        self.before_steps.get(expr.id).map_or(&[], Vec::as_slice)
    }

    /// What `expr` is before any implicit step.
    pub fn written(&self, expr: &Expr) -> &Operand {
        self.steps(expr).first().unwrap_or(self.of(expr))
    }

    pub fn fixed(&self, expr: &Expr) -> Option<i64> {
        self.of(expr).fixed()
    }

    /// Whether the object that `expr` yields is reached by following a reference, be it in the target of an alias.
    pub fn is_through_reference(&self, symbols: &SymbolTable, expr: &Expr) -> bool {
        !self.steps(expr).is_empty()
            || match &expr.kind {
                ExprKind::Name(name) => {
                    symbols.id_of(name).is_some_and(|id| self.indirect_aliases.contains(&id))
                }
                ExprKind::Apply { base, .. }
                | ExprKind::Component { base, .. }
                | ExprKind::Parenthesized(base) => self.is_through_reference(symbols, base),
                ExprKind::Monadic { operator: Monadic::Cont, .. } => true,
                _ => false,
            }
    }

    /// The type that receives `expr`, if that is assigned, passed by value, returned or an initial value.
    pub fn receiver(&self, expr: &Expr) -> Option<&Type> {
        self.receivers.get(expr.id)
    }

    pub fn of_symbol(&self, symbol: SymbolId) -> &Operand {
        self.of_symbol.get(&symbol).unwrap_or(&UNKNOWN)
    }

    /// What the declaration or specification around `name` states, even where the symbol has several.
    pub fn stated(&self, name: &Ident) -> &Operand {
        self.stated.get(name.id).unwrap_or(&UNKNOWN)
    }

    pub fn of_type(&self, ty: &TypeExpr) -> &Type {
        self.of_type.get(ty.id).unwrap_or(&UNKNOWN.ty)
    }

    /// All structure types, each after those that it contains by value.
    pub fn structs(&self) -> impl Iterator<Item = (StructId, &StructType)> {
        let mut all: Vec<_> =
            self.structs.iter().enumerate().map(|(at, it)| (StructId(at as u32), it)).collect();
        all.sort_by_key(|(_, it)| it.nesting);
        all.into_iter()
    }

    /// What SIZEOF gives.
    pub fn size_of(&self, ty: &Type) -> u64 {
        let bytes_for_bits = |bits: u8| u64::from(bits).div_ceil(8).next_power_of_two();
        match ty {
            Type::Fixed(precision) => bytes_for_bits(precision + 1),
            Type::Float(23) => 4,
            Type::Bit(length) => bytes_for_bits(*length),
            Type::Char(length) => u64::from(*length),
            Type::Ref(reference) if matches!(reference.target, Type::AnyChar) => 32,
            Type::Struct(id) => self[*id].size,
            Type::Array(array) => self.size_of(&array.element).saturating_mul(array.count().unwrap_or(1)),
            _ => 8,
        }
    }

    /// The bytes that an object takes in memory. A reference to an array holds its bounds, which SIZEOF leaves out.
    pub fn storage_of(&self, ty: &Type) -> u64 {
        match ty {
            Type::Ref(reference) if let Type::Array(array) = &reference.target => 8 + 16 * array.rank as u64,
            Type::Struct(id) => self[*id].storage,
            Type::Array(array) => self.storage_of(&array.element).saturating_mul(array.count().unwrap_or(1)),
            _ => self.size_of(ty),
        }
    }

    fn alignment_of(&self, ty: &Type) -> u64 {
        match ty {
            Type::Char(_) => 1,
            Type::Struct(id) => self[*id].alignment,
            Type::Array(array) => self.alignment_of(&array.element),
            _ => self.size_of(ty).min(8),
        }
    }

    /// Calls `visit` with each scalar of an object, in the order in which INIT fills them (3.8).
    pub fn for_each_slot(
        &self,
        ty: &Type,
        visit: &mut impl FnMut(&Type) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match ty {
            Type::Struct(id) => {
                self[*id].components.iter().try_for_each(|it| self.for_each_slot(&it.ty, visit))
            }
            Type::Array(array) => {
                (0..array.count().unwrap_or(1)).try_for_each(|_| self.for_each_slot(&array.element, visit))
            }
            _ => visit(ty),
        }
    }

    /// How many scalars an object consists of.
    pub fn slot_count(&self, ty: &Type) -> u64 {
        match ty {
            Type::Struct(id) => self[*id].slots,
            Type::Array(array) => self.slot_count(&array.element).saturating_mul(array.count().unwrap_or(1)),
            _ => 1,
        }
    }

    /// Whether `test` holds for `ty` or, at any depth, for an element or component of it.
    pub fn contains(&self, ty: &Type, test: &impl Fn(&Type) -> bool) -> bool {
        self.contains_beyond(ty, test, &mut FxHashSet::default())
    }

    /// A structure may be a part of `ty` in very many ways, so each is `searched` once.
    fn contains_beyond(
        &self,
        ty: &Type,
        test: &impl Fn(&Type) -> bool,
        searched: &mut FxHashSet<StructId>,
    ) -> bool {
        test(ty)
            || match ty {
                Type::Struct(id) if searched.insert(*id) => {
                    self[*id].components.iter().any(|it| self.contains_beyond(&it.ty, test, searched))
                }
                Type::Array(array) => self.contains_beyond(&array.element, test, searched),
                _ => false,
            }
    }

    /// Whether a mistake has left `ty`, a part of it, or a parameter or result unknown.
    pub fn is_partly_unknown(&self, ty: &Type) -> bool {
        self.contains(ty, &|part| match part {
            Type::Proc(it) => it.parameters.iter().map(|it| &it.ty).chain(&it.result).any(Type::is_error),
            _ => part.is_error(),
        })
    }

    pub fn contains_reference(&self, ty: &Type) -> bool {
        self.contains(ty, &|part| matches!(part, Type::Ref(_)))
    }
}

impl std::ops::Index<StructId> for Types {
    type Output = StructType;

    fn index(&self, id: StructId) -> &StructType {
        &self.structs[id.0 as usize]
    }
}
