//! What becomes of output when the other end of a stream is late, or gone.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread::sleep;
use std::time::Duration;

use crate::support::{Outcome, PROCESS, Run, expect_line};

#[test]
fn a_client_that_sends_after_close_gets_all_output() {
    for ends_at_once in [false, true] {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut run = Run::new(&PROCESS, "download");
        run.command.env("PORT", address.port().to_string()).envs(ends_at_once.then_some(("AT_ONCE", "1")));
        let mut child = run.after_beat();
        let mut client = TcpStream::connect(address).unwrap();
        expect_line(&mut child, "closed\n");
        sleep(Duration::from_millis(50));
        client.write_all(b"thanks\n").unwrap();
        let mut text = String::new();
        client.read_to_string(&mut text).unwrap();
        assert!(text == "12345678\r\n".repeat(30000), "{} bytes", text.len());
        Outcome::of(child, if ends_at_once { "" } else { "\n" }).is(0, "");
    }
}

#[test]
fn output_that_a_client_leaves_behind_is_reported() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut run = Run::new(&PROCESS, "download");
    run.command.env("PORT", address.port().to_string()).env("AT_ONCE", "1");
    let mut child = run.after_beat();
    let client = TcpStream::connect(address).unwrap();
    expect_line(&mut child, "closed\n");
    drop(client);
    Outcome::of(child, "").is(4, "").reports("is lost");
}

#[test]
fn a_program_ends_when_its_output_has_no_reader_unless_it_takes_the_failure() {
    for (writer, status) in [("put", 4), ("printf", 4), ("handler", 0)] {
        let mut run = Run::new(&PROCESS, "ticker");
        run.command.env("WRITER", writer);
        let mut child = run.after_beat();
        drop(child.stdout.take());
        let outcome = Outcome::of(child, "");
        assert_eq!(outcome.is(status, "").stderr.contains("nothing reads its standard output"), status == 4);
    }
}

#[test]
fn a_byte_order_mark_may_arrive_byte_by_byte() {
    for (bytes, lines) in
        [(&b"\xEF\xBB\xBFone"[..], "<one>\n"), (b"\xEF\xBB\xBF", ""), (b"\xEF\xBB\xBC\n", "<\u{FEFC}>\n")]
    {
        let mut run = Run::new(&PROCESS, "keyboard");
        let mut child = run.after_beat();
        for byte in bytes {
            child.stdin.as_mut().unwrap().write_all(&[*byte]).unwrap();
            sleep(Duration::from_millis(5));
        }
        Outcome::of(child, "").is(0, &format!("{lines}1401\n"));
    }
}
