//! What only `util.inspect` asks for. The inspector reaches it through a trait object, so a program
//! that only logs links none of it.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::mem::take;

use morph_abi::{attribute, shape_flag};
use morph_core::object::{self, proxy};
use morph_core::{Builder, Owned, Result, Units, Value, array, convert, error, function};

use crate::layout::{Frame, push_indented, push_spaces};
use crate::survey::{self, Category};
use crate::{Inspector, Style, join, push_all};

/// As `morphs/core/features/console/inspect.ts` sets them.
mod flag {
    pub const HIDDEN: u32 = 1;
    pub const COLORS: u32 = 2;
    pub const CUSTOM: u32 = 4;
    pub const PROXY: u32 = 8;
    pub const SORTED: u32 = 16;
    pub const SEPARATORS: u32 = 32;
    pub const TIGHT: u32 = 64;
    pub const LONE_GETTERS: u32 = 128;
    pub const PAIRED_GETTERS: u32 = 256;
}

pub(crate) trait Extras {
    fn paint(&self, text: Builder, style: Style) -> Builder;
    /// The text as it looks on a terminal.
    fn visible(&self, text: Units<'_>) -> Builder;
    /// `None` leaves the object to the inspector.
    fn show_instead(&self, inspector: &mut Inspector, object: Value) -> Result<Option<Builder>>;
    fn show_getter(
        &self,
        inspector: &mut Inspector,
        holder: Value,
        getter: Value,
        has_setter: bool,
    ) -> Result<Option<Builder>>;
    fn sort(&self, entries: &mut [Builder]) -> Result<()>;
    /// The layout of `compact: true`.
    fn enclose_tightly(&self, inspector: &Inspector, frame: Frame, entries: &[Builder]) -> Builder;
}

#[derive(Default)]
struct Request {
    flags: u32,
    /// Takes an object and its level, and gives a string or an object to show, if it is a function.
    substitute: Value,
    /// Orders two entries, if it is a function.
    compare: Value,
}

/// Puts `_` between groups of three digits, counted from the point.
fn separate_digits(number: Units<'_>) -> Builder {
    let is_digit = |index: usize| number.get(index).is_some_and(|unit| (48..58).contains(&unit));
    let start = usize::from(number.get(0) == Some(u16::from(b'-')));
    let point = (start..number.len()).find(|&index| !is_digit(index)).unwrap_or(number.len());
    let has_exponent = number.iter().any(|unit| unit == u16::from(b'e'));
    let mut text = Builder::new();
    for (index, unit) in number.iter().enumerate() {
        let distance = if index < point { point - index } else { (index - point).wrapping_sub(1) };
        if index > start && is_digit(index - 1) && is_digit(index) && distance % 3 == 0 {
            text.push_str(if has_exponent { "" } else { "_" });
        }
        text.push_unit(unit);
    }
    text
}

impl Request {
    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    fn comes_before(&self, left: &Builder, right: &Builder) -> Result<bool> {
        let (left, right) = (left.finish()?, right.finish()?);
        let order = function::call(self.compare, Value::UNDEFINED, &[*left, *right])?;
        Ok(convert::to_number(*order)? < 0.0)
    }
}

impl Extras for Request {
    fn paint(&self, text: Builder, style: Style) -> Builder {
        let is_separated = style == Style::Number && self.has(flag::SEPARATORS);
        let text = if is_separated { separate_digits(text.units()) } else { text };
        if !self.has(flag::COLORS) {
            return text;
        }
        let (start, end) = match style {
            Style::Number | Style::Boolean => ("33", "39"),
            Style::Text => ("32", "39"),
            Style::Special => ("36", "39"),
            Style::Undefined => ("90", "39"),
            Style::Null => ("1", "22"),
            Style::Date => ("35", "39"),
            Style::RegExp => ("31", "39"),
        };
        join(&[&"\x1b[", &start, &"m", &text.units(), &"\x1b[", &end, &"m"])
    }

    fn visible(&self, text: Units<'_>) -> Builder {
        let mut visible = Builder::new();
        let mut is_in_code = false;
        for unit in text.iter() {
            is_in_code |= unit == 0x1B && self.has(flag::COLORS);
            if !is_in_code {
                visible.push_unit(unit);
            }
            is_in_code &= unit != u16::from(b'm');
        }
        visible
    }

    fn show_instead(&self, inspector: &mut Inspector, object: Value) -> Result<Option<Builder>> {
        if proxy::is_proxy(object) {
            if !self.has(flag::PROXY) {
                return Ok(None);
            }
            let parts = [proxy::target(object).owned(), proxy::morph_proxy_handler(object)];
            let shown = inspector.show(*array::from_values(parts))?;
            return Ok(Some(join(&[&"Proxy ", &shown.units()])));
        }
        if !self.has(flag::CUSTOM) || !self.substitute.is_function() {
            return Ok(None);
        }
        let level = Value::number(inspector.open.len() as f64);
        let substitute = function::call(self.substitute, Value::UNDEFINED, &[object, level])?;
        let Some(lines) = substitute.as_string() else {
            return (*substitute != object).then(|| inspector.show(*substitute)).transpose();
        };
        let mut text = Builder::new();
        push_indented(lines.units(), inspector.indent, &mut text);
        Ok(Some(text))
    }

