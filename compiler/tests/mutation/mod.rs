//! Changes a program by whole tokens, so that it often keeps its syntax. The fuzzer of the front end uses this too.

use frontend::source::SourceMap;
use frontend::syntax;
use std::path::PathBuf;

/// Runs of tokens that may take the place of any other, beside those of the program itself.
#[rustfmt::skip]
const PHRASES: &[&str] = &[
    "NIL", "0", "-1", "2147483647", "9223372036854775807", "1.5", "1.5(52)", "'x'", "'long text'", "'1'B", "'ABC'B4", "1 SEC",
    "1:2:3", "FIXED(7)", "FIXED(63)", "FLOAT(52)", "BIT(9)", "CHAR(3)", "REF FIXED", "REF CHAR()", "INV FIXED", "TASK", "PRIO",
    "NOW", "DATE", "IS", "CAT", "FIT", "**", "UPB", "CONT", "TOFIXED", "SIZEOF", "ABS", "IDENT", "GLOBAL",
];

/// `text` with one run of tokens replaced.
pub fn mutate(text: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut sources = SourceMap::default();
    let file = sources.add(PathBuf::new(), text.to_vec());
    let text = sources.file(file).bytes();
    let spans: Vec<_> =
        syntax::scan(&sources, file).iter().filter(|it| !it.is_comment()).map(|it| it.span).collect();
    if spans.is_empty() {
        return text.to_vec();
    }
    let mut run = || {
        let (first, length) = (random.usize(..spans.len()), [1, 1, 1, 1, 2, 3, 4, 6][random.usize(..8)]);
        spans[first].to(spans[(first + length - 1).min(spans.len() - 1)]).range()
    };
    let (old, other) = (run(), run());
    let new = match random.usize(..8) {
        0 | 1 => PHRASES[random.usize(..PHRASES.len())].into(),
        2 => [b"(", &text[old.clone()], b")"].concat(),
        3 => [PHRASES[random.usize(..PHRASES.len())].as_bytes(), b" ", &text[old.clone()]].concat(),
        _ => text[other].to_vec(),
    };
    [&text[..old.start], b" ", &new, b" ", &text[old.end..]].concat()
}
