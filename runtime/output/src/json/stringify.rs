//! `JSON.stringify` without a replacer.
//!
//! A getter or a `toJSON` may change anything, so each object is counted while it is open, and its
//! layout is checked again for each member.

use alloc::vec::Vec;

use morph_abi::{Anchor, attribute};
use morph_core::object::proxy::{self, Operation};
use morph_core::object::{self, Field};
use morph_core::{Array, Builder, Owned, Result, Str, Units, Unpacked, Value};
use morph_core::{convert, error, function, literal, number, program, string};
use morph_inspect::survey::boxed_primitive;

use super::cycle::{Step, throw_circular};
use super::quote::push_literal;
use crate::console::throw_needs_program;

struct Writer<'a> {
    text: Builder,
    gap: Units<'a>,
    open: Vec<Step>,
    may_run_program: bool,
    met_circle: bool,
    /// The latest prototypes, of objects and of arrays, found to have no `toJSON` since the program
    /// last ran.
    plain_prototypes: [Value; 2],
}

impl<'a> Writer<'a> {
    fn new(gap: Units<'a>, may_run_program: bool) -> Self {
        let (text, plain_prototypes) = (Builder::with_capacity(128), [Value::NULL; 2]);
        Self { text, gap, open: Vec::new(), may_run_program, met_circle: false, plain_prototypes }
    }

    fn before_running_program(&mut self) -> Result<()> {
        self.plain_prototypes = [Value::NULL; 2];
        if self.may_run_program { Ok(()) } else { Err(throw_needs_program("%j", "JSON.stringify")) }
    }

    #[inline]
    fn has_to_json(&mut self, value: Value) -> bool {
        let key = literal!("toJSON");
        if object::own_attributes(value, key).is_some() || proxy::at_end_of_chain(value).is_some() {
            return true;
        }
        let prototype = object::prototype_of(value);
        let known = &mut self.plain_prototypes[usize::from(value.is_array())];
        if prototype == *known || prototype.is_null() {
            return false;
        }
        let has = object::has(prototype, key) == Ok(true);
        if !has {
            *known = prototype;
        }
        has
    }

    #[inline(never)]
    fn apply_to_json(&mut self, value: Owned, key: Value) -> Result<Owned> {
        self.before_running_program()?;
        let method = object::get(*value, literal!("toJSON"))?;
        if !method.is_function() {
            return Ok(value);
        }
        function::call(
            *method,
            *value,
            &[*key.as_number().map_or_else(|| key.owned(), number::to_string)],
        )
    }

    /// Reads a member that is no plain slot or element.
    #[inline(never)]
    fn get(&mut self, holder: Value, key: Value) -> Result<Owned> {
        match object::own_attributes(holder, key) {
            Some(own) if own & attribute::ACCESSOR == 0 => {}
            // A hole in a logged array stands for `undefined`.
            None if !self.may_run_program => return Ok(Owned::UNDEFINED),
            _ => self.before_running_program()?,
        }
        object::get(holder, key)
    }

    /// What is written for a member: a primitive, or an object that is no wrapper.
    #[inline]
    fn resolve(&mut self, mut value: Owned, key: Value) -> Result<Owned> {
        if (value.is_object() || value.is_bigint()) && self.has_to_json(*value) {
            value = self.apply_to_json(value, key)?;
        }
        let may_be_wrapper = value.is_object()
            && !value.is_array()
            && object::prototype_of(*value) != program::anchor(Anchor::ObjectPrototype);
        if may_be_wrapper
            && let Some(primitive) = boxed_primitive(*value).filter(|held| !held.is_symbol())
        {
            return Ok(primitive.owned());
        }
        Ok(value)
    }

    /// Takes what `resolve` gave.
    #[inline]
    fn write(&mut self, value: Value, key: Value) -> Result<()> {
        match value.unpack() {
            Unpacked::String(string) => push_literal(string.units(), &mut self.text),
            Unpacked::Number(number) if number.is_finite() => self.text.push_number(number),
            Unpacked::Bool(truth) => self.text.push_latin1(if truth { b"true" } else { b"false" }),
            Unpacked::BigInt => {
                return Err(error::throw_type_error(&[&"Do not know how to serialize a BigInt"]));
            }
            Unpacked::Object if !value.is_function() => return self.write_object(value, key),
            _ => self.text.push_latin1(b"null"),
        }
        Ok(())
    }

    #[inline]
    fn start_line(&mut self) {
        if !self.gap.is_empty() {
            self.text.push_byte(b'\n');
            (0..self.open.len()).for_each(|_| self.text.push_units(self.gap));
        }
    }

