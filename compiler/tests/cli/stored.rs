//! What users stored with a release opens in every later one. The folder `stored/N` holds files that the first
//! release with format version N has written; they never change.

use crate::support::*;
use std::fs;
use std::path::Path;

fn version_1() -> Folder {
    let folder = Folder::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/1")).unwrap() {
        let entry = entry.unwrap();
        folder.write(entry.file_name(), fs::read(entry.path()).unwrap());
    }
    folder
}

#[test]
fn data_files_of_version_1_are_read_whole() {
    version_1().smallpearl("run values.prl").prints(
        "         -5         300      -70000  5000000000 101 ABCDE\n \
         1.50000000000000000 0.10000000000000001\n\
         12:34:56.5  1 MIN 30 SEC abc  1 -2\n",
    );
}

#[test]
fn annotated_tests_of_version_1_pass() {
    version_1().smallpearl("verify messages.prl run.prl").is(0).shows("2 passed, 0 failed");
}
