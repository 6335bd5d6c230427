//! Tests of the runtime without the compiler. They build the C++ in `tests/programs`.
//!
//! `CXX` and `CXXFLAGS` choose the compiler and add flags, such as sanitizers. `RUNNER` names a
//! command that starts the programs, such as an emulator.

mod files;
mod model;
mod streams;
mod support;

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::Path;

use smallpearl_runtime::devices;
use support::{HARDWARE, Outcome, PROCESS, RUNTIME, Run, build, defined_functions, inline_functions, link};

#[test]
fn formats_are_exact_and_read_back() {
    Run::new(&build("formats", &["-O1"]), "").finish().is(0, "agreed\n");
}

#[test]
fn times_of_day_are_found_across_changes_of_summer_time() {
    Run::new(&build("local_time", &["-O1"]), "").finish().is(0, "agreed\n");
}

#[test]
fn a_real_time_thread_rests_in_its_background_task_and_keeps_its_budget() {
    Run::new(&build("pacing", &["-O1"]), "").finish().is(0, "agreed\n");
}

#[test]
fn every_factory_of_the_catalogue_exists() {
    let mut source = String::from("#include <pearl.hpp>\n");
    for (index, factory) in devices::DEVICES.iter().filter_map(|device| device.factory).enumerate() {
        source += &format!("namespace pearlrt {{ Factory {factory}; Factory* use{index} = {factory}; }}\n");
    }
    fs::write(RUNTIME.join("factories.cpp"), source).unwrap();
    let program = link(Path::new("factories.cpp"), "factories", &["-Wl,--export-dynamic"]);
    Run::new(&program, "").finish().is(0, "");
}

/// A build that does not inline a function of the headers links whichever function has its name.
#[test]
fn no_inline_function_of_generated_code_has_a_namesake_in_the_runtime() {
    let own = inline_functions(&["pearl/generated.hpp", "pearl/explore.hpp", "pearl/inserted.hpp"]);
    let of_runtime = defined_functions("runtime.a");
    assert!(own.iter().any(|name| name.starts_with("pearlrt::clockAfter(")), "{own:?}");
    // The runtime's own copy of an inline function is weak, like that of generated code.
    let namesakes: Vec<_> =
        of_runtime.iter().filter(|(kind, name)| *kind == 'T' && own.contains(name)).collect();
    assert!(namesakes.is_empty(), "{namesakes:?}");
}

#[test]
fn chips_send_the_bytes_of_their_protocols() {
    Run::new(&HARDWARE, "chips").finish().is(
        0,
        "start: 40<0030 40<FE79 40<002004\n\
         open: 48<0100 48<00 signal 1304\n\
         take: 48>19FF = 255\n\
         take: 48>E700 = -250\n\
         take: signal 1308\n\
         take: signal 1302\n\
         take: 49<01E7E3 49>67E3 49>E7E3 49<00 49>1230 = 4656\n\
         take: 20>FD = 80\n\
         send: 20<56\n\
         send: 20<57\n\
         send: 20<27\n\
         send: 40<1200002301\n\
         send: 40<1200000100\n\
         send: 40<1200000010\n\
         send: 40<1200000010\n\
         send: 40<120000FF0F\n\
         send: 40<1200100000\n\
         send: 40<1200100000\n",
    );
}

#[test]
fn an_address_that_a_kernel_driver_owns_is_refused() {
    for (address, element) in [("48", "thermometer"), ("49", "adc"), ("20", "keys"), ("40", "pwm")] {
        let mut run = Run::new(&HARDWARE, "chips");
        run.command.env("OWNED", address);
        run.finish()
            .is(1, "")
            .reports(&format!("cannot set up `{element}`: cannot use address {address} of `fake-bus`"))
            .reports("a driver of the kernel owns it");
    }
}

#[test]
fn a_slow_bus_blocks_one_task_which_can_be_terminated() {
    Run::new(&HARDWARE, "slow bus")
        .finish()
        .is(0, "terminated in mid-transfer\ntake: 48>0100 48>0200 = 20\n");
}

#[test]
fn gpio_uses_the_character_device() {
    Run::new(&HARDWARE, "lines").with_file("gpiochip0", "pinctrl-rp1").finish().is(
        0,
        "start: pinctrl-rp1:lamps,17,18,19,out pinctrl-rp1:keys,5,6,7,8,9,10,11,12,13,in,down \
         pinctrl-rp1:button,27,in,up,falling\n\
         send: 0/1 6/6\n\
         send: 0/7\n\
         take: = 8180\n\
         edge\n",
    );
}

