//! A small model of PEARL programs, and their text.

use std::fmt::{self, Display, Write};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ty {
    Fixed(u32),
    Float(u32),
    Bit(u32),
    Char(u32),
    Duration,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Int(i128),
    Float(f64),
    Bits(Vec<bool>),
    Chars(Vec<u8>),
}

pub struct Variable {
    pub name: String,
    pub ty: Ty,
    /// `None` for a FLOAT without INIT.
    pub initial: Option<Value>,
    pub is_local: bool,
}

/// The bounds of `table`, which procedures also get as their parameter `view`.
pub const BOUNDS: [(i128, i128); 2] = [(-1, 2), (1, 3)];

/// The upper bound of the FLOAT(52) arrays `xs` and `ys`, which start at 0.
pub const LAST_SAMPLE: i128 = 399;

/// An expression with its nominal type and, for FIXED, its working precision and constant value (4.3).
#[derive(Clone)]
pub struct Expr {
    pub kind: Kind,
    pub ty: Ty,
    pub working: u32,
    pub constant: Option<i128>,
}

#[derive(Clone)]
pub enum Kind {
    Literal(Value),
    Variable(usize, String),
    /// The control variable of the loop at this depth.
    Counter(usize),
    Element(&'static str, Box<[Expr; 2]>),
    /// An element of `xs`, of `ys`, or of the parameter `zs`, which is `xs`.
    Sample(&'static str, Box<Expr>),
    /// `swap(e)` stores `e` in the first variable and gives its old value.
    Swap(Box<Expr>),
    Monadic(&'static str, Box<Expr>),
    Dyadic(&'static str, Box<[Expr; 2]>),
    /// As many bits or characters as the type says, from a position on.
    Select(Box<[Expr; 2]>),
}

pub enum Statement {
    /// Assigns, then prints the value of the third expression.
    Assign(Expr, Expr, Expr),
    If(Expr, Vec<Statement>, Vec<Statement>),
    /// FROM, BY and TO. It is left after [`MOST_PASSES`].
    Loop(Box<[Expr; 3]>, Vec<Statement>),
    Sweep(Box<Sweep>),
    /// The branches for 1, 2 and so on; the last is OUT.
    Case(Expr, Vec<Vec<Statement>>),
    /// A GOTO passes the statements by if the condition holds. The number is that of its label.
    Skip(Expr, usize, Vec<Statement>),
    /// An ON without a reaction. Before one has run, a signal ends the procedure.
    On,
}

/// A long loop that only computes, which is what gets fewer polls and a faster version.
pub struct Sweep {
    /// FROM, BY and TO.
    pub header: [Expr; 3],
    /// That of WHILE.
    pub condition: Option<Expr>,
    /// The loop is left by EXIT, at the start of a pass, if this holds.
    pub exit: Option<Expr>,
    /// Targets and values.
    pub assignments: Vec<[Expr; 2]>,
}

impl Sweep {
    /// The variables that are shown after the loop.
    pub fn shown(&self) -> impl Iterator<Item = &Expr> {
        self.assignments.iter().map(|[target, _]| target).filter(|it| matches!(it.kind, Kind::Variable(..)))
    }
}

pub const MOST_PASSES: usize = 4;

pub struct Program {
    pub variables: Vec<Variable>,
    pub procedures: Vec<Vec<Statement>>,
}

impl Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_uppercase())
    }
}

fn literal(value: &Value, ty: Ty) -> String {
    match (value, ty) {
        (Value::Int(micro), Ty::Duration) => {
            format!(
                "{}{}.{:06} SEC",
                if *micro < 0 { "-" } else { "" },
                micro.abs() / 1_000_000,
                micro.abs() % 1_000_000
            )
        }
        (Value::Int(number), _) if *number == i128::from(i64::MIN) => format!("{} - 1", number + 1),
        (Value::Int(number), _) => number.to_string(),
        (Value::Float(number), Ty::Float(precision)) => format!("{number:E}({precision})"),
        (Value::Bits(bits), _) => {
            format!("'{}'B", bits.iter().map(|bit| if *bit { '1' } else { '0' }).collect::<String>())
        }
        (Value::Chars(bytes), _) => {
            format!("''\\{}\\''", bytes.iter().map(|byte| format!("{byte:02X}")).collect::<String>())
        }
        (Value::Float(_), _) => unreachable!(),
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.kind, self.ty) {
            (Kind::Literal(value), Ty::Fixed(precision)) => {
                write!(f, "{}({precision})", literal(value, self.ty))
            }
            (Kind::Literal(value), _) => write!(f, "({})", literal(value, self.ty)),
            (Kind::Variable(_, name), _) => f.write_str(name),
            (Kind::Counter(depth), _) => write!(f, "i{depth}"),
            (Kind::Element(array, at), _) => write!(f, "{array}({}, {})", at[0], at[1]),
            (Kind::Sample(array, index), _) => write!(f, "{array}({index})"),
            (Kind::Swap(operand), _) => write!(f, "swap({operand})"),
            (Kind::Monadic(operator, operand), _) => write!(f, "({operator} {operand})"),
            (Kind::Dyadic(operator, operands), _) => {
                write!(f, "({} {operator} {})", operands[0], operands[1])
            }
            (Kind::Select(it), Ty::Bit(count)) => write!(f, "{}.BIT({1}:{1} + {2})", it[0], it[1], count - 1),
            (Kind::Select(it), Ty::Char(count)) => {
                write!(f, "{}.CHAR({1}:{1} + {2})", it[0], it[1], count - 1)
            }
            (Kind::Select(_), _) => unreachable!(),
        }
    }
}

