//! `build`, `run`, `compile` and `flags`.

use crate::support::*;
use std::fs;

#[test]
fn compile_and_plain_gxx_give_a_program() {
    let folder = Folder::new();
    folder.write("a.prl", printing("hello"));
    folder
        .shell("smallpearl compile a.prl -o out.cpp && g++ out.cpp $(smallpearl flags) && ./a.out")
        .prints("hello\n");
}

#[test]
fn hello_is_small_and_needs_only_the_standard_libraries() {
    let folder = Folder::new();
    folder.write("d/a.prl", printing("hello")).smallpearl("build d/a.prl").prints("");
    folder.start("d/a").prints("hello\n");
    assert!(fs::metadata(folder.path("d/a")).unwrap().len() <= 300_000);
    let dynamic = folder.shell("readelf -d d/a | grep NEEDED");
    let standard = ["[libc.", "[libm.", "[libstdc++.", "[libgcc_s.", "[libpthread.", "[ld-linux"];
    assert!(
        dynamic.is(0).stdout.lines().all(|line| standard.iter().any(|it| line.contains(it))),
        "{dynamic:?}"
    );
}

#[test]
fn run_passes_options_and_status_on() {
    let folder = Folder::new();
    folder.write("a.prl", program(r#"AFTER 9 HRS RESUME; __cpp__("pearlrt::Control::setExitCode(42);");"#));
    folder.smallpearl("run a.prl -- --virtual-time").is(42);
    folder.smallpearl("run -O0 -g a.prl -- --virtual-time").is(42);
    assert!(!folder.has("a"));
}

#[test]
fn a_failed_build_leaves_the_output_as_it_was() {
    let folder = Folder::new();
    folder.write("out", "old").write("bad.prl", program("x := 1;"));
    folder.write("inserted.prl", program(r#"__cpp__("nonsense();");"#));
    folder.write("unlinked.prl", program(r#"__cpp__("void absent(); absent();");"#));
    folder.write("good.prl", printing("x"));
    folder.smallpearl("build bad.prl -o out").is(1);
    folder.smallpearl("compile bad.prl -o out").is(1);
    folder.smallpearl("build inserted.prl -o out").is(1).says("inserted.prl:9:").says("nonsense");
    folder.smallpearl("build unlinked.prl -o out").is(1).says("absent");
    folder.smallpearl("build good.prl -lno-such-library -o out").is(2).says("no-such-library");
    assert_eq!(folder.read("out"), "old");
}

#[test]
fn no_output_overwrites_a_source() {
    let folder = Folder::with_example();
    folder.write("bare", printing("x")).shell("ln -s tank.prl link && ln tank.prl hard").is(0);
    let before = folder.shell("cat *.prl limits.inc bare").stdout;
    for output in ["tank.prl", "./limits.inc", "link", "hard"] {
        folder.smallpearl(&format!("compile tank.prl -o {output}")).is(2).says("would overwrite");
        folder.smallpearl(&format!("build -c tank.prl -o {output}")).is(2).says("would overwrite");
        folder.smallpearl(&format!("build -c tank.prl --depfile {output}")).is(2).says("would overwrite");
        folder.prl(&format!("-E tank.prl -o {output}")).is(1).says("would overwrite");
    }
    folder.shell("smallpearl compile plant.prl && smallpearl compile plant.prl").is(0);
    folder.write("tank.cpp", "// mine").smallpearl("compile tank.prl").is(2).says("not generated");
    folder.smallpearl("build bare").is(2).says("would overwrite");
    folder.smallpearl("build bare -o plant.prl").is(2).says("name of a PEARL source");
    folder.smallpearl("build bare -o absent/x").is(2).says("does not exist");
    assert_eq!(folder.shell("cat *.prl limits.inc bare").stdout, before);
}

#[test]
fn a_missing_or_unfit_compiler_is_named() {
    let mut folder = Folder::new();
    folder.write("a.prl", printing("x"));
    folder.set("CXX", "no-such-g++").smallpearl("build a.prl").is(2).says("`no-such-g++`").says("`CXX`");
    folder.smallpearl("compile a.prl").is(0);
    folder.set("CXX", "g++ -fno-such-flag").smallpearl("build a.prl").is(2).says("-fno-such-flag");
    let foreign = if cfg!(target_arch = "aarch64") { "x86_64" } else { "aarch64" };
    folder
        .set("CXX", "g++")
        .smallpearl(&format!("build a.prl --target {foreign}"))
        .is(2)
        .says("does not make code");
}

#[test]
fn rejected_generated_code_is_called_a_bug() {
    let mut folder = Folder::new();
    // Under the name of a launcher, the script shares the runtime of the plain compiler.
    let launcher = folder
        .script("ccache", "case \"$*\" in */files/*.cpp*) echo 'error: no' >&2; exit 1; esac; exec \"$@\"");
    folder.set("CXX", format!("{} g++", launcher.display()));
    folder.write("a.prl", printing(&folder.unique()));
    folder.smallpearl("build a.prl").is(2).says("error: no").says("a bug in smallpearl");
    folder.script("ccache", "echo 'no server answers' >&2; exit 1");
    let outcome = folder.smallpearl("build a.prl");
    assert!(!outcome.is(2).says("no server answers").stderr.contains("bug"));
}

#[test]
fn sources_objects_and_libraries_are_linked_in() {
    let folder = Folder::new();
    let call = r#"__cpp__("printf(\"%d\n\", one() + ten() + hundred() + thousand() + OFFSET);");"#;
    folder.write(
        "d/a.prl",
        program(call).replace("SYSTEM;\n", "__cpp__(\"#include \\\"a.hpp\\\"\");\nSYSTEM;\n"),
    );
    folder.write("d/a.hpp", "int one(), hundred(), thousand();\nextern \"C\" int ten();\n#define OFFSET 0\n");
    folder
        .write("one.cpp", "int one() { return 1; }")
        .write("ten.c", "int ten(void) { int class = 10; return class; }");
    folder.write("h.cpp", "int hundred() { return 100; }").write("t.cpp", "int thousand() { return 1000; }");
    folder.shell("g++ -c h.cpp t.cpp && mkdir lib && ar rcs lib/libt.a t.o").is(0);
    folder.smallpearl("run d/a.prl one.cpp ten.c h.o -Llib -lt").prints("1111\n");
    folder.edit("d/a.hpp", "OFFSET 0", "OFFSET 5");
    folder.smallpearl("build lib/libt.a d/a.prl one.cpp ten.c h.o -o a -MD").is(0);
    folder.start("a").prints("1116\n");
    assert!(folder.read("a.d").ends_with(" h.o d/a.hpp\nd/a.hpp:\n"), "{}", folder.read("a.d"));
    folder.write("one.cpp", "int one(").smallpearl("run d/a.prl one.cpp").is(1).says("one.cpp:1:");
}

#[test]
fn gold_links_only_if_it_takes_the_flags() {
    let mut folder = Folder::new();
    // A launcher shares the runtime. This one stands for a gold that is installed, and lacks two options.
    let launcher = folder.script(
        "ccache",
        r#"case "$*" in
            *=gold*refused*) exit 1;;
            *=gold*ignored*) echo 'warning: ignored' >&2;;
        esac
        for word; do shift; [ "$word" = -fuse-ld=gold ] || set -- "$@" "$word"; done
        exec "$@""#,
    );
    folder.set("CXX", format!("{} g++", launcher.display())).write("a.prl", printing("x"));
    for (symbol, has_gold) in [("known", true), ("refused", false), ("ignored", false)] {
        folder.set("LDFLAGS", format!("-Wl,--defsym={symbol}{}=0", folder.unique()));
        assert_eq!(folder.smallpearl("flags --link").is(0).stdout.contains("-fuse-ld=gold"), has_gold);
        assert_eq!(folder.smallpearl("run a.prl").prints("x\n").stderr, "");
    }
}

#[test]
fn a_missing_function_is_reported_with_the_file_that_calls_it() {
    let mut folder = Folder::with_example();
    let module = r#"MODULE(pump); __cpp__("extern \"C\" int crc16();"); PROBLEM; t: TASK MAIN; __cpp__("crc16();"); END; MODEND;"#;
    folder.write("pump.prl", module).smallpearl("build -c pump.prl -o p.o").is(0);
    for flags in ["", "-fuse-ld=bfd"] {
        folder.set("LDFLAGS", flags);
        for input in ["pump.prl", "pump.prl -g", "p.o"] {
            let outcome = folder.smallpearl(&format!("build plant.prl tank.prl report.prl {input}"));
            let text = &outcome.is(1).says("crc16").says("pump.prl").says("help: name the source").stderr;
            assert!(!text.contains("smallpearl-1") && !text.contains("tank.prl"), "{text}");
        }
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_fiber_switch_is_not_marked_for_shadow_stacks() {
    let mut folder = Folder::with_empty_cache();
    folder.set("CXXFLAGS", "-O0 -fcf-protection=full").write("a.prl", printing("x"));
    folder.smallpearl("run a.prl").prints("x\n");
    folder.shell("ar x cache/*/runtimes/*/libpearl.a fiber.o main.o").is(0);
    folder.shell("readelf -n main.o").shows("feature: IBT, SHSTK\n");
    folder.shell("readelf -n fiber.o").shows("feature: IBT\n");
}

#[test]
fn printf_keeps_its_order_with_put() {
    let folder = Folder::new();
    let step = r#"PUT 'put' TO out BY A, SKIP; __cpp__("printf(\"c\"); puts(\"\");");"#;
    folder.write("a.prl", program(&format!("TO 100 REPEAT {step} END;"))).smallpearl("build a.prl").is(0);
    for line in ["./a", "./a >file && cat file", "./a --virtual-time >file && cat file"] {
        folder.shell(line).prints(&"put\nc\n".repeat(100));
    }
}

#[test]
fn a_log_element_in_one_module_logs_the_statements_of_all() {
    let folder = Folder::with_example();
    folder.edit("report.prl", "stdout: StdOut;", "stdout: StdOut; Log('L') --- stdout;");
    folder.smallpearl("run plant.prl tank.prl report.prl").is(0).shows("tank.prl:13");
}

#[test]
fn the_sanitizer_finds_a_use_after_return() {
    let folder = Folder::new();
    let keep = r#"keep: PROC; DCL local FIXED INIT(1); __cpp__("kept = &_local.x;"); END;"#;
    let text = program(r#"keep; __cpp__("printf(\"%d\n\", *kept);");"#)
        .replace("    start:", &format!("__cpp__(\"int* volatile kept;\"); {keep}\n    start:"));
    folder.write("a.prl", &text);
    folder.smallpearl("run --sanitize -O0 a.prl").is(1).says("stack-use-after-return");
    folder.write("a.prl", printing("sound")).smallpearl("run --sanitize a.prl").prints("sound\n");
    folder.smallpearl("build -c --sanitize a.prl").is(0);
    folder.smallpearl("build a.o").is(2).says("link with `--sanitize`");
}
