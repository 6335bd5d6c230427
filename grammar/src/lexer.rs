//! Runs the generated lexer and lets the caller correct where each token ends.

use crate::Kind;
use crate::generated_lexer::SmallPearlLexer;
use antlr4_runtime::{
    CharStream, CommonTokenStream, InputStream, IntStream, PositionSummary, TOKEN_EOF, TextInterval, Token,
    TokenId, TokenSink, TokenSource, TokenSpec, TokenStoreError,
};
use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

/// ANTLR stores every token of a stream, so the text is read as a series of short streams.
const TOKENS_PER_STREAM: usize = 4096;

/// Gives each token of `text`, which must be ASCII, to `receive`. That returns the offset at which to go on.
pub fn lex(text: &str, receive: &mut dyn FnMut(Kind, Range<usize>) -> usize) {
    debug_assert!(text.is_ascii());
    let cursor = Rc::new(Cell::new(0));
    let input = SharedCursorInput { text: InputStream::new(text), cursor: Rc::clone(&cursor) };
    let mut lexer = SmallPearlLexer::new(input);
    while cursor.get() < text.len() {
        CommonTokenStream::new(Batch {
            lexer: &mut lexer,
            cursor: &cursor,
            receive,
            left: TOKENS_PER_STREAM,
        });
    }
}

struct Batch<'a> {
    lexer: &'a mut SmallPearlLexer<SharedCursorInput>,
    cursor: &'a Cell<usize>,
    receive: &'a mut dyn FnMut(Kind, Range<usize>) -> usize,
    left: usize,
}

impl TokenSource for Batch<'_> {
    fn next_token(&mut self, sink: &mut TokenSink<'_>) -> Result<TokenId, TokenStoreError> {
        if self.left == 0 {
            return sink.push(TokenSpec::eof(0, 0, 1, 0));
        }
        self.left -= 1;
        let id = self.lexer.next_token(sink)?;
        if let Some(token) = sink.view(id).filter(|token| token.token_type() != TOKEN_EOF) {
            self.cursor.set((self.receive)(token.token_type(), token.start()..self.cursor.get()));
        }
        Ok(id)
    }

    fn line(&self) -> usize {
        1
    }

    fn column(&self) -> usize {
        0
    }

    fn source_name(&self) -> &str {
        ""
    }

    fn source_text(&self) -> Option<Rc<str>> {
        self.lexer.source_text()
    }
}

/// Input whose position can be moved while the lexer owns it.
struct SharedCursorInput {
    text: InputStream,
    cursor: Rc<Cell<usize>>,
}

impl IntStream for SharedCursorInput {
    fn consume(&mut self) {
        self.seek(self.index() + 1);
    }

    fn la(&mut self, offset: isize) -> i32 {
        self.text.seek(self.index());
        self.text.la(offset)
    }

    fn index(&self) -> usize {
        self.cursor.get()
    }

    fn seek(&mut self, index: usize) {
        self.cursor.set(index.min(self.size()));
    }

    fn size(&self) -> usize {
        self.text.size()
    }
}

impl CharStream for SharedCursorInput {
    fn text(&self, interval: TextInterval) -> String {
        self.text.text(interval)
    }

    fn symbol_at(&self, index: usize) -> Option<i32> {
        self.text.symbol_at(index)
    }

    fn contiguous_ascii(&self) -> Option<&[u8]> {
        self.text.contiguous_ascii()
    }

    /// Lines and columns are worked out from offsets when a message needs them.
    fn position_summary(&self, _start: usize, _end: usize) -> Option<PositionSummary> {
        Some(PositionSummary::default())
    }

    fn source_text(&self) -> Option<Rc<str>> {
        self.text.source_text()
    }

    fn byte_interval(&self, interval: TextInterval) -> Option<(usize, usize)> {
        self.text.byte_interval(interval)
    }

    fn text_source_interval(&self, interval: TextInterval) -> Option<(Rc<str>, usize, usize)> {
        self.text.text_source_interval(interval)
    }
}
