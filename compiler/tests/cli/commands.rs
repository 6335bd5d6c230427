//! The commands that build nothing.

use crate::support::*;

#[test]
fn check_tells_mistakes_from_wrong_calls() {
    let folder = Folder::new();
    folder.write("good.prl", printing("x")).write("bad.prl", program("levle := 1;"));
    assert_eq!(folder.smallpearl("check good.prl").prints("").stderr, "");
    folder.smallpearl("check --message-format=short bad.prl").is(1).says("bad.prl:9:9: error: ");
    assert_eq!(folder.smallpearl("check --message-format=json bad.prl").is(1).shows("levle").stderr, "");
    folder.smallpearl("check good").is(2).says("cannot read `good`").says("did you mean `good.prl`?");
    folder.smallpearl("check good.prl ./good.prl").is(2).says("named twice");
    folder.smallpearl("check --colour good.prl").is(2);
    folder.smallpearl("check").is(2);
    folder.smallpearl("good.prl").is(2).says("`smallpearl run good.prl`");
}

#[test]
fn too_little_address_space_is_no_crash() {
    Folder::new().shell("ulimit -v 400000; smallpearl --version").is(2).says("`ulimit -v`");
}

#[test]
fn check_leaves_missing_modules_to_build() {
    let folder = Folder::with_example();
    folder.smallpearl("check plant.prl").is(0);
    folder.smallpearl("build plant.prl").is(1).says("does not export `fill`");
    folder.smallpearl("check tank.prl").is(0);
    folder.smallpearl("build tank.prl").is(1).says("no `MAIN` task");
}

#[test]
fn macro_options_act_in_their_order() {
    let folder = Folder::new();
    folder.write("a.prl", "#IFDEF N\nyes N\n#ELSE\nno\n#FIN\n");
    folder.smallpearl("dump preprocessed a.prl -DN=1 -UN").prints("no\n");
    folder.smallpearl("dump preprocessed a.prl -U N -D N=2").prints("yes 2\n");
}

#[test]
fn dump_shows_each_stage() {
    let folder = Folder::new();
    folder.write("a.prl", "MODULE(a);\nPROBLEM;\nDCL n INV FIXED(15) INIT(2 + 3);\nMODEND;\n");
    folder.smallpearl("dump tokens a.prl").is(0).shows("3:5  ID");
    folder.smallpearl("dump tree a.prl").is(0).shows("Dyadic");
    folder.smallpearl("dump symbols a.prl").is(0).shows("n: a variable, INV FIXED(15)");
    folder.smallpearl("dump types a.prl").is(0).shows("3:26  2 + 3: FIXED(").shows(" = 5\n");
}

#[test]
fn new_writes_a_program_with_its_test() {
    let folder = Folder::new();
    folder.smallpearl("new 2-tanks").is(0).shows("smallpearl run 2-tanks/2-tanks.prl");
    folder.smallpearl("run 2-tanks/2-tanks.prl -- --virtual-time").prints("tick 1\ntick 2\ntick 3\ndone\n");
    folder.smallpearl("verify 2-tanks").is(0);
    folder.edit("2-tanks/2-tanks.prl", "count + 1", "count + 2").smallpearl("verify 2-tanks").is(1);
    folder.smallpearl("new 2-tanks").is(2).says("exists already");
    folder.smallpearl("new TASK").is(0);
    folder.smallpearl("check -Werror TASK/TASK.prl").is(0);
}

#[test]
fn the_command_describes_itself() {
    let folder = Folder::new();
    folder.smallpearl("--version").prints(concat!("smallpearl ", env!("CARGO_PKG_VERSION"), "\n"));
    folder
        .shell("smallpearl completions bash >script && bash -c '. ./script; complete -p'")
        .is(0)
        .shows("smallpearl");
    folder.smallpearl("man").is(0).shows(".TH smallpearl 1");
    folder.smallpearl("man pages").is(0);
    assert!(folder.read("pages/smallpearl-build.1").contains("sanitize"));
}

#[test]
fn lost_output_is_a_failure() {
    let folder = Folder::new();
    folder.write("a.prl", printing("x"));
    folder.shell("smallpearl compile a.prl -o - >/dev/full").is(2).says("no space left");
    folder.smallpearl("compile a.prl -o /dev/full").is(2).says("no space left");
}
