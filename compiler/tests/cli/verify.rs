//! `smallpearl verify`: each kind of failure really occurs, and sound tests pass.

use crate::support::{Folder, Outcome, printing, program};

pub const MESSAGE: &str = "error: initializer must be of type FIXED -- but is of type FLOAT";
pub const CARET: &str = "/*$              ^";
pub const CLEAN: &str = "/*$ clean */\nMODULE(m);\nMODEND;\n";

/// A module with one mistake, on line 3, and `annotation` below that.
pub fn faulty(annotation: &str) -> String {
    format!("MODULE(m);\nPROBLEM;\nDCL x FIXED INIT(1.2);\n{annotation}MODEND;\n")
}

pub fn annotated() -> String {
    faulty(&format!("{CARET}\n{MESSAGE}\n*/\n"))
}

/// `text` as editors save it: with each kind of line end and byte-order mark, and with a Latin-1 comment.
pub fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let utf16 = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{text}").into(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        utf16.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        [b"! Gr\xF6\xDFe\n", text.as_bytes()].concat(),
        text.trim_end().into(),
    ]
}

fn verify(text: impl AsRef<[u8]>) -> Outcome {
    Folder::new().write("t.prl", text).smallpearl("verify t.prl")
}

#[test]
fn every_form_of_a_message_annotation_passes() {
    for annotation in [
        format!("{CARET}\n{MESSAGE}\n*/\n"),
        format!("{CARET}  \n{MESSAGE}  \n*/ \t\n"),
        format!("/*$\n{:>18}\n{MESSAGE}\n*/\n", '^'),
        format!("/*$\t\t ^\n{MESSAGE}\n*/\n"),
        format!("/*$ col=18\n{}\n*/\n", MESSAGE.replace("error:", "ERROR :")),
        format!("{CARET}\nerror[invalid-initial-value]\n*/\n!/*$ ^ behind other text\n"),
    ] {
        verify(faulty(&annotation)).prints("1 passed, 0 failed\n");
    }
    verify(format!(
        "MODULE(m);\n/*$ line+=5 col=18\n{MESSAGE}\n*/\nPROBLEM;\nDCL x FIXED INIT(1.2);\nMODEND;"
    ))
    .is(0);
    verify("/*$ noLocation\nerror[no-main-task]\n*/\n/*$ link */\nMODULE(m);\nMODEND;").is(0);
    verify(annotated().replace("DCL x ", "DCL\tx\t").replace(CARET, "/*$\t\t\t   ^")).is(0);
    verify("MODULE(m);\n/* a /* b */\n/*$\n^\nwarning: this comment holds a `/*` that is never closed\n*/\nMODEND;").is(0);
}

#[test]
fn files_pass_however_they_are_saved() {
    let folder = Folder::new();
    for (number, bytes) in as_saved(&annotated()).iter().enumerate() {
        folder.write(format!("my tests/week {number}/A b.PRL"), bytes);
    }
    folder.smallpearl("verifyAnnotation .").prints("7 passed, 0 failed\n");
}

#[test]
fn a_file_must_state_an_expectation() {
    verify(faulty("")).is(1).shows("t.prl:1: no annotation");
    verify("/*$ options -D X */\nMODULE(m);\nMODEND;").is(1).shows("t.prl:1: no annotation");
    verify(faulty("/*$ clean */\n")).is(1).shows("t.prl:3: unexpected message");
}

