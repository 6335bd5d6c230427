//! `smallpearl compile`

use crate::cli::arguments::{Analysis, Optimization};
use crate::cli::report;
use crate::driver::{
    Error, Permissions, Result, check_output, is_written_by_hand, require_pearl, write_output,
};
use frontend::link::Extent;
use std::path::PathBuf;
use std::process::ExitCode;

/// Translate a source to C++, which `g++ OUT.cpp $(smallpearl flags)` turns into a program
#[derive(clap::Args)]
pub struct Compile {
    /// A PEARL source
    file: PathBuf,

    /// Where to write the C++; `-` is stdout [default: the source's name with `.cpp`]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Append the module's interface, so that `smallpearl build` takes the C++ or its object
    #[arg(long)]
    interface: bool,

    #[command(flatten)]
    optimization: Optimization,
    #[command(flatten)]
    analysis: Analysis,
}

impl Compile {
    pub fn run(self) -> Result<ExitCode> {
        require_pearl(&self.file)?;
        let beside = self.file.with_extension("cpp");
        if self.output.is_none() && is_written_by_hand(&beside) {
            let text = format!("`{}` exists, and is not generated C++", beside.display());
            return Err(Error::new(text, "name the output with `-o`"));
        }
        let output = self.output.unwrap_or(beside);
        let Some(program) = self.analysis.load(&[self.file], Extent::Separate)? else {
            return Ok(ExitCode::FAILURE);
        };
        let optimize = self.optimization.is_on();
        let cpp =
            if self.interface { program.to_cpp_with_interface(optimize) } else { program.to_cpp(optimize) };
        if output.as_os_str() == "-" {
            report::print(cpp)?;
        } else {
            check_output(&output, program.files())?;
            write_output(&output, cpp.as_bytes(), Permissions::Data)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
