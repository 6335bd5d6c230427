//! Signature help.

use super::cursor::{Cursor, open_list};
use super::snapshot::Snapshot;
use frontend::source::Span;
use frontend::types::Type;
use lsp_types::{ParameterInformation, ParameterLabel, SignatureHelp, SignatureInformation};
use smallpearl_runtime::devices;

/// The parameters of the innermost procedure or device whose arguments are being typed.
pub fn help(snapshot: &Snapshot, cursor: Span) -> Option<SignatureHelp> {
    let cursor = Cursor::new(snapshot, cursor);
    let mut tokens = &cursor.before[..];
    loop {
        let (at, commas) = open_list(tokens)?;
        tokens = &tokens[..at];
        let name = tokens.last()?.text(&snapshot.sources);
        let (parameters, result): (Vec<String>, _) = if cursor.is_in_system_part() {
            (devices::find(&name)?.parameters.iter().map(|it| it.name.to_owned()).collect(), None)
        } else if let Some(Type::Proc(procedure)) = cursor.type_of(tokens) {
            let types = &cursor.unit?.attributes.types;
            let result = procedure.result.as_ref().map(|it| format!(" RETURNS({})", types.show(it)));
            (procedure.parameters.iter().map(|it| types.show_parameter(it)).collect(), result)
        } else {
            continue;
        };
        let label = format!("{name}({}){}", parameters.join(", "), result.unwrap_or_default());
        // Two parameters may read alike, so they are given by their places in the label.
        let places = parameters.iter().scan(name.len() as u32 + 1, |start, text| {
            let place = [*start, *start + text.len() as u32];
            *start = place[1] + 2;
            Some(ParameterInformation { label: ParameterLabel::LabelOffsets(place), documentation: None })
        });
        let signature = SignatureInformation {
            label,
            documentation: None,
            parameters: Some(places.collect()),
            active_parameter: None,
        };
        return Some(SignatureHelp {
            signatures: vec![signature],
            active_signature: Some(0),
            active_parameter: Some(commas as u32),
        });
    }
}
