//! Phrases that many messages share.

/// "a `TASK`", "an `INTERRUPT`".
pub fn with_article(keyword: &str) -> String {
    format!("{} `{keyword}`", if keyword.starts_with('I') { "an" } else { "a" })
}

/// "no arguments", "1 argument", "2 arguments".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let plural = if noun == "index" { "indices".to_owned() } else { format!("{noun}s") };
    match number.try_into().unwrap_or(u64::MAX) {
        0 => format!("no {plural}"),
        1 => format!("1 {noun}"),
        number => format!("{number} {plural}"),
    }
}
