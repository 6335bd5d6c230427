//! Remedies for an undeclared name that is near no declared one.

use crate::diagnostics::Diagnostic;
use crate::syntax::ast::Ident;

/// Keywords that read as a name in lower case, and that nobody would choose as one.
const SURE_KEYWORDS: &str = "SQRT SIN COS TAN ATAN TANH ABS LN ENTIER TOFIXED TOFLOAT TOBIT TOCHAR LWB UPB SIZEOF NIL FIXED FLOAT CHAR SEMA BOLT";

/// Keywords that read as a name in lower case, and may well be meant as one.
const LIKELY_KEYWORDS: &str = "EXP ROUND SIGN NOT BIT CLOCK DURATION EXIT RETURN TERMINATE SUSPEND PREVENT";

pub fn remedy_undeclared(error: &mut Diagnostic, name: &Ident) {
    let upper = name.text.to_ascii_uppercase();
    let is_among = |keywords: &str| keywords.split(' ').any(|keyword| keyword == upper);
    let write_keyword = format!("keywords are written in upper case: `{upper}`");
    if is_among(SURE_KEYWORDS) && !name.is_from_macro {
        error.fix(write_keyword, name.span, upper);
    } else if is_among(SURE_KEYWORDS) || is_among(LIKELY_KEYWORDS) {
        error.help(write_keyword);
    } else if let Some(remedy) = foreign_habit(&name.text) {
        error.help(remedy);
    } else {
        error.help("declare it with `DCL`, or import it from another module with `SPC`");
    }
}

/// What to write for a word that other languages predefine.
fn foreign_habit(word: &str) -> Option<&'static str> {
    Some(match word.to_ascii_lowercase().as_str() {
        "true" | "false" => "the truth values are `'1'B` and `'0'B`",
        "null" | "nullptr" | "none" => "the empty reference is `NIL`",
        "int" | "integer" | "long" | "short" => "whole numbers have the type `FIXED`",
        "real" | "double" => "floating-point numbers have the type `FLOAT` or `FLOAT(52)`",
        "bool" | "boolean" => "truth values have the type `BIT(1)`",
        "string" | "str" => "a string has the type `CHAR(n)`",
        "semaphore" | "mutex" => "a semaphore has the type `SEMA`",
        "print" | "printf" | "println" | "puts" | "writeln" => {
            "print with `PUT 'text' TO dation BY A, SKIP;`"
        }
        "scanf" | "input" | "readln" => "read with `GET variable FROM dation;`",
        "sleep" | "delay" | "wait" => "wait with `AFTER 1 SEC RESUME;`",
        "break" => "leave a loop with `EXIT;`",
        "continue" => "skip the rest of a pass with `IF`, or with `GOTO` to a label before its `END`",
        "max" | "min" => "PEARL has no such function; compare with `IF a > b THEN ... FIN;`",
        "pi" => "declare it: `DCL pi INV FLOAT INIT(3.1415927);`",
        "time" | "millis" => "`NOW` gives the time of day",
        "stdout" | "stdin" | "cout" | "cin" => {
            "name the device in the SYSTEM part, specify it with `SPC`, and declare a dation on it with `DCL`"
        }
        "pow" => "a power is written `x ** n`",
        "log" => "the natural logarithm is `LN`",
        "floor" | "trunc" => "`ENTIER` rounds down",
        "len" | "strlen" => "`UPB` gives the length of a string and the upper bound of an array",
        _ => return None,
    })
}
