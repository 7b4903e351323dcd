//! Static data: literals, static objects, module variables, and the tables that describe them.

use std::collections::BTreeMap;
use std::mem::{offset_of, size_of};

use indexmap::IndexMap;
use morph_abi::{
    AccessorPair, FieldDescriptor, FunctionCell, Header, IMMORTAL, Kind, PRIVATE_SYMBOL,
    PROPERTY_CACHE_SIZE, ProgramDescriptor, SLOT_SIZE, ShapeDescriptor, SourceText, StringCell,
    SymbolCell, shape_flag, string_flag, value,
};
use morph_nir::facts::{Name, SiteFlags, SiteId};
use morph_nir::{Constant, FunctionFlags, GlobalId, Key, KeyId, StaticMember};
use morph_ssa::{FileId, Span};
use rustc_hash::FxBuildHasher;

use super::layout::{Member, Prototype, Shape};
use super::{Lowering, Shared, Work};
use crate::{Content, Data, DataId, DataItem, Symbol};

const POINTER_SIZE: usize = 8;

/// A dynamic word or a pointer that is known at compile time.
#[derive(Clone, Copy)]
pub enum Word {
    Bits(u64),
    Address(Symbol),
}

/// Zeroed bytes, filled in by offset.
struct Record {
    bytes: Vec<u8>,
    addresses: BTreeMap<usize, Symbol>,
}

impl Record {
    fn new(size: usize) -> Self {
        Self { bytes: vec![0; size], addresses: BTreeMap::new() }
    }

    fn cell(size: usize, word: u32) -> Self {
        let mut record = Self::new(size);
        record.put(offset_of!(Header, count), &IMMORTAL.to_le_bytes());
        record.put(offset_of!(Header, word), &word.to_le_bytes());
        record
    }

    fn put(&mut self, offset: usize, bytes: &[u8]) {
        self.bytes[offset..offset + bytes.len()].copy_from_slice(bytes);
    }

    fn put_word(&mut self, offset: usize, word: Word) {
        match word {
            Word::Bits(bits) => self.put(offset, &bits.to_le_bytes()),
            Word::Address(symbol) => _ = self.addresses.insert(offset, symbol),
        }
    }

    fn into_items(self) -> Vec<DataItem> {
        let mut items = Vec::new();
        let mut written = 0;
        for (offset, symbol) in self.addresses {
            items.extend(
                (written < offset).then(|| DataItem::Bytes(self.bytes[written..offset].to_vec())),
            );
            items.push(DataItem::Address(symbol));
            written = offset + POINTER_SIZE;
        }
        items.extend(
            (written < self.bytes.len()).then(|| DataItem::Bytes(self.bytes[written..].to_vec())),
        );
        items
    }
}

#[derive(Default)]
pub struct Statics {
    /// By code units, since a symbol's description is a literal too.
    strings: IndexMap<Box<[u16]>, DataId, FxBuildHasher>,
    pub symbols: IndexMap<KeyId, DataId, FxBuildHasher>,
    pub objects: IndexMap<SiteId, DataId, FxBuildHasher>,
    pub globals: IndexMap<GlobalId, DataId, FxBuildHasher>,
    shapes: BTreeMap<usize, Record>,
    sources: BTreeMap<FileId, DataId>,
}

fn start_of(data: DataId) -> Word {
    Word::Address(Symbol::Data(data, 0))
}

