//! The entries that come before an object's properties: elements, a table's items, internal state.

use alloc::vec;
use alloc::vec::Vec;

use morph_collections::exports::{
    morph_table_key_at, morph_table_next, morph_table_size, morph_table_value_at,
};
use morph_core::object::{self, private_slot};
use morph_core::{Array, Builder, Result, Str, Value, literal, typed_array};

use crate::layout::Frame;
use crate::quote::{LOWER_HEX, push_hex};
use crate::survey::{Category, class_name};
use crate::{Inspector, Listed, Style, join, plural, push_more};

/// The serial number from which a table is walked.
const BEFORE_FIRST: f64 = -1.0;
const MAX_BUFFER_BYTES: usize = 50;

/// What is shown of each item of a table.
#[derive(Clone, Copy)]
enum Part {
    Key,
    Value,
    Mapping,
    Pair,
    DoubledKey,
}

pub fn table_size(table: Value) -> usize {
    morph_table_size(table) as usize
}

/// By the classes of `collections/table_iterators.ts`.
fn cursor_part(cursor: Value) -> Part {
    match class_name(cursor) {
        Some(name) if name.is("ValueCursor") => Part::Value,
        Some(name) if name.is("PairCursor") => Part::Pair,
        Some(name) if name.is("DoubledKeyCursor") => Part::DoubledKey,
        _ => Part::Key,
    }
}

pub fn cursor_yields_pairs(cursor: Value) -> bool {
    matches!(cursor_part(cursor), Part::Pair | Part::DoubledKey)
}

pub fn is_empty(category: Category) -> bool {
    match category {
        Category::Array(list) | Category::TypedArray(list) => list.is_empty(),
        Category::Map(table) | Category::Set(table) => table_size(table) == 0,
        Category::TableIterator(_)
        | Category::Weak
        | Category::Promise
        | Category::ArrayBuffer(_)
        | Category::DataView(_) => false,
        Category::Ordinary
        | Category::Arguments
        | Category::Function
        | Category::Error
        | Category::Boxed(_)
        | Category::Date(_)
        | Category::RegExp => true,
    }
}

fn more_items(count: usize) -> Builder {
    let mut text = Builder::new();
    push_more(count, "item", &mut text);
    text
}

impl Inspector {
    pub(super) fn contents(&mut self, value: Value, category: Category) -> Result<Vec<Builder>> {
        match category {
            Category::Array(list) | Category::TypedArray(list) => self.elements(list),
            Category::Map(table) => self.items(table, BEFORE_FIRST, Part::Mapping),
            Category::Set(table) => self.items(table, BEFORE_FIRST, Part::Key),
            Category::TableIterator(cursor) => {
                let table = object::peek(cursor, literal!("table"));
                match object::peek(cursor, literal!("serial")).as_number() {
                    Some(serial) if table.is_cell() => {
                        self.items(table, serial, cursor_part(cursor))
                    }
                    _ => Ok(Vec::new()),
                }
            }
            Category::Weak => Ok(vec![self.paint(join(&[&"<items unknown>"]), Style::Special)]),
            Category::Promise => Ok(vec![self.promise_state(value)?]),
            Category::ArrayBuffer(bytes) if typed_array::is_detached(bytes) => {
                Ok(vec![join(&[&"(detached)"]), join(&[&"[byteLength]: 0"])])
            }
            Category::ArrayBuffer(bytes) => Ok(self.buffer(typed_array::bytes(bytes))),
            Category::DataView(buffer) => self.data_view(value, buffer),
            Category::Ordinary
            | Category::Arguments
            | Category::Function
            | Category::Error
            | Category::Boxed(_)
            | Category::Date(_)
            | Category::RegExp => Ok(Vec::new()),
        }
    }

    fn elements(&mut self, list: Array) -> Result<Vec<Builder>> {
        let sparse =
            if list.is_sparse() { list.present_indices(0, list.len()) } else { Vec::new() };
        let dense = (0..list.dense()).filter(|&index| list.has_dense(index));
        let mut entries = Vec::new();
        let mut next = 0;
        for index in dense.chain(sparse).chain([list.len()]) {
            if index > next && entries.len() < self.max_items {
                let holes = index - next;
                let ending = plural(holes as usize);
                let gap = join(&[&"<", &f64::from(holes), &" empty item", &ending, &">"]);
                entries.push(self.paint(gap, Style::Undefined));
                next = index;
            }
            if index == list.len() || entries.len() == self.max_items {
                break;
            }
            entries.extend(self.show_member(list.value(), Value::number(index.into()))?);
            next = index + 1;
        }
        if next < list.len() {
            entries.push(more_items((list.len() - next) as usize));
        }
        Ok(entries)
    }

