//! Runs a model program by the rules of chapters 4 to 6, and shares no code with the compiler.

use crate::program::*;

const RANGE: i32 = 1201;
const BY_ZERO: i32 = 1202;
const DURATION_BY_ZERO: i32 = 1203;
const DURATION_RANGE: i32 = 1204;
const NAN: i32 = 1205;
const INF: i32 = 1206;
const DOMAIN: i32 = 1207;
const BIT_INDEX: i32 = 1208;
const CHAR_INDEX: i32 = 1210;
const INDEX: i32 = 1212;

const SAMPLES: usize = LAST_SAMPLE as usize + 1;

type Outcome<T = Value> = Result<T, i32>;

pub fn fits(value: i128, precision: u32) -> bool {
    (-(1 << precision)..1 << precision).contains(&value)
}

fn fixed(value: i128, precision: u32) -> Outcome {
    if fits(value, precision) { Ok(Value::Int(value)) } else { Err(RANGE) }
}

fn duration(value: i128) -> Outcome {
    fixed(value, 63).or(Err(DURATION_RANGE))
}

fn rounded(value: f64, precision: u32) -> f64 {
    if precision == 23 { f64::from(value as f32) } else { value }
}

/// Rounding the exact double result of `+ - * /` or a root of singles gives the right single.
fn float(value: f64, precision: u32) -> Outcome<f64> {
    match rounded(value, precision) {
        value if value.is_nan() => Err(NAN),
        value if value.is_infinite() => Err(INF),
        value => Ok(value),
    }
}

fn number(value: &Value, precision: u32) -> f64 {
    match value {
        Value::Int(whole) if precision == 23 => f64::from(*whole as f32),
        Value::Int(whole) => *whole as f64,
        Value::Float(value) => *value,
        _ => unreachable!(),
    }
}

fn padded<T: Clone>(items: &[T], length: u32, filler: T) -> Vec<T> {
    items.iter().cloned().chain(std::iter::repeat(filler)).take(length as usize).collect()
}

/// The exact result of a FIXED operation, as far as 128 bits hold it.
pub fn exact(operator: &str, a: i128, b: i128) -> Outcome<i128> {
    match operator {
        "+" => Ok(a + b),
        "-" => Ok(a - b),
        "*" => Ok(a * b),
        "//" => a.checked_div(b).ok_or(BY_ZERO),
        "REM" => a.checked_rem(b).ok_or(BY_ZERO),
        _ if b < 0 && a == 0 => Err(BY_ZERO),
        _ if a.abs() <= 1 => Ok(if b == 0 { 1 } else { a.pow(2 - (b & 1) as u32) }),
        _ if b < 0 => Ok(0),
        _ => u32::try_from(b).ok().and_then(|b| a.checked_pow(b)).ok_or(RANGE),
    }
}

fn monadic(operator: &str, value: Value, operand: Ty, result: &Expr) -> Outcome {
    match (operator, value, result.ty) {
        ("-", Value::Int(a), Ty::Duration) => duration(-a),
        ("ABS", Value::Int(a), Ty::Duration) => duration(a.abs()),
        ("-", Value::Int(a), _) => fixed(-a, result.working),
        ("ABS", Value::Int(a), _) => fixed(a.abs(), result.working),
        ("SIGN", Value::Int(a), _) => Ok(Value::Int(a.signum())),
        ("SIGN", Value::Float(x), _) => Ok(Value::Int(i128::from(x > 0.0) - i128::from(x < 0.0))),
        ("-", Value::Float(x), Ty::Float(p)) => float(-x, p).map(Value::Float),
        ("ABS", Value::Float(x), Ty::Float(p)) => float(x.abs(), p).map(Value::Float),
        ("SQRT", value, Ty::Float(p)) if number(&value, p) < 0.0 => Err(DOMAIN),
        ("SQRT", value, Ty::Float(p)) => float(number(&value, p).sqrt(), p).map(Value::Float),
        ("TOFLOAT", value, Ty::Float(p)) => Ok(Value::Float(number(&value, p))),
        (_, Value::Float(x), _) if x.is_nan() => Err(NAN),
        ("ENTIER", Value::Float(x), _) => fixed(x.floor() as i128, result.working),
        ("ROUND", Value::Float(x), _) => fixed(x.round() as i128, result.working),
        ("NOT", Value::Bits(bits), _) => Ok(Value::Bits(bits.iter().map(|bit| !bit).collect())),
        ("TOFIXED", Value::Bits(bits), _) => {
            Ok(Value::Int(bits.iter().fold(0, |sum, bit| 2 * sum + i128::from(*bit))))
        }
        ("TOFIXED", Value::Chars(bytes), _) => Ok(Value::Int((bytes[0] as i8).into())),
        ("TOBIT", Value::Int(a), Ty::Bit(n)) if a >= 0 && fits(a, n) => {
            Ok(Value::Bits((0..n).rev().map(|at| a >> at & 1 == 1).collect()))
        }
        ("TOCHAR", Value::Int(a), _) if fits(a, 7) => Ok(Value::Chars(vec![a as u8])),
        ("TOBIT" | "TOCHAR", ..) => Err(RANGE),
        _ => unreachable!("{operator} of {operand}"),
    }
}

