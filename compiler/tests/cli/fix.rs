//! `smallpearl check --fix`: what it applies, and what it leaves alone.

use crate::support::Folder;
use crate::verify::as_saved;
use std::fs;

/// A module in which `statements` stand in a task.
fn module(statements: &str) -> String {
    format!(
        "MODULE(m);\nPROBLEM;\nDCL (n, total) FIXED, x FLOAT, ok BIT, (low, high) BIT(4), byte BIT(8), text CHAR(4);\n\
         act: PROC; END;\nmain: TASK MAIN;\n{statements}\nEND;\nMODEND;\n"
    )
}

fn fixed(text: &str) -> String {
    let folder = Folder::new();
    folder.write("m.prl", text).smallpearl("check --fix m.prl");
    folder.read("m.prl")
}

fn stays(text: &str) {
    let folder = Folder::new();
    folder.write("m.prl", text).smallpearl("check --fix m.prl").is(1);
    assert_eq!(folder.read("m.prl"), text);
}

#[test]
fn the_encoding_stays() {
    let before = module("  dcl y float;\n  if y = 1 then y := sqrt(y) FIN; ! done");
    let after = module("  DCL y FLOAT;\n  IF y == 1 THEN y := SQRT(y); FIN; ! done");
    let folder = Folder::new();
    for (old, new) in as_saved(&before).into_iter().zip(as_saved(&after)) {
        folder.write("m.prl", old).smallpearl("check --fix m.prl").is(0).says("fixed: write `DCL`");
        assert_eq!(fs::read(folder.path("m.prl")).unwrap(), new, "{}", folder.read("m.prl"));
    }
}

#[test]
fn remedies_that_need_each_other_pass_together() {
    for (before, after) in [
        ("  text := “ab” CAT “cd”;", "  text := 'ab' CAT 'cd';"),
        ("  IF ok & n > 1 & n < 5 THEN act(); FIN;", "  IF ok AND n > 1 AND n < 5 THEN act; FIN;"),
        ("  byte := low XOR high | low;", "  byte := low EXOR high OR low;"),
        ("  n := 1\n  act;", "  n := 1;\n  act;"),
        (
            "  TO 2 REPEAT\n    IF ok THEN\n      act;",
            "  TO 2 REPEAT\n    IF ok THEN\n      act;\n    FIN;\n  END;",
        ),
        ("  __cpp__('puts(\"hi\");');", "  __cpp__(\"puts(\\\"hi\\\");\");"),
    ] {
        assert_eq!(fixed(&module(before)), module(after));
    }
}

#[test]
fn nothing_is_inserted_that_unread_text_may_hold() {
    for statements in [
        "  WHILE ok != ok DO act; END;\n  act; END;",
        "  ok := ok != ok",
        "  n := n * (n - 1)!;",
        "  n := 16#FF#;",
        "  n := 1\n#IFDEF MORE;\n  + 2;\n#FIN;\n  act;",
        "  IF ok THEN\n    act;\n  act;\n#IFDEF MORE;\n  FIN;\n#FIN;",
        "  IF ok THEN\n    act;\n/*$ clean */\n  act;",
        "  n := 5 -- total",
        "  n := 60 // total",
    ] {
        stays(&module(statements));
    }
}

#[test]
fn statements_are_neither_run_together_nor_cut_short() {
    for statements in [
        "  IF ok && !ok THEN\n    n := 1;\n  FIN;",
        "  ok := n > 1 && !ok;\n  n := 2;",
        "  ok := ok AND\n  n := 0;",
        "  ok = ok := '0'B;",
        "  ACTIVATE main\n    ALL 5 SEC\n  ACTIVATE main;",
        "  n := 1 IF ok THEN act; FIN;",
        "  if ok:\n    n := 1;\n  else:\n    n := 2;\n  FIN;",
    ] {
        stays(&module(statements));
    }
}

#[test]
fn a_sign_stays_that_may_mean_what_it_does_elsewhere() {
    for statements in [
        "  IF ok THEN act;\n  ELSE n == 0\n    act;\n  FIN;",
        "  IF (ok := ok) THEN act; FIN;",
        "  total := n% + 1;",
        "  total := (n - 1) mod 10;",
    ] {
        stays(&module(statements));
    }
}

