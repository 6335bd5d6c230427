//! Formats have usable parameters and suit their items (8.6).

use super::items::item_fault;
use crate::attributes::Context;
use crate::attributes::format_list::{Step, Unflattenable};
use crate::diagnostics::{Code, ErrorStack};
use crate::limits;
use crate::symbols::{SymbolId, SymbolKind};
use crate::syntax::ast::{Entry, EntryKind, Expr, Format, Statement, Transfer};
use crate::syntax::subject;
use crate::types::Type;
use rustc_hash::FxHashMap;
use std::ops::ControlFlow;

/// How many scalars of one statement are paired with their formats here; the rest is left to run time.
const MOST_PAIRS: usize = 1000;

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    cx.index.entries.iter().for_each(|entry| check_entry(cx, errors, entry));
    let mut is_open = FxHashMap::default();
    for (id, _) in cx.symbols.iter().filter(|(_, symbol)| symbol.kind == SymbolKind::Format) {
        check_circles(cx, errors, id, &mut is_open);
    }
    for (statement, transfer) in
        cx.index.transfers().filter(|(_, transfer)| transfer.operation.is_formatted())
    {
        match cx.flatten(&transfer.entries) {
            Ok(steps) => check_list(cx, errors, statement, transfer, &steps),
            Err(Unflattenable::TooLong) => {
                let text = format!(
                    "this list has more than {} entries once its formats are inserted",
                    limits::FORMAT_ENTRIES
                );
                errors.error(Code::InvalidRemoteFormat, statement.span, text);
            }
            Err(Unflattenable::Faulty) => {}
        }
    }
}

/// Reports a constant below `least`, and tells whether there was none.
pub fn check_least(cx: &Context, errors: &mut ErrorStack, operand: &Expr, least: i64, what: &str) -> bool {
    let too_small = cx.types.fixed(operand).filter(|value| *value < least);
    if let Some(value) = too_small {
        errors.error(
            Code::FormatOperand,
            operand.span,
            format!("{what} must be {least} or more, not {value}"),
        );
    }
    too_small.is_none()
}

fn check_entry(cx: &Context, errors: &mut ErrorStack, entry: &Entry) {
    entry.factor.iter().for_each(|factor| _ = check_least(cx, errors, factor, 1, "a repetition factor"));
    match &entry.kind {
        EntryKind::Format(_, operands) => {
            let limits = [(1, "a width"), (0, "the number of decimals"), (1, "the number of digits")];
            operands
                .iter()
                .zip(limits)
                .for_each(|(operand, (least, what))| _ = check_least(cx, errors, operand, least, what));
        }
        EntryKind::Reserved => {
            _ = errors.error(Code::InvalidFormat, entry.span, "the format `S` is reserved and not supported")
        }
        EntryKind::Remote(name) => {
            if let Some(symbol) =
                cx.symbols.of(name).filter(|it| !matches!(it.kind, SymbolKind::Format | SymbolKind::Unknown))
            {
                errors.error(
                    Code::InvalidRemoteFormat,
                    name.span,
                    format!("`{}` is {}, not a format", name.text, symbol.kind.description()),
                );
            }
        }
        EntryKind::Position(..) | EntryKind::Group(_) => {}
    }
}

fn check_circles(
    cx: &Context,
    errors: &mut ErrorStack,
    format: SymbolId,
    is_open: &mut FxHashMap<SymbolId, bool>,
) {
    let Some(definition) = cx.index.formats.get(&format).filter(|_| !is_open.contains_key(&format)) else {
        return;
    };
    is_open.insert(format, true);
    let mut waiting: Vec<&Entry> = definition.entries.iter().collect();
    while let Some(entry) = waiting.pop() {
        match &entry.kind {
            EntryKind::Group(inner) => waiting.extend(inner),
            EntryKind::Remote(name) => match cx.symbols.id_of(name) {
                Some(id) if is_open.get(&id) == Some(&true) => {
                    errors.error(
                        Code::InvalidRemoteFormat,
                        name.span,
                        format!("the format `{}` refers to itself", name.text),
                    );
                }
                Some(id) => check_circles(cx, errors, id, is_open),
                None => {}
            },
            _ => {}
        }
    }
    is_open.insert(format, false);
}

fn check_list(
    cx: &Context,
    errors: &mut ErrorStack,
    statement: &Statement,
    transfer: &Transfer,
    steps: &[Step],
) {
    let mut first_format = None;
    for step in steps {
        if let Step::Format(entry, format, operands) = step {
            first_format.get_or_insert(entry);
            if let Some(text) = parameter_fault(cx, *format, operands, transfer.operation.is_input()) {
                errors.error(Code::InvalidFormat, entry.span, text);
            }
        }
    }
    match (first_format, transfer.items.is_empty()) {
        (Some(format), true) if !transfer.operation.is_convert() => {
            errors.warning(Code::UselessTransfer, format.span, "this format has no item");
        }
        (None, false) if !steps.is_empty() => {
            errors
                .error(Code::MissingFormat, statement.span, "the list after `BY` has no format for the items")
                .help("`LIST` suits every item");
        }
        (Some(_), false) => check_pairs(cx, errors, transfer, steps),
        _ => {}
    }
}