fn compare(operator: &str, [a, b]: [Value; 2], types: [Ty; 2]) -> bool {
    let signed = |bytes: &[u8]| padded(bytes, 200, b' ').iter().map(|byte| *byte as i8).collect::<Vec<_>>();
    let order = match (&a, &b, types) {
        (Value::Int(a), Value::Int(b), _) => a.partial_cmp(b),
        (Value::Bits(a), Value::Bits(b), _) => padded(a, 64, false).partial_cmp(&padded(b, 64, false)),
        (Value::Chars(a), Value::Chars(b), _) => signed(a).partial_cmp(&signed(b)),
        (_, _, [Ty::Float(p), _] | [_, Ty::Float(p)]) => number(&a, p).partial_cmp(&number(&b, p)),
        _ => unreachable!(),
    };
    match operator {
        "==" => order.is_some_and(|it| it.is_eq()),
        "/=" => !order.is_some_and(|it| it.is_eq()),
        "<" => order.is_some_and(|it| it.is_lt()),
        _ => order.is_some_and(|it| it.is_ge()),
    }
}

fn float_dyadic(operator: &str, [a, b]: [Value; 2], types: [Ty; 2], precision: u32) -> Outcome<f64> {
    let p = match (operator, types) {
        ("+" | "-" | "*", [Ty::Fixed(_), Ty::Float(p)] | [Ty::Float(p), Ty::Fixed(_)]) => p,
        _ => precision,
    };
    let (x, y) = (number(&a, p), number(&b, p));
    match (operator, b) {
        ("+", _) => float(x + y, p),
        ("-", _) => float(x - y, p),
        ("*", _) => float(x * y, p),
        ("/", Value::Int(0)) if types[0] == Ty::Duration => Err(DURATION_BY_ZERO),
        ("/", _) => float(x / y, p),
        ("FIT", _) => float(x, p),
        (_, Value::Int(exponent)) => {
            let (mut result, mut base) = (1.0, if exponent < 0 { float(1.0 / x, p)? } else { x });
            for place in (0..64).take_while(|place| exponent.abs() >> place != 0) {
                base = if place > 0 { float(base * base, p)? } else { base };
                result = if exponent.abs() >> place & 1 == 1 { float(result * base, p)? } else { result };
            }
            Ok(result)
        }
        _ => unreachable!(),
    }
}

