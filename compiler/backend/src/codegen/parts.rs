//! Deals the routines of a large module out to translation units.

use super::Generator;
use crate::facts::Facts;
use frontend::symbols::{SymbolId, SymbolKind};
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// The least size of a part, in nodes of the tree, that pays for starting another C++ compiler.
const LEAST_PART: u64 = 1_000;
/// A procedure up to this size that runs often is compiled into every part that calls it, so that it can be inlined.
const LARGEST_INLINE: u64 = 150;
/// Even once, setting up more bytes of variables than this is worth optimising.
const LARGEST_COLD_FRAME: u64 = 1 << 20;

/// The routines of one translation unit, in the order of the source.
pub(super) struct Share {
    pub routines: Vec<SymbolId>,
    pub is_cold: bool,
}

impl Generator<'_> {
    /// The whole module as one part.
    pub(super) fn undivided(&self) -> Vec<Share> {
        vec![Share {
            routines: self.cx.module.routines().map(|routine| self.symbol(&routine.name)).collect(),
            is_cold: false,
        }]
    }

    /// At most `most` parts that are worth optimising, which come first, and as many that are not.
    pub(super) fn divided(&self, most: usize) -> Vec<Share> {
        let whole = self.undivided();
        let all = &whole[0].routines;
        let Facts { effort, frequency, .. } = self.facts;
        let has_large_frame = |id| effort.stack(id) > LARGEST_COLD_FRAME + 32 * effort.size(id);
        let is_cold =
            |id: &SymbolId| effort.is_unwieldy(*id) || !frequency.has_hot_part(*id) && !has_large_frame(*id);
        let (mut cold, mut hot): (Vec<_>, Vec<_>) =
            all.iter().copied().filter(|id| !self.is_copied_into_parts(*id)).partition(is_cold);
        if self.size_of_all(&cold) < LEAST_PART {
            hot.append(&mut cold);
        }
        let mut shares = self.deal(all, &hot, most, false);
        if !cold.is_empty() {
            shares.extend(self.deal(all, &cold, most, true));
        }
        // Inserted C++ may rely on what earlier insertions have declared.
        if shares.len() == 1 || self.inserted_names.is_some() { whole } else { shares }
    }

    pub(super) fn is_copied_into_parts(&self, id: SymbolId) -> bool {
        let symbol = &self.cx.symbols[id];
        let is_private = symbol.kind == SymbolKind::Procedure
            && symbol.global_in.is_none()
            && !self.facts.calls.bound.contains(&id);
        is_private && self.facts.frequency.is_called_often(id) && self.facts.effort.size(id) <= LARGEST_INLINE
    }

    fn size_of_all(&self, routines: &[SymbolId]) -> u64 {
        routines.iter().map(|id| self.facts.effort.size(*id)).sum()
    }

    /// Parts of about equal size. Neighbours stay together, as they tend to call each other.
    fn deal(&self, all: &[SymbolId], routines: &[SymbolId], most: usize, is_cold: bool) -> Vec<Share> {
        let total = self.size_of_all(routines);
        // Without optimisation g++ is several times as fast.
        let worthwhile = total / if is_cold { 8 * LEAST_PART } else { LEAST_PART };
        let parts = most.min(routines.len()).min(worthwhile as usize).max(1);
        let mut members = vec![FxHashSet::default(); parts];
        let mut before = 0;
        for &id in routines {
            let size = self.facts.effort.size(id);
            let part = &mut members[((before + size / 2) * parts as u64 / (total + 1)) as usize];
            before += size;
            let mut waiting = vec![id];
            while let Some(next) = waiting.pop() {
                if part.insert(next) {
                    waiting.extend(
                        self.facts.calls.callees(next).filter(|callee| self.is_copied_into_parts(*callee)),
                    );
                }
            }
        }
        members
            .iter()
            .map(|part| Share {
                routines: all.iter().copied().filter(|id| part.contains(id)).collect_vec(),
                is_cold,
            })
            .collect()
    }
}