    fn show_getter(
        &self,
        inspector: &mut Inspector,
        holder: Value,
        getter: Value,
        has_setter: bool,
    ) -> Result<Option<Builder>> {
        if !self.has(if has_setter { flag::PAIRED_GETTERS } else { flag::LONE_GETTERS }) {
            return Ok(None);
        }
        let label = if has_setter { "[Getter/Setter" } else { "[Getter" };
        Ok(Some(match function::call(getter, holder, &[]) {
            Ok(value) if value.is_object() => {
                join(&[&label, &"] ", &inspector.show_inner(*value)?.units()])
            }
            Ok(value) => join(&[&label, &": ", &inspector.show_inner(*value)?.units(), &"]"]),
            Err(_) => {
                let shown = inspector.show_inner(*error::catch())?;
                join(&[&label, &": <Inspection threw (", &shown.units(), &")>]"])
            }
        }))
    }

    fn sort(&self, entries: &mut [Builder]) -> Result<()> {
        if !self.compare.is_function() {
            if self.has(flag::SORTED) {
                entries.sort_by(|left, right| left.units().compare(right.units()));
            }
            return Ok(());
        }
        // By insertion, since the program's order may be inconsistent and may throw.
        for next in 1..entries.len() {
            let mut place = next;
            while place > 0 && self.comes_before(&entries[place], &entries[place - 1])? {
                entries.swap(place, place - 1);
                place -= 1;
            }
        }
        Ok(())
    }

    fn enclose_tightly(
        &self,
        inspector: &Inspector,
        mut frame: Frame,
        entries: &[Builder],
    ) -> Builder {
        let lengths: Vec<usize> = entries.iter().map(|it| self.visible(it.units()).len()).collect();
        let is_one_line = lengths.iter().sum::<usize>() + entries.len() <= inspector.line_width
            && 2 * entries.len() <= inspector.line_width;
        let starts_inline = is_one_line || (frame.label.is_empty() && frame.opening.len() == 1);
        let mut text = take(&mut frame.opening);
        if !frame.label.is_empty() {
            push_all(&[&" ", &frame.label.units()], &mut text);
        }
        for (index, entry) in entries.iter().enumerate() {
            text.push_str(if index == 0 { "" } else { "," });
            if is_one_line || (index == 0 && starts_inline) {
                text.push_byte(b' ');
            } else {
                text.push_byte(b'\n');
                push_spaces(inspector.indent + 2, &mut text);
            }
            text.push_units(entry.units());
        }
        text.push_byte(b' ');
        text.push_byte(frame.closing);
        text
    }
}

/// `limits` are the depth, the items of a list, the units of a string, a line's width, and `compact`.
fn inspect(value: Value, limits: [f64; 5], request: Request) -> Owned {
    let [depth, items, units, line, compact] = limits;
    let mut inspector = Inspector {
        max_items: items as usize,
        max_string: units as usize,
        line_width: line as usize,
        levels_on_line: compact as i32,
        is_tight: request.has(flag::TIGHT),
        shows_hidden: request.has(flag::HIDDEN),
        shows_buffers: request.has(flag::CUSTOM),
        extras: Some(Rc::new(request)),
        ..Inspector::with_depth(depth as i32)
    };
    inspector.show(value).and_then(|text| text.finish()).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_inspect_with(
    value: Value,
    depth: f64,
    items: f64,
    units: f64,
    line: f64,
    compact: f64,
    flags: i32,
) -> Owned {
    let flags = flags as u32 & !(flag::LONE_GETTERS | flag::PAIRED_GETTERS);
    inspect(value, [depth, items, units, line, compact], Request { flags, ..Request::default() })
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_inspect_calling(
    value: Value,
    depth: f64,
    items: f64,
    units: f64,
    line: f64,
    compact: f64,
    flags: i32,
    substitute: Value,
    compare: Value,
) -> Owned {
    let request = Request { flags: flags as u32, substitute, compare };
    inspect(value, [depth, items, units, line, compact], request)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_inspect_converts_itself(object: Value) -> bool {
    survey::converts_itself(object, &["toString"])
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_inspect_names(list: Value) -> Owned {
    let keys = object::named_keys(list).into_iter();
    let names = keys.filter(|&(key, own)| key.is_string() && own & attribute::ENUMERABLE != 0);
    array::from_values(names.map(|(key, _)| key.owned()))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_inspect_kind(value: Value) -> Owned {
    let word_for = |flag: u8, word| if function::flags(value) & flag != 0 { word } else { "" };
    let name = if value.is_object() { Category::of(value).name() } else { "" };
    let (asynchronous, generator) =
        (word_for(shape_flag::ASYNC, "Async"), word_for(shape_flag::GENERATOR, "Generator"));
    join(&[&asynchronous, &generator, &name]).finish().unwrap_or_default()
}
