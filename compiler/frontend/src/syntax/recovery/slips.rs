//! Known kinds of mistakes in words and punctuation.

use super::error;
use super::habits::supplied;
use super::phrase::{Phrase, is_structural};
use super::reader::Reader;
use super::repair::{Reason, Repair};
use crate::diagnostics::{Code, Edit, is_one_slip, near_words};
use crate::syntax::token::{Spelling, Token};
use smallpearl_grammar::{generated as g, keyword, keywords};

impl Reader<'_, '_> {
    pub fn slips(&mut self, places: &[usize]) -> Vec<Repair> {
        let mut repairs: Vec<_> = places.iter().filter_map(|&at| self.lower_case_keyword(at)).collect();
        repairs.extend(places.iter().filter_map(|&at| self.missing_terminator(at)));
        repairs.extend(places.iter().flat_map(|&at| self.misspelt_keywords(at)));
        repairs.extend(self.missing_for());
        repairs.extend(self.foreign_name());
        repairs.extend(places.iter().filter_map(|&at| self.reserved_word(at)));
        repairs.extend(self.missing_parts());
        repairs
    }

    /// An `#INCLUDE` or `#DEFINE` that has lost its `#`, or a path that has lost its `#INCLUDE`, as the refused phrase.
    pub fn directive_without_sign(&mut self) -> Option<Repair> {
        let at = self.phrase_start();
        let (word, next) = (self.token(at), self.token(at + 1));
        let name = self.text(at).to_ascii_uppercase();
        let has_operand =
            matches!(next.kind, g::ID | g::CHAR_LITERAL | g::CPP_STRING | g::LESS | g::DOT | g::SLASH)
                && !next.starts_line
                && word.span.end < next.span.start;
        let is_lone_path = word.kind == g::CHAR_LITERAL
            && next.starts_line
            && (name.ends_with(".INC'") || name.ends_with(".PRL'"));
        let (text, directive, span, replacement) = match &*name {
            _ if !word.starts_line => return None,
            _ if is_lone_path => {
                ("this path lacks its `#INCLUDE`".into(), "INCLUDE", word.span.before(), "#INCLUDE ".into())
            }
            "INCLUDE" | "DEFINE" if has_operand => {
                (format!("the directive `#{name}` lacks its `#`"), &*name, word.span, format!("#{name}"))
            }
            _ => return None,
        };
        self.recovery.lacks_text = true;
        let mut message = error(Code::InvalidDirective, word.span, text);
        message.fix(format!("write `#{directive}`"), span, replacement);
        Some(Repair::trusted(at..self.line_end(at), Vec::new(), message))
    }

    /// All that stands before the header of the module. A foreign comment there gets its own message.
    pub fn text_before_module(&mut self) -> Option<Repair> {
        if self.here() > 0 {
            return None;
        }
        let is_header = |&at: &usize| {
            self.kind(at) == g::MODULE && (self.token(at).starts_line || self.kind(at + 1) == g::LEFT_PAREN)
        };
        let header = (1..).take_while(|&at| self.kind(at) != g::EOF).find(is_header)?;
        if let Some(comment) = self.foreign_comment(0) {
            return Some(comment);
        }
        self.recovery.lacks_text |= (0..header).any(|at| matches!(self.kind(at), g::DCL | g::SPC | g::TYPE));
        let text = format!("expected `MODULE` at the start of the program, but found {}", self.found(0));
        let mut message = error(Code::UnexpectedToken, self.token(0).span, text);
        message
            .note(self.token(header).span, "the module starts here")
            .help("only comments and directives may stand before `MODULE`; a comment starts with `!`");
        Some(Repair::trusted(0..header, Vec::new(), message))
    }

    fn lower_case_keyword(&self, at: usize) -> Option<Repair> {
        let (token, word) = (self.token(at), self.text(at));
        let upper = word.to_ascii_uppercase();
        let kind = keyword(&upper).or((upper == "FORMAT").then_some(g::FORMAT));
        let kind = kind.filter(|&kind| token.kind == g::ID && (upper != word || kind != g::FORMAT))?;
        let mut message = error(
            Code::MisspeltKeyword,
            token.span,
            format!("keywords are written in upper case, but `{word}` is not"),
        );
        message.fix(format!("write `{upper}`"), token.span, upper);
        Some(Repair::trusted(at..at + 1, vec![Token { kind, ..token }], message))
    }

