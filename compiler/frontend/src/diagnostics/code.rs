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

impl Code {
    /// Whether the code is one of the first group below: source text, preprocessor and syntax.
    pub fn is_about_syntax(self) -> bool {
        self <= Code::LimitExceeded
    }
}

impl std::str::FromStr for Code {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Code::ALL.iter().copied().find(|code| code.name() == name).ok_or_else(|| {
            match super::nearest(name, Code::ALL.iter().map(|code| code.name())) {
                Some(near) => format!("no message has the code `{name}`; did you mean `{near}`?"),
                None => format!("no message has the code `{name}`; `smallpearl explain` lists the codes"),
            }
        })
    }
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

    // Names and declarations
    BareGlobal = "bare-global",
    DuplicateName = "duplicate-name",
    ExitWithoutBlock = "exit-without-block",
    HiddenName = "hidden-name",
    InvalidAlias = "invalid-alias",
    InvalidAttribute = "invalid-attribute",
    InvalidGlobal = "invalid-global",
    UndeclaredName = "undeclared-name",
    UnknownLabel = "unknown-label",
    UseBeforeDeclaration = "use-before-declaration",
    WrongKindOfName = "wrong-kind-of-name",

    // Types and expressions
    ArgumentCount = "argument-count",
    AssignmentToConstant = "assignment-to-constant",
    ConstantOutOfRange = "constant-out-of-range",
    DanglingReference = "dangling-reference",
    DivisionByZero = "division-by-zero",
    IndexCount = "index-count",
    IndexOutOfBounds = "index-out-of-bounds",
    InitialValueCount = "initial-value-count",
    InvalidBinding = "invalid-binding",
    DroppedInv = "dropped-inv",
    InvalidCall = "invalid-call",
    InvalidComponent = "invalid-component",
    InvalidDation = "invalid-dation",
    InvalidDimensions = "invalid-dimensions",
    InvalidInitialValue = "invalid-initial-value",
    InvalidPrecision = "invalid-precision",
    InvalidResultType = "invalid-result-type",
    InvalidSelection = "invalid-selection",
    InvalidSizeOf = "invalid-sizeof",
    InvalidSlice = "invalid-slice",
    LiteralOutOfRange = "literal-out-of-range",
    MissingInitialValue = "missing-initial-value",
    NotAssignable = "not-assignable",
    NotConstant = "not-constant",
    NotIndexable = "not-indexable",
    ObjectTooLarge = "object-too-large",
    OperatorMismatch = "operator-mismatch",
    ProcedureAsValue = "procedure-as-value",
    SureFailure = "sure-failure",
    TypeMismatch = "type-mismatch",
    UnknownComponent = "unknown-component",
    WrongOperandType = "wrong-operand-type",

    // Statements and procedures
    DuplicateChoice = "duplicate-choice",
    ImpossibleChoice = "impossible-choice",
    InvalidChoice = "invalid-choice",
    InvalidIdentArgument = "invalid-ident-argument",
    InvalidParameter = "invalid-parameter",
    InvalidReturn = "invalid-return",
    MissingReturn = "missing-return",
    NotPearl90 = "not-pearl90",
    ReactionReachesEnd = "reaction-reaches-end",
    UnreachableCode = "unreachable-code",
    UnusedLabel = "unused-label",

    // Signals and tasks
    HandlerWithoutReaction = "handler-without-reaction",
    InvalidPriority = "invalid-priority",
    InvalidReaction = "invalid-reaction",
    LockOrder = "lock-order",
    MisplacedHandler = "misplaced-handler",
    NegativeDuration = "negative-duration",

    // Input and output
    FormatMismatch = "format-mismatch",
    FormatOperand = "format-operand",
    InvalidConvert = "invalid-convert",
    InvalidFormat = "invalid-format",
    InvalidItem = "invalid-item",
    InvalidPosition = "invalid-position",
    InvalidRemoteFormat = "invalid-remote-format",
    ItemCount = "item-count",
    MisplacedEntry = "misplaced-entry",
    MissingFormat = "missing-format",
    NeverOpened = "never-opened",
    NotAUserDation = "not-a-user-dation",
    ObsoleteAttribute = "obsolete-attribute",
    OpenArguments = "open-arguments",
    RepeatedArgument = "repeated-argument",
    UnsuitableDevice = "unsuitable-device",
    UselessPosition = "useless-position",
    UselessTransfer = "useless-transfer",
    WrongDationClass = "wrong-dation-class",

    // Devices and linking
    AmbiguousProvider = "ambiguous-provider",
    DeviceClash = "device-clash",
    DeviceParameter = "device-parameter",
    DuplicateExport = "duplicate-export",
    MissingExport = "missing-export",
    NoMainTask = "no-main-task",
    SpecificationMismatch = "specification-mismatch",
    UnavailableDevice = "unavailable-device",
    UnknownSystemName = "unknown-system-name",
    UnusedExport = "unused-export",
    WrongProvider = "wrong-provider",
}
