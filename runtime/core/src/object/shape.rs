//! Shapes: immutable descriptions of a layout, linked by transitions. They are never freed, so
//! budgets bound their number, and objects beyond the budgets use dictionaries.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::cell::{Cell, OnceCell, RefCell};

use morph_abi::{
    ArrayCell, Elements, FieldDescriptor, FunctionCell, Kind, MAX_SMALL_SIZE, SHAPE_SHIFT,
    SLOT_SIZE, ShapeDescriptor, Slot, SourceText, attribute,
};

use super::copy::CopyPlan;
use super::dictionary::Dictionary;
use super::guarded;
use super::key::Key;
use super::place::Place;
use crate::state::Pointer;
use crate::{Global, Str, Value, keep_forever, program, string};

/// One property that a shape describes.
#[derive(Clone, Copy)]
pub struct Field {
    /// An interned string that is no array index, or a symbol.
    pub key: Value,
    pub attributes: u8,
    pub(crate) place: Place,
}

impl Field {
    /// What the slot holds in an object of the field's shape: for an accessor, its pair.
    #[inline]
    pub fn read(&self, object: Value) -> Value {
        self.place.locate(object).read()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Integrity {
    Extensible,
    NonExtensible,
    Sealed,
    Frozen,
}

impl Integrity {
    /// What is left of a public property's attributes at this level.
    #[inline]
    pub(crate) fn limit(self, attributes: u8) -> u8 {
        match self {
            Self::Extensible | Self::NonExtensible => attributes,
            Self::Sealed => attributes & !attribute::CONFIGURABLE,
            Self::Frozen => attributes & !(attribute::CONFIGURABLE | attribute::WRITABLE),
        }
    }
}

/// What the pointer at `extra_offset` is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storage {
    /// Overflow slots, if any field needs them.
    Fields,
    /// A dictionary that lists every property; the shape has no fields.
    Dictionary,
    /// Compiled code counts on this header word staying. What analysis cannot rule out (an array
    /// going sparse, a function's lazy `prototype`) goes to a dictionary under the same word.
    Fixed,
}

/// How far one kind of key may grow a shape before a dictionary serves better.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    overflow: u32,
    transitions: usize,
    all_fields: usize,
}

impl Budget {
    /// Keys that the program's text names.
    pub const NAMED: Self = Self { overflow: 128, transitions: 4096, all_fields: 1 << 20 };
    /// Keys of parsed records.
    pub const DATA: Self = Self { overflow: 64, transitions: 256, all_fields: 1 << 18 };
    /// Computed keys, which usually fill a table.
    pub const COMPUTED: Self = Self { overflow: 16, transitions: 32, all_fields: 1 << 16 };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    ToDictionary,
    Restrict(Integrity),
    FixLength,
}

#[derive(Clone, Copy)]
struct Addition {
    key: Value,
    hash: u32,
    attributes: u8,
    shape: &'static Shape,
}

/// What a shape shares with those derived from it, but for the change that derives them.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub kind: Kind,
    pub elements: Elements,
    pub flags: u8,
    pub storage: Storage,
    /// It governs additions and dense elements. Other properties carry their own attributes.
    pub integrity: Integrity,
    pub is_length_fixed: bool,
    pub prototype: Value,
    pub prototype_offset: u32,
    /// Zero if the cell has no such pointer.
    pub extra_offset: u32,
    pub name: Value,
    pub arity: u32,
    pub size: u32,
    /// The offsets in the cell that hold a count. Unused ones hold `undefined`.
    pub counted: &'static [u32],
    /// The first inline slot that no field has taken, or `size`.
    pub spare_offset: u32,
    pub overflow_count: u32,
    /// The slots that compiled code reads these keys from, whether or not they have been added.
    pub reserved: &'static [(Value, u32)],
    /// The header word of the compiled shape that this one derives from, or zero.
    pub birth_word: u32,
}

impl Layout {
    /// A cell that the runtime makes, whose slots from `first_slot` on are dynamic values.
    pub fn new(kind: Kind, size: u32, first_slot: u32) -> Self {
        Self {
            kind,
            elements: Elements::Value,
            flags: 0,
            storage: Storage::Fields,
            integrity: Integrity::Extensible,
            is_length_fixed: false,
            prototype: Value::NULL,
            prototype_offset: 0,
            extra_offset: 0,
            name: Value::UNDEFINED,
            arity: 0,
            size,
            counted: (first_slot..size).step_by(SLOT_SIZE as usize).collect::<Vec<_>>().leak(),
            spare_offset: first_slot,
            overflow_count: 0,
            reserved: &[],
            birth_word: 0,
        }
    }