impl Lowering<'_> {
    pub(super) fn reserve_data(&mut self, name: &str, writable: bool) -> DataId {
        let items = Some(Vec::new());
        self.module.data.alloc(Data { name: name.into(), items, writable, ..Data::default() })
    }

    fn fill(&mut self, data: DataId, record: Record) -> Word {
        self.module.data[data].items = Some(record.into_items());
        start_of(data)
    }

    fn add_data(&mut self, name: &str, writable: bool, record: Record) -> Word {
        let data = self.reserve_data(name, writable);
        self.fill(data, record)
    }

    fn zeroed_data(&mut self, name: &str, size: u32) -> DataId {
        self.module.data.alloc(Data {
            name: name.into(),
            items: Some(vec![DataItem::Zeros(size)]),
            writable: true,
            ..Data::default()
        })
    }

    pub(super) fn property_cache(&mut self) -> Symbol {
        Symbol::Data(self.zeroed_data("cache", PROPERTY_CACHE_SIZE), 0)
    }

    pub(super) fn global(&mut self, global: GlobalId) -> Symbol {
        if let Some(symbol) = self.import(Shared::Global(global)) {
            return symbol;
        }
        if !self.statics.globals.contains_key(&global) {
            let data = self.zeroed_data(&self.program.globals[global].name, SLOT_SIZE);
            self.statics.globals.insert(global, data);
            if self.aim.is_source() {
                self.module.data[data].content = self.describe_global(global);
            }
        }
        Symbol::Data(self.statics.globals[&global], 0)
    }

    fn string(&mut self, units: &[u16]) -> Word {
        if let &[unit @ 0..=255] = units {
            let offset = u32::from(unit) * size_of::<StringCell>() as u32;
            return Word::Address(Symbol::Data(self.module.support.unit_strings, offset));
        }
        if let Some(linkage) = &self.linkage {
            return Word::Bits(linkage.process.literal(units));
        }
        if let Some(&data) = self.statics.strings.get(units) {
            return start_of(data);
        }
        let is_wide = units.iter().any(|&unit| unit > 255);
        let bytes: Vec<u8> = units
            .iter()
            .flat_map(|unit| unit.to_le_bytes().into_iter().take(1 + usize::from(is_wide)))
            .collect();
        let word = Kind::String as u32
            | string_flag::INTERNED
            | if is_wide { string_flag::WIDE } else { 0 };
        let preview = String::from_utf16_lossy(&units[..units.len().min(24)]);
        let data = self.reserve_data(&format!("{preview:?}"), true);
        self.statics.strings.insert(units.into(), data);
        self.module.data[data].content = Content::Text(units.into());
        let text = size_of::<StringCell>();
        let mut record = Record::cell(text + bytes.len(), word);
        record.put(offset_of!(StringCell, length), &(units.len() as u32).to_le_bytes());
        record.put_word(
            offset_of!(StringCell, units),
            Word::Address(Symbol::Data(data, text as u32)),
        );
        record.put(text, &bytes);
        self.fill(data, record)
    }

    pub(super) fn key(&mut self, key: KeyId) -> Word {
        let (description, private) = match &self.program.keys[key] {
            Key::String(units) => return self.string(units),
            Key::Symbol { description, private, .. } => (description, *private),
        };
        if let Some(symbol) = self.import(Shared::Symbol(key)) {
            return Word::Address(symbol);
        }
        if let Some(&data) = self.statics.symbols.get(&key) {
            return start_of(data);
        }
        let data = self.reserve_data(description, true);
        self.statics.symbols.insert(key, data);
        let mut record = Record::cell(
            size_of::<SymbolCell>(),
            Kind::Symbol as u32 | if private { PRIVATE_SYMBOL } else { 0 },
        );
        let text = self.string(&description.encode_utf16().collect::<Vec<_>>());
        record.put_word(offset_of!(SymbolCell, description), text);
        self.fill(data, record)
    }

    pub(super) fn static_object(&mut self, site: SiteId) -> Word {
        let declaration = self.facts.sites[site].declaration;
        if let Some(symbol) = declaration.and_then(|id| self.import(Shared::Object(id))) {
            return Word::Address(symbol);
        }
        if !self.statics.objects.contains_key(&site) {
            let facts = &self.facts.sites[site];
            let name = match (facts.declaration, facts.function) {
                (Some(declaration), _) => self.program.statics[declaration].label.clone(),
                (None, Some(function)) => {
                    format!("closure {}", self.key_text(self.program.functions[function].name))
                }
                (None, None) => format!("object {site}"),
            };
            let data = self.reserve_data(&name, true);
            self.statics.objects.insert(site, data);
            self.pending.push(Work::StaticObject(site));
        }
        start_of(self.statics.objects[&site])
    }

    pub(super) fn word(&mut self, constant: Constant) -> Word {
        Word::Bits(match constant {
            Constant::Undefined => value::UNDEFINED,
            Constant::Null => value::NULL,
            Constant::Hole => value::HOLE,
            Constant::Bool(false) => value::FALSE,
            Constant::Bool(true) => value::TRUE,
            Constant::Number(number) if number.is_nan() => value::NAN_BITS + value::NUMBER_OFFSET,
            Constant::Number(number) => number.to_bits() + value::NUMBER_OFFSET,
            Constant::Key(key) => return self.key(key),
            Constant::Static(id) => match self.facts.statics.get(&id) {
                Some(&site) => return self.static_object(site),
                None => value::HOLE,
            },
        })
    }

    fn member_word(&mut self, member: &StaticMember) -> Word {
        match *member {
            StaticMember::Data { value, .. } => self.word(value),
            StaticMember::Accessor { getter, setter, .. } => {
                let mut record = Record::cell(size_of::<AccessorPair>(), Kind::Record as u32);
                for (offset, function) in [
                    (offset_of!(AccessorPair, getter), getter),
                    (offset_of!(AccessorPair, setter), setter),
                ] {
                    record.put_word(
                        offset,
                        self.word(function.map_or(Constant::Undefined, Constant::Static)),
                    );
                }
                self.add_data("accessors", true, record)
            }
        }
    }

    /// A package's object is complete. A program's gets its fields when the code that makes it runs.
    pub(super) fn define_static_object(&mut self, site: SiteId) {
        let (shape, facts) = (self.shape(site), &self.facts.sites[site]);
        let mut record = Record::cell(shape.size as usize, self.header_word(site));
        if let (Some(linkage), Some(_), Some(_)) =
            (&self.linkage, facts.declaration, facts.function)
        {
            let entry = Word::Bits(linkage.process.pending_entry());
            record.put_word(offset_of!(FunctionCell, entry), entry);
        } else if let Some(entry) = self.entry(site) {
            record
                .put_word(offset_of!(FunctionCell, entry), Word::Address(Symbol::Function(entry)));
        }
        if let Some((key, partner)) = facts.partner
            && let Some(field) = shape.field(Member::Property(key))
        {
            record.put_word(field.offset as usize, self.static_object(partner));
        }
        let members = facts
            .declaration
            .map_or(&[][..], |declaration| &self.program.statics[declaration].members);
        for (key, member) in members {
            if let Some(field) = shape.field(Member::Property(*key)) {
                let is_linked =
                    self.facts.is_open || facts.properties.contains_key(&Name::Key(*key));
                record.put_word(
                    field.offset as usize,
                    if is_linked { self.member_word(member) } else { Word::Bits(value::HOLE) },
                );
            }
        }
        self.fill(self.statics.objects[&site], record);
    }

    /// Where the source of the shape's function is, if the program may ask for it.
    fn quoted_span(&self, shape: &Shape) -> Option<Span> {
        let owner = shape.owner.filter(|&owner| self.facts.is_quoted(owner))?;
        let function = &self.program.functions[self.facts.sites[owner].function?];
        (!function.flags.contains(FunctionFlags::BUILT_IN)).then_some(function.span)
    }

    /// Functions nest, so they share the text of their file.
    fn source_text(&mut self, file: FileId) -> DataId {
        if let Some(&data) = self.statics.sources.get(&file) {
            return data;
        }
        let text = self.program.stripped_texts.get(&file).unwrap_or(&self.program.files[file].text);
        let data = self.reserve_data("source", false);
        self.module.data[data].items = Some(vec![DataItem::Bytes(text.as_bytes().to_vec())]);
        self.statics.sources.insert(file, data);
        data
    }

    fn describe_fields(&mut self, shape: &Shape) -> Word {
        let (end, source) =
            (shape.fields.len() * size_of::<FieldDescriptor>(), self.quoted_span(shape));
        let mut record = Record::new(end + source.map_or(0, |_| size_of::<SourceText>()));
        if let Some(span) = source {
            let start = Word::Address(Symbol::Data(self.source_text(span.file), span.start));
            record.put_word(end + offset_of!(SourceText, start), start);
            record.put_word(
                end + offset_of!(SourceText, length),
                Word::Bits((span.end - span.start).into()),
            );
        }
        for (index, field) in shape.fields.iter().enumerate() {
            let start = index * size_of::<FieldDescriptor>();
            if let Member::Property(key) = field.member {
                record.put_word(start + offset_of!(FieldDescriptor, key), self.key(key));
            }
            record.put(start + offset_of!(FieldDescriptor, offset), &field.offset.to_le_bytes());
            record.put(start + offset_of!(FieldDescriptor, slot), &[field.slot as u8]);
            record.put(start + offset_of!(FieldDescriptor, attributes), &[field.attributes]);
        }
        self.add_data("fields", false, record)
    }

    fn shape_flags(&self, owner: SiteId) -> u8 {
        let site = &self.facts.sites[owner];
        let declared = site
            .function
            .map_or(FunctionFlags::empty(), |function| self.program.functions[function].flags);
        let flags = [
            (declared.contains(FunctionFlags::CONSTRUCTOR), shape_flag::CONSTRUCTOR),
            (declared.contains(FunctionFlags::CLASS), shape_flag::CLASS),
            (declared.contains(FunctionFlags::LAZY_PROTOTYPE), shape_flag::LAZY_PROTOTYPE),
            (declared.contains(FunctionFlags::ASYNC), shape_flag::ASYNC),
            (declared.contains(FunctionFlags::GENERATOR), shape_flag::GENERATOR),
            (
                site.is(SiteFlags::EXPOSED | SiteFlags::AT_RISK)
                    && !site.is(SiteFlags::OPAQUE | SiteFlags::MODIFIED),
                shape_flag::ASSUMED_CONSTANT,
            ),
        ];
        flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag).sum()
    }

    pub(super) fn describe_shape(&mut self, index: usize) {
        let shape = self.shapes[index].clone();
        let mut record = Record::new(size_of::<ShapeDescriptor>());
        match shape.prototype {
            Prototype::Null => {
                record.put_word(offset_of!(ShapeDescriptor, prototype), Word::Bits(value::NULL))
            }
            Prototype::Static(site) => {
                record.put_word(offset_of!(ShapeDescriptor, prototype), self.static_object(site))
            }
            Prototype::Stored(offset) => record
                .put(offset_of!(ShapeDescriptor, prototype_offset), &(offset as u16).to_le_bytes()),
        }
        if shape.size > u32::from(u16::MAX) {
            self.failure.get_or_insert(format!(
                "an object has {} fields; split it, or use a Map",
                shape.fields.len()
            ));
        }
        if let Some(function) = shape.owner.and_then(|owner| self.facts.sites[owner].function) {
            let function = &self.program.functions[function];
            record.put_word(offset_of!(ShapeDescriptor, name), self.key(function.name));
            record.put(offset_of!(ShapeDescriptor, arity), &function.arity.to_le_bytes());
        }
        record.put_word(offset_of!(ShapeDescriptor, fields), self.describe_fields(&shape));
        record.put(
            offset_of!(ShapeDescriptor, field_count),
            &(shape.fields.len() as u32).to_le_bytes(),
        );
        record.put(offset_of!(ShapeDescriptor, size), &shape.size.to_le_bytes());
        record.put(
            offset_of!(ShapeDescriptor, extra_offset),
            &(shape.extra_offset as u16).to_le_bytes(),
        );
        record.put(offset_of!(ShapeDescriptor, kind), &[shape.kind as u8]);
        record.put(offset_of!(ShapeDescriptor, elements), &[shape.elements as u8]);
        let acyclic = if self.cyclic_shapes.contains(&shape) { 0 } else { shape_flag::ACYCLIC };
        let flags = shape.owner.map_or(0, |owner| self.shape_flags(owner)) | acyclic;
        record.put(offset_of!(ShapeDescriptor, flags), &[flags]);
        record.put(
            offset_of!(ShapeDescriptor, has_source),
            &[self.quoted_span(&shape).is_some().into()],
        );
        self.statics.shapes.insert(index, record);
    }

    fn table(&mut self, name: &str, words: &[Word]) -> Word {
        let mut record = Record::new(words.len() * POINTER_SIZE);
        for (index, &word) in words.iter().enumerate() {
            record.put_word(index * POINTER_SIZE, word);
        }
        self.add_data(name, false, record)
    }

    pub(super) fn anchor_table(&mut self) -> Word {
        let words: Vec<Word> =
            self.program.anchors.iter().map(|&anchor| self.word(anchor)).collect();
        self.table("anchors", &words)
    }

    /// Must come last: it lists all that has been laid out.
    pub(super) fn describe_program(&mut self, descriptor: DataId, anchors: Word) {
        let shapes = self.reserve_data("shapes", false);
        let described = std::mem::take(&mut self.statics.shapes);
        self.module.data[shapes].items =
            Some(described.into_values().flat_map(Record::into_items).collect());
        let literals: Vec<Word> = self.statics.strings.values().copied().map(start_of).collect();
        let objects: Vec<Word> = self.statics.objects.values().copied().map(start_of).collect();

        let mut record = Record::new(size_of::<ProgramDescriptor>());
        record.put_word(offset_of!(ProgramDescriptor, shapes), start_of(shapes));
        record.put_word(offset_of!(ProgramDescriptor, literals), self.table("literals", &literals));
        record.put_word(offset_of!(ProgramDescriptor, statics), self.table("statics", &objects));
        record.put_word(offset_of!(ProgramDescriptor, anchors), anchors);
        record.put(
            offset_of!(ProgramDescriptor, shape_count),
            &(self.shapes.len() as u32).to_le_bytes(),
        );
        record.put(
            offset_of!(ProgramDescriptor, literal_count),
            &(literals.len() as u32).to_le_bytes(),
        );
        record.put(
            offset_of!(ProgramDescriptor, static_count),
            &(objects.len() as u32).to_le_bytes(),
        );
        self.fill(descriptor, record);
    }
}
