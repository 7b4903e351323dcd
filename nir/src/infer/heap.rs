//! Making sites, and linking the packages' objects member by member.

use morph_abi::{Anchor, Kind, attribute};
use morph_ssa::ValueId;
use rustc_hash::FxHashMap;

use super::Analysis;
use super::constructors::Layout;
use crate::facts::{
    CellId, InstanceId, Kinds, Name, Names, Number, Property, Site, SiteFlags, SiteId, Type,
};
use crate::{
    Body, Constant, FieldKind, FunctionFlags, GlobalId, KeyId, NewObject, StaticId, StaticMember,
};

const RUNTIME_ERRORS: [Anchor; 5] = [
    Anchor::ErrorPrototype,
    Anchor::TypeErrorPrototype,
    Anchor::RangeErrorPrototype,
    Anchor::SyntaxErrorPrototype,
    Anchor::ReferenceErrorPrototype,
];

/// Past this many literals of one form in an instance, as in a table of data, the rest share a site.
const MAX_SIMILAR_LITERALS: usize = 24;

/// A literal's keys with their attributes; `None` for an array.
type Form = Option<Vec<(KeyId, u8)>>;

#[derive(Default)]
pub(super) struct Heap {
    /// The sites of an instance's literals.
    literals: FxHashMap<(InstanceId, Form), Vec<SiteId>>,
    /// The objects that go with each array of parsed data.
    data_objects: FxHashMap<SiteId, SiteId>,
    /// The sites of each spread.
    pub(super) copies: FxHashMap<(InstanceId, ValueId), Vec<SiteId>>,
    pub(super) instance_layouts: FxHashMap<SiteId, Layout>,
}

