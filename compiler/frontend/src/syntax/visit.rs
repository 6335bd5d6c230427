//! The one walker over the syntax tree. A pass overrides the methods for the nodes that it cares about, and
//! calls the matching `walk_` function to go on below them. Children are visited in the order of the text.

use crate::syntax::ast::*;

/// A pass over the tree.
pub trait Visitor<'a>: Sized {
    fn visit_declaration(&mut self, declaration: &'a Declaration) {
        walk_declaration(self, declaration);
    }

    fn visit_body(&mut self, body: &'a Body) {
        walk_body(self, body);
    }

    fn visit_statement(&mut self, statement: &'a Statement) {
        walk_statement(self, statement);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        walk_expr(self, expr);
    }

    fn visit_typed(&mut self, typed: &'a Typed) {
        walk_typed(self, typed);
    }

    fn visit_type(&mut self, ty: &'a TypeExpr) {
        walk_type(self, ty);
    }

    fn visit_entry(&mut self, entry: &'a Entry) {
        walk_entry(self, entry);
    }
}

pub fn walk_module<'a>(visitor: &mut impl Visitor<'a>, module: &'a Module) {
    module.problem.iter().for_each(|declaration| visitor.visit_declaration(declaration));
}

pub fn walk_exprs<'a>(visitor: &mut impl Visitor<'a>, exprs: impl IntoIterator<Item = &'a Expr>) {
    exprs.into_iter().for_each(|expr| visitor.visit_expr(expr));
}

pub fn walk_statements<'a>(
    visitor: &mut impl Visitor<'a>,
    statements: impl IntoIterator<Item = &'a Statement>,
) {
    statements.into_iter().for_each(|statement| visitor.visit_statement(statement));
}

pub fn walk_declaration<'a>(visitor: &mut impl Visitor<'a>, declaration: &'a Declaration) {
    match declaration {
        Declaration::Length(length) => visitor.visit_expr(&length.parameter),
        Declaration::Type(definition) => visitor.visit_type(&definition.ty),
        Declaration::Object(object) | Declaration::Specification(object) => {
            visitor.visit_typed(&object.typed);
            walk_exprs(visitor, object.init.iter().chain(&object.preset).flatten().chain(&object.alias));
        }
        Declaration::Format(format) => format.entries.iter().for_each(|entry| visitor.visit_entry(entry)),
        Declaration::Routine(routine) => {
            match &routine.kind {
                RoutineKind::Procedure(signature) => walk_signature(visitor, signature),
                RoutineKind::Task { priority, .. } => walk_exprs(visitor, priority),
                RoutineKind::Error(_) => {}
            }
            visitor.visit_body(&routine.body);
        }
        Declaration::Cpp(_) | Declaration::Error(_) => {}
    }
}

pub fn walk_body<'a>(visitor: &mut impl Visitor<'a>, body: &'a Body) {
    body.declarations.iter().for_each(|declaration| visitor.visit_declaration(declaration));
    walk_statements(visitor, &body.statements);
}

pub fn walk_statement<'a>(visitor: &mut impl Visitor<'a>, statement: &'a Statement) {
    match &statement.kind {
        StatementKind::Assign { target, value } => walk_exprs(visitor, [target, value]),
        StatementKind::If(it) => {
            visitor.visit_expr(&it.condition);
            walk_statements(visitor, it.then.iter().chain(it.otherwise.iter().flatten()));
        }
        StatementKind::Case(case) => {
            visitor.visit_expr(&case.selector);
            for alternative in &case.alternatives {
                walk_ranges(visitor, &alternative.choices);
                walk_statements(visitor, &alternative.statements);
            }
            walk_statements(visitor, case.otherwise.iter().flatten());
        }
        StatementKind::Loop(it) => {
            walk_exprs(visitor, [&it.from, &it.by, &it.to, &it.condition].into_iter().flatten());
            visitor.visit_body(&it.block.body);
        }
        StatementKind::Block(block) => visitor.visit_body(&block.body),
        StatementKind::Call(operand) | StatementKind::Interrupt { operand, .. } => {
            visitor.visit_expr(operand)
        }
        StatementKind::Return(operand) | StatementKind::Induce(operand) => walk_exprs(visitor, operand),
        StatementKind::On(on) => {
            walk_exprs(visitor, std::iter::once(&on.signal).chain(&on.rst));
            walk_statements(visitor, &on.reaction);
        }
        StatementKind::Tasking(tasking) => {
            let Schedule { at, when, after, all, until, during } = &tasking.schedule;
            let operands = [at, when, after, all, until, during, &tasking.task, &tasking.priority];
            walk_exprs(visitor, operands.into_iter().flatten());
        }
        StatementKind::Synchronize { operands, .. } => walk_exprs(visitor, operands),
        StatementKind::OpenClose(it) => {
            visitor.visit_expr(&it.dation);
            for argument in &it.arguments {
                match argument {
                    OpenArgument::Idf(operand) | OpenArgument::Rst(operand) => visitor.visit_expr(operand),
                    OpenArgument::Mode(_) => {}
                }
            }
        }
        StatementKind::Transfer(transfer) => {
            walk_exprs(visitor, transfer.items.iter().chain([&transfer.partner]));
            transfer.entries.iter().for_each(|entry| visitor.visit_entry(entry));
        }
        StatementKind::Empty
        | StatementKind::Exit(_)
        | StatementKind::Goto(_)
        | StatementKind::Cpp(_)
        | StatementKind::Error => {}
    }
}

