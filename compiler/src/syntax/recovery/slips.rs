//! Known kinds of mistakes in words and punctuation.

use super::error;
use super::habits::supplied;
use super::phrase::{Phrase, is_declarative, is_structural};
use super::reader::Reader;
use super::repair::{Reason, Repair};
use crate::diagnostics::{Code, Edit};
use crate::source::Span;
use crate::syntax::token::{Spelling, Token};
use smallpearl_grammar::{generated as g, keyword, keywords};

/// How many tokens are searched for the end of an operand.
const MAX_OPERAND: usize = 200;

impl Reader<'_, '_> {
    pub fn slips(&mut self, places: &[usize]) -> Vec<Repair> {
        let mut repairs: Vec<_> = places.iter().filter_map(|&at| self.lower_case_keyword(at)).collect();
        repairs.extend(places.iter().filter_map(|&at| self.missing_terminator(at)));
        repairs.extend(places.iter().flat_map(|&at| self.misspelt_keywords(at)));
        repairs.extend(self.foreign_name());
        repairs.extend(places.iter().filter_map(|&at| self.reserved_word(at)));
        repairs.extend(self.missing_parts());
        repairs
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
        Some(Repair::certain(at..at + 1, vec![Token { kind, ..token }], message))
    }

    fn misspelt_keywords(&mut self, at: usize) -> Vec<Repair> {
        let (token, word) = (self.token(at), self.text(at));
        if token.kind != g::ID
            || !(2..=16).contains(&word.len())
            || word.len() == 2 && word.contains(char::is_lowercase)
        {
            return Vec::new();
        }
        let upper = word.to_ascii_uppercase();
        if keyword(&upper).is_some() {
            return Vec::new();
        }
        let tolerance = if word.len() > 5 && upper == word { 2 } else { 1 };
        let mut near: Vec<_> = keywords().map(|it| (strsim::osa_distance(it, &upper), it)).collect();
        near.retain(|&(distance, it)| (1..=tolerance).contains(&distance) && it.len() > 1);
        near.sort_unstable();
        let mut near: Vec<_> = near.into_iter().filter_map(|(_, it)| Some((keyword(it)?, it))).collect();
        near.retain(|&(kind, _)| self.allows(at, kind));
        let is_certain = near.len() == 1 && upper == word;
        let repair = |(kind, meant): (_, &str)| {
            let mut message = error(Code::MisspeltKeyword, token.span, format!("`{word}` is no keyword"));
            let edits = is_certain.then(|| Edit { span: token.span, replacement: meant.into() });
            message.fix_all(format!("did you mean `{meant}`?"), edits.into_iter().collect());
            let keyword = Token { kind, spelling: Spelling::Supplied, ..token };
            Repair {
                replaced: at..at + 1,
                tokens: vec![keyword],
                is_certain,
                reason: Reason::Suspected(Box::new(message)),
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
        let is_certain = at - self.start_before(at) > 1 || self.before(at).kind != g::ID;
        let token = Token::supplied(kind, self.before(at).span.after());
        Some(Repair { is_certain, ..Repair::certain(at..at, vec![token], self.missing(at, kind)) })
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
        let is_known = self.false_names.contains(&*word);
        if keyword(&word).is_none()
            || !token.is_verbatim()
            || is_in_its_place && !is_used_as_name && !is_known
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
            is_certain: false,
            reason: Reason::FalseName(Box::new(message)),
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
            is_certain: true,
            reason,
        })
    }

