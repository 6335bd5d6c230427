//! Habits from C, Pascal and Python, and signs that word processors put in.

use super::error;
use super::reader::Reader;
use super::repair::Repair;
use crate::diagnostics::Code;
use crate::source::Span;
use crate::syntax::token::Token;
use smallpearl_grammar::{generated as g, lex};
use std::ops::Range;

/// Whether writing the PEARL form is all that it takes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Remedy {
    Exact,
    /// The PEARL form only lets the reading go on; this is what the user must do.
    Advice(&'static str),
}
use Remedy::{Advice, Exact};

/// How many tokens are searched for the `]` of a structure, or for the end of a line.
const MAX_SEARCHED_TOKENS: usize = 500;

const NO_BRACES: Remedy = Advice("write `IF ... THEN ... FIN;`, `... REPEAT ... END;` or `BEGIN ... END;`");
const WRITE_OUT: Remedy = Advice("write the assignment out, as in `n := n + 1;`");

/// The tokens as written (alternatives divided by `¦`, words in any case), the PEARL form, and the message.
/// A habit counts only where the grammar accepts its PEARL form. In the message, `{}` is what was written.
#[rustfmt::skip]
const HABITS: &[(&str, &str, &str, Remedy)] = &[
    ("= = ¦ == =", "==", "the comparison for equality is `==`", Exact),
    (": =", ":=", "no blank may stand inside `:=`", Exact),
    ("= < ¦ < = ¦ ≤", "<=", "`{}` is no operator of PEARL", Exact),
    ("= > ¦ > = ¦ ≥", ">=", "`{}` is no operator of PEARL", Exact),
    ("/ = ¦ ≠ ¦ ~ = ¦ NOT = ¦ NOT ==", "/=", "`{}` is no operator of PEARL", Exact),
    ("IS NOT", "ISNT", "`{}` is no operator of PEARL", Exact),
    ("= ¦ :=", "FROM", "the first value of a loop follows `FROM`, not `{}`", Exact),
    ("= ¦ :=", "OR", "an assignment has only one target", Advice("give each variable a statement of its own; to compare, write `==`")),
    ("= ¦ :=", "==", "`{}` assigns, and cannot compare", Exact),
    ("==", ":=", "`==` compares, and cannot assign", Exact),
    ("& & ¦ &", "AND", "`{}` is no operator of PEARL", Exact),
    ("| | ¦ |", "OR", "`{}` is no operator of PEARL", Exact),
    ("& ¦ | |", "CAT", "`{}` is no operator of PEARL", Exact),
    ("XOR", "EXOR", "`{}` is no operator of PEARL", Exact),
    ("~ ¦ ¬", "NOT", "`{}` is no operator of PEARL", Exact),
    ("% ¦ MOD", "REM", "`{}` is no operator of PEARL", Exact),
    ("DIV", "//", "`{}` is no operator of PEARL", Exact),
    ("– ¦ — ¦ − ¦ ‐ ¦ ‑", "-", "`{}` is a typographic dash, not a minus sign", Exact),
    ("× ¦ · ¦ ∗", "*", "`{}` is no operator of PEARL", Exact),
    ("÷", "/", "`{}` is no operator of PEARL", Exact),
    ("÷", "//", "`{}` is no operator of PEARL", Exact),
    ("- >", ".", "a component is selected with `.`, also through a reference", Exact),
    ("^", "**", "`^` is no operator of PEARL", Advice("write `**` for a power, `EXOR` for bits, or `CONT r` to follow a reference")),
    ("< < ¦ > >", "SHIFT", "`{}` is no operator of PEARL", Advice("write `bits SHIFT n`; a negative `n` shifts to the right")),
    ("& ¦ @", "+", "PEARL has no operator for addresses", Advice("a reference is bound by plain assignment, as in `r := x;`")),
    ("+ + ; ¦ - - ;", ":= 1;", "PEARL has no `++` and no `--`", WRITE_OUT),
    ("+ = ¦ - = ¦ * = ¦ /=", ":=", "PEARL has no `{}` that assigns", WRITE_OUT),
    ("( )", "", "a procedure without parameters takes no parentheses", Exact),
    ("DO BEGIN", "REPEAT", "the head of a loop ends with `REPEAT`, not `{}`", Exact),
    ("DO ¦ LOOP ¦ THEN ¦ :", "REPEAT", "the head of a loop ends with `REPEAT`, not `{}`", Exact),
    ("DO ¦ REPEAT ¦ :", "THEN", "the condition of an `IF` ends with `THEN`, not `{}`", Exact),
    ("; THEN", "THEN", "no `;` stands before `THEN`", Exact),
    ("; REPEAT", "REPEAT", "no `;` stands before `REPEAT`", Exact),
    ("ELSE :", "ELSE", "no `:` stands after `ELSE`", Exact),
    ("; ]", "]", "no `;` follows the last component", Exact),
    (";", ",", "components are separated by `,`, not `;`", Exact),
    ("OF ALT", "ALT", "no `OF` stands after the selector of a `CASE`", Exact),
    ("OF", "ALT", "no `OF` stands after the selector of a `CASE`", Advice("each branch starts with `ALT`, as in `ALT (1, 3:5)`")),
    ("{", "THEN", "PEARL has no braces", NO_BRACES),
    ("{", "REPEAT", "PEARL has no braces", NO_BRACES),
    ("{", "BEGIN", "PEARL has no braces", NO_BRACES),
    ("{", ";", "PEARL has no braces", NO_BRACES),
    ("} ELSE {", "ELSE", "PEARL has no braces", NO_BRACES),
    ("} ; ¦ }", "END;", "PEARL has no braces", NO_BRACES),
    ("ELSIF ¦ ELSEIF ¦ ELIF", "ELSE IF", "PEARL has no `{}`", Advice("write `ELSE IF`, and give each `IF` its own `FIN;`")),
    ("END IF ; ¦ END CASE ; ¦ FIN IF ; ¦ FIN CASE ;", "FIN;", "`IF` and `CASE` are closed by a plain `FIN;`", Exact),
    ("END FOR ; ¦ END WHILE ; ¦ END REPEAT ; ¦ END TASK ; ¦ END PROC ; ¦ END .", "END;", "this block is closed by a plain `END;`", Exact),
    ("END MODULE ¦ ENDMODULE ¦ ENDMOD ¦ MOD END", "MODEND", "a module is closed by `MODEND`", Exact),
    ("END .", "MODEND;", "a module is closed by `MODEND;`", Exact),
    ("GO TO", "GOTO", "`GOTO` is one word", Exact),
    ("SWITCH", "CASE", "PEARL has no `{}`", Advice("write `CASE selector ALT (1) ... ALT (2) ... OUT ... FIN;`")),
    ("STEP", "WHILE", "PEARL has no `{}`", Advice("the step follows `BY`, as in `FOR i FROM 1 BY 2 TO 9`")),
    ("DOWNTO", "TO", "PEARL has no `{}`", Advice("count down with `FOR i FROM 10 BY -1 TO 1`")),
    ("IN", "TO", "a loop cannot run `{}` a range", Advice("write `FOR i FROM 1 TO 10 REPEAT ... END;`")),
    ("VAR ¦ LET ¦ DIM", "DCL", "a declaration starts with `DCL`, not `{}`", Advice("write `DCL name type;`, as in `DCL n FIXED;`")),
    ("CONST", "DCL", "PEARL has no `{}`", Advice("a constant reads `DCL limit INV FIXED INIT(10);`")),
    ("CONST", "INV", "PEARL has no `{}`", Exact),
    ("FUNCTION", "PROC", "a function is a `PROC` with `RETURNS`", Exact),
    ("RETURN", "RETURNS", "the type of the result follows `RETURNS`, not `RETURN`", Exact),
    ("RETURNS", "RETURN", "the statement is `RETURN`, not `RETURNS`", Exact),
    ("S ¦ SECS ¦ SECOND ¦ SECONDS ¦ SEK", "SEC", "`{}` is no unit of time", Exact),
    ("MINS ¦ MINUTE ¦ MINUTES", "MIN", "`{}` is no unit of time", Exact),
    ("H ¦ HR ¦ HOUR ¦ HOURS", "HRS", "`{}` is no unit of time", Exact),
    ("MS ¦ MSEC ¦ US ¦ USEC", "SEC", "`{}` is no unit of time", Advice("write a fraction of a second, as in `0.001 SEC`")),
    ("EVERY", "ALL", "a period follows `ALL`, not `{}`", Exact),
];