pub fn walk_expr<'a>(visitor: &mut impl Visitor<'a>, expr: &'a Expr) {
    match &expr.kind {
        ExprKind::Apply { base, arguments } => walk_exprs(visitor, std::iter::once(&**base).chain(arguments)),
        ExprKind::Slice { array, indices, first, last } => {
            walk_exprs(visitor, std::iter::once(&**array).chain(indices).chain([&**first, last]));
        }
        ExprKind::Selection(it) => walk_exprs(visitor, [&it.base, &it.first].into_iter().chain(&it.last)),
        ExprKind::Component { base: operand, .. }
        | ExprKind::Parenthesized(operand)
        | ExprKind::Monadic { operand, .. }
        | ExprKind::SizeOf { operand, .. } => visitor.visit_expr(operand),
        ExprKind::Dyadic { left, right, .. } => {
            visitor.visit_expr(left);
            visitor.visit_expr(right);
        }
        ExprKind::Try(operands) => walk_exprs(visitor, operands),
        ExprKind::Task(operand) | ExprKind::Prio(operand) => walk_exprs(visitor, operand.as_deref()),
        ExprKind::SizeOfType(ty) => visitor.visit_type(ty),
        ExprKind::Literal(_) | ExprKind::Nil | ExprKind::Name(_) | ExprKind::Error => {}
    }
}

pub fn walk_ranges<'a>(visitor: &mut impl Visitor<'a>, ranges: &'a [Range]) {
    walk_exprs(visitor, ranges.iter().flat_map(|range| range.lower.iter().chain([&range.upper])));
}

pub fn walk_typed<'a>(visitor: &mut impl Visitor<'a>, typed: &'a Typed) {
    if let Some(Dimensions { kind: DimensionsKind::Bounds(bounds), .. }) = &typed.dimensions {
        walk_ranges(visitor, bounds);
    }
    visitor.visit_type(&typed.ty);
}

pub fn walk_signature<'a>(visitor: &mut impl Visitor<'a>, signature: &'a Signature) {
    signature.parameters.iter().for_each(|parameter| visitor.visit_typed(&parameter.typed));
    signature.result.iter().for_each(|result| visitor.visit_type(result));
}

pub fn walk_type<'a>(visitor: &mut impl Visitor<'a>, ty: &'a TypeExpr) {
    match &ty.kind {
        TypeKind::Sized(_, parameter) => walk_exprs(visitor, parameter.as_deref()),
        TypeKind::Struct(components) => {
            components.iter().for_each(|component| visitor.visit_typed(component))
        }
        TypeKind::Ref(target) => visitor.visit_typed(target),
        TypeKind::Proc(signature) => walk_signature(visitor, signature),
        TypeKind::Dation(dation) => {
            if let DationClass::Typed(element) = &dation.class {
                visitor.visit_type(element);
            }
            for extent in dation.dim.iter().flat_map(|dim| &dim.extents) {
                if let Extent::Given(size) = extent {
                    visitor.visit_expr(size);
                }
            }
        }
        TypeKind::Clock
        | TypeKind::Duration
        | TypeKind::AnyChar
        | TypeKind::Named(_)
        | TypeKind::Task
        | TypeKind::Sema
        | TypeKind::Bolt
        | TypeKind::Interrupt
        | TypeKind::Signal => {}
    }
}

pub fn walk_entry<'a>(visitor: &mut impl Visitor<'a>, entry: &'a Entry) {
    walk_exprs(visitor, &entry.factor);
    match &entry.kind {
        EntryKind::Format(_, operands) | EntryKind::Position(_, operands) => walk_exprs(visitor, operands),
        EntryKind::Group(entries) => entries.iter().for_each(|inner| visitor.visit_entry(inner)),
        EntryKind::Remote(_) | EntryKind::Reserved => {}
    }
}
