//! The state of the type pass, and the ways in which a place can ask for an expression (4.2).

use super::*;
use crate::diagnostics::wording::{count, with_article};
use crate::diagnostics::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::ast::{ExprKind, Monadic, SizedKind};
use crate::syntax::subject;

/// The formats whose second operand is the number of decimals, as messages name them.
const FORMATS_WITH_DECIMALS: [&str; 5] = ["`F`", "`E`", "`E3`", "`T`", "`D`"];

/// The defaults that LENGTH sets (3.2).
#[derive(Clone, Debug)]
pub(super) struct Lengths {
    by_kind: [Type; 4],
    /// The precision of FLOAT literals, which in statements also follows a later LENGTH.
    pub float_literals: u8,
}

impl Lengths {
    pub fn get(&self, kind: SizedKind) -> Type {
        self.by_kind[kind as usize].clone()
    }

    pub fn set(&mut self, kind: SizedKind, ty: Type) {
        if let Type::Float(precision) = ty {
            self.float_literals = precision;
        }
        self.by_kind[kind as usize] = ty;
    }
}

pub(super) struct Typer<'a> {
    pub symbols: &'a SymbolTable,
    pub errors: &'a mut ErrorStack,
    pub types: Types,
    pub lengths: Lengths,
    /// The result type of the routine being typed.
    pub result: Option<Type>,
    /// Whether the type being resolved is the target of a reference, or a part of one.
    pub is_behind_reference: bool,
    /// The structures that hold the type being declared, and so are laid out after it.
    pub postponed: Vec<(StructId, Span)>,
}

impl<'a> Typer<'a> {
    pub fn new(symbols: &'a SymbolTable, errors: &'a mut ErrorStack) -> Self {
        let by_kind = [Type::Fixed(31), Type::Float(23), Type::Bit(1), Type::Char(1)];
        Typer {
            symbols,
            errors,
            types: Types::default(),
            lengths: Lengths { by_kind, float_literals: 23 },
            result: None,
            is_behind_reference: false,
            postponed: Vec::new(),
        }
    }

    pub fn run(mut self, module: &Module) -> Types {
        self.predefined_functions();
        self.declarations(&module.problem);
        self.types
    }

    pub fn error(&mut self, code: Code, span: Span, text: impl Into<String>) -> &mut Diagnostic {
        self.errors.error(code, span, text)
    }

    /// Reports an error, and gives the operand that says so.
    pub fn refuse(&mut self, code: Code, span: Span, text: impl Into<String>) -> Operand {
        self.error(code, span, text);
        Operand::value(Type::Error)
    }

    pub fn record(&mut self, expr: &Expr, operand: Operand) -> Operand {
        self.types.of_expr.insert(expr.id, operand.clone());
        operand
    }

    /// Types `expr` as it is written.
    pub fn written(&mut self, expr: &Expr) -> Operand {
        self.stepping(expr, |_, _| false)
    }

    /// Types `expr`, then takes implicit steps for as long as there is one and `goes_on` wants it.
    pub fn stepping(&mut self, expr: &Expr, goes_on: impl Fn(&Types, &Type) -> bool) -> Operand {
        let operand = self.expression(expr);
        self.step(expr, operand, goes_on)
    }

    pub fn step(
        &mut self,
        expr: &Expr,
        mut operand: Operand,
        goes_on: impl Fn(&Types, &Type) -> bool,
    ) -> Operand {
        let mut steps = Vec::new();
        while goes_on(&self.types, &operand.ty)
            && let Some(next) = operand.after_step()
        {
            steps.push(std::mem::replace(&mut operand, next));
        }
        if !steps.is_empty() {
            self.types.before_steps.insert(expr.id, steps);
        }
        self.record(expr, operand)
    }

    /// Types `expr` where a value is needed.
    pub fn value(&mut self, expr: &Expr) -> Operand {
        let operand = self.stepping(expr, |_, _| true);
        let Type::Proc(procedure) = &operand.ty else { return operand };
        let (name, span) = (subject(expr), expr.head().map_or(expr.span, |head| head.span));
        let refused = if procedure.result.is_none() {
            self.refuse(Code::ProcedureAsValue, span, format!("{name} returns nothing, so it has no value"))
        } else {
            self.refuse(
                Code::ArgumentCount,
                span,
                format!("{name} needs {}", count(procedure.parameters.len(), "argument")),
            )
        };
        self.record(expr, refused)
    }

    /// Types `expr` where a reference is needed: only calls that lead to one are made.
    pub fn reference(&mut self, expr: &Expr, target: Option<&Type>) -> Operand {
        self.stepping(expr, |types, ty| {
            let callee = if let Type::Ref(reference) = ty { &reference.target } else { ty };
            matches!(callee, Type::Proc(procedure) if matches!(procedure.result, Some(Type::Ref(_))))
                && target.is_none_or(|target| !types.same(target, callee))
        })
    }

    /// Types `expr` where it is assigned, passed by value or returned to something of type `receiver`.
    pub fn received(&mut self, expr: &Expr, receiver: &Type) -> Operand {
        self.types.receivers.insert(expr.id, receiver.clone());
        match receiver {
            Type::Ref(reference) => self.reference(expr, Some(&reference.target)),
            Type::Error => self.written(expr),
            _ => self.value(expr),
        }
    }

