//! Follows the blocks and brackets of a program token by token, and tells where each token belongs.
//!
//! Macros and dropped branches may hold anything, so no sequence of tokens is refused.

use smallpearl_grammar::{Kind, generated as g};

/// What indents the lines inside it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    Part,
    Body,
    Case,
    Alternative,
}

/// How far the current phrase has come. A phrase is a declaration, a simple statement, or a head such as `IF c THEN`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phrase {
    #[default]
    Start,
    Name,
    Label,
    RoutineHead,
    PartHead,
    Choices,
    Other,
}

/// How a token stands to the line before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Break {
    Always,
    AsWritten,
    Never,
}

/// The state between two tokens.
#[derive(Clone, Default)]
pub struct Nesting {
    blocks: Vec<Block>,
    /// For each open bracket, the level of the line that holds it.
    brackets: Vec<usize>,
    phrase: Phrase,
}

impl Nesting {
    pub fn is_in_brackets(&self) -> bool {
        !self.brackets.is_empty()
    }

    /// The level of a line that begins here and closes nothing.
    pub fn level(&self) -> usize {
        match self.brackets.last() {
            Some(opener) => opener + 1,
            None => self.blocks.len() + usize::from(!matches!(self.phrase, Phrase::Start | Phrase::Label)),
        }
    }

    /// Closes what `kind` closes. Gives the token's break, and its level if it begins a line.
    pub fn before(&mut self, kind: Kind) -> (Break, usize) {
        let is_first = self.phrase == Phrase::Start;
        match kind {
            g::RIGHT_PAREN | g::RIGHT_BRACKET => {
                return (Break::AsWritten, self.brackets.pop().unwrap_or(self.level()));
            }
            g::MODULE | g::PROBLEM | g::MODEND => *self = Nesting::default(),
            g::SYSTEM if is_first => *self = Nesting::default(),
            g::ALT => self.close(&[Block::Alternative]),
            g::OUT if is_first => self.close(&[Block::Alternative]),
            g::ELSE | g::END => self.close(&[Block::Body]),
            g::FIN => {
                self.close(&[Block::Alternative]);
                self.close(&[Block::Body, Block::Case]);
            }
            g::THEN | g::REPEAT | g::BEGIN | g::SEMICOLON if !is_first => {
                let follows_label = self.phrase == Phrase::Label;
                return (if follows_label { Break::AsWritten } else { Break::Never }, self.blocks.len());
            }
            _ => {}
        }
        (if self.phrase == Phrase::Start { Break::Always } else { Break::AsWritten }, self.level())
    }

    /// Opens what `kind` opens. It stands on a line of `line_level`, and `next` follows it.
    pub fn after(&mut self, kind: Kind, next: Option<Kind>, line_level: usize) {
        if matches!(kind, g::LEFT_PAREN | g::LEFT_BRACKET) {
            self.brackets.push(line_level);
        }
        self.phrase = match (self.phrase, kind) {
            (Phrase::RoutineHead, g::SEMICOLON) => self.open(Block::Body),
            (Phrase::PartHead, g::SEMICOLON) => self.open(Block::Part),
            (_, g::SEMICOLON) => Phrase::Start,
            (_, g::THEN | g::ELSE | g::REPEAT | g::BEGIN) => self.open(Block::Body),
            (_, g::CASE) => {
                self.open(Block::Case);
                Phrase::Other
            }
            (_, g::ALT) if next == Some(g::LEFT_PAREN) => Phrase::Choices,
            (_, g::ALT) | (Phrase::Start, g::OUT) => self.open(Block::Alternative),
            (Phrase::Choices, g::RIGHT_PAREN) if !self.is_in_brackets() => self.open(Block::Alternative),
            (Phrase::Start, g::SYSTEM | g::PROBLEM) => Phrase::PartHead,
            (Phrase::Start | Phrase::Label, g::ID) => Phrase::Name,
            (Phrase::Name, g::COLON) => Phrase::Label,
            (Phrase::Label, g::PROC | g::ENTRY | g::TASK) => Phrase::RoutineHead,
            (Phrase::Start | Phrase::Name | Phrase::Label, _) => Phrase::Other,
            (phrase, _) => phrase,
        };
        if self.phrase == Phrase::Start {
            self.brackets.clear();
        }
    }

    fn open(&mut self, block: Block) -> Phrase {
        self.blocks.push(block);
        Phrase::Start
    }

    fn close(&mut self, blocks: &[Block]) {
        self.blocks.pop_if(|top| blocks.contains(top));
        self.brackets.clear();
        self.phrase = Phrase::Start;
    }
}