    /// A missing `MODULE`, `SYSTEM;`, `PROBLEM;` or `MODEND;`.
    fn missing_parts(&mut self) -> Vec<Repair> {
        let at = self.phrase_start();
        let token = self.token(at);
        let place = token.span.before();
        let repair = |tokens, code, text: &str, help: &str, edit: Option<&str>| {
            let mut message = error(code, token.span, text);
            message.fix_all(
                help,
                edit.map(|it| Edit { span: place, replacement: it.into() }).into_iter().collect(),
            );
            Repair::certain(at..at, tokens, message)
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
                Some("\nMODEND;"),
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
                Some(&format!("{word}\n")),
            )
        };
        let mut repairs: Vec<_> = parts.map(part).into();
        if token.kind == g::ID && !matches!(self.kind(at + 2), g::TASK | g::PROC | g::ENTRY | g::FORMAT) {
            repairs.remove(0);
        } else if !matches!(token.kind, g::ID | g::DCL | g::SPC | g::TYPE | g::LENGTH) {
            repairs.clear();
        }
        repairs
    }

    /// `a[i]`
    pub fn square_brackets(&self, at: usize) -> Option<Repair> {
        if self.kind(at) != g::LEFT_BRACKET || self.before(at).kind != g::ID {
            return None;
        }
        let mut depth = 0;
        let close = (at..at + MAX_OPERAND).take_while(|&at| self.kind(at) != g::SEMICOLON).find(|&at| {
            depth +=
                i32::from(self.kind(at) == g::LEFT_BRACKET) - i32::from(self.kind(at) == g::RIGHT_BRACKET);
            depth == 0
        })?;
        let (mut tokens, mut edits) = (self.tokens(at..close + 1), Vec::new());
        for token in tokens.iter_mut().filter(|it| matches!(it.kind, g::LEFT_BRACKET | g::RIGHT_BRACKET)) {
            let (kind, text) =
                if token.kind == g::LEFT_BRACKET { (g::LEFT_PAREN, "(") } else { (g::RIGHT_PAREN, ")") };
            *token = Token::supplied(kind, token.span);
            edits.push(Edit { span: token.span, replacement: text.into() });
        }
        let text = "indices and bounds stand in parentheses, not in square brackets";
        let mut message = error(Code::ForeignSyntax, self.token(at).span, text);
        message.fix_all(format!("write `{}(...)`", self.text(at - 1)), edits);
        Some(Repair::certain(at..close + 1, tokens, message))
    }

    /// `RETURN x;`, `INIT 0;` and their like.
    pub fn bare_operand(&self, at: usize) -> Option<Repair> {
        let word = self.before(at);
        let is_assigned =
            matches!(self.kind(at), g::ASSIGN | g::EQUALS_SIGN) && self.kind(self.start_before(at)) == g::DCL;
        let needs_parentheses =
            matches!(word.kind, g::RETURN | g::RETURNS | g::INIT | g::PRESET | g::CREATED);
        let start = at + usize::from(is_assigned);
        let end = (start..at + MAX_OPERAND)
            .find(|&it| self.kind(it) == g::SEMICOLON || self.token(it).starts_line)?;
        let operand = self.tokens(start..end);
        let is_plain = operand.iter().all(|it| !matches!(it.kind, g::ASSIGN | g::EQUALS_SIGN))
            && operand.iter().filter(|it| it.kind == g::LEFT_PAREN).count()
                == operand.iter().filter(|it| it.kind == g::RIGHT_PAREN).count();
        if !(is_assigned || needs_parentheses && at == self.here()) || operand.is_empty() || !is_plain {
            return None;
        }
        let (first, last) = (operand[0].span, operand[operand.len() - 1].span);
        let (text, opening) = if is_assigned {
            ("an initial value follows `INIT`, in parentheses".into(), "INIT(")
        } else {
            (format!("what follows {} stands in parentheses", self.found(at - 1)), "(")
        };
        let mut message = error(Code::ForeignSyntax, self.token(at).span, text);
        let keyword = if is_assigned { "INIT".into() } else { self.text(at - 1) };
        let gap = Span { start: word.span.end.min(first.start), ..first.before() };
        let edits = vec![
            Edit { span: gap, replacement: if is_assigned { " INIT(" } else { "(" }.into() },
            Edit { span: last.after(), replacement: ")".into() },
        ];
        message.fix_all(format!("write `{keyword}(...)`"), edits);
        let tokens = [supplied(opening, first.before()), operand, supplied(")", last.after())].concat();
        Some(Repair::certain(at..end, tokens, message))
    }

    /// `PROC name` for `name: PROC`, `FIXED name` for `DCL name FIXED`, and `name: FIXED` for `name FIXED`.
    pub fn foreign_header(&mut self, at: usize) -> Option<Repair> {
        let (first, second) = (self.token(at), self.token(at + 1));
        let word = self.text(at).to_ascii_uppercase();
        let span = first.span.to(second.span);
        if first.kind == g::COLON
            && is_declarative(second.kind)
            && !self.allows(at.saturating_sub(1), g::MODEND)
        {
            let mut message =
                error(Code::ForeignSyntax, first.span, "no `:` stands between a name and its type");
            message.fix("remove the `:`", Span { end: second.span.start.max(span.start), ..span }, " ");
            return Some(Repair::certain(at..at + 1, Vec::new(), message));
        }
        if second.kind != g::ID || second.starts_line || self.before(at).kind == g::COLON {
            return None;
        }
        let name = self.text(at + 1);
        let ty = match word.as_str() {
            "PROC" | "PROCEDURE" | "TASK" | "FUNCTION" | "DEF" | "VOID" => {
                let keyword = if word == "TASK" { "TASK" } else { "PROC" };
                let mut message = error(
                    Code::ForeignSyntax,
                    first.span,
                    "the name of a procedure or task comes first, with a `:`",
                );
                message.fix(format!("write `{name}: {keyword}`"), span, format!("{name}: {keyword}"));
                return Some(Repair::certain(
                    at..at + 2,
                    [vec![second], supplied(&format!(":{keyword}"), first.span)].concat(),
                    message,
                ));
            }
            "FIXED" | "INT" | "INTEGER" | "LONG" | "SHORT" => "FIXED",
            "FLOAT" | "DOUBLE" | "REAL" => "FLOAT",
            "BIT" | "BOOL" | "BOOLEAN" => "BIT",
            "CHAR" | "CLOCK" | "DURATION" | "SEMA" | "BOLT" => &word,
            _ => return None,
        };
        let dcl = if self.allows(at, g::DCL) { "DCL " } else { "" };
        let mut message =
            error(Code::ForeignSyntax, first.span, "the type follows the name that is declared");
        message.help(format!("write `{dcl}{name} {ty}`"));
        Some(Repair::doubtful(
            at..at + 2,
            [supplied(dcl, first.span), vec![second], supplied(ty, first.span)].concat(),
            message,
        ))
    }
}
