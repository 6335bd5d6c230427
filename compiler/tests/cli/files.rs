//! Files as people have them.

use crate::support::*;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

/// `text` as editors save it.
fn variants(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
    vec![
        ("CR LF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("no final newline", text.trim_end().into()),
        ("UTF-8 mark", format!("\u{feff}{text}").into()),
        ("UTF-16 LE", utf16(u16::to_le_bytes)),
        ("UTF-16 BE", utf16(u16::to_be_bytes)),
        ("Latin-1 comment", [b"/* Gr\xf6\xdfe */ ", text.as_bytes(), b"! \xe4"].concat()),
        ("no-break spaces", text.replace("    ", "\u{a0}   ").into()),
        ("tabs", text.replace("    ", "\t   ").into()),
    ]
}

#[test]
fn every_way_of_saving_gives_the_same_program_and_messages() {
    let folder = Folder::new();
    let (good, bad) = (printing("Größe"), program("levle := 1;"));
    let cpp = folder.write("a.prl", &good).smallpearl("compile a.prl -o -").stdout;
    let messages = folder.write("a.prl", &bad).smallpearl("check --message-format=short a.prl").stderr;
    for ((name, good), (_, bad)) in variants(&good).into_iter().zip(variants(&bad)) {
        assert_eq!(folder.write("a.prl", good).smallpearl("compile a.prl -o -").is(0).stdout, cpp, "{name}");
        folder.smallpearl("run a.prl").prints("Größe\n");
        folder.prl("-r a.prl").prints("Größe\n");
        folder.write("a.prl", bad);
        assert_eq!(folder.smallpearl("check --message-format=short a.prl").is(1).stderr, messages, "{name}");
        folder.prl("a.prl").is(255).says("a.prl:9:9: error: ");
    }
}

#[test]
fn strings_keep_their_bytes_in_any_locale() {
    let mut folder = Folder::new();
    let text = b"Gr\xf6\xdfe ??/ \\n \" %s %n */";
    let source = printing("@");
    let (before, after) = source.split_once('@').unwrap();
    folder.write("a.prl", [before.as_bytes(), text, after.as_bytes()].concat());
    for (locale, zone) in [("C", "UTC"), ("de_DE.ISO-8859-1", "Europe/Berlin"), ("nonsense", "nonsense")] {
        let outcome = folder.set("LC_ALL", locale).set("TZ", zone).smallpearl("run a.prl");
        assert_eq!(outcome.is(0).bytes, [text.as_slice(), b"\n"].concat());
    }
}

#[test]
fn any_path_stays_a_path() {
    let folder = Folder::new();
    let names: [&[u8]; 8] = [
        b"LAB.PRL",
        b"my lab/a b.prl",
        "Übung/größe.prl".as_bytes(),
        b"\xdcbung.prl",
        b"it's \"$(x)\" ??/%s\\.prl",
        b"-o.prl",
        b"@file.prl",
        b"new\nline.prl",
    ];
    for name in names.map(OsStr::from_bytes) {
        let path = std::path::Path::new(name);
        let with = |words: &[&'static str], last| {
            words.iter().copied().map(OsStr::new).chain([last]).collect::<Vec<_>>()
        };
        let object = path.with_extension("o");
        folder.write(name, program(r#"PUT 'x' TO out BY A, SKIP; __cpp__("(void)0;");"#));
        folder.run(SMALLPEARL, &with(&["check", "--"], name)).is(0);
        folder.run(SMALLPEARL, &with(&["build", "-g", "-c", "--"], name)).is(0);
        folder.run(SMALLPEARL, &with(&["build", "--"], object.as_os_str())).is(0);
        folder.start(path.with_extension("")).prints("x\n");
        folder.run(PRL, &with(&["-r"], name)).prints("x\n");
    }
}

#[test]
fn nothing_is_written_beside_the_source() {
    let folder = Folder::new();
    folder.write("course/a.prl", printing("x")).shell("touch -d 2001-01-01 course").is(0);
    folder.smallpearl("run course/a.prl").prints("x\n");
    folder.smallpearl("build course/a.prl -o a").is(0);
    folder.prl("course/a.prl -o a").is(0);
    folder.shell("date -r course +%F").prints("2001-01-01\n");
}

#[test]
fn what_is_no_program_gets_one_message() {
    let folder = Folder::new();
    folder.write("empty.prl", "").write("binary.prl", b"\x7fELF\x02\x01\x01\0\0\0").write("folder.prl/x", "");
    folder.write("umlaut.prl", printing("x").replace("start:", "größe:"));
    let cases = [
        ("empty", 1, "is empty"),
        ("binary", 1, "binary file"),
        ("folder", 2, "is a folder"),
        ("umlaut", 1, "ö"),
    ];
    for (name, status, cause) in cases {
        for command in ["check", "build"] {
            let outcome = folder.smallpearl(&format!("{command} --message-format=short {name}.prl"));
            assert_eq!(outcome.is(status).says(cause).stderr.matches("error: ").count(), 1, "{outcome:?}");
        }
        folder.prl(&format!("{name}.prl")).is(255).says(cause);
    }
}