#[test]
fn a_malformed_annotation_is_explained() {
    for (annotation, how) in [
        (format!("  {CARET}\n{MESSAGE}\n*/\n"), "is indented"),
        (format!("/*$\n{MESSAGE}\n*/\n"), "column is missing"),
        (format!("{CARET}^\n{MESSAGE}\n*/\n"), "more than once"),
        (format!("{CARET}\n{MESSAGE}\n"), "only `*/`"),
        (format!("{CARET}\n{MESSAGE} */\n"), "only `*/`"),
        (format!("{CARET}\nfatal: text\n*/\n"), "must begin with"),
        (format!("{CARET}\nhelp: text\n*/\n"), "`help`"),
        (format!("{CARET}\nerror:\n*/\n"), "text is missing"),
        (format!("{CARET}\nerror[unused-lable]\n*/\n"), "did you mean `unused-label`?"),
        (format!("/*$ col=x\n{MESSAGE}\n*/\n"), "whole number"),
        (format!("/*$ clean */\n{CARET}\n{MESSAGE}\n*/\n"), "contradicts"),
        ("/*$ claen */\n".to_owned(), "did you mean `clean`?"),
        ("/*$ options --fast */\n".to_owned(), "--fast"),
        ("/*$ with gone.prl */\n".to_owned(), "no such file"),
        ("/*$ status high */\n".to_owned(), "0 to 255"),
        ("/*$ stdout\ntext\n".to_owned(), "closes this block"),
        ("/*$ stdin\n21 */\n/*$ stdout\n42\n*/\n".to_owned(), "before the annotation in line 6"),
        ("/*$ stdin\n  /*$ status 4 */\n*/\n".to_owned(), "before the annotation in line 5"),
        ("/*$ stdin\n/* $ stdout\n42\n*/\n".to_owned(), "before the annotation in line 5"),
    ] {
        verify(faulty(&annotation)).is(1).shows("t.prl:4: malformed annotation").shows(how);
    }
}

#[test]
fn a_mistyped_opener_is_malformed() {
    let forms = "stdout\n42\n|STDOUT:\n|status 4|run|run --stop-after 1s|with a.prl|clean|explore sound|  ^\n|\n^\n|col=3\n";
    for opener in ["/* $ ", "/* $", "/**$ ", "/$* ", "/$ ", "/ *$ ", "\t/*\t$ ", "/*\u{a0}$ "] {
        for form in forms.split('|') {
            verify(format!("{CLEAN}{opener}{form} */\n"))
                .is(1)
                .shows("t.prl:4: malformed annotation: an annotation opens with exactly `/*$`");
        }
    }
}

#[test]
fn an_opener_that_is_torn_or_oddly_indented_is_malformed() {
    for opener in ["/*\n$ stdout", "/* $\nstdout", "\u{a0}/*$ stdout"] {
        verify(format!("{CLEAN}{opener}\n42\n*/\n")).is(1).shows("t.prl:4: malformed annotation");
    }
}

#[test]
fn a_comment_with_a_dollar_is_no_annotation() {
    let comments = "$Id: t.prl 17 $|$ make run|$ run the pump|$ with tax|$ link plant.o|$ status of the pump|$ 5 ^ 2|\
                    $ stdout is the log|$|$$$$\n|stdout\n|run|clean|\n * $ run\n";
    for comment in comments.split('|') {
        verify(format!("{CLEAN}/* {comment} */\n")).prints("1 passed, 0 failed\n");
    }
}

#[test]
fn each_mismatch_has_its_kind() {
    let spoilt = |old, new| verify(annotated().replace(old, new));
    spoilt(" ^", "^").is(1).shows("t.prl:3: wrong position: annotated at 3:17, but reported at 3:18");
    spoilt(");\n/*$", ");\n\n/*$").is(1).shows("t.prl:4: wrong position");
    spoilt("type FLOAT", "type CHAR").is(1).shows("t.prl:3: different text").shows("type [-CHAR-]{+FLOAT+}");
    spoilt("error:", "warning:").is(1).shows("[-warning:-]{+error:+}");
    spoilt("1.2", "123").is(1).shows("t.prl:3: unmatched annotation");
    spoilt("MODEND", "DCL x FLOAT;\nMODEND")
        .is(1)
        .shows("t.prl:7: unexpected message: error: `x` is declared twice")
        .shows("t.prl:3: unexpected message: note: first declared here")
        .shows("2  unexpected message (in 1 test)");
}

#[test]
fn messages_and_annotations_pair_off_one_to_one_and_exact_matches_first() {
    let exact = format!("{CARET}\n{MESSAGE}\n*/\n");
    verify(faulty(&exact.repeat(2))).is(1).shows("1  unmatched annotation");
    let outcome = verify(faulty(&format!("{}{exact}", exact.replace(" ^", "^"))));
    assert!(!outcome.is(1).shows("unmatched annotation").stdout.contains("wrong position"));
}

