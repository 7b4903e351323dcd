//! What stands before an object's entries: its class, and what it is apart from its properties.

use alloc::vec::Vec;

use morph_abi::shape_flag;
use morph_core::object::{self, private_slot};
use morph_core::{Builder, Result, Str, Units, Value, function, literal};

use crate::contents::{cursor_yields_pairs, table_size};
use crate::layout::{Frame, push_indented};
use crate::survey::{self, Category, text_at};
use crate::{DATE_TEXT, Inspector, Listed, contains, find, join, push_all, push_primitive};

pub struct Identity {
    value: Value,
    category: Category,
    /// `None` for an object without a prototype.
    class: Option<Builder>,
    /// Empty if there is none.
    tag: Units<'static>,
}

fn ascii(text: &str) -> Units<'_> {
    Units::Latin1(text.as_bytes())
}

impl Identity {
    pub fn of(value: Value, category: Category) -> Result<Self> {
        let prototype = object::prototype_of(value);
        let class = match survey::class_name(value) {
            Some(name) => Some(join(&[&name])),
            None if prototype.is_object() => {
                let shown = Inspector::with_depth(-1).show(prototype)?;
                Some(join(&[&category.name(), &" <", &shown.units(), &">"]))
            }
            None => None,
        };
        let tag = match category {
            Category::TypedArray(_) => ascii(category.name()),
            _ => survey::tag(value).map_or(ascii(""), Str::units),
        };
        Ok(Self { value, category, class, tag })
    }

    /// Whether it is a direct instance of its category's built-in class.
    fn is_standard(&self) -> bool {
        self.class.as_ref().is_some_and(|class| class.units() == ascii(self.category.name()))
            && self.tag.is_empty()
    }

    fn push_tag(&self, text: &mut Builder) {
        let class = self.class.as_ref().map_or(ascii(self.category.name()), Builder::units);
        if !self.tag.is_empty() && self.tag != class {
            push_all(&[&" [", &self.tag, &"]"], text);
        }
    }

    /// `Stack(2) [Tag]`, or `[Array(2): null prototype]`.
    fn title(&self, size: Option<usize>) -> Builder {
        let size = size.map_or_else(Builder::new, |size| join(&[&"(", &(size as f64), &")"]));
        let mut text = match &self.class {
            Some(class) => join(&[&class.units(), &size.units()]),
            None => join(&[&"[", &self.category.name(), &size.units(), &": null prototype]"]),
        };
        self.push_tag(&mut text);
        text
    }

    /// What stands for an object that lies too deep.
    pub fn abbreviation(&self) -> Builder {
        let title = self.title(None);
        if self.class.is_some() { join(&[&"[", &title.units(), &"]"]) } else { title }
    }

    fn function_label(&self) -> Builder {
        let flags = function::flags(self.value);
        let name = text_at(self.value, literal!("name"));
        let mut text = Builder::new();
        if flags & shape_flag::CLASS != 0 {
            push_all(&[&"[class ", &name.map_or(ascii("(anonymous)"), Str::units)], &mut text);
            self.push_tag(&mut text);
            if self.class.is_none() {
                text.push_str(" extends [null prototype]");
            } else if let Some(parent) = text_at(object::prototype_of(self.value), literal!("name"))
            {
                push_all(&[&" extends ", &parent], &mut text);
            }
            text.push_byte(b']');
            return text;
        }
        let word_for = |flag: u8, word| if flags & flag != 0 { word } else { "" };
        let (asynchronous, generator) =
            (word_for(shape_flag::ASYNC, "Async"), word_for(shape_flag::GENERATOR, "Generator"));
        push_all(&[&"[", &asynchronous, &generator, &"Function"], &mut text);
        if self.class.is_none() {
            text.push_str(" (null prototype)");
        }
        match name {
            Some(name) => push_all(&[&": ", &name, &"]"], &mut text),
            None => text.push_str(" (anonymous)]"),
        }
        self.push_tag(&mut text);
        text
    }

    fn boxed_label(&self, primitive: Value) -> Builder {
        let kind = self.category.name();
        let mut text = join(&[&"[", &kind]);
        if let Some(class) = self.class.as_ref().filter(|class| class.units() != ascii(kind)) {
            push_all(&[&" (", &class.units(), &")"], &mut text);
        }
        text.push_str(": ");
        match primitive.as_string() {
            Some(string) => {
                text.push_units(Inspector::default().show_string(string.units()).units())
            }
            None => push_primitive(primitive, &mut text),
        }
        text.push_byte(b']');
        self.push_tag(&mut text);
        text
    }

    fn unless_standard(&self) -> Builder {
        if self.is_standard() { Builder::new() } else { join(&[&self.title(None).units(), &" "]) }
    }

    fn date_label(&self, time: f64) -> Builder {
        let mut text = self.unless_standard();
        if let Some(date_text) = DATE_TEXT.get() {
            text.push_units(date_text(time).units());
        }
        text
    }

