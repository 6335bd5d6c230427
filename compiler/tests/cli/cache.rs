//! The cache: what is reused, and that nothing breaks it.

use crate::support::*;
use rustix::process::{Pid, Signal, kill_process_group};
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

const BUILD: &str = "build -v plant.prl tank.prl report.prl";

#[test]
fn only_what_has_changed_is_compiled() {
    let folder = Folder::with_example();
    assert_eq!(folder.smallpearl(BUILD).compilations(), 3);
    assert_eq!(folder.smallpearl(BUILD).compilations(), 0);
    assert_eq!(folder.edit("report.prl", "F(4)", "F(3)").smallpearl(BUILD).compilations(), 1);
    assert_eq!(folder.edit("limits.inc", "PORTION 30", "PORTION 45").smallpearl(BUILD).compilations(), 1);
    folder.start("plant").prints("level 45\nlevel 90\n");
    folder.edit("limits.inc", "#DEFINE PORTION 45", "");
    assert_eq!(folder.smallpearl(&format!("{BUILD} -DPORTION=60")).compilations(), 1);
    folder.start("plant").prints("level 60\n");
    assert_eq!(folder.smallpearl(&format!("{BUILD} -DPORTION=60 -g")).compilations(), 3);
}

#[test]
fn a_module_is_compiled_again_exactly_when_a_header_changes_it() {
    let mut folder = Folder::new();
    let prelude = r##"__cpp__("#include \"outer.h\""); SYSTEM;"##;
    let text = program(&format!(r#"__cpp__("printf(\"%d\", GAIN); /* {} */");"#, folder.unique()));
    folder.write("a.prl", text.replace("SYSTEM;", prelude)).write("outer.h", "#include <gain.h>\n");
    folder.set("CPLUS_INCLUDE_PATH", folder.path("system"));
    let gives = |gain: &str, compilations: usize| {
        assert_eq!(folder.smallpearl("build -v -MD -I near -I far a.prl").compilations(), compilations);
        folder.start("a").prints(gain);
        assert!(folder.read("a.d").contains("outer.h"), "{}", folder.read("a.d"));
    };
    for (header, gain) in [("system", "1"), ("system", "2"), ("far", "3"), ("far", "4"), ("near", "5")] {
        folder.write(format!("{header}/gain.h"), format!("#define GAIN {gain}\n"));
        gives(gain, 1);
        gives(gain, 0);
    }
    let table =
        r#"asm(".pushsection .rodata; table: .incbin \"table\"; .popsection"); extern "C" char table;"#;
    folder.write("outer.h", format!("{table}\n#define GAIN (table - '0')\n"));
    for gain in ["6", "7"] {
        folder.write("table", gain);
        gives(gain, 1);
    }
}

#[test]
fn a_header_from_the_flags_counts_for_the_runtime_too() {
    let mut folder = Folder::with_empty_cache();
    folder.set("CXXFLAGS", "-O0 -include forced.h").write("a.prl", printing("x"));
    folder.write("forced.h", "").smallpearl("build a.prl").is(0);
    assert_eq!(folder.smallpearl("build -v -MD a.prl").compilations(), 0);
    assert!(folder.read("a.d").contains("forced.h"), "{}", folder.read("a.d"));
    folder
        .write("forced.h", "#define main 1\n")
        .smallpearl("build a.prl")
        .is(2)
        .says("cannot build the runtime");
}

#[test]
fn the_cache_locks_as_nfs_demands() {
    let mut folder = Folder::with_empty_cache();
    // There `flock` is a lock of `fcntl`, which looks at how the file was opened.
    let nfs = r#"#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
int flock(int file, int how) {
    const int unfit = how & LOCK_SH ? O_WRONLY : how & LOCK_EX ? O_RDONLY : -1;
    return (fcntl(file, F_GETFL) & O_ACCMODE) == unfit ? errno = EBADF, -1 : 0;
}"#;
    folder.write("nfs.cpp", nfs).shell("g++ -shared -fPIC nfs.cpp -o nfs.so").is(0);
    folder.set("LD_PRELOAD", folder.path("nfs.so"));
    folder.set("TMPDIR", folder.path(""));
    assert_eq!(folder.smallpearl("cache").is(0).shows("/cache/smallpearl-1\n").stderr, "");
    folder.smallpearl("cache clear").is(0);
}

#[test]
fn twenty_builds_at_once_make_the_runtime_once() {
    let folder = Folder::with_empty_cache();
    for number in 0..4 {
        folder.write(format!("{number}.prl"), printing(&number.to_string()));
    }
    let outcomes: Vec<_> = thread::scope(|scope| {
        let folder = &folder;
        let build =
            |it| scope.spawn(move || folder.smallpearl(&format!("build -v {}.prl -o out{it}", it % 4)));
        let builds: Vec<_> = (0..20).map(build).collect();
        builds.into_iter().map(|build| build.join().unwrap()).collect()
    });
    assert_eq!(outcomes.iter().filter(|it| it.is(0).stderr.contains("ar rcs")).count(), 1);
    for number in 0..20 {
        folder.start(format!("out{number}")).prints(&format!("{}\n", number % 4));
    }
}

#[test]
fn a_killed_build_breaks_nothing() {
    let folder = Folder::with_empty_cache();
    let build_and_kill = |milliseconds: u64, with_children: bool| {
        let text = format!("killed after {milliseconds}");
        folder.write("a.prl", printing(&text)).write("a", "old");
        let mut command = folder.command(SMALLPEARL);
        let mut build =
            command.args(["build", "a.prl"]).stderr(Stdio::null()).process_group(0).spawn().unwrap();
        thread::sleep(Duration::from_millis(milliseconds));
        if with_children {
            _ = kill_process_group(Pid::from_child(&build), Signal::KILL);
        }
        build.kill().and_then(|()| build.wait()).unwrap();
        if folder.read("a") != "old" {
            folder.start("a").prints(&format!("{text}\n"));
        }
        text + "\n"
    };
    for (milliseconds, with_children) in [(10, true), (100, false), (300, true), (700, false)] {
        build_and_kill(milliseconds, with_children);
    }
    for step in 0..16 {
        let expected = build_and_kill(step * step, step % 2 == 0);
        folder.smallpearl("run a.prl").prints(&expected);
    }
}

#[test]
fn the_cache_is_bounded_and_can_be_cleared() {
    let mut folder = Folder::with_empty_cache();
    folder.write("cache/notes.txt", "mine").write("a.prl", printing("x")).smallpearl("build a.prl").is(0);
    folder.smallpearl("cache").is(0).shows("runtimes  1\n").shows("files     2\n");

    let old = folder.path("cache/smallpearl-1/files/old.o");
    let file = fs::File::create(&old).unwrap();
    file.set_len(9_000_000).and_then(|()| file.set_modified(std::time::UNIX_EPOCH)).unwrap();
    folder.set("SMALLPEARL_CACHE_LIMIT", "9");
    assert_eq!(folder.smallpearl("build -v a.prl").compilations(), 0);
    assert!(!old.exists());

    folder.smallpearl("cache clear").is(0).shows("removed");
    folder.smallpearl("cache").is(0).shows("runtimes  0\n").shows("0.0 MB of 9 MB");
    assert_eq!(folder.read("cache/notes.txt"), "mine");
    folder.set("SMALLPEARL_CACHE_LIMIT", "much").smallpearl("cache").is(2).says("megabytes");
}

#[test]
fn without_a_usable_home_a_private_folder_serves() {
    let mut folder = Folder::with_empty_cache();
    folder.write("a.prl", printing("x")).write("my tmp/file", "");
    let (tmp, file) = (folder.path("my tmp"), folder.path("my tmp/file"));
    folder.set("TMPDIR", &tmp).unset("SMALLPEARL_CACHE").unset("XDG_CACHE_HOME").unset("HOME");
    folder
        .smallpearl("run a.prl")
        .prints("x\n")
        .says("warning: there is no home folder for the cache; using `");
    folder
        .shell(r#"smallpearl compile a.prl && eval "g++ a.cpp $(smallpearl flags)" && ./a.out"#)
        .prints("x\n");
    folder.set("HOME", &file).prl("-r a.prl").prints("x\n");
    folder
        .set("SMALLPEARL_CACHE", &file)
        .smallpearl("cache")
        .is(0)
        .shows("my tmp/smallpearl-")
        .says("my tmp/file`: not a directory; using `");
    folder.shell("chmod 777 'my tmp'/smallpearl-*").is(0);
    folder.smallpearl("run a.prl").is(2).says("other users can write").says("SMALLPEARL_CACHE");
}
