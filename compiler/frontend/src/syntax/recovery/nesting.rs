//! Matches the heads and the ends of the blocks of one routine, and finds the fewest faults that explain the rest.

use super::phrase::Phrase;

/// How many hints of the indentation may be passed over in search of a better one.
const HINTS_TRIED: usize = 4;

/// A phrase, as far as the matching needs it.
#[derive(Clone, Copy)]
pub struct Item {
    pub phrase: Phrase,
    /// That of the line on which it starts.
    pub indentation: usize,
    pub starts_line: bool,
}

/// Something that must change for the blocks to pair off. The numbers are indices of items.
#[derive(Clone, Copy)]
pub enum Fault {
    /// The block of `opener` needs its `closer` before `at`.
    Unclosed { at: usize, opener: usize, closer: Phrase },
    /// The closer or divider belongs to no block.
    Stray { at: usize },
    /// The divider needs an `IF` or a `CASE` before it, which a later `FIN` closes.
    Headless { at: usize },
    /// The block of `opener` needs the phrase `right` in this place.
    Mistaken { at: usize, opener: usize, right: Phrase },
    /// A statement stands outside any routine, so one must be opened.
    Outside { at: usize },
    /// The routine that was opened for such statements ends before `at`.
    OutsideEnds { at: usize },
}

impl Fault {
    pub fn at(self) -> usize {
        let (Fault::Unclosed { at, .. }
        | Fault::Stray { at }
        | Fault::Headless { at }
        | Fault::Mistaken { at, .. }
        | Fault::Outside { at }
        | Fault::OutsideEnds { at }) = self;
        at
    }
}

/// The faults of `items` in their order: a routine and what follows it up to the next.
pub fn faults(items: &[Item]) -> Vec<Fault> {
    let plain = Matcher::run(items, None);
    if plain.is_empty() {
        return plain;
    }
    let guided = (0..=HINTS_TRIED).map(|ignored| Matcher::run(items, Some(ignored)));
    guided.chain([plain]).min_by_key(Vec::len).unwrap_or_default()
}

/// How many more blocks need `closer` than there are such closers.
pub fn owed(items: &[Item], closer: Phrase) -> isize {
    items
        .iter()
        .map(|it| isize::from(it.phrase.closer() == Some(closer)) - isize::from(it.phrase == closer))
        .sum()
}

#[derive(Clone, Copy)]
struct Block {
    opener: usize,
    phrase: Phrase,
    closer: Phrase,
    /// Whether its `ELSE` or `OUT` has been seen.
    is_in_last_branch: bool,
    /// Whether its contents are indented, so that the indentation shows where it ends.
    is_indented: bool,
    /// Whether it is the routine around statements that stand outside any, and has no `END`.
    ends_by_itself: bool,
}

impl Block {
    fn takes(&self, divider: Phrase) -> bool {
        !self.is_in_last_branch
            && self.phrase == if divider == Phrase::Else { Phrase::If } else { Phrase::Case }
    }
}

struct Matcher<'a> {
    items: &'a [Item],
    open: Vec<Block>,
    faults: Vec<Fault>,
    owed_ends: isize,
    owed_fins: isize,
    /// How many more hints to pass over, or `None` to take none.
    hints_ignored: Option<usize>,
}

