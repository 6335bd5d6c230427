//! Separate compilation.

use crate::support::*;
use std::fs;

#[test]
fn objects_and_sources_link_in_any_mixture() {
    let folder = Folder::with_example();
    folder.smallpearl("run plant.prl tank.prl report.prl").prints(EXAMPLE_OUTPUT);
    folder.smallpearl("build -c plant.prl tank.prl").is(0);
    folder.smallpearl("compile --interface report.prl").is(0);
    folder.smallpearl("run plant.o tank.prl report.cpp").prints(EXAMPLE_OUTPUT);
    folder.shell("g++ -c report.cpp $(smallpearl flags --compile) && rm *.prl *.inc").is(0);
    folder.smallpearl("build plant.o tank.o report.o").is(0);
    folder.start("plant").prints(EXAMPLE_OUTPUT);
    assert!(!folder.read("plant").contains("smallpearl-interface"));
    folder.shell("ar rcs libplant.a plant.o report.o").is(0);
    folder.smallpearl("run libplant.a tank.o").prints(EXAMPLE_OUTPUT);
}

#[test]
fn objects_give_the_messages_of_their_sources() {
    let folder = Folder::with_example();
    folder.edit("report.prl", "SPC level INV FIXED GLOBAL(tank);", "\n#INCLUDE 'spc.inc'");
    folder.write("spc.inc", "! Größe\r\n\t/* ä */ SPC level FLOAT GLOBAL(tank);\r\n");
    folder.edit("plant.prl", "TASK MAIN", "TASK");
    folder.smallpearl("build -c plant.prl tank.prl report.prl").is(0);
    for format in ["human", "short"] {
        let from_sources =
            folder.smallpearl(&format!("build --message-format={format} plant.prl tank.prl report.prl"));
        from_sources.is(1).says("spc.inc:2:14").says("tank.prl:7:9").says("no `MAIN` task");
        let from_objects =
            folder.smallpearl(&format!("build --message-format={format} plant.o tank.o report.o"));
        assert_eq!(from_objects.is(1).stderr, from_sources.stderr);
    }
}

#[test]
fn several_modules_of_a_file_make_one_object() {
    let folder = Folder::with_example();
    folder.shell("cat tank.prl report.prl >both.prl").is(0);
    folder.smallpearl("build -c both.prl").is(0);
    folder.smallpearl("run plant.prl both.o").prints(EXAMPLE_OUTPUT);
}

#[test]
fn stale_and_foreign_objects_are_refused() {
    let folder = Folder::with_example();
    folder.smallpearl("build -c tank.prl").is(0);
    let object = fs::read(folder.path("tank.o")).unwrap();
    let link = |bytes: &[u8]| folder.write("tank.o", bytes).smallpearl("build plant.prl report.prl tank.o");
    let changed = |at: usize, byte: u8| [&object[..at], &[byte], &object[at + 1..]].concat();

    let seal = memchr::memmem::find(&object, b"interface:").unwrap() + "interface:".len();
    link(&changed(seal, if object[seal] == b'0' { b'1' } else { b'0' })).is(2).says("another version");
    const MACHINE_OFFSET: usize = 18;
    const RISC_V: u8 = 243;
    link(&changed(MACHINE_OFFSET, RISC_V)).is(2).says("another machine");
    link(b"text").is(2).says("no object file");

    folder.write("theirs.cpp", "namespace pearlrt { class Task; }\nvoid _fill(pearlrt::Task*) {}\n");
    folder.shell("g++ -c theirs.cpp").is(0);
    folder.smallpearl("build plant.prl theirs.o").is(2).says("compiled by OpenPEARL");

    folder.smallpearl("compile tank.prl").is(0);
    folder.smallpearl("build plant.prl report.prl tank.cpp").is(2).says("--interface");
    folder
        .write("old.prl", "MODULE(old); PROBLEM; MODEND;")
        .smallpearl("build -c --std=pearl90 old.prl")
        .is(0);
    folder.smallpearl("build plant.prl old.o").is(2).says("different standards");
}

#[test]
fn the_rule_names_every_file_that_was_read() {
    let folder = Folder::new();
    folder.write("a.prl", "#INCLUDE 'b $#.inc'\n").write("my dir/b $#.inc", printing("x"));
    folder.run(SMALLPEARL, &["build", "-c", "-MD", "-I", "my dir", "a.prl"]).is(0);
    assert_eq!(folder.read("a.d"), "a.o: a.prl my\\ dir/b\\ $$\\#.inc\nmy\\ dir/b\\ $$\\#.inc:\n");
}
