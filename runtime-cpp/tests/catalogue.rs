//! The parameters that the catalogue accepts.

use smallpearl_runtime::devices::Argument::{Bit, Char, Fixed};
use smallpearl_runtime::devices::{self, Argument};

fn accepts(name: &str, arguments: &[Argument]) -> bool {
    let parameters = devices::find(name).unwrap().parameters;
    parameters.iter().zip(arguments).all(|(parameter, &given)| parameter.allowed.accepts(given, arguments))
}

#[test]
fn a_width_stays_within_the_lines() {
    assert!(accepts("RPiDigitalOut", &[Fixed(4), Fixed(3)]));
    assert!(!accepts("RPiDigitalOut", &[Fixed(4), Fixed(4)]));
    assert!(!accepts("RPiDigitalOut", &[Fixed(4), Fixed(0)]));
    let address = Bit { value: 0x38, length: 8 };
    assert!(accepts("PCF8574In", &[address, Fixed(7), Fixed(8)]));
    assert!(!accepts("PCF8574In", &[address, Fixed(6), Fixed(8)]));
    assert!(!accepts("PCF8574In", &[Bit { value: 0x28, length: 8 }, Fixed(7), Fixed(8)]));
}

#[test]
fn the_words_of_a_pipe_do_not_contradict_each_other() {
    let pipe = |name, words| accepts(name, &[Char(b"p"), Fixed(1), Char(words)]);
    assert!(pipe("Pipe", b"OPEN1  CAN NEW"));
    assert!(!pipe("Pipe", b"OLD NEW"));
    assert!(!pipe("Pipe", b"NBR"));
    assert!(pipe("PipeNBR", b"NBR"));
}

#[test]
fn a_server_takes_only_numeric_addresses() {
    assert!(accepts("TcpIpServer", &[Fixed(80), Char(b"::1")]));
    assert!(!accepts("TcpIpServer", &[Fixed(80), Char(b"localhost")]));
}
