//! Variables at file scope, named constants, and the tables that the runtime reads.

use morph_abi::StringCell;
use morph_mir::{Class, Content, DataId, DataItem, Stored, Symbol};

use crate::file::Piece;
use crate::text::{Writer, string_literal};
use crate::types::Ty;
use crate::unit::{Entity, Scope, Unit};

const WORD_SIZE: usize = 8;

/// The type of a variable at file scope.
pub fn variable_type(stored: Stored, class: Class) -> Ty {
    if class == Class::Small { Ty::Int32 } else { Ty::of_slot(stored, class) }
}

/// A finite number as a literal, and that literal's type.
pub fn number_literal(number: f64) -> (String, Ty) {
    let is_integer = (number as i64 as f64).to_bits() == number.to_bits();
    match number.abs() {
        size if is_integer && size <= f64::from(i32::MAX) => (format!("{number}"), Ty::Int32),
        _ => (format!("{number:?}"), Ty::Double),
    }
}

pub fn constant(unit: &Unit, index: usize) -> String {
    let (text, ty) = number_literal(unit.module.description.constants[index].1);
    let ty = if ty == Ty::Int32 { "int32_t" } else { "double" };
    format!("constexpr {ty} {} = {text};\n", unit.name(Entity::Constant(index)))
}

/// The literal that is the cell at this address, if there is one.
pub fn text_at(unit: &Unit, id: DataId, offset: u32) -> Option<String> {
    let unit_string = [(offset as usize / size_of::<StringCell>()) as u16];
    let units =
        if id == unit.module.support.unit_strings { &unit_string } else { unit.literal(id)? };
    Some(string_literal(units) + "_s")
}

/// A constant expression for an address in static memory.
pub fn address(scope: &Scope, symbol: Symbol) -> String {
    match symbol {
        Symbol::Function(function) => {
            format!("morph::entry<{}>", scope.name(Entity::Function(function)))
        }
        Symbol::Data(id, offset) => text_at(scope.unit, id, offset).unwrap_or_else(|| {
            let name = scope.name(Entity::Data(id));
            if offset == 0 { name } else { format!("&{name}[{}]", offset as usize / WORD_SIZE) }
        }),
    }
}

fn word_count(items: &[DataItem]) -> usize {
    let size = |item: &DataItem| match item {
        DataItem::Bytes(bytes) => bytes.len(),
        DataItem::Zeros(count) => *count as usize,
        DataItem::Address(_) => WORD_SIZE,
    };
    items.iter().map(size).sum::<usize>().div_ceil(WORD_SIZE).max(1)
}

fn words(scope: &Scope, items: &[DataItem]) -> Vec<String> {
    fn flush(bytes: &mut Vec<u8>, words: &mut Vec<String>) {
        for chunk in std::mem::take(bytes).chunks(WORD_SIZE) {
            let bits = chunk.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            words.push(if bits < 10 { format!("{bits}u") } else { format!("{bits:#x}u") });
        }
    }
    let (mut bytes, mut words) = (Vec::new(), Vec::new());
    for item in items {
        match item {
            DataItem::Bytes(more) => bytes.extend(more),
            DataItem::Zeros(count) => bytes.resize(bytes.len() + *count as usize, 0),
            DataItem::Address(symbol) => {
                flush(&mut bytes, &mut words);
                words.push(address(scope, *symbol));
            }
        }
    }
    flush(&mut bytes, &mut words);
    while words.pop_if(|word| word == "0u").is_some() {}
    words
}

fn heading(unit: &Unit, id: DataId) -> String {
    let count = word_count(unit.module.data[id].items.as_deref().unwrap_or_default());
    format!("{}[{count}]", unit.name(Entity::Data(id)))
}

/// Declares tables ahead of their definitions.
pub fn declarations(unit: &Unit, tables: &[DataId]) -> String {
    let mut out = Writer::new(unit.indent);
    if !tables.is_empty() {
        let headings: Vec<String> = tables.iter().map(|&id| heading(unit, id)).collect();
        out.line(&format!("extern morph::Word {};", headings.join(", ")));
    }
    out.finish()
}

pub fn definition(unit: &Unit, id: DataId) -> Piece {
    let (data, entity) = (&unit.module.data[id], Entity::Data(id));
    let scope = Scope::new(unit, unit.space(entity), None);
    let mut out = Writer::new(unit.indent);
    if let Content::Variable { stored, class } = data.content {
        let (ty, name) = (variable_type(stored, class), unit.name(entity));
        let ty = match ty {
            Ty::Owned(cell) => {
                format!("morph::Static<{}>", cell.map_or(String::new(), |it| scope.cell_type(it)))
            }
            scalar => scope.spell(scalar),
        };
        out.line(&format!("static {ty} {name};"));
    } else {
        let words = words(&scope, data.items.as_deref().unwrap_or_default());
        out.line(&format!(
            "constinit morph::Word {} = {{{}}};",
            heading(unit, id),
            words.join(", ")
        ));
    }
    Piece { text: out.finish(), needs: scope.needs.take() }
}
