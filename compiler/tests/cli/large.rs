//! Very large programs build and run.

use crate::support::Folder;

fn repeated(count: usize, piece: impl Fn(usize) -> String) -> String {
    (1..=count).map(piece).collect()
}

/// Runs `statements` in a procedure that gets `k` = 1, and expects `result` in the variable `r`.
fn check(declarations: &str, statements: &str, result: usize) {
    let folder = Folder::new();
    let text = format!(
        "MODULE(large); SYSTEM; stdout: StdOut; PROBLEM; SPC stdout DATION OUT SYSTEM ALPHIC;
        DCL out DATION OUT ALPHIC DIM(*,80) CREATED(stdout), r FIXED;
        {declarations}
        work: PROC(k FIXED); {statements} END;
        main: TASK MAIN; work(1); OPEN out; PUT r TO out BY F(9); END; MODEND;"
    );
    folder.write("large.prl", text).smallpearl("run large.prl").is(0).prints(&format!("{result:9}"));
}

#[test]
fn a_hundred_thousand_declarations() {
    check(&repeated(100_000, |i| format!("DCL v{i} FIXED INIT({i});\n")), "r := v1 + v100000;", 100_001);
}

#[test]
fn fifty_thousand_initial_values() {
    check(
        &format!("DCL a(0:49999) FIXED INIT(0{});", repeated(49_999, |i| format!(", {i}"))),
        "r := a(50000 - k);",
        49_999,
    );
}

#[test]
fn long_and_deep_expressions() {
    let (sum, nest) = (" + k".repeat(4_999), format!("{}0{}", "(k + ".repeat(1_000), ")".repeat(1_000)));
    check("", &format!("r := k{sum}; r := r + {nest};"), 6_000);
}

#[test]
fn deeply_nested_statements() {
    let (ifs, loops) = ("IF k > 0 THEN r := r + 1;\n".repeat(500), "TO k REPEAT r := r + 1;\n".repeat(500));
    check("", &format!("{ifs}{}{loops}{}", "FIN;".repeat(500), "END;".repeat(500)), 1_000);
}

#[test]
fn a_case_with_ten_thousand_branches() {
    check(
        "",
        &format!("CASE 7777 * k {} FIN;", repeated(10_000, |i| format!("ALT ({i}) r := {i};\n"))),
        7_777,
    );
}

#[test]
fn three_thousand_labels_that_each_jump_back() {
    let steps = repeated(3_000, |i| format!("l{i}: r := r + 1; IF r == 7 * k THEN GOTO l{}; FIN;\n", i - 1));
    check("", &format!("l0: {steps}"), 3_002);
}

#[test]
fn ten_thousand_tasks() {
    let tasks = repeated(10_000, |i| format!("t{i}: TASK PRIO 5; AFTER 0.01 SEC RESUME; r := r + 1; END;\n"));
    check(&tasks, &(repeated(10_000, |i| format!("ACTIVATE t{i};\n")) + "AFTER 0.02 SEC RESUME;"), 10_000);
}