/// The statement that prints `shown`.
fn printing(shown: &Expr) -> String {
    format!("{}({shown});", shown.ty.to_string().split('(').next().unwrap_or_default().to_lowercase())
}

fn write_block(out: &mut String, statements: &[Statement], depth: usize) -> fmt::Result {
    for statement in statements {
        match statement {
            Statement::Assign(target, value, shown) => {
                writeln!(out, "{target} := {value}; {}", printing(shown))?
            }
            Statement::If(condition, then, otherwise) => {
                writeln!(out, "IF {condition} THEN")?;
                write_block(out, then, depth)?;
                writeln!(out, "ELSE")?;
                write_block(out, otherwise, depth)?;
                writeln!(out, "FIN;")?;
            }
            Statement::Case(selector, branches) => {
                writeln!(out, "CASE {selector}")?;
                for (place, branch) in branches.iter().enumerate() {
                    writeln!(out, "{}", if place + 1 < branches.len() { "ALT" } else { "OUT" })?;
                    write_block(out, branch, depth)?;
                }
                writeln!(out, "FIN;")?;
            }
            Statement::Skip(condition, label, statements) => {
                writeln!(out, "IF {condition} THEN GOTO l{label}; FIN;")?;
                write_block(out, statements, depth)?;
                writeln!(out, "l{label}: ;")?;
            }
            Statement::On => writeln!(out, "ON any RST(code);")?,
            Statement::Sweep(sweep) => {
                let [from, by, to] = &sweep.header;
                write!(out, "FOR i{depth} FROM {from} BY {by} TO {to} ")?;
                sweep.condition.iter().try_for_each(|condition| write!(out, "WHILE {condition} "))?;
                writeln!(out, "REPEAT")?;
                sweep
                    .exit
                    .iter()
                    .try_for_each(|condition| writeln!(out, "IF {condition} THEN EXIT; FIN;"))?;
                sweep
                    .assignments
                    .iter()
                    .try_for_each(|[target, value]| writeln!(out, "{target} := {value};"))?;
                writeln!(out, "END;")?;
                sweep.shown().try_for_each(|target| writeln!(out, "{}", printing(target)))?;
            }
            Statement::Loop(header, body) => {
                writeln!(
                    out,
                    "n{depth} := 0; FOR i{depth} FROM {} BY {} TO {} REPEAT",
                    header[0], header[1], header[2]
                )?;
                write_block(out, body, depth + 1)?;
                writeln!(out, "n{depth} := n{depth} + 1; IF n{depth} == {MOST_PASSES} THEN EXIT; FIN; END;")?;
            }
        }
    }
    Ok(())
}

const HEAD: &str = "MODULE(random); SYSTEM; stdout: StdOut; any: AnySignal; PROBLEM;
SPC stdout DATION OUT SYSTEM ALPHIC, any SIGNAL;
DCL out DATION OUT ALPHIC DIM(*,200) CREATED(stdout), code FIXED, table(-1:2, 3) FIXED;
fixed: PROC(n FIXED(63)); PUT code, n TO out BY F(5), F(21), SKIP; code := 0; END;
float: PROC(x FLOAT(52)); IF x == x THEN PUT code, x TO out BY F(5), E3(26,16), SKIP; code := 0; ELSE fixed(0); FIN; END;
duration: PROC(d DURATION); PUT code, d TO out BY F(5), D(40,6), SKIP; code := 0; END;
bit: PROC(b BIT(64)); PUT code, b TO out BY F(5), X, B, SKIP; code := 0; END;
char: PROC(s CHAR(40)); FOR i TO 40 REPEAT PUT TOFIXED s.CHAR(i) TO out BY F(5); END; fixed(0); END;
DCL (xs, ys)(0:399) FLOAT(52) INIT(1.5, -2, 1E300(52), 0.25);
samples: PROC; DCL sum FLOAT(52) INIT(0); FOR i FROM 0 TO 399 REPEAT sum := sum + xs(i) / 1024 - ys(i) / 2048; END; float(sum); END;
swap: PROC(n FIXED) RETURNS(FIXED); DCL old FIXED; old := v0; v0 := n; RETURN(old); END;
";

impl Program {
    fn declarations(&self, are_local: bool) -> String {
        let declare = |it: &Variable| match &it.initial {
            Some(value) => format!("DCL {} {} INIT({});\n", it.name, it.ty, literal(value, it.ty)),
            None => format!("DCL {} {};\n", it.name, it.ty),
        };
        self.variables.iter().filter(|it| it.is_local == are_local).map(declare).collect()
    }

    pub fn text(&self) -> Result<String, fmt::Error> {
        let mut out = format!("{HEAD}{}", self.declarations(false));
        for (number, procedure) in self.procedures.iter().enumerate() {
            writeln!(
                out,
                "p{number}: PROC(view(,) FIXED IDENT, zs() FLOAT(52) IDENT) GLOBAL;\n{}DCL (n0, n1) FIXED;",
                self.declarations(true)
            )?;
            write_block(&mut out, procedure, 0)?;
            out += "END;\n";
        }
        out += "main: TASK MAIN; OPEN out; ON any RST(code);\n";
        (0..self.procedures.len())
            .try_for_each(|number| writeln!(out, "p{number}(table, xs); fixed({number}); samples;"))?;
        Ok(out + "END; MODEND;\n")
    }
}