    /// Types `expr` as a value of the same kind as `wanted`. `user` names the place for a message.
    pub fn expect(&mut self, expr: &Expr, wanted: &Type, user: &str) -> Operand {
        let operand = if wanted.is_opaque() { self.stepping(expr, |_, _| true) } else { self.value(expr) };
        let suits = match wanted {
            Type::Bit(_) => self.types.same(wanted, &operand.ty),
            _ => wanted.keyword() == operand.ty.keyword() || operand.ty.is_error(),
        };
        if suits {
            return operand;
        }
        let name =
            if let Type::Bit(_) = wanted { self.types.show(wanted) } else { wanted.keyword().to_owned() };
        // A precision is beside the point where the kind is wrong.
        let given = match operand.ty {
            Type::Fixed(_) | Type::Float(_) => operand.ty.keyword().to_owned(),
            _ => self.types.show(&operand.ty),
        };
        let text = format!("{user} needs {}, but {} is `{given}`", with_article(&name), subject(expr));
        let number = match expr.kind {
            ExprKind::Literal(_) => Some(subject(expr).replace('`', "")).filter(|it| it != "this"),
            _ => None,
        };
        let error = self.error(Code::WrongOperandType, expr.span, text);
        match (wanted, &operand.ty) {
            (Type::Duration, Type::Fixed(_) | Type::Float(_)) => error.help(match number {
                Some(number) => format!("add a unit, as in `{number} SEC`"),
                None => "multiply by a unit, as in `n * 1 SEC`".to_owned(),
            }),
            (Type::Clock, Type::Fixed(_) | Type::Float(_)) => {
                error.help("a time of day is written like `12:30:00`")
            }
            (Type::Task, Type::Proc(_)) => error.help("a procedure is started by `CALL`"),
            (Type::Sema, Type::Bolt) => error.help("a `BOLT` takes `RESERVE`, `FREE`, `ENTER` and `LEAVE`"),
            (Type::Bolt, Type::Sema) => error.help("a `SEMA` takes `REQUEST` and `RELEASE`"),
            (_, Type::Array(array)) if array.element.keyword() == wanted.keyword() => {
                error.help("pick one element with an index")
            }
            (Type::Fixed(_), Type::Float(_)) if number.is_some() && FORMATS_WITH_DECIMALS.contains(&user) => {
                error.help("a comma stands between the width and the decimals, as in `F(6,2)`")
            }
            (Type::Duration, Type::Clock) => error.help("a time of day goes with `AT` and `UNTIL`"),
            (Type::Clock, Type::Duration) => error.help("a duration goes with `AFTER`, `ALL` and `DURING`"),
            (Type::Fixed(_), Type::Float(_)) => {
                error.help("apply `ROUND` or `ENTIER`; `//` divides without a fraction")
            }
            (Type::Bit(_), Type::Fixed(_)) => {
                error.help("compare it, as in `n /= 0`; true and false are `'1'B` and `'0'B`")
            }
            (Type::Bit(_), Type::Bit(_)) => {
                error.help("select one bit with `.BIT(i)`, or compare with `/= '0'B`")
            }
            _ => error,
        };
        self.record(expr, Operand::value(Type::Error))
    }

    pub fn expect_fixed(&mut self, expr: &Expr, user: &str) -> Operand {
        self.expect(expr, &Type::Fixed(63), user)
    }

    fn expression(&mut self, expr: &Expr) -> Operand {
        match &expr.kind {
            ExprKind::Literal(literal) => self.literal(expr.span, literal, false),
            ExprKind::Nil => Operand::value(Type::Nil),
            ExprKind::Name(name) => self.name(name),
            ExprKind::Apply { base, arguments } => {
                let applied = self.applied(base);
                self.apply(expr, base, applied, arguments)
            }
            ExprKind::Slice { array, indices, first, last } => {
                if self.slice(expr, array, indices, [first, last]).ty.is_error() {
                    return Operand::value(Type::Error);
                }
                self.refuse(
                    Code::InvalidSlice,
                    expr.span,
                    "a slice can only be an item of an input or output statement",
                )
            }
            ExprKind::Component { base, name } => self.component(base, name),
            ExprKind::Selection(selection) => self.selection(selection),
            ExprKind::Parenthesized(inner) => self.written(inner),
            ExprKind::Monadic { operator: Monadic::Cont, operand } => self.cont(expr, operand),
            ExprKind::Monadic { operator, operand } => self.monadic(expr, *operator, operand),
            ExprKind::Dyadic { operator, left, right, .. } => self.dyadic(expr, *operator, left, right),
            ExprKind::Try(semas) => {
                semas.iter().for_each(|sema| _ = self.expect(sema, &Type::Sema, "`TRY`"));
                Operand::value(Type::Bit(1))
            }
            ExprKind::Task(task) => {
                task.iter().for_each(|task| _ = self.expect(task, &Type::Task, "`TASK`"));
                Operand::object(Type::Task, false)
            }
            ExprKind::Prio(task) => {
                task.iter().for_each(|task| _ = self.expect(task, &Type::Task, "`PRIO`"));
                Operand::value(Type::Fixed(15))
            }
            ExprKind::SizeOf { operand, measure } => self.size_of(expr, operand, *measure),
            ExprKind::SizeOfType(ty) => {
                self.resolve(ty);
                Operand::value(Type::Fixed(31))
            }
            ExprKind::Error => Operand::value(Type::Error),
        }
    }
}