fn dyadic(operator: &str, values: [Value; 2], types: [Ty; 2], result: &Expr) -> Outcome {
    let cut = |micro: f64| if micro.is_nan() { Err(NAN) } else { duration(micro.trunc() as i128) };
    match (operator, result.ty, values) {
        ("==" | "/=" | "<" | ">=", _, values) => Ok(Value::Bits(vec![compare(operator, values, types)])),
        (_, Ty::Float(precision), values) => {
            float_dyadic(operator, values, types, precision).map(Value::Float)
        }
        ("/", Ty::Duration, [_, b]) if number(&b, 52) == 0.0 => Err(DURATION_BY_ZERO),
        ("/", Ty::Duration, [Value::Int(a), Value::Int(b)]) => duration(a / b),
        (_, Ty::Duration, [Value::Int(a), Value::Int(b)]) => duration(exact(operator, a, b)?),
        ("*", Ty::Duration, [a, b]) => cut(number(&a, 52) * number(&b, 52)),
        (_, Ty::Duration, [a, Value::Float(y)]) if let Ty::Float(p) = types[1] => {
            cut(rounded(number(&a, p) / y, p))
        }
        ("FIT", _, [Value::Int(a), _]) => fixed(a, result.working),
        (_, _, [Value::Int(a), Value::Int(b)]) => fixed(exact(operator, a, b)?, result.working),
        ("CAT", _, [Value::Chars(a), Value::Chars(b)]) => Ok(Value::Chars([a, b].concat())),
        ("CAT", _, [Value::Bits(a), Value::Bits(b)]) => Ok(Value::Bits([a, b].concat())),
        (_, Ty::Bit(n), [Value::Bits(bits), Value::Int(count)]) => {
            let source =
                |at: i128| if operator == "CSHIFT" { (at + count).rem_euclid(n.into()) } else { at + count };
            let bit = |at: u32| {
                usize::try_from(source(at.into())).ok().and_then(|at| bits.get(at)).is_some_and(|bit| *bit)
            };
            Ok(Value::Bits((0..n).map(bit).collect()))
        }
        (_, Ty::Bit(n), [Value::Bits(a), Value::Bits(b)]) => {
            let join = |(a, b): (bool, bool)| {
                if operator == "AND" {
                    a & b
                } else if operator == "OR" {
                    a | b
                } else {
                    a ^ b
                }
            };
            Ok(Value::Bits(padded(&a, n, false).into_iter().zip(padded(&b, n, false)).map(join).collect()))
        }
        _ => unreachable!("{operator} of {types:?}"),
    }
}

/// `value` as a variable of type `ty` holds it.
fn received(value: Value, ty: Ty) -> Outcome {
    Ok(match (value, ty) {
        (Value::Int(whole), Ty::Fixed(precision)) => return fixed(whole, precision),
        (value, Ty::Float(precision)) => Value::Float(number(&value, precision)),
        (Value::Bits(bits), Ty::Bit(length)) => Value::Bits(padded(&bits, length, false)),
        (Value::Chars(bytes), Ty::Char(length)) => Value::Chars(padded(&bytes, length, b' ')),
        (value, _) => value,
    })
}

struct Machine {
    variables: Vec<Value>,
    table: [i128; 12],
    /// `xs`, then `ys`.
    samples: Vec<f64>,
    counters: Vec<i128>,
    code: i32,
    resumes: bool,
    lines: Vec<String>,
}

/// The lines that `program` prints, each with single blanks between its words.
pub fn run(program: &Program) -> Vec<String> {
    let initial = |it: &Variable| it.initial.clone().unwrap_or(Value::Float(f64::NAN));
    let variables = program.variables.iter().map(initial).collect();
    let samples = [1.5, -2.0, 1e300].into_iter().chain(std::iter::repeat(0.25)).take(2 * SAMPLES).collect();
    let mut machine = Machine {
        variables,
        table: [0; 12],
        samples,
        counters: Vec::new(),
        code: 0,
        resumes: false,
        lines: Vec::new(),
    };
    for (number, procedure) in program.procedures.iter().enumerate() {
        for (value, variable) in
            machine.variables.iter_mut().zip(&program.variables).filter(|(_, it)| it.is_local)
        {
            *value = initial(variable);
        }
        machine.resumes = false;
        machine.counters.clear();
        if let Err(signal) = machine.block(procedure) {
            machine.code = signal;
        }
        machine.print(Value::Int(number as i128), Ty::Fixed(63));
        let (xs, ys) = machine.samples.split_at(SAMPLES);
        let sum = xs.iter().zip(ys).fold(0.0, |sum, (x, y)| sum + x / 1024.0 - y / 2048.0);
        machine.print(Value::Float(sum), Ty::Float(52));
    }
    machine.lines
}

