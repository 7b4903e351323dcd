//! Describes sites as structs, for a backend that writes source code.
//!
//! Sites share a struct if they have one shape, and either meet in some value or hold the same
//! classes in their fields. So `Link<number>` and `Link<string>` come apart, and no value that has
//! one shape is left without a struct.

use std::mem::offset_of;

use indexmap::IndexMap;
use morph_abi::{ArrayCell, FunctionCell, Kind, StringCell};
use morph_nir::facts::{self, InstanceId, Kinds, Name, SiteFlags, SiteId};
use morph_nir::{FunctionFlags, GlobalId, Op as Nir};
use morph_ssa::ValueId;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::elements::stored_as;
use super::function::FunctionLowering;
use super::layout::{Member, Prototype, slot_for};
use super::representation::{Rep, stored};
use super::signature::{Input, Signature};
use super::{Area, Lowering};
use crate::{
    About, Class, Content, Field, Form, FunctionId, Layout, LayoutId, Membership, Origin, Stored,
    Type,
};

/// Each round tells apart the sites that differ one field deeper.
const MAX_ROUNDS: usize = 4;
const MAX_ARRAY_DEPTH: u32 = 3;

#[derive(Default)]
pub struct Classes {
    records: FxHashMap<SiteId, LayoutId>,
    /// One site of each record.
    samples: Vec<(LayoutId, SiteId)>,
    arrays: FxHashMap<(Stored, Class), LayoutId>,
    /// The structs whose prototype holds each function.
    homes: FxHashMap<SiteId, Vec<LayoutId>>,
}

fn root(parents: &[usize], mut index: usize) -> usize {
    while parents[index] != index {
        index = parents[index];
    }
    index
}

