//! The table of devices. A new device is one entry here and one class under `devices/`.

use crate::devices::Allowed::{Address, AnyBit, Choice, Fixed, IpAddress, Letters, Text, Width, Words};
use crate::devices::Class::{All, Alphic, Basic};
use crate::devices::Repetition::{AtMostOne, Free, Once};
use crate::devices::{Allowed, Claim, Class, Dation, Device, Direct, Kind, Parameter, Repetition};
use crate::devices::{Service, Transfer};

/// Every system name but those of signals.
#[rustfmt::skip]
pub static DEVICES: &[Device] = &[
    device("StdIn", input(Alphic), "Standard input.").limit(Once).made_by("makeStdIn"),
    device("StdOut", output(Alphic), "Standard output.")
        .limit(Once).providing(Service::LogTarget).made_by("makeStdOut"),
    device("StdError", output(Alphic), "Standard error.")
        .limit(Once).providing(Service::LogTarget).made_by("makeStdError"),
    device("Console", Kind::Dation(Dation { record_limit: Some(80), ..dation(true, true, Alphic) }),
        "Standard input and output, shared by tasks that are addressed by name.")
        .limit(Once).made_by("makeConsole"),
    device("Disc", Kind::Dation(Dation { direct: Direct::Yes, ..dation(true, true, All) }),
        "Files in an existing folder.")
        .taking(&[needed("dir", Text), needed("n", Fixed(&[1..=i32::MAX as i64]))])
        .providing(Service::Folder).made_by("makeDisc"),
    device("Pipe", PIPE, "A named pipe.")
        .taking(&[PATH, PIPE_USERS, needed("words", Words(&[PIPE_MODES, PIPE_ENDS, &["OPEN1"]]))])
        .limit(Once).made_by("makePipe"),
    device("PipeNBR", PIPE, "A named pipe whose input need not wait.")
        .taking(&[PATH, PIPE_USERS, needed("words", Words(&[PIPE_MODES, PIPE_ENDS, &["OPEN1"], &["NBR"]]))])
        .made_by("makePipe"),
    device("TcpIpServer", both(All), "A TCP server; each OPEN waits for one client.")
        .taking(&[needed("port", Fixed(&[1..=65535])), optional("address", IpAddress)])
        .limit(Once).made_by("makeTcpIpServer"),
    device("SampleBasicDation", both(WORD), "A test device that keeps and prints the last value sent.")
        .made_by("makeSampleBasicDation"),

    device("SoftInt", Kind::Interrupt, "An interrupt that only TRIGGER raises.")
        .taking(&[needed("n", Fixed(&[1..=31]))]).limit(Once).made_by("makeSoftInt"),
    device("UnixSignal", Kind::Interrupt, "An interrupt that a process signal raises.")
        .taking(&[needed("n", Fixed(&[1..=3, 15..=17]))]).limit(Once).made_by("makeUnixSignal"),
    device("Log", Kind::Configuration, "Sends the run-time log to its provider.")
        .taking(&[needed("levels", Letters("EWIDL"))])
        .needing(Service::LogTarget).limit(AtMostOne).made_by("makeLog"),
    device("LogFile", Kind::Connection, "A file for the log, emptied at start.")
        .taking(&[needed("name", Text)])
        .needing(Service::Folder).providing(Service::LogTarget).limit(AtMostOne).made_by("makeLogFile"),
    device("SendXML", Kind::Configuration, "Prints the exit status as XML at the end.")
        .limit(AtMostOne).made_by("makeSendXml"),

    device("I2CBus", Kind::Connection, "An I2C bus, through its i2c-dev node.")
        .taking(&[PATH]).providing(Service::I2cBus).limit(Once).made_by("makeI2cBus"),
    device("LM75", input(WORD), "A thermometer, in 0.1 °C.")
        .taking(&[needed("adr", Address(&[0x48..=0x4F]))])
        .needing(Service::I2cBus).claiming(&[OWN_ADDRESS]).made_by("makeLm75"),
    device("ADS1015SE", input(WORD), "One single-ended channel of an analogue input.")
        .taking(&[
            needed("adr", Address(&[0x48..=0x4B])), needed("ch", Fixed(&[0..=3])), needed("gain", Fixed(&[0..=5])),
        ])
        .needing(Service::I2cBus).claiming(&[Claim::Address { address: 0, family: Some("ADS1015") }])
        .made_by("makeAds1015"),
    device("PCF8574In", input(Basic(Transfer::BitOfParameter(2))), "Input pins of a port expander.")
        .taking(EXPANDER).needing(Service::I2cBus).claiming(EXPANDER_PINS).made_by("makePcf8574In"),
    device("PCF8574Out", output(Basic(Transfer::BitOfParameter(2))), "Output pins of a port expander.")
        .taking(EXPANDER).needing(Service::I2cBus).claiming(EXPANDER_PINS).made_by("makePcf8574Out"),
    device("PCA9685", Kind::Connection, "A chip with 16 pulse-width outputs.")
        .taking(&[needed("adr", Address(&[0x40..=0x7F])), needed("prescale", Fixed(&[3..=255]))])
        .needing(Service::I2cBus).providing(Service::PwmChip).claiming(&[OWN_ADDRESS]).made_by("makePca9685"),
    device("PCA9685Channel", output(WORD), "One pulse-width output, 0 to 4096.")
        .taking(&[needed("ch", Fixed(&[0..=15]))])
        .needing(Service::PwmChip).claiming(&[Claim::Channel { channel: 0 }]).made_by("makePca9685Channel"),
    device("BME280", input(Basic(Transfer::All)), "Temperature, pressure and humidity; simulated only.")
        .taking(&[
            needed("adr", Address(&[0x76..=0x77])),
            needed("t", OVERSAMPLING), needed("p", OVERSAMPLING), needed("h", OVERSAMPLING),
            needed("iir", Fixed(&[0..=4])), needed("sleep", Fixed(&[0..=8])),
        ])
        .needing(Service::I2cBus).claiming(&[OWN_ADDRESS]).made_by("makeBme280"),
    device("RPiDigitalOut", output(Basic(Transfer::BitOfParameter(1))), "Output lines of a Raspberry Pi.")
        .taking(&[GPIO_START, GPIO_WIDTH]).claiming(GPIO_LINES).made_by("makeRPiDigitalOut"),
    device("RPiDigitalIn", input(Basic(Transfer::BitOfParameter(1))), "Input lines of a Raspberry Pi.")
        .taking(&[GPIO_START, GPIO_WIDTH, needed("pull", Choice(&["u", "d", "n"]))])
        .claiming(GPIO_LINES).made_by("makeRPiDigitalIn"),
    device("RPiGpioInterrupt", Kind::Interrupt, "An interrupt on a falling edge of a line.")
        .taking(&[needed("line", GPIO_LINE)])
        .claiming(&[Claim::Lines { start: 0, width: None }]).made_by("makeRPiGpioInterrupt"),
    device("RPiGpioInterruptTask", Kind::Configuration, "Has no effect.").limit(AtMostOne).made_by("makeInert"),
    device("PCan", both(Basic(Transfer::All)), "Standard frames on a PEAK CAN adapter; simulated only.")
        .taking(&[
            PATH,
            needed("rate", Fixed(&[125_000..=125_000, 250_000..=250_000, 500_000..=500_000, 1_000_000..=1_000_000])),
        ])
        .limit(Once).made_by("makePCan"),

    device("Pump", both(LONG), TANK).taking(ANY_NUMBER),
    device("Valve", both(WORD), TANK),
    device("PressureSensor", input(READING), TANK).taking(SENSOR),
    device("FloatSwitch", input(SWITCH), TANK),
    device("ScrewMotor", both(LONG), EXTRUDER).taking(ANY_NUMBER),
    device("ScrewHeater", both(LONG), EXTRUDER).taking(ANY_NUMBER),
    device("SpoolerMotor", both(LONG), EXTRUDER).taking(ANY_NUMBER),
    device("TemperatureSensor", input(READING), EXTRUDER).taking(SENSOR),
    device("DiameterSensor", input(READING), EXTRUDER).taking(SENSOR),
    device("ContactSwitch", input(SWITCH), EXTRUDER),
    device("MsgIO", both(Basic(Transfer::Bit(64))), EXTRUDER).taking(&[needed("bits", AnyBit)]),
    device("Simulator", Kind::Configuration, "Configures OpenPEARL's simulated plants.")
        .taking(&[needed("char", Text)]),
];

