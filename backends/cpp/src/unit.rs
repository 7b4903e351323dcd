//! The names of all that is at file scope, and how each is spelled from a given place.

use std::cell::RefCell;
use std::collections::BTreeSet;

use indexmap::IndexSet;
use morph_mir::{
    Class, Content, DataId, DataItem, Form, FunctionId, Inst, Layout, LayoutId, Membership, Module,
    Op, Origin, Place, RegionId, Stored, Symbol, Type, ssa,
};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::names::Namer;
use crate::types::{Ty, layout_of};

/// A longer string would make a template's name too long, so it is written as data.
const MAX_LITERAL: usize = 1000;

const IMPORTS: [&str; 6] = ["Any", "Array", "Shared", "String", "Unique", "Value"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Entity {
    Layout(LayoutId),
    Function(FunctionId),
    Data(DataId),
    Constant(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Global,
    App,
    BuiltIn,
    Data,
}

impl Space {
    pub fn name(self) -> &'static str {
        match self {
            Self::Global => "",
            Self::App => "app",
            Self::BuiltIn => "builtin",
            Self::Data => "data",
        }
    }

    fn of(origin: Origin) -> Self {
        if origin == Origin::Program { Self::App } else { Self::BuiltIn }
    }
}

#[derive(Default)]
pub struct Members {
    pub fields: Vec<String>,
    pub functions: Vec<FunctionId>,
    names: Namer,
}

pub struct Unit<'a> {
    pub module: &'a Module,
    pub indent: &'a str,
    /// What `main` reaches: the program's own functions in their order, then callees before callers.
    pub functions: Vec<FunctionId>,
    pub data: Vec<DataId>,
    pub members: FxHashMap<LayoutId, Members>,
    names: FxHashMap<Entity, (Space, String)>,
    /// The headers' types that go by their bare names, since the program has no use for those.
    imports: Vec<&'static str>,
    /// The types' names, which nothing else may take.
    pub type_names: Namer,
    /// The fields that an access may mean when its base has no class.
    fields: FxHashMap<(RegionId, u32, Stored), Vec<(LayoutId, usize)>>,
}

/// Everything that `main` reaches, each after what it refers to.
fn reachable(module: &Module) -> IndexSet<Entity, FxBuildHasher> {
    let entity = |symbol: &Symbol| match *symbol {
        Symbol::Function(function) => Entity::Function(function),
        Symbol::Data(data, _) => Entity::Data(data),
    };
    let mut seen = BTreeSet::new();
    let mut finished = IndexSet::default();
    let mut pending = vec![(Entity::Function(module.main), false)];
    while let Some((next, is_finished)) = pending.pop() {
        if is_finished {
            finished.insert(next);
        } else if seen.insert(next) {
            pending.push((next, true));
            let mut named = Vec::new();
            if let Entity::Function(id) = next {
                let body = &module.functions[id].body;
                for &value in
                    body.reverse_postorder().iter().flat_map(|&block| &body[block].instructions)
                {
                    match body[value].inst.op {
                        Op::Call(callee) => named.push(Entity::Function(callee)),
                        Op::Address(symbol) => named.push(entity(&symbol)),
                        _ => {}
                    }
                }
            } else if let Entity::Data(id) = next {
                for item in module.data[id].items.iter().flatten() {
                    if let DataItem::Address(symbol) = item {
                        named.push(entity(symbol));
                    }
                }
            }
            pending.extend(named.into_iter().rev().map(|entity| (entity, false)));
        }
    }
    finished
}

