//! Cuts a PROBLEM part at its routines, and mends the blocks that do not pair off.

use super::nesting::{self, Fault, Item};
use super::phrase::Phrase;
use super::reader::Outline;
use super::unpaired::named_end;
use super::{Excess, Mended, Recovery, error};
use crate::diagnostics::Code;
use crate::limits;
use crate::source::Span;
use crate::syntax::token::{Spelling, Token};
use smallpearl_grammar::generated as g;
use std::ops::Range;

/// About how many tokens are parsed at a time.
const PIECE_TOKENS: usize = 2000;

/// Words that make a valid call, but were meant to close a block if a closer is lacking.
const FALSE_FINS: [&str; 8] = ["FIN", "FI", "ENDIF", "END_IF", "ENDCASE", "END_CASE", "ESAC", "FINN"];
const FALSE_ENDS: [&str; 9] =
    ["END", "ENDE", "EDN", "ENDFOR", "END_FOR", "ENDWHILE", "END_WHILE", "WEND", "OD"];

pub fn pair_off(recovery: &mut Recovery, Outline { tokens, mut starts }: Outline) -> Result<Mended, Excess> {
    let Some(problem) = starts.iter().position(|&start| tokens[start].kind == g::PROBLEM) else {
        return Ok(Mended { tokens, cuts: Vec::new(), lacks_text: recovery.lacks_text });
    };
    starts.drain(..=problem);
    let items = starts.windows(2).map(|pair| Item {
        phrase: Phrase::of(&tokens[pair[0]..pair[1]]),
        indentation: 0,
        starts_line: tokens[pair[0]].starts_line,
    });
    let items = items.collect();
    let mut part = Part { recovery, tokens, starts, items, changes: Vec::new() };
    for region in part.regions() {
        part.mend_region(region)?;
    }
    part.finish()
}

/// The phrases of a PROBLEM part.
pub struct Part<'r, 'a> {
    pub recovery: &'r mut Recovery<'a>,
    tokens: Vec<Token>,
    /// The first token of each item, and that of the `MODEND` behind them.
    starts: Vec<usize>,
    pub items: Vec<Item>,
    changes: Vec<Change>,
}

/// A phrase to insert before an item, or the removal of the item.
struct Change {
    at: usize,
    inserted: Option<Phrase>,
}

impl Part<'_, '_> {
    pub fn written(&self, item: usize) -> &[Token] {
        &self.tokens[self.starts[item]..self.starts.get(item + 1).copied().unwrap_or(self.tokens.len())]
    }

    pub fn span(&self, item: usize) -> Span {
        self.written(item)[0].span
    }

    fn is_broken(&self, item: usize) -> bool {
        self.written(item).iter().any(|token| token.marks_hole)
    }

    /// Whether the item is broken in a way that may hide the head or the end of a block.
    pub fn is_doubtful(&self, item: usize) -> bool {
        self.is_broken(item) && !self.recovery.plain_wrecks.contains(&self.span(item))
    }

