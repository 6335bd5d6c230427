//! Pieces of C++ for expressions, and the rule that keeps their evaluation in PEARL's order (4.2).
//!
//! C++ leaves the order of operands open. Where the order could be observed, the earlier operand goes into a
//! temporary first; everywhere else the expression stays nested as it was written.

use super::Generator;

/// C++ compilers take long over deeply nested expressions, or refuse them.
const DEEPEST_NESTING: u32 = 12;

/// What evaluating something may do. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    /// Nothing within the statement can change its result.
    #[default]
    Stable,
    /// It reads what a call could change.
    Reads,
    /// It may induce a signal.
    Fails,
    /// It may change variables.
    Calls,
}

impl Effect {
    fn must_precede(self, later: Effect) -> bool {
        match self {
            Effect::Stable => false,
            Effect::Reads => later == Effect::Calls,
            Effect::Fails => later >= Effect::Fails,
            Effect::Calls => later >= Effect::Reads,
        }
    }
}

/// What the text of a [`Code`] is in C++.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    /// A value. That of an array without known bounds is an `rt::Array`.
    #[default]
    Value,
    /// An lvalue. For a string of variable length it is the `rt::RefChar`.
    Place,
    /// The address of so many characters.
    Chars(u16),
    /// An `rt::CharView`.
    Text,
}

/// A C++ expression, and the statements that must run before it.
#[derive(Debug, Default)]
pub(super) struct Code {
    pub setup: Vec<String>,
    pub text: String,
    pub form: Form,
    /// The effect of `text` alone; for a place or string, of finding it.
    pub effect: Effect,
    /// The effect of `setup`.
    pub setup_effect: Effect,
    /// Whether a call could change what the place or string holds.
    pub is_shared: bool,
    /// Whether `text` can be an operand without parentheses.
    pub is_atom: bool,
    pub nesting: u32,
}

impl Code {
    pub fn stable(text: impl Into<String>) -> Code {
        Code { text: text.into(), is_atom: true, ..Code::default() }
    }

    pub fn with_form(self, form: Form, is_shared: bool) -> Code {
        Code { form, is_shared, ..self }
    }

    /// Marks the text as needing parentheses inside another operation.
    pub fn infix(self) -> Code {
        Code { is_atom: false, ..self }
    }

    /// The effect of the text when it is used, which for a string includes reading it.
    fn effect_in_use(&self) -> Effect {
        let reads = self.is_shared && matches!(self.form, Form::Chars(_) | Form::Text);
        self.effect.max(if reads { Effect::Reads } else { Effect::Stable })
    }

    pub fn total_effect(&self) -> Effect {
        self.effect_in_use().max(self.setup_effect)
    }

    /// The value that a place holds.
    pub fn load(self) -> Code {
        let reads = if self.form == Form::Place && self.is_shared { Effect::Reads } else { Effect::Stable };
        Code { effect: self.effect.max(reads), form: Form::Value, ..self }
    }

    /// An operation on this alone. The result is a value, unless the caller says otherwise.
    pub fn map(self, effect: Effect, build: impl FnOnce(&Code) -> String) -> Code {
        Code {
            text: build(&self),
            effect: self.effect_in_use().max(effect),
            form: Form::Value,
            is_atom: true,
            nesting: self.nesting + 1,
            ..self
        }
    }

    /// A part of this place or string, or its address: nothing is read yet.
    pub fn part(self, form: Form, build: impl FnOnce(&Code) -> String) -> Code {
        Code { text: build(&self), form, is_atom: true, nesting: self.nesting + 1, ..self }
    }

    /// Makes the text the last statement of the setup, and `result` the new text.
    pub fn run_first(mut self, result: String) -> Code {
        self.setup.push(self.text + ";");
        Code { setup: self.setup, setup_effect: self.setup_effect.max(self.effect), ..Code::stable(result) }
    }
}