impl<'a> Unit<'a> {
    pub fn new(module: &'a Module, indent: &'a str, main: &str) -> Self {
        let mut unit = Self {
            module,
            indent,
            functions: Vec::new(),
            data: Vec::new(),
            members: FxHashMap::default(),
            names: FxHashMap::default(),
            imports: Vec::new(),
            type_names: Namer::default(),
            fields: FxHashMap::default(),
        };
        for entity in reachable(module) {
            match entity {
                Entity::Function(id) if id != module.main => unit.functions.push(id),
                Entity::Data(id)
                    if module.data[id].items.is_some() && unit.literal(id).is_none() =>
                {
                    unit.data.push(id)
                }
                _ => {}
            }
        }
        // A function that holds others ends after them, as the modules' own code does.
        unit.functions.sort_by_key(|&id| {
            let function = &module.functions[id];
            let is_own = function.about.origin == Origin::Program;
            (
                !is_own,
                is_own.then_some((
                    function.span.start == function.span.end,
                    function.span.file,
                    function.span.end,
                )),
            )
        });
        unit.index_fields();
        unit.name_layouts();
        unit.name_others();
        unit.names.insert(Entity::Function(module.main), (Space::Global, main.to_owned()));
        unit
    }

    pub fn layout(&self, id: LayoutId) -> &'a Layout {
        &self.module.description.layouts[id]
    }

    /// The text of data that is written as a literal wherever it is used.
    pub fn literal(&self, id: DataId) -> Option<&'a [u16]> {
        match &self.module.data[id].content {
            Content::Text(units) if units.len() <= MAX_LITERAL => Some(units),
            _ => None,
        }
    }

    fn index_fields(&mut self) {
        for (id, layout) in self.module.description.layouts.iter() {
            for (index, field) in layout.fields.iter().enumerate() {
                if let Some(region) = field.region {
                    self.fields
                        .entry((region, field.offset, field.stored))
                        .or_default()
                        .push((id, index));
                }
            }
        }
    }

    /// The fields that an access may mean, given the layout of its base if that is known.
    pub fn fields_at(&self, place: Place, base: Option<LayoutId>) -> Vec<(LayoutId, usize)> {
        let own = base.and_then(|base| {
            let description = &self.module.description;
            let holder = if let Form::Array { .. } = self.layout(base).form {
                description.array
            } else {
                base
            };
            let mut fields = self.layout(holder).fields.iter();
            Some((
                holder,
                fields.position(|field| {
                    (field.offset, field.stored) == (place.offset, place.stored)
                })?,
            ))
        });
        let any = || self.fields.get(&(place.region, place.offset, place.stored)).cloned();
        own.map(|field| vec![field]).or_else(any).unwrap_or_default()
    }

    /// At least the layouts that the code will name.
    fn mentioned_layouts(&self) -> BTreeSet<LayoutId> {
        let mut pending: Vec<Class> = Vec::new();
        for &id in self.functions.iter().chain([&self.module.main]) {
            let (body, about) = (&self.module.functions[id].body, self.module.functions[id].about);
            pending.push(about.result);
            if let Membership::Method(layout, _) | Membership::Static(layout) = about.membership {
                pending.push(Class::Cell(layout));
            }
            for value in
                body.reverse_postorder().iter().flat_map(|&block| body[block].definitions())
            {
                pending.push(body[value].inst.class);
                let field = body[value].inst.op.place().and_then(|place| {
                    self.fields.get(&(place.region, place.offset, place.stored))?.first()
                });
                pending.extend(field.map(|&(layout, _)| Class::Cell(layout)));
            }
        }
        for &id in &self.data {
            if let Content::Variable { class, .. } = self.module.data[id].content {
                pending.push(class);
            }
        }
        let mut found = BTreeSet::new();
        while let Some(class) = pending.pop() {
            if let Some(id) = layout_of(class).filter(|&id| found.insert(id)) {
                pending.extend(self.layout(id).fields.iter().map(|field| field.class));
                if let Form::Array { class, .. } = self.layout(id).form {
                    pending.push(class);
                }
            }
        }
        found
    }

    fn name_layouts(&mut self) {
        let mut records: Vec<LayoutId> = self.mentioned_layouts().into_iter().collect();
        records.retain(|&id| matches!(self.layout(id).form, Form::Record { .. }));
        records.sort_by_key(|&id| self.layout(id).origin);
        let module = self.module;
        let is_own = |name: &str| {
            let layouts = records.iter().map(|&id| (self.layout(id).origin, &self.layout(id).name));
            let functions = self
                .functions
                .iter()
                .map(|&id| (module.functions[id].about.origin, &module.functions[id].name));
            layouts.chain(functions).any(|(origin, own)| origin == Origin::Program && own == name)
        };
        self.imports = IMPORTS.into_iter().filter(|name| !is_own(name)).collect();
        self.imports.iter().for_each(|name| self.type_names.reserve(name));
        for &id in &records {
            let layout = self.layout(id);
            let name = self.type_names.claim_for_type(&layout.name);
            self.names.insert(Entity::Layout(id), (Space::of(layout.origin), name));
        }
        for id in records {
            let mut members = Members::default();
            members.names.reserve("header");
            for field in &self.layout(id).fields {
                members.fields.push(
                    members.names.claim_unless(&field.name, |name| self.type_names.contains(name)),
                );
            }
            self.members.insert(id, members);
        }
    }

    fn name_others(&mut self) {
        let module = self.module;
        let mut namer = self.type_names.clone();
        let mut own_data = BTreeSet::new();
        for &id in &self.functions {
            let function = &module.functions[id];
            let name = &function.name;
            let name = match function.about.membership {
                Membership::None => namer.claim_for_function(name),
                Membership::Method(layout, _) | Membership::Static(layout) => {
                    let members = self.members.entry(layout).or_default();
                    members.functions.push(id);
                    members.names.claim_unless(name, |name| self.type_names.contains(name))
                }
            };
            self.names.insert(Entity::Function(id), (Space::of(function.about.origin), name));
            for (_, value) in
                function.body.values.iter().filter(|_| function.about.origin == Origin::Program)
            {
                if let Op::Address(Symbol::Data(data, _)) = value.inst.op {
                    own_data.insert(data);
                }
            }
        }
        for (index, (name, _)) in module.description.constants.iter().enumerate() {
            self.names.insert(Entity::Constant(index), (Space::App, namer.claim(name)));
        }
        let mut tables = Namer::default();
        for &id in &self.data {
            let data = &module.data[id];
            let name = match data.content {
                Content::Variable { .. } if own_data.contains(&id) => {
                    (Space::App, namer.claim(&data.name))
                }
                Content::Variable { .. } => (Space::BuiltIn, namer.claim(&data.name)),
                Content::Words | Content::Text(_) => (Space::Data, tables.claim(&data.name)),
            };
            self.names.insert(Entity::Data(id), name);
        }
    }

    pub fn name(&self, entity: Entity) -> &str {
        &self.names[&entity].1
    }

    pub fn is_named(&self, entity: Entity) -> bool {
        self.names.contains_key(&entity)
    }

    /// The named constant that a value is a use of.
    pub fn constant(&self, value: &ssa::Value<Inst>) -> Option<usize> {
        let (Op::Constant(bits), Some(name)) = (value.inst.op, &value.name) else { return None };
        let number = match value.inst.ty {
            Type::F64 => f64::from_bits(bits),
            Type::I64 => bits as i64 as f64,
            Type::I32 => (bits as i32).into(),
            _ => return None,
        };
        let mut constants = self.module.description.constants.iter();
        constants.position(|(known, value)| known == name && value.to_bits() == number.to_bits())
    }

    pub fn space(&self, entity: Entity) -> Space {
        self.names[&entity].0
    }

    pub fn owner(&self, function: FunctionId) -> Option<LayoutId> {
        match self.module.functions[function].about.membership {
            Membership::None => None,
            Membership::Method(layout, _) | Membership::Static(layout) => Some(layout),
        }
    }
}

