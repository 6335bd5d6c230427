//! The input and output statements (chapter 8). Each is one call, made after all its operands are evaluated.

use super::Generator;
use super::code::{Code, Effect, Form};
use super::strings::as_text;
use frontend::syntax::ast::{
    EntryKind, Expr, ExprKind, OpenArgument, OpenClose, Transfer, TransferOperation,
};
use frontend::types::{Class, Type};

impl Generator<'_> {
    pub(super) fn open_or_close(&mut self, it: &OpenClose) -> Code {
        let mut operands = vec![self.place(&it.dation)];
        let (mut modes, mut name, mut status) = (Vec::new(), None, None);
        for argument in &it.arguments {
            match argument {
                OpenArgument::Mode(mode) => modes.push(format!("rt::by::{mode:?}")),
                OpenArgument::Idf(text) => {
                    modes.push("rt::by::Idf".to_owned());
                    name = Some(operands.len());
                    let text = self.text(text);
                    operands.push(self.pin(text));
                }
                OpenArgument::Rst(variable) => {
                    status = Some(operands.len());
                    operands.push(self.address_of(variable));
                }
            }
        }
        let modes = if modes.is_empty() { "0".to_owned() } else { modes.join(" | ") };
        self.combine_all(operands, Effect::Calls, |all| {
            let (dation, status) = (&all[0], status.map_or("nullptr", |place| &all[place].text));
            match name.map(|place| &all[place]) {
                _ if !it.is_open => format!("rt::close({dation}, {modes}, {status}, HERE)"),
                Some(name) => {
                    format!("rt::open({dation}, {modes}, {name}.data, {name}.length, {status}, HERE)")
                }
                None => format!("rt::open({dation}, {modes}, nullptr, 0, {status}, HERE)"),
            }
        })
    }

    pub(super) fn transfer(&mut self, transfer: &Transfer) -> Code {
        use TransferOperation::*;
        let Transfer { operation, items, partner, entries } = transfer;
        let element = match self.cx.ty(partner) {
            Type::Dation(dation) if let Class::Typed(element) = &dation.class => Some(element),
            _ => None,
        };
        if let (Write | Read, [item], []) = (operation, items.as_slice(), entries.as_slice())
            && let Some(code) = self.plain_transfer(item, partner, operation.is_input(), element)
        {
            return code;
        }
        let rows = items.iter().map(|item| self.item(item, *operation, element)).collect();
        let function = match operation {
            ConvertTo => "rt::convertTo".to_owned(),
            ConvertFrom => "rt::convertFrom".to_owned(),
            _ => format!("rt::{}", operation.to_string().to_lowercase()),
        };
        let partner = match operation {
            ConvertTo => as_text(self.target_string(partner)),
            ConvertFrom => self.text(partner),
            _ => self.place(partner),
        };
        if let Send | Take = operation {
            let status = self.status(entries.iter().find_map(|entry| match &entry.kind {
                EntryKind::Position(_, operands) => operands.first(),
                _ => None,
            }));
            let table = self.item_table(transfer, rows, partner.total_effect().max(status.total_effect()));
            return self.combine_all(vec![table, partner, status], Effect::Calls, |it| {
                format!("{function}({:#}, {}, {:#}, HERE)", it[1], it[0], it[2])
            });
        }
        let (list, length) = self.entries(entries);
        let table = self.item_table(transfer, rows, partner.total_effect().max(list.total_effect()));
        self.combine_all(vec![table, partner, list], Effect::Calls, |it| {
            format!("{function}({:#}, {}, {}, {}, {length}, HERE)", it[1], it[0], items.len(), it[2])
        })
    }

    /// The table of the items' `rows`, after which something with the effect `behind` is evaluated. An output item
    /// that is only an address is copied if a later call could change it.
    fn item_table(&mut self, transfer: &Transfer, rows: Vec<Code>, behind: Effect) -> Code {
        let (mut kept, mut later) = (Vec::with_capacity(rows.len()), behind);
        for (item, row) in transfer.items.iter().zip(rows).rev() {
            let is_array =
                matches!(item.kind, ExprKind::Slice { .. }) || matches!(self.cx.ty(item), Type::Array(_));
            let is_at_risk = is_array && later == Effect::Calls && !transfer.operation.is_input();
            later = later.max(row.total_effect());
            kept.push(match row.form {
                Form::Text if behind == Effect::Calls => self.snapshot(row),
                _ if is_at_risk => {
                    let row = row.map(Effect::Reads, |it| format!("{it:#}"));
                    self.bind("const rt::ItemCopy", row).part(Form::Value, |it| format!("{it}.item"))
                }
                _ => row,
            });
        }
        kept.reverse();
        self.table("const rt::Item", kept)
    }

    /// WRITE or READ of one number whose bytes need no attention.
    fn plain_transfer(
        &mut self,
        item: &Expr,
        dation: &Expr,
        is_input: bool,
        element: Option<&Type>,
    ) -> Option<Code> {
        let ty = self.sent_type(item, element);
        let (function, address) = match ty {
            _ if !self.cx.ty(item).is_simple() => return None,
            Type::Fixed(7 | 15 | 31 | 63)
            | Type::Float(_)
            | Type::Bit(8 | 16 | 32 | 64)
            | Type::Char(_)
            | Type::Duration
                if is_input =>
            {
                ("rt::readValue", self.address_of(item))
            }
            _ if is_input => return None,
            _ => ("rt::writeValue", self.copy_of(item, &ty)),
        };
        let (dation, size) = (self.place(dation), self.cx.types.size_of(&ty));
        Some(self.combine(address, dation, Effect::Calls, |address, dation| {
            format!("{function}({dation:#}, {address:#}, {size}, HERE)")
        }))
    }
}
