//! What is being typed at the cursor. A half-typed statement is a hole in the tree, so this reads its tokens.

use super::snapshot::{Snapshot, touches};
use frontend::analysis::Unit;
use frontend::source::Span;
use frontend::symbols::{ScopeId, SymbolTable};
use frontend::syntax::ast::StatementKind;
use frontend::syntax::{self, Token};
use frontend::types::Type;
use itertools::Itertools;
use smallpearl_grammar::generated as g;

/// The surroundings of the cursor.
pub struct Cursor<'a> {
    snapshot: &'a Snapshot,
    pub unit: Option<&'a Unit>,
    pub scope: ScopeId,
    /// The code before the word that is being typed.
    pub before: Vec<Token>,
    pub is_in_comment: bool,
    pub is_in_literal: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(snapshot: &'a Snapshot, cursor: Span) -> Self {
        let mut before = syntax::scan(&snapshot.sources, cursor.file);
        before.retain(|it| it.span.start < cursor.start);
        let is_word = |it: &Token| snapshot.sources.text(it.span)[0].is_ascii_alphabetic();
        before.pop_if(|it| touches(it.span, cursor) && is_word(it));
        let is_in = |closed: &[_], open: &[_]| {
            before.last().is_some_and(|it| {
                closed.contains(&it.kind) && cursor.start < it.span.end
                    || open.contains(&it.kind) && touches(it.span, cursor)
            })
        };
        let is_in_comment = is_in(&[g::BLOCK_COMMENT], &[g::LINE_COMMENT, g::UNCLOSED_COMMENT]);
        let is_in_literal = is_in(
            &[g::CHAR_LITERAL, g::BIT_LITERAL, g::CPP_STRING],
            &[g::UNCLOSED_LITERAL, g::FLOAT_LITERAL, g::INTEGER],
        );
        before.retain(|it| !it.is_comment());
        let place = snapshot.sources.include_chain(cursor.file).last().unwrap_or(cursor);
        let unit =
            snapshot.units.iter().rfind(|it| it.module.span.start <= place.start).or(snapshot.units.first());
        let scope = unit.and_then(|unit| scope_at(unit, cursor)).unwrap_or(SymbolTable::MODULE_SCOPE);
        Cursor { snapshot, unit, scope, before, is_in_comment, is_in_literal }
    }

    pub fn is_in_system_part(&self) -> bool {
        let mut pairs = self.before.iter().rev().map(|it| it.kind).tuple_windows();
        let head = pairs.find(|it| matches!(it, (g::SEMICOLON, g::SYSTEM | g::PROBLEM | g::MODEND)));
        head == Some((g::SEMICOLON, g::SYSTEM))
    }

    /// The type of the name that `tokens` end with, such as `list(i).next`, with its references followed.
    pub fn type_of(&self, tokens: &[Token]) -> Option<Type> {
        let attributes = &self.unit?.attributes;
        let (last, rest) = tokens.split_last()?;
        let text = last.text(&self.snapshot.sources);
        let ty = match (last.kind, rest) {
            (g::ID, [base @ .., dot]) if dot.kind == g::DOT => {
                let Type::Struct(id) = self.value_of(base)? else { return None };
                attributes.types[id].components[attributes.types[id].index_of(&text)?].ty.clone()
            }
            (g::ID, _) => {
                attributes.types.of_symbol(attributes.symbols.lookup(self.scope, &text).next()?).ty.clone()
            }
            (g::RIGHT_PAREN, _) => match self.type_of(&rest[..open_list(rest)?.0])? {
                Type::Proc(procedure) => procedure.result.clone()?,
                ty => ty.element().clone(),
            },
            _ => return None,
        };
        Some(followed(ty))
    }

    /// As [`Self::type_of`], with a function that has no parameters called.
    pub fn value_of(&self, tokens: &[Token]) -> Option<Type> {
        match self.type_of(tokens)? {
            Type::Proc(procedure) if procedure.parameters.is_empty() => {
                procedure.result.clone().map(followed)
            }
            ty => Some(ty),
        }
    }
}

fn followed(ty: Type) -> Type {
    if let Type::Ref(reference) = &ty { reference.target.clone() } else { ty }
}

fn scope_at(unit: &Unit, cursor: Span) -> Option<ScopeId> {
    let cx = unit.context();
    let routines = cx.index.routines().map(|it| (it.span, it.body.id));
    let blocks = cx.index.statements.iter().filter_map(|placed| match &placed.statement.kind {
        StatementKind::Loop(it) => Some((placed.statement.span, it.block.body.id)),
        StatementKind::Block(it) => Some((placed.statement.span, it.body.id)),
        _ => None,
    });
    let (_, body) = routines.chain(blocks).filter(|it| touches(it.0, cursor)).max_by_key(|it| it.0.start)?;
    cx.symbols.scope_of(body)
}

/// The place of the innermost `(` that is open at the end of `tokens`, and the number of commas in its list.
pub fn open_list(tokens: &[Token]) -> Option<(usize, usize)> {
    let (mut depth, mut commas) = (0, 0);
    for (at, token) in tokens.iter().enumerate().rev() {
        match token.kind {
            g::SEMICOLON => break,
            g::LEFT_PAREN if depth == 0 => return Some((at, commas)),
            g::LEFT_PAREN => depth -= 1,
            g::RIGHT_PAREN => depth += 1,
            g::COMMA if depth == 0 => commas += 1,
            _ => {}
        }
    }
    None
}