    fn misspelt_keywords(&mut self, at: usize) -> Vec<Repair> {
        let (token, word) = (self.token(at), self.text(at));
        let upper = word.to_ascii_uppercase();
        if token.kind != g::ID || keyword(&upper).is_some() {
            return Vec::new();
        }
        // A word in lower case is most likely a name, so it must be very near.
        let is_plausible = |meant: &&str| meant.len() > 1 && (upper == word || is_one_slip(&word, meant));
        let near = near_words(&word, keywords()).into_iter().filter(is_plausible);
        let near: Vec<_> =
            near.filter_map(|it| Some((keyword(it)?, it))).filter(|it| self.allows(at, it.0)).collect();
        let is_same_name = |earlier| self.kind(earlier) == g::ID && self.text(earlier) == word;
        if !near.is_empty() && (matches!(&*word, "NOW" | "DATE") || (0..at).any(is_same_name)) {
            return Vec::new();
        }
        let is_trusted = matches!(near[..], [(_, meant)] if upper == word && is_one_slip(&word, meant));
        let repair = |(kind, meant): (_, &str)| {
            let mut message = error(Code::MisspeltKeyword, token.span, format!("`{word}` is no keyword"));
            message
                .fix(format!("did you mean `{meant}`?"), token.span, meant)
                .or_else(upper != word || !is_one_slip(&word, meant), "it is a word of another language");
            let keyword = Token { kind, spelling: Spelling::Supplied, ..token };
            Repair {
                replaced: at..at + 1,
                tokens: vec![keyword],
                is_trusted,
                reason: Reason::Suspected(Box::new(message)),
                rivals: Vec::new(),
            }
        };
        near.into_iter().map(repair).collect()
    }

    /// A `;`, `THEN` or `REPEAT` that is missing at the end of a line, or before a word that starts a statement.
    fn missing_terminator(&mut self, at: usize) -> Option<Repair> {
        let next = self.token(at);
        let kind = [g::SEMICOLON, g::THEN, g::REPEAT].into_iter().find(|&kind| self.allows(at, kind))?;
        let is_fresh_start = next.starts_line
            || next.kind == g::EOF
            || at == self.here()
                && is_structural(next.kind)
                && kind == g::SEMICOLON
                && next.kind != g::REPEAT;
        if !is_fresh_start || self.allows(at, g::MODEND) {
            return None;
        }
        // A lone name or `word name` before the gap is more often the wreck of a statement than a call.
        let is_trusted = at - self.start_before(at) > 1 || self.before(at).kind != g::ID;
        let token = Token::supplied(kind, self.before(at).span.after());
        Some(Repair { is_trusted, ..Repair::trusted(at..at, vec![token], self.missing(at, kind)) })
    }

    /// `i FROM 1 TO 9 REPEAT`
    fn missing_for(&mut self) -> Option<Repair> {
        let at = self.phrase_start();
        let name = self.token(at);
        let is_head = name.kind == g::ID && self.kind(at + 1) == g::FROM && self.is_loop_line(at);
        is_head.then(|| {
            let mut message =
                error(Code::MissingToken, name.span, "missing `FOR` before the control variable");
            message.fix("add `FOR`", name.span.before(), "FOR ");
            Repair::trusted(
                at..at,
                vec![Token { starts_line: name.starts_line, ..Token::supplied(g::FOR, name.span.before()) }],
                message,
            )
        })
    }

    /// Whether a `REPEAT` follows `at` on its line, with no `;` between them.
    fn is_loop_line(&self, at: usize) -> bool {
        let mut rest = (at + 1..).take_while(|&it| !self.token(it).starts_line).map(|it| self.kind(it));
        rest.find(|kind| matches!(*kind, g::REPEAT | g::SEMICOLON | g::EOF)) == Some(g::REPEAT)
    }

