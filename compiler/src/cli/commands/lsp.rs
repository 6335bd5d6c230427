//! `smallpearl lsp`

use super::status;
use crate::driver::Language;
use crate::driver::{Error, Result};
use std::path::Path;
use std::process::ExitCode;

/// Serve an editor as its language server, on stdin and stdout
#[derive(clap::Args)]
pub struct Lsp {
    /// Some clients pass this; there is no other channel
    #[arg(long, hide = true)]
    stdio: bool,

    #[command(flatten)]
    language: Language,
}

impl Lsp {
    pub fn run(self) -> Result<ExitCode> {
        crate::lsp::serve(self.language.options())
            .map(status)
            .map_err(Error::io("write to", Path::new("stdout")))
    }
}
