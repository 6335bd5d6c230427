//! Flow analysis (5.6): unreachable statements, and functions and reactions that can reach their END.

use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::source::Span;
use crate::symbols::SymbolId;
use crate::syntax::ast::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Whether control can get to a place. The greater of two paths counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    #[default]
    Never,
    /// Only by passing this CASE, which has no OUT and whose ALTs cannot finish.
    PastCase(Span),
    Possibly,
}

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    for routine in cx.index.routines().filter(|routine| !routine.body.has_holes) {
        let mut flow = Flow::new(cx, cx.index.resuming.contains(&routine.name.id));
        // A backward GOTO can make a label reachable that the walk has passed already.
        let end = loop {
            flow.start_over();
            let end = flow.sequence(&routine.body.statements, Reach::Possibly);
            if !flow.is_stale {
                break end;
            }
        };
        if !flow.has_unknown_jump {
            flow.report(errors, routine, end);
        }
    }
}

struct Flow<'a> {
    cx: &'a Context<'a>,
    /// Whether control can pass an INDUCE.
    resumes: bool,
    labels: FxHashMap<SymbolId, Reach>,
    passed: FxHashSet<SymbolId>,
    is_stale: bool,
    /// By body: how an EXIT from it is reached.
    exits: FxHashMap<NodeId, Reach>,
    /// By body: the last reachable EXIT from it.
    last_exits: FxHashMap<NodeId, Span>,
    has_unknown_jump: bool,
    in_dead_run: bool,
    unreachable: Vec<Span>,
    open_reactions: Vec<Span>,
}

impl<'a> Flow<'a> {
    fn new(cx: &'a Context<'a>, resumes: bool) -> Self {
        Flow {
            cx,
            resumes,
            labels: FxHashMap::default(),
            passed: FxHashSet::default(),
            is_stale: false,
            exits: FxHashMap::default(),
            last_exits: FxHashMap::default(),
            has_unknown_jump: false,
            in_dead_run: false,
            unreachable: Vec::new(),
            open_reactions: Vec::new(),
        }
    }

    fn start_over(&mut self) {
        *self = Flow { labels: std::mem::take(&mut self.labels), ..Flow::new(self.cx, self.resumes) };
    }

    fn report(&self, errors: &mut ErrorStack, routine: &Routine, end: Reach) {
        for &span in &self.unreachable {
            errors.warning(Code::UnreachableCode, span, "this statement can never run");
        }
        for &span in &self.open_reactions {
            errors
                .error(Code::ReactionReachesEnd, span, "this reaction can reach its `END`")
                .help("end it with `RETURN`, `GOTO`, `INDUCE` or `TERMINATE`");
        }
        let name = &routine.name;
        match end {
            _ if routine.signature().is_none_or(|signature| signature.result.is_none()) => {}
            Reach::Never => {}
            Reach::PastCase(span) => {
                errors
                    .warning(
                        Code::MissingReturn,
                        span,
                        format!("`{}` has no result if no `ALT` matches", name.text),
                    )
                    .help("add an `OUT` branch");
            }
            Reach::Possibly => {
                errors
                    .error(
                        Code::MissingReturn,
                        last_place(&routine.body).unwrap_or(name.span),
                        format!("`{}` can reach its `END` without a result", name.text),
                    )
                    .help("end every path with `RETURN(value);`");
            }
        }
    }

    fn sequence(&mut self, statements: &[Statement], start: Reach) -> Reach {
        statements.iter().fold(start, |reach, statement| self.statement(statement, reach))
    }

    fn statement(&mut self, statement: &Statement, mut reach: Reach) -> Reach {
        for label in statement.labels.iter().filter_map(|label| self.cx.symbols.id_of(label)) {
            reach = reach.max(self.labels.get(&label).copied().unwrap_or_default());
            self.passed.insert(label);
        }
        if !matches!(statement.kind, StatementKind::Empty | StatementKind::On(_)) {
            if reach == Reach::Never && !self.in_dead_run {
                self.unreachable.push(statement.span);
            }
            self.in_dead_run = reach == Reach::Never;
        }
        match &statement.kind {
            StatementKind::Return(_) => Reach::Never,
            StatementKind::Induce(_) if !self.resumes => Reach::Never,
            StatementKind::Tasking(it) if it.operation == TaskOperation::Terminate && it.task.is_none() => {
                Reach::Never
            }
            StatementKind::Goto(label) => self.goto(label, reach),
            StatementKind::Exit(_) => self.exit(statement, reach),
            StatementKind::If(it) => {
                let finished = self.branches(statement, reach);
                if it.otherwise.is_some() { finished } else { finished.max(reach) }
            }
            StatementKind::Case(case) => match self.branches(statement, reach) {
                finished if case.otherwise.is_some() => finished,
                Reach::Never => reach.min(Reach::PastCase(statement.span)),
                finished => finished.max(reach),
            },
            StatementKind::Loop(it) => {
                self.sequence(&it.block.body.statements, reach);
                let ends_itself = it.to.is_some() || it.condition.is_some();
                self.left(&it.block.body).max(if ends_itself { reach } else { Reach::Never })
            }
            StatementKind::Block(block) => {
                self.sequence(&block.body.statements, reach).max(self.left(&block.body))
            }
            StatementKind::On(on) => {
                on.reaction.iter().for_each(|reaction| self.reaction(reaction));
                reach
            }
            _ => reach,
        }
    }

    fn branches(&mut self, statement: &Statement, reach: Reach) -> Reach {
        statement.branches().map(|branch| self.sequence(branch, reach)).max().unwrap_or(reach)
    }

    fn goto(&mut self, label: &Ident, reach: Reach) -> Reach {
        match self.cx.symbols.id_of(label) {
            Some(id) if self.labels.get(&id).copied().unwrap_or_default() < reach => {
                self.labels.insert(id, reach);
                self.is_stale |= self.passed.contains(&id);
            }
            Some(_) => {}
            None => self.has_unknown_jump = true,
        }
        Reach::Never
    }

    fn exit(&mut self, statement: &Statement, reach: Reach) -> Reach {
        match self.cx.symbols.exit_target(statement.id) {
            Some(body) => {
                let so_far = self.exits.entry(body).or_default();
                *so_far = reach.max(*so_far);
                self.last_exits.extend((reach != Reach::Never).then_some((body, statement.span)));
            }
            None => self.has_unknown_jump = true,
        }
        Reach::Never
    }

    fn left(&self, body: &Body) -> Reach {
        self.exits.get(&body.id).copied().unwrap_or_default()
    }

    fn reaction(&mut self, reaction: &Statement) {
        let outer = (std::mem::replace(&mut self.resumes, false), self.in_dead_run);
        let end = self.statement(reaction, Reach::Possibly);
        if let (StatementKind::Block(block), false) = (&reaction.kind, end == Reach::Never) {
            let exit = self.last_exits.get(&block.body.id).copied();
            self.open_reactions.push(exit.or_else(|| last_place(&block.body)).unwrap_or(reaction.span));
        }
        (self.resumes, self.in_dead_run) = outer;
    }
}

/// Where the last statement of `body` lets control through.
fn last_place(body: &Body) -> Option<Span> {
    let last = body
        .statements
        .iter()
        .rfind(|it| !matches!(it.kind, StatementKind::Empty))
        .or(body.statements.last())?;
    Some(match &last.kind {
        StatementKind::If(it) => it.fin,
        StatementKind::Loop(it) => it.block.body.end,
        StatementKind::Block(block) => block.body.end,
        _ => last.span,
    })
}
