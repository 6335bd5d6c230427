//! The container of all side tables.

use crate::syntax::ast::NodeId;

/// A value for some of a module's nodes.
#[derive(Debug)]
pub struct NodeMap<T> {
    /// For each node, 0 or one more than its place in `values`.
    places: Vec<u32>,
    values: Vec<T>,
}

impl<T> Default for NodeMap<T> {
    fn default() -> Self {
        NodeMap { places: Vec::new(), values: Vec::new() }
    }
}

impl<T> NodeMap<T> {
    pub fn insert(&mut self, id: NodeId, value: T) {
        let index = id.0 as usize;
        if index >= self.places.len() {
            self.places.resize(index + 1, 0);
        }
        match self.places[index] {
            0 => {
                self.values.push(value);
                self.places[index] = self.values.len() as u32;
            }
            place => self.values[place as usize - 1] = value,
        }
    }

    pub fn get(&self, id: NodeId) -> Option<&T> {
        let place = self.places.get(id.0 as usize)?.checked_sub(1)?;
        Some(&self.values[place as usize])
    }
}