/// What a piece of code needs to have been declared before it.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    pub named: BTreeSet<Entity>,
    /// The structs whose members it uses.
    pub opened: BTreeSet<LayoutId>,
    pub includes: BTreeSet<&'static str>,
    pub imports: BTreeSet<&'static str>,
    /// The warnings that the source program, rather than its translation, would cause.
    pub silenced: BTreeSet<&'static str>,
}

impl Needs {
    pub fn add(&mut self, other: &Self) {
        self.named.extend(&other.named);
        self.opened.extend(&other.opened);
        self.includes.extend(&other.includes);
        self.imports.extend(&other.imports);
        self.silenced.extend(&other.silenced);
    }
}

/// A place in the file, and what the code there has named.
pub struct Scope<'a> {
    pub unit: &'a Unit<'a>,
    pub space: Space,
    owner: Option<LayoutId>,
    pub needs: RefCell<Needs>,
}

impl<'a> Scope<'a> {
    pub fn new(unit: &'a Unit<'a>, space: Space, owner: Option<LayoutId>) -> Self {
        Self { unit, space, owner, needs: RefCell::default() }
    }

    pub fn name(&self, entity: Entity) -> String {
        self.needs.borrow_mut().named.insert(entity);
        let (space, name) = (self.unit.space(entity), self.unit.name(entity));
        if let Entity::Function(function) = entity
            && let Some(owner) = self.unit.owner(function)
        {
            return format!("{}::{name}", self.open(owner));
        }
        let is_hidden =
            self.owner.is_some_and(|owner| self.unit.members[&owner].names.contains(name));
        if space == self.space && !is_hidden {
            name.to_owned()
        } else {
            format!("{}::{name}", space.name())
        }
    }

