//! Programs whose files and streams are changed from outside while they run.

use crate::support::Folder;

/// Builds `m` from a task with these statements. `SHELL(command)!` in them runs a command.
fn built(dations: &str, statements: &str) -> Folder {
    let statements =
        statements.replace("SHELL(", "__cpp__(\"if (system(\\\"").replace(")!", "\\\")) abort();\")");
    let source = format!(
        "MODULE(m); SYSTEM; disc: Disc('./', 3); PROBLEM; SPC disc DATION INOUT SYSTEM ALL;\n{dations}\n\
         start: TASK MAIN; {statements} END; MODEND;"
    );
    let folder = Folder::new();
    folder.write("m.prl", source).smallpearl("build m.prl").is(0);
    folder
}

const TEXT: &str = "DCL f DATION OUT ALPHIC DIM(*,80) FORWARD CREATED(disc);";

#[test]
fn can_spares_a_file_that_has_taken_the_name() {
    let folder = built(TEXT, "OPEN f BY IDF('f'); SHELL(mv f old; echo new >f)!; CLOSE f BY CAN;");
    folder.start("m").is(0);
    assert_eq!(folder.read("f"), "new\n");
}

#[test]
fn text_leaves_no_hole_in_a_file_that_was_emptied() {
    let dations = format!("{TEXT} DCL r DATION IN ALPHIC DIM(*,80) FORWARD CREATED(disc);");
    let folder = built(
        &dations,
        "OPEN f BY IDF('f'); OPEN r BY IDF('f'); PUT 'old' TO f BY A, SKIP; GET FROM r BY SKIP;
         SHELL(: >f)!; PUT 'new' TO f BY A, SKIP;",
    );
    folder.start("m").is(0);
    assert_eq!(folder.read("f"), "new\n");
}

#[test]
fn a_gap_in_appended_output_overwrites_nothing() {
    let folder = built(
        "DCL f DATION OUT ALPHIC DIM(*) DIRECT CREATED(disc);",
        "OPEN f BY IDF('f'); PUT TO f BY EOF; SHELL(echo other >>f)!; PUT 'own' TO f BY X, A;",
    );
    folder.start("m").is(0);
    assert_eq!(folder.read("f"), "other\n\0own");
}

#[test]
fn a_pipe_in_the_folder_with_both_ends_in_the_program_lets_virtual_time_pass() {
    let dations = format!(
        "{TEXT} DCL r DATION IN ALPHIC DIM(*,80) FORWARD CREATED(disc);
         reader: TASK MAIN; OPEN r BY IDF('p'); GET FROM r BY SKIP; END;"
    );
    let folder = built(&dations, "OPEN f BY IDF('p'); AFTER 1 HRS RESUME; PUT TO f BY SKIP;");
    folder.shell("mkfifo p && timeout 60 ./m --virtual-time").is(0);
}

#[test]
fn a_program_of_one_task_starts_no_thread() {
    let folder =
        built(TEXT, "OPEN f BY IDF('f'); PUT TO f BY SKIP; CLOSE f; SHELL(ls /proc/$PPID/task >threads)!;");
    folder.shell("./m").is(0);
    assert_eq!(folder.read("threads").lines().count(), 1);
}

#[test]
fn a_program_without_a_standard_output_ends() {
    let folder = Folder::new();
    let source = crate::support::program("ALL 1 SEC ACTIVATE start; PUT TO out BY SKIP; CLOSE out;");
    folder.write("m.prl", source).smallpearl("build m.prl").is(0);
    folder.shell("timeout 60 ./m >&-").is(4).says("nothing reads its standard output");
}
