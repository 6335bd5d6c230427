//! A transfer suits its dation or string, and has the parts that it needs (8.2, 8.5, 8.7).

use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::syntax::ast::{Direction, EntryKind, Expr, Position, Statement, Transfer, TransferOperation};
use crate::syntax::subject;
use crate::types::{Category, Class, DationType, Type};

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    for (statement, transfer) in cx.index.transfers() {
        if transfer.operation.is_convert() {
            check_convert(cx, errors, statement, transfer);
        } else if let Some(dation) = user_dation(cx, errors, statement, &transfer.partner) {
            check_transfer(errors, statement, transfer, dation);
        }
    }
}

/// The type of `operand`, if that is a user dation. Reports anything else.
pub fn user_dation<'a>(
    cx: &Context<'a>,
    errors: &mut ErrorStack,
    statement: &Statement,
    operand: &Expr,
) -> Option<&'a DationType> {
    match cx.ty(operand) {
        Type::Dation(dation) if !dation.is_system => return Some(dation),
        Type::Error => {}
        Type::Dation(_) => {
            errors
                .error(
                    Code::NotAUserDation,
                    statement.span,
                    format!("{} is a system dation; statements work on user dations", subject(operand)),
                )
                .help("declare one with `DCL name DATION ... CREATED(...)`");
        }
        _ => {
            _ = errors.error(
                Code::NotAUserDation,
                operand.span,
                format!("{} is `{}`, not a dation", subject(operand), cx.show(operand)),
            )
        }
    }
    None
}

/// The dation of a transfer, if the statement is one that works on it.
pub fn suitable_dation<'a>(cx: &Context<'a>, transfer: &Transfer) -> Option<&'a DationType> {
    match cx.ty(&transfer.partner) {
        Type::Dation(dation)
            if !dation.is_system && operation_for(dation, transfer) == transfer.operation =>
        {
            Some(dation)
        }
        _ => None,
    }
}

/// The statement that moves data on `dation` in the direction of `transfer`.
fn operation_for(dation: &DationType, transfer: &Transfer) -> TransferOperation {
    use TransferOperation::*;
    let (input, output) = match dation.class {
        _ if dation.is_basic => (Take, Send),
        Class::Alphic => (Get, Put),
        _ => (Read, Write),
    };
    if transfer.operation.is_input() { input } else { output }
}

fn check_transfer(errors: &mut ErrorStack, statement: &Statement, transfer: &Transfer, dation: &DationType) {
    let Transfer { operation, items, partner, entries } = transfer;
    let (name, suitable) = (subject(partner), operation_for(dation, transfer));
    if suitable != *operation {
        errors
            .error(
                Code::WrongDationClass,
                partner.span,
                format!("`{operation}` does not work on the class of {name}"),
            )
            .help(format!("this dation takes `{suitable}`"));
        return;
    }
    let (against, word) = if operation.is_input() { (Direction::Out, "OUT") } else { (Direction::In, "IN") };
    if dation.direction == against {
        errors.warning(
            Code::SureFailure,
            partner.span,
            format!("`{operation}` always fails here: {name} is `{word}` only"),
        );
    }
    if dation.is_basic && items.len() > 1 {
        errors.error(Code::ItemCount, statement.span, format!("`{operation}` moves one item only"));
    }
    if items.is_empty()
        && (dation.is_basic || operation.is_formatted() && entries.is_empty() && !dation.has_tfu)
    {
        errors.warning(Code::UselessTransfer, statement.span, format!("this `{operation}` has no item"));
    }
    for (place, entry) in entries.iter().enumerate().filter(|_| !operation.is_formatted()) {
        let text = match entry.kind {
            EntryKind::Position(Position::Rst, _) if place == 0 && entry.factor.is_none() => continue,
            _ if dation.is_basic => format!("`{operation}` takes nothing but one `RST` after `BY`"),
            EntryKind::Position(..) => continue,
            _ => format!("`{operation}` takes only positions after `BY`, no formats or groups"),
        };
        errors.error(Code::MisplacedEntry, entry.span, text);
    }
}

fn check_convert(cx: &Context, errors: &mut ErrorStack, statement: &Statement, transfer: &Transfer) {
    let (string, name) = (cx.types.of(&transfer.partner), subject(&transfer.partner));
    let text = if !string.ty.is_string() && !string.ty.is_error() {
        format!("`CONVERT` needs a `CHAR` string, but {name} is `{}`", cx.show(&transfer.partner))
    } else if string.ty.is_string()
        && !transfer.operation.is_input()
        && (string.is_inv() || string.category == Category::Value)
    {
        format!("`CONVERT` cannot write to {name}, which is constant")
    } else {
        return;
    };
    errors.error(Code::InvalidConvert, statement.span, text);
}
