//! The parameters that the catalogue accepts, and its table in the manual.

use smallpearl_runtime::devices::Argument::{Bit, Char, Fixed};
use smallpearl_runtime::devices::{self, Argument, Class, Device, Direct, Kind, Repetition, Transfer};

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

fn manual_row(device: &Device) -> String {
    let names: Vec<_> = device.parameters.iter().map(|parameter| parameter.name).collect();
    let call =
        if names.is_empty() { device.name.into() } else { format!("{}({})", device.name, names.join(", ")) };
    let kind = match &device.kind {
        Kind::Interrupt => "interrupt".into(),
        Kind::Connection => "connection".into(),
        Kind::Configuration => "configuration".into(),
        Kind::Dation(dation) => {
            let class = match dation.class {
                Class::Alphic => "ALPHIC".into(),
                Class::All => "ALL".into(),
                Class::Basic(Transfer::All) => "BASIC ALL".into(),
                Class::Basic(Transfer::Fixed(precision)) => format!("BASIC FIXED({precision})"),
                Class::Basic(Transfer::Float(precision)) => format!("BASIC FLOAT({precision})"),
                Class::Basic(Transfer::Bit(length)) => format!("BASIC BIT({length})"),
                Class::Basic(Transfer::BitOfParameter(index)) => format!("BASIC BIT({})", names[index]),
            };
            let (input, output) =
                (if dation.input { "IN" } else { "" }, if dation.output { "OUT" } else { "" });
            format!("`{input}{output} {class}{}`", if dation.direct == Direct::Yes { " DIRECT" } else { "" })
        }
    };
    let mut notes = vec![device.summary.to_string()];
    if let Some(service) = device.needs {
        let providers: Vec<_> = service.providers().map(|provider| provider.name).collect();
        notes.push(format!("Provider: `{}`.", providers.join("`, `")));
    }
    match device.repetition {
        Repetition::Free => {}
        Repetition::Once if !names.is_empty() => notes.push(format!("Once per `{}`.", names[0])),
        Repetition::Once | Repetition::AtMostOne => notes.push("At most one.".into()),
    }
    notes.extend(device.factory.is_none().then(|| "Unavailable.".into()));
    let parameters = device.parameters.iter().map(|parameter| {
        let optional = if parameter.optional { " (optional)" } else { "" };
        format!("`{}`{optional}: {}", parameter.name, parameter.allowed.describe(&[]))
    });
    format!("| `{call}` | {kind} | {} | {} |\n", notes.join(" "), parameters.collect::<Vec<_>>().join("<br>"))
}

/// `UPDATE_DOCS=1` rewrites the table.
#[test]
fn the_manual_shows_the_catalogue() {
    const HEAD: &str = "| System name | Kind | Meaning | Parameters |\n|---|---|---|---|\n";
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/devices.md");
    let manual = std::fs::read_to_string(path).unwrap();
    let (before, rest) = manual.split_once(HEAD).unwrap();
    let after = &rest[rest.find("\n## ").unwrap()..];
    let rows: String = devices::DEVICES.iter().map(manual_row).collect();
    let wanted = format!("{before}{HEAD}{rows}{after}");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, wanted).unwrap();
    } else {
        assert!(manual == wanted, "docs/devices.md is stale; run this test with UPDATE_DOCS=1");
    }
}
