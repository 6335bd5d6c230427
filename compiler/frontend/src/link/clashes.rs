//! SYSTEM elements that cannot both exist (chapter 9).

use super::Interface;
use crate::diagnostics::{Code, ErrorStack};
use crate::source::Span;
use crate::syntax::Standard;
use crate::system::{Element, Parameter};
use rustc_hash::FxHashMap;
use smallpearl_runtime::devices::{Claim, Device, Repetition};

/// An element that provides for others, by its module's place and its own.
type Provider = (usize, Option<usize>);

/// Something that only one element can have.
#[derive(PartialEq, Eq, Hash)]
enum Resource<'a> {
    Device(&'static str, Option<&'a Parameter>),
    Address(Provider, i64),
    Pin(Provider, i64, i64),
    Channel(Provider, i64),
    Line(i64),
}

impl std::fmt::Display for Resource<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Resource::Device(name, None) => write!(f, "`{name}`"),
            Resource::Device(name, Some(_)) => write!(f, "`{name}` with this parameter"),
            Resource::Address(_, address) => write!(f, "the address `'{address:02X}'B4` of this bus"),
            Resource::Pin(_, _, pin) => write!(f, "pin {pin} of this chip"),
            Resource::Channel(_, channel) => write!(f, "channel {channel} of this chip"),
            Resource::Line(line) => write!(f, "GPIO line {line}"),
        }
    }
}

/// What `element` takes, each with the family of devices that may share it.
fn resources<'a>(
    element: &'a Element,
    device: &Device,
    provider: Provider,
) -> Vec<(Resource<'a>, Option<&'static str>)> {
    let number = |index: usize| element.parameters[index].number();
    let downwards = |start: usize, width: i64| (0..width).map(move |step| number(start) - step);
    let mut all = match device.repetition {
        Repetition::Free => Vec::new(),
        Repetition::Once => vec![(Resource::Device(device.name, element.parameters.first()), None)],
        Repetition::AtMostOne => vec![(Resource::Device(device.name, None), None)],
    };
    for claim in device.claims {
        match *claim {
            Claim::Address { address, family } => {
                all.push((Resource::Address(provider, number(address)), family))
            }
            Claim::Channel { channel } => all.push((Resource::Channel(provider, number(channel)), None)),
            Claim::Pins { address, start, width } => {
                all.extend(
                    downwards(start, number(width))
                        .map(|pin| (Resource::Pin(provider, number(address), pin), None)),
                );
            }
            Claim::Lines { start, width } => {
                all.extend(downwards(start, width.map_or(1, number)).map(|line| (Resource::Line(line), None)))
            }
        }
    }
    all
}

pub fn check(errors: &mut ErrorStack, modules: &[Interface], standard: Standard) {
    let mut owners: FxHashMap<Resource, (Span, Option<&str>)> = FxHashMap::default();
    for (place, module) in modules.iter().enumerate() {
        let mut elements: Vec<&Element> = module.system.elements.iter().collect();
        elements.sort_by_key(|element| element.span);
        for element in elements {
            let Some(device) = element.device() else { continue };
            for (resource, family) in resources(element, device, (place, element.provider)) {
                match owners.get(&resource) {
                    Some((_, shared_by)) if family.is_some() && family == *shared_by => {}
                    Some((earlier, _)) => {
                        errors
                            .error(Code::DeviceClash, element.span, format!("{resource} is used twice"))
                            .note(*earlier, "first used here");
                        break;
                    }
                    None => _ = owners.insert(resource, (element.span, family)),
                }
            }
        }
    }
    let mut firsts = modules.iter().filter_map(|module| module.system.elements.first());
    if let (Standard::Pearl90, Some(first), Some(second)) = (standard, firsts.next(), firsts.next()) {
        errors
            .error(Code::NotPearl90, second.span, "in PEARL90, a program has one SYSTEM part only")
            .note(first.span, "the other one is here");
    }
}
