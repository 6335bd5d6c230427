//! `smallpearl new`

use crate::cli::report;
use crate::driver::{Error, Permissions, Result, shell_words, write_output};
use frontend::syntax::keywords;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

const TEMPLATE: &str = include_str!("new.prl");
/// What stands for the module's name in the template.
const PLACEHOLDER: &str = "MODULE(demo)";

/// Make a folder with a small program and its test
#[derive(clap::Args)]
pub struct New {
    /// The name of the folder and of the program
    name: PathBuf,
}

impl New {
    pub fn run(self) -> Result<ExitCode> {
        let folder = &self.name;
        let is_free = fs::read_dir(folder).map_or(!folder.exists(), |mut entries| entries.next().is_none());
        let (true, Some(name)) = (is_free, folder.file_name()) else {
            return Err(Error::new(format!("`{}` exists already", folder.display()), "choose another name"));
        };
        let source = folder.join(name).with_added_extension("prl");
        let text = TEMPLATE.replace(PLACEHOLDER, &format!("MODULE({})", identifier(&name.to_string_lossy())));
        fs::create_dir_all(folder).map_err(Error::io("make", folder))?;
        write_output(&source, text.as_bytes(), Permissions::Data)?;
        let source = shell_words([source]);
        report::print(format!("run it:   smallpearl run {source}\ntest it:  smallpearl verify {source}\n"))?;
        Ok(ExitCode::SUCCESS)
    }
}

/// The nearest thing to `name` that PEARL takes for one.
fn identifier(name: &str) -> String {
    let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    let is_usable =
        name.starts_with(|first: char| first.is_ascii_alphabetic()) && !keywords().any(|it| it == name);
    if is_usable { name } else { format!("m_{name}") }
}
