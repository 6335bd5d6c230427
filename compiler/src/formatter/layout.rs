//! Decides the white space before each token.

use super::nesting::{Break, Nesting};
use super::spacing::{Word, has_blank};
use frontend::source::{SourceFile, characters, is_line_end};
use frontend::syntax::Token;
use smallpearl_grammar::{Kind, generated as g};

const INDENT: usize = 4;

/// Deeper lines are not indented further, so that the result stays in proportion to the input.
const DEEPEST_LEVEL: usize = 40;

/// A comment further right does not draw those of its neighbours along.
const WIDEST_COMMENT_COLUMN: usize = 80;

/// A new text, and where each token starts in it.
pub struct LaidOut {
    pub text: Vec<u8>,
    pub starts: Vec<usize>,
}

/// What stands before a token.
#[derive(Default)]
struct Gap<'a> {
    line_ends: Vec<&'a [u8]>,
    /// Old text that stays.
    kept: &'a [u8],
    blanks: usize,
}

/// Lays out `tokens`, which are those of `file`. With `keeps_lines`, each stays on its line.
pub fn lay_out(file: &SourceFile, tokens: &[Token], keeps_lines: bool) -> LaidOut {
    let (text, line_end) = (file.bytes(), file.line_end().as_bytes());
    let mut layout = Layout { text, tokens, keeps_lines, line_end, ..Layout::default() };
    (0..tokens.len()).for_each(|at| layout.place(at));
    layout.align_comments();
    layout.write()
}

fn line_ends(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let rest = &text[text.iter().position(is_line_end)?..];
        let line_end;
        (line_end, text) = rest.split_at(if rest.starts_with(b"\r\n") { 2 } else { 1 });
        Some(line_end)
    })
}

/// What follows the last line end of `text`.
fn last_line(text: &[u8]) -> &[u8] {
    text.rsplit(is_line_end).next().unwrap_or_default()
}

#[derive(Default)]
struct Layout<'a> {
    text: &'a [u8],
    tokens: &'a [Token],
    keeps_lines: bool,
    line_end: &'a [u8],
    gaps: Vec<Gap<'a>>,
    nesting: Nesting,
    /// The nesting at each open `#IF`, from which every branch starts.
    groups: Vec<Nesting>,
    is_in_directive: bool,
    /// The first token of the current line, and that line's level once it holds code.
    line_start: usize,
    line_level: Option<usize>,
    /// The last two tokens of code.
    previous: Option<Word<'a>>,
    earlier: Option<Kind>,
    /// The next token of code.
    upcoming: usize,
}

