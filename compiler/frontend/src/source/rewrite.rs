//! Changes a source file in place, and keeps every byte that is not meant.

use super::SourceMap;
use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::ops::Range;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use tempfile::NamedTempFile;

/// New bytes for a range of a text. An empty range inserts.
#[derive(Clone)]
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

/// Replaces the file's content `old` by `new`, wholly or not at all. Its owner, its permissions and all links to it stay.
pub fn save(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let metadata = path.metadata()?;
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    if std::fs::read(&path)? != old {
        return Err(io::Error::other("it has changed in the meantime; run the command again"));
    }
    let file = written_beside(&path, ".new", new)?;
    let owner = |it: &Metadata| (it.uid(), it.gid());
    if metadata.nlink() > 1 || owner(&file.as_file().metadata()?) != owner(&metadata) {
        drop(file);
        return overwrite(&path, old, new);
    }
    file.as_file().set_permissions(metadata.permissions())?;
    file.persist(&path)?;
    Ok(())
}

/// Writes into the file itself, as its hard links or its owner demand. A copy of `old` outlasts a crash in between.
fn overwrite(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    let file = File::options().write(true).open(path)?;
    let copy = written_beside(path, ".old", old)?;
    let fill = |text: &[u8]| {
        file.write_all_at(text, 0)?;
        file.set_len(text.len() as u64)?;
        file.sync_all()
    };
    let Err(error) = fill(new) else { return Ok(()) };
    if fill(old).is_ok() {
        return Err(error);
    }
    let (_, copy) = copy.keep()?;
    Err(io::Error::other(format!("{error}; its old text is kept in `{}`", copy.display())))
}

/// A temporary file with `text` in the folder of `path`.
fn written_beside(path: &Path, suffix: &str, text: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let mut file = tempfile::Builder::new()
        .prefix("smallpearl-")
        .suffix(suffix)
        .tempfile_in(folder)
        .map_err(|it| it.kind())?;
    file.write_all(text)?;
    file.as_file().sync_all()?;
    Ok(file)
}
