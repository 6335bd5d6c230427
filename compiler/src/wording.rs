//! Phrases that many messages share.

use crate::syntax::ast::{Expr, ExprKind, Literal, Monadic};

/// The longest `CHAR` literal that a message repeats.
const QUOTED_BYTES: usize = 30;

/// How a message names an expression: in the program's words if it is a plain name or number, else as "this".
pub fn subject(expr: &Expr) -> String {
    fn spelling(expr: &Expr) -> Option<String> {
        match &expr.kind {
            ExprKind::Name(name) => Some(name.text.to_string()),
            ExprKind::Literal(Literal::Fixed { value, precision: None }) => Some(value.to_string()),
            ExprKind::Literal(Literal::Float { digits, precision: None }) => Some(digits.to_string()),
            ExprKind::Literal(Literal::Char(bytes)) if bytes.len() <= QUOTED_BYTES => {
                let text = std::str::from_utf8(bytes).ok().filter(|it| !it.contains(char::is_control))?;
                Some(format!("'{}'", text.replace('\'', "''")))
            }
            ExprKind::Monadic { operator: Monadic::Cont, operand } => {
                Some(format!("CONT {}", spelling(operand)?))
            }
            ExprKind::Nil => Some("NIL".to_owned()),
            ExprKind::Component { base, name } => Some(format!("{}.{}", spelling(base)?, name.text)),
            ExprKind::Apply { base, arguments } => {
                let arguments: Option<Vec<_>> = arguments.iter().map(spelling).collect();
                Some(format!(
                    "{}({})",
                    spelling(base)?,
                    arguments.map_or("...".to_owned(), |all| all.join(", "))
                ))
            }
            _ => None,
        }
    }
    spelling(expr).map_or_else(|| "this".to_owned(), |text| format!("`{text}`"))
}

/// "a `TASK`", "an `INTERRUPT`".
pub fn with_article(keyword: &str) -> String {
    format!("{} `{keyword}`", if keyword.starts_with('I') { "an" } else { "a" })
}

/// "no arguments", "1 argument", "2 arguments".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let plural = if noun == "index" { "indices".to_owned() } else { format!("{noun}s") };
    match number.try_into().unwrap_or(u64::MAX) {
        0 => format!("no {plural}"),
        1 => format!("1 {noun}"),
        number => format!("{number} {plural}"),
    }
}