    fn reserved_word(&mut self, at: usize) -> Option<Repair> {
        let (token, word) = (self.token(at), self.text(at));
        let is_used_as_name =
            matches!(self.kind(at + 1), g::ASSIGN | g::COLON) && !self.token(at + 1).starts_line;
        let starts_phrase = self.allows(at, g::MODEND);
        let phrase = self.recovery.automaton.start(g::RULE_PHRASE);
        let is_in_its_place = token.starts_line
            && (is_structural(token.kind) || self.recovery.automaton.allows(phrase, token.kind))
            || starts_phrase
                && self.kind(at + 1) != g::LEFT_PAREN
                && self.kind(at + 1) != g::DOT
                && self.kind(at + 1) != g::EQUALS_SIGN;
        let is_meant_as_type = matches!(token.kind, g::PROC | g::TASK | g::SEMA | g::BOLT)
            && matches!(self.before(at).kind, g::ID | g::RIGHT_PAREN | g::INV);
        let is_known = self.false_names.contains(&*word);
        if keyword(&word).is_none()
            || !token.is_verbatim()
            || token.kind == g::FOR && self.is_loop_line(at)
            || (is_in_its_place || is_meant_as_type) && !is_used_as_name && !is_known
        {
            return None;
        }
        let as_name = self.recovery.automaton.step(self.state(at), g::ID)?;
        let next = self.kind(at + 1);
        self.recovery.automaton.step(as_name, next)?;
        let mut message = error(
            Code::ReservedWord,
            token.span,
            format!("`{word}` is a reserved word, and cannot be a name"),
        );
        message.help(format!(
            "choose another name; `{}` is free, since case matters",
            word.to_ascii_lowercase()
        ));
        let tokens = vec![Token { kind: g::ID, ..token }];
        Some(Repair {
            replaced: at..at + 1,
            tokens,
            is_trusted: false,
            reason: Reason::FalseName(Box::new(message)),
            rivals: Vec::new(),
        })
    }

    /// A name with a letter outside ASCII, or one that starts with `_`.
    fn foreign_name(&mut self) -> Option<Repair> {
        let here = self.here();
        let token = Some(self.token(here)).filter(|token| token.kind == g::FOREIGN_WORD)?;
        let reason = Reason::FalseName(Box::new(self.lexical_error()?));
        Some(Repair {
            replaced: here..here + 1,
            tokens: vec![Token { kind: g::ID, ..token }],
            is_trusted: true,
            reason,
            rivals: Vec::new(),
        })
    }

    /// A missing `MODULE`, `SYSTEM;`, `PROBLEM;` or `MODEND;`.
    fn missing_parts(&mut self) -> Vec<Repair> {
        let at = self.phrase_start();
        let token = self.token(at);
        let place = token.span.before();
        let line_end = self.recovery.sources.file(place.file).line_end();
        let repair = |tokens, code, text: &str, help: &str, edit: Option<&str>| {
            let mut message = error(code, token.span, text);
            message.fix_all(
                help,
                edit.map(|it| Edit { span: place, replacement: it.into() }).into_iter().collect(),
            );
            Repair::trusted(at..at, tokens, message)
        };
        if at == 0 && token.kind != g::MODULE {
            let text = format!("expected `MODULE` at the start of the program, but found {}", self.found(at));
            let help = "a program reads `MODULE(name); SYSTEM; ... PROBLEM; ... MODEND;`";
            let starts = ["", "PROBLEM;", "SYSTEM;"]
                .map(|it| [Phrase::Frame.placeholder(&[], place), supplied(it, place)].concat());
            return starts.map(|tokens| repair(tokens, Code::UnexpectedToken, &text, help, None)).into();
        }
        if token.kind == g::EOF {
            let mut repair = repair(
                supplied("MODEND;", place),
                Code::MissingCloser,
                "missing `MODEND;` at the end of the module",
                "add `MODEND;`",
                Some(&format!("{line_end}MODEND;")),
            );
            if let Reason::Known(message) = &mut repair.reason {
                message.note(self.token(0).span, "the module starts here");
            }
            return vec![repair];
        }
        let parts = [("PROBLEM;", "declarations, procedures and tasks"), ("SYSTEM;", "the names of devices")];
        let part = |(word, contents): (&str, &str)| {
            let text = format!("missing `{word}` before {contents}");
            repair(
                supplied(word, place),
                Code::MissingToken,
                &text,
                &format!("add `{word}`"),
                Some(&format!("{word}{line_end}")),
            )
        };
        let mut repairs: Vec<_> = parts.map(part).into();
        if token.kind == g::ID && !matches!(self.kind(at + 2), g::TASK | g::PROC | g::ENTRY | g::FORMAT) {
            repairs.remove(0);
        } else if !matches!(token.kind, g::ID | g::DCL | g::SPC | g::TYPE | g::LENGTH) {
            repairs.clear();
        }
        if self.recovery.lacks_text {
            repairs.iter_mut().for_each(|repair| repair.reason = Reason::LostText);
        }
        repairs
    }
}