fn capitalized(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Lowering<'_> {
    fn is_record(&self, site: SiteId) -> bool {
        let site = &self.facts.sites[site];
        matches!(site.kind, Kind::Object | Kind::Function | Kind::Record)
            && !site.is(SiteFlags::FOREIGN)
    }

    /// The records, in sets whose members have one shape and meet in some value.
    fn companies(&mut self) -> Vec<Vec<SiteId>> {
        let facts = self.facts;
        let mut parents: Vec<usize> = (0..facts.sites.len()).collect();
        let types = facts.instances.iter().flat_map(|(_, instance)| &instance.types);
        let sets: IndexMap<_, _, FxBuildHasher> = types.map(|&ty| (ty.sites, ty)).collect();
        for ty in sets.into_values() {
            let mut leaders = FxHashMap::default();
            for site in facts.sites_of(ty) {
                let leader = *leaders.entry(self.shape(site)).or_insert(site);
                let (left, right) = (root(&parents, leader.index()), root(&parents, site.index()));
                parents[left.max(right)] = left.min(right);
            }
        }
        let mut companies: IndexMap<usize, Vec<SiteId>, FxBuildHasher> = IndexMap::default();
        for (site, _) in facts.sites.iter().filter(|&(site, _)| self.is_record(site)) {
            companies.entry(root(&parents, site.index())).or_default().push(site);
        }
        companies.into_values().collect()
    }

    /// What all of the sites hold in a member.
    fn held_class(&mut self, sites: &[SiteId], member: Member) -> Class {
        let contents = sites.iter().map(|&site| self.layouts.content((site, member)));
        let content = contents.fold(facts::Type::NEVER, |all, one| self.facts.join(all, one));
        self.cell_class(content, 0)
    }

    fn group_records(&mut self) -> Vec<Vec<SiteId>> {
        let companies = self.companies();
        let first = self.module.description.layouts.len();
        let mut groups: IndexMap<_, Vec<SiteId>, FxBuildHasher> = IndexMap::default();
        for round in 0..MAX_ROUNDS {
            groups.clear();
            for company in &companies {
                let shape = self.shape(company[0]);
                let held = shape.fields.iter().filter(|_| round > 0);
                let held: Vec<Class> =
                    held.map(|field| self.held_class(company, field.member)).collect();
                groups.entry((shape, held)).or_default().extend(company);
            }
            self.classes.records.clear();
            for (index, sites) in groups.values().enumerate() {
                self.classes
                    .records
                    .extend(sites.iter().map(|&site| (site, LayoutId::new(first + index))));
            }
        }
        groups.into_values().collect()
    }

    fn runtime_layout(&mut self, name: &str, fields: &[(&str, usize, Stored, Area)]) -> LayoutId {
        let fields = fields.iter().map(|&(name, offset, stored, area)| Field {
            name: name.into(),
            offset: offset as u32,
            stored,
            class: Class::Any,
            region: Some(self.region(area)),
        });
        let fields = fields.collect();
        self.add_layout(name.into(), Origin::Compiler, Form::Runtime, fields)
    }

    fn add_layout(
        &mut self,
        name: String,
        origin: Origin,
        form: Form,
        fields: Vec<Field>,
    ) -> LayoutId {
        let layout = Layout {
            name,
            span: Default::default(),
            origin,
            form,
            fields,
            is_variable: false,
            is_unique: false,
        };
        self.module.description.layouts.alloc(layout)
    }

    fn describe_runtime(&mut self) {
        self.module.description.string = self.runtime_layout(
            "String",
            &[
                ("length", offset_of!(StringCell, length), Stored::I32, Area::Strings),
                ("units", offset_of!(StringCell, units), Stored::Pointer, Area::Strings),
            ],
        );
        self.module.description.array = self.runtime_layout(
            "ArrayCell",
            &[
                ("size", offset_of!(ArrayCell, dense), Stored::I32, Area::ArrayLength),
                ("size", offset_of!(ArrayCell, dense), Stored::I32, Area::TypedHeader),
                ("capacity", offset_of!(ArrayCell, capacity), Stored::I32, Area::ArrayCapacity),
                ("data", offset_of!(ArrayCell, data), Stored::Pointer, Area::ArrayData),
                ("data", offset_of!(ArrayCell, data), Stored::Pointer, Area::TypedHeader),
                ("beyond", offset_of!(ArrayCell, beyond), Stored::I32, Area::ArrayCapacity),
                ("front", offset_of!(ArrayCell, front), Stored::I32, Area::ArrayCapacity),
                ("extra", offset_of!(ArrayCell, extra), Stored::Pointer, Area::Entries),
            ],
        );
        let operations = ["string_equal", "string_compare", "throw", "catch"];
        let [string_equal, string_compare, throw, catch] = operations.map(|operation| {
            let symbol = self.routine(operation);
            self.declare_extern(symbol, crate::Overwrites::Nothing)
        });
        let description = &mut self.module.description;
        (description.string_equal, description.string_compare) = (string_equal, string_compare);
        (description.throw, description.catch) = (throw, catch);
    }

    /// The name of the class that a prototype belongs to.
    fn class_name(&self, prototype: SiteId) -> Option<String> {
        let facts = &self.facts.sites[prototype];
        if let Some(declaration) = facts.declaration {
            return Some(
                self.program.statics[declaration].label.strip_suffix(".prototype")?.into(),
            );
        }
        let constructor =
            self.facts.content(self.program, prototype, Name::Key(self.facts.names.constructor));
        let class = facts.partner.map(|(_, site)| site).or(self.facts.only_site(constructor))?;
        Some(self.key_text(self.program.functions[self.facts.sites[class].function?].name))
    }

    /// The interface that an object literal has the keys of.
    fn interface_name(&self, site: SiteId) -> Option<String> {
        let keys: Vec<String> =
            self.facts.sites[site].born.keys().map(|&key| self.key_text(key)).collect();
        let fits = |record: &&morph_nir::RecordName| {
            keys.iter().all(|key| record.keys.iter().any(|(declared, _)| declared == key))
                && record.keys.iter().all(|(key, is_optional)| *is_optional || keys.contains(key))
        };
        let found = self.program.record_names.iter().find(fits);
        found.filter(|_| !keys.is_empty()).map(|record| record.name.clone())
    }

    /// The instruction that makes the site's objects.
    fn maker(&self, site: SiteId) -> Option<(&morph_nir::Body, ValueId)> {
        let (instance, value) = self.facts.sites[site].origin?;
        Some((&self.facts.instances[instance].body, value))
    }

    /// A function without a name is called after the one that makes it.
    fn function_name(&self, site: SiteId) -> String {
        let (site, name) =
            (&self.facts.sites[site], |id| self.key_text(self.program.functions[id].name));
        let own = site.function.map(name).filter(|own| !own.is_empty());
        let maker = site.origin.map(|(maker, _)| maker).filter(|&maker| maker != self.facts.entry);
        let maker = maker
            .map(|maker| name(self.facts.instances[maker].function))
            .filter(|it| !it.is_empty());
        own.or(maker.map(|maker| maker + "_lambda")).unwrap_or("lambda".into())
    }

    fn record_name(&mut self, site: SiteId) -> String {
        let (facts, prototype) = (&self.facts.sites[site], self.shape(site).prototype);
        let maker = self.maker(site).map(|(body, value)| &body[value]);
        let variable = maker.and_then(|maker| maker.name.as_deref()).map(capitalized);
        match (facts.function, prototype) {
            (Some(_), _) if facts.is(SiteFlags::STATIC) => {
                capitalized(&self.function_name(site)) + "Statics"
            }
            (Some(_), _) => {
                capitalized(self.function_name(site).trim_end_matches("_lambda")) + "Closure"
            }
            _ if facts.kind == Kind::Record => "Variable".into(),
            _ if facts.is(SiteFlags::PROTOTYPE) => {
                self.class_name(site).unwrap_or_default() + "Prototype"
            }
            (_, Prototype::Static(prototype))
                if maker.is_some_and(|maker| maker.inst == Nir::BindThis) =>
            {
                self.class_name(prototype).unwrap_or("Instance".into())
            }
            _ => self.interface_name(site).or(variable).unwrap_or("Record".into()),
        }
    }

    fn capture_name(&self, site: SiteId, index: u32) -> String {
        let named = || {
            let (body, value) = self.maker(site)?;
            let Nir::NewObject(object) = &body[value].inst else { return Some("value".into()) };
            let captured =
                (index < object.captures).then(|| body[value].operands[1 + index as usize])?;
            Some(body[captured].name.as_deref()?.to_owned())
        };
        named().unwrap_or_else(|| format!("saved{index}"))
    }

    fn record_fields(&mut self, sites: &[SiteId]) -> Vec<Field> {
        let shape = self.shape(sites[0]);
        let mut fields = Vec::new();
        for field in &shape.fields {
            let (name, area) = match field.member {
                Member::Property(key) => (self.key_text(key), Some(Area::Property(key))),
                Member::Capture(index) => {
                    let area = (shape.kind != Kind::Record).then_some(Area::Captures);
                    (self.capture_name(sites[0], index), area)
                }
                Member::Elements => continue,
            };
            let (class, region) =
                (self.held_class(sites, field.member), area.map(|area| self.region(area)));
            fields.push(Field {
                name,
                offset: field.offset,
                stored: stored(field.slot),
                class,
                region,
            });
        }
        let mut add = |name: &str, offset, stored, area| {
            let region = Some(self.region(area));
            fields.push(Field { name: name.into(), offset, stored, class: Class::Any, region });
        };
        if let Prototype::Stored(offset) = shape.prototype {
            add("prototype", offset, Stored::Value, Area::Prototypes);
        }
        if shape.kind == Kind::Function {
            add("entry", offset_of!(FunctionCell, entry) as u32, Stored::Pointer, Area::Entries);
        }
        if shape.extra_offset != 0 {
            add("extra", shape.extra_offset, Stored::Pointer, Area::Entries);
        }
        fields.sort_by_key(|field| field.offset);
        fields
    }

    fn origin_of(&self, function: morph_nir::FunctionId) -> Origin {
        let is_built_in = self.program.functions[function].flags.contains(FunctionFlags::BUILT_IN);
        if is_built_in { Origin::Package } else { Origin::Program }
    }

    fn origin_of_site(&self, site: SiteId) -> Origin {
        let site = &self.facts.sites[site];
        let maker = site.origin.filter(|_| !site.is(SiteFlags::STATIC));
        let maker = maker.map(|(instance, _)| self.facts.instances[instance].function);
        maker.map_or(Origin::Package, |function| self.origin_of(function))
    }

    fn note_methods(&mut self, layout: LayoutId, site: SiteId) {
        let Prototype::Static(prototype) = self.shape(site).prototype else { return };
        let holder = &self.facts.sites[prototype];
        for &key in holder.born.keys().filter(|_| holder.declaration.is_none()) {
            let content = self.facts.content(self.program, prototype, Name::Key(key));
            if let Some(method) = self.facts.only_site(content) {
                self.classes.homes.entry(method).or_default().push(layout);
            }
        }
    }

    pub(super) fn describe_sites(&mut self) {
        self.describe_runtime();
        // While they are being grouped, records have numbers but no layouts, and arrays neither.
        let groups = self.group_records();
        for sites in &groups {
            let origin =
                sites.iter().map(|&site| self.origin_of_site(site)).min().unwrap_or_default();
            let name = self.record_name(sites[0]);
            let layout = self.add_layout(name, origin, Form::Record { word: 0 }, Vec::new());
            let span = self.maker(sites[0]).map(|(body, value)| body[value].span);
            self.module.description.layouts[layout].span = span.unwrap_or_default();
            self.classes.samples.push((layout, sites[0]));
            self.note_methods(layout, sites[0]);
        }
        for (sites, (id, sample)) in groups.iter().zip(self.classes.samples.clone()) {
            let fields = self.record_fields(sites);
            let layout = &mut self.module.description.layouts[id];
            (layout.fields, layout.is_variable) =
                (fields, self.facts.sites[sample].kind == Kind::Record);
        }
    }

    /// Must come last, when it is known which shapes the program has.
    pub(super) fn describe_header_words(&mut self) {
        for (layout, site) in std::mem::take(&mut self.classes.samples) {
            let shape = self.shape(site);
            let word = if self.shapes.contains(&shape) { self.header_word(site) } else { 0 };
            self.module.description.layouts[layout].form = Form::Record { word };
        }
    }

    fn array_layout(&mut self, sites: &[SiteId], depth: u32) -> Option<LayoutId> {
        let stored = stored_as(self.shape(sites[0]).elements);
        let is_alike = |this: &mut Self, site: SiteId| {
            matches!(this.facts.sites[site].kind, Kind::Array | Kind::TypedArray)
                && stored_as(this.shape(site).elements) == stored
        };
        if self.classes.samples.is_empty() || !sites.iter().all(|&site| is_alike(self, site)) {
            return None;
        }
        let mut class = Class::Any;
        if stored == Stored::Value && depth < MAX_ARRAY_DEPTH {
            let contents = sites.iter().map(|&site| self.layouts.content((site, Member::Elements)));
            let content = contents.fold(facts::Type::NEVER, |all, one| self.facts.join(all, one));
            class = self.cell_class(content, depth + 1);
        }
        if !self.classes.arrays.contains_key(&(stored, class)) {
            let form = Form::Array { stored, class };
            let layout = self.add_layout("Array".into(), Origin::Compiler, form, Vec::new());
            self.classes.arrays.insert((stored, class), layout);
        }
        Some(self.classes.arrays[&(stored, class)])
    }

    fn cell_class(&mut self, ty: facts::Type, depth: u32) -> Class {
        let cells = ty.without(Kinds::NULLISH | Kinds::HOLE);
        let sites: Vec<SiteId> = self.facts.sites_of(cells).collect();
        if cells.is_string() && !cells.is_never() {
            return Class::Cell(self.module.description.string);
        }
        // A static object is only compared and passed on, and its struct would be noise.
        let is_static = |site: &SiteId| self.facts.sites[*site].is(SiteFlags::STATIC);
        if sites.is_empty()
            || sites.iter().any(is_static)
            || !self.facts.keep_sites(cells, |_| false).is_never()
        {
            return Class::Any;
        }
        let record = |site| self.classes.records.get(site).copied();
        let layout = match record(&sites[0]) {
            None => self.array_layout(&sites, depth),
            first => first.filter(|_| sites.iter().all(|site| record(site) == first)),
        };
        layout.map_or(Class::Any, Class::Cell)
    }

    /// The class of a value that has the type `ty`, and lies in a register as `register`.
    pub(super) fn class_in(&mut self, ty: facts::Type, register: Type) -> Class {
        let (low, high) = (f64::from(i32::MIN), f64::from(i32::MAX));
        match register {
            _ if !self.aim.is_source() => Class::Any,
            Type::I64
                if Rep::of(self.facts, ty) == Rep::Int
                    && ty.number.is_integer_within(low, high) =>
            {
                Class::Small
            }
            Type::Value(_) => self.cell_class(ty, 0),
            _ => Class::Any,
        }
    }

    pub(super) fn describe_function(
        &mut self,
        id: FunctionId,
        instance: InstanceId,
        signature: &Signature,
    ) {
        let source = &self.facts.instances[instance];
        let origin = self.origin_of(source.function);
        let result = self.class_in(signature.result, signature.result_type());
        let homes = source
            .closure
            .and_then(|site| self.classes.homes.get(&site))
            .cloned()
            .unwrap_or_default();
        let position = signature.inputs.iter().position(|&(input, _)| input == Input::This);
        let receiver = position.map(|position| signature.inputs[position].1);
        let receiver = receiver.filter(|ty| !ty.may_be(Kinds::NULLISH));
        let receiver = receiver.map(|ty| self.class_in(ty, crate::build::WORD));
        let new_target = self.facts.cell(source.new_target);
        let is_class = new_target.may_be_object() && !new_target.may_be(Kinds::UNDEFINED);
        let is_own =
            |layout: LayoutId| self.module.description.layouts[layout].origin == Origin::Program;
        let membership = match (receiver.zip(position), result, homes.first()) {
            _ if origin != Origin::Program => Membership::None,
            (Some((Class::Cell(layout), position)), ..) if is_own(layout) => {
                Membership::Method(layout, position)
            }
            (_, Class::Cell(layout), _) if is_class && is_own(layout) => Membership::Static(layout),
            (_, _, Some(&layout)) if is_own(layout) => Membership::Static(layout),
            _ => Membership::None,
        };
        let declared = source.closure.and_then(|site| self.facts.sites[site].declaration);
        let name = match (declared, source.closure) {
            (Some(declaration), _) => {
                self.program.statics[declaration].label.replace(".prototype", "")
            }
            (None, Some(site)) => self.function_name(site),
            (None, None) => "run".into(),
        };
        let function = &mut self.module.functions[id];
        function.about = About { origin, membership, result, ..About::default() };
        function.name = match membership {
            _ if !is_class => name,
            Membership::None => format!("create_{name}"),
            _ => "create".into(),
        };
    }

    pub(super) fn describe_global(&mut self, global: GlobalId) -> Content {
        let ty = self.facts.cell(self.facts.globals[&global]);
        let stored = stored(slot_for(ty));
        let register = if stored == Stored::I64 { Type::I64 } else { crate::build::WORD };
        Content::Variable { stored, class: self.class_in(ty, register) }
    }
}

impl FunctionLowering<'_, '_> {
    /// Notes what the facts say of a value wherever it exists.
    pub fn classify(&mut self, value: ValueId, ty: facts::Type) {
        if self.build.body[value].inst.class == Class::Any {
            self.build.body[value].inst.class = self.unit.class_in(ty, self.build.type_of(value));
        }
    }
}
