//! Lists the C++ sources and the rows of the signal table for `src/lib.rs`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const FOLDERS: [&str; 8] = ["include", "platform", "values", "kernel", "io", "devices", "program", "explore"];

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let mut paths = Vec::new();
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        collect(Path::new(folder), &mut paths)?;
    }
    paths.sort();
    let mut sources = String::new();
    for path in paths {
        let text = format!("include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?}))");
        writeln!(sources, "({path:?}, {text}),").expect("a string takes any text");
    }
    fs::write(out.join("sources.rs"), format!("&[{sources}]"))?;

    // An entry of the table is also a call of a Rust macro.
    let table = fs::read_to_string("include/pearl/signals.def")?;
    let rows = table.lines().filter_map(|line| line.strip_prefix("PEARL_SIGNAL"));
    let signals: String = rows.map(|row| format!("signal!{row},\n")).collect();
    fs::write(out.join("signals.rs"), format!("&[{signals}]"))
}

fn collect(folder: &Path, paths: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            collect(&path, paths)?;
        } else if path.extension().is_some_and(|ending| ["cpp", "hpp", "def"].iter().any(|e| ending == *e)) {
            paths.push(path);
        }
    }
    Ok(())
}