const WORD: Class = Basic(Transfer::Fixed(15));
const LONG: Class = Basic(Transfer::Fixed(31));
const READING: Class = Basic(Transfer::Float(23));
const SWITCH: Class = Basic(Transfer::Bit(1));

const PATH: Parameter = needed("path", Text);
const PIPE: Kind = Kind::Dation(Dation { direct: Direct::InSpecificationOnly, ..dation(true, true, All) });
const PIPE_USERS: Parameter = needed("n", Fixed(&[1..=9999]));
const PIPE_MODES: &[&str] = &["OLD", "NEW", "ANY"];
const PIPE_ENDS: &[&str] = &["CAN", "PRM"];

const OWN_ADDRESS: Claim = Claim::Address { address: 0, family: None };
const OVERSAMPLING: Allowed = Fixed(&[0..=5]);
const EXPANDER: &[Parameter] = &[
    needed("adr", Address(&[0x20..=0x27, 0x38..=0x3F])),
    needed("start", Fixed(&[0..=7])),
    needed("width", Width { start: 1, lowest: 0 }),
];
const EXPANDER_PINS: &[Claim] =
    &[Claim::Address { address: 0, family: Some("PCF8574") }, Claim::Pins { address: 0, start: 1, width: 2 }];

const GPIO_LINE: Allowed = Fixed(&[2..=27]);
const GPIO_START: Parameter = needed("start", GPIO_LINE);
const GPIO_WIDTH: Parameter = needed("width", Width { start: 0, lowest: 2 });
const GPIO_LINES: &[Claim] = &[Claim::Lines { start: 0, width: Some(1) }];

