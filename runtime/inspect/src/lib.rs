//! Shows values as Node's `console.log` does. It runs none of the program, so nothing that it looks
//! at changes or is freed while it works, and it holds no counts.
#![no_std]

extern crate alloc;

mod contents;
mod label;
pub mod layout;
pub mod quote;
mod received;
pub mod survey;
mod width;

use alloc::vec::Vec;

use morph_abi::attribute;
use morph_core::error::{self, Piece};
use morph_core::object::{self, Property, proxy};
use morph_core::{Builder, Global, Owned, Result, Str, Units, Value, program, symbol};

use label::Identity;
use layout::{Frame, MAX_UNGROUPED};
pub use received::morph_inspect_received;
use survey::Category;

/// An object fits on one line only with fewer than this many levels opened below it.
const MAX_LEVELS_ON_LINE: i32 = 3;

/// Gives the text of a date's time.
type DateText = fn(f64) -> Builder;

/// The first date sets it, so other programs link no calendar.
pub static DATE_TEXT: Global<Option<DateText>> = Global::new(None);

pub struct Inspector {
    max_depth: i32,
    max_items: usize,
    shows_hidden: bool,
    /// Whether an outermost error goes without the brackets that mark a stack with no frames.
    is_report: bool,
    /// The objects whose entries are being shown, outermost first.
    open: Vec<Value>,
    /// The objects that were met inside themselves. Their positions number the references.
    circular: Vec<Value>,
    indent: usize,
    latest_opened_depth: i32,
}

/// An own property that is to be shown.
#[derive(Clone, Copy)]
struct Listed {
    key: Value,
    is_enumerable: bool,
}

fn join(pieces: &[&dyn Piece]) -> Builder {
    let mut text = Builder::new();
    push_all(pieces, &mut text);
    text
}

fn push_all(pieces: &[&dyn Piece], text: &mut Builder) {
    pieces.iter().for_each(|piece| piece.write(text));
}

fn find(text: Units<'_>, part: Units<'_>) -> Option<usize> {
    (0..=text.len().checked_sub(part.len())?)
        .find(|&start| text.slice(start, start + part.len()) == part)
}

fn contains(text: Units<'_>, part: Units<'_>) -> bool {
    find(text, part).is_some()
}

fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

fn push_more(count: usize, noun: &str, text: &mut Builder) {
    push_all(&[&"... ", &(count as f64), &" more ", &noun, &plural(count)], text);
}

pub fn push_number(number: f64, text: &mut Builder) {
    if number == 0.0 && number.is_sign_negative() {
        text.push_str("-0")
    } else {
        text.push_number(number)
    }
}

/// A string goes in as it is.
pub fn push_primitive(value: Value, text: &mut Builder) {
    match value.as_number() {
        Some(number) => push_number(number, text),
        None => value.write(text),
    }
    if value.is_bigint() {
        text.push_byte(b'n');
    }
}

fn push_key(Listed { key, is_enumerable }: Listed, text: &mut Builder) {
    text.push_str(if is_enumerable { "" } else { "[" });
    match key.as_string() {
        None => {
            let mut plain = Builder::new();
            symbol::write(key, &mut plain);
            quote::push_escaped(plain.units(), b'\'', text);
        }
        Some(name) if name.is("__proto__") => text.push_str("['__proto__']"),
        Some(name) if quote::is_plain_key(name.units()) => text.push_string(name),
        Some(name) => quote::push_quoted(name.units(), text),
    }
    text.push_str(if is_enumerable { "" } else { "]" });
}

impl Default for Inspector {
    fn default() -> Self {
        Self::with_depth(2)
    }
}

impl Inspector {
    pub fn with_depth(max_depth: i32) -> Self {
        Self {
            max_depth,
            max_items: 100,
            shows_hidden: false,
            is_report: false,
            open: Vec::new(),
            circular: Vec::new(),
            indent: 0,
            latest_opened_depth: 0,
        }
    }

    pub fn with_hidden(max_depth: i32) -> Self {
        Self { shows_hidden: true, ..Self::with_depth(max_depth) }
    }

    pub fn for_uncaught() -> Self {
        Self { is_report: true, ..Self::with_depth(5) }
    }

    /// It fails only if the stack is full.
    pub fn show(&mut self, value: Value) -> Result<Builder> {
        let mut text = Builder::new();
        if let Some(string) = value.as_string() {
            quote::push_string(string.units(), self.indent, &mut text);
        } else if !value.is_object() {
            push_primitive(value, &mut text);
        } else if proxy::is_proxy(value) {
            program::check_stack()?;
            match proxy::target(value) {
                Value::NULL => text.push_str("<Revoked Proxy>"),
                target => push_all(&[&"Proxy(", &self.show(target)?.units(), &")"], &mut text),
            }
        } else if self.open.contains(&value) {
            if !self.circular.contains(&value) {
                self.circular.push(value);
            }
            push_all(
                &[&"[Circular *", &self.reference_number(value).unwrap_or_default(), &"]"],
                &mut text,
            );
        } else {
            program::check_stack()?;
            return self.show_object(value);
        }
        Ok(text)
    }

