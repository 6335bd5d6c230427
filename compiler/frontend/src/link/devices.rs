//! Specifications and user dations suit the devices behind them (9.1).

use super::interface::{Global, GlobalType, Interface, UserDation};
use crate::diagnostics::{Code, ErrorStack};
use crate::syntax::ast::Direction;
use crate::system::Element;
use crate::types::{Class, DationType, Extent, Type, Types};
use smallpearl_runtime::devices::{self, Dation, Direct, Kind, Transfer};

/// The dation type that says all that `device` can do, with element types as `spell` gives them.
fn offered(device: &Dation, element: &Element, spell: fn(&Types, &Type) -> String) -> DationType<String> {
    let typed = |ty: Type| Class::Typed(spell(&Types::default(), &ty));
    let class = match device.class {
        devices::Class::Alphic => Class::Alphic,
        devices::Class::All | devices::Class::Basic(Transfer::All) => Class::All,
        devices::Class::Basic(Transfer::Fixed(precision)) => typed(Type::Fixed(precision)),
        devices::Class::Basic(Transfer::Float(precision)) => typed(Type::Float(precision)),
        devices::Class::Basic(Transfer::Bit(length)) => typed(Type::Bit(length)),
        devices::Class::Basic(Transfer::BitOfParameter(index)) => {
            typed(Type::Bit(element.parameters[index].number() as u8))
        }
    };
    let direction = match (device.input, device.output) {
        (true, true) => Direction::InOut,
        (true, false) => Direction::In,
        (false, _) => Direction::Out,
    };
    let is_basic = matches!(device.class, devices::Class::Basic(_));
    DationType {
        direction,
        is_system: true,
        is_basic,
        class,
        extents: Vec::new(),
        has_tfu: false,
        access: None,
    }
}

fn suits(claimed: &DationType<String>, device: &Dation, element: &Element) -> bool {
    let offered = offered(device, element, Types::key);
    let class_suits = match offered.class {
        Class::All => claimed.is_basic || !offered.is_basic,
        class => claimed.class == class && claimed.is_basic == offered.is_basic,
    };
    claimed.is_system
        && class_suits
        && (offered.direction == Direction::InOut || offered.direction == claimed.direction)
        && (device.direct != Direct::No || claimed.access.is_none_or(|access| !access.is_direct))
}

pub fn check_specification(errors: &mut ErrorStack, import: &Global, element: &Element) {
    let Some(system_name) = &element.system_name else { return };
    let suitable = match (element.device().map(|device| &device.kind), &import.ty) {
        (_, GlobalType::Unknown)
        | (None, GlobalType::Signal)
        | (Some(Kind::Interrupt), GlobalType::Interrupt) => return,
        (Some(Kind::Dation(device)), GlobalType::Dation(claimed)) if suits(claimed, device, element) => {
            return;
        }
        (Some(Kind::Dation(device)), _) => Some(offered(device, element, Types::show).to_string()),
        (Some(Kind::Interrupt), _) => Some("INTERRUPT".to_owned()),
        (None, _) => Some("SIGNAL".to_owned()),
        (Some(Kind::Connection | Kind::Configuration), _) => None,
    };
    let name = &import.name;
    errors
        .error(
            Code::SpecificationMismatch,
            import.span,
            format!("`{name}` is specified as `{}`, which does not suit `{system_name}`", import.shown),
        )
        .note(element.span, "defined here")
        .help(match suitable {
            Some(ty) => format!("write `SPC {name} {ty};`"),
            None => "it serves only as a provider, after `---`".to_owned(),
        });
}

pub fn check_user_dation(errors: &mut ErrorStack, dation: &UserDation, element: &Element) {
    let Some((system_name, Kind::Dation(device))) =
        element.device().map(|device| (device.name, &device.kind))
    else {
        return;
    };
    let fits = |limit| {
        dation.ty.has_tfu
            && matches!(dation.ty.extents.last(), Some(Extent::Given(columns)) if *columns <= limit)
    };
    let fault = match device.record_limit {
        _ if device.direct != Direct::Yes
            && dation.ty.access.is_some_and(|it| it.is_direct || it.is_cyclic) =>
        {
            format!("`{system_name}` cannot be `DIRECT` or `CYCLIC`")
        }
        Some(limit) if !fits(limit) => format!(
            "`{system_name}` needs `TFU` and {limit} columns at most, as in `DIM(*,{limit}) TFU FORWARD NOSTREAM`"
        ),
        _ => return,
    };
    errors.error(
        Code::UnsuitableDevice,
        dation.span,
        format!("the dation `{}` does not suit its device: {fault}", dation.name),
    );
}

/// The simulated plants of 9.5 can be checked, but not built.
pub fn check_available(errors: &mut ErrorStack, modules: &[Interface]) {
    for element in modules.iter().flat_map(|module| &module.system.elements) {
        if let Some(device) = element.device().filter(|device| device.factory.is_none()) {
            errors.error(
                Code::UnavailableDevice,
                element.span,
                format!("`{}` belongs to a simulated plant that is not available", device.name),
            );
        }
    }
}
