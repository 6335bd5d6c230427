//! When two types are the same (3.5), within a module and between modules.

use super::*;
use rustc_hash::FxHashSet;
use std::fmt::Write;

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

    /// The name that all structures of this shape have, in whichever module.
    pub fn shape(&self, id: StructId) -> &str {
        &self.shapes[id.0 as usize]
    }

    /// A text that is equal for types that are the same, in whichever module. An array counts by its rank.
    pub fn key(&self, ty: &Type) -> String {
        let mut key = String::new();
        write_key(ty, false, &mut key, &mut |id| self.shape(id).to_owned());
        key
    }

    fn components_key(&self, id: StructId, name: &mut impl FnMut(StructId) -> String) -> String {
        let mut key = String::from("[");
        for component in &self[id].components {
            write_key(&component.ty, true, &mut key, name);
            key.push(',');
        }
        key + "]"
    }

    /// Names each structure by a hash of all that can be reached from it. Structures that are the same count as
    /// one in this, so that it does not matter how far a recursive type has been unrolled.
    pub(super) fn name_shapes(&mut self) {
        let ids = || (0..self.structs.len() as u32).map(StructId);
        // Split one class of all structures until the members of each class cannot be told apart.
        let mut first_of_class: Vec<StructId> = ids().map(|_| StructId(0)).collect();
        loop {
            let mut classes = FxHashMap::default();
            let mut class_name = |inner: StructId| first_of_class[inner.0 as usize].0.to_string();
            let refined: Vec<_> = ids()
                .map(|id| *classes.entry(self.components_key(id, &mut class_name)).or_insert(id))
                .collect();
            if refined == first_of_class {
                break;
            }
            first_of_class = refined;
        }
        let name_of = |id: StructId| {
            let mut reached = indexmap::IndexSet::from([first_of_class[id.0 as usize]]);
            let mut hasher = blake3::Hasher::new();
            let mut done = 0;
            while let Some(&next) = reached.get_index(done) {
                let mut number =
                    |inner: StructId| reached.insert_full(first_of_class[inner.0 as usize]).0.to_string();
                hasher.update(self.components_key(next, &mut number).as_bytes());
                done += 1;
            }
            format!("STRUCT_{}", &hasher.finalize().to_hex()[..12])
        };
        self.shapes = ids().map(name_of).collect();
    }
}

fn write_key(ty: &Type, with_bounds: bool, key: &mut String, name: &mut impl FnMut(StructId) -> String) {
    match ty {
        Type::Struct(id) => key.push_str(&name(*id)),
        Type::Array(array) => {
            let _ = write!(key, "({}{:?})", array.rank, array.bounds.as_ref().filter(|_| with_bounds));
            write_key(&array.element, false, key, name);
        }
        Type::Ref(reference) => {
            key.push_str("REF ");
            write_key(&reference.target, false, key, name);
        }
        Type::Proc(procedure) => {
            key.push_str("PROC(");
            for parameter in &procedure.parameters {
                write_key(&parameter.ty, false, key, name);
                let _ = write!(key, " {} {},", parameter.is_inv, parameter.by_ident);
            }
            procedure.result.iter().for_each(|result| write_key(result, false, key, name));
            key.push(')');
        }
        Type::Dation(dation) => {
            let _ = write!(key, "DATION {:?} {} {} ", dation.direction, dation.is_system, dation.is_basic);
            match &dation.class {
                Class::Typed(element) => write_key(element, false, key, name),
                Class::Alphic => key.push_str("ALPHIC"),
                Class::All => key.push_str("ALL"),
            }
        }
        _ => {
            let _ = write!(key, "{ty:?}");
        }
    }
}