impl Analysis<'_> {
    pub(super) fn new_site(&mut self, kind: Kind, flags: SiteFlags) -> SiteId {
        let site = Site {
            kind,
            flags,
            origin: None,
            declaration: None,
            function: None,
            partner: None,
            typed: None,
            born: Default::default(),
            initializers: Default::default(),
            properties: Default::default(),
            captures: Vec::new(),
            birth_prototype: self.new_cell(),
            prototype: self.new_cell(),
            shared_instance: None,
            flags_signal: self.new_cell(),
            names_signal: self.new_cell(),
        };
        self.facts.sites.alloc(site)
    }

    pub(super) fn give_prototype(&mut self, site: SiteId, prototype: Type) {
        let prototype = prototype.objects().with(prototype.kinds & Kinds::NULL);
        for parent in self.facts.sites_of(prototype) {
            self.facts.sites[parent].flags |= SiteFlags::PROTOTYPE;
        }
        self.write(self.facts.sites[site].birth_prototype, prototype);
        self.write(self.facts.sites[site].prototype, prototype);
    }

    fn new_foreign_site(&mut self, kind: Kind, prototype: Anchor) -> SiteId {
        let site = self.new_site(kind, SiteFlags::FOREIGN);
        let prototype = self.anchor(prototype);
        self.give_prototype(site, prototype);
        site
    }

    /// The site of an instruction in the running instance, and whether it is new.
    pub(super) fn site_at(
        &mut self,
        value: ValueId,
        kind: Kind,
        flags: SiteFlags,
    ) -> (SiteId, bool) {
        let instance = self.task.instance;
        if let Some(&site) = self.facts.instances[instance].allocations.get(&(value, None)) {
            return (site, false);
        }
        let site = self.new_site(kind, flags);
        self.facts.sites[site].origin = Some((instance, value));
        self.facts.instances[instance].allocations.insert((value, None), site);
        (site, true)
    }

    /// Like `site_at`, for a literal with these plain fields, or for an array literal.
    pub(super) fn literal_site(
        &mut self,
        value: ValueId,
        fields: Option<Vec<(KeyId, u8)>>,
    ) -> (SiteId, bool) {
        let (instance, kind) =
            (self.task.instance, if fields.is_some() { Kind::Object } else { Kind::Array });
        let form = (instance, fields);
        if let Some(&shared) =
            self.heap.literals.get(&form).and_then(|sites| sites.get(MAX_SIMILAR_LITERALS))
        {
            self.facts.instances[instance].allocations.entry((value, None)).or_insert(shared);
        }
        let (site, is_new) = self.site_at(value, kind, SiteFlags::empty());
        self.heap.literals.entry(form).or_default().extend(is_new.then_some(site));
        (site, is_new)
    }

    /// The site's flags, for a task that must run again if they change.
    pub(super) fn flags_of(&mut self, site: SiteId) -> SiteFlags {
        self.read(self.facts.sites[site].flags_signal);
        self.facts.sites[site].flags
    }

    /// Says whether any flag is new.
    pub(super) fn mark(&mut self, site: SiteId, flags: SiteFlags) -> bool {
        let is_new = !self.facts.sites[site].flags.contains(flags);
        if is_new {
            self.facts.sites[site].flags |= flags;
            self.wake_readers(self.facts.sites[site].flags_signal);
        }
        is_new
    }

    pub(super) fn property(&mut self, site: SiteId, name: Name) -> Property {
        if let Some(&property) = self.facts.sites[site].properties.get(&name) {
            return property;
        }
        let value = self.new_cell();
        self.facts.sites[site].properties.insert(name, Property { value, accessors: None });
        self.cells[value.index()].exposes = self.exposes_property(site, name);
        self.wake_readers(self.facts.sites[site].names_signal);
        if let Name::Key(key) = name {
            self.link_member(site, key, value);
        }
        self.facts.sites[site].properties[&name]
    }

    pub(super) fn store(&mut self, site: SiteId, name: Name, ty: Type) {
        let cell = self.property(site, name).value;
        self.write(cell, ty);
    }

    /// A store into an object that something may already refer to.
    pub(super) fn store_late(&mut self, site: SiteId, name: Name, ty: Type) {
        let cell = self.property(site, name).value;
        self.overwrite(cell, ty);
    }

    pub(super) fn store_accessors(&mut self, site: SiteId, name: Name, getter: Type, setter: Type) {
        let property = self.property(site, name);
        let (getters, setters) = property.accessors.unwrap_or_else(|| {
            let cells = (self.new_cell(), self.new_cell());
            let exposes = self.cells[property.value.index()].exposes;
            self.cells[cells.0.index()].exposes = exposes;
            self.cells[cells.1.index()].exposes = exposes;
            self.facts.sites[site].properties[&name].accessors = Some(cells);
            self.wake_readers(property.value);
            cells
        });
        self.write(getters, getter);
        self.write(setters, setter);
    }

    /// Gives a newly reached property the value that it has from the start, if it has one.
    fn link_member(&mut self, site: SiteId, key: KeyId, cell: CellId) {
        let Site { declaration, function, .. } = self.facts.sites[site];
        if let Some(function) = function
            && key == self.facts.names.prototype
            && self.program.functions[function].flags.contains(FunctionFlags::LAZY_PROTOTYPE)
        {
            let prototype = self.lazy_prototype(site);
            self.overwrite(cell, self.facts.site_type(prototype));
        }
        let Some(declaration) = declaration else { return };
        let members = &self.program.statics[declaration].members;
        match members.iter().find(|(name, _)| *name == key).map(|(_, member)| member.clone()) {
            Some(StaticMember::Data { value, .. }) => {
                let ty = self.constant(value);
                self.write(cell, ty);
            }
            Some(StaticMember::Accessor { getter, setter, .. }) => {
                let [getter, setter] = [getter, setter].map(|function| {
                    self.constant(function.map_or(Constant::Undefined, Constant::Static))
                });
                self.store_accessors(site, Name::Key(key), getter, setter);
            }
            None => {}
        }
    }

    fn lazy_prototype(&mut self, function: SiteId) -> SiteId {
        let Names { constructor, prototype, .. } = self.facts.names;
        let site = self.new_foreign_site(Kind::Object, Anchor::ObjectPrototype);
        if self.facts.sites[function].is(SiteFlags::STATIC) {
            self.facts.sites[site].flags = SiteFlags::STATIC;
            self.facts.sites[site].partner = Some((constructor, function));
            self.facts.sites[function].partner = Some((prototype, site));
        } else {
            // The runtime makes it when it is first asked for.
            self.mark(function, SiteFlags::OPEN);
        }
        self.facts.sites[site].born.insert(constructor, attribute::METHOD);
        self.store(site, Name::Key(constructor), self.facts.site_type(function));
        site
    }

    fn static_site(&mut self, id: StaticId) -> SiteId {
        if let Some(&site) = self.facts.statics.get(&id) {
            return site;
        }
        let declared = self.program.statics[id].clone();
        let kind = if declared.function.is_some() { Kind::Function } else { Kind::Object };
        let site = self.new_site(kind, SiteFlags::STATIC);
        self.facts.statics.insert(id, site);
        let facts = &mut self.facts.sites[site];
        facts.declaration = Some(id);
        facts.function = declared.function;
        facts.born.extend(declared.members.iter().map(|(key, member)| match member {
            StaticMember::Data { attributes, .. } => (*key, *attributes),
            StaticMember::Accessor { attributes, .. } => (*key, attributes | attribute::ACCESSOR),
        }));
        let prototype = self.constant(declared.prototype.map_or(Constant::Null, Constant::Static));
        self.give_prototype(site, prototype);
        // The runtime reads these unasked, to print objects and errors.
        let names = self.facts.names;
        for (key, member) in &declared.members {
            let is_shown = self.facts.sites[site].born[key] & attribute::ENUMERABLE != 0;
            let is_text = matches!(member, StaticMember::Data { value: Constant::Key(text), .. } if self.program.keys[*text].is_string());
            if is_shown || is_text || [names.constructor, names.prototype].contains(key) {
                self.property(site, Name::Key(*key));
            }
        }
        site
    }

    pub(super) fn constant(&mut self, constant: Constant) -> Type {
        match constant {
            Constant::Undefined => Type::UNDEFINED,
            Constant::Null => Type::of(Kinds::NULL),
            Constant::Hole => Type::of(Kinds::HOLE),
            Constant::Bool(value) => Type::outcomes(value, !value),
            Constant::Number(value) => Type::number(Number::exactly(value)),
            Constant::Key(key) => self.facts.key_type(self.program, key),
            Constant::Static(id) if self.facts.is_open => self.shared_object(id),
            Constant::Static(id) => {
                let site = self.static_site(id);
                self.facts.site_type(site)
            }
        }
    }

    pub(super) fn anchor(&mut self, anchor: Anchor) -> Type {
        self.constant(self.program.anchor(anchor))
    }

    /// Makes what the runtime needs whatever the program does.
    pub(super) fn link_anchors(&mut self) {
        for &anchor in Anchor::ALL {
            self.anchor(anchor);
        }
        for prototype in RUNTIME_ERRORS {
            let site = self.new_foreign_site(Kind::Object, prototype);
            for name in ["stack", "message"] {
                let key = self.program.keys.string(name);
                self.facts.sites[site].born.insert(key, attribute::METHOD);
                self.store(site, Name::Key(key), Type::STRING);
            }
            self.write(self.thrown, self.facts.site_type(site));
        }
    }

    pub(super) fn global(&mut self, global: GlobalId) -> CellId {
        if let Some(&cell) = self.facts.globals.get(&global) {
            return cell;
        }
        let cell = self.new_cell();
        self.facts.globals.insert(global, cell);
        if self.facts.is_open {
            self.share(cell);
        }
        if let Some(initial) = self.program.globals[global].initial {
            let ty = self.constant(initial);
            self.write(cell, ty);
        }
        cell
    }

    pub(super) fn new_object(&mut self, body: &Body, value: ValueId, object: &NewObject) -> Type {
        let kind = if object.function.is_some() { Kind::Function } else { Kind::Object };
        let flags = if object.once { SiteFlags::STATIC } else { SiteFlags::empty() };
        let is_record = kind == Kind::Object
            && !object.once
            && !object.fields.is_empty()
            && object.fields.iter().all(|field| field.kind == FieldKind::Data);
        let (site, is_new) = if is_record {
            self.literal_site(
                value,
                Some(object.fields.iter().map(|field| (field.key, field.attributes)).collect()),
            )
        } else {
            self.site_at(value, kind, flags)
        };
        if is_new {
            let captures = (0..object.captures + object.scratch).map(|_| self.new_cell()).collect();
            let facts = &mut self.facts.sites[site];
            facts.function = object.function;
            facts.captures = captures;
            let is_ordinary = |function| {
                self.program.functions[function].flags.contains(FunctionFlags::LAZY_PROTOTYPE)
            };
            if object.once && object.function.is_some_and(is_ordinary) {
                facts.born.insert(self.facts.names.prototype, attribute::WRITABLE);
            }
            facts.born.extend(object.fields.iter().map(|field| match field.kind {
                FieldKind::Accessor => (field.key, field.attributes | attribute::ACCESSOR),
                FieldKind::Data | FieldKind::Deferred => (field.key, field.attributes),
            }));
        }
        let operands: Vec<Type> =
            body[value].operands.iter().map(|&operand| self.type_of(operand)).collect();
        self.give_prototype(site, operands[0]);
        let (captured, mut rest) = operands[1..].split_at(object.captures as usize);
        for (index, &ty) in captured.iter().enumerate() {
            self.write(self.facts.sites[site].captures[index], ty);
        }
        for field in &object.fields {
            let name = Name::Key(field.key);
            match field.kind {
                FieldKind::Data => self.store(site, name, rest[0]),
                FieldKind::Accessor => self.store_accessors(site, name, rest[0], rest[1]),
                FieldKind::Deferred => self.store(site, name, Type::NEVER),
            }
            rest = &rest[field.kind.operand_count()..];
        }
        self.facts.site_type(site)
    }

    pub(super) fn new_variable(&mut self, value: ValueId, initial: Type) -> Type {
        let (site, is_new) = self.site_at(value, Kind::Record, SiteFlags::empty());
        if is_new {
            self.facts.sites[site].captures = vec![self.new_cell()];
        }
        self.write(self.facts.sites[site].captures[0], initial);
        self.facts.site_type(site)
    }

    pub(super) fn new_array(&mut self, value: ValueId, flags: SiteFlags, elements: Type) -> Type {
        let (site, _) = self.site_at(value, Kind::Array, flags);
        let prototype = self.anchor(Anchor::ArrayPrototype);
        self.give_prototype(site, prototype);
        if elements.may_be(Kinds::HOLE) {
            self.mark(site, SiteFlags::HOLEY);
        }
        self.store(site, Name::Elements, elements.without(Kinds::HOLE));
        self.facts.site_type(site)
    }

    /// A tree of parsed data: one site for its arrays and one for its objects.
    pub(super) fn new_data(&mut self, value: ValueId) -> Type {
        let (arrays, is_new) = self.site_at(value, Kind::Array, SiteFlags::FOREIGN);
        if is_new {
            let objects = self.new_foreign_site(Kind::Object, Anchor::ObjectPrototype);
            self.heap.data_objects.insert(arrays, objects);
        }
        let objects = self.heap.data_objects[&arrays];
        let primitives = Type::number(Number { nan: false, ..Number::ANY })
            .with(Kinds::NULL | Kinds::BOOLEAN | Kinds::STRING);
        let containers = self.join(self.facts.site_type(arrays), self.facts.site_type(objects));
        let data = self.join(primitives, containers);
        self.store(objects, Name::OtherStrings, data);
        self.new_array(value, SiteFlags::FOREIGN, data);
        data
    }
}
