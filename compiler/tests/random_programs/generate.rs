//! Makes random well-typed programs that are rich in edge values.

use crate::evaluate::{counter_precision, exact, fits};
use crate::program::Ty::{Bit, Char, Duration, Fixed, Float};
use crate::program::*;

const TYPES: [Ty; 20] = [
    Fixed(31),
    Fixed(31),
    Fixed(31),
    Fixed(7),
    Fixed(15),
    Fixed(20),
    Fixed(40),
    Fixed(63),
    Float(23),
    Float(23),
    Float(52),
    Float(52),
    Bit(1),
    Bit(5),
    Bit(16),
    Bit(27),
    Bit(64),
    Char(5),
    Char(40),
    Duration,
];

struct Generator {
    random: fastrand::Rng,
    variables: Vec<Variable>,
    /// The precisions of the control variables in scope.
    counters: Vec<u32>,
    labels: usize,
}

pub fn generate(seed: u64, procedures: usize) -> Program {
    let mut generator = Generator {
        random: fastrand::Rng::with_seed(seed),
        variables: Vec::new(),
        counters: Vec::new(),
        labels: 0,
    };
    for (number, ty) in TYPES.into_iter().chain(TYPES).enumerate() {
        let initial = Some(generator.value(ty)).filter(|_| number != 9);
        generator.variables.push(Variable {
            name: format!("v{number}"),
            ty,
            initial,
            is_local: number >= TYPES.len(),
        });
    }
    let procedures = (0..procedures).map(|_| generator.procedure()).collect();
    Program { variables: generator.variables, procedures }
}

fn plain(kind: Kind, ty: Ty) -> Expr {
    Expr { kind, ty, working: size(ty), constant: None }
}

fn size(ty: Ty) -> u32 {
    if let Fixed(size) | Float(size) | Bit(size) | Char(size) = ty { size } else { 0 }
}

fn float_for(precision: u32) -> Ty {
    Float(if precision <= 23 { 23 } else { 52 })
}

fn folded(expr: Expr, value: Option<i128>) -> Expr {
    let Some(value) = value.filter(|value| fits(*value, 63)) else { return expr };
    let working = (expr.working..).find(|precision| fits(value, *precision)).unwrap_or(63);
    Expr { working, constant: Some(value), ..expr }
}

fn monadic(operator: &'static str, operand: Expr, ty: Ty) -> Expr {
    plain(Kind::Monadic(operator, operand.into()), ty)
}

fn dyadic(operator: &'static str, left: Expr, right: Expr, ty: Ty) -> Expr {
    plain(Kind::Dyadic(operator, [left, right].into()), ty)
}

fn arithmetic(operator: &'static str, left: Expr, right: Expr) -> Expr {
    let by_left = |a: u32, b: u32| if operator == "**" { a } else { a.max(b) };
    let (ty, working) = (Fixed(by_left(size(left.ty), size(right.ty))), by_left(left.working, right.working));
    let value = left.constant.zip(right.constant).and_then(|(a, b)| exact(operator, a, b).ok());
    folded(Expr { working, ..dyadic(operator, left, right, ty) }, value)
}

fn whole(value: i128, precision: u32) -> Expr {
    Expr { constant: Some(value), ..plain(Kind::Literal(Value::Int(value)), Fixed(precision)) }
}

