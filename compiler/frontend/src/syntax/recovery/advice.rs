//! Remedies for syntax errors that no change of a few tokens mends.

use super::phrase::Phrase;
use super::reader::Reader;
use smallpearl_grammar::generated as g;

impl Reader<'_, '_> {
    /// A remedy for the refused token in its surroundings, for mistakes that no repair mends.
    pub fn advice(&mut self) -> Option<&'static str> {
        let (here, start) = (self.here(), self.phrase_start());
        let previous = self.before(here);
        let touches = previous.span.after() == self.token(here).span.before();
        let text = self.text(here);
        Some(match (self.kind(start), previous.kind, self.kind(here)) {
            (g::DCL | g::SPC, g::ID, g::COMMA) if !self.allows(here, g::COMMA) => {
                "several names of one type stand in parentheses, as in `DCL (a, b) FIXED;`"
            }
            (g::DCL, _, g::ASSIGN | g::EQUALS_SIGN) => {
                "an initial value follows `INIT`, as in `DCL n FIXED INIT(0);`"
            }
            (g::DCL, _, g::LEFT_BRACKET) if previous.kind != g::STRUCT => {
                "the bounds of an array follow its name, as in `DCL a(10) FIXED;`"
            }
            (_, g::STRUCT, _) => "the components stand in square brackets, as in `STRUCT [a FIXED, b FLOAT]`",
            (g::FOR, g::FOR, g::FROM | g::BY | g::TO | g::WHILE | g::REPEAT) => {
                "the control variable follows `FOR`, as in `FOR i FROM 1 TO 10`; a loop that needs none has no `FOR`"
            }
            (g::FOR | g::FROM | g::TO | g::WHILE, _, g::FROM | g::BY | g::TO) => {
                "the order is `FOR`, `FROM`, `BY`, `TO`, `WHILE`, `REPEAT`"
            }
            (g::FOR, g::FOR, g::LEFT_PAREN) => "a counting loop reads `FOR i FROM 1 TO 10 REPEAT ... END;`",
            (g::UNTIL, ..) => {
                "a loop is closed by `END;`, and left by `WHILE condition` in its head or by `EXIT;`"
            }
            (_, g::ALT, g::INTEGER | g::CHAR_LITERAL) => "choices stand in parentheses, as in `ALT (1, 3:5)`",
            (_, g::FLOAT_LITERAL, g::HRS | g::MIN) => {
                "only seconds can have a fraction, as in `1 MIN 30 SEC`"
            }
            (_, g::FLOAT_LITERAL, g::LEFT_PAREN) => {
                "no blank may stand between a `FLOAT` literal and its precision"
            }
            (_, g::INTEGER, g::ID) if touches && text.starts_with(['x', 'X']) => {
                "hexadecimal digits make a `BIT` literal, as in `'1F'B4`"
            }
            (_, g::INTEGER | g::FLOAT_LITERAL, g::ID)
                if touches
                    && text.starts_with('e')
                    && !text.contains(|it: char| it != 'e' && !it.is_ascii_digit()) =>
            {
                "the exponent takes an upper-case `E`, as in `1.5E-3`"
            }
            (_, g::INTEGER | g::FLOAT_LITERAL, g::ID) if touches => {
                "a name cannot start with a digit, and a product needs `*`"
            }
            (_, g::CHAR_LITERAL, g::CHAR_LITERAL) => "join texts with `CAT`, or list them with `,`",
            (g::ID, _, g::LESS | g::MINUS) if !self.allows(start, g::DCL) && self.is_arrow(here) => {
                "the connections `->`, `<-` and `<->` of other PEARL systems are not supported; name a device, as in `screen: StdOut;`"
            }
            (_, g::SIZEOF, g::LEFT_PAREN) => "the name follows without parentheses, as in `SIZEOF n`",
            (_, _, g::CONNECTION) if self.allows(start, g::DCL) => {
                "`---` connects devices in the `SYSTEM` part; put blanks between signs"
            }
            (g::ID, g::ID, g::TASK | g::PROC) if here == start + 1 => {
                "a `:` follows the name, as in `start: TASK MAIN;`"
            }
            (g::ID, g::ID, g::EQUALS_SIGN | g::ASSIGN) if !self.allows(start, g::DCL) => {
                "a device is named with `:`, as in `screen: StdOut;`"
            }
            (g::ID, g::LEFT_PAREN | g::COMMA, _) if !self.allows(start, g::DCL) => {
                "the parameters of a device are literals"
            }
            (g::ID, g::LEFT_PAREN, g::INTEGER) if Phrase::of(&self.head(start..here)) == Phrase::Routine => {
                "an array parameter has no bounds: write `a() FIXED IDENT`"
            }
            (g::ID, _, g::ASSIGN) if self.allows(here, g::SEMICOLON) => {
                "an assignment has one target, and ends with `;`"
            }
            _ => return self.advice_on_declaration().or_else(|| self.advice_on_statement()),
        })
    }

    fn is_arrow(&self, at: usize) -> bool {
        matches!((self.kind(at), self.kind(at + 1)), (g::LESS, g::MINUS) | (g::MINUS, g::GREATER))
    }

    fn advice_on_declaration(&mut self) -> Option<&'static str> {
        let (here, start) = (self.here(), self.phrase_start());
        let declares = |kind| self.head(start..here).iter().any(|token| token.kind == kind);
        Some(match (self.kind(start), self.before(here).kind, self.kind(here)) {
            (g::DCL, g::SEMA, g::INIT) => {
                "a semaphore gets its first count from `PRESET`, as in `SEMA PRESET(1)`"
            }
            (g::DCL, g::BOLT, g::INIT | g::PRESET) => "a `BOLT` is free at the start, and takes no value",
            (g::DCL, g::INV, g::SEMA | g::BOLT) => "a `SEMA` or `BOLT` cannot be `INV`",
            (g::DCL, g::ID, g::PROC | g::TASK) => {
                "tasks and procedures need no `DCL`, as in `name: TASK; ... END;`; a variable for one is a `REF`"
            }
            (g::DCL, _, g::PRESET) if !declares(g::SEMA) => {
                "`PRESET` is for a `SEMA`; a variable takes `INIT(...)`"
            }
            (g::DCL, g::ID, g::INTERRUPT | g::SIGNAL) => {
                "interrupts and signals are named in the `SYSTEM` part, and specified with `SPC`"
            }
            (g::DCL, _, g::INV) => "`INV` stands between name and type, as in `DCL limit INV FIXED INIT(9);`",
            (g::DCL, g::ID, g::MINUS) => "a name holds letters, digits and `_`, but no `-`",
            (g::DCL, g::DCL, g::INTEGER) => "a name cannot start with a digit",
            (g::DCL, g::FLOAT_LITERAL, g::FLOAT_LITERAL) => "a range is written with `:`, as in `(1:10)`",
            (g::DCL | g::TYPE, _, g::SEMICOLON)
                if declares(g::LEFT_BRACKET) && self.kind(here + 1) == g::ID =>
            {
                let is_on_one_line = !self.token(here + 1).starts_line;
                return is_on_one_line.then_some("components are separated by `,`, and `]` follows the last");
            }
            (g::DCL, _, g::ID) if self.text(here).eq_ignore_ascii_case("ARRAY") => {
                "the bounds of an array follow its name, as in `DCL a(10) FIXED;`"
            }
            (g::ID, g::TASK, g::LEFT_PAREN) => "a task has no parameters; it reads variables of the module",
            (g::ID, g::ID, g::FIXED | g::FLOAT | g::BIT | g::CHAR | g::CLOCK | g::DURATION | g::SEMA)
                if here == start + 1 =>
            {
                "a declaration starts with `DCL`, as in `DCL n FIXED;`"
            }
            _ => return None,
        })
    }

    fn advice_on_statement(&mut self) -> Option<&'static str> {
        let (here, start) = (self.here(), self.phrase_start());
        let (first, previous, next) = (self.kind(start), self.before(here).kind, self.kind(here + 1));
        let written = self.head(start..here);
        let has = |kind| written.iter().any(|token| token.kind == kind);
        let is_inside_line = !self.token(here).starts_line;
        Some(match (first, previous, self.kind(here)) {
            (g::ID, g::ID, _)
                if here == start + 1 && is_inside_line && foreign_statement(&self.text(start)).is_some() =>
            {
                return foreign_statement(&self.text(start));
            }
            (g::ID, _, _) if self.text(start) == "for" && self.kind(start + 1) == g::LEFT_PAREN => {
                "a counting loop reads `FOR i FROM 1 TO 10 REPEAT ... END;`"
            }
            (g::ID, g::ID, g::LESS) if next == g::MINUS => "an assignment is written with `:=`",
            (_, _, g::FIXED | g::FLOAT) if next == g::LEFT_PAREN && self.allows(here, g::SQRT) => {
                "`TOFLOAT` makes a `FLOAT` of a `FIXED`; `ROUND` and `ENTIER` go the other way"
            }
            (_, _, g::MAX | g::MIN) if next == g::LEFT_PAREN && self.allows(here, g::SQRT) => {
                "PEARL has no such function; compare with `IF a > b THEN ... FIN;`"
            }
            (g::ID | g::IF | g::AFTER | g::ALL, g::INTEGER, g::COMMA) if next == g::INTEGER => {
                "a fraction is written with a point, as in `3.14`"
            }
            (g::ID, g::ASSIGN, g::STAR) if next == g::ID => {
                "a reference is followed with `CONT`, or by its bare name"
            }
            (_, g::LEFT_PAREN, g::ID) if here >= 2 && self.kind(here - 2) == g::INTEGER => {
                "a product needs `*`; parentheses directly after a number hold its precision"
            }
            (_, g::ID | g::RIGHT_PAREN, g::SEC | g::MIN | g::HRS) if self.allows(here, g::STAR) => {
                "a unit follows only a literal; for other numbers write `n * 1 SEC`"
            }
            (_, g::RESUME, g::ID) if is_inside_line => {
                "`RESUME` is for the running task; another is woken by `CONTINUE`"
            }
            (g::RESUME, ..) => {
                "`RESUME` needs a time, as in `AFTER 1 SEC RESUME;`; `CONTINUE` wakes another task"
            }
            (g::ACTIVATE | g::CONTINUE, _, g::ALL | g::AFTER | g::AT | g::WHEN) if is_inside_line => {
                "the schedule comes first, as in `ALL 1 SEC ACTIVATE task;`"
            }
            (g::AFTER | g::AT | g::ALL | g::WHEN, _, g::UNTIL | g::DURING) if has(g::ACTIVATE) => {
                "the whole schedule comes first, as in `ALL 1 SEC DURING 1 MIN ACTIVATE task;`"
            }
            (
                g::AFTER | g::AT | g::ALL | g::WHEN,
                _,
                g::TERMINATE | g::SUSPEND | g::PREVENT | g::CALL | g::PUT,
            ) if is_inside_line && self.allows(here, g::ACTIVATE) => {
                "only `ACTIVATE`, `CONTINUE` and `RESUME` take a schedule; wait first, as in `AFTER 1 SEC RESUME;`"
            }
            (g::WHEN, _, g::THEN) => "no `THEN` follows the interrupt, as in `WHEN button ACTIVATE task;`",
            (g::ACTIVATE | g::TERMINATE | g::SUSPEND | g::CONTINUE | g::OPEN | g::CLOSE, g::ID, g::COMMA)
                if here == start + 2 && next == g::ID =>
            {
                "this statement takes one name; write it again for each"
            }
            (
                _,
                g::AND | g::OR,
                g::LESS | g::LESS_EQUAL | g::GREATER | g::GREATER_EQUAL | g::EQUAL | g::NOT_EQUAL,
            ) => "each side is a whole comparison, as in `n > 1 AND n < 5`",
            (_, g::INTEGER, _)
                if here >= 3
                    && self.kind(here - 2) == g::COLON
                    && self.kind(here - 3) == g::INTEGER
                    && (matches!(first, g::AT | g::ALL) || has(g::CLOCK)) =>
            {
                "a time of day has hours, minutes and seconds, as in `12:30:00`"
            }
            (g::REQUEST | g::RELEASE | g::ACTIVATE | g::OPEN | g::CLOSE, _, g::LEFT_PAREN)
                if here == start + 1 =>
            {
                "the name follows without parentheses"
            }
            (g::PUT | g::GET, g::F | g::E | g::T | g::D, _) if has(g::BY) => {
                "this format needs a width, as in `F(6)`"
            }
            (g::PUT | g::GET, g::BY | g::COMMA, g::ID) if has(g::BY) => {
                "the formats are `F(w)` for numbers, `A` for text, `B`, `E(w)`, `T(w)`, `D(w)` and `LIST`"
            }
            (_, g::RIGHT_PAREN, g::COLON) if has(g::ALT) => "no `:` follows the choices of an `ALT`",
            _ => return None,
        })
    }
}

/// What to write for a word that begins a statement in other languages.
fn foreign_statement(word: &str) -> Option<&'static str> {
    Some(match word.to_ascii_lowercase().as_str() {
        "print" | "echo" | "cout" => "print with `PUT 'text' TO dation BY A, SKIP;`",
        "wait" | "sleep" | "delay" => "wait with `AFTER 1 SEC RESUME;`",
        "start" | "run" | "spawn" => "a task is started with `ACTIVATE`",
        "stop" | "kill" => "a task is ended with `TERMINATE`",
        "return" => "a result is returned with `RETURN(value);`",
        "var" | "let" => "a declaration reads `DCL name type;`, as in `DCL n FIXED;`",
        "import" | "use" => "another module's object is imported with `SPC name type GLOBAL(module);`",
        _ => return None,
    })
}