    fn items(&mut self, table: Value, after: f64, part: Part) -> Result<Vec<Builder>> {
        let following =
            |&serial: &f64| Some(morph_table_next(table, serial)).filter(|&next| next >= 0.0);
        let mut serials = core::iter::successors(following(&after), following);
        let mut entries = Vec::new();
        for serial in serials.by_ref().take(self.max_items) {
            let key = morph_table_key_at(table, serial);
            let value = || morph_table_value_at(table, serial);
            entries.push(match part {
                Part::Key => self.show_inner(*key)?,
                Part::Value => self.show_inner(*value())?,
                Part::Mapping => join(&[
                    &self.show_inner(*key)?.units(),
                    &" => ",
                    &self.show_inner(*value())?.units(),
                ]),
                Part::Pair => self.pair(*key, *value())?,
                Part::DoubledKey => self.pair(*key, *key)?,
            });
        }
        match serials.count() {
            0 => {}
            left => entries.push(more_items(left)),
        }
        Ok(entries)
    }

    /// Like an array of the two, but it counts as no level of depth.
    fn pair(&mut self, key: Value, value: Value) -> Result<Builder> {
        let entries = [self.show_inner(key)?, self.show_inner(value)?];
        let frame = Frame { label: Builder::new(), opening: join(&[&"["]), closing: b']' };
        let indent = self.indent + 2;
        let is_one_line = self.fits_line(&frame, &entries, indent);
        Ok(frame.enclose(&entries, (!is_one_line).then_some(indent)))
    }

    fn promise_state(&mut self, promise: Value) -> Result<Builder> {
        let slot = |name| private_slot(promise, name).unwrap_or_default();
        Ok(match slot("#state").as_number() {
            Some(1.0) => self.show_inner(slot("#value"))?,
            Some(2.0) => join(&[&"<rejected> ", &self.show_inner(slot("#reason"))?.units()]),
            _ => self.paint(join(&[&"<pending>"]), Style::Special),
        })
    }

    fn data_view(&mut self, view: Value, buffer: Value) -> Result<Vec<Builder>> {
        let slot = |holder, name| private_slot(holder, name).unwrap_or_default();
        let offset = slot(view, "#byteOffset");
        let length = match private_slot(view, "#tracksLength") {
            Some(_) => {
                let end = typed_array::bytes(slot(buffer, "#bytes")).len() as f64;
                Value::number((end - offset.as_number().unwrap_or_default()).max(0.0))
            }
            None => slot(view, "#byteLength"),
        };
        let parts =
            [("[byteLength]: ", length), ("[byteOffset]: ", offset), ("[buffer]: ", buffer)];
        parts
            .into_iter()
            .map(|(label, value)| Ok(join(&[&label, &self.show_inner(value)?.units()])))
            .collect()
    }

    fn buffer(&self, bytes: &[u8]) -> Vec<Builder> {
        let mut text = join(&[&"[Uint8Contents]: <"]);
        push_bytes(bytes, self.max_items, &mut text);
        text.push_byte(b'>');
        vec![text, join(&[&"[byteLength]: ", &(bytes.len() as f64)])]
    }

    /// Node's `Buffer`, which is shown at any depth.
    pub(super) fn show_buffer(&mut self, view: Array, keys: &[Listed]) -> Result<Builder> {
        let class = class_name(view.value()).map_or(Value::UNDEFINED, Str::value);
        let mut text = join(&[&"<", &class, &" "]);
        // SAFETY: a typed array has at least `dense` bytes at `data`, which is never null.
        let bytes = unsafe { core::slice::from_raw_parts(view.data(), view.dense() as usize) };
        push_bytes(bytes, MAX_BUFFER_BYTES, &mut text);
        let mut properties = Vec::new();
        self.open.push(view.value());
        for &key in keys {
            self.push_property(view.value(), key, &mut properties)?;
        }
        self.open.pop();
        for (index, property) in properties.iter().enumerate() {
            text.push_str(if index == 0 && bytes.is_empty() { "" } else { ", " });
            text.push_units(property.units());
        }
        text.push_byte(b'>');
        Ok(text)
    }
}

fn push_bytes(bytes: &[u8], limit: usize, text: &mut Builder) {
    for (index, &byte) in bytes.iter().take(limit).enumerate() {
        text.push_str(if index == 0 { "" } else { " " });
        push_hex(byte.into(), 2, LOWER_HEX, text);
    }
    if bytes.len() > limit {
        text.push_byte(b' ');
        push_more(bytes.len() - limit, "byte", text);
    }
}
