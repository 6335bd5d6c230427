//! Each position has what it needs of its dation or string (8.4, 8.7).

use super::assignment::{check_changeable, check_rst_variable};
use super::formats::check_least;
use super::transfers::suitable_dation;
use crate::attributes::Context;
use crate::attributes::format_list::Step;
use crate::diagnostics::{Code, ErrorStack};
use crate::syntax::ast::{Entry, EntryKind, Expr, Position};
use crate::types::{DationType, Type};

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    cx.index.entries.iter().for_each(|entry| check_operands(cx, errors, entry));
    for (statement, transfer) in cx.index.transfers() {
        let dation = suitable_dation(cx, transfer).filter(|dation| !dation.is_basic);
        let mut has_moved = false;
        for step in cx.flatten(&transfer.entries).unwrap_or_default() {
            let Step::Position(entry, position, operands) = step else { continue };
            if position == Position::Rst {
                operands.iter().for_each(|variable| check_rst_variable(cx, errors, variable, statement.span));
                continue;
            }
            let fault = match dation {
                Some(dation) => fault_on_dation(cx, dation, position, operands),
                None => fault_in_convert(position, operands).filter(|_| transfer.operation.is_convert()),
            };
            if let Some(fault) = fault {
                errors.error(Code::InvalidPosition, entry.span, format!("`{position}` {fault}"));
            } else if position == Position::Eof
                && dation.and_then(|it| it.access).is_some_and(|it| it.is_cyclic)
            {
                errors.warning(Code::UselessPosition, entry.span, "`EOF` has no use on a `CYCLIC` dation");
            } else if has_moved
                && !transfer.operation.is_formatted()
                && matches!(position, Position::Pos | Position::Line)
            {
                errors.warning(
                    Code::UselessPosition,
                    entry.span,
                    format!("`{position}` undoes the position before it"),
                );
            }
            has_moved = position != Position::Sop;
        }
    }
}

fn check_operands(cx: &Context, errors: &mut ErrorStack, entry: &Entry) {
    let EntryKind::Position(position, operands) = &entry.kind else { return };
    for operand in operands {
        match (position, cx.ty(operand)) {
            (Position::Pos | Position::Col | Position::Line, _) => {
                _ = check_least(cx, errors, operand, 1, "a position")
            }
            (Position::Sop, Type::Fixed(31) | Type::Error) => {
                _ = check_changeable(cx, errors, operand, entry.span)
            }
            (Position::Sop, _) => {
                errors.error(
                    Code::InvalidPosition,
                    entry.span,
                    format!("`SOP` needs `FIXED(31)` variables, not `{}`", cx.show(operand)),
                );
            }
            _ => {}
        }
    }
}

fn fault_on_dation(
    cx: &Context,
    dation: &DationType,
    position: Position,
    operands: &[Expr],
) -> Option<String> {
    let rank = match position {
        Position::Skip | Position::Line => 2,
        Position::Page => 3,
        _ => operands.len(),
    };
    let is_forward = dation.access.is_some_and(|access| !access.is_direct);
    let is_absolute = matches!(position, Position::Pos | Position::Col | Position::Line | Position::Sop);
    let first_distance =
        operands.iter().map(|operand| cx.types.fixed(operand)).find(|distance| *distance != Some(0));
    if is_absolute && is_forward {
        Some("needs a `DIRECT` dation".to_owned())
    } else if !dation.extents.is_empty() && dation.extents.len() < rank {
        Some(format!("needs a dation with {rank} dimensions, but this one has {}", dation.extents.len()))
    } else if is_forward && matches!(first_distance, Some(Some(..0))) {
        Some("cannot move backwards on a `FORWARD` dation".to_owned())
    } else {
        None
    }
}

fn fault_in_convert(position: Position, operands: &[Expr]) -> Option<String> {
    match position {
        Position::X | Position::Adv | Position::Pos | Position::Sop if operands.len() <= 1 => None,
        Position::Adv | Position::Pos | Position::Sop => {
            Some("takes one operand in `CONVERT`, whose string is one line".to_owned())
        }
        _ => Some("cannot be used in `CONVERT`, whose string is one line".to_owned()),
    }
}
