//! What an object is and what it is called, found out without running any of the program.

use morph_abi::{Anchor, Elements, Kind, attribute, shape_flag};
use morph_core::object::{self, private_slot};
use morph_core::{Array, Str, Value, error, function, literal, program, symbol, typed_array};

/// The classes whose conversions are known to be the language's own.
const BUILT_IN_CLASSES: [&str; 11] = [
    "Object",
    "Array",
    "TypedArray",
    "Error",
    "RegExp",
    "Date",
    "Number",
    "String",
    "Boolean",
    "Symbol",
    "BigInt",
];

#[derive(Clone, Copy)]
pub enum Category {
    Ordinary,
    Array(Array),
    TypedArray(Array),
    Function,
    Error,
    Boxed(Value),
    RegExp,
    /// With its time.
    Date(f64),
    /// With its table.
    Map(Value),
    Set(Value),
    /// With its cursor.
    TableIterator(Value),
    Weak,
    Promise,
    /// With its bytes.
    ArrayBuffer(Value),
    /// With its buffer.
    DataView(Value),
    Arguments,
}

/// The prototypes above a value, nearest first.
fn ancestors(value: Value) -> impl Iterator<Item = Value> {
    let above =
        |&value: &Value| Some(object::prototype_of(value)).filter(|above| above.is_object());
    core::iter::successors(above(&value), above)
}

fn own_data(holder: Value, key: Value) -> Value {
    if object::own_attributes(holder, key).is_some() {
        object::peek(holder, key)
    } else {
        Value::UNDEFINED
    }
}

pub fn text_at(value: Value, key: Value) -> Option<Str> {
    object::peek(value, key).as_string().filter(|text| !text.is_empty())
}

fn inherits_tag(value: Value, tag: &str) -> bool {
    let key = program::anchor(Anchor::ToStringTagSymbol);
    ancestors(value)
        .any(|ancestor| own_data(ancestor, key).as_string().is_some_and(|own| own.is(tag)))
}

/// A program's own class may have a field of the same name, so the prototype must agree.
pub fn boxed_primitive(value: Value) -> Option<Value> {
    let primitive =
        private_slot(value, "#primitive").filter(|held| !held.is_object() && !held.is_nullish())?;
    object::inherits_from(value, object::prototype_of(primitive)).then_some(primitive)
}

/// For a typed array.
pub fn is_buffer(view: Value) -> bool {
    ancestors(view).any(|ancestor| {
        let class = own_data(ancestor, literal!("constructor"));
        text_at(class, literal!("name")).is_some_and(|name| name.is("Buffer"))
    })
}

pub fn date_time(value: Value) -> Option<f64> {
    private_slot(value, "#[[DateValue]]")?.as_number()
}

impl Category {
    pub fn of(value: Value) -> Self {
        // Only built-ins can hold a native cell.
        let native =
            |name| private_slot(value, name).filter(|held| held.kind() == Some(Kind::Native));
        if value.is_array() {
            Self::Array(Array::of(value))
        } else if value.is_typed_array() {
            Self::TypedArray(Array::of(value))
        } else if value.is_function() {
            Self::Function
        } else if object::prototype_of(value) == program::anchor(Anchor::ObjectPrototype) {
            private_slot(value, "#[[ParameterMap]]").map_or(Self::Ordinary, |_| Self::Arguments)
        } else if error::is_error(value) {
            Self::Error
        } else if let Some(primitive) = boxed_primitive(value) {
            Self::Boxed(primitive)
        } else if let Some(time) = date_time(value) {
            Self::Date(time)
        } else if native("#pattern").is_some() {
            Self::RegExp
        } else if inherits_tag(value, "WeakMap") || inherits_tag(value, "WeakSet") {
            Self::Weak
        } else if let Some(table) = native("#table") {
            if inherits_tag(value, "Set") { Self::Set(table) } else { Self::Map(table) }
        } else if let Some(bytes) = native("#bytes").filter(|&bytes| typed_array::is_bytes(bytes)) {
            Self::ArrayBuffer(bytes)
        } else if let Some(buffer) = private_slot(value, "#viewedBuffer")
            && inherits_tag(value, "DataView")
        {
            Self::DataView(buffer)
        } else if private_slot(value, "#state").is_some() && inherits_tag(value, "Promise") {
            Self::Promise
        } else if let Some(cursor) = private_slot(value, "#cursor")
            && (inherits_tag(value, "Map Iterator") || inherits_tag(value, "Set Iterator"))
        {
            Self::TableIterator(cursor)
        } else {
            Self::Ordinary
        }
    }

