//! Follows the grammar one token at a time, to tell what may come next and to try out repairs.

use crate::generated::{EOF, parser_atn};
use crate::{Kind, Rule};
use antlr4_runtime::atn::parser_atn::{ParserAtnState, ParserTransitionData};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// All that matters about the tokens read so far. It is cheap to keep and to return to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State(u32);

/// One way to read the tokens so far: a place in the grammar, and the rules to return to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Reading {
    place: u32,
    stack: u32,
}

/// Only TRY within lists within TRY has many readings. The parser takes the first.
const MAX_READINGS: usize = 32;
const EMPTY_STACK: u32 = u32::MAX;

/// A deterministic automaton for the grammar's rules, built as far as the input needs it.
#[derive(Default)]
pub struct Automaton {
    states: Vec<StateData>,
    state_ids: HashMap<Rc<[Reading]>, State>,
    /// A stack is the reading with which to go on once the current rule has ended.
    stacks: Vec<Reading>,
    stack_ids: HashMap<Reading, u32>,
}

struct StateData {
    /// The readings that stand directly before a token.
    ready: Vec<Reading>,
    /// The steps worked out so far, sorted by kind.
    steps: Vec<(Kind, Option<State>)>,
}

fn place(number: u32) -> ParserAtnState<'static> {
    parser_atn().state(number as usize).expect("transitions lead to states that exist")
}

impl Automaton {
    /// The state before the first token of `rule`.
    pub fn start(&mut self, rule: Rule) -> State {
        let start = parser_atn().rule_to_start_state().get(rule).expect("the rule exists");
        self.state(&[Reading { place: start as u32, stack: EMPTY_STACK }])
    }

    /// The state after one more token, or `None` if the grammar does not allow it.
    pub fn step(&mut self, state: State, kind: Kind) -> Option<State> {
        let data = &self.states[state.0 as usize];
        let slot = match data.steps.binary_search_by_key(&kind, |step| step.0) {
            Ok(known) => return data.steps[known].1,
            Err(slot) => slot,
        };
        let last_kind = parser_atn().max_token_type();
        let moved = data.ready.iter().flat_map(|reading| {
            let matching =
                place(reading.place).transitions().iter().filter(|it| it.matches(kind, EOF, last_kind));
            matching.map(|transition| Reading { place: transition.target() as u32, stack: reading.stack })
        });
        let moved: Vec<_> = moved.take(MAX_READINGS).collect();
        let next = (!moved.is_empty()).then(|| self.state(&moved));
        self.states[state.0 as usize].steps.insert(slot, (kind, next));
        next
    }

    pub fn allows(&mut self, state: State, kind: Kind) -> bool {
        self.step(state, kind).is_some()
    }

    fn state(&mut self, readings: &[Reading]) -> State {
        if let Some(&known) = self.state_ids.get(readings) {
            return known;
        }
        let state = State(self.states.len() as u32);
        let ready = self.closure(readings);
        self.states.push(StateData { ready, steps: Vec::new() });
        self.state_ids.insert(readings.into(), state);
        state
    }

    /// Enters and leaves rules until each reading stands before a token.
    fn closure(&mut self, readings: &[Reading]) -> Vec<Reading> {
        let mut pending: Vec<_> = readings.iter().rev().copied().collect();
        let mut seen = HashSet::new();
        let mut ready = Vec::new();
        while let Some(reading) = pending.pop() {
            let here = place(reading.place);
            if here.is_rule_stop() {
                pending.extend(self.stacks.get(reading.stack as usize));
            } else if here.has_consuming_transition() {
                ready.extend(seen.insert(reading).then_some(reading));
            } else if here.transitions().len() == 1 || seen.insert(reading) {
                let first = pending.len();
                for transition in here.transitions() {
                    let stack = match transition.data() {
                        ParserTransitionData::Rule { follow_state, .. } => {
                            self.stack(Reading { place: follow_state as u32, ..reading })
                        }
                        _ => reading.stack,
                    };
                    pending.push(Reading { place: transition.target() as u32, stack });
                }
                pending[first..].reverse();
            }
        }
        ready
    }

    fn stack(&mut self, top: Reading) -> u32 {
        *self.stack_ids.entry(top).or_insert_with(|| {
            self.stacks.push(top);
            self.stacks.len() as u32 - 1
        })
    }
}
