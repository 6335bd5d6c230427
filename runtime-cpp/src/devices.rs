//! What the checker, the generator and the manual know about system names (chapter 9).

use std::net::IpAddr;
use std::ops::RangeInclusive;

pub use crate::catalogue::DEVICES;

/// The device with this system name. Signals have a table of their own.
pub fn find(name: &str) -> Option<&'static Device> {
    DEVICES.iter().find(|device| device.name == name)
}

/// One system name.
#[derive(Debug)]
pub struct Device {
    pub name: &'static str,
    /// One sentence for the manual and the editor.
    pub summary: &'static str,
    pub kind: Kind,
    pub parameters: &'static [Parameter],
    /// What must stand right of `---`.
    pub needs: Option<Service>,
    /// What it offers when it stands right of `---`.
    pub provides: Option<Service>,
    pub repetition: Repetition,
    /// What it takes away from other elements.
    pub claims: &'static [Claim],
    /// The `pearlrt::Factory` that sets it up; `None` if programs that use it cannot be built (9.5).
    pub factory: Option<&'static str>,
}

/// What a system name denotes.
#[derive(Debug, PartialEq, Eq)]
pub enum Kind {
    Dation(Dation),
    Interrupt,
    Connection,
    /// Written without a user name.
    Configuration,
}

/// The attributes of a system dation. All of them offer FORWARD.
#[derive(Debug, PartialEq, Eq)]
pub struct Dation {
    pub input: bool,
    pub output: bool,
    pub class: Class,
    pub direct: Direct,
    /// If set, user dations need TFU and at most this many columns.
    pub record_limit: Option<i64>,
}

/// Whether a system dation offers DIRECT.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direct {
    No,
    /// The SPC may say so, but user dations cannot be DIRECT or CYCLIC.
    InSpecificationOnly,
    Yes,
}

/// The class of a system dation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Alphic,
    All,
    Basic(Transfer),
}

/// What a BASIC device transfers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    All,
    Fixed(u8),
    Float(u8),
    Bit(u8),
    /// A BIT whose length is the parameter with this index.
    BitOfParameter(usize),
}

/// What a provider offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    LogTarget,
    Folder,
    I2cBus,
    PwmChip,
}

impl Service {
    /// The devices that offer it.
    pub fn providers(self) -> impl Iterator<Item = &'static Device> {
        DEVICES.iter().filter(move |device| device.provides == Some(self))
    }
}

/// How often a program may use a system name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repetition {
    Free,
    /// Once for the same first parameter, if there is one.
    Once,
    AtMostOne,
}

/// Something that only one element can have. Numbers are indices of parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// An address on the provider's bus. Elements of the same `family` may share it.
    Address { address: usize, family: Option<&'static str> },
    /// `width` pins from `start` downwards, of the chip at `address` on the provider's bus.
    Pins { address: usize, start: usize, width: usize },
    /// A channel of the provider.
    Channel { channel: usize },
    /// `width` GPIO lines, or one, from `start` downwards.
    Lines { start: usize, width: Option<usize> },
}

/// A parameter of a system name. Optional ones come last.
#[derive(Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub allowed: Allowed,
    pub optional: bool,
}