    fn regexp_label(&self) -> Builder {
        let slot = |name| private_slot(self.value, name).unwrap_or_default();
        let mut text = self.unless_standard();
        push_all(&[&"/", &slot("#source"), &"/"], &mut text);
        let flags = slot("#flags").as_number().unwrap_or_default() as u8;
        let letters = b"dgimsuvy".iter().enumerate().filter(|(bit, _)| flags >> bit & 1 != 0);
        letters.for_each(|(_, &letter)| text.push_byte(letter));
        text
    }

    /// The error's `stack`, which starts with its class where its `name` hides that.
    fn error_stack(&self) -> Builder {
        let name = text_at(self.value, literal!("name")).map_or(ascii("Error"), Str::units);
        let stack = match (
            text_at(self.value, literal!("stack")),
            text_at(self.value, literal!("message")),
        ) {
            (Some(stack), _) => join(&[&stack]),
            (None, Some(message)) => join(&[&name, &": ", &message]),
            (None, None) => join(&[&name]),
        };
        let (text, title) = (stack.units(), self.title(None));
        let is_conventional = name.len() >= "Error".len()
            && name.slice(name.len() - "Error".len(), name.len()) == ascii("Error")
            && find(text, name) == Some(0)
            && text
                .get(name.len())
                .is_none_or(|next| next == u16::from(b':') || next == u16::from(b'\n'));
        if !is_conventional {
            return stack;
        }
        let rest = text.slice(name.len(), text.len());
        if contains(title.units(), name) {
            join(&[&title.units(), &rest])
        } else {
            join(&[&title.units(), &" [", &name, &"]", &rest])
        }
    }
}

impl Inspector {
    /// It drops the keys that the stack shows already, and adds those that explain the error.
    fn error_label(&self, identity: &Identity, keys: &mut Vec<Listed>) -> Builder {
        let error = identity.value;
        let stack = identity.error_stack();
        let original = text_at(error, literal!("stack")).map_or(stack.units(), Str::units);
        keys.retain(|listed| {
            let is_part = listed
                .key
                .as_string()
                .is_some_and(|key| key.is("name") || key.is("message") || key.is("stack"));
            let shown = object::peek(error, listed.key).as_string();
            self.shows_hidden
                || !is_part
                || !shown.is_some_and(|shown| contains(original, shown.units()))
        });
        let has_errors = object::peek(error, literal!("errors")).is_array();
        for key in
            [Some(literal!("cause")), has_errors.then(|| literal!("errors"))].into_iter().flatten()
        {
            if object::own_attributes(error, key).is_some()
                && !keys.iter().any(|listed| listed.key == key)
            {
                keys.push(Listed { key, is_enumerable: false });
            }
        }
        let is_bare =
            contains(stack.units(), ascii("\n    at")) || (self.is_report && self.open.is_empty());
        let (opening, closing) = if is_bare { ("", "") } else { ("[", "]") };
        let mut text = join(&[&opening]);
        push_indented(stack.units(), self.indent, &mut text);
        text.push_str(closing);
        text
    }

    pub(super) fn frame(&self, identity: &Identity, keys: &mut Vec<Listed>) -> Frame {
        let mut frame = Frame::default();
        match identity.category {
            Category::Ordinary | Category::Array(_) if identity.is_standard() => {}
            Category::Array(list) | Category::TypedArray(list) => {
                frame.opening = identity.title(Some(list.len() as usize))
            }
            Category::Map(table) | Category::Set(table) => {
                frame.opening = identity.title(Some(table_size(table)))
            }
            Category::Ordinary
            | Category::Weak
            | Category::Promise
            | Category::ArrayBuffer(_)
            | Category::DataView(_) => {
                frame.opening = identity.title(None);
            }
            Category::TableIterator(cursor) => {
                let owner = identity.tag.slice(0, "Map".len().min(identity.tag.len()));
                let noun = if cursor_yields_pairs(cursor) { " Entries]" } else { " Iterator]" };
                frame.opening = join(&[&"[", &owner, &noun]);
            }
            Category::Arguments => frame.opening = join(&[&"[Arguments]"]),
            Category::Function => frame.label = identity.function_label(),
            Category::Error => frame.label = self.error_label(identity, keys),
            Category::Boxed(primitive) => frame.label = identity.boxed_label(primitive),
            Category::Date(time) => frame.label = identity.date_label(time),
            Category::RegExp => frame.label = identity.regexp_label(),
        }
        if !frame.opening.is_empty() {
            frame.opening.push_byte(b' ');
        }
        let is_list = matches!(identity.category, Category::Array(_) | Category::TypedArray(_));
        let [opening, closing] = if is_list { *b"[]" } else { *b"{}" };
        frame.opening.push_byte(opening);
        frame.closing = closing;
        frame
    }
}
