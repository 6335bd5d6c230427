//! Types with their names, constants and defaults resolved.

use crate::source::Span;
use crate::syntax::ast::{Direction, SizedKind};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The longest CHAR string.
pub const LONGEST_STRING: u16 = 32767;

/// A type. [`Types::same`](super::Types::same) compares two.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Type {
    Fixed(u8),
    Float(u8),
    Bit(u8),
    Char(u16),
    /// A string whose length is known only at run time; the target of `REF CHAR()`.
    AnyChar,
    Clock,
    Duration,
    Struct(StructId),
    Array(Arc<ArrayType>),
    Ref(Arc<RefType>),
    Proc(Arc<ProcType>),
    Dation(Arc<DationType>),
    Task,
    Sema,
    Bolt,
    Interrupt,
    Signal,
    Nil,
    /// Left unknown by a mistake that has been reported. Every check passes over it.
    Error,
}

impl Type {
    /// `FIXED(parameter)` or its like, if the language has it.
    pub fn sized(kind: SizedKind, parameter: i64) -> Option<Type> {
        Some(match (kind, parameter) {
            (SizedKind::Fixed, 0..=63) => Type::Fixed(parameter as u8),
            (SizedKind::Float, 23 | 52) => Type::Float(parameter as u8),
            (SizedKind::Bit, 1..=64) => Type::Bit(parameter as u8),
            (SizedKind::Char, 1..=32767) => Type::Char(parameter as u16),
            _ => return None,
        })
    }

    pub fn is_error(&self) -> bool {
        matches!(self, Type::Error)
    }

    pub fn is_simple(&self) -> bool {
        use Type::*;
        matches!(self, Fixed(_) | Float(_) | Bit(_) | Char(_) | Clock | Duration)
    }

    pub fn is_string(&self) -> bool {
        matches!(self, Type::Char(_) | Type::AnyChar)
    }

    /// Whether objects of this type have no value and no size (3.1).
    pub fn is_opaque(&self) -> bool {
        use Type::*;
        matches!(self.element(), Proc(_) | Dation(_) | Task | Sema | Bolt | Interrupt | Signal)
    }

    /// The element type of an array; any other type itself.
    pub fn element(&self) -> &Type {
        match self {
            Type::Array(array) => &array.element,
            _ => self,
        }
    }

    /// The bounds of an array, if they are known before the program runs.
    pub fn bounds(&self) -> Option<&[Bounds]> {
        match self {
            Type::Array(array) => array.bounds.as_deref(),
            _ => None,
        }
    }

    /// Whether this is `REF CHAR()`.
    pub fn is_string_reference(&self) -> bool {
        matches!(self, Type::Ref(reference) if matches!(reference.target, Type::AnyChar))
    }
}

/// Names one [`StructType`] of a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StructId(pub(super) u32);

/// A structure as it was declared, with its layout (3.1).
#[derive(Debug, Default)]
pub struct StructType {
    /// The name of its TYPE.
    pub name: Option<Box<str>>,
    pub components: Vec<Component>,
    pub(super) by_name: FxHashMap<Box<str>, usize>,
    /// As [`Types::size_of`](super::Types::size_of) and [`Types::storage_of`](super::Types::storage_of) give them.
    pub size: u64,
    pub storage: u64,
    pub alignment: u64,
    pub(super) slots: u64,
    /// 1 if it contains no structure, else one more than the deepest of those. 0 while it is being declared.
    pub(super) nesting: u32,
}

impl StructType {
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }
}

/// One component of a structure.
#[derive(Debug)]
pub struct Component {
    pub name: Box<str>,
    pub span: Span,
    pub ty: Type,
    pub is_inv: bool,
}

/// An array. Parameters, references, imports and slices know only the rank.
#[derive(Debug, Serialize, Deserialize)]
pub struct ArrayType {
    pub element: Type,
    pub rank: usize,
    pub bounds: Option<Vec<Bounds>>,
}

impl ArrayType {
    pub fn count(&self) -> Option<u64> {
        Some(self.bounds.as_ref()?.iter().fold(1, |count: u64, it| count.saturating_mul(it.extent())))
    }
}

/// The lowest and highest index of one dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    pub lower: i64,
    pub upper: i64,
}

impl Bounds {
    pub fn extent(self) -> u64 {
        self.upper.abs_diff(self.lower) + 1
    }

    pub fn contains(self, index: i64) -> bool {
        (self.lower..=self.upper).contains(&index)
    }
}

/// `REF [INV] target`
#[derive(Debug, Serialize, Deserialize)]
pub struct RefType {
    pub target: Type,
    pub is_inv: bool,
}

/// The type of a procedure.
#[derive(Debug, Serialize, Deserialize)]
pub struct ProcType {
    pub parameters: Vec<ParameterType>,
    pub result: Option<Type>,
    /// Its parameters together with those of the procedure types within it.
    pub(super) all_parameters: usize,
}

/// One parameter of a [`ProcType`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ParameterType {
    pub name: Option<Box<str>>,
    pub ty: Type,
    pub is_inv: bool,
    pub by_ident: bool,
}

/// The attributes of a dation. A module's interface holds them with a text in place of the element type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DationType<Element = Type> {
    pub direction: Direction,
    pub is_system: bool,
    pub is_basic: bool,
    pub class: Class<Element>,
    /// Empty without DIM.
    pub extents: Vec<Extent>,
    pub has_tfu: bool,
    /// `None` where a specification, parameter or reference leaves it open.
    pub access: Option<Access>,
}

/// What a dation transfers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Class<Element = Type> {
    Alphic,
    All,
    Typed(Element),
}

/// One dimension of a dation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Extent {
    Unbounded,
    Given(i64),
    Unstated,
}

/// How a dation is positioned. The default is FORWARD NOCYCL STREAM.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Access {
    pub is_direct: bool,
    pub is_cyclic: bool,
    pub is_nostream: bool,
}

impl<Element> DationType<Element> {
    pub fn map<Other>(&self, convert: impl FnOnce(&Element) -> Other) -> DationType<Other> {
        let class = match &self.class {
            Class::Alphic => Class::Alphic,
            Class::All => Class::All,
            Class::Typed(element) => Class::Typed(convert(element)),
        };
        let DationType { direction, is_system, is_basic, has_tfu, access, .. } = *self;
        DationType { direction, is_system, is_basic, class, extents: self.extents.clone(), has_tfu, access }
    }

    /// Whether the two agree in everything that both state.
    pub fn agrees(&self, other: &Self, same: impl FnOnce(&Element, &Element) -> bool) -> bool {
        let extent_agrees = |(a, b): (&Extent, &Extent)| a == b || [*a, *b].contains(&Extent::Unstated);
        let dim_agrees = self.extents.is_empty()
            || other.extents.is_empty()
            || (self.extents.len(), self.has_tfu) == (other.extents.len(), other.has_tfu)
                && self.extents.iter().zip(&other.extents).all(extent_agrees);
        (self.direction, self.is_system, self.is_basic) == (other.direction, other.is_system, other.is_basic)
            && dim_agrees
            && self.access.zip(other.access).is_none_or(|(a, b)| a == b)
            && match (&self.class, &other.class) {
                (Class::Typed(a), Class::Typed(b)) => same(a, b),
                (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
            }
    }
}
