//! Words for a syntax error: what was being read, what may come next, and what the statement looks like.

use super::error;
use super::phrase::Phrase;
use super::reader::Reader;
use super::repair::{Reason, Repair};
use crate::diagnostics::{Code, Diagnostic};
use crate::syntax::token::Token;
use smallpearl_grammar::{Kind, Rule, generated as g, kinds, spelling};
use std::ops::Range;

/// Rules whose first tokens are named as one. An earlier one takes the tokens that it shares with a later one.
const GROUPS: [(Rule, &str); 9] = [
    (g::RULE_PHRASE, "a statement or declaration"),
    (g::RULE_EXPRESSION, "an expression"),
    (g::RULE_ENTRY, "a format or position"),
    (g::RULE_FORMAT, "a format"),
    (g::RULE_POSITION, "a position"),
    (g::RULE_VALUE_TYPE, "a type"),
    (g::RULE_SIMPLE_TYPE, "a type"),
    (g::RULE_DEVICE_PARAMETER, "a literal"),
    (g::RULE_DYADIC, "an operator"),
];

const MAX_ALTERNATIVES: usize = 7;
const MAX_HEAD: usize = 100;
const MAX_QUOTED_CHARS: usize = 30;

impl Reader<'_, '_> {
    /// The message that goes with the chosen repair, unless the mistake has been reported before.
    pub fn message_for(&mut self, repair: &mut Repair) -> Option<Diagnostic> {
        match std::mem::replace(&mut repair.reason, Reason::Guess) {
            Reason::Known(message) | Reason::Suspected(message) => Some(*message),
            Reason::FalseName(message) => {
                self.false_names.insert(self.text(repair.replaced.start).into_owned()).then_some(*message)
            }
            Reason::LostText => None,
            Reason::Guess => Some(self.explain_guess(repair)),
        }
    }

    /// Whether `repair` only happens to fit, while there is advice on what was really meant.
    pub fn is_outdone_by_advice(&mut self, repair: &Repair) -> bool {
        let is_vague = match &repair.reason {
            Reason::FalseName(_) => !self.false_names.contains(&*self.text(repair.replaced.start)),
            Reason::Known(message) | Reason::Suspected(message) => message.code == Code::MissingToken,
            Reason::LostText => false,
            Reason::Guess => repair.tokens.iter().any(|token| token.kind == g::SEMICOLON),
        };
        is_vague && !self.token(self.here()).starts_line && self.advice().is_some()
    }

    fn explain_guess(&mut self, repair: &Repair) -> Diagnostic {
        let (at, here) = (repair.replaced.start, self.here());
        let inserted = repair.tokens.first().filter(|_| repair.replaced.is_empty()).map(|token| token.kind);
        if at == here
            && let Some(kind @ (g::SEMICOLON | g::RIGHT_PAREN | g::RIGHT_BRACKET | g::THEN | g::REPEAT)) =
                inserted
            && self.advice().is_none()
        {
            return self.missing(at, kind);
        }
        let mut message = self.unexpected();
        let is_doubled = repair.tokens.is_empty() && at > 0 && self.text(at) == self.text(at - 1);
        if is_doubled {
            message.helps.clear();
            message.help(format!("{} stands twice; remove one", self.found(at)));
        } else if at == here && inserted == Some(g::COMMA) && self.advice().is_none() {
            message.helps.clear();
            message.help(format!("a `,` may be missing before {}", self.found(at)));
        }
        let (place, refused) = (self.token(at).span, self.token(here).span);
        let previous = self.before(here).span;
        if self.recovery.line(place) != self.recovery.line(refused) {
            message.note(place, "the mistake may lie here already");
        } else if here > self.phrase_start() && self.recovery.line(previous) != self.recovery.line(refused) {
            message.note(previous, format!("the {} is unfinished after this", self.construct(here)));
        }
        message
    }

    /// A `;`, a closing bracket, `THEN` or `REPEAT` is missing before `at`.
    pub fn missing(&mut self, at: usize, kind: Kind) -> Diagnostic {
        let (word, place) = (spelling(kind).unwrap_or_default(), self.before(at).span.after());
        let start = self.start_before(at);
        let text = match kind {
            g::SEMICOLON
                if matches!(self.kind(start), g::END | g::FIN | g::SYSTEM | g::PROBLEM | g::MODEND) =>
            {
                format!("missing `;` after {}", self.found(start))
            }
            g::SEMICOLON => format!("missing `;` after this {}", self.construct(at)),
            g::THEN => "missing `THEN` after the condition".into(),
            g::REPEAT => "missing `REPEAT` after the head of this loop".into(),
            _ => format!("missing `{word}` in this {}", self.construct(at)),
        };
        let mut message = error(Code::MissingToken, place, text);
        match kind {
            g::SEMICOLON => message.fix("add `;`", place, ";"),
            g::THEN | g::REPEAT => message
                .note(self.token(start).span, format!("to go with this {}", self.found(start)))
                .fix(format!("add `{word}`"), place, format!(" {word}")),
            _ => match self.open_bracket(start, at) {
                Some(opener) => message
                    .note(self.token(opener).span, format!("this {} is not closed", self.found(opener))),
                None => &mut message,
            },
        };
        message
    }