impl Machine {
    fn print(&mut self, value: Value, ty: Ty) {
        let code = std::mem::take(&mut self.code);
        self.lines.push(match value {
            Value::Int(micro) if ty == Ty::Duration => {
                let (sign, seconds) = (if micro < 0 { "-" } else { "" }, micro.abs() / 1_000_000);
                format!(
                    "{code} {sign}{} HRS {:02} MIN {:02}.{:06} SEC",
                    seconds / 3600,
                    seconds / 60 % 60,
                    seconds % 60,
                    micro.abs() % 1_000_000
                )
            }
            Value::Int(whole) => format!("{code} {whole}"),
            Value::Float(value) if value.is_nan() => format!("{code} 0"),
            Value::Float(value) => format!("{code} {:E}", value + 0.0),
            Value::Bits(bits) => format!(
                "{code} {}",
                padded(&bits, 64, false).iter().map(|bit| u8::from(*bit).to_string()).collect::<String>()
            ),
            Value::Chars(bytes) => {
                padded(&bytes, 40, b' ').iter().map(|byte| format!("{} ", *byte as i8)).collect::<String>()
                    + &format!("{code} 0")
            }
        });
    }

    fn whole(&mut self, expr: &Expr) -> Outcome<i128> {
        let Value::Int(whole) = self.value(expr)? else { unreachable!() };
        Ok(whole)
    }

    fn element(&mut self, indices: &[Expr; 2]) -> Outcome<usize> {
        indices.iter().zip(BOUNDS).try_fold(0, |place, (index, (lower, upper))| {
            let index = self.whole(index)?;
            if (lower..=upper).contains(&index) {
                Ok(place * 3 + (index - lower) as usize)
            } else {
                Err(INDEX)
            }
        })
    }

    fn sample(&mut self, array: &str, index: &Expr) -> Outcome<usize> {
        let index = usize::try_from(self.whole(index)?).ok().filter(|index| *index < SAMPLES).ok_or(INDEX)?;
        Ok(if array == "ys" { SAMPLES + index } else { index })
    }

    fn selected(&mut self, [string, first]: &[Expr; 2], ty: Ty) -> Outcome<std::ops::Range<usize>> {
        let (count, length, signal) = match (ty, string.ty) {
            (Ty::Bit(count), Ty::Bit(length)) => (count, length, BIT_INDEX),
            (Ty::Char(count), Ty::Char(length)) => (count, length, CHAR_INDEX),
            _ => unreachable!(),
        };
        let start = self.whole(first)? - 1;
        if start >= 0 && start + i128::from(count) <= length.into() {
            Ok(start as usize..start as usize + count as usize)
        } else {
            Err(signal)
        }
    }

    fn value(&mut self, expr: &Expr) -> Outcome {
        match &expr.kind {
            Kind::Literal(value) => Ok(value.clone()),
            Kind::Variable(index, _) => Ok(self.variables[*index].clone()),
            Kind::Counter(depth) => Ok(Value::Int(self.counters[*depth])),
            Kind::Element(_, indices) => self.element(indices).map(|place| Value::Int(self.table[place])),
            Kind::Sample(array, index) => {
                self.sample(array, index).map(|place| Value::Float(self.samples[place]))
            }
            Kind::Swap(operand) => {
                let value = received(self.value(operand)?, Ty::Fixed(31))?;
                Ok(std::mem::replace(&mut self.variables[0], value))
            }
            Kind::Monadic(operator, operand) => monadic(operator, self.value(operand)?, operand.ty, expr),
            Kind::Dyadic(operator, it) => {
                dyadic(operator, [self.value(&it[0])?, self.value(&it[1])?], [it[0].ty, it[1].ty], expr)
            }
            Kind::Select(it) => Ok(match (self.value(&it[0])?, self.selected(it, expr.ty)?) {
                (Value::Bits(bits), range) => Value::Bits(bits[range].to_vec()),
                (Value::Chars(bytes), range) => Value::Chars(bytes[range].to_vec()),
                _ => unreachable!(),
            }),
        }
    }

    fn assign(&mut self, target: &Expr, value: &Expr) -> Outcome<()> {
        match &target.kind {
            Kind::Variable(index, _) => self.variables[*index] = received(self.value(value)?, target.ty)?,
            Kind::Element(_, indices) => {
                let place = self.element(indices)?;
                let Value::Int(whole) = received(self.value(value)?, target.ty)? else { unreachable!() };
                self.table[place] = whole;
            }
            Kind::Sample(array, index) => {
                let place = self.sample(array, index)?;
                self.samples[place] = number(&self.value(value)?, 52);
            }
            Kind::Select(it) => {
                let (range, Kind::Variable(index, _)) = (self.selected(it, target.ty)?, &it[0].kind) else {
                    unreachable!()
                };
                match (received(self.value(value)?, target.ty)?, &mut self.variables[*index]) {
                    (Value::Bits(part), Value::Bits(bits)) => bits[range].copy_from_slice(&part),
                    (Value::Chars(part), Value::Chars(bytes)) => bytes[range].copy_from_slice(&part),
                    _ => unreachable!(),
                }
            }
            _ => unreachable!(),
        }
        Ok(())
    }

