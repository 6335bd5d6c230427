//! The catalogue of signals (6.2), read from `include/pearl/signals.def`.

/// A signal that a SYSTEM part can name.
#[derive(Debug, PartialEq, Eq)]
pub struct Signal {
    /// What RST stores.
    pub number: i32,
    /// The system name; `pearlrt::sig::NAME` in C++.
    pub name: &'static str,
    /// When it is induced, in Markdown.
    pub description: &'static str,
}

macro_rules! signal {
    ($number:literal, $name:ident, $description:literal) => {
        Signal { number: $number, name: stringify!($name), description: $description }
    };
}

/// All signals, by rising number.
pub static SIGNALS: &[Signal] = include!(concat!(env!("OUT_DIR"), "/signals.rs"));

/// The signal with this system name.
pub fn find(name: &str) -> Option<&'static Signal> {
    SIGNALS.iter().find(|signal| signal.name == name)
}

impl Signal {
    /// Whether a handler for this signal covers others too.
    pub fn is_group(&self) -> bool {
        self.number % 100 == 0
    }
}
