//! Procedures and the bodies of tasks.

use super::{Generator, RoutineState};
use crate::facts::LastCalls;
use frontend::symbols::SymbolId;
use frontend::syntax::ast::{Expr, ExprKind, Routine};
use frontend::types::Type;
use itertools::Itertools;

/// A function that tests the stack and then passes its arguments on may make room for them before the test.
const LARGEST_SECOND_COPY: u64 = 4 << 10;

impl Generator<'_> {
    /// `R name(A a, B b)`. Without `parameters` these have no names.
    pub(super) fn signature(&mut self, id: SymbolId, name: &str, parameters: &[SymbolId]) -> String {
        self.signature_copying(id, name, parameters, u64::MAX)
    }

    /// The same, but arguments of more than `most_bytes` are taken by reference.
    fn signature_copying(
        &mut self,
        id: SymbolId,
        name: &str,
        parameters: &[SymbolId],
        most_bytes: u64,
    ) -> String {
        let Type::Proc(procedure) = &self.cx.types.of_symbol(id).ty else { return format!("void {name}()") };
        let mut declared = Vec::new();
        for (place, parameter) in procedure.parameters.iter().enumerate() {
            let is_too_large = !parameter.by_ident && self.cx.types.storage_of(&parameter.ty) > most_bytes;
            let name = parameters.get(place).map_or(String::new(), |id| format!(" {}", self.name(*id)));
            declared.push(format!(
                "{}{}{name}",
                self.parameter_type(parameter),
                if is_too_large { "&" } else { "" }
            ));
        }
        declared.extend((self.last_calls(id) == LastCalls::Counted).then(|| "size_t depth_".to_owned()));
        format!("{} {name}({})", self.result_type(procedure), declared.join(", "))
    }

    /// Without optimisation every call stays one.
    fn last_calls(&self, id: SymbolId) -> LastCalls {
        if self.options.optimize { self.facts.effort.last_calls(id) } else { LastCalls::Free }
    }

    /// The further argument of a call, if `callee` is the name of a procedure that counts its calls of itself.
    pub(super) fn depth_argument(&self, callee: &Expr) -> Option<&'static str> {
        let ExprKind::Name(name) = &callee.kind else { return None };
        let id = self.symbol(name);
        // With a step of 1, g++ derives the procedure's own counters from this one, which is slower.
        let depth = if self.routine.id == Some(id) { "depth_ + 2" } else { "0" };
        (self.last_calls(id) == LastCalls::Counted).then_some(depth)
    }

    /// The C++ definition of `routine`.
    pub(super) fn routine(&mut self, routine: &Routine) -> String {
        let id = self.symbol(&routine.name);
        let parameters = routine.parameters().map(|name| self.symbol(name)).collect_vec();
        let result = if let Type::Proc(procedure) = &self.cx.types.of_symbol(id).ty {
            procedure.result.clone()
        } else {
            None
        };
        self.routine = RoutineState {
            id: Some(id),
            result,
            last_calls: self.last_calls(id),
            is_tangled: self.facts.effort.is_tangled(id),
            ..RoutineState::default()
        };

        let name = self.name(id);
        // A frame that reaches beyond the reserve must not exist before the stack has been tested.
        let frame = (self.facts.effort.tests_own_frame(id) && !routine.is_task())
            .then(|| format!("{}_frame_", routine.name.text));
        let head = match &frame {
            Some(frame) => format!(
                "[[gnu::noinline]] static {}",
                self.signature_copying(id, frame, &parameters, LARGEST_SECOND_COPY)
            ),
            None => self.signature(id, &name, &parameters),
        };
        self.out.at(routine.name.span);
        self.out.open(&if self.facts.effort.is_unwieldy(id) {
            format!("PEARL_UNOPTIMIZED {head}")
        } else {
            head
        });
        if self.routine.last_calls == LastCalls::Kept {
            self.out.plain("rt::Anchor anchor_;");
        }
        parameters.iter().for_each(|parameter| self.offer_to_insertions(*parameter, ""));
        self.local_declarations(&routine.body.declarations);
        self.routine_statements(&routine.body);
        if routine.is_task() {
            self.out.at(routine.body.end);
            self.step();
        }
        if self.routine.result.is_some() {
            self.out.at(routine.body.end);
            self.out.line("rt::fail::noResult(HERE);");
        }
        self.out.close(routine.body.end);
        if let Some(frame) = frame {
            let (head, bytes) = (self.signature(id, &name, &parameters), self.facts.effort.stack(id));
            let arguments = parameters.iter().map(|parameter| self.name(*parameter)).join(", ");
            self.out.at(routine.name.span);
            self.out.line(&format!("{head} {{ rt::Anchor anchor_; rt::enterKeeping(anchor_, {bytes}, HERE); return {frame}({arguments}); }}"));
        }
        self.export_under_link_label(id);
        self.out.take()
    }
}