    /// A bit for each counted word of a small cell that owns nothing else, with bit 0 set; or zero.
    fn release_plan(&self) -> u32 {
        let is_simple = matches!(self.kind, Kind::Record | Kind::Object | Kind::Function)
            && self.size <= MAX_SMALL_SIZE
            && self.storage != Storage::Dictionary
            && self.overflow_count == 0;
        if !is_simple {
            return 0;
        }
        self.counted.iter().fold(1, |plan, offset| plan | 1 << (offset / SLOT_SIZE))
    }
}

pub(crate) struct Shape {
    pub word: u32,
    pub layout: Layout,
    /// In order of creation.
    pub fields: Vec<Field>,
    /// The fields by hash, with linear probing; `undefined` marks a free slot.
    index: OnceCell<Box<[Field]>>,
    additions: RefCell<Vec<Addition>>,
    changes: RefCell<Vec<(Change, &'static Shape)>>,
    /// How to spread an object of this shape into others.
    pub copy_plans: Cell<Option<&'static CopyPlan>>,
}

impl core::ops::Deref for Shape {
    type Target = Layout;

    #[inline]
    fn deref(&self) -> &Layout {
        &self.layout
    }
}

/// A compiled shape's entry is empty until the runtime first meets it.
#[derive(Clone, Copy)]
struct Entry {
    shape: Option<&'static Shape>,
    release_plan: u32,
}

static COMPILED: Global<&[ShapeDescriptor]> = Global::new(&[]);
static ADDED_WITH_SOURCE: Global<Vec<(u32, &ShapeDescriptor)>> = Global::new(Vec::new());
static TABLE: Global<Vec<Entry>> = Global::new(Vec::new());
static DYNAMIC_FIELD_COUNT: Global<usize> = Global::new(0);

pub(crate) fn install(compiled: &'static [ShapeDescriptor]) {
    COMPILED.set(compiled);
    TABLE.set(vec![Entry { shape: None, release_plan: 0 }; compiled.len()]);
}

pub(crate) fn count() -> u32 {
    TABLE.borrow_mut().len() as u32
}

/// Adds compiled shapes after all that exist.
pub(crate) fn extend(compiled: &'static [ShapeDescriptor]) {
    for descriptor in compiled {
        ADDED_WITH_SOURCE.borrow_mut().extend(descriptor.has_source.then(|| (count(), descriptor)));
        TABLE.borrow_mut().push(Entry { shape: None, release_plan: 0 });
        for field in &describe_as(count() - 1, descriptor).fields {
            guarded::note(Key::named(field.key).hash, field.attributes);
        }
    }
}

fn fields_of(descriptor: &ShapeDescriptor) -> &'static [FieldDescriptor] {
    // SAFETY: a descriptor has as many fields as it states, for the whole run.
    unsafe { program::slice(descriptor.fields, descriptor.field_count) }
}

/// The source of the functions that were born with this header word, if it was compiled in.
pub(crate) fn source_text(birth_word: u32) -> Option<&'static [u8]> {
    let index = birth_word >> SHAPE_SHIFT;
    let added =
        || ADDED_WITH_SOURCE.borrow_mut().iter().find(|(known, _)| *known == index).map(|it| it.1);
    let descriptor =
        COMPILED.get().get(index as usize).or_else(added).filter(|it| it.has_source)?;
    // SAFETY: the flag says that the record follows the fields. It and the text last for the run.
    unsafe {
        let source = &*descriptor.fields.add(descriptor.field_count as usize).cast::<SourceText>();
        Some(program::slice(source.start, source.length as u32))
    }
}

pub(crate) fn compiled_fields() -> impl Iterator<Item = &'static FieldDescriptor> {
    COMPILED.get().iter().flat_map(fields_of).filter(|field| Value::from_bits(field.key).is_cell())
}

#[inline]
fn entry(word: u32) -> Pointer<Entry> {
    let (table, index) = (TABLE.borrow_mut(), (word >> SHAPE_SHIFT) as usize);
    debug_assert!(index < table.len());
    Pointer::new(table.as_mut_ptr().wrapping_add(index))
}

