//! Chooses the change of tokens that carries the reader furthest past a syntax error.

use super::phrase::is_structural;
use super::reader::Reader;
use crate::diagnostics::{Diagnostic, Edit, Help};
use crate::syntax::token::Token;
use smallpearl_grammar::{Kind, generated as g, kinds, spelling};
use std::ops::Range;

/// How many tokens before the refused one may hold the mistake, besides the first of its phrase.
const LOOK_BACK: usize = 8;
/// How many tokens a repair must carry at most to prove itself.
const LOOK_AHEAD: usize = 300;

/// The kinds that are inserted by preference, where several would do.
const LIKELY_KINDS: [Kind; 11] = [
    g::RIGHT_PAREN,
    g::LEFT_PAREN,
    g::COMMA,
    g::ID,
    g::ASSIGN,
    g::COLON,
    g::FOR,
    g::PROC,
    g::IF,
    g::PLUS,
    g::INTEGER,
];

/// A change of tokens.
pub struct Repair {
    pub replaced: Range<usize>,
    pub tokens: Vec<Token>,
    /// Whether the result is likely enough to be checked like any other text.
    pub is_trusted: bool,
    pub reason: Reason,
    /// The other readings that get as far.
    pub rivals: Vec<Help>,
}

/// What a [`Repair`] tells about the mistake.
pub enum Reason {
    /// It is a known kind of mistake.
    Known(Box<Diagnostic>),
    /// It looks like a known kind, which counts only if the repair mends the whole phrase.
    Suspected(Box<Diagnostic>),
    /// The word is no name, but is used as one. Only its first use is reported.
    FalseName(Box<Diagnostic>),
    /// What is missing may have stood in text that was lost, which has had its message.
    LostText,
    /// Nothing, but that the change lets the reading go on.
    Guess,
}

impl Repair {
    pub fn trusted(replaced: Range<usize>, tokens: Vec<Token>, message: Diagnostic) -> Repair {
        Repair {
            replaced,
            tokens,
            is_trusted: true,
            reason: Reason::Known(Box::new(message)),
            rivals: Vec::new(),
        }
    }

    /// The mistake is known, but not what exactly was meant.
    pub fn doubtful(replaced: Range<usize>, tokens: Vec<Token>, message: Diagnostic) -> Repair {
        Repair { is_trusted: false, ..Repair::trusted(replaced, tokens, message) }
    }

    /// The remedy that the repair stands for.
    fn help(&self) -> Option<&Help> {
        match &self.reason {
            Reason::Known(message) | Reason::Suspected(message) => message.helps.first(),
            Reason::FalseName(_) | Reason::LostText | Reason::Guess => None,
        }
    }

    fn guess(replaced: Range<usize>, tokens: Vec<Token>) -> Repair {
        Repair { replaced, tokens, is_trusted: false, reason: Reason::Guess, rivals: Vec::new() }
    }
}

/// How far the reader gets after a repair.
#[derive(Clone, Copy)]
struct Progress {
    /// The index of the first token that is not read.
    reached: usize,
    /// Whether the phrase with the refused token gets to its end.
    completes_phrase: bool,
}

impl Reader<'_, '_> {
    /// Of equally good repairs the first wins, so the candidates stand in the order of their likelihood.
    pub fn best_repair(&mut self) -> Option<Repair> {
        if let Some(repair) = self.directive_without_sign().or_else(|| self.text_before_module()) {
            return Some(repair);
        }
        let places = self.suspects();
        let mut known = self.doubled_tokens(&places);
        known.extend(self.quoting());
        for &at in &places {
            known.extend(self.habits(at));
            known.extend(self.foreign_forms(at));
        }
        known.extend(self.slips(&places));
        let mut proven = self.proven(known);
        let guesses = self.guesses(&places, !proven.is_empty());
        proven.extend(self.proven(guesses));
        let furthest = proven.iter().map(|(reached, _)| *reached).max()?;
        let mut equals = proven.into_iter().filter(|(reached, _)| *reached == furthest).map(|(_, it)| it);
        let best = equals.next()?;
        let rivals = equals.filter_map(|other| self.as_rival(&other, &best)).collect();
        Some(Repair { rivals, ..best })
    }

    /// The `candidates` that work, each with the index of the first token that is not read after it.
    fn proven(&mut self, candidates: Vec<Repair>) -> Vec<(usize, Repair)> {
        let with_reach = |repair: Repair| {
            let Progress { reached, completes_phrase } = self.progress(&repair)?;
            let is_proven = match repair.reason {
                Reason::Guess | Reason::Suspected(_) => completes_phrase,
                Reason::Known(_) | Reason::FalseName(_) | Reason::LostText => reached > self.here(),
            };
            is_proven.then_some((reached, repair))
        };
        candidates.into_iter().filter_map(with_reach).collect()
    }

