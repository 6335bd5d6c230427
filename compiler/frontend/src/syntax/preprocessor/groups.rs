//! `#IF` and its relatives.

use super::{Directive, Preprocessor};
use crate::diagnostics::{Code, ErrorStack};
use crate::source::Span;
use crate::syntax::Refused;
use crate::syntax::token::Token;
use smallpearl_grammar::generated as g;

/// The groups that are open in one file, the innermost last.
#[derive(Default)]
pub struct Groups(Vec<Group>);

struct Group {
    opener: Span,
    branch: Branch,
    /// Whether the whole group lies in a dropped branch.
    is_dropped: bool,
    plain_else: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Kept,
    /// Dropped, but a later one may be kept.
    Waiting,
    /// Dropped, as are all later ones.
    Done,
}

impl Groups {
    /// Whether the text at this point is kept.
    pub fn keeps(&self) -> bool {
        self.0.last().is_none_or(|group| group.branch == Branch::Kept)
    }

    /// Reports the groups that are still open at the end of the file.
    pub fn finish(self, errors: &mut ErrorStack) {
        for group in self.0 {
            errors
                .error(Code::UnbalancedGroup, group.opener, "this group is still open at the end of its file")
                .help("close it with `#FIN`");
        }
    }
}

impl Preprocessor<'_> {
    pub(super) fn group_directive(
        &mut self,
        directive: &Directive,
        groups: &mut Groups,
    ) -> Result<(), Refused> {
        if directive.name.starts_with("IF") {
            let is_dropped = !groups.keeps();
            let branch = match directive.name {
                _ if is_dropped => Branch::Done,
                "IF" => self.branch_if(directive, directive.operands)?,
                name => {
                    let is_macro =
                        self.sole_name(directive).map(|it| self.macros.contains(&it, self.sources));
                    branch(is_macro.map(|is_macro| is_macro == (name == "IFDEF")))
                }
            };
            groups.0.push(Group { opener: directive.span, branch, is_dropped, plain_else: None });
        } else if groups.0.is_empty() {
            let text =
                format!("`#{}` without `#IF`, `#IFDEF` or `#IFUDEF` before it in this file", directive.name);
            self.errors.error(Code::UnbalancedGroup, directive.span, text);
        } else if let ("ELSE", Some(group)) = (directive.name, groups.0.last_mut()) {
            self.further_branch(directive, group)?;
        } else if groups.0.pop().is_some_and(|group| !group.is_dropped) && !directive.operands.is_empty() {
            self.malformed(directive, &format!("`#{}`, with nothing behind it", directive.name));
        }
        Ok(())
    }

    fn further_branch(&mut self, directive: &Directive, group: &mut Group) -> Result<(), Refused> {
        if group.is_dropped {
            return Ok(());
        }
        if let Some(earlier) = group.plain_else {
            self.errors
                .error(Code::UnbalancedGroup, directive.span, "no branch can follow a plain `#ELSE`")
                .note(earlier, "the last branch starts here");
        }
        let is_waiting = group.branch == Branch::Waiting;
        group.branch = Branch::Done;
        match directive.operands {
            [] => {
                group.plain_else = Some(directive.span);
                group.branch = if is_waiting { Branch::Kept } else { Branch::Done };
            }
            [word, condition @ ..] if word.kind == g::IF => {
                if is_waiting {
                    group.branch = self.branch_if(directive, condition)?;
                }
            }
            _ => self.malformed(directive, "`#ELSE` or `#ELSE IF condition`"),
        }
        Ok(())
    }

    fn branch_if(&mut self, directive: &Directive, condition: &[Token]) -> Result<Branch, Refused> {
        Ok(branch(self.evaluate(directive, condition, true)?.map(|value| value != 0)))
    }
}

/// After a mistake in the condition no branch is kept.
fn branch(holds: Option<bool>) -> Branch {
    match holds {
        Some(true) => Branch::Kept,
        Some(false) => Branch::Waiting,
        None => Branch::Done,
    }
}