/// See [`Layout::release_plan`]. It is also zero for a shape not yet described.
#[inline]
pub(crate) fn release_plan(word: u32) -> u32 {
    entry(word).release_plan
}

#[cold]
#[inline(never)]
fn describe(index: u32) -> &'static Shape {
    describe_as(index, &COMPILED.get()[index as usize])
}

fn describe_as(index: u32, descriptor: &ShapeDescriptor) -> &'static Shape {
    let mut counted = Vec::new();
    let mut reserved = Vec::new();
    let mut fields = Vec::with_capacity(descriptor.field_count as usize);
    if descriptor.prototype_offset != 0 {
        counted.push(descriptor.prototype_offset.into());
    }
    for field in fields_of(descriptor) {
        if field.slot == Slot::Value {
            counted.push(field.offset);
        }
        let key = Value::from_bits(field.key);
        if field.attributes & attribute::RESERVED != 0 {
            reserved.push((key, field.offset));
        } else if !key.is_undefined() {
            let place = Place::inline(field.offset, field.slot);
            fields.push(Field { key, attributes: field.attributes, place });
        }
    }
    let extra_offset = match descriptor.kind {
        Kind::Array | Kind::TypedArray => core::mem::offset_of!(ArrayCell, extra) as u32,
        Kind::Function if descriptor.extra_offset == 0 => {
            core::mem::offset_of!(FunctionCell, extra) as u32
        }
        _ => descriptor.extra_offset.into(),
    };
    let layout = Layout {
        elements: descriptor.elements,
        flags: descriptor.flags,
        storage: if descriptor.extra_offset == 0 { Storage::Fixed } else { Storage::Fields },
        prototype: Value::from_bits(descriptor.prototype),
        prototype_offset: descriptor.prototype_offset.into(),
        extra_offset,
        name: Value::from_bits(descriptor.name),
        arity: descriptor.arity,
        counted: counted.leak(),
        reserved: reserved.leak(),
        birth_word: index << SHAPE_SHIFT | descriptor.kind as u32,
        ..Layout::new(descriptor.kind, descriptor.size, descriptor.size)
    };
    Shape::register(index, layout, fields)
}

