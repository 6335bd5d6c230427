//! Decodes the text of literals (1.4). A failure is the text of the message.

use super::ast::Literal;

const MAX_BITS: usize = 64;
const MAX_CHARS: usize = 32767;
const MICROSECONDS: i64 = 1_000_000;

/// The value of decimal digits, or of binary digits with their `B`, unless it is over 2^63 - 1.
pub fn integer(text: &str) -> Option<i64> {
    match text.strip_suffix('B') {
        Some(binary) => i64::from_str_radix(binary, 2).ok(),
        None => text.parse().ok(),
    }
}

pub fn fixed(digits: &str, precision: Option<&str>) -> Result<Literal, String> {
    let value = integer(digits).ok_or_else(|| format!("a `FIXED` literal can be at most {}", i64::MAX))?;
    let precision = precision.map(|text| {
        let precision = text.parse().ok().filter(|&precision: &u8| precision <= 63);
        precision.ok_or_else(|| format!("the precision of a `FIXED` can be at most 63, but is {text}"))
    });
    Ok(Literal::Fixed { value, precision: precision.transpose()? })
}

pub fn float(text: &str) -> Result<Literal, String> {
    let Some((digits, precision)) = text.trim_end_matches(')').split_once('(') else {
        return Ok(Literal::Float { digits: text.into(), precision: None });
    };
    match precision.parse() {
        Ok(precision @ (23 | 52)) => Ok(Literal::Float { digits: digits.into(), precision: Some(precision) }),
        _ => Err(format!("the precision of a `FLOAT` must be 23 or 52, but is {precision}")),
    }
}

pub fn bit(text: &str) -> Result<Literal, String> {
    let (digits, suffix) = text[1..].split_once('\'').unwrap_or_default();
    let (width, allowed) = match suffix {
        "B2" => (2, "0 to 3"),
        "B3" => (3, "0 to 7"),
        "B4" => (4, "0 to 9 and upper-case A to F"),
        _ => (1, "0 and 1"),
    };
    let mut bits = 0u64;
    for digit in digits.chars() {
        let value = digit.to_digit(1 << width).filter(|_| !digit.is_lowercase());
        let value = value
            .ok_or_else(|| format!("`{digit}` is no digit of a `{suffix}` literal, which has {allowed}"))?;
        bits = bits << width | u64::from(value);
    }
    match digits.len() * width {
        0 => Err("a `BIT` literal needs at least one digit".into()),
        length @ ..=MAX_BITS => Ok(Literal::Bit { bits: bits << (MAX_BITS - length), length: length as u8 }),
        length => Err(format!("a `BIT` literal can have at most {MAX_BITS} bits, but this one has {length}")),
    }
}

/// `text` includes the apostrophes.
pub fn char(text: &[u8]) -> Result<Literal, String> {
    let mut bytes = Vec::new();
    let mut rest = &text[1..text.len() - 1];
    while let [byte, after @ ..] = rest {
        rest = after;
        if *byte != b'\'' {
            bytes.push(*byte);
        } else if rest.split_off_first() == Some(&b'\\') {
            let end = rest.iter().position(|&it| it == b'\\').unwrap_or(rest.len());
            control_sequence(&rest[..end], &mut bytes)
                .ok_or("a control sequence holds only pairs of upper-case hex digits, as in `'\\0D 0A\\'`")?;
            rest = rest.get(end + 2..).unwrap_or_default();
        } else {
            bytes.push(b'\'');
        }
    }
    match bytes.len() {
        0 => Err("a `CHAR` literal cannot be empty; a blank is `' '`".into()),
        1..=MAX_CHARS => Ok(Literal::Char(bytes)),
        length => {
            Err(format!("a `CHAR` literal can have at most {MAX_CHARS} bytes, but this one has {length}"))
        }
    }
}

fn control_sequence(text: &[u8], bytes: &mut Vec<u8>) -> Option<()> {
    let digit = |byte: u8| char::from(byte).to_digit(16).filter(|_| !byte.is_ascii_lowercase());
    for pair in
        text.split(|byte| byte.is_ascii_whitespace() || !byte.is_ascii()).flat_map(|run| run.chunks(2))
    {
        bytes.push((digit(pair[0])? * 16 + digit(*pair.get(1)?)?) as u8);
    }
    Some(())
}

/// The text of a C++ string without its quotes, with `\"` and `\\` resolved (2.7).
pub fn cpp_string(text: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut rest = &text[1..text.len() - 1];
    while let [byte, after @ ..] = rest {
        let is_resolved = *byte == b'\\' && matches!(after.first(), Some(b'"' | b'\\'));
        bytes.push(if is_resolved { after[0] } else { *byte });
        rest = &after[usize::from(is_resolved)..];
    }
    bytes
}

pub fn clock(hours: &str, minutes: &str, seconds: &str) -> Result<Literal, String> {
    let total = microseconds(hours, minutes, seconds, true).ok_or_else(|| too_long("CLOCK"))?;
    Ok(Literal::Clock(total % (24 * 3600 * MICROSECONDS)))
}

pub fn duration(hours: &str, minutes: &str, seconds: &str) -> Result<Literal, String> {
    microseconds(hours, minutes, seconds, false).map(Literal::Duration).ok_or_else(|| too_long("DURATION"))
}

fn too_long(kind: &str) -> String {
    format!("a `{kind}` literal can be at most {} microseconds", i64::MAX)
}

fn microseconds(hours: &str, minutes: &str, seconds: &str, is_rounded: bool) -> Option<i64> {
    let minutes = integer(hours)?.checked_mul(60)?.checked_add(integer(minutes)?)?;
    minutes.checked_mul(60 * MICROSECONDS)?.checked_add(exact_microseconds(seconds, is_rounded)?)
}

/// Decimal seconds, perhaps with an exponent and a precision, as microseconds.
fn exact_microseconds(seconds: &str, is_rounded: bool) -> Option<i64> {
    let number = seconds.split('(').next()?;
    let (mantissa, exponent) = number.split_once('E').unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.parse().unwrap_or(if exponent.starts_with('-') { i32::MIN } else { i32::MAX });
    let digits: Vec<i64> =
        whole.bytes().chain(fraction.bytes()).map(|digit| i64::from(digit - b'0')).collect();
    let Some(first) = digits.iter().position(|&digit| digit != 0) else { return Some(0) };
    let digit = |at: i64| usize::try_from(at).ok().and_then(|at| digits.get(at)).copied().unwrap_or(0);
    let point = whole.len() as i64 + i64::from(exponent) + 6;
    let cut = (first as i64..point).try_fold(0i64, |sum, at| sum.checked_mul(10)?.checked_add(digit(at)))?;
    cut.checked_add(i64::from(is_rounded && digit(point) >= 5))
}