    fn open_bracket(&self, start: usize, end: usize) -> Option<usize> {
        let mut depth = 0;
        (start..end).rev().find(|&at| {
            depth += i32::from(matches!(self.kind(at), g::RIGHT_PAREN | g::RIGHT_BRACKET));
            depth -= i32::from(matches!(self.kind(at), g::LEFT_PAREN | g::LEFT_BRACKET));
            depth < 0
        })
    }

    /// The general message about the refused token.
    pub fn unexpected(&mut self) -> Diagnostic {
        let (here, start) = (self.here(), self.phrase_start());
        if let Some(message) = self.lexical_error().or_else(|| self.misplaced_part()) {
            return message;
        }
        let context = if here > start { format!(" in this {}", self.construct(here)) } else { String::new() };
        let text = format!("expected {}{context}, but found {}", self.expected(), self.found(here));
        let mut message = error(Code::UnexpectedToken, self.token(here).span, text);
        let written = self.head(start..here);
        if let Some(advice) = self.advice() {
            message.help(advice);
        } else if let Some(form) = form(&written).filter(|_| self.open_bracket(start, here).is_none()) {
            message.help(format!("the form is `{form}`"));
        }
        message
    }

    fn misplaced_part(&mut self) -> Option<Diagnostic> {
        let here = self.here();
        let token = self.token(here);
        if !matches!(token.kind, g::MODULE | g::SYSTEM | g::PROBLEM) || here != self.phrase_start() {
            return None;
        }
        let first = (1..=here)
            .map(|at| at - 1)
            .find(|&at| self.kind(at) == token.kind && self.start_before(at + 1) == at);
        let word = self.found(here);
        let text = if first.is_some() {
            format!("a module has only one {word}")
        } else {
            format!("{word} cannot stand here")
        };
        let mut message = error(Code::UnexpectedToken, token.span, text);
        if let Some(first) = first {
            message.note(self.token(first).span, format!("the first {word}"));
        }
        message.help("the order is `MODULE(name);`, `SYSTEM;`, `PROBLEM;`, `MODEND;`");
        Some(message)
    }

    /// A token as a message names it.
    pub fn found(&self, at: usize) -> String {
        let text = self.text(at);
        let line = text.lines().next().unwrap_or_default();
        match line.char_indices().nth(MAX_QUOTED_CHARS) {
            _ if self.kind(at) == g::EOF => "the end of the file".into(),
            Some((cut, _)) => format!("`{}...`", &line[..cut]),
            None => format!("`{line}`"),
        }
    }

    /// What the grammar allows in the place of the refused token.
    fn expected(&mut self) -> String {
        let here = self.here();
        if self.allows(here, g::MODEND) && !self.allows(here, g::DCL) {
            let in_system = self.allows(here, g::ID);
            return if in_system { "a name or `PROBLEM`" } else { "`SYSTEM` or `PROBLEM`" }.into();
        }
        let mut allowed: Vec<Kind> =
            kinds().filter(|&kind| kind != g::BROKEN && self.allows(here, kind)).collect();
        let mut groups = Vec::new();
        for (rule, name) in GROUPS {
            let start = self.recovery.automaton.start(rule);
            let first: Vec<_> =
                kinds().filter(|&it| it != g::BROKEN && self.recovery.automaton.allows(start, it)).collect();
            if first.iter().all(|kind| allowed.contains(kind)) {
                allowed.retain(|kind| !first.contains(kind));
                groups.push(name);
            }
        }
        // What may prolong a name or a number, or stand before a type, is seldom what was meant.
        let (follows_name, has_operator) = (self.before(here).kind == g::ID, groups.contains(&"an operator"));
        allowed.retain(|&kind| match kind {
            g::DOT => false,
            g::LEFT_PAREN => {
                !has_operator && (!follows_name || !groups.is_empty() || !self.allows(here, g::DOT))
            }
            g::HRS | g::MIN | g::SEC | g::INTEGER | g::FLOAT_LITERAL | g::COLON => !has_operator,
            g::EQUALS_SIGN | g::PRIORITY | g::FORBACK | g::FORMAT | g::ENTRY => false,
            g::MODEND | g::PROC | g::TASK => groups.is_empty(),
            g::INV | g::SEMA | g::BOLT | g::DATION | g::INTERRUPT | g::SIGNAL => !groups.contains(&"a type"),
            _ => true,
        });
        allowed.sort_by_key(|&kind| kind != g::SEMICOLON);
        let mut names: Vec<String> = allowed.into_iter().map(kind_in_words).collect();
        let groups_at = if has_operator { names.len() } else { 0 };
        names.splice(groups_at..groups_at, groups.into_iter().map(String::from));
        if names.len() > MAX_ALTERNATIVES {
            names.truncate(MAX_ALTERNATIVES - 1);
            names.push("the like".into());
        }
        match names.split_last() {
            None => "the end of the module".into(),
            Some((only, [])) => only.clone(),
            Some((last, others)) => format!("{} or {last}", others.join(", ")),
        }
    }