/// The text as an operand. The alternate form, `{:#}`, is for places that need no parentheses.
impl std::fmt::Display for Code {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.is_atom || f.alternate() { f.write_str(&self.text) } else { write!(f, "({})", self.text) }
    }
}

impl Generator<'_> {
    /// Evaluates `code` now, into a temporary. A place or string stays the same one.
    pub(super) fn pin(&mut self, code: Code) -> Code {
        if code.effect == Effect::Stable && code.nesting == 0 {
            return code;
        }
        self.bind(if code.form == Form::Place { "auto&" } else { "const auto" }, code)
    }

    /// `declared t = code;`, whatever the code is.
    pub(super) fn bind(&mut self, declared: &str, mut code: Code) -> Code {
        let (name, form, is_shared) = (self.temporary("t"), code.form, code.is_shared);
        code.text = format!("{declared} {name} = {}", code.text);
        code.run_first(name).with_form(form, is_shared)
    }

    /// Evaluates `code` now, and copies a string, so that a later call cannot change it.
    pub(super) fn snapshot(&mut self, code: Code) -> Code {
        match code.form {
            Form::Chars(length) if code.is_shared => {
                let copy = code.map(Effect::Stable, |it| format!("rt::padded<{length}, {length}>({it:#})"));
                self.chars_of(copy, length)
            }
            Form::Text if code.is_shared => self.join_texts(code, Code::stable("rt::CharView{\"\", 0}")),
            _ => self.pin(code),
        }
    }

    /// Builds an operation on `operands`, which are evaluated from left to right. The result is a value.
    pub(super) fn combine_all(
        &mut self,
        operands: Vec<Code>,
        effect: Effect,
        build: impl FnOnce(&[Code]) -> String,
    ) -> Code {
        let mut later = vec![Effect::Stable; operands.len()];
        for place in (1..operands.len()).rev() {
            later[place - 1] = later[place].max(operands[place].total_effect());
        }
        let mut result = Code { effect, is_atom: true, ..Code::default() };
        let mut ready = Vec::with_capacity(operands.len());
        for (operand, later) in operands.into_iter().zip(later) {
            let mut operand = match later {
                Effect::Calls if operand.effect_in_use() > Effect::Stable => self.snapshot(operand),
                _ if operand.effect_in_use().must_precede(later) || operand.nesting >= DEEPEST_NESTING => {
                    self.pin(operand)
                }
                _ => operand,
            };
            match result.setup.is_empty() {
                true => result.setup = std::mem::take(&mut operand.setup),
                false => result.setup.append(&mut operand.setup),
            }
            result.setup_effect = result.setup_effect.max(operand.setup_effect);
            result.effect = result.effect.max(operand.effect_in_use());
            result.nesting = result.nesting.max(operand.nesting + 1);
            ready.push(operand);
        }
        Code { text: build(&ready), ..result }
    }

    pub(super) fn combine(
        &mut self,
        left: Code,
        right: Code,
        effect: Effect,
        build: impl FnOnce(&Code, &Code) -> String,
    ) -> Code {
        self.combine_all(vec![left, right], effect, |it| build(&it[0], &it[1]))
    }

    /// `function(operands)`, which cannot fail.
    pub(super) fn plain_call(&mut self, function: &str, operands: Vec<Code>) -> Code {
        self.combine_all(operands, Effect::Stable, |it| format!("{function}({})", list(it)))
    }

    /// `function(operands, HERE)`, which may induce a signal.
    pub(super) fn checked_call(&mut self, function: &str, mut operands: Vec<Code>) -> Code {
        operands.push(Code::stable("HERE"));
        self.combine_all(operands, Effect::Fails, |it| format!("{function}({})", list(it)))
    }
}

/// The texts, separated by commas.
pub(super) fn list(codes: &[Code]) -> String {
    codes.iter().map(|code| code.text.as_str()).collect::<Vec<_>>().join(", ")
}
