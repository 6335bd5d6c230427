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

    // Modules and names
    UndeclaredName = "undeclared-name",
}
