//! `smallpearl fmt` on files.

use crate::support::{Folder, SMALLPEARL};

const UNTIDY: &str = "MODULE(m);PROBLEM;  ! Maß\r\nMODEND;";
const TIDY: &str = "MODULE(m);\r\nPROBLEM; ! Maß\r\nMODEND;\r\n";

#[test]
fn check_shows_a_diff_and_changes_nothing() {
    let folder = Folder::new();
    folder.write("a.prl", UNTIDY);
    folder.smallpearl("fmt --check a.prl").is(1).shows("+PROBLEM; ! Maß");
    assert_eq!(folder.read("a.prl"), UNTIDY);
    folder.smallpearl("fmt .").is(0);
    folder.smallpearl("fmt --check a.prl").is(0).prints("");
}

#[test]
fn the_encoding_stays() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.chars().map(|it| it as u8).collect(),
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let folder = Folder::new();
    for encode in encodings {
        folder.write("a.prl", encode(UNTIDY));
        folder.smallpearl("fmt a.prl").is(0);
        assert_eq!(std::fs::read(folder.path("a.prl")).unwrap(), encode(TIDY));
    }
}

#[test]
fn a_bad_file_is_untouched_and_does_not_stop_the_others() {
    let folder = Folder::new();
    let broken = "MODULE(m);PROBLEM;DCL x FIXED MODEND;";
    folder.write("a.prl", broken).write("b.prl", UNTIDY);
    folder.smallpearl("fmt a.prl").is(1).says("missing `;`");
    folder.smallpearl("fmt gone.prl a.prl b.prl").is(2).says("cannot read `gone.prl`");
    assert_eq!((folder.read("a.prl"), folder.read("b.prl")), (broken.to_owned(), TIDY.to_owned()));
}

#[test]
fn hard_links_stay() {
    let folder = Folder::new();
    for text in [UNTIDY.to_owned(), UNTIDY.replace(';', ";          ")] {
        folder.write("a.prl", text).shell("ln -f a.prl b.prl").is(0);
        folder.smallpearl("fmt a.prl").is(0);
        assert_eq!(folder.read("b.prl"), TIDY);
        folder.shell("test a.prl -ef b.prl && ! ls smallpearl-*").is(0);
    }
}

#[test]
fn a_failed_write_loses_nothing() {
    // It fits below the limit on the size of files, and the formatted text does not.
    let text = format!("MODULE(m);PROBLEM;t:TASK;{}END;MODEND;", "BEGIN END;".repeat(45));
    let folder = Folder::new();
    for links in ["true", "ln a.prl b.prl"] {
        let line = format!("{links}; trap '' XFSZ; ulimit -f 1; '{SMALLPEARL}' fmt a.prl");
        folder.write("a.prl", &text).shell(&line).says("cannot format `a.prl`");
        assert_eq!(folder.read("a.prl"), text);
        folder.shell("! ls smallpearl-*").is(0);
    }
}
