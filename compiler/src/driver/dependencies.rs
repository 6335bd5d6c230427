//! Dependency files, as make and ninja read them.

use super::{Built, Permissions, Program, Result, check_output, write_output};
use itertools::Itertools;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

/// Writes to `path` what `built` was made from.
pub fn write_dependencies(path: &Path, program: &Program, built: &Built) -> Result<()> {
    check_output(path, program.files().chain([built.path.as_path()]))?;
    let included = [program.included.as_slice(), &built.headers].concat();
    write_output(path, &make_rule(&built.path, &program.inputs, &included), Permissions::Data)
}

/// A rule that makes `target` depend on `inputs` and `included`. The latter may vanish without stopping make.
fn make_rule(target: &Path, inputs: &[PathBuf], included: &[PathBuf]) -> Vec<u8> {
    let mut rule = [escaped(target), b":".to_vec()].concat();
    for path in inputs.iter().chain(included).unique() {
        rule.push(b' ');
        rule.extend(escaped(path));
    }
    rule.push(b'\n');
    for path in included.iter().unique() {
        rule.extend(escaped(path));
        rule.extend(b":\n");
    }
    rule
}

fn escaped(path: &Path) -> Vec<u8> {
    let escape = |&byte: &u8| match byte {
        b' ' | b'\t' | b'#' | b':' => vec![b'\\', byte],
        b'$' => vec![b'$', b'$'],
        _ => vec![byte],
    };
    path.as_os_str().as_encoded_bytes().iter().flat_map(escape).collect()
}

/// The headers in a rule that the C++ compiler has written: what follows the target and the source.
pub(super) fn headers_in(rule: &[u8]) -> Vec<PathBuf> {
    let mut words = vec![Vec::new()];
    let mut bytes = rule.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        let byte = match (byte, bytes.peek()) {
            (b'\\', Some(b'\n')) => continue,
            (b'\\', Some(b' ' | b'\t' | b'#')) | (b'$', Some(b'$')) => bytes.next(),
            (b' ' | b'\n', _) => None,
            _ => Some(byte),
        };
        match (byte, words.last_mut()) {
            (Some(byte), Some(word)) => word.push(byte),
            _ => words.push(Vec::new()),
        }
    }
    words
        .into_iter()
        .filter(|word| !word.is_empty())
        .skip(2)
        .map(|it| OsString::from_vec(it).into())
        .collect()
}