impl Reader<'_, '_> {
    /// The repairs for the habits that match the tokens from `at` on.
    pub fn habits(&mut self, at: usize) -> Vec<Repair> {
        let mut repairs = Vec::new();
        let written = [0, 1, 2].map(|offset| self.text(at + offset).to_ascii_uppercase());
        for &(patterns, pearl, text, remedy) in HABITS {
            let mut patterns = patterns.split('¦').map(|pattern| pattern.split_whitespace());
            let Some(pattern) = patterns.find(|it| it.clone().zip(&written).all(|(a, b)| a == b)) else {
                continue;
            };
            let end = at + pattern.count();
            let span = self.token(at).span.to(self.token(end - 1).span);
            let source = String::from_utf8_lossy(self.recovery.sources.text(span));
            let mut message = error(Code::ForeignSyntax, span, text.replace("{}", &source));
            let is_out_of_place = match pearl {
                "AND" | "OR" if remedy == Exact && matches!(&*source, "&" | "||") => {
                    self.before(at).kind == g::CHAR_LITERAL && self.kind(end) == g::CHAR_LITERAL
                }
                "." => !self.allows(self.start_before(at), g::DCL),
                "+" => !self.allows(at, g::SQRT),
                "" => !matches!(self.before(at).kind, g::ID | g::RIGHT_PAREN | g::PROC | g::ENTRY),
                "," => !self.is_among_components(at),
                "OR" if remedy != Exact => !self.is_second_assignment(at),
                "FROM" => self.kind(at.saturating_sub(2)) != g::FOR,
                "REPEAT" | "TO" | "WHILE" => self.allows(at, g::MODEND),
                _ => false,
            };
            if is_out_of_place {
                continue;
            }
            match remedy {
                Exact if pearl.is_empty() => message.fix("remove them", span, ""),
                Exact => message.fix(format!("write `{pearl}`"), span, self.set_apart(pearl, span)),
                Advice(advice) => message.help(advice),
            };
            if let Some(reading) = self.other_reading(at..end, pearl) {
                message.or_else(true, reading);
            }
            let repair = Repair::trusted(at..end, supplied(pearl, span), message);
            repairs.push(Repair { is_trusted: remedy == Exact && !pearl.is_empty(), ..repair });
        }
        repairs
    }