/// A program with one output line, on a board whose first chip is not that of the pin header.
fn beside_another_chip() -> Run {
    Run::new(&HARDWARE, "one line").with_file("gpiochip0", "gpio-brcmstb@107d508500")
}

#[test]
fn the_pin_header_is_found_by_its_label() {
    for (node, label) in
        [("gpiochip1", "pinctrl-bcm2835"), ("gpiochip4", "pinctrl-rp1"), ("gpiochip15", "pinctrl-bcm2711")]
    {
        beside_another_chip().with_file(node, label).finish().is(0, &format!("start: {label}:relay,4,out\n"));
    }
}

#[test]
fn another_gpio_chip_is_refused() {
    let mut run = beside_another_chip();
    fs::create_dir(run.folder.path().join("gpiochip2")).unwrap();
    run.finish()
        .is(1, "")
        .reports("`/dev/gpiochip0` is `gpio-brcmstb@107d508500`; cannot open `/dev/gpiochip2`: ")
        .reports("`GpioChip PATH`");
    Run::new(&HARDWARE, "one line").finish().is(1, "").reports("pin header; without the hardware");
}

#[test]
fn a_gpio_chip_can_be_named() {
    let run =
        |setting| beside_another_chip().with_file("gpiochip4", "pinctrl-rp1").with_file(".pearlrc", setting);
    run("GpioChip /dev/gpiochip0").finish().is(0, "start: gpio-brcmstb@107d508500:relay,4,out\n");
    run("GpioChip /dev/gpiochip1")
        .finish()
        .is(1, "")
        .reports("cannot use `/dev/gpiochip1`, which `.pearlrc`");
}

fn simulate(script: &str) -> Run {
    Run::new(&HARDWARE, "simulated")
        .with(&["--virtual-time", "--simulate", "script"])
        .with_file("script", script)
}

#[test]
fn a_script_stands_in_for_hardware() {
    let script = "\u{FEFF}! a comment\r\n0 keys 101\r\n0 weather 2150, 10132500, 46080\r\n1.5s button ! pressed\r\n\
                  1 MIN 30 SEC button\r\n0:01:30 keys '3'B3\r\n500ms thermometer -55\r\n2s thermometer 215\r\n\
                  2h can 291 0 2 'AB'B4 '1'B";
    let mut run = simulate(script).with(&["--record", "sent"]);
    run.finish().is(0, "weather: 2150 10132500 46080\ntake: = -55\ntake: = 215\n");
    let frame = format!("291 '0'B 2 '10101011'B '10000000'B{}", " '00000000'B".repeat(6));
    let sent = format!("1.500000 lamps '101'B\n90.000000 lamps '011'B\n7200.000000 can {frame}\n");
    assert_eq!(fs::read_to_string(run.folder.path().join("sent")).unwrap(), sent);
}

#[test]
fn a_mistake_in_a_script_names_its_line() {
    for (line, cause) in [
        ("soon button", "does not begin with a time"),
        ("1 buton", "no hardware input or interrupt `buton`"),
        ("1 button 1", "`1` is more than"),
        ("1 lamps 101", "is an output"),
        ("1 keys 5", "needs a `BIT(3)`"),
        ("1 thermometer 21.5", "needs a `FIXED(15)`"),
        ("1 thermometer 40000", "needs a `FIXED(15)`"),
        ("1 weather 1 2", "is missing"),
        ("time;name;value", "does not begin with a time"),
        ("1;weather;21,5;1013", "but got `21,5`"),
        ("1,weather,\"21,5\",1013", "but got `21,5`"),
        ("1;thermometer;2.000", "but got `2.000`"),
        ("1;can;291;;1;0", "the cell before `1;0` is empty"),
        ("1,500;button", "decimals or thousands"),
        ("1.500;button", "decimals or thousands"),
        ("\"1,500\",button", "decimals or thousands"),
        ("1,5,button", "`1,5` may be one time or two cells"),
        ("1;\"button", "is not closed"),
    ] {
        simulate(&format!("0 button\n\n{line}\n")).finish().is(2, "").reports("script:3: ").reports(cause);
    }
}

