//! How a message names an expression.

use super::ast::{Expr, ExprKind, Literal, Monadic};

/// The longest `CHAR` literal that a message repeats.
const QUOTED_BYTES: usize = 30;

/// Names `expr` in the program's words if it is a plain name or number, else as "this".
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
