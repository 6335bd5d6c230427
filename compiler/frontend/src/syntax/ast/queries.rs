//! Questions that several passes ask of the tree.

use super::*;

impl Module {
    /// The module's name, or nothing if a syntax error took it.
    pub fn name_text(&self) -> &str {
        self.name.as_ref().map_or("", |name| &name.text)
    }

    /// The tasks and procedures at module level.
    pub fn routines(&self) -> impl Iterator<Item = &Routine> {
        self.problem.iter().filter_map(|declaration| match declaration {
            Declaration::Routine(routine) => Some(routine),
            _ => None,
        })
    }
}

impl Ident {
    /// Whether the recovery from a syntax error has made the name up, since the real one is missing.
    pub fn is_made_up(&self) -> bool {
        !self.text.starts_with(|first: char| first.is_alphabetic() || first == '_')
    }
}

impl Routine {
    pub fn signature(&self) -> Option<&Signature> {
        match &self.kind {
            RoutineKind::Procedure(signature) => Some(signature),
            RoutineKind::Task { .. } | RoutineKind::Error(_) => None,
        }
    }

    /// The names of the parameters, in order.
    pub fn parameters(&self) -> impl Iterator<Item = &Ident> {
        self.signature().into_iter().flat_map(|it| &it.parameters).flat_map(|it| &it.typed.names)
    }

    pub fn is_task(&self) -> bool {
        matches!(self.kind, RoutineKind::Task { .. })
    }
}

impl Statement {
    /// The branches of an IF or CASE, in order. Other statements have none.
    pub fn branches(&self) -> impl Iterator<Item = &[Statement]> {
        let (then, alternatives, otherwise): (_, &[Alternative], _) = match &self.kind {
            StatementKind::If(it) => (Some(&it.then), &[], it.otherwise.as_ref()),
            StatementKind::Case(case) => (None, &case.alternatives, case.otherwise.as_ref()),
            _ => (None, &[], None),
        };
        then.into_iter()
            .chain(alternatives.iter().map(|it| &it.statements))
            .chain(otherwise)
            .map(Vec::as_slice)
    }
}

impl Synchronization {
    /// Whether it takes its operands, and may have to wait for them. The others give them back.
    pub fn takes(self) -> bool {
        matches!(self, Self::Request | Self::Enter | Self::Reserve)
    }
}

impl Range {
    /// The lower end of a choice, which is the upper one if it stands alone.
    pub fn first(&self) -> &Expr {
        self.lower.as_ref().unwrap_or(&self.upper)
    }
}

impl Expr {
    /// The selection that this is, with or without a `CONT` that only repeats what the selection does anyway.
    pub fn selection(&self) -> Option<&Selection> {
        match &self.kind {
            ExprKind::Selection(selection) => Some(selection),
            ExprKind::Monadic { operator: Monadic::Cont, operand } => operand.selection(),
            _ => None,
        }
    }
}
