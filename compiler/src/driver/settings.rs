//! What the caller decides about a build.

use std::ffi::OsString;
use std::path::PathBuf;

/// How to build. `CXX`, `CXXFLAGS`, `LDFLAGS`, `AR` and the cache's variables come from the environment.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Whether the generator and the C++ compiler optimise. No result depends on this.
    pub optimize: bool,
    pub debug_info: bool,
    /// Whether to build with the address and undefined-behaviour sanitizers.
    pub sanitize: bool,
    /// `None` for the machine that runs the build.
    pub target: Option<Target>,
    /// How many C++ compilers may run at once for one program.
    pub jobs: usize,
    /// Where C++ sources and inserted C++ find their headers.
    pub include_folders: Vec<PathBuf>,
    /// What the linker gets after the objects, such as `-lm`.
    pub link_arguments: Vec<OsString>,
    /// Whether to print each command before it runs.
    pub verbose: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            optimize: true,
            debug_info: false,
            sanitize: false,
            target: None,
            jobs: std::thread::available_parallelism().map_or(1, usize::from),
            include_folders: Vec::new(),
            link_arguments: Vec::new(),
            verbose: false,
        }
    }
}

impl Settings {
    /// The target, unless it is this machine.
    pub fn foreign_target(&self) -> Option<Target> {
        self.target.filter(|target| Some(*target) != Target::host())
    }
}

/// A kind of machine that runs Linux.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// 64-bit ARM, such as a Raspberry Pi
    #[value(aliases = ["arm64", "aarch64-linux-gnu", "aarch64-unknown-linux-gnu"])]
    Aarch64,
    /// 64-bit PC
    #[value(name = "x86_64", aliases = ["amd64", "x86_64-linux-gnu", "x86_64-unknown-linux-gnu"])]
    X86_64,
}

impl Target {
    pub fn host() -> Option<Target> {
        [Target::Aarch64, Target::X86_64].into_iter().find(|target| target.name() == std::env::consts::ARCH)
    }

    pub fn name(self) -> &'static str {
        match self {
            Target::Aarch64 => "aarch64",
            Target::X86_64 => "x86_64",
        }
    }

    /// The name that the GNU tools give it.
    pub fn triple(self) -> String {
        format!("{}-linux-gnu", self.name())
    }

    pub(super) fn architecture(self) -> object::Architecture {
        match self {
            Target::Aarch64 => object::Architecture::Aarch64,
            Target::X86_64 => object::Architecture::X86_64,
        }
    }
}