    #[inline(never)]
    fn write_object(&mut self, object: Value, key: Value) -> Result<()> {
        program::check_stack()?;
        if let Some(first) = self.open.iter().position(|step| step.object == object) {
            self.met_circle = true;
            return Err(throw_circular(&self.open[first..], key));
        }
        let is_proxy = proxy::is_proxy(object);
        let is_list = object.is_array()
            || (is_proxy && proxy::ask(Operation::IsArray, object, Value::UNDEFINED)?);
        let [opening, closing] = if is_list { *b"[]" } else { *b"{}" };
        self.text.push_byte(opening);
        self.open.push(Step { key, object });
        let start = self.text.len();
        if let Some(array) = object.as_array() {
            self.write_elements(array)?;
        } else if is_proxy {
            self.write_trapped(object, is_list, start)?;
        } else if let Some(fields) = object::fields(object) {
            self.write_fields(object, fields, start)?;
        } else {
            for key in object::enumerable_keys(object) {
                let value = self.get(object, *key)?;
                self.write_member(Str::of(*key), value, start)?;
            }
        }
        self.open.pop();
        if self.text.len() > start {
            self.start_line();
        }
        self.text.push_byte(closing);
        Ok(())
    }

    fn write_elements(&mut self, array: Array) -> Result<()> {
        for index in 0..array.len() {
            if index > 0 {
                self.text.push_byte(b',');
            }
            self.start_line();
            let key = Value::number(index.into());
            let element = match array.dense_element(index) {
                Value::HOLE => self.get(array.value(), key)?,
                element => element.owned(),
            };
            let element = self.resolve(element, key)?;
            self.write(*element, key)?;
            string::check_length(self.text.len())?;
        }
        Ok(())
    }

    #[cold]
    fn write_trapped(&mut self, proxy: Value, is_list: bool, start: usize) -> Result<()> {
        if !is_list {
            let keys = proxy::intercept(Operation::EnumerableKeys, proxy, &[])?;
            for index in 0..Array::of(*keys).len() {
                let key = Array::of(*keys).dense_element(index);
                let value = self.get(proxy, key)?;
                self.write_member(Str::of(key), value, start)?;
            }
            return Ok(());
        }
        let length = convert::to_number(*self.get(proxy, literal!("length"))?)?;
        for index in 0..length as u32 {
            self.text.push_str(if index > 0 { "," } else { "" });
            self.start_line();
            let key = Value::number(index.into());
            let element = self.get(proxy, key)?;
            let element = self.resolve(element, key)?;
            self.write(*element, key)?;
            string::check_length(self.text.len())?;
        }
        Ok(())
    }

    fn write_fields(&mut self, object: Value, fields: &[Field], start: usize) -> Result<()> {
        let word = object.word();
        for field in fields.iter().filter(|field| field.attributes & attribute::ENUMERABLE != 0) {
            let Some(key) = field.key.as_string() else { continue };
            let is_slot = field.attributes & attribute::ACCESSOR == 0 && object.word() == word;
            let value = if is_slot {
                field.read(object).filled().owned()
            } else {
                self.get(object, field.key)?
            };
            self.write_member(key, value, start)?;
        }
        Ok(())
    }

    /// `start` is where the object's members begin in the text.
    #[inline]
    fn write_member(&mut self, key: Str, value: Owned, start: usize) -> Result<()> {
        let value = self.resolve(value, key.value())?;
        if is_left_out(*value) {
            return Ok(());
        }
        if self.text.len() > start {
            self.text.push_byte(b',');
        }
        self.start_line();
        push_literal(key.units(), &mut self.text);
        self.text.push_byte(b':');
        if !self.gap.is_empty() {
            self.text.push_byte(b' ');
        }
        self.write(*value, key.value())?;
        string::check_length(self.text.len())
    }

    /// Gives whether the value has a text.
    fn write_root(&mut self, value: Value) -> Result<bool> {
        let value = self.resolve(value.owned(), literal!(""))?;
        if is_left_out(*value) {
            return Ok(false);
        }
        self.write(*value, literal!("")).map(|()| true)
    }
}

#[inline]
fn is_left_out(value: Value) -> bool {
    value.is_undefined() || value.is_function() || value.is_symbol()
}

/// What `%j` gives in a format string.
pub fn stringify_for_log(value: Value, line: &mut Builder) -> Result<()> {
    let mut writer = Writer::new(Units::Latin1(&[]), false);
    match writer.write_root(value) {
        Ok(true) => line.push_units(writer.text.units()),
        Ok(false) => line.push_str("undefined"),
        Err(_) if writer.met_circle => {
            error::catch();
            line.push_str("[Circular]");
        }
        Err(thrown) => return Err(thrown),
    }
    Ok(())
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_json_stringify(value: Value, gap: Str) -> Owned {
    let mut writer = Writer::new(gap.units(), true);
    match writer.write_root(value) {
        Ok(true) => writer.text.finish().unwrap_or_default(),
        Ok(false) | Err(_) => Owned::UNDEFINED,
    }
}