    /// The name of a struct whose members are used.
    pub fn open(&self, layout: LayoutId) -> String {
        if let Form::Record { .. } = self.unit.layout(layout).form {
            self.needs.borrow_mut().opened.insert(layout);
        }
        self.cell_type(layout)
    }

    pub fn include(&self, header: &'static str) {
        self.needs.borrow_mut().includes.insert(header);
    }

    pub fn silence(&self, warning: &'static str) {
        self.needs.borrow_mut().silenced.insert(warning);
    }

    /// One of the headers' types, without its namespace if the file imports it.
    fn header_type(&self, name: &str) -> String {
        match self.unit.imports.iter().find(|&&import| import == name) {
            Some(import) if self.space != Space::Global => {
                self.needs.borrow_mut().imports.insert(import);
                name.to_owned()
            }
            _ => format!("morph::{name}"),
        }
    }

    pub fn cell_type(&self, id: LayoutId) -> String {
        let layout = self.unit.layout(id);
        match layout.form {
            Form::Record { .. } => self.name(Entity::Layout(id)),
            Form::Runtime => self.header_type(&layout.name),
            Form::Array { class: Class::Cell(element), .. } => {
                format!("{}<{}>", self.header_type("Array"), self.cell_type(element))
            }
            Form::Array { stored, class } => {
                format!("{}<{}>", self.header_type("Array"), self.slot_type(stored, class))
            }
        }
    }

    pub fn slot_type(&self, stored: Stored, class: Class) -> String {
        match stored {
            Stored::I8 => "int8_t".into(),
            Stored::U8 => "uint8_t".into(),
            Stored::I16 => "int16_t".into(),
            Stored::U16 => "uint16_t".into(),
            Stored::F32 => "float".into(),
            _ => self.spell(Ty::of_slot(stored, class)),
        }
    }

    pub fn spell(&self, ty: Ty) -> String {
        match ty {
            Ty::Void => "void".into(),
            Ty::Bool => "bool".into(),
            Ty::Int32 => "int32_t".into(),
            Ty::Uint32 => "uint32_t".into(),
            Ty::Int64 => "int64_t".into(),
            Ty::Double => "double".into(),
            Ty::Pointer => "void*".into(),
            Ty::Pack(count) => format!("morph::Pack<{count}>"),
            Ty::Constant | Ty::Borrowed(None) => self.header_type("Value"),
            Ty::Borrowed(Some(layout)) => self.cell_type(layout) + "*",
            Ty::Owned(None) => self.header_type("Any"),
            Ty::Owned(Some(layout)) => {
                let handle = if self.unit.layout(layout).is_unique { "Unique" } else { "Shared" };
                format!("{}<{}>", self.header_type(handle), self.cell_type(layout))
            }
            Ty::Struct(layout) => self.open(layout),
        }
    }
}
