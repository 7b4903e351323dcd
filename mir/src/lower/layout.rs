//! How each site's objects lie in memory.
//!
//! Places that one instruction may access share a representation, so that it needs no test. Sites
//! whose descriptions then agree share a shape.

use std::mem::{offset_of, size_of};

use morph_abi::{Elements, FunctionCell, Header, Kind, SLOT_SIZE, Slot, attribute, sentinel};
use morph_nir::facts::{Facts, Instance, Kinds, Name, SiteFlags, SiteId, Type};
use morph_nir::{Constant, KeyId, Op, Program};
use morph_ssa::ValueId;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Member {
    Property(KeyId),
    Capture(u32),
    Elements,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub member: Member,
    pub offset: u32,
    pub slot: Slot,
    pub attributes: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Prototype {
    Null,
    Static(SiteId),
    /// Each object keeps its own, at this offset.
    Stored(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub kind: Kind,
    pub prototype: Prototype,
    pub fields: Vec<Field>,
    pub elements: Elements,
    pub size: u32,
    pub extra_offset: u32,
    /// A function or a static object has a shape to itself, so the shape identifies the site.
    pub owner: Option<SiteId>,
    /// Keeps the shapes that a `Dynamic` value may have apart from those that facts rely on.
    opaque: bool,
}

impl Shape {
    pub fn field(&self, member: Member) -> Option<Field> {
        self.fields.iter().find(|field| field.member == member).copied()
    }
}

pub fn slot_for(ty: Type) -> Slot {
    match (ty.is_number_or(Kinds::empty()) && ty.may_be_number(), ty.number.is_safe_integer()) {
        (true, true) => Slot::Int,
        (true, false) => Slot::Float,
        (false, _) => Slot::Value,
    }
}

fn elements_for(ty: Type) -> Elements {
    if !ty.is_number_or(Kinds::UNDEFINED) || !ty.may_be_number() {
        Elements::Value
    } else if ty
        .number
        .is_integer_within(f64::from(sentinel::INT_UNDEFINED + 1), f64::from(i32::MAX))
    {
        Elements::Int
    } else {
        Elements::Float
    }
}

type Storage = (SiteId, Member);

pub struct Layouts<'a> {
    program: &'a Program,
    facts: &'a Facts,
    /// Union-find over places. A place without an entry represents its class.
    parents: FxHashMap<Storage, Storage>,
    /// What each class of more than one place may hold.
    contents: FxHashMap<Storage, Type>,
}

impl<'a> Layouts<'a> {
    pub fn new(program: &'a Program, facts: &'a Facts) -> Self {
        let mut layouts =
            Self { program, facts, parents: FxHashMap::default(), contents: FxHashMap::default() };
        for (_, instance) in facts.instances.iter() {
            for value in instance.reached() {
                layouts.unify_access(instance, value);
            }
        }
        layouts
    }

    /// The place that stands for all that share a representation with this one.
    pub fn class_of(&self, mut storage: Storage) -> Storage {
        while let Some(&parent) = self.parents.get(&storage) {
            storage = parent;
        }
        storage
    }

    /// What the place may hold, over its whole class.
    pub fn content(&self, storage: Storage) -> Type {
        let (site, member) = self.class_of(storage);
        if let Some(&content) = self.contents.get(&(site, member)) {
            return content;
        }
        let facts = &self.facts.sites[site];
        match member {
            Member::Capture(index) => self.facts.cell(facts.captures[index as usize]),
            // The runtime's own arrays hold dynamic words, whatever is in them.
            Member::Elements if facts.is(SiteFlags::FOREIGN | SiteFlags::ARGUMENTS) => Type::ANY,
            Member::Elements => self.facts.content(self.program, site, Name::Elements),
            Member::Property(key)
                if facts.declaration.is_some()
                    || facts.born.get(&key).is_none_or(|born| born & attribute::ACCESSOR != 0) =>
            {
                Type::ANY
            }
            Member::Property(key) => self.facts.content(self.program, site, Name::Key(key)),
        }
    }

    fn unify(&mut self, left: Storage, right: Storage) {
        let (left, right) = (self.class_of(left), self.class_of(right));
        if left != right {
            // The older site stays the root, which keeps chains short: sites arrive in order.
            let (root, child) = if left.0 < right.0 { (left, right) } else { (right, left) };
            let content = self.facts.join(self.content(left), self.content(right));
            self.parents.insert(child, root);
            self.contents.insert(root, content);
        }
    }

    fn unify_access(&mut self, instance: &Instance, value: ValueId) {
        let facts = self.facts;
        let operand = |index: usize| instance.type_of(instance.body[value].operands[index]);
        let member = match instance.body[value].inst {
            Op::LoadCell | Op::StoreCell => Member::Capture(0),
            Op::Append | Op::RemoveLast => Member::Elements,
            Op::Get(_) | Op::Set(_) | Op::Define { .. } => match facts.only_primitive(operand(1)) {
                Some(Constant::Key(key)) => Member::Property(key),
                _ if operand(1).may_be_number() => Member::Elements,
                _ => return,
            },
            _ => return,
        };
        let mut leaders: Vec<SiteId> = Vec::new();
        for id in facts.sites_of(operand(0)) {
            let site = &facts.sites[id];
            let has_member = match member {
                Member::Property(key) => site.born.contains_key(&key) && site.declaration.is_none(),
                Member::Capture(_) => site.kind == Kind::Record,
                Member::Elements => site.kind == Kind::Array,
            };
            if !has_member || site.is(SiteFlags::OPAQUE) {
                continue;
            }
            match leaders
                .iter()
                .find(|&&leader| facts.sites[leader].born.keys().eq(site.born.keys()))
            {
                Some(&leader) => self.unify((leader, member), (id, member)),
                None => leaders.push(id),
            }
        }
    }

    pub fn shape(&self, id: SiteId) -> Shape {
        let site = &self.facts.sites[id];
        let is_array = matches!(site.kind, Kind::Array | Kind::TypedArray);
        let mut size = if site.kind == Kind::Function {
            size_of::<FunctionCell>()
        } else {
            size_of::<Header>()
        } as u32;
        let mut next_offset = || {
            size += SLOT_SIZE;
            size - SLOT_SIZE
        };

        let is_stored = |&index: &u32| {
            site.kind == Kind::Record
                || !self.facts.is_constant(self.content((id, Member::Capture(index))))
        };
        let captures = (0..site.captures.len() as u32)
            .filter(is_stored)
            .map(|index| (Member::Capture(index), 0));
        // A member that is not linked stays out, unless a computed name may ask for it.
        let lists_all = site.declaration.is_some()
            && site.is(SiteFlags::EXPOSED)
            && self.facts.reads_computed_names;
        let listed = site.born.iter().filter(|(key, _)| {
            lists_all
                || !site.is(SiteFlags::STATIC)
                || site.properties.contains_key(&Name::Key(**key))
        });
        let members =
            captures.chain(listed.map(|(&key, &attributes)| (Member::Property(key), attributes)));
        let reserved = self.facts.reserved_keys(self.program, id).into_iter();
        let members = members.chain(
            reserved.map(|key| (Member::Property(key), attribute::PLAIN | attribute::RESERVED)),
        );
        let fields = members
            .map(|(member, attributes)| Field {
                member,
                attributes,
                offset: next_offset(),
                slot: slot_for(self.content((id, member))),
            })
            .collect();

        let inherited = self.facts.cell(site.birth_prototype);
        let prototype = match self.facts.only_object(inherited) {
            Some(object) => Prototype::Static(object),
            None if !inherited.may_be_object() => Prototype::Null,
            None => Prototype::Stored(next_offset()),
        };
        let extra_offset = match site.kind {
            Kind::Function => offset_of!(FunctionCell, extra) as u32,
            _ if is_array => offset_of!(morph_abi::ArrayCell, extra) as u32,
            _ if site.has_fixed_shape() && !site.is(SiteFlags::EXPOSED | SiteFlags::AT_RISK) => 0,
            _ => next_offset(),
        };
        let elements = match site.kind {
            Kind::Array => elements_for(self.content((id, Member::Elements))),
            _ => site.typed.unwrap_or(Elements::Value),
        };
        Shape {
            kind: site.kind,
            prototype,
            fields,
            elements,
            size: if is_array { 0 } else { size },
            extra_offset,
            owner: (site.kind == Kind::Function || site.is(SiteFlags::STATIC)).then_some(id),
            opaque: site.is(SiteFlags::OPAQUE),
        }
    }
}