    /// The reading of `other`, which gets as far as `best`, if it is plausible: it is a known kind of mistake, a token
    /// written twice, a swap, or another token for the gap that `best` fills. Beside a mere guess, any reading is.
    fn as_rival(&self, other: &Repair, best: &Repair) -> Option<Help> {
        // `XOR` is a word of other languages, and so no misspelt `OR`.
        if matches!((&best.reason, &other.reason), (Reason::Known(_), Reason::Suspected(_)))
            && other.replaced == best.replaced
        {
            return None;
        }
        if let Some(help) = other.help() {
            return Some(Help::new(&help.text, help.edits.clone()));
        }
        let at = other.replaced.start;
        let edit = |span, replacement: &str| Edit { span, replacement: replacement.into() };
        match other.tokens[..] {
            [] if self.is_doubled(at) => Some(Help::new(
                format!("remove one {}", self.found(at)),
                vec![edit(self.token(at).span, " ")],
            )),
            [token] if other.replaced.is_empty() && other.replaced == best.replaced => {
                let word = spelling(token.kind).filter(|_| best.tokens[0].kind != token.kind)?;
                let edits = vec![edit(self.before(at).span.after(), &format!(" {word} "))];
                Some(Help::new(format!("add `{word}`"), edits))
            }
            [second, first] if first.is_verbatim() && second.is_verbatim() && other.replaced.len() == 2 => {
                let edits = [(first, at + 1), (second, at)]
                    .map(|(it, at)| edit(it.span, &format!(" {} ", self.text(at))));
                Some(Help::new(format!("swap {} and {}", self.found(at), self.found(at + 1)), edits.into()))
            }
            _ => matches!(best.reason, Reason::Guess).then(|| Help::new("another guess", Vec::new())),
        }
    }

    /// The places at which the mistake may lie, the nearest first.
    fn suspects(&mut self) -> Vec<usize> {
        let (here, start) = (self.here(), self.phrase_start());
        let earlier =
            if here <= start + 1 || !self.allows(start, g::DCL) { self.start_before(start) } else { start };
        let mut places: Vec<_> = (earlier.max(here.saturating_sub(LOOK_BACK))..=here).rev().collect();
        places.extend([start + 1, start].into_iter().filter(|&at| at + LOOK_BACK < here));
        places.retain(|&at| !self.token(at).marks_hole || at == here);
        places
    }

    /// Reads on after `repair`, at most to the end of the next phrase. `None` if its own tokens are refused.
    fn progress(&mut self, repair: &Repair) -> Option<Progress> {
        let mut state = self.state(repair.replaced.start);
        for token in &repair.tokens {
            state = self.recovery.automaton.step(state, token.kind)?;
        }
        let (mut reached, mut phrases_ended) = (repair.replaced.end, 0);
        while reached < self.here().max(repair.replaced.end) + LOOK_AHEAD {
            let kind = self.kind(reached);
            let is_at_end = matches!(self.before(reached).kind, g::SEMICOLON | g::THEN | g::REPEAT);
            if reached > self.here() && self.separates(state, kind) {
                phrases_ended += if is_at_end { 2 } else { 1 };
                if phrases_ended >= 4 && is_at_end {
                    break;
                }
            }
            match self.recovery.automaton.step(state, kind) {
                Some(_) if kind == g::EOF => break,
                Some(next) => state = next,
                None => return Some(Progress { reached, completes_phrase: phrases_ended > 0 }),
            }
            reached += 1;
        }
        Some(Progress { reached: usize::MAX, completes_phrase: true })
    }

    /// A token written twice.
    fn doubled_tokens(&self, places: &[usize]) -> Vec<Repair> {
        let doubled = places.iter().filter(|&&at| self.is_doubled(at));
        doubled.map(|&at| Repair::guess(at..at + 1, Vec::new())).collect()
    }

    fn is_doubled(&self, at: usize) -> bool {
        at > 0
            && self.kind(at) == self.kind(at - 1)
            && self.text(at) == self.text(at - 1)
            && (matches!(self.kind(at), g::ID | g::SEMICOLON)
                || self.text(at).len() > 1 && self.kind(at) != g::QUOTIENT)
    }

    /// Every change of one token, and every swap of two. A replacement fits too easily to outbid a known kind of mistake.
    fn guesses(&mut self, places: &[usize], is_explained: bool) -> Vec<Repair> {
        let (mut swaps, mut insertions, mut deletions, mut replacements) = (vec![], vec![], vec![], vec![]);
        let mut unlikely = Vec::new();
        let others =
            kinds().filter(|kind| !LIKELY_KINDS.contains(kind) && !matches!(*kind, g::BROKEN | g::FORMAT));
        let mut all: Vec<_> = LIKELY_KINDS.into_iter().chain(others).collect();
        let start = self.phrase_start();
        if !self.allows(start, g::DCL) {
            all.retain(|&kind| !matches!(kind, g::SYSTEM | g::PROBLEM) || !self.has_part_ahead(kind));
        }
        for &at in places {
            let (token, next) = (self.token(at), self.token(at + 1));
            let is_real = token.kind != g::EOF;
            for &kind in all.iter().filter(|&&kind| self.allows(at, kind)).collect::<Vec<_>>() {
                let is_unlikely = kind == g::SEMICOLON
                    || kind == g::ASSIGN && token.kind == g::TASK
                    || kind == g::COLON && matches!(token.kind, g::FROM | g::BY | g::TO);
                let list = if is_unlikely { &mut unlikely } else { &mut insertions };
                list.push(Repair::guess(at..at, vec![self.invented(kind, at)]));
                if is_real && !is_explained && !is_structural(kind) && !is_structural(token.kind) {
                    replacements.push(Repair::guess(at..at + 1, vec![self.invented(kind, at)]));
                }
            }
            if is_real {
                deletions.push(Repair::guess(at..at + 1, Vec::new()));
            }
            if is_real && next.kind != g::EOF {
                swaps.push(Repair::guess(at..at + 2, vec![next, token]));
            }
        }
        [swaps, insertions, unlikely, deletions, replacements].into_iter().flatten().collect()
    }

    fn invented(&self, kind: Kind, at: usize) -> Token {
        let next = self.token(at);
        Token {
            starts_line: next.starts_line && kind != g::SEMICOLON,
            ..Token::hole(kind, next.span.before())
        }
    }
}
