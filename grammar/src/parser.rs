//! Runs the generated parser over kinds of tokens, and gives access to the parse tree.

use crate::generated::SmallPearlParser;
use crate::{Kind, Rule};
use antlr4_runtime::{
    CommonTokenStream, ParsedFile, Parser, RuleNodeView, TOKEN_EOF, TokenId, TokenSink, TokenSource,
    TokenSpec, TokenStoreError,
};

/// The rule that the tokens must match.
#[derive(Clone, Copy, Debug)]
pub enum Entry {
    File,
    Piece,
}

/// A parse tree without errors.
pub struct Tree(ParsedFile);

/// Parses `kinds`, or returns `None` if they have a syntax error.
pub fn parse(entry: Entry, kinds: &[Kind]) -> Option<Tree> {
    let mut parser = SmallPearlParser::new(CommonTokenStream::new(Kinds(kinds.iter())));
    parser.remove_error_listeners();
    let root = match entry {
        Entry::File => parser.file(),
        Entry::Piece => parser.piece(),
    };
    let root = root.ok().filter(|_| parser.number_of_syntax_errors() == 0)?;
    Some(Tree(parser.into_parsed_file(root)))
}

struct Kinds<'a>(std::slice::Iter<'a, Kind>);

impl TokenSource for Kinds<'_> {
    fn next_token(&mut self, sink: &mut TokenSink<'_>) -> Result<TokenId, TokenStoreError> {
        sink.push(TokenSpec { text: None, ..TokenSpec::explicit(*self.0.next().unwrap_or(&TOKEN_EOF), "") })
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
}

impl Tree {
    pub fn root(&self) -> Node<'_> {
        Node(self.0.tree().as_rule().expect("an entry rule yields a rule node"))
    }
}

/// One match of a rule. It refers to tokens by their index among those that were parsed.
#[derive(Clone, Copy)]
pub struct Node<'tree>(RuleNodeView<'tree>);

/// A part of a [`Node`].
#[derive(Clone, Copy)]
pub enum Child<'tree> {
    Node(Node<'tree>),
    Token(usize),
}

impl<'tree> Node<'tree> {
    pub fn rule(self) -> Rule {
        self.0.rule_index()
    }

    /// The first token. For a match without tokens it is the one that follows.
    pub fn first(self) -> usize {
        self.0.start_id().map_or(0, TokenId::index)
    }

    /// The last token. For a match without tokens it is the one before.
    pub fn last(self) -> usize {
        self.0.stop_id().map_or(0, TokenId::index)
    }

    pub fn children(self) -> impl Iterator<Item = Child<'tree>> {
        self.0.children().filter_map(|child| match child.as_rule() {
            Some(node) => Some(Child::Node(Node(node))),
            None => child.as_terminal().map(|token| Child::Token(token.token_id().index())),
        })
    }

    /// The children that are matches of rules.
    pub fn nodes(self) -> impl Iterator<Item = Node<'tree>> {
        self.0.children().filter_map(|child| child.as_rule().map(Node))
    }

    pub fn all(self, rule: Rule) -> impl Iterator<Item = Node<'tree>> {
        self.nodes().filter(move |node| node.rule() == rule)
    }

    pub fn find(self, rule: Rule) -> Option<Node<'tree>> {
        self.all(rule).next()
    }

    /// The first child that matches `rule`, where the grammar demands one.
    pub fn get(self, rule: Rule) -> Node<'tree> {
        self.find(rule).expect("the grammar demands this child")
    }

    /// The first child that matches any rule, where the grammar demands one.
    pub fn inner(self) -> Node<'tree> {
        self.nodes().next().expect("the grammar demands a child")
    }

    /// The children that are tokens of this kind.
    pub fn tokens(self, kind: Kind) -> impl Iterator<Item = usize> {
        self.0.child_tokens(kind).map(|token| token.token_id().index())
    }

    pub fn token(self, kind: Kind) -> Option<usize> {
        self.tokens(kind).next()
    }

    pub fn has(self, kind: Kind) -> bool {
        self.token(kind).is_some()
    }
}