impl Shape {
    #[inline]
    pub fn of(cell: Value) -> &'static Self {
        Self::of_word(cell.word())
    }

    #[inline]
    pub fn of_word(word: u32) -> &'static Self {
        entry(word).shape.unwrap_or_else(|| describe(word >> SHAPE_SHIFT))
    }

    fn register(index: u32, layout: Layout, fields: Vec<Field>) -> &'static Self {
        let shape = Box::leak(Box::new(Self {
            word: index << SHAPE_SHIFT | layout.kind as u32,
            layout,
            fields,
            index: OnceCell::new(),
            additions: RefCell::default(),
            changes: RefCell::default(),
            copy_plans: Cell::new(None),
        }));
        *entry(shape.word) = Entry { shape: Some(shape), release_plan: layout.release_plan() };
        shape
    }

    #[inline(never)]
    pub fn create(layout: Layout, fields: Vec<Field>) -> &'static Self {
        for field in &fields {
            guarded::note(Key::named(field.key).hash, field.attributes);
        }
        // The constant stands for the shape itself.
        *DYNAMIC_FIELD_COUNT.borrow_mut() += fields.len() + 8;
        let table = TABLE.borrow_mut();
        table.push(Entry { shape: None, release_plan: 0 });
        Self::register(table.len() as u32 - 1, layout, fields)
    }

    #[inline]
    pub fn dictionary<'a>(&self, object: Value) -> Option<&'a mut Dictionary> {
        if self.storage == Storage::Fields || self.extra_offset == 0 {
            return None;
        }
        // SAFETY: with this storage the pointer is null, or a dictionary that the object owns.
        unsafe { object.at::<*mut Dictionary>(self.extra_offset).as_mut() }
    }

    #[inline]
    pub fn find(&self, key: Key) -> Option<&Field> {
        let index = self.index.get_or_init(|| self.build_index());
        let mask = index.len() - 1;
        let mut position = key.hash as usize;
        loop {
            let field = &index[position & mask];
            if field.key.is_undefined() {
                return None;
            }
            if key.matches(field.key) {
                return Some(field);
            }
            position += 1;
        }
    }

    fn build_index(&self) -> Box<[Field]> {
        let free = Field { key: Value::UNDEFINED, attributes: 0, place: Place::NONE };
        let mut index = vec![free; (2 * self.fields.len() + 1).next_power_of_two()];
        let mask = index.len() - 1;
        for field in &self.fields {
            let mut position = Key::named(field.key).hash as usize;
            while !index[position & mask].key.is_undefined() {
                position += 1;
            }
            index[position & mask] = *field;
        }
        index.into()
    }

    /// The shape that an earlier object took for this addition. The key is then not a field yet.
    #[inline]
    pub fn known_addition(&self, key: Key, attributes: u8) -> Option<&'static Self> {
        let is_wanted = |addition: &&Addition| {
            addition.hash == key.hash
                && addition.attributes == attributes
                && key.matches(addition.key)
        };
        self.additions.borrow().iter().find(is_wanted).map(|addition| addition.shape)
    }

    /// The shape with one more field, or `None` if the property belongs in a dictionary.
    #[inline]
    pub fn with_field(&self, key: Key, attributes: u8, budget: Budget) -> Option<&'static Self> {
        self.known_addition(key, attributes).or_else(|| self.add_field(key, attributes, budget))
    }

    #[inline(never)]
    fn add_field(&self, key: Key, attributes: u8, budget: Budget) -> Option<&'static Self> {
        let reserved = self.reserved.iter().find(|(wanted, _)| key.matches(*wanted));
        let is_over_budget = self.overflow_count >= budget.overflow
            || self.additions.borrow().len() >= budget.transitions
            || DYNAMIC_FIELD_COUNT.get() + self.fields.len() >= budget.all_fields;
        if self.storage != Storage::Fields
            || key.as_index().is_some()
            || (is_over_budget && reserved.is_none())
        {
            return None;
        }
        let mut layout = self.layout;
        let place = if let Some(&(_, offset)) = reserved {
            Place::inline(offset, Slot::Value)
        } else if layout.spare_offset < layout.size {
            layout.spare_offset += SLOT_SIZE;
            Place::inline(self.spare_offset, Slot::Value)
        } else {
            layout.overflow_count += 1;
            Place::overflow(self.extra_offset, self.overflow_count)
        };
        let kept = if key.value.is_string() {
            string::intern(Str::of(key.value))
        } else {
            key.value.owned()
        };
        let field = Field { key: keep_forever(kept), attributes, place };
        let shape = Self::create(layout, [&self.fields[..], &[field]].concat());
        self.additions.borrow_mut().push(Addition {
            key: field.key,
            hash: key.hash,
            attributes,
            shape,
        });
        Some(shape)
    }

    /// Where the field that made this shape lives.
    #[inline]
    pub fn newest_place(&self) -> Place {
        self.fields.last().map_or(Place::NONE, |field| field.place)
    }

    pub fn changed(&self, change: Change) -> &'static Self {
        if let Some(&(_, shape)) = self.changes.borrow().iter().find(|(known, _)| *known == change)
        {
            return shape;
        }
        let mut layout = self.layout;
        let mut fields = self.fields.clone();
        match change {
            Change::ToDictionary => {
                layout.storage = Storage::Dictionary;
                layout.overflow_count = 0;
                fields = Vec::new();
            }
            Change::FixLength => layout.is_length_fixed = true,
            Change::Restrict(integrity) => {
                layout.integrity = integrity;
                layout.is_length_fixed |= integrity == Integrity::Frozen;
                for field in fields.iter_mut().filter(|field| !crate::symbol::is_private(field.key))
                {
                    field.attributes = integrity.limit(field.attributes);
                }
            }
        }
        let shape = Self::create(layout, fields);
        self.changes.borrow_mut().push((change, shape));
        shape
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_birth_word(word: u32) -> u32 {
    if (word as u8) < Kind::Object as u8 {
        return 0;
    }
    // A compiled shape that the runtime has not met has no others derived from it.
    entry(word).shape.map_or(word, |shape| shape.birth_word)
}

/// A shape of the runtime's own, made on first use.
pub(crate) struct LazyShape(Global<Option<&'static Shape>>);

impl LazyShape {
    pub const fn new() -> Self {
        Self(Global::new(None))
    }

    #[inline]
    pub fn get(&self, layout: impl FnOnce() -> Layout) -> &'static Shape {
        self.0.get().unwrap_or_else(|| self.create(layout))
    }

    #[cold]
    fn create(&self, layout: impl FnOnce() -> Layout) -> &'static Shape {
        self.0.borrow_mut().insert(Shape::create(layout(), Vec::new()))
    }
}