    /// What else the `written` tokens may mean than `pearl`, where no edit can tell.
    fn other_reading(&mut self, written: Range<usize>, pearl: &str) -> Option<&'static str> {
        let start = self.phrase_start();
        let (previous, next) = (self.before(written.start).kind, self.kind(written.end));
        let rest = (written.end..).map(|at| self.token(at)).take(MAX_SEARCHED_TOKENS);
        let mut rest_of_line = rest.take_while(|it| !it.starts_line && it.kind != g::EOF);
        match (self.kind(written.start), pearl) {
            (g::EQUAL, ":=") if !rest_of_line.any(|it| it.kind == g::SEMICOLON) => {
                Some("it belongs to a condition")
            }
            (g::ASSIGN, "==") if matches!(next, g::ID | g::TRY) => Some("it assigns, and tests the value"),
            (g::ASSIGN, "==") if matches!(self.kind(start), g::ID | g::CONT) => Some("it assigns too"),
            (_, "REM") if matches!(next, g::PLUS | g::MINUS) => Some("it marks a type or a percentage"),
            (_, "REM") if previous == g::RIGHT_PAREN => {
                Some("the remainder of a negative number is to be positive")
            }
            _ => None,
        }
    }

    /// Whether the sign at `at` repeats that of its assignment, with only a name between them, as in `a := b := 0`.
    fn is_second_assignment(&mut self, at: usize) -> bool {
        let (start, mut open_parens) = (self.phrase_start(), 0);
        let mut outside_parens = (start..at).map(|at| self.kind(at)).filter(|&kind| {
            open_parens += i32::from(kind == g::LEFT_PAREN) - i32::from(kind == g::RIGHT_PAREN);
            open_parens == 0 && !matches!(kind, g::ID | g::DOT | g::RIGHT_PAREN | g::CONT)
        });
        let signs = (outside_parens.next(), outside_parens.next());
        signs == (Some(self.kind(at)), None) && open_parens == 0 && self.kind(at - 1) != self.kind(at)
    }

    /// Whether `at` lies among the components of a structure, whose `]` comes before the next declaration.
    fn is_among_components(&mut self, at: usize) -> bool {
        let rest = (at..at + MAX_SEARCHED_TOKENS).map(|at| self.kind(at));
        let mut ends =
            rest.filter(|&kind| matches!(kind, g::RIGHT_BRACKET | g::DCL | g::SPC | g::TYPE | g::ASSIGN));
        ends.next() == Some(g::RIGHT_BRACKET) && self.allows(at, g::RIGHT_BRACKET)
    }

    /// `text`, with blanks where it would otherwise merge with the words around `span`.
    pub fn set_apart(&self, text: &str, span: Span) -> String {
        let bytes = self.recovery.sources.file(span.file).bytes();
        let blank = |outer: Option<&u8>, inner: Option<u8>| {
            let merges = outer.is_some_and(|it| it.is_ascii_alphanumeric() || b"_'".contains(it));
            if merges && inner.is_some_and(|it| it.is_ascii_alphabetic()) { " " } else { "" }
        };
        let before = blank(bytes[..span.start as usize].last(), text.bytes().next());
        format!("{before}{text}{}", blank(bytes.get(span.end as usize), text.bytes().last()))
    }
}

/// The tokens of `text`, all reported at `span`.
pub fn supplied(text: &str, span: Span) -> Vec<Token> {
    let mut tokens = Vec::new();
    lex(text, &mut |kind, range| {
        tokens.push(Token::supplied(kind, span));
        range.end
    });
    tokens
}