#[test]
fn a_remedy_that_fails_does_not_hold_the_others_back() {
    let text = module("  // note\n  n := 1\n  totla := 2;\n  text := text && text;\n  n == 2;");
    assert_eq!(fixed(&text), text.replace(":= 1", ":= 1;").replace("==", ":="));
}

#[test]
fn code_stays_code_and_comments_stay_comments() {
    for statements in [
        "  --n; total := total + 1;",
        "  act; // n := 1;",
        "  IF n != 1 THEN\n    act;\n  FIN;",
        "  text := ‘hi!’;",
        "  IF ok;\n#IFDEF TRACE\n  AND n > 1\n#FIN\n  THEN act; FIN;",
        "  IF ok; ! why\n  THEN act; FIN;",
    ] {
        stays(&module(statements));
    }
}

#[test]
fn a_mistake_with_two_readings_stays() {
    for statements in [
        "  byte := high & low;",
        "  CASE n ALT (1) ALT (2) act; FIN;",
        "  TO 2 REPEAT act; act;\n  n := 1;",
        "  n := total\n  n;",
        "  totla := 1;",
        "  x := round(x);",
    ] {
        stays(&module(statements));
    }
    stays(&module("  act;").replace("PROC;", "PROC REENT;"));
    stays(&module("  act;").replace("CHAR(4)", "CHAR(4) GLOBAL(other)"));
    // The search for near names ends in a flood of mistakes.
    let flood = "  unknown := 1;\n".repeat(200);
    stays(&module(&format!("  DCL sun(2) FLOAT;\n{flood}  x := sin(1);")));
}

#[test]
fn an_edit_that_leads_to_another_error_is_not_made() {
    for statements in
        ["  n := n -> next;", "  n := x % 2;", "  n := total[1];", "  IF ok THEN\n    n := n ? 1;\n  act;"]
    {
        stays(&module(statements));
    }
    stays(&module("  act;").replace("MODEND;", "END;"));
}

#[test]
fn only_a_module_and_what_it_includes_is_edited() {
    stays("DCL level FIXED; ! litres\n");
    let folder = Folder::new();
    folder.write("part.prl", "DCL k FIXED\nDCL n FLOAT;\n").smallpearl("check --fix part.prl").is(1);
    assert_eq!(folder.read("part.prl"), "DCL k FIXED\nDCL n FLOAT;\n");
    folder.write("a.prl", "MODULE(a);\nPROBLEM;\nDCL n FIXED;\n#INCLUDE 'part.prl'\nMODEND;\n");
    folder.write("b.prl", "MODULE(b);\nPROBLEM;\n#INCLUDE './part.prl'\nMODEND;\n");
    folder.smallpearl("check --fix a.prl b.prl part.prl").is(1).says("`n` is declared twice");
    assert_eq!(folder.read("part.prl"), "DCL k FIXED;\nDCL n FLOAT;\n");
    folder.write("b.prl", "MODULE(b);\nPROBLEM;\n#include \"part.prl\"\nMODEND;\n");
    folder.smallpearl("check --fix b.prl").is(0);
    stays(&module("#DEFINE root sqrt(2)\n  x := root;"));
}

#[test]
fn thousands_of_remedies_are_applied_in_one_run() {
    let before = module(&"  n := n % 2\n  x := sqrt(x);\n  IF ok & ok THEN act; FIN;\n".repeat(1000));
    let after = module(&"  n := n REM 2;\n  x := SQRT(x);\n  IF ok AND ok THEN act; FIN;\n".repeat(1000));
    assert!(fixed(&before) == after);
}

#[test]
fn a_change_is_listed_though_a_later_file_cannot_be_saved() {
    let (folder, text) = (Folder::new(), module("  n := 1"));
    folder.write("a.prl", &text).write("b.prl", text.replace("(m)", "(b)"));
    folder
        .shell("chmod a-w b.prl; smallpearl check --fix a.prl b.prl")
        .is(2)
        .says("a.prl:6:9: fixed")
        .says("read-only");
}

#[test]
fn a_limit_on_file_sizes_costs_no_text() {
    let (folder, text) = (Folder::new(), module(&"  n := 1\n".repeat(500)));
    folder.write("a.prl", &text);
    folder.shell("ln a.prl b.prl; ulimit -f 1; smallpearl check --fix a.prl").is(2).says("too large");
    assert_eq!(folder.read("b.prl"), text);
    assert_eq!(folder.shell("ls").stdout, "a.prl\nb.prl\n");
}