    /// Divides the items before each routine, unless enough `END`s follow for it to be meant as a nested one.
    fn regions(&self) -> Vec<Range<usize>> {
        let opened = |item: &Item| nesting::owed(&[*item], Phrase::End);
        let mut spare_ends = vec![0; self.items.len() + 1];
        for (at, item) in self.items.iter().enumerate().rev() {
            spare_ends[at] = (spare_ends[at + 1] - opened(item)).max(0);
        }
        let (mut bounds, mut depth) = (vec![0], 0);
        for (at, item) in self.items.iter().enumerate() {
            if item.phrase == Phrase::Routine && (depth == 0 || spare_ends[at] < depth) {
                bounds.push(at);
                depth = 0;
            }
            depth = (depth + opened(item)).max(0);
        }
        bounds.push(self.items.len());
        bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    fn mend_region(&mut self, region: Range<usize>) -> Result<(), Excess> {
        self.check_depth(region.clone())?;
        if nesting::faults(&self.items[region.clone()]).is_empty() {
            return Ok(());
        }
        for at in region.clone() {
            self.items[at].indentation = self.indentation(self.span(at));
        }
        self.find_false_closers(region.clone(), Phrase::Fin, &FALSE_FINS)?;
        self.find_false_closers(region.clone(), Phrase::End, &FALSE_ENDS)?;
        // A broken phrase may have been the head or the end of a block at its indentation, or of one further in.
        let is_suspect = |&at: &usize| self.is_doubtful(at) && self.items[at].phrase != Phrase::Routine;
        let reach =
            |at: usize| if self.items[at].phrase.is_closer() { 0 } else { self.items[at].indentation };
        let doubt = region.clone().filter(is_suspect).map(reach).min();
        for fault in nesting::faults(&self.items[region.clone()]) {
            let at = region.start + fault.at();
            let (subject, changes) = match fault {
                Fault::Unclosed { opener, closer, .. } => (region.start + opener, vec![Some(closer)]),
                Fault::Stray { .. } => (at, vec![Some(Phrase::Declaration), None]),
                Fault::Headless { .. } if self.items[at].phrase == Phrase::Else => {
                    (at, vec![Some(Phrase::If)])
                }
                Fault::Headless { .. } => (at, vec![Some(Phrase::Case)]),
                Fault::Mistaken { right, .. } => (at, vec![Some(right), None]),
                Fault::Outside { .. } => (at, vec![Some(Phrase::Routine)]),
                Fault::OutsideEnds { .. } => {
                    self.changes.push(Change { at, inserted: Some(Phrase::End) });
                    continue;
                }
            };
            self.changes.extend(changes.into_iter().map(|inserted| Change { at, inserted }));
            self.recovery.spend(self.span(at))?;
            if !self.is_broken(subject) && doubt.is_none_or(|doubt| doubt > self.items[subject].indentation) {
                let message = self.explain(fault, &region);
                self.recovery.report(message);
            }
        }
        Ok(())
    }

    fn check_depth(&self, region: Range<usize>) -> Result<(), Excess> {
        let mut depth = 0usize;
        for at in region {
            let phrase = self.items[at].phrase;
            depth =
                (depth + usize::from(phrase.closer().is_some())).saturating_sub(phrase.is_closer().into());
            if depth > limits::NESTING {
                return Err(Excess::Nesting(self.span(at)));
            }
        }
        Ok(())
    }

    fn indentation(&self, span: Span) -> usize {
        self.recovery
            .sources
            .file(span.file)
            .margin(span.start)
            .iter()
            .fold(0, |width, &byte| if byte == b'\t' { width / 8 * 8 + 8 } else { width + 1 })
    }

    /// Turns calls such as `fin;` and `ENDIF;` into closers, as far as closers are lacking.
    fn find_false_closers(
        &mut self,
        region: Range<usize>,
        closer: Phrase,
        words: &[&str],
    ) -> Result<(), Excess> {
        let mut owed = nesting::owed(&self.items[region.clone()], closer);
        for at in region {
            let &[word, _] = self.written(at) else { continue };
            let text = word.text(self.recovery.sources);
            let is_call = word.kind == g::ID && self.items[at].phrase == Phrase::Statement;
            if owed > 0 && is_call && words.iter().any(|it| it.eq_ignore_ascii_case(&text)) {
                owed -= 1;
                self.items[at].phrase = closer;
                self.tokens[self.starts[at]].kind = if closer == Phrase::Fin { g::FIN } else { g::END };
                let text = match text.eq_ignore_ascii_case(words[0]) {
                    true => format!("keywords are written in upper case, but `{text}` is not"),
                    false => format!("PEARL closes this with `{}`, not `{text}`", words[0]),
                };
                let mut message = error(Code::MisspeltKeyword, word.span, text);
                message.fix(format!("write `{}`", words[0]), word.span, words[0]);
                self.recovery.spend(word.span)?;
                self.recovery.report(message);
            }
        }
        Ok(())
    }

    /// Applies the changes, fills what would be empty, and notes where the declarations can be cut apart.
    fn finish(mut self) -> Result<Mended, Excess> {
        let mut output = Output {
            tokens: self.tokens[..self.starts[0]].to_vec(),
            cuts: Vec::new(),
            open: Vec::new(),
            previous: Phrase::Frame,
        };
        output.tokens.reserve(self.tokens.len());
        let mut changes = std::mem::take(&mut self.changes).into_iter().peekable();
        let mut has_faults = false;
        for at in 0..=self.items.len() {
            let (mut is_kept, mut is_changed) = (at < self.items.len(), false);
            has_faults &= !output.open.is_empty();
            while let Some(Change { inserted, .. }) = changes.next_if(|change| change.at == at) {
                (is_changed, has_faults) = (true, true);
                let Some(phrase) = inserted else {
                    is_kept = false;
                    continue;
                };
                let is_named = phrase == Phrase::Routine && self.items[at].phrase == Phrase::Label;
                is_kept &= !is_named;
                output.push(
                    phrase,
                    &phrase.placeholder(if is_named { self.written(at) } else { &[] }, self.span(at)),
                );
            }
            if !is_kept {
                continue;
            }
            if self.items[at].phrase == Phrase::End
                && output.open.last() == Some(&Phrase::Routine)
                && let &[end, name, semicolon] = self.written(at)
            {
                output.push(Phrase::End, &[end, semicolon]);
                if !has_faults {
                    self.recovery.spend(name.span)?;
                    self.recovery.report(named_end(end, name));
                }
                continue;
            }
            let previous = output.previous;
            let was_empty = output.push(self.items[at].phrase, self.written(at));
            let is_mended =
                |item| self.written(item).iter().any(|token| matches!(token.spelling, Spelling::Supplied));
            if was_empty && !is_changed && !is_mended(at) && !is_mended(at - 1) {
                self.recovery.spend(self.span(at))?;
                let message = self.explain_empty(previous, at);
                self.recovery.report(message);
            }
        }
        output.cuts.push(output.tokens.len());
        output.tokens.extend(self.written(self.items.len()));
        Ok(Mended { tokens: output.tokens, cuts: output.cuts, lacks_text: self.recovery.lacks_text })
    }
}

/// The mended tokens so far.
struct Output {
    tokens: Vec<Token>,
    cuts: Vec<usize>,
    /// The heads of the blocks that are open.
    open: Vec<Phrase>,
    previous: Phrase,
}

impl Output {
    /// Appends a phrase. Returns whether a statement had to be supplied before it.
    fn push(&mut self, phrase: Phrase, tokens: &[Token]) -> bool {
        let ends_branch = phrase.is_closer() || phrase.is_divider();
        let lacks_statement = match self.previous {
            Phrase::Label => ends_branch || matches!(phrase, Phrase::Declaration | Phrase::Routine),
            previous => ends_branch && (previous.is_divider() || previous.closer() == Some(Phrase::Fin)),
        };
        if lacks_statement {
            self.tokens.extend(Phrase::Statement.placeholder(&[], tokens[0].span));
        }
        if self.open.is_empty() && self.cuts.last().is_none_or(|&cut| self.tokens.len() >= cut + PIECE_TOKENS)
        {
            self.cuts.push(self.tokens.len());
        }
        if phrase.is_closer() {
            self.open.pop();
        } else if phrase.closer().is_some() {
            self.open.push(phrase);
        }
        self.tokens.extend(tokens);
        self.previous = phrase;
        lacks_statement
    }
}