const TANK: &str = "Part of OpenPEARL's simulated water tank.";
const EXTRUDER: &str = "Part of OpenPEARL's simulated filament extruder.";
const ANY_NUMBER: &[Parameter] = &[needed("n", Fixed(&[i64::MIN..=i64::MAX]))];
const SENSOR: &[Parameter] = &[needed("n", Fixed(&[0..=1]))];

const fn device(name: &'static str, kind: Kind, summary: &'static str) -> Device {
    let (needs, provides, factory) = (None, None, None);
    Device { name, summary, kind, parameters: &[], needs, provides, repetition: Free, claims: &[], factory }
}

impl Device {
    const fn taking(self, parameters: &'static [Parameter]) -> Self {
        Self { parameters, ..self }
    }

    const fn needing(self, service: Service) -> Self {
        Self { needs: Some(service), ..self }
    }

    const fn providing(self, service: Service) -> Self {
        Self { provides: Some(service), ..self }
    }

    const fn limit(self, repetition: Repetition) -> Self {
        Self { repetition, ..self }
    }

    const fn claiming(self, claims: &'static [Claim]) -> Self {
        Self { claims, ..self }
    }

    const fn made_by(self, factory: &'static str) -> Self {
        Self { factory: Some(factory), ..self }
    }
}

const fn dation(input: bool, output: bool, class: Class) -> Dation {
    Dation { input, output, class, direct: Direct::No, record_limit: None }
}

const fn input(class: Class) -> Kind {
    Kind::Dation(dation(true, false, class))
}

const fn output(class: Class) -> Kind {
    Kind::Dation(dation(false, true, class))
}

const fn both(class: Class) -> Kind {
    Kind::Dation(dation(true, true, class))
}

const fn needed(name: &'static str, allowed: Allowed) -> Parameter {
    Parameter { name, allowed, optional: false }
}

const fn optional(name: &'static str, allowed: Allowed) -> Parameter {
    Parameter { name, allowed, optional: true }
}
