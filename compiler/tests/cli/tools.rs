//! Work together with make, ninja, ccache, distcc and qemu.

use crate::support::*;
use rustix::process::{Pid, Signal, kill_process_group};
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::process::Child;
use std::time::Duration;
use std::{fs, thread};

/// Edits the include file, in a later tick of the file system's clock than anything before.
fn enlarge_portion(folder: &Folder) {
    thread::sleep(Duration::from_millis(20));
    folder.edit("limits.inc", "PORTION 30", "PORTION 70");
}

#[test]
#[ignore = "needs make"]
fn make_rebuilds_exactly_the_users_of_an_include_file() {
    let folder = Folder::with_example();
    folder.shell("make -s -j3 && ./plant").prints(EXAMPLE_OUTPUT);
    folder.shell("make -q").is(0);
    enlarge_portion(&folder);
    folder
        .shell("make")
        .prints("prl -c -MD plant.prl\nprl -c -MD tank.prl\nprl -o plant plant.o tank.o report.o\n");
    folder.start("plant").prints("level  70\n");
}

#[test]
#[ignore = "needs ninja"]
fn ninja_reads_the_dependency_file() {
    let folder = Folder::with_example();
    let rule = "rule c\n  command = smallpearl build -c $in -o $out --depfile $out.d\n  depfile = $out.d\n  deps = gcc\n";
    folder.write("build.ninja", format!("{rule}build tank.o: c tank.prl\nbuild report.o: c report.prl\n"));
    folder.shell("ninja").is(0).shows("[2/2]");
    enlarge_portion(&folder);
    folder.shell("ninja").is(0).shows("[1/1] smallpearl build -c tank.prl");
}

#[test]
#[ignore = "needs ccache"]
fn ccache_knows_a_module_again() {
    let mut folder = Folder::new();
    folder.write("a.prl", printing(&folder.unique())).smallpearl("flags").is(0);
    let store = folder.path("ccache");
    folder.set("CCACHE_DIR", store).set("CXX", "ccache g++");
    let first = folder.smallpearl("build -v a.prl");
    let source = first.is(0).stderr.split_whitespace().find(|word| word.ends_with(".cpp")).unwrap();
    fs::remove_file(source.replace(".cpp", ".o")).unwrap();
    assert_eq!(folder.smallpearl("build -v a.prl").compilations(), 1);
    folder
        .shell("ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { n += $2 } END { print n }'")
        .prints("1\n");
    folder.start("a").prints(&format!("{}\n", folder.unique()));
}

/// A server with its children, which end with the test.
struct Daemon(Child);

impl Drop for Daemon {
    fn drop(&mut self) {
        _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        _ = self.0.wait();
    }
}

#[test]
#[ignore = "needs distcc"]
fn a_distcc_server_does_the_compiling() {
    let mut folder = Folder::with_example();
    folder.smallpearl("flags").is(0);
    let address = TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).unwrap();
    let mut server = folder.command("distccd");
    server.args("--daemon --no-detach --listen 127.0.0.1 --allow 127.0.0.1 --jobs 3 --log-stderr".split(' '));
    server.args(["--log-level", "info", "--port", &address.port().to_string()]);
    let _daemon = Daemon(
        server.stderr(fs::File::create(folder.path("log")).unwrap()).process_group(0).spawn().unwrap(),
    );
    let wait_for = |condition: &dyn Fn() -> bool| {
        (0..500).any(|_| {
            thread::sleep(Duration::from_millis(20));
            condition()
        })
    };
    assert!(wait_for(&|| TcpStream::connect(address).is_ok()), "{}", folder.read("log"));

    let (state, log) = (folder.path(""), folder.path("log"));
    folder.set("DISTCC_DIR", state).set("DISTCC_HOSTS", format!("{address}/3")).set("DISTCC_FALLBACK", "0");
    folder
        .set("CXX", "distcc g++")
        .smallpearl("run -j3 plant.prl tank.prl report.prl")
        .prints(EXAMPLE_OUTPUT);
    let compiled = || fs::read_to_string(&log).unwrap().matches("COMPILE_OK").count();
    assert!(wait_for(&|| compiled() == 3), "{}", folder.read("log"));
}

#[test]
#[ignore = "needs g++-aarch64-linux-gnu and qemu-user"]
fn a_program_for_arm_runs_under_the_emulator() {
    let folder = Folder::with_example();
    folder.smallpearl("build --target aarch64 -c tank.prl").is(0);
    folder.smallpearl("run --target aarch64 plant.prl tank.o report.prl").prints(EXAMPLE_OUTPUT);
    folder.shell("readelf -h tank.o").is(0).shows("AArch64");
}