#[test]
fn a_script_may_come_from_a_spreadsheet() {
    for script in [
        "time;name;value;;\r\n0;weather;1;2;3\r\n;;;;\r\n0;keys;101;;\r\n0;thermometer;-55,0;;\r\n1,5;button;;;\r\n",
        "t (s),what,value 1\n0,weather,1,2,3\n,,\n0,keys,101,,\n0,thermometer,-55.0\n1.500,button,,! a; b\n",
        "Zeit\tName\tWert\n0\tweather\t1\t2\t3\n\t\t\n0\tkeys\t101\t\n0\tthermometer\t-55\n1,5s\tbutton\t\t\n",
        "\"! a; b\",\"\"\n\"time\",\"name\"\n\"0\",\"weather\",\"1, 2, 3\"\n\"0\",\"keys\",\"'101'B\"\n\
         \"0\",\"thermometer\",\"-55\"\n\"1,5\",\"button\",\"\",\"! a \"\"b\"\"\"\n",
        ";time (ms);name\n;0;weather;1 2 3\n;0;keys;101\n;500ms;thermometer;-55\n;0:00:01,500;button\n",
        "time name value\n0 weather 1,2,3\n0 keys 101\n0,500 thermometer -55\n1,5 button\n",
    ] {
        simulate(script)
            .with(&["--stop-after=2"])
            .finish()
            .is(0, "weather: 1 2 3\ntake: = -55\n")
            .reports("1.500000 lamps '101'B\n");
    }
}

#[test]
fn a_mistyped_first_line_is_no_header() {
    for line in [
        "O;button",
        "O;buton",
        "O;thermometer;x",
        "O;thermomter;215",
        "O;thermomter;-5",
        "O;kees;'101'B",
        "0;thermomter;x",
        ";button;",
        "l.5s buton",
        "one sec buton",
        "time button",
    ] {
        simulate(&format!("{line}\n0 button\n")).finish().is(2, "").reports("script:1: ");
    }
    simulate("time;name\ntime;name\n").finish().is(2, "").reports("script:2: ");
}

#[test]
fn a_unit_in_the_header_is_not_passed_over() {
    for cell in ["time (ms)", "time_h", "Zeit [Minuten]", "milliseconds"] {
        simulate(&format!("{cell};name;value\n0;button\n500;button\n"))
            .finish()
            .is(2, "")
            .reports("script:3: the time `500` would count as seconds");
    }
}

#[test]
fn missing_hardware_is_an_error() {
    Run::new(&HARDWARE, "simulated").finish().is(1, "").reports("`no-such-bus`").reports("--simulate");
}

#[test]
fn waiting_for_the_keyboard_blocks_one_task() {
    let mut run = Run::new(&PROCESS, "keyboard");
    Outcome::of(run.after_beat(), "one\r\nt\rwo\n").is(0, "<one>\n<t\rwo>\n1401\n");
}

#[test]
fn a_full_pipe_blocks_one_task_and_loses_nothing() {
    let mut run = Run::new(&PROCESS, "flood");
    let lines: String = (0..30000).map(|line| format!("{line}\n")).collect();
    Outcome::of(run.after_beat(), "").is(0, &lines);
}

#[test]
fn a_closed_pipe_induces_a_signal() {
    let mut run = Run::new(&PROCESS, "flood");
    let mut child = run.after_beat();
    drop(child.stdout.take());
    Outcome::of(child, "").is(4, "").reports("task main ended by WritingFailedSignal (1309)");
}

#[test]
fn a_full_disc_is_reported() {
    for (scenario, message) in [("brief", "output to `out` is lost"), ("flood", "WritingFailedSignal")] {
        let mut run = Run::new(&PROCESS, scenario);
        run.command.stdout(File::create("/dev/full").unwrap());
        run.finish().is(4, "").reports(message).reports("No space left");
    }
}

#[test]
fn printf_keeps_its_order_with_put() {
    let mut run = Run::new(&PROCESS, "brief");
    let path = run.folder.path().join("output");
    run.command.stdout(File::create(&path).unwrap());
    run.finish().is(0, "");
    assert_eq!(fs::read_to_string(path).unwrap(), "one\ntwo\nthree\n");
}

#[test]
fn the_server_talks_text_on_loopback() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut run = Run::new(&PROCESS, "server");
    run.command.env("PORT", address.port().to_string());
    let child = run.after_beat();
    let mut client = TcpStream::connect(address).unwrap();
    client.write_all(b"one\r\nt\rwo\n").unwrap();
    client.shutdown(Shutdown::Write).unwrap();
    let mut answer = String::new();
    client.read_to_string(&mut answer).unwrap();
    assert_eq!(answer, "<one>\r\n<two>\r\n1401\r\n");
    Outcome::of(child, "").is(0, "");
}