fn parameter_fault(cx: &Context, format: Format, operands: &[Expr], is_input: bool) -> Option<String> {
    if operands.is_empty() {
        let is_for_bits = matches!(format, Format::B | Format::B2 | Format::B3 | Format::B4);
        return (is_for_bits && is_input).then(|| format!("`{format}` needs a width on input"));
    }
    let constant =
        |place: usize, least: i64| cx.types.fixed(&operands[place]).filter(|value| *value >= least);
    let decimals = if operands.len() > 1 { Some(constant(1, 0)?) } else { None };
    let digits = if operands.len() > 2 { constant(2, 1)? } else { decimals.unwrap_or(0).saturating_add(1) };
    if decimals.is_some_and(|decimals| digits <= decimals) {
        return Some(format!("`{format}` needs more digits than decimals"));
    }
    // `E(7,0,3)` prints `250E-02`, without a point.
    let point = i64::from(operands.len() < 3 || decimals != Some(0));
    let (base, extra) = match (format, decimals, is_input) {
        (Format::F, Some(decimals), _) => (decimals, 2),
        (Format::T, None, _) => (0, 7),
        (Format::T, Some(decimals), _) => (decimals, 8),
        (Format::D, _, true) => (0, 4),
        (Format::D, None, false) => (0, 5),
        (Format::D, Some(decimals), false) => (decimals, 6),
        (Format::E | Format::E3, _, true) => (digits, 1),
        (Format::E, _, false) => (digits, 4 + point),
        (Format::E3, _, false) => (digits, 5 + point),
        _ => return None,
    };
    let (width, least) = (constant(0, 1)?, base.saturating_add(extra));
    (width < least).then(|| format!("this `{format}` needs a width of {least} or more, not {width}"))
}

/// Appends the formats of one pass over `steps`. Breaks at a factor that is not constant, or when there are enough.
fn unroll<'a>(
    cx: &Context,
    mut steps: &[Step<'a>],
    formats: &mut Vec<(&'a Entry, Format)>,
) -> ControlFlow<()> {
    while let Some((step, rest)) = steps.split_first() {
        steps = rest;
        match *step {
            Step::Format(entry, format, _) => formats.push((entry, format)),
            Step::Position(..) => {}
            Step::Repeat { factor, length } => {
                let Some(factor @ 1..) = cx.types.fixed(factor) else { return ControlFlow::Break(()) };
                let start = formats.len();
                unroll(cx, &steps[..length], formats)?;
                let wanted = (formats.len() - start).saturating_mul(factor as usize - 1);
                (start..).take(wanted.min(MOST_PAIRS)).for_each(|place| formats.push(formats[place]));
                steps = &steps[length..];
            }
        }
        if formats.len() >= MOST_PAIRS {
            return ControlFlow::Break(());
        }
    }
    ControlFlow::Continue(())
}

fn check_pairs(cx: &Context, errors: &mut ErrorStack, transfer: &Transfer, steps: &[Step]) {
    let mut known = Vec::new();
    let pairs = if unroll(cx, steps, &mut known).is_continue() { MOST_PAIRS } else { known.len() };
    let mut formats = known.iter().cycle().take(pairs).enumerate();
    let _ = transfer.items.iter().try_for_each(|item| {
        let ty = cx.ty(item);
        if ty.is_error() || item_fault(cx, transfer, item).is_some() {
            return ControlFlow::Break(());
        }
        cx.types.for_each_slot(ty, &mut |scalar| {
            let Some((used, (entry, format))) = formats.next() else { return ControlFlow::Break(()) };
            let suitable = formats_for(scalar);
            if *format == Format::List || suitable.contains(format) || scalar.is_error() {
                return ControlFlow::Continue(());
            }
            let verb = if ty.is_simple() || ty.is_string() { "is" } else { "holds a" };
            let text = format!(
                "{} {verb} `{}` and does not suit the format `{format}`",
                subject(item),
                cx.types.show(scalar)
            );
            let note = match used < known.len() {
                true => "its format is this one",
                false => "the formats have run out, so the list starts again and gives it this one",
            };
            errors.error(Code::FormatMismatch, item.span, text).note(entry.span, note).help(format!(
                "the format for `{}` is `{}`",
                scalar.keyword(),
                suitable.first().unwrap_or(&Format::List)
            ));
            ControlFlow::Break(())
        })?;
        // Which format follows an array of unknown length is known only at run time.
        if matches!(ty, Type::Array(array) if array.bounds.is_none()) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
}

fn formats_for(scalar: &Type) -> &'static [Format] {
    match scalar {
        Type::Fixed(_) | Type::Float(_) => &[Format::F, Format::E, Format::E3],
        Type::Char(_) | Type::AnyChar => &[Format::A],
        Type::Bit(_) => &[Format::B, Format::B2, Format::B3, Format::B4],
        Type::Clock => &[Format::T],
        Type::Duration => &[Format::D],
        _ => &[],
    }
}
