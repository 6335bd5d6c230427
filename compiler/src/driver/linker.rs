//! Chooses the linker, and puts its complaints into the user's terms.

use super::cache::{Cache, Key};
use super::toolchain::{Toolchain, identify_program};
use super::{Error, Result, Settings, flags};
use std::fs;
use std::path::Path;

/// The flag for the fastest linker that links `empty_program` with the user's flags and without a remark, unless that
/// is the default one. The answer is kept in `folder`.
pub fn choose(
    cache: &Cache,
    toolchain: &Toolchain,
    settings: &Settings,
    folder: &Path,
    empty_program: &Path,
) -> Result<Option<String>> {
    if toolchain.user_flags().any(|it| it.as_encoded_bytes().starts_with(b"-fuse-ld=")) {
        return Ok(None);
    }
    let mut key = Key::default();
    flags::LINKERS.iter().for_each(|(_, program)| identify_program(&mut key, program));
    let entry = folder.join(format!("linker-{}", key.add_all(&toolchain.link_flags).name()));
    if !cache.touch(&entry) {
        let scratch = cache.scratch()?;
        let (draft, mut chosen) = (scratch.path().join("linker"), "");
        for (flag, _) in flags::LINKERS {
            let mut command = toolchain.command();
            command.arg(empty_program).args(flags::link(settings)).arg(flag).args(toolchain.user_flags());
            if toolchain.run(command.arg("-o").arg(scratch.path().join("probe")))?.is_flawless() {
                chosen = flag;
                break;
            }
        }
        fs::write(&draft, format!("{chosen}\n")).map_err(Error::io("write", &draft))?;
        cache.store(&draft, &entry)?;
    }
    let chosen = fs::read_to_string(&entry).map_err(Error::io("read", &entry))?;
    Ok(chosen.split_whitespace().next().map(str::to_owned))
}

/// An object that the linker was given.
pub struct Operand<'a> {
    pub object: &'a Path,
    /// The generated C++ that it is made from, if this build knows that.
    pub generated: Option<&'a Path>,
    /// What the user knows it by.
    pub name: String,
}

/// The linker's `output` with the user's names in place of those of files in the cache.
pub fn in_users_terms(mut output: String, operands: &[Operand]) -> String {
    for Operand { object, generated, name } in operands {
        let object = object.display().to_string();
        if let Some(generated) = generated {
            let (path, file) = (generated.display(), generated.file_name().unwrap_or_default().display());
            let spellings = [format!("{object}:{file}"), path.to_string(), file.to_string()];
            output = spellings.iter().fold(output, |output, spelling| output.replace(spelling, name));
        }
        output = replace_path(&output, &object, name);
    }
    output
}

/// Spares a path that only ends like `old`.
fn replace_path(text: &str, old: &str, new: &str) -> String {
    let mut text = text.to_owned();
    let starts: Vec<_> = text.rmatch_indices(old).map(|(start, _)| start).collect();
    for start in starts {
        if start == 0 || text[..start].ends_with([' ', '\n']) {
            text.replace_range(start..start + old.len(), new);
        }
    }
    text
}
