//! Each argument suits its parameter (5.5).

use super::conversion::{check_inv_is_kept, check_received, is_literal};
use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::syntax::ast::Expr;
use crate::syntax::subject;
use crate::types::{ParameterType, Passing, Type};

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    for (callee, procedure, arguments) in cx.index.exprs.iter().filter_map(|expr| cx.call(expr)) {
        for (index, (argument, parameter)) in arguments.iter().zip(&procedure.parameters).enumerate() {
            let place = || match &parameter.name {
                Some(name) => format!("the parameter `{name}` of {}", subject(callee)),
                None => format!("parameter {} of {}", index + 1, subject(callee)),
            };
            if !parameter.by_ident {
                check_received(cx, errors, &parameter.ty, argument, argument.span, &place);
            } else if let Some((fault, remedy)) = ident_fault(cx, parameter, argument) {
                let wanted = cx.types.show_with(&parameter.ty, parameter.is_inv);
                let text = format!("{} is `{wanted} IDENT`, but {} {fault}", place(), subject(argument));
                errors.error(Code::InvalidIdentArgument, argument.span, text).help(remedy);
            } else {
                let receiver = (&parameter.ty, Passing::Name { is_inv: parameter.is_inv });
                check_inv_is_kept(cx, errors, receiver, argument, argument.span, &place);
            }
        }
    }
}

/// What keeps `argument` from being passed by IDENT, and the remedy.
fn ident_fault(cx: &Context, parameter: &ParameterType, argument: &Expr) -> Option<(String, &'static str)> {
    let given = cx.types.of(argument);
    if given.ty.is_error() || parameter.ty.is_error() {
        return None;
    }
    let is_of_its_type = format!("is `{}`", cx.show(argument));
    if !(given.is_object() || parameter.is_inv && is_literal(argument)) {
        Some(("is not a variable".to_owned(), "store the value in a variable first"))
    } else if !cx.types.same(&parameter.ty, &given.ty) {
        let leads_to_it = matches!(&given.ty, Type::Ref(it) if cx.types.same(&it.target, &parameter.ty));
        let remedy = if leads_to_it {
            "pass the object with `CONT`"
        } else if is_literal(argument) && given.fixed().is_some() {
            "write the precision after the number, as in `5(31)`"
        } else {
            "`IDENT` needs an object of exactly that type"
        };
        Some((is_of_its_type, remedy))
    } else if given.is_inv() && !parameter.is_inv {
        Some(("is constant".to_owned(), "declare the parameter `INV`, or pass a variable"))
    } else {
        None
    }
}