/// `value FIT` a precision, which is never a constant.
fn fitted(value: Expr, precision: u32) -> Expr {
    dyadic("FIT", value, whole(0, precision), Fixed(precision))
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn value(&mut self, ty: Ty) -> Value {
        match ty {
            Fixed(precision) => {
                let (most, any) = ((1 << precision) - 1, self.random.i128(-(1 << precision)..1 << precision));
                let small = self.random.i128(-9..10);
                Value::Int(self.pick(&[
                    0,
                    1,
                    -1,
                    2,
                    3,
                    small,
                    small,
                    small,
                    most,
                    -most - 1,
                    any,
                    any >> (precision / 2),
                ]))
            }
            Duration => Value::Int(self.pick(&[
                0,
                1,
                -1_500_000,
                3_600_000_000,
                987_654_321,
                i128::from(i64::MAX) / 2 + 1,
            ])),
            Float(precision) => {
                let (huge, any) =
                    (if precision == 23 { 3e38 } else { 1e308 }, self.random.f64() * 200.0 - 100.0);
                let value = self.pick(&[
                    0.0,
                    1.0,
                    -0.5,
                    2.5,
                    0.1,
                    any,
                    any,
                    any,
                    any,
                    huge,
                    1.0 / huge,
                    2147483648.0,
                ]);
                Value::Float(if precision == 23 { f64::from(value as f32) } else { value })
            }
            Bit(length) => Value::Bits((0..length).map(|_| self.random.bool()).collect()),
            Char(length) => Value::Chars((0..length).map(|_| self.pick(b"aaab  \x01\xE4")).collect()),
        }
    }

    fn variable(&mut self, suits: impl Fn(Ty) -> bool) -> Option<Expr> {
        let candidates: Vec<_> =
            (0..self.variables.len()).filter(|index| suits(self.variables[*index].ty)).collect();
        let index = self.random.choice(candidates)?;
        Some(plain(Kind::Variable(index, self.variables[index].name.clone()), self.variables[index].ty))
    }

    /// A variable or literal of the same kind as `ty`.
    fn leaf(&mut self, ty: Ty) -> Expr {
        let variable = self
            .variable(|other| std::mem::discriminant(&ty) == std::mem::discriminant(&other))
            .expect("each kind has variables");
        match (self.random.usize(..3), variable.ty) {
            (0, Fixed(_)) if !self.counters.is_empty() => {
                let depth = self.random.usize(..self.counters.len());
                plain(Kind::Counter(depth), Fixed(self.counters[depth]))
            }
            (1, ty) => match self.value(ty) {
                Value::Int(value) if ty != Duration => whole(value.abs().min((1 << size(ty)) - 1), size(ty)),
                value => plain(Kind::Literal(value), ty),
            },
            _ => variable,
        }
    }

    /// A FIXED(31) that is no constant and mostly lies from 1 to `most`.
    fn position(&mut self, most: u32, depth: u32) -> Expr {
        let value = self.fixed(depth.saturating_sub(1));
        let value = if self.random.usize(..6) == 0 {
            value
        } else {
            monadic_fixed("ABS", arithmetic("REM", value, whole(most.into(), 7)))
        };
        fitted(arithmetic("+", value, whole(1, 7)), 31)
    }

    fn element(&mut self, depth: u32) -> Expr {
        let indices = [self.position(2, depth), self.position(3, depth)];
        plain(Kind::Element(self.pick(&["table", "view"]), indices.into()), Fixed(31))
    }

    fn selection(&mut self, ty: Ty, depth: u32) -> Expr {
        let string = self
            .variable(|other| std::mem::discriminant(&ty) == std::mem::discriminant(&other))
            .expect("each kind has variables");
        let count = if ty == Char(1) { 1 } else { self.random.u32(1..=size(string.ty)) };
        let first = self.position(size(string.ty) - count + 1, depth);
        plain(Kind::Select([string, first].into()), if let Bit(_) = ty { Bit(count) } else { Char(count) })
    }

    fn fixed(&mut self, depth: u32) -> Expr {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(Fixed(0)) };
        match self.random.usize(..16) {
            0 => self.element(depth),
            1 => plain(Kind::Swap(fitted(self.fixed(depth), 31).into()), Fixed(31)),
            2 => monadic_fixed(self.pick(&["-", "ABS"]), self.fixed(depth)),
            3 => fitted(self.fixed(depth), self.pick(&[7, 20, 31, 63])),
            4 => monadic("SIGN", self.number(depth), Fixed(1)),
            5 => {
                let operand = self.float(depth);
                let precision = size(operand.ty);
                Expr {
                    working: if precision == 23 { 31 } else { 63 },
                    ..monadic(self.pick(&["ENTIER", "ROUND"]), operand, Fixed(precision))
                }
            }
            6 => match self.bits(depth) {
                bits @ Expr { ty: Bit(length @ ..64), .. } => monadic("TOFIXED", bits, Fixed(length)),
                _ => monadic("TOFIXED", self.selection(Char(1), depth), Fixed(7)),
            },
            7 => self.leaf(Fixed(0)),
            _ => match (
                self.pick(&["+", "+", "-", "-", "*", "//", "REM", "REM", "**"]),
                self.fixed(depth),
                self.fixed(depth),
            ) {
                ("//", left, right) if left.constant.is_some() && right.constant == Some(0) => left,
                (operator, left, right) => arithmetic(operator, left, right),
            },
        }
    }

    fn number(&mut self, depth: u32) -> Expr {
        if self.random.usize(..4) == 0 { self.fixed(depth) } else { self.float(depth) }
    }

    fn float(&mut self, depth: u32) -> Expr {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(Float(0)) };
        let (float, other) = (self.float(depth), self.number(depth));
        let (ty, joint) = (float.ty, float_for(size(float.ty).max(size(other.ty))));
        match self.random.usize(..14) {
            0 => monadic(self.pick(&["-", "ABS"]), float, ty),
            1 => monadic(
                if matches!(other.ty, Fixed(_)) { "TOFLOAT" } else { "SQRT" },
                other.clone(),
                float_for(size(other.ty)),
            ),
            2 => dyadic("**", float, arithmetic("REM", self.fixed(depth), whole(9, 7)), ty),
            3 => dyadic("FIT", float, plain(Kind::Literal(Value::Float(0.0)), Float(23)), Float(23)),
            4 => dyadic("/", self.duration(depth), self.duration(depth), Float(23)),
            5 => float,
            _ => {
                let operator = self.pick(&["+", "-", "*", if size(other.ty) > 52 { "*" } else { "/" }]);
                if self.random.bool() {
                    dyadic(operator, float, other, joint)
                } else {
                    dyadic(operator, other, float, joint)
                }
            }
        }
    }

    fn duration(&mut self, depth: u32) -> Expr {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(Duration) };
        let left = self.duration(depth);
        match self.random.usize(..4) {
            0 => monadic(self.pick(&["-", "ABS"]), left, Duration),
            1 => dyadic(self.pick(&["+", "-"]), left, self.duration(depth), Duration),
            _ => dyadic(self.pick(&["*", "/"]), left, self.number(depth), Duration),
        }
    }

    fn bits(&mut self, depth: u32) -> Expr {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(Bit(0)) };
        let (left, right) = (self.bits(depth), self.bits(depth));
        let (n, m) = (size(left.ty), size(right.ty));
        match self.random.usize(..8) {
            0 => monadic("NOT", left, Bit(n)),
            1 => self.selection(Bit(0), depth),
            2 => self.condition(depth),
            3 if n + m <= 64 => dyadic("CAT", left, right, Bit(n + m)),
            4 => {
                let operand = self.fixed(depth);
                monadic("TOBIT", operand.clone(), Bit(size(operand.ty)))
            }
            5 | 6 => dyadic(self.pick(&["SHIFT", "CSHIFT"]), left, self.fixed(depth), Bit(n)),
            _ => dyadic(self.pick(&["AND", "OR", "EXOR"]), left, right, Bit(n.max(m))),
        }
    }

    fn chars(&mut self, depth: u32) -> Expr {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(Char(0)) };
        let (left, right) = (self.chars(depth), self.chars(depth));
        match (self.random.usize(..5), size(left.ty) + size(right.ty)) {
            (0, _) => monadic("TOCHAR", self.fixed(depth), Char(1)),
            (1 | 2, length @ ..=40) => dyadic("CAT", left, right, Char(length)),
            (3, _) => left,
            _ => self.selection(Char(0), depth),
        }
    }

    fn condition(&mut self, depth: u32) -> Expr {
        let order = self.pick(&["==", "/=", "<", ">="]);
        match self.random.usize(..8) {
            0 if depth > 0 => monadic("NOT", self.condition(depth - 1), Bit(1)),
            1 | 2 if depth > 0 => dyadic(
                self.pick(&["AND", "OR", "EXOR"]),
                self.condition(depth - 1),
                self.condition(depth - 1),
                Bit(1),
            ),
            3 => dyadic(order, self.chars(depth), self.chars(depth), Bit(1)),
            4 => dyadic(self.pick(&["==", "/="]), self.bits(depth), self.bits(depth), Bit(1)),
            5 => dyadic(order, self.number(depth), self.number(depth), Bit(1)),
            _ => dyadic(order, self.fixed(depth), self.fixed(depth), Bit(1)),
        }
    }

    fn assignment(&mut self) -> Statement {
        let depth = self.random.u32(1..4);
        let value = match self.random.usize(..9) {
            0..4 => self.fixed(depth),
            4 | 5 => self.float(depth),
            6 => self.bits(depth),
            7 => self.chars(depth),
            _ => self.duration(depth),
        };
        let accepts = |target: Ty| match (target, value.ty) {
            (Float(p), Fixed(q)) => q <= p && value.working <= p,
            (target, source) => {
                std::mem::discriminant(&target) == std::mem::discriminant(&source)
                    && size(source) <= size(target)
            }
        };
        let variable = self.variable(accepts).expect("the widest variable of a kind accepts all its values");
        let part = match value.ty {
            Fixed(_) => self.element(1),
            ty @ (Bit(_) | Char(_)) => self.selection(ty, 1),
            _ => variable.clone(),
        };
        match &part.kind {
            Kind::Select(it) if accepts(part.ty) => Statement::Assign(part.clone(), value, it[0].clone()),
            Kind::Element(..) if accepts(part.ty) && self.random.usize(..4) == 0 => {
                Statement::Assign(part, value, self.element(0))
            }
            _ => Statement::Assign(variable.clone(), value, variable),
        }
    }

    fn innermost_counter(&self) -> Expr {
        plain(Kind::Counter(self.counters.len() - 1), Fixed(31))
    }

    /// An index that is linear in the innermost control variable, and now and then leaves the bounds.
    fn sample(&mut self) -> Expr {
        let counter = self.innermost_counter();
        let index = match self.random.usize(..8) {
            0 => arithmetic("-", whole(LAST_SAMPLE, 31), counter),
            1 | 2 => arithmetic(self.pick(&["+", "-"]), counter, whole(self.random.i128(1..4), 7)),
            3 => arithmetic(
                self.pick(&["+", "*"]),
                counter,
                self.variable(|ty| ty == Fixed(7)).expect("there are some"),
            ),
            _ => counter,
        };
        plain(Kind::Sample(self.pick(&["xs", "ys", "zs"]), index.into()), Float(52))
    }

    fn sample_arithmetic(&mut self, depth: u32) -> Expr {
        match (depth, self.random.usize(..6)) {
            (0, 0) => self.leaf(Float(0)),
            (0, _) => self.sample(),
            _ => {
                let (left, right) = (self.sample_arithmetic(depth - 1), self.sample_arithmetic(0));
                let ty = Float(size(left.ty).max(size(right.ty)));
                dyadic(self.pick(&["+", "+", "-", "*", "/"]), left, right, ty)
            }
        }
    }

    fn sweep(&mut self) -> Statement {
        let mut end = |near: i128| {
            fitted(arithmetic("+", arithmetic("REM", self.leaf(Fixed(0)), whole(5, 7)), whole(near, 31)), 31)
        };
        let (low, high, step) = (end(4), end(LAST_SAMPLE - 4), whole(self.pick(&[1, 1, 3]), 7));
        let header =
            if self.random.bool() { [low, step, high] } else { [high, monadic_fixed("-", step), low] };
        self.counters.push(31);
        let assignments = (0..self.pick(&[1, 1, 2])).map(|_| self.sweep_assignment()).collect();
        let [condition, exit] =
            [(); 2].map(|()| (self.random.usize(..4) == 0).then(|| self.sweep_condition()));
        self.counters.pop();
        Statement::Sweep(Sweep { header, condition, exit, assignments }.into())
    }

    fn sweep_assignment(&mut self) -> [Expr; 2] {
        let (value, variable) =
            (self.sample_arithmetic(2), self.variable(|ty| ty == Float(52)).expect("there are some"));
        match self.random.usize(..7) {
            0 | 1 => [self.sample(), value],
            2 => [variable, value],
            3 | 4 => [variable.clone(), dyadic(self.pick(&["+", "*", "/"]), variable, value, Float(52))],
            // This variable may be part of an index, too.
            _ => {
                let target = self.variable(|ty| matches!(ty, Fixed(7 | 31))).expect("there are some");
                let factor = self.variable(|ty| matches!(ty, Fixed(..=31))).expect("there are some");
                let term = arithmetic(self.pick(&["+", "*", "REM"]), self.innermost_counter(), factor);
                let sum = arithmetic(self.pick(&["+", "-"]), target.clone(), term);
                [target.clone(), fitted(sum, size(target.ty))]
            }
        }
    }

    fn sweep_condition(&mut self) -> Expr {
        let order = self.pick(&["==", "/=", "/=", "<", ">="]);
        match self.random.bool() {
            true => {
                dyadic(order, self.innermost_counter(), whole(self.random.i128(0..LAST_SAMPLE), 31), Bit(1))
            }
            false => dyadic(order, self.sample(), self.sample_arithmetic(0), Bit(1)),
        }
    }

    fn procedure(&mut self) -> Vec<Statement> {
        let mut body = self.block(4, 2);
        if self.random.bool() {
            body.insert(self.pick(&[0, 0, 0, 1, 2]), Statement::On);
        }
        body
    }

    fn block(&mut self, length: usize, nesting: u32) -> Vec<Statement> {
        (0..length).map(|_| self.statement(nesting)).collect()
    }

    fn statement(&mut self, nesting: u32) -> Statement {
        match self.random.usize(..10) {
            0 if nesting > 0 => {
                Statement::If(self.condition(1), self.block(1, nesting - 1), self.block(1, nesting - 1))
            }
            1 if nesting > 0 => {
                let depths = [self.random.u32(..2), self.random.u32(..2), self.random.u32(..2)];
                let header = depths.map(|depth| self.fixed(depth));
                self.counters.push(counter_precision(&header));
                let body = self.block(2, nesting - 1);
                self.counters.pop();
                Statement::Loop(header.into(), body)
            }
            2 | 3 => self.sweep(),
            4 if nesting > 0 && self.random.bool() => {
                Statement::Case(self.position(3, 1), (0..3).map(|_| self.block(1, nesting - 1)).collect())
            }
            4 if nesting > 0 => {
                self.labels += 1;
                let (label, condition, mut passed) =
                    (self.labels, self.condition(1), self.block(1, nesting - 1));
                passed.extend((self.counters.is_empty() && self.random.bool()).then_some(Statement::On));
                Statement::Skip(condition, label, passed)
            }
            _ => self.assignment(),
        }
    }
}

fn monadic_fixed(operator: &'static str, operand: Expr) -> Expr {
    let (ty, working) = (operand.ty, operand.working);
    let value = operand.constant.map(|value| if operator == "-" { -value } else { value.abs() });
    folded(Expr { working, ..monadic(operator, operand, ty) }, value)
}