/// The type and the values of a parameter.
#[derive(Debug)]
pub enum Allowed {
    /// A FIXED in one of these ranges.
    Fixed(&'static [RangeInclusive<i64>]),
    /// A FIXED count of lines from the parameter with the index `start` down to `lowest` at most.
    Width {
        start: usize,
        lowest: i64,
    },
    /// A BIT of at most eight bits whose value is in one of these ranges.
    Address(&'static [RangeInclusive<u64>]),
    AnyBit,
    /// A CHAR that is not empty and has no NUL.
    Text,
    /// A CHAR that is one of these.
    Choice(&'static [&'static str]),
    /// A CHAR of blank-separated words, at most one from each of these sets.
    Words(&'static [&'static [&'static str]]),
    /// A CHAR of one to four of these letters.
    Letters(&'static str),
    /// A CHAR that is a numeric IPv4 or IPv6 address.
    IpAddress,
}

/// A literal in a SYSTEM part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument<'a> {
    Fixed(i64),
    /// The value is right-aligned: `'48'B4` is 0x48 with length 8.
    Bit {
        value: u64,
        length: u32,
    },
    Char(&'a [u8]),
}

impl Allowed {
    /// Whether `argument`, one of an element's `arguments`, has this type and an allowed value.
    pub fn accepts(&self, argument: Argument, arguments: &[Argument]) -> bool {
        match (self, argument) {
            (Self::Fixed(ranges), Argument::Fixed(value)) => {
                ranges.iter().any(|range| range.contains(&value))
            }
            (Self::Width { start, lowest }, Argument::Fixed(width)) => {
                width >= 1 && widest(*start, *lowest, arguments).is_none_or(|widest| width <= widest)
            }
            (Self::Address(ranges), Argument::Bit { value, length }) => {
                length <= 8 && ranges.iter().any(|range| range.contains(&value))
            }
            (Self::AnyBit, Argument::Bit { .. }) => true,
            (Self::Text, Argument::Char(text)) => !text.is_empty() && !text.contains(&0),
            (Self::Choice(words), Argument::Char(text)) => words.iter().any(|word| word.as_bytes() == text),
            (Self::Words(sets), Argument::Char(text)) => !text.is_empty() && are_words_of(sets, text),
            (Self::Letters(letters), Argument::Char(text)) => {
                (1..=4).contains(&text.len()) && text.iter().all(|letter| letters.as_bytes().contains(letter))
            }
            (Self::IpAddress, Argument::Char(text)) => {
                String::from_utf8_lossy(text).parse::<IpAddr>().is_ok()
            }
            _ => false,
        }
    }

    /// What is allowed, worded to follow "must be". `arguments` may be empty.
    pub fn describe(&self, arguments: &[Argument]) -> String {
        match self {
            Self::Fixed([range]) if *range.start() == i64::MIN => "a `FIXED`".into(),
            Self::Fixed(ranges) => format!("a `FIXED` of {}", list_ranges(ranges, i64::to_string)),
            Self::Width { start, lowest } => match widest(*start, *lowest, arguments) {
                Some(widest) => format!("a `FIXED` of 1 to {widest}"),
                None => format!("a `FIXED` of 1 or more that reaches down to line {lowest} at most"),
            },
            Self::Address(ranges) => {
                format!("a `BIT(8)` of {}", list_ranges(ranges, |value| format!("`'{value:02X}'B4`")))
            }
            Self::AnyBit => "a `BIT` string".into(),
            Self::Text => "a string that is not empty".into(),
            Self::Choice(words) => format!("one of `'{}'`", words.join("'`, `'")),
            Self::Words(sets) => {
                let sets: Vec<_> = sets.iter().map(|set| format!("`{}`", set.join("` or `"))).collect();
                format!("a string of words, at most one each of: {}", sets.join("; "))
            }
            Self::Letters(letters) => format!("a string of 1 to 4 of the letters `{letters}`"),
            Self::IpAddress => "a numeric address such as `'0.0.0.0'`".into(),
        }
    }
}

/// The largest width, if the start is usable.
fn widest(start: usize, lowest: i64, arguments: &[Argument]) -> Option<i64> {
    match arguments.get(start) {
        Some(&Argument::Fixed(line)) if line >= lowest => Some((line - lowest).saturating_add(1)),
        _ => None,
    }
}

fn are_words_of(sets: &[&[&str]], text: &[u8]) -> bool {
    let mut used = vec![false; sets.len()];
    text.split(|&byte| byte == b' ').filter(|word| !word.is_empty()).all(|word| {
        let set = sets.iter().position(|set| set.iter().any(|known| known.as_bytes() == word));
        set.is_some_and(|set| !std::mem::replace(&mut used[set], true))
    })
}

fn list_ranges<T: PartialEq>(ranges: &[RangeInclusive<T>], show: impl Fn(&T) -> String) -> String {
    let one = |range: &RangeInclusive<T>| match (range.start(), range.end()) {
        (first, last) if first == last => show(first),
        (first, last) => format!("{} to {}", show(first), show(last)),
    };
    ranges.iter().map(one).collect::<Vec<_>>().join(" or ")
}