    /// What the object is called when no prototype names it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ordinary | Self::TableIterator(_) | Self::Weak | Self::Arguments => "Object",
            Self::Array(_) => "Array",
            Self::TypedArray(array) => typed_array_name(array.elements()),
            Self::Function => "Function",
            Self::Error => "Error",
            Self::Boxed(primitive) => match primitive.kind() {
                Some(Kind::String) => "String",
                Some(Kind::Symbol) => "Symbol",
                Some(_) => "BigInt",
                None if primitive.is_number() => "Number",
                None => "Boolean",
            },
            Self::RegExp => "RegExp",
            Self::Date(_) => "Date",
            Self::Map(_) => "Map",
            Self::Set(_) => "Set",
            Self::Promise => "Promise",
            Self::ArrayBuffer(_) => "ArrayBuffer",
            Self::DataView(_) => "DataView",
        }
    }
}

fn typed_array_name(elements: Elements) -> &'static str {
    match elements {
        Elements::Int8 => "Int8Array",
        Elements::Uint8 => "Uint8Array",
        Elements::Uint8Clamped => "Uint8ClampedArray",
        Elements::Int16 => "Int16Array",
        Elements::Uint16 => "Uint16Array",
        Elements::Int32 | Elements::Int => "Int32Array",
        Elements::Uint32 => "Uint32Array",
        Elements::Float16 => "Float16Array",
        Elements::Float32 => "Float32Array",
        Elements::BigInt64 => "BigInt64Array",
        Elements::BigUint64 => "BigUint64Array",
        Elements::Float64 | Elements::Float | Elements::Value => "Float64Array",
    }
}

/// The name of the nearest `constructor` that has one, and of which the value is an instance.
pub fn class_name(value: Value) -> Option<Str> {
    ancestors(value).find_map(|ancestor| {
        let constructor = own_data(ancestor, literal!("constructor"));
        let prototype = object::peek(constructor, literal!("prototype"));
        // A class's `prototype` may be unlinked. A lazy one that is unmade has no instances.
        let is_instance = if prototype.is_object() {
            object::inherits_from(value, prototype)
        } else {
            function::flags(constructor) & shape_flag::LAZY_PROTOTYPE == 0
        };
        text_at(constructor, literal!("name")).filter(|_| constructor.is_function() && is_instance)
    })
}

/// `Symbol.toStringTag`, unless it is shown among the properties.
pub fn tag(value: Value) -> Option<Str> {
    let key = program::anchor(Anchor::ToStringTagSymbol);
    let is_listed =
        object::own_attributes(value, key).is_some_and(|own| own & attribute::ENUMERABLE != 0);
    text_at(value, key).filter(|_| !is_listed)
}

/// Whether the program gave the object `Symbol.toPrimitive` or one of these methods. A function
/// counts, since its text is not kept.
pub fn converts_itself(value: Value, methods: &[&str]) -> bool {
    let is_conversion = |key: Value| match key.as_string() {
        Some(name) => methods.iter().any(|method| name.is(method)),
        None => {
            symbol::description(key).as_string().is_some_and(|name| name.is("Symbol.toPrimitive"))
        }
    };
    let is_built_in = |holder| {
        let name = text_at(own_data(holder, literal!("constructor")), literal!("name"));
        name.is_some_and(|name| BUILT_IN_CLASSES.iter().any(|class| name.is(class)))
    };
    let mut holders =
        core::iter::once(value).chain(ancestors(value)).filter(|&holder| !is_built_in(holder));
    value.is_function()
        || holders
            .any(|holder| object::named_keys(holder).iter().any(|&(key, _)| is_conversion(key)))
}
