//! The flags, file names and statuses of `prl` (9.7).

use crate::support::*;

#[test]
fn results_get_the_usual_names() {
    let folder = Folder::with_example();
    folder
        .write("d/x.prl", printing("x"))
        .prl("-b linux -noSDD -nosys -i dev -std=OpenPEARL d/x.prl")
        .prints("");
    folder.start("d/x").prints("x\n");
    folder.shell("ls d").prints("x\nx.prl\n");
    folder.prl("-keep d/x.prl -o named").is(0);
    assert!(folder.has("named") && folder.has("d/x.cc"));

    folder.prl("-c tank.prl").is(0);
    folder.prl("-cc report.prl").is(0);
    assert!(folder.read("tank.xml").contains("<export name=\"level\"/>") && folder.has("report.xml"));
    folder.prl("plant.prl tank.o report.cc").is(0);
    folder.start("a.out").prints(EXAMPLE_OUTPUT);
    folder.prl("-c report.cc").is(0);
    folder.prl("-r plant.prl tank.o report.o").prints(EXAMPLE_OUTPUT);
}

#[test]
fn the_status_of_a_run_is_not_passed_on() {
    let folder = Folder::new();
    folder.write("a.prl", program(r#"__cpp__("pearlrt::Control::setExitCode(7);");"#)).prl("-r a.prl").is(0);
    folder.start("a").is(7);
}

#[test]
fn preprocessor_flags_come_from_the_environment_first() {
    let mut folder = Folder::new();
    folder.write("a.prl", "#INCLUDE b.inc\n").write("inc/b.inc", "m n\n");
    folder.set("PRLFLAGS", "-I inc -D m=1 -D 'n=2 + 3'").prl("-E a.prl").prints("1 2 + 3\n");
    folder.prl("-E -U m a.prl").prints("m 2 + 3\n");
    assert!(!folder.has("a"));
    folder.prl("-nopp a.prl").is(255);
}

#[test]
fn a_message_has_its_line_and_a_caret() {
    let folder = Folder::new();
    let outcome = folder.write("a.prl", program("levle := 1;")).prl("a.prl");
    outcome.is(255).says("a.prl:9:9: error: ").says("\n        levle := 1;\n        ^\n");
    assert_eq!(outcome.stdout, "1 error, no warnings\n");
}

#[test]
fn failures_have_the_usual_statuses() {
    let mut folder = Folder::with_example();
    folder.write("a.prl", printing("x")).write("bare", printing("x"));
    folder.write("device.prl", printing("x").replace("StdOut", "StdOutt"));
    folder.write("cpp.prl", program(r#"__cpp__("nonsense();");"#));
    for words in ["absent.prl", "bare", "Makefile a.prl"] {
        folder.prl(words).is(255).says("error: ");
    }
    for words in
        ["", "-x a.prl", "-b dos a.prl", "-c -r a.prl", "a.prl -o", "plant.prl", "device.prl", "cpp.prl"]
    {
        folder.prl(words).is(1).says("error: ");
    }
    folder.prl("-h").is(1).shows("usage: prl");
    folder.prl("-version -c a.prl").is(0).shows(env!("CARGO_PKG_VERSION"));
    folder.set("OpenPEARLTarget", "linux").prl("-c a.prl").is(0);
    folder.set("OpenPEARLTarget", "dos").prl("-c a.prl").is(1).says("platform");
    folder.prl("-b linux -c a.prl").is(0);
}

#[test]
fn noimc_skips_the_checks_between_modules() {
    let folder = Folder::with_example();
    folder.edit("tank.prl", "level FIXED GLOBAL", "level FIXED(30) GLOBAL");
    folder.edit("tank.prl", "level := level + amount", "level := (level + amount) FIT level");
    folder.prl("plant.prl tank.prl report.prl").is(1).says("declared otherwise");
    folder.prl("-noimc plant.prl tank.prl report.prl").is(0);
}
