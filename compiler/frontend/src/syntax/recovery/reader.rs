//! Reads a module phrase by phrase, and gets past each syntax error.

use super::phrase::{Phrase, is_declarative, is_plain_wreck, is_structural};
use super::repair::Repair;
use super::{Excess, Recovery};
use crate::diagnostics::Help;
use crate::source::Span;
use crate::syntax::token::{Spelling, Token};
use smallpearl_grammar::{Kind, State, generated as g};
use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

/// Tokens that match the grammar's rule `outline`.
pub struct Outline {
    pub tokens: Vec<Token>,
    /// The index of the first token of each phrase.
    pub starts: Vec<usize>,
}

/// The tokens of a module, divided into those that have been read and those to come. One index runs through both.
pub struct Reader<'r, 'a> {
    pub recovery: &'r mut Recovery<'a>,
    read: Vec<Token>,
    /// The state before each token that has been read, and the current one.
    states: Vec<State>,
    starts: Vec<usize>,
    /// Tokens that were put back, the next one last. They come before `unread`.
    returned: Vec<Token>,
    unread: &'r [Token],
    end: Token,
    doubt: Option<Doubt>,
    /// The words that are no names but are used as names. Each is reported once.
    pub false_names: HashSet<String>,
}

/// A repair that is only a guess. The phrases that it touches give way to placeholders once they are read.
struct Doubt {
    tokens: Range<usize>,
    /// The tokens that the repair removed.
    removed: Vec<Token>,
}

impl Doubt {
    fn lost_names(&self) -> impl Iterator<Item = Token> {
        self.removed.iter().copied().filter(|token| token.kind == g::ID)
    }
}

/// `end` is the place of a message about the end of the file.
pub fn read(recovery: &mut Recovery, tokens: &[Token], end: Span) -> Result<Outline, Excess> {
    let start = recovery.automaton.start(g::RULE_OUTLINE);
    let mut reader = Reader {
        recovery,
        read: Vec::with_capacity(tokens.len()),
        states: vec![start],
        starts: Vec::new(),
        returned: Vec::new(),
        unread: tokens,
        end: Token::supplied(g::EOF, end),
        doubt: None,
        false_names: HashSet::new(),
    };
    loop {
        let next = reader.token(reader.here());
        if reader.doubt.as_ref().is_some_and(|doubt| reader.here() >= doubt.tokens.end)
            && reader.is_between_phrases()
            && !reader.follows_guessed_label()
        {
            reader.settle_doubt();
        } else if !reader.advance() {
            reader.recovery.spend(next.span)?;
            reader.recover();
        } else if next.kind == g::EOF {
            reader.rewind(reader.here() - 1);
            return Ok(Outline { tokens: reader.read, starts: reader.starts });
        }
    }
}