    /// The first tokens of `range`, which are enough to tell what a phrase is.
    pub fn head(&self, range: Range<usize>) -> Vec<Token> {
        range.take(MAX_HEAD).map(|at| self.token(at)).collect()
    }

    /// What the phrase that has been read up to `at` is called.
    fn construct(&mut self, at: usize) -> String {
        let start = self.start_before(at);
        let written = self.head(start..at);
        let has = |kind| written.iter().any(|token| token.kind == kind);
        let name = match (Phrase::of(&written), self.kind(start)) {
            (_, g::MODULE) => "module header",
            (Phrase::Statement | Phrase::Label, _) if !self.allows(start, g::DCL) => "`SYSTEM` element",
            (Phrase::Declaration, g::SPC) => "specification",
            (Phrase::Declaration, _) => "declaration",
            (Phrase::Routine, _) if self.kind(start + 2) == g::TASK => "task header",
            (Phrase::Routine, _) => "procedure header",
            (Phrase::If, _) => "condition",
            (Phrase::Loop, _) => "loop head",
            (_, g::ID | g::CONT) if has(g::ASSIGN) || has(g::EQUALS_SIGN) => "assignment",
            (_, g::ID | g::CONT) => "statement",
            (_, g::AT | g::AFTER | g::WHEN | g::ALL) => "scheduled statement",
            _ => return self.found(start),
        };
        name.into()
    }
}

fn kind_in_words(kind: Kind) -> String {
    match kind {
        g::ID => "a name".into(),
        g::INTEGER => "a whole number".into(),
        g::FLOAT_LITERAL => "a number with a point".into(),
        g::CPP_STRING => "C++ text in double quotes".into(),
        _ => spelling(kind).map_or("a literal".into(), |text| format!("`{text}`")),
    }
}

/// What a phrase looks like that starts with these tokens.
fn form(written: &[Token]) -> Option<&'static str> {
    let kind = |at: usize| written.get(at).map(|token| token.kind);
    Some(match kind(0)? {
        g::MODULE => "MODULE(name);",
        g::DCL | g::SPC if written.iter().any(|token| token.kind == g::DATION) => match kind(0)? {
            g::DCL => "DCL name DATION OUT ALPHIC DIM(*,80) FORWARD GLOBAL CREATED(device);",
            _ => "SPC name DATION OUT SYSTEM ALPHIC GLOBAL(module);",
        },
        g::DCL => "DCL name(bounds) INV type GLOBAL INIT(values);",
        g::SPC => "SPC name type GLOBAL(module);",
        g::TYPE => "TYPE name STRUCT [component type, ...];",
        g::LENGTH => "LENGTH FIXED(15);",
        g::ID if kind(1) == Some(g::COLON) && kind(2) == Some(g::TASK) => "name: TASK PRIO 10 MAIN GLOBAL;",
        g::ID if kind(1) == Some(g::COLON) && kind(2) == Some(g::PROC) => {
            "name: PROC(parameter type, ...) RETURNS(type) GLOBAL;"
        }
        g::IF => "IF condition THEN ... ELSE ... FIN;",
        g::CASE => "CASE selector ALT (choices) ... OUT ... FIN;",
        g::FOR | g::WHILE => "FOR i FROM first BY step TO last WHILE condition REPEAT ... END;",
        g::ON => "ON signal RST(variable): reaction",
        g::AT | g::AFTER | g::WHEN => "AFTER duration RESUME;` or `AFTER duration ACTIVATE task;",
        g::ALL => "ALL period DURING duration ACTIVATE task;",
        g::OPEN => "OPEN dation BY IDF('file'), OLD;",
        g::PUT => "PUT items TO dation BY formats;",
        g::GET => "GET variables FROM dation BY formats;",
        g::WRITE => "WRITE items TO dation BY positions;",
        g::READ => "READ variables FROM dation BY positions;",
        g::SEND => "SEND item TO dation;",
        g::TAKE => "TAKE variable FROM dation;",
        g::CONVERT => "CONVERT items TO string BY formats;",
        _ => return None,
    })
}
