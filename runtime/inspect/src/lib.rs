//! Shows values as Node's `console.log` and `util.inspect` do. Only [`extras`] may run the program,
//! which may change anything, so a value that is needed after another has been shown holds a count.
#![no_std]

extern crate alloc;

mod contents;
mod extras;
mod label;
pub mod layout;
pub mod quote;
mod received;
pub mod survey;
mod width;

use alloc::rc::Rc;
use alloc::vec::Vec;

use morph_abi::attribute;
use morph_core::error::{self, Piece};
use morph_core::object::{self, Property, proxy};
use morph_core::{Builder, Global, Owned, Result, Str, Units, Value, program, symbol};

use extras::Extras;
use label::Identity;
use layout::{Frame, MAX_UNGROUPED};
use survey::Category;

/// Every C symbol of this crate, flat.
pub mod exports {
    pub use crate::extras::{
        morph_inspect_calling, morph_inspect_converts_itself, morph_inspect_kind,
        morph_inspect_names, morph_inspect_with,
    };
    pub use crate::received::morph_inspect_received;
    pub use crate::{morph_inspect, morph_text_width};
}

/// Gives the text of a date's time.
type DateText = fn(f64) -> Builder;

/// The first date sets it, so other programs link no calendar.
pub static DATE_TEXT: Global<Option<DateText>> = Global::new(None);

/// Gives the entries of an object whose state is private: each a value, and the text before it.
type Presenter = fn(Value) -> Vec<(Builder, Owned)>;

/// The first such object sets it.
pub static PRESENTER: Global<Option<Presenter>> = Global::new(None);

/// What decides a text's colour.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Number,
    Boolean,
    Text,
    Special,
    Undefined,
    Null,
    Date,
    RegExp,
}

impl Style {
    fn of(primitive: Value) -> Self {
        match primitive {
            Value::UNDEFINED => Self::Undefined,
            Value::NULL => Self::Null,
            Value::TRUE | Value::FALSE => Self::Boolean,
            _ if primitive.is_string() || primitive.is_symbol() => Self::Text,
            _ => Self::Number,
        }
    }
}

pub struct Inspector {
    max_depth: i32,
    max_items: usize,
    max_string: usize,
    line_width: usize,
    /// An object fits on one line only with fewer than this many levels opened below it.
    levels_on_line: i32,
    /// Whether brackets share their lines with entries.
    is_tight: bool,
    shows_hidden: bool,
    /// Whether a `Buffer` looks other than a typed array.
    shows_buffers: bool,
    extras: Option<Rc<dyn Extras>>,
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
            max_string: 10_000,
            line_width: 80,
            levels_on_line: 3,
            is_tight: false,
            shows_hidden: false,
            shows_buffers: true,
            extras: None,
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

    fn paint(&self, text: Builder, style: Style) -> Builder {
        match &self.extras {
            Some(extras) => extras.paint(text, style),
            None => text,
        }
    }