#[test]
fn a_known_failure_fails_once_it_passes() {
    verify(faulty("/*$ clean */\n/*$ known-failure not yet */\n"))
        .prints("0 passed, 0 failed, 1 known failure\n");
    verify(format!("/*$ known-failure not yet */\n{CLEAN}")).is(1).shows("t.prl:1: unexpected pass");
    verify(faulty("/*$ known-failure not yet */\n")).is(1).shows("no annotation");
}

#[test]
fn further_files_are_part_of_their_test() {
    let folder = Folder::new();
    let user = "/*$ with lib/m.prl */\n/*$ options -D N=1 --allow unused-label */\nMODULE(u); PROBLEM;\n\
                DCL n FIXED INIT(N); p: PROC; l: ; END; MODEND;";
    folder.write("tests/user.prl", user).write("tests/lib/m.prl", annotated());
    folder.smallpearl("verify tests").prints("1 passed, 0 failed\n");
    folder
        .edit("tests/lib/m.prl", "1.2", "123")
        .smallpearl("verify tests")
        .is(1)
        .shows("tests/lib/m.prl:3: unmatched");
}

#[test]
fn tests_may_each_use_a_part_of_a_library() {
    let folder = Folder::new();
    let library = "MODULE(lib); PROBLEM; one: PROC GLOBAL; END;\n#INCLUDE two.inc\nMODEND;\n";
    folder.write("lib.prl", library).write("two.inc", "    two: PROC GLOBAL; END;\n");
    for name in ["one", "two"] {
        let test =
            format!("MODULE(m); PROBLEM; SPC {name} PROC GLOBAL(lib); t: TASK MAIN; {name}; END; MODEND;");
        folder.write(format!("{name}.prl"), test + "\n/*$ with lib.prl */\n/*$ link */\n/*$ clean */\n");
    }
    folder.smallpearl("verify . -Werror").prints("2 passed, 0 failed\n");

    // The test's own export still counts, and is all that blessing records.
    folder.edit("one.prl", "MAIN", "MAIN GLOBAL").smallpearl("verify .").is(1).shows("`t` is `GLOBAL`");
    folder.smallpearl("verify . --bless").is(0).shows("1 file blessed");
    assert_eq!(folder.read("lib.prl"), library);

    folder.edit("two.inc", "END;\n", "END;\n/*$ ^\nwarning[unused-export]\n*/\n");
    folder.smallpearl("verify one.prl").is(0);
    folder.smallpearl("verify two.prl").is(1).shows("unmatched annotation");
}

