//! The catalogue of message codes.

macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        /// The kind of a message. Its name is stable: users write it in tests and options.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code {
            $($variant,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Code::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    // Source text, preprocessor and syntax
    UnexpectedToken = "unexpected-token",
    MissingToken = "missing-token",
    MissingCloser = "missing-closer",
    UnmatchedCloser = "unmatched-closer",
    EmptyBranch = "empty-branch",
    MisplacedDeclaration = "misplaced-declaration",
    MisplacedStatement = "misplaced-statement",
    MixedAlternatives = "mixed-alternatives",
    MisspeltKeyword = "misspelt-keyword",
    ReservedWord = "reserved-word",
    ForeignSyntax = "foreign-syntax",
    StrayCharacter = "stray-character",
    NotAProgram = "not-a-program",
    UnclosedComment = "unclosed-comment",
    UnbalancedComment = "unbalanced-comment",
    UnclosedLiteral = "unclosed-literal",
    InvalidLiteral = "invalid-literal",
    UnusualDuration = "unusual-duration",
    TrailingText = "trailing-text",
    InvalidDirective = "invalid-directive",
    IgnoredLine = "ignored-line",
    DirectiveMessage = "directive-message",
    UnknownMacro = "unknown-macro",
    IncludeFailed = "include-failed",
    UnbalancedGroup = "unbalanced-group",
    DirectiveArithmetic = "directive-arithmetic",
    LimitExceeded = "limit-exceeded",

    // Modules and names
    UndeclaredName = "undeclared-name",
}
