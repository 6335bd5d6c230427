//! The list after BY as one flat sequence, with each `R(f)` replaced by the list of `f`.

use crate::attributes::Context;
use crate::limits;
use crate::symbols::SymbolId;
use crate::syntax::ast::{Entry, EntryKind, Expr, Format, Position};
use rustc_hash::FxHashSet;

/// One step of a flat list.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Format(&'a Entry, Format, &'a [Expr]),
    Position(&'a Entry, Position, &'a [Expr]),
    /// Repeats the next `length` steps.
    Repeat {
        factor: &'a Expr,
        length: usize,
    },
}

/// Why a list has no flat form.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unflattenable {
    /// It holds an entry that a check reports on its own.
    Faulty,
    TooLong,
}

impl<'a> Context<'a> {
    pub fn flatten(&self, entries: &'a [Entry]) -> Result<Vec<Step<'a>>, Unflattenable> {
        let mut steps = Vec::new();
        self.flatten_into(entries, &mut steps, &mut FxHashSet::default()).map(|()| steps)
    }

    /// `open` holds the formats that are being inserted.
    fn flatten_into(
        &self,
        entries: &'a [Entry],
        steps: &mut Vec<Step<'a>>,
        open: &mut FxHashSet<SymbolId>,
    ) -> Result<(), Unflattenable> {
        for entry in entries {
            let start = steps.len();
            steps.extend(entry.factor.as_ref().map(|factor| Step::Repeat { factor, length: 0 }));
            match &entry.kind {
                EntryKind::Format(format, operands) => steps.push(Step::Format(entry, *format, operands)),
                EntryKind::Position(position, operands) => {
                    steps.push(Step::Position(entry, *position, operands))
                }
                EntryKind::Group(inner) => self.flatten_into(inner, steps, open)?,
                EntryKind::Reserved => return Err(Unflattenable::Faulty),
                EntryKind::Remote(name) => {
                    let id = self
                        .symbols
                        .id_of(name)
                        .filter(|&id| open.insert(id))
                        .ok_or(Unflattenable::Faulty)?;
                    let definition = self.index.formats.get(&id).ok_or(Unflattenable::Faulty)?;
                    self.flatten_into(&definition.entries, steps, open)?;
                    open.remove(&id);
                }
            }
            if let Some(factor) = &entry.factor {
                steps[start] = Step::Repeat { factor, length: steps.len() - start - 1 };
            }
            if steps.len() > limits::FORMAT_ENTRIES {
                return Err(Unflattenable::TooLong);
            }
        }
        Ok(())
    }
}