#[test]
fn a_run_test_links_static_and_shared_libraries() {
    let folder = Folder::new();
    let test = program(r#"__cpp__("printf(\"%d\n\", ten() + one());");"#)
        .replace("PROBLEM;", r#"PROBLEM; __cpp__("int ten(), one();");"#)
        + "/*$ stdout\n11\n*/\n";
    folder.write("tests/t.prl", &test).write("ten.cpp", "int ten() { return 10; }");
    folder.write("one.cpp", "int one() { return 1; }");
    folder.shell("mkdir lib && g++ -c ten.cpp && ar rcs lib/libten.a ten.o && g++ -shared -fPIC one.cpp -o lib/libone.so").is(0);
    folder.smallpearl("verify tests").is(1).shows("build failure");
    folder.smallpearl("verify tests -L lib -lten -lone").prints("1 passed, 0 failed\n");
    folder.write("tests/t.prl", test + "/*$ options -L ../lib -lten -lone */\n");
    folder.smallpearl("verify tests").prints("1 passed, 0 failed\n");
}

#[test]
fn a_test_that_runs_out_of_time_names_its_tasks() {
    let folder = Folder::new();
    let test = r#"/*$ run --real-time */
MODULE(m); SYSTEM; a: UnixSignal(1); b: UnixSignal(2); c: UnixSignal(15);
PROBLEM; SPC (a, b, c) INTERRUPT; DCL n FIXED;
sleeper: TASK PRIO 1 MAIN; TO 300 REPEAT __cpp__("fputs(\"noise\\n\", stderr);"); END;
    AFTER 1 HRS RESUME; END;
spinner: TASK PRIO 2 MAIN;
    REPEAT n := 1 - n; END; END;
MODEND;"#;
    folder
        .write("a.prl", test)
        .write("b.prl", program(r#"__cpp__("for (volatile int i;;) i = 0;");"#) + "/*$ run */\n");
    folder
        .smallpearl("verify . --time-limit 2")
        .is(1)
        .shows("a.prl:1: time limit: the program did not end within 2s\n    a.prl:5: task sleeper")
        .shows("a.prl:7: task spinner")
        .shows("b.prl:12: time limit: the program did not end within 2s, and does not answer");
}

#[test]
fn a_further_file_that_states_its_output_is_a_test_too() {
    let folder = Folder::new();
    folder.write("a.prl", format!("/*$ with b.prl */\n{CLEAN}"));
    folder.write("b.prl", printing("one") + "/*$ stdout\ntwo\n*/\n");
    folder.smallpearl("verify .").is(1).shows("b.prl:12: wrong stdout").shows("1 passed, 1 failed");
}

#[test]
fn a_crash_is_not_the_verdict_signal() {
    verify(program("__cpp__(\"abort();\");") + "/*$ explore signal --runs 5 */\n")
        .is(1)
        .shows("wrong verdict: expected `signal`, but found a crash");
}

#[test]
fn a_wrong_call_has_status_2() {
    let folder = Folder::new();
    folder.write("empty/notes.txt", "").write("t.prl", CLEAN);
    folder.smallpearl("verify t.prl gone").is(2).says("`gone`");
    folder.smallpearl("verify t.prl empty").is(2).says("holds no test");
    folder.smallpearl("verify . --filter none").is(2).says("no test has `none`");
    folder.smallpearl("verify . --shard 3/2").is(2).says("I/N");
    folder.smallpearl("verify . --junit t.prl").is(2);
    assert_eq!(folder.read("t.prl"), CLEAN);
}

#[test]
fn shards_and_filters_select_tests() {
    let folder = Folder::new();
    for name in ["a1", "a2", "a3", "b1", "b2"] {
        folder.write(format!("{name}.prl"), faulty(""));
    }
    let selected = |options: &str| {
        let stdout = folder.smallpearl(&format!("verify . a1.prl {options}")).stdout;
        stdout
            .lines()
            .filter_map(|line| Some(line.split_once(".prl:")?.0[2..].to_owned()))
            .collect::<Vec<_>>()
    };
    assert_eq!(selected("--shard 1/2"), ["a1", "a3", "b2"]);
    assert_eq!(selected("--shard 2/2"), ["a2", "b1"]);
    assert_eq!(selected("--filter b --filter 3"), ["a3", "b1", "b2"]);
}

#[test]
fn the_junit_report_keeps_text_as_text() {
    let folder = Folder::new();
    folder.write("<a&b>.prl", annotated().replace("type FLOAT", "</failure>\u{1}")).write("fine.prl", CLEAN);
    folder.smallpearl("verify . --junit report.xml").is(1);
    let xml = folder.read("report.xml");
    assert!(xml.contains(r#"tests="2""#) && xml.contains(r#"type="different text""#), "{xml}");
    assert!(xml.contains("&lt;a&amp;b&gt;.prl") && !xml.contains('\u{1}'), "{xml}");
    assert_eq!(xml.matches("</failure>").count(), 1, "{xml}");
}

#[test]
fn the_junit_report_holds_only_characters_of_xml() {
    let folder = Folder::new();
    let odd: String =
        ('\u{1}'..' ').chain(['\u{7f}', '\u{fffe}', '\u{ffff}']).filter(|it| !it.is_whitespace()).collect();
    let every_byte = r#"__cpp__("for (int i = 0; i < 256; ++i) putchar(i); puts(\"\\n\\357\\277\\276\\357\\277\\277\");");"#;
    folder.write("prints.prl", program(every_byte) + "/*$ run */\n");
    folder.write(format!("{odd}/{odd}.prl"), faulty(&format!("/*$ clean */\n/*$ known-failure {odd} */\n")));
    folder.smallpearl("verify . --junit report.xml").is(1).shows("wrong stdout").shows("1 known failure");
    let xml = String::from_utf8(std::fs::read(folder.path("report.xml")).unwrap()).unwrap();
    let is_allowed = |it| matches!(it, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    assert!(xml.chars().all(is_allowed), "{xml:?}");
}

#[test]
fn a_run_test_gets_its_input_and_virtual_time() {
    let text = "MODULE(m); SYSTEM; si: StdIn; so: StdOut; heat: LM75('48'B4) --- I2CBus('/dev/i2c-1');
PROBLEM; SPC si DATION IN SYSTEM ALPHIC, so DATION OUT SYSTEM ALPHIC, heat DATION IN SYSTEM BASIC FIXED(15);
DCL in DATION IN ALPHIC DIM(*,80) CREATED(si), out DATION OUT ALPHIC DIM(*,80) CREATED(so);
DCL sensor DATION IN BASIC FIXED(15) CREATED(heat), (n, k) FIXED(15);
t: TASK MAIN; OPEN in; OPEN out; OPEN sensor; AFTER 2 HRS RESUME;
GET n FROM in BY F(2); TAKE k FROM sensor; PUT n, k, NOW TO out BY F(2), F(4), SKIP, T(8); END; MODEND;
/*$ run --virtual-time=10:00:00 */\n/*$ stdin\n42\n*/\n/*$ simulate\n0 heat 215\n*/
/*$ stdout\n42 215\n12:00:00\n\\ no line end\n*/\n";
    verify(text).prints("1 passed, 0 failed\n");
    verify(text.replace('\n', "\r\n")).is(0);
    verify(text.replace("\\ no line end\n", "")).is(1).shows("t.prl:14: wrong stdout");
}

#[test]
fn a_run_test_finds_its_cpp_beside_it() {
    let text = program("__cpp__(\"greet();\");")
        .replace("SYSTEM;", "__cpp__(\"#include \\\"greet.h\\\"\"); SYSTEM;");
    Folder::new()
        .write("tests/t.prl", text + "/*$ with greet.cpp */\n/*$ stdout\nhello\n*/\n")
        .write("tests/greet.h", "void greet();\n")
        .write("tests/greet.cpp", "#include <cstdio>\nvoid greet() { std::puts(\"hello\"); }\n")
        .smallpearl("verify tests")
        .prints("1 passed, 0 failed\n");
}

#[test]
fn each_fault_of_a_run_has_its_kind() {
    verify(printing("one") + "/*$ stdout\ntwo\n*/\n")
        .is(1)
        .shows("t.prl:12: wrong stdout")
        .shows("-two\n    +one");
    verify(printing("one ") + "/*$ stdout\none\n*/\n")
        .is(1)
        .shows("only in white space at the ends of lines");
    verify(program("PUT 100 TO out BY F(1);") + "/*$ run */\n")
        .is(1)
        .shows("wrong stderr")
        .shows("+t.prl:9: task start ended by")
        .shows("wrong status: expected 0, but the program ended with 4");
    verify(program("__cpp__(\"no C++\");") + "/*$ run */\n").is(1).shows("t.prl:12: build failure");
    verify(program("n := 1;") + "/*$ run */\n").is(1).shows("build failure").shows("unexpected message");
}

#[test]
fn a_crash_or_a_hang_does_not_stop_the_others() {
    let folder = Folder::new();
    folder.write("a.prl", program("__cpp__(\"abort();\");") + "/*$ run */\n");
    folder.write("b.prl", program("AFTER 1 HRS RESUME;") + "/*$ run --real-time */\n");
    folder.write("c.prl", format!("#INCLUDE silent\n{CLEAN}")).run("mkfifo", &["silent"]).is(0);
    folder.write("d.prl", CLEAN);
    folder
        .smallpearl("verify . --time-limit 3 -j 2")
        .is(1)
        .shows("a.prl:12: crash")
        .shows("b.prl:12: time limit: the program")
        .shows("c.prl:1: time limit: the analysis")
        .shows("1 passed, 3 failed");
}

#[test]
fn only_run_tests_need_a_cpp_compiler() {
    let mut folder = Folder::new();
    folder.set("CXX", "no-such-compiler").write("a.prl", CLEAN).smallpearl("verify .").is(0);
    folder
        .write("b.prl", printing("x") + "/*$ run */\n")
        .smallpearl("verify .")
        .is(2)
        .says("no-such-compiler");
}