impl Matcher<'_> {
    fn run(items: &[Item], hints_ignored: Option<usize>) -> Vec<Fault> {
        let (owed_ends, owed_fins) = (owed(items, Phrase::End), owed(items, Phrase::Fin));
        let mut matcher =
            Matcher { items, open: Vec::new(), faults: Vec::new(), owed_ends, owed_fins, hints_ignored };
        for at in 0..items.len() {
            matcher.close_outdented(at);
            matcher.item(at);
        }
        while !matcher.open.is_empty() {
            matcher.close_unclosed(items.len());
        }
        matcher.faults
    }

    fn owed(&mut self, closer: Phrase) -> &mut isize {
        if closer == Phrase::End { &mut self.owed_ends } else { &mut self.owed_fins }
    }

    fn takes_hint(&mut self) -> bool {
        let takes = self.hints_ignored == Some(0);
        self.hints_ignored = self.hints_ignored.map(|left| left.saturating_sub(1));
        takes
    }

    /// Closes the blocks that lack a closer and whose indentation ends before `at`.
    fn close_outdented(&mut self, at: usize) {
        let item = self.items[at];
        while let Some(&block) = self.open.last() {
            let is_own = block.closer == item.phrase
                || block.takes(item.phrase) && item.phrase.is_divider()
                || item.phrase.is_closer() && *self.owed(item.phrase) < 0;
            let is_outdented = item.indentation + usize::from(is_own) <= self.items[block.opener].indentation;
            let is_hint =
                item.starts_line && item.phrase != Phrase::Label && block.is_indented && is_outdented;
            if !is_hint || *self.owed(block.closer) <= 0 {
                return;
            }
            if self.takes_hint() {
                self.close_unclosed(at);
            } else if let Some(block) = self.open.last_mut() {
                block.is_indented = false;
            }
        }
    }

    fn close_unclosed(&mut self, at: usize) {
        let Some(block) = self.open.pop() else { return };
        if block.ends_by_itself {
            self.faults.push(Fault::OutsideEnds { at });
        } else {
            *self.owed(block.closer) -= 1;
            self.faults.push(Fault::Unclosed { at, opener: block.opener, closer: block.closer });
        }
    }

    fn item(&mut self, at: usize) {
        let phrase = self.items[at].phrase;
        let may_stand_outside = matches!(phrase, Phrase::Declaration | Phrase::Cpp | Phrase::Routine);
        if (may_stand_outside || phrase.is_closer()) && self.open.last().is_some_and(|it| it.ends_by_itself) {
            self.close_unclosed(at);
        }
        if self.open.is_empty() && !may_stand_outside && !phrase.is_closer() {
            self.faults.push(Fault::Outside { at });
            let ends_by_itself = self.owed_ends >= 0;
            self.owed_ends += isize::from(!ends_by_itself);
            self.open.push(Block { ends_by_itself, is_indented: false, ..self.block(at, Phrase::Routine) });
        }
        if phrase.is_closer() {
            self.closer(at);
        } else if phrase.is_divider() {
            self.divider(at);
        } else if phrase.closer().is_some() {
            self.open.push(self.block(at, phrase));
        }
    }

    fn block(&self, opener: usize, phrase: Phrase) -> Block {
        let first = self.items[opener + 1..].iter().find(|item| item.phrase != Phrase::Label);
        Block {
            opener,
            phrase,
            closer: phrase.closer().unwrap_or(Phrase::End),
            is_in_last_branch: false,
            is_indented: first
                .is_some_and(|it| !it.starts_line || it.indentation > self.items[opener].indentation),
            ends_by_itself: false,
        }
    }

    fn closer(&mut self, at: usize) {
        let Item { phrase, indentation, .. } = self.items[at];
        let is_spare = *self.owed(phrase) < 0;
        while let Some(&block) = self.open.last().filter(|block| !block.ends_by_itself) {
            let is_owed = *self.owed(block.closer) > 0;
            if block.closer == phrase {
                let goes_on = self
                    .items
                    .get(at + 1)
                    .is_some_and(|it| !matches!(it.phrase, Phrase::Declaration | Phrase::Cpp));
                let is_too_deep = block.is_indented && indentation > self.items[block.opener].indentation;
                if is_spare && (self.open.len() == 1 && goes_on || is_too_deep && self.takes_hint()) {
                    break;
                }
            } else if is_owed && !is_spare {
                self.close_unclosed(at);
                continue;
            } else if is_spare && !is_owed {
                break;
            } else {
                *self.owed(phrase) += 1;
                *self.owed(block.closer) -= 1;
                self.faults.push(Fault::Mistaken { at, opener: block.opener, right: block.closer });
            }
            self.open.pop();
            return;
        }
        *self.owed(phrase) += 1;
        self.faults.push(Fault::Stray { at });
    }

    fn divider(&mut self, at: usize) {
        let phrase = self.items[at].phrase;
        while let Some(&block) = self.open.last().filter(|block| !block.takes(phrase)) {
            let is_in_case = block.takes(Phrase::Out);
            if *self.owed(block.closer) > 0 && self.open.iter().any(|outer| outer.takes(phrase)) {
                self.close_unclosed(at);
            } else if self.owed_fins < 0 {
                self.owed_fins += 1;
                self.faults.push(Fault::Headless { at });
                self.open
                    .push(self.block(at, if phrase == Phrase::Else { Phrase::If } else { Phrase::Case }));
            } else if is_in_case {
                self.faults.push(Fault::Mistaken { at, opener: block.opener, right: Phrase::Out });
                break;
            } else {
                return self.faults.push(Fault::Stray { at });
            }
        }
        if let Some(block) = self.open.last_mut() {
            block.is_in_last_branch = phrase != Phrase::Alt;
        }
    }
}