    /// For a value among the entries of another.
    fn show_inner(&mut self, value: Value) -> Result<Builder> {
        self.indent += 2;
        let text = self.show(value);
        self.indent -= 2;
        text
    }

    fn reference_number(&self, value: Value) -> Option<f64> {
        self.circular.iter().position(|&known| known == value).map(|index| (index + 1) as f64)
    }

    fn show_object(&mut self, value: Value) -> Result<Builder> {
        let category = Category::of(value);
        let identity = Identity::of(value, category)?;
        // It keeps the keys alive that are made from indices.
        let mut all_keys = Vec::new();
        let mut keys = self.listed_keys(value, category, &mut all_keys);
        if let Category::TypedArray(view) = category
            && survey::is_buffer(value)
        {
            return self.show_buffer(view, &keys);
        }
        let mut frame = self.frame(&identity, &mut keys);
        if keys.is_empty() && contents::is_empty(category) {
            if !frame.label.is_empty() {
                return Ok(frame.label);
            }
            frame.opening.push_byte(frame.closing);
            return Ok(frame.opening);
        }
        let depth = self.open.len() as i32;
        if depth > self.max_depth {
            return Ok(if matches!(category, Category::RegExp) {
                frame.label
            } else {
                identity.abbreviation()
            });
        }

        self.open.push(value);
        self.latest_opened_depth = depth;
        let mut entries = self.contents(value, category)?;
        for key in keys {
            self.push_property(value, key, &mut entries)?;
        }
        self.open.pop();

        if let Some(number) = self.reference_number(value) {
            let gap = if frame.label.is_empty() { "" } else { " " };
            frame.label = join(&[&"<ref *", &number, &">", &gap, &frame.label.units()]);
        }
        Ok(self.arrange(frame, entries, category))
    }

    fn listed_keys(
        &self,
        value: Value,
        category: Category,
        all_keys: &mut Vec<Owned>,
    ) -> Vec<Listed> {
        let keys = match category {
            Category::Array(_) | Category::TypedArray(_) | Category::Boxed(_) => {
                object::named_keys(value)
            }
            _ => {
                *all_keys = object::own_keys(value);
                all_keys
                    .iter()
                    .map(|key| (**key, object::own_attributes(value, **key).unwrap_or(0)))
                    .collect()
            }
        };
        let listed = keys
            .iter()
            .map(|&(key, own)| Listed { key, is_enumerable: own & attribute::ENUMERABLE != 0 });
        listed.filter(|listed| listed.is_enumerable || self.shows_hidden).collect()
    }

    /// `None` for a member that is absent or was not linked.
    fn show_member(&mut self, holder: Value, key: Value) -> Result<Option<Builder>> {
        let word = match object::own_property(holder, key) {
            Ok(Some(Property::Data { value, .. })) => return self.show_inner(*value).map(Some),
            Ok(Some(Property::Accessor { getter, setter, .. })) => {
                match (getter.is_undefined(), setter.is_undefined()) {
                    (false, false) => "[Getter/Setter]",
                    (false, true) => "[Getter]",
                    (true, false) => "[Setter]",
                    (true, true) => "undefined",
                }
            }
            Ok(None) | Err(_) => {
                error::catch();
                return Ok(None);
            }
        };
        Ok(Some(join(&[&word])))
    }

    fn push_property(
        &mut self,
        holder: Value,
        listed: Listed,
        entries: &mut Vec<Builder>,
    ) -> Result<()> {
        if let Some(shown) = self.show_member(holder, listed.key)? {
            let mut entry = Builder::new();
            push_key(listed, &mut entry);
            push_all(&[&": ", &shown.units()], &mut entry);
            entries.push(entry);
        }
        Ok(())
    }

    fn arrange(&self, frame: Frame, mut entries: Vec<Builder>, category: Category) -> Builder {
        if let Category::Array(list) | Category::TypedArray(list) = category
            && entries.len() > MAX_UNGROUPED
        {
            let are_numbers = (0..entries.len()).all(|index| {
                let element = object::peek(list.value(), Value::number(index as f64));
                element.is_number() || element.is_bigint()
            });
            // The entry that counts the items left out keeps a line of its own.
            let count = entries.len() - usize::from(entries.len() > self.max_items);
            if let Some(mut rows) = layout::in_columns(&entries, count, self.indent, are_numbers) {
                rows.extend(entries.drain(count..));
                return frame.enclose(&rows, Some(self.indent));
            }
        }
        let levels_below = self.latest_opened_depth - self.open.len() as i32;
        let is_one_line =
            levels_below < MAX_LEVELS_ON_LINE && frame.fits_line(&entries, self.indent);
        frame.enclose(&entries, (!is_one_line).then_some(self.indent))
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_inspect(value: Value, max_depth: f64, max_items: f64) -> Owned {
    let mut inspector =
        Inspector { max_items: max_items as usize, ..Inspector::with_depth(max_depth as i32) };
    inspector.show(value).and_then(|text| text.finish()).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_text_width(text: Str) -> i32 {
    width::display_width(text.units()) as i32
}