impl<'a> Reader<'_, 'a> {
    /// The index of the next token. During recovery that is the one which the grammar refuses.
    pub fn here(&self) -> usize {
        self.read.len()
    }

    pub fn token(&self, at: usize) -> Token {
        let Some(ahead) = at.checked_sub(self.read.len()) else { return self.read[at] };
        match ahead.checked_sub(self.returned.len()) {
            None => self.returned[self.returned.len() - 1 - ahead],
            Some(ahead) => *self.unread.get(ahead).unwrap_or(&self.end),
        }
    }

    pub fn tokens(&self, range: Range<usize>) -> Vec<Token> {
        range.map(|at| self.token(at)).collect()
    }

    pub fn kind(&self, at: usize) -> Kind {
        self.token(at).kind
    }

    /// The token before `at`, or the end of the file if there is none.
    pub fn before(&self, at: usize) -> Token {
        at.checked_sub(1).map_or(self.end, |at| self.token(at))
    }

    pub fn text(&self, at: usize) -> Cow<'a, str> {
        self.token(at).text(self.recovery.sources)
    }

    /// The state before a token that has been read, or before the next one.
    pub fn state(&self, at: usize) -> State {
        self.states[at]
    }

    pub fn allows(&mut self, at: usize, kind: Kind) -> bool {
        self.recovery.automaton.allows(self.states[at], kind)
    }

    /// Whether a phrase has ended in `state`, and `next` does not prolong it.
    pub fn separates(&mut self, state: State, next: Kind) -> bool {
        !matches!(next, g::PROC | g::ENTRY | g::TASK | g::FORMAT | g::LEFT_PAREN | g::COLON)
            && self.recovery.automaton.allows(state, g::MODEND)
    }

    fn is_between_phrases(&mut self) -> bool {
        let (here, next) = (self.here(), self.kind(self.here()));
        let has_ended = matches!(self.before(here).kind, g::SEMICOLON | g::THEN | g::REPEAT | g::BEGIN);
        self.separates(self.states[here], if has_ended { g::EOF } else { next }) || self.allows(here, g::EOF)
    }

    /// Such a label may be the first word of the statement behind it, which is then in doubt too.
    fn follows_guessed_label(&mut self) -> bool {
        let (here, last) = (self.here(), self.before(self.here()));
        last.kind == g::COLON && !last.is_verbatim() && self.kind(here) == g::ID && self.allows(here, g::DCL)
    }

    /// The start of the phrase that holds the next token.
    pub fn phrase_start(&mut self) -> usize {
        let is_new = self.is_between_phrases();
        self.starts.last().copied().filter(|_| !is_new).unwrap_or(self.here())
    }

    /// The start of the last phrase that starts before `at`.
    pub fn start_before(&self, at: usize) -> usize {
        self.starts[..self.starts.partition_point(|&start| start < at)].last().copied().unwrap_or(0)
    }

    /// The index of the first token after `at` that stands on a later line.
    pub fn line_end(&self, at: usize) -> usize {
        (at + 1..).find(|&at| self.token(at).starts_line || self.kind(at) == g::EOF).unwrap_or(at)
    }

    /// Whether `SYSTEM;` or `PROBLEM;` is still to come, so that it cannot be what is missing.
    pub fn has_part_ahead(&self, word: Kind) -> bool {
        let pairs = (self.here()..).map(|at| (self.kind(at), self.kind(at + 1)));
        pairs.take_while(|pair| pair.0 != g::EOF).any(|pair| pair == (word, g::SEMICOLON))
    }

    fn advance(&mut self) -> bool {
        let (here, token) = (self.here(), self.token(self.here()));
        let Some(next) = self.recovery.automaton.step(self.states[here], token.kind) else { return false };
        if here == 0 || self.separates(self.states[here], token.kind) {
            self.starts.push(here);
        }
        self.take();
        self.read.push(token);
        self.states.push(next);
        true
    }

    fn take(&mut self) -> Option<Token> {
        self.returned.pop().or_else(|| self.unread.split_off_first().copied())
    }

    fn rewind(&mut self, to: usize) {
        self.returned.extend(self.read.drain(to..).rev());
        self.states.truncate(to + 1);
        self.starts.truncate(self.starts.partition_point(|&start| start < to));
    }

    /// Puts `tokens` in the place of `range`, and goes back to read them.
    fn replace(&mut self, range: Range<usize>, tokens: &[Token]) {
        self.rewind(range.start);
        range.for_each(|_| _ = self.take());
        self.returned.extend(tokens.iter().rev());
    }

    fn recover(&mut self) {
        let mut repair = self.best_repair().filter(|it| !self.is_outdone_by_advice(it));
        let message = match &mut repair {
            Some(repair) => self.message_for(repair),
            None => Some(self.unexpected()),
        };
        if let Some(mut message) = message.filter(|_| self.doubt.is_none() || self.recovery.reports_all) {
            if let Some((help, repair)) = message.helps.first_mut().zip(repair.as_mut()) {
                help.rivals.extend(repair.rivals.drain(..).filter(|rival| rival.edits != help.edits));
            }
            // An edit would hit the name of the macro, not its text.
            let is_from_macro =
                |it: &Token| matches!(it.spelling, Spelling::Source(spelt) if spelt != it.span);
            if repair.as_ref().is_some_and(|it| self.tokens(it.replaced.clone()).iter().any(is_from_macro)) {
                message.helps.iter_mut().for_each(|help| *help = Help::new(&help.text, Vec::new()));
            }
            self.recovery.report(message);
        }
        match repair {
            Some(repair) => self.apply(repair),
            None => self.give_up_phrase(),
        }
    }

    fn apply(&mut self, Repair { replaced, mut tokens, is_trusted, .. }: Repair) {
        let old = self.tokens(replaced.clone());
        if let (Some(new), Some(old)) = (tokens.first_mut(), old.first()) {
            new.starts_line = old.starts_line;
        }
        if !is_trusted || self.doubt.is_some() {
            let earlier = self.doubt.take();
            let start = earlier.as_ref().map_or(replaced.start, |it| it.tokens.start.min(replaced.start));
            let mut removed = earlier.map(|it| it.removed).unwrap_or_default();
            let is_kept = |old: &Token| tokens.iter().any(|new| (new.kind, new.span) == (old.kind, old.span));
            removed.extend(old.iter().filter(|old| !is_kept(old)));
            self.doubt = Some(Doubt { tokens: start..replaced.start + tokens.len().max(1), removed });
        }
        self.replace(replaced, &tokens);
    }

    /// Replaces the phrases that a guess has touched by placeholders.
    fn settle_doubt(&mut self) {
        let Some(doubt) = self.doubt.take() else { return };
        let first = self.start_before(doubt.tokens.start + 1);
        let mut bounds = self.starts[self.starts.partition_point(|&start| start < first)..].to_vec();
        bounds.push(self.here());
        let mut placeholders = Vec::new();
        for pair in bounds.windows(2) {
            let mut written = self.tokens(pair[0]..pair[1]);
            match self.classify(pair[0], &written) {
                Phrase::Frame | Phrase::Label => {
                    placeholders.extend(written.iter().map(|&token| Token { marks_hole: true, ..token }));
                }
                phrase => {
                    self.note_wreck(&written, &doubt.removed);
                    written.splice(written.len() - 1..written.len() - 1, doubt.lost_names());
                    placeholders.extend(self.placeholder(pair[0], phrase, &written));
                }
            }
        }
        self.replace(first..self.here(), &placeholders);
    }

    fn note_wreck(&mut self, written: &[Token], removed: &[Token]) {
        if is_plain_wreck(written, removed) {
            self.recovery.plain_wrecks.insert(written[0].span);
        }
    }

    /// What the tokens at `start` were probably meant to be.
    fn classify(&self, start: usize, written: &[Token]) -> Phrase {
        let phrase = Phrase::of(written);
        let has =
            |wanted: fn(Kind) -> bool| written.iter().any(|token| token.is_verbatim() && wanted(token.kind));
        let previous = Phrase::of(&self.read[self.start_before(start)..start]);
        let may_declare =
            matches!(previous, Phrase::Declaration | Phrase::Frame | Phrase::Routine | Phrase::End);
        let has_type = written
            .windows(2)
            .any(|it| is_declarative(it[1].kind) && !matches!(it[0].kind, g::DOT | g::SIZEOF));
        let is_row_of_names = written.iter().filter(|it| it.kind == g::ID).count() > 1
            && !has(|kind| !matches!(kind, g::ID | g::COMMA | g::SEMICOLON));
        let declares = has_type
            || written.first().is_some_and(|it| is_declarative(it.kind))
            || may_declare && is_row_of_names;
        if phrase == Phrase::Statement && declares { Phrase::Declaration } else { phrase }
    }

    /// The placeholder that the grammar allows at `start`.
    fn placeholder(&mut self, start: usize, phrase: Phrase, written: &[Token]) -> Vec<Token> {
        let place = self.token(start).span;
        if self.allows(start, g::DCL) && phrase != Phrase::Frame {
            phrase.placeholder(written, place)
        } else if self.allows(start, g::MODULE) {
            Phrase::Frame.placeholder(written, place)
        } else if self.allows(start, g::BROKEN) && phrase != Phrase::Frame {
            let user_name = written.first().filter(|first| first.kind == g::ID);
            let label = user_name.into_iter().flat_map(|&name| [name, Token::hole(g::COLON, name.span)]);
            label.chain(Phrase::Statement.placeholder(written, place)).collect()
        } else {
            Vec::new()
        }
    }

    /// Skips to the likely end of the current phrase, and leaves a placeholder.
    fn give_up_phrase(&mut self) {
        let mut start = self.phrase_start();
        if self.allows(start, g::EOF) {
            self.returned.clear();
            self.unread = &[];
            return;
        }
        if self.kind(start) == g::MODEND && !self.allows(start, g::MODULE) {
            let semicolon = Token::supplied(g::SEMICOLON, self.token(start).span.after());
            return self.replace(start + 1..start + 1, &[semicolon]);
        }
        let end = self.likely_end(start);
        if matches!(self.kind(start), g::SYSTEM | g::PROBLEM) && self.here() > start {
            let semicolon = Token::hole(g::SEMICOLON, self.token(start).span.after());
            return self.replace(start + 1..end, &[semicolon]);
        }
        if start >= 2 && self.kind(start - 1) == g::COLON && !self.token(start).starts_line {
            start = self.start_before(start);
        }
        let mut written = self.tokens(start..end);
        let phrase = self.classify(start, &written);
        let doubt = self.doubt.take_if(|doubt| doubt.tokens.start >= start);
        self.note_wreck(&written, doubt.as_ref().map_or(&[], |doubt| &doubt.removed));
        written.extend(doubt.iter().flat_map(Doubt::lost_names));
        let placeholder = self.placeholder(start, phrase, &written);
        self.replace(start..end, &placeholder);
    }

    /// Where a phrase with a mistake probably ends: behind a `;`, or before something that starts a new one.
    fn likely_end(&mut self, start: usize) -> usize {
        let here = self.here();
        let is_case = self.kind(start) == g::CASE;
        let is_head = matches!(self.kind(start), g::IF | g::FOR | g::WHILE | g::ALT | g::ELSE | g::OUT);
        let phrase = self.recovery.automaton.start(g::RULE_PHRASE);
        let (mut open_parens, mut is_in_choices) = (0, false);
        for at in start.. {
            let token = self.token(at);
            let starts_statement = match token.kind {
                g::ID => is_head || matches!(self.kind(at + 1), g::ASSIGN | g::COLON),
                g::FROM | g::BY | g::TO | g::REPEAT | g::SEMICOLON => false,
                g::ALT if is_case => false,
                kind => self.recovery.automaton.allows(phrase, kind),
            };
            let is_boundary = matches!(token.kind, g::END | g::FIN | g::ELSE | g::MODEND | g::PROBLEM)
                || token.starts_line
                    && (starts_statement
                        || is_structural(token.kind) && !matches!(token.kind, g::THEN | g::REPEAT | g::ALT));
            if token.kind == g::EOF || at >= here && at > start && is_boundary {
                return at;
            }
            open_parens += i32::from(token.kind == g::LEFT_PAREN) - i32::from(token.kind == g::RIGHT_PAREN);
            is_in_choices |= token.kind == g::ALT;
            let ends = match token.kind {
                g::SEMICOLON => open_parens <= 0 || self.token(at + 1).starts_line,
                g::THEN | g::REPEAT | g::BEGIN | g::UNCLOSED_LITERAL => true,
                g::ALT if is_case => self.kind(at + 1) != g::LEFT_PAREN,
                g::RIGHT_PAREN => open_parens == 0 && is_in_choices,
                _ => false,
            };
            if ends && at >= here {
                return at + 1;
            }
        }
        unreachable!("the tokens end with the end of the file")
    }
}