    /// `measure` of the text without its colours.
    fn measure(&self, text: &Builder, measure: fn(Units<'_>) -> usize) -> usize {
        match &self.extras {
            Some(extras) => measure(extras.visible(text.units()).units()),
            None => measure(text.units()),
        }
    }

    fn key_text(&self, Listed { key, is_enumerable }: Listed) -> Builder {
        let mut text = Builder::new();
        match key.as_string() {
            None => {
                let mut plain = Builder::new();
                symbol::write(key, &mut plain);
                quote::push_escaped(plain.units(), b'\'', &mut text);
                text = self.paint(text, Style::Text);
            }
            Some(name) if name.is("__proto__") => text.push_str("['__proto__']"),
            Some(name) if quote::is_plain_key(name.units()) => text.push_string(name),
            Some(name) => text = self.quoted(name.units()),
        }
        if is_enumerable { text } else { join(&[&"[", &text.units(), &"]"]) }
    }

    /// It fails if the stack is full, or the program's code throws.
    pub fn show(&mut self, value: Value) -> Result<Builder> {
        let mut text = Builder::new();
        if let Some(string) = value.as_string() {
            return Ok(self.show_string(string.units()));
        } else if !value.is_object() {
            push_primitive(value, &mut text);
            return Ok(self.paint(text, Style::of(value)));
        }
        program::check_stack()?;
        let _held = value.owned();
        if let Some(extras) = self.extras.clone()
            && let Some(text) = extras.show_instead(self, value)?
        {
            return Ok(text);
        } else if proxy::is_proxy(value) {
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
            return Ok(self.paint(text, Style::Special));
        } else {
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
        // It keeps the keys alive.
        let mut all_keys = Vec::new();
        let mut keys = self.listed_keys(value, category, &mut all_keys);
        if let Category::TypedArray(view) = category
            && self.shows_buffers
            && survey::is_buffer(value)
        {
            return self.show_buffer(view, &keys);
        }
        let mut frame = self.frame(&identity, &mut keys);
        let presented = match (PRESENTER.get(), category) {
            (Some(present), Category::Ordinary) => present(value),
            _ => Vec::new(),
        };
        if keys.is_empty() && presented.is_empty() && contents::is_empty(category) {
            if frame.label.is_empty() {
                frame.opening.push_byte(frame.closing);
                return Ok(frame.opening);
            }
            return Ok(match category {
                Category::Function => self.paint(frame.label, Style::Special),
                Category::Date(_) => self.paint(frame.label, Style::Date),
                Category::RegExp => self.paint(frame.label, Style::RegExp),
                Category::Boxed(primitive) => self.paint(frame.label, Style::of(primitive)),
                _ => frame.label,
            });
        }
        let depth = self.open.len() as i32;
        if depth > self.max_depth {
            return Ok(if matches!(category, Category::RegExp) {
                self.paint(frame.label, Style::RegExp)
            } else {
                self.paint(identity.abbreviation(), Style::Special)
            });
        }

        self.open.push(value);
        self.latest_opened_depth = depth;
        let mut entries = self.contents(value, category)?;
        for (mut entry, held) in presented {
            entry.push_units(self.show_inner(*held)?.units());
            entries.push(entry);
        }
        let is_list = matches!(category, Category::Array(_) | Category::TypedArray(_));
        let unordered = if is_list { entries.len() } else { 0 };
        for key in keys {
            self.push_property(value, key, &mut entries)?;
        }
        self.open.pop();
        if let Some(extras) = &self.extras {
            extras.sort(&mut entries[unordered..])?;
        }

        if let Some(number) = self.reference_number(value) {
            let mark = self.paint(join(&[&"<ref *", &number, &">"]), Style::Special);
            let gap = if frame.label.is_empty() { "" } else { " " };
            frame.label = join(&[&mark.units(), &gap, &frame.label.units()]);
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
                let keys = object::named_keys(value);
                all_keys.extend(keys.iter().map(|(key, _)| key.owned()));
                keys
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
                if let Some(extras) = self.extras.clone().filter(|_| getter.is_function())
                    && let Some(text) =
                        extras.show_getter(self, holder, *getter.owned(), setter.is_function())?
                {
                    return Ok(Some(text));
                }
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
        Ok(Some(self.paint(join(&[&word]), Style::Special)))
    }

    fn push_property(
        &mut self,
        holder: Value,
        listed: Listed,
        entries: &mut Vec<Builder>,
    ) -> Result<()> {
        let step = usize::from(self.is_tight);
        self.indent += step;
        let shown = self.show_member(holder, listed.key);
        self.indent -= step;
        if let Some(shown) = shown? {
            let mut entry = self.key_text(listed);
            if self.is_tight && self.measure(&shown, width::display_width) > self.line_width {
                entry.push_str(":\n");
                layout::push_spaces(self.indent + 3, &mut entry);
            } else {
                entry.push_str(": ");
            }
            entry.push_units(shown.units());
            entries.push(entry);
        }
        Ok(())
    }

    fn arrange(&self, frame: Frame, mut entries: Vec<Builder>, category: Category) -> Builder {
        if let Some(extras) = self.extras.as_ref().filter(|_| self.is_tight) {
            return extras.enclose_tightly(self, frame, &entries);
        }
        if let Category::Array(list) | Category::TypedArray(list) = category
            && entries.len() > MAX_UNGROUPED
        {
            let are_numbers = (0..entries.len()).all(|index| {
                let element = object::peek(list.value(), Value::number(index as f64));
                element.is_number() || element.is_bigint()
            });
            // The entry that counts the items left out keeps a line of its own.
            let count = entries.len() - usize::from(entries.len() > self.max_items);
            if let Some(mut rows) = self.in_columns(&entries, count, are_numbers) {
                rows.extend(entries.drain(count..));
                return frame.enclose(&rows, Some(self.indent));
            }
        }
        let is_one_line = self.fits_line(&frame, &entries, self.indent);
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