impl<'a> Layout<'a> {
    fn word(&self, at: usize) -> Word<'a> {
        (self.tokens[at].kind, &self.text[self.tokens[at].span.range()])
    }

    fn old_gap(&self, at: usize) -> &'a [u8] {
        let start = at.checked_sub(1).map_or(0, |before| self.tokens[before].span.end as usize);
        &self.text[start..self.tokens.get(at).map_or(self.text.len(), |it| it.span.start as usize)]
    }

    fn next_code(&mut self, at: usize) -> Option<Kind> {
        self.upcoming = self.upcoming.max(at + 1);
        self.upcoming += self.tokens[self.upcoming..].iter().take_while(|it| it.is_comment()).count();
        self.tokens.get(self.upcoming).map(|it| it.kind)
    }

    fn place(&mut self, at: usize) {
        let token = self.tokens[at];
        let most = if self.keeps_lines {
            usize::MAX
        } else if at == 0 {
            0
        } else {
            2
        };
        let mut gap = Gap { line_ends: line_ends(self.old_gap(at)).take(most).collect(), ..Gap::default() };
        let begins_line = at == 0 || !gap.line_ends.is_empty();
        let follows_directive = self.is_in_directive;
        self.is_in_directive &= !token.starts_line;
        if begins_line {
            (self.line_start, self.line_level) = (at, None);
        }
        if token.kind == g::DIRECTIVE {
            self.directive(self.word(at).1);
        } else if self.is_in_directive {
            gap.kept = self.old_gap(at);
            self.is_in_directive = token.kind != g::SEMICOLON;
        } else if !token.is_comment() && token.kind != g::IGNORED_LINE {
            return self.code(at, gap, follows_directive);
        } else if !begins_line {
            gap.blanks = 1;
        } else if self.keeps_indentation(at) {
            gap.kept = last_line(self.old_gap(at));
        } else if !matches!(self.next_code(at), Some(g::MODULE | g::PROBLEM)) {
            gap.blanks = INDENT * self.nesting.level().min(DEEPEST_LEVEL);
        }
        self.gaps.push(gap);
    }

    /// The inside of a comment cannot move, so its first line does not. Annotations and `#` go by their column.
    fn keeps_indentation(&self, at: usize) -> bool {
        let (kind, text) = self.word(at);
        kind == g::IGNORED_LINE || text.starts_with(b"/*$") || text.iter().any(is_line_end)
    }

    fn directive(&mut self, name: &[u8]) {
        (self.is_in_directive, self.line_level, self.previous) = (true, Some(0), None);
        match name {
            b"#IF" | b"#IFDEF" | b"#IFUDEF" => self.groups.push(self.nesting.clone()),
            b"#ELSE" => self.nesting = self.groups.last().unwrap_or(&self.nesting).clone(),
            b"#FIN" | b"#ENDIF" => drop(self.groups.pop()),
            _ => {}
        }
    }

    fn code(&mut self, at: usize, mut gap: Gap<'a>, follows_directive: bool) {
        let word = self.word(at);
        let is_in_brackets = self.nesting.is_in_brackets();
        let (wanted, level) = self.nesting.before(word.0);
        let before = self.previous.filter(|_| {
            !follows_directive
                && !self.tokens[at - 1].is_comment()
                && self.tokens[at - 1].kind != g::IGNORED_LINE
        });
        match wanted {
            _ if self.keeps_lines => {}
            Break::Always if self.line_level.is_some() => {
                gap.line_ends.push(self.line_end);
                (self.line_start, self.line_level) = (at, None);
            }
            Break::Never if before.is_some() && !gap.line_ends.is_empty() => {
                gap.line_ends.clear();
                self.line_level = Some(level);
            }
            _ => {}
        }
        gap.blanks = before.is_none_or(|left| has_blank(self.earlier, left, word, is_in_brackets)).into();
        self.gaps.push(gap);
        if self.line_level.is_none() && (self.line_start == at || !self.keeps_indentation(self.line_start)) {
            self.gaps[self.line_start].blanks = INDENT * level.min(DEEPEST_LEVEL);
        }
        let (next, line_level) = (self.next_code(at), *self.line_level.get_or_insert(level));
        self.nesting.after(word.0, next, line_level);
        (self.earlier, self.previous) = (self.previous.map(|it| it.0), Some(word));
    }

    /// Puts the comments that end neighbouring lines into one column.
    fn align_comments(&mut self) {
        let (mut line, mut column) = (0, 0);
        let mut comments = Vec::new();
        for (at, gap) in self.gaps.iter().enumerate() {
            let begins_line = at == 0 || !gap.line_ends.is_empty();
            let ends_line = self.gaps.get(at + 1).is_none_or(|next| !next.line_ends.is_empty());
            line += gap.line_ends.len();
            column = if begins_line { 0 } else { column } + gap.kept.len() + gap.blanks;
            if self.tokens[at].is_comment() && ends_line && !begins_line && gap.blanks > 0 {
                comments.push((at, line, column));
            }
            let text = self.word(at).1;
            let inner_lines = line_ends(text).count();
            line += inner_lines;
            column = if inner_lines > 0 { 0 } else { column } + characters(last_line(text)).count();
        }
        for run in comments.chunk_by(|above, below| above.1 + 1 == below.1) {
            let widest =
                run.iter().map(|it| it.2).filter(|&it| it <= WIDEST_COMMENT_COLUMN).max().unwrap_or(0);
            run.iter().for_each(|&(at, _, column)| self.gaps[at].blanks += widest.saturating_sub(column));
        }
    }

    fn write(&self) -> LaidOut {
        let (mut text, mut starts) = (Vec::with_capacity(self.text.len()), Vec::new());
        for (at, gap) in self.gaps.iter().enumerate() {
            text.extend(gap.line_ends.iter().copied().flatten().chain(gap.kept));
            text.resize(text.len() + gap.blanks, b' ');
            starts.push(text.len());
            text.extend(self.word(at).1);
        }
        text.extend(line_ends(self.old_gap(self.tokens.len())).next().unwrap_or(self.line_end));
        LaidOut { text, starts }
    }
}
