//! When two types are the same (3.5) within a module.

use super::*;

impl Types {
    /// Whether the two are the same type. One that a mistake has left unknown is the same as any.
    pub fn same(&self, a: &Type, b: &Type) -> bool {
        self.same_assuming(a, b, &mut FxHashSet::default())
    }

    fn same_assuming(&self, a: &Type, b: &Type, assumed: &mut FxHashSet<(StructId, StructId)>) -> bool {
        match (a, b) {
            (Type::Error, _) | (_, Type::Error) => true,
            (Type::Fixed(p), Type::Fixed(q))
            | (Type::Float(p), Type::Float(q))
            | (Type::Bit(p), Type::Bit(q)) => p == q,
            (Type::Char(n), Type::Char(m)) => n == m,
            (Type::Struct(a), Type::Struct(b)) if a == b || !assumed.insert((*a, *b)) => true,
            (Type::Struct(a), Type::Struct(b)) => {
                let (a, b) = (&self[*a].components, &self[*b].components);
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.same_assuming(&a.ty, &b.ty, assumed))
            }
            (Type::Array(a), Type::Array(b)) => {
                a.rank == b.rank
                    && a.bounds.as_ref().zip(b.bounds.as_ref()).is_none_or(|(a, b)| a == b)
                    && self.same_assuming(&a.element, &b.element, assumed)
            }
            (Type::Ref(a), Type::Ref(b)) => self.same_assuming(&a.target, &b.target, assumed),
            (Type::Proc(a), Type::Proc(b)) => {
                a.parameters.len() == b.parameters.len()
                    && a.result.is_some() == b.result.is_some()
                    && a.result.iter().zip(&b.result).all(|(a, b)| self.same_assuming(a, b, assumed))
                    && a.parameters.iter().zip(&b.parameters).all(|(a, b)| {
                        (a.is_inv, a.by_ident) == (b.is_inv, b.by_ident)
                            && self.same_assuming(&a.ty, &b.ty, assumed)
                    })
            }
            (Type::Dation(a), Type::Dation(b)) => a.agrees(b, |a, b| self.same_assuming(a, b, assumed)),
            _ => std::mem::discriminant(a) == std::mem::discriminant(b),
        }
    }

    /// Whether a reference to `target` can designate an object of type `object`.
    pub fn designates(&self, target: &Type, object: &Type) -> bool {
        matches!((target, object), (Type::AnyChar, Type::Char(_))) || self.same(target, object)
    }
}