    /// Lets the procedure's own handler take a failure, if it has one.
    fn handle(&mut self, outcome: Outcome<()>) -> Outcome<()> {
        match outcome {
            Err(signal) if self.resumes => {
                self.code = signal;
                Ok(())
            }
            other => other,
        }
    }

    fn block(&mut self, statements: &[Statement]) -> Outcome<()> {
        statements.iter().try_for_each(|statement| {
            let outcome = self.statement(statement);
            self.handle(outcome)
        })
    }

    fn statement(&mut self, statement: &Statement) -> Outcome<()> {
        match statement {
            Statement::Assign(target, value, shown) => {
                let outcome = self.assign(target, value);
                self.handle(outcome)?;
                self.value(shown).map(|value| self.print(value, shown.ty))
            }
            Statement::If(condition, then, otherwise) => {
                let holds = self.holds(condition)?;
                self.block(if holds { then } else { otherwise })
            }
            Statement::Case(selector, branches) => {
                let chosen = usize::try_from(self.whole(selector)? - 1).unwrap_or(usize::MAX);
                self.block(&branches[chosen.min(branches.len() - 1)])
            }
            Statement::Skip(condition, _, statements) => {
                if self.jumps(condition)? {
                    Ok(())
                } else {
                    self.block(statements)
                }
            }
            Statement::On => {
                (self.resumes, self.code) = (true, 0);
                Ok(())
            }
            Statement::Loop(header, body) => {
                self.repeat(header, MOST_PASSES, |machine| machine.block(body).map(|()| true))
            }
            Statement::Sweep(sweep) => {
                let outcome = self.repeat(&sweep.header, usize::MAX, |machine| machine.pass(sweep));
                self.handle(outcome)?;
                sweep.shown().try_for_each(|shown| self.value(shown).map(|value| self.print(value, shown.ty)))
            }
        }
    }

    fn holds(&mut self, condition: &Expr) -> Outcome<bool> {
        Ok(self.value(condition)? == Value::Bits(vec![true]))
    }

    /// Runs an IF whose branch is a jump, and tells whether that is taken.
    fn jumps(&mut self, condition: &Expr) -> Outcome<bool> {
        self.holds(condition).or_else(|signal| self.handle(Err(signal)).map(|()| false))
    }

    /// Tells whether the loop goes on.
    fn pass(&mut self, sweep: &Sweep) -> Outcome<bool> {
        if !sweep.condition.as_ref().map_or(Ok(true), |condition| self.holds(condition))?
            || sweep.exit.as_ref().map_or(Ok(false), |condition| self.jumps(condition))?
        {
            return Ok(false);
        }
        for [target, value] in &sweep.assignments {
            let outcome = self.assign(target, value);
            self.handle(outcome)?;
        }
        Ok(true)
    }

    fn repeat(
        &mut self,
        header: &[Expr; 3],
        most: usize,
        body: impl Fn(&mut Self) -> Outcome<bool>,
    ) -> Outcome<()> {
        let (from, by, to) = (self.whole(&header[0])?, self.whole(&header[1])?, self.whole(&header[2])?);
        let counters = (0..).map(|pass| from + pass * by).take(most);
        for counter in counters.take_while(|counter| by > 0 && *counter <= to || by < 0 && *counter >= to) {
            fixed(counter, counter_precision(header))?;
            self.counters.push(counter);
            let goes_on = body(self);
            self.counters.pop();
            if !goes_on? {
                break;
            }
        }
        Ok(())
    }
}

pub fn counter_precision(header: &[Expr; 3]) -> u32 {
    header.iter().map(|it| if let Ty::Fixed(precision) = it.ty { precision } else { 0 }).fold(31, u32::max)
}
