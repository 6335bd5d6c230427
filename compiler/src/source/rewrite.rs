//! Changes a source file in place, and keeps every byte that is not meant.

use super::SourceMap;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

/// New bytes for a range of a text. An empty range inserts.
pub struct Replacement {
    pub range: Range<usize>,
    pub bytes: Vec<u8>,
}

/// `text` after `replacements`, which must not overlap. Insertions at one place keep their order.
pub fn replaced(text: &[u8], mut replacements: Vec<Replacement>) -> Vec<u8> {
    replacements.sort_by_key(|it| (it.range.start, it.range.end));
    let (mut result, mut done) = (Vec::with_capacity(text.len()), 0);
    for Replacement { range, bytes } in replacements {
        result.extend(&text[done..range.start]);
        result.extend(bytes);
        done = range.end;
    }
    result.extend(&text[done..]);
    result
}

/// `text` with the byte-order mark and the encoding of `raw`, the file as it is on disk.
pub fn encoded_like(raw: &[u8], text: &[u8]) -> io::Result<Vec<u8>> {
    let encode = |text: &[u8]| {
        let utf16 = |unit_bytes: fn(u16) -> [u8; 2]| {
            let text: String = super::characters(text).collect();
            std::iter::once(0xFEFF).chain(text.encode_utf16()).flat_map(unit_bytes).collect()
        };
        match raw {
            [0xEF, 0xBB, 0xBF, ..] => [&raw[..3], text].concat(),
            [0xFF, 0xFE, ..] => utf16(u16::to_le_bytes),
            [0xFE, 0xFF, ..] => utf16(u16::to_be_bytes),
            _ => text.to_vec(),
        }
    };
    let mut sources = SourceMap::default();
    let old = sources.add(Default::default(), raw.to_vec());
    if encode(sources.file(old).bytes()) != raw {
        return Err(io::Error::other("its encoding is damaged; save it as UTF-8"));
    }
    Ok(encode(text))
}

/// Replaces the file's content `old` by `new`, wholly or not at all. Its permissions and symbolic links to it stay.
pub fn save(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let permissions = path.metadata()?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    if std::fs::read(&path)? != old {
        return Err(io::Error::other("it has changed in the meantime; run the command again"));
    }
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(new)?;
    file.as_file().set_permissions(permissions)?;
    file.persist(&path)?;
    Ok(())
}
