//! Texts that are equal for types that are the same (3.5), so that modules can compare them and name them alike.

use super::*;
use std::fmt::Write;

impl Types {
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

    /// Gives each structure its shape, which is a hash of all that can be reached from it.
    pub(super) fn name_shapes(&mut self) {
        let ids = (0..self.structs.len() as u32).map(StructId);
        let mut finite = FxHashMap::default();
        let endless: Vec<_> =
            ids.clone().filter(|&id| self.finite_shape(id, &mut finite).is_none()).collect();
        let finite_name = |id: StructId| finite[&id].clone();
        let firsts = self.first_of_each_class(&endless, &finite_name);
        let mut of_class = FxHashMap::default();
        let shape = |id: StructId| {
            finite_name(id).unwrap_or_else(|| {
                let first = firsts[&id];
                of_class
                    .entry(first)
                    .or_insert_with(|| self.endless_shape(first, &firsts, &finite_name))
                    .clone()
            })
        };
        self.shapes = ids.map(shape).collect();
    }

    /// The shape of a structure from which no recursive type can be reached. `known` keeps the answers.
    fn finite_shape(&self, id: StructId, known: &mut FxHashMap<StructId, Option<String>>) -> Option<String> {
        if let Some(shape) = known.get(&id) {
            return shape.clone();
        }
        known.insert(id, None);
        let mut is_finite = true;
        let key = self.components_key(id, &mut |inner| {
            let shape = self.finite_shape(inner, known);
            is_finite &= shape.is_some();
            shape.unwrap_or_default()
        });
        let shape = is_finite.then(|| shape_of(&key));
        known.insert(id, shape.clone());
        shape
    }

    /// For each of the `endless` structures the first that is the same, however far either has been unrolled.
    fn first_of_each_class(
        &self,
        endless: &[StructId],
        finite_name: &impl Fn(StructId) -> Option<String>,
    ) -> FxHashMap<StructId, StructId> {
        // Split one class of them all until the members of each class cannot be told apart.
        let mut firsts: FxHashMap<_, _> = endless.iter().map(|&id| (id, endless[0])).collect();
        loop {
            let mut classes = FxHashMap::default();
            let mut name = |inner| finite_name(inner).unwrap_or_else(|| firsts[&inner].0.to_string());
            let first = |&id| (id, *classes.entry(self.components_key(id, &mut name)).or_insert(id));
            let refined = endless.iter().map(first).collect();
            if refined == firsts {
                return firsts;
            }
            firsts = refined;
        }
    }

    /// The classes that can be reached from `start` are numbered as they are met, which is alike in every module.
    fn endless_shape(
        &self,
        start: StructId,
        firsts: &FxHashMap<StructId, StructId>,
        finite_name: &impl Fn(StructId) -> Option<String>,
    ) -> String {
        let (mut reached, mut keys) = (indexmap::IndexSet::from([start]), Vec::new());
        while let Some(&next) = reached.get_index(keys.len()) {
            let mut name = |inner| {
                finite_name(inner).unwrap_or_else(|| reached.insert_full(firsts[&inner]).0.to_string())
            };
            keys.push(self.components_key(next, &mut name));
        }
        shape_of(&keys.concat())
    }
}

fn shape_of(key: &str) -> String {
    format!("STRUCT_{}", &blake3::hash(key.as_bytes()).to_hex()[..12])
}

/// `name` spells the structures in `ty`.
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