#[test]
fn a_named_pipe_waits_for_its_other_end() {
    let mut run = Run::new(&PROCESS, "pipe from outside");
    let child = run.after_beat();
    let fifo = run.folder.path().join("fifo");
    fs::write(&fifo, "one\n").unwrap();
    Outcome::of(child, "").is(0, "<one>\n1401\n");
    assert!(!fifo.exists());
}

#[test]
fn a_pipe_between_tasks_lets_virtual_time_pass() {
    Run::new(&PROCESS, "pipe inside").with(&["--virtual-time"]).finish().is(0, "20000 lines at 2000000\n");
}

#[test]
fn a_writer_on_a_full_pipe_can_be_terminated_or_stopped() {
    let mut run = Run::new(&PROCESS, "stuck writer");
    run.command.env("AT_ONCE", "1");
    run.finish().is(0, "closed\n");
    Run::new(&PROCESS, "stuck writer")
        .with(&["--stop-after=0.5"])
        .finish()
        .is(4, "")
        .reports("output to `out` is lost");
}

#[test]
fn the_console_hands_lines_to_tasks() {
    let mut run = Run::new(&PROCESS, "console");
    Outcome::of(run.command.spawn().unwrap(), "early\n:b:one\r\ntwo\n:c:lost\n/what\n:a:three")
        .is(0, "b got one\nb got two\na got three\na got 1312\nb got 1312\n")
        .reports("no task has been named")
        .reports("no task `c`")
        .reports("unknown command `/what`");
}

#[test]
fn the_console_drops_no_redirected_line_while_its_task_is_ready() {
    let lines = || (0..30000).map(|line| format!("{line}\n"));
    let mut run =
        Run::new(&PROCESS, "console").with_file("lines", &format!(":a:{}", String::from_iter(lines())));
    run.command.stdin(File::open(run.folder.path().join("lines")).unwrap());
    let answers: String = lines().map(|line| format!("a got {line}")).collect();
    run.finish().is(0, &(answers + "a got 1312\nb got 1312\n"));
}

#[test]
fn the_console_works_on_a_terminal() {
    Run::new(&PROCESS, "terminal")
        .finish()
        .is(0, "b got hello\na got 1312\nb got 1312\n")
        .reports("task a (priority 10) waits for a line `:a:text`");
}

#[test]
fn ctrl_c_lists_the_tasks_and_keeps_the_output() {
    Run::new(&PROCESS, "interrupted")
        .finish()
        .is(-2, "kept\n")
        .reports("test.prl:7: task stuck (priority 5) waits for SEMA `locks(5)`")
        .reports("test.prl:9: task busy (priority 10) is running");
}

#[test]
fn a_claimed_signal_is_an_interrupt() {
    Run::new(&PROCESS, "claimed").finish().is(0, "interrupt\n");
}

#[test]
fn the_continuation_of_a_dormant_task_keeps_no_program_alive() {
    Run::new(&PROCESS, "left over").finish().is(0, "");
}

#[test]
fn each_task_has_its_own_exceptions() {
    Run::new(&PROCESS, "exceptions").finish().is(0, "1102\n1201\n");
}

#[test]
fn wrong_options_are_refused() {
    for option in ["--fast", "--virtual-time=25:00:00", "--stop-after", "--stop-after=soon", "--record=sent"]
    {
        let name = option.split('=').next().unwrap();
        Run::new(&PROCESS, "brief").with(&[option]).finish().is(2, "").reports(name);
    }
}

#[test]
fn settings_are_read_and_checked() {
    let run = |text| {
        Run::new(&PROCESS, "brief").with(&["--virtual-time=9:05:00"]).with_file(".pearlrc", text).finish()
    };
    run("! notes\r\n\r\nLogLevel 0x2 information\r\nCores main 0,1\r\nMaxCpuTime -1")
        .is(0, "one\ntwo\nthree\n")
        .reports(" 9:05:00.000000 I task main starts\n");
    run("UseCores 2\nloglevel 2\n").is(255, "").reports(".pearlrc:2: ");
    run("Cores mian 0\n").is(255, "").reports("no task `mian`");
}

#[test]
fn max_cpu_time_ends_a_program_on_either_clock() {
    for options in [&[][..], &["--virtual-time"]] {
        let mut run = Run::new(&PROCESS, "endless").with(options).with_file(".pearlrc", "MaxCpuTime 1");
        run.finish().is(255, "kept\n").reports("`MaxCpuTime`");
    }
}
