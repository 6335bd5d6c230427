//! The operand and result types of the operators (4.4 to 4.6), as pure functions.

use super::Type::{self, *};
use super::{LONGEST_STRING, float_precision as fl};
use crate::syntax::ast::{Dyadic, Monadic};

/// The result of a monadic operator other than CONT, LWB and UPB.
pub(super) fn monadic(operator: Monadic, operand: &Type) -> Option<Type> {
    use Monadic::*;
    Some(match (operator, operand) {
        (Plus | Minus | Abs, Fixed(_) | Float(_) | Duration) | (Not, Bit(_)) => operand.clone(),
        (Sign, Fixed(_) | Float(_) | Duration) => Fixed(1),
        (Entier | Round, Float(p)) | (ToFixed, Bit(p @ ..=63)) => Fixed(*p),
        (ToFixed, Char(1) | AnyChar) => Fixed(7),
        (ToFloat, Fixed(p)) => Float(fl(*p)),
        (ToBit, Fixed(p @ 1..)) => Bit(*p),
        (ToChar, Fixed(_)) => Char(1),
        (Sqrt | Sin | Cos | Tan | Atan | Tanh | Exp | Ln, Fixed(p) | Float(p)) => Float(fl(*p)),
        _ => return None,
    })
}

/// The result of a dyadic operator other than IS, ISNT, LWB and UPB.
pub(super) fn dyadic(operator: Dyadic, left: &Type, right: &Type) -> Option<Type> {
    use Dyadic::*;
    Some(match (operator, left, right) {
        (Add | Subtract | Multiply | Quotient | Rem, Fixed(p), Fixed(q)) => Fixed(*p.max(q)),
        (Add | Subtract | Multiply, Fixed(p) | Float(p), Fixed(q) | Float(q))
        | (Divide, Fixed(p @ ..=52) | Float(p), Fixed(q @ ..=52) | Float(q)) => Float(fl(*p.max(q))),
        (Power, Fixed(_) | Float(_), Fixed(_)) | (Shift | Cshift, Bit(_), Fixed(_)) => left.clone(),
        (Fit, Fixed(_), Fixed(_)) | (Fit, Float(_), Float(_)) => right.clone(),

        (Add | Subtract, Duration, Duration)
        | (Subtract, Clock, Clock)
        | (Multiply | Divide, Duration, Fixed(_) | Float(_))
        | (Multiply, Fixed(_) | Float(_), Duration) => Duration,
        (Add | Subtract, Clock, Duration) | (Add, Duration, Clock) => Clock,
        (Divide, Duration, Duration) => Float(23),

        (And | Or | Exor, Bit(n), Bit(m)) => Bit(*n.max(m)),
        (Cat, Bit(n), Bit(m)) if n + m <= 64 => Bit(n + m),
        (Cat, Char(n), Char(m)) if n + m <= LONGEST_STRING => Char(n + m),
        (Cat, AnyChar, Char(_) | AnyChar) | (Cat, Char(_), AnyChar) => AnyChar,

        (Equal | NotEqual, Bit(_), Bit(_)) => Bit(1),
        (Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual, _, _) => match (left, right) {
            (Fixed(_) | Float(_), Fixed(_) | Float(_))
            | (Char(_) | AnyChar, Char(_) | AnyChar)
            | (Clock, Clock)
            | (Duration, Duration) => Bit(1),
            _ => return None,
        },
        _ => return None,
    })
}

/// What the writer of a refused monadic operation probably needs.
pub(super) fn monadic_remedy(operator: Monadic, operand: &Type) -> Option<&'static str> {
    use Monadic::*;
    Some(match (operator, operand) {
        (ToFixed, Float(_)) => "`ROUND` and `ENTIER` turn a `FLOAT` into a `FIXED`",
        (ToFixed, Bit(_)) => "no `FIXED` holds 64 bits without a sign; select at most 63",
        (ToFixed, Char(_)) => "`TOFIXED` takes one character; `CONVERT` reads a number from a string",
        (ToFixed | Entier | Round, Fixed(_)) | (ToFloat, Float(_)) => "the operand has that type already",
        (ToFixed | ToFloat | Entier | Round, Duration) => "divide by `1 SEC` to get the seconds as a `FLOAT`",
        (Not, Fixed(_)) => "`NOT` binds tighter than a comparison: write `NOT (a == b)`",
        _ => return None,
    })
}

/// What the writer of a refused dyadic operation probably needs.
pub(super) fn dyadic_remedy(operator: Dyadic, left: &Type, right: &Type) -> Option<&'static str> {
    use Dyadic::*;
    Some(match (operator, left, right) {
        (Cshift, Fixed(_) | Float(_) | Char(_) | Clock | Duration, _) | (Cshift, Bit(_), Bit(_)) => {
            "`<>` rotates a bit string; `/=` means unequal"
        }
        (Divide, Fixed(_) | Float(_), Fixed(_) | Float(_)) => {
            "`/` takes a `FIXED` of precision 52 at most; apply `TOFLOAT` first, or divide with `//`"
        }
        (Quotient | Rem, Float(_), _) | (Quotient | Rem, _, Float(_)) => {
            "`//` and `REM` are for `FIXED`; divide with `/`, or apply `ROUND` or `ENTIER` first"
        }
        (Power, _, Float(_)) => "the exponent is a `FIXED`; for any other power write `EXP(y * LN(x))`",
        (Fit, Float(_), Fixed(_)) => "`ROUND` and `ENTIER` turn a `FLOAT` into a `FIXED`",
        (Fit, Fixed(_), Float(_)) => "`TOFLOAT` turns a `FIXED` into a `FLOAT`",
        (Add, Char(_) | AnyChar, Char(_) | AnyChar) => "`CAT` joins strings",
        (Cat, Bit(_), Bit(_)) => "a bit string has 64 bits at most",
        (Cat, Char(_), Char(_)) => "a string has 32767 characters at most",
        (Cat, Char(_), _) | (Cat, _, Char(_)) => "`CONVERT` turns other values into text",
        (Add, Clock, Clock) => "add a `DURATION` to a `CLOCK`",
        (And | Or, Bit(1), Fixed(_) | Float(_) | Char(_)) => {
            "each side is a whole comparison, as in `n == 1 OR n == 2`"
        }
        (And | Or | Exor | Shift, Fixed(_), _) | (And | Or | Exor, _, Fixed(_)) => {
            "compare the number first, as in `n /= 0`, or turn it into bits with `TOBIT`"
        }
        (Less | LessEqual | Greater | GreaterEqual, Bit(1), Fixed(_) | Float(_)) => {
            "comparisons do not chain: write `a < b AND b < c`"
        }
        (Equal | NotEqual, Bit(_), Fixed(_)) => "bit strings are written like `'1'B`",
        (Equal | NotEqual, Nil, _) | (Equal | NotEqual, _, Nil) => "`IS` and `ISNT` compare references",
        (_, Duration | Clock, Fixed(_) | Float(_)) | (_, Fixed(_) | Float(_), Duration | Clock) => {
            "a duration needs a unit, as in `5 SEC` or `n * 1 SEC`"
        }
        _ => return None,
    })
}
