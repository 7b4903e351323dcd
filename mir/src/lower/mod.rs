//! Lowers NIR to MIR, one function for each instance that the facts say may run.
//!
//! The result holds no `copy` or `drop`: ownership is made explicit after inlining.

mod arithmetic;
mod arrays;
mod calls;
mod classes;
mod compare;
mod data;
mod dispatch;
mod elements;
mod function;
mod layout;
mod legible;
mod objects;
mod open;
mod outline;
mod properties;
mod representation;
mod signature;
mod spread;
mod start;
mod strings;
mod type_tests;

use std::cell::OnceCell;
use std::rc::Rc;

use indexmap::IndexSet;
use morph_abi::{SHAPE_SHIFT, symbol};
use morph_nir::facts::{Facts, InstanceId, SiteFlags, SiteId};
use morph_nir::{FunctionFlags, GlobalId, KeyId, Program};
use morph_sdk::{Parameter, Registry, Returns, RuntimeSymbol, SymbolId};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::build::WORD;
use crate::{
    Aim, Data, DataId, Ending, Extern, ExternId, Function, FunctionId, Memory, Module, Overwrites,
    Region, RegionId, Support, Type,
};
use layout::{Layouts, Shape};
pub use open::{Piece, Process, Shared, lower_piece};
pub use representation::Rep;
use signature::Signature;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The program ends by checking that it has freed all that it made.
    pub check_leaks: bool,
    pub aim: Aim,
    /// `main` returns once the entry has run, and leaves the program in place for a host to call.
    pub is_library: bool,
}

/// What decides the region of an access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Area {
    Counts,
    HeaderWords,
    RuntimeState,
    Property(KeyId),
    Captures,
    /// By the site that represents the class.
    Variable(SiteId),
    Elements(SiteId),
    Global(GlobalId),
    Prototypes,
    Entries,
    ArrayLength,
    ArrayCapacity,
    ArrayData,
    TypedHeader,
    TypedElements,
    Strings,
    Interrupt,
}

enum Work {
    Instance(InstanceId),
    Entry(SiteId),
    StaticObject(SiteId),
    Shape(usize),
}

struct Lowering<'a> {
    program: &'a Program,
    facts: &'a Facts,
    registry: &'a Registry,
    layouts: Layouts<'a>,
    module: Module,
    pending: Vec<Work>,
    site_shapes: FxHashMap<SiteId, Rc<Shape>>,
    /// In the order of their indices.
    shapes: IndexSet<Rc<Shape>, FxBuildHasher>,
    cyclic_shapes: FxHashSet<Rc<Shape>>,
    instances: FxHashMap<InstanceId, (FunctionId, Rc<Signature>)>,
    entries: FxHashMap<SiteId, FunctionId>,
    externs: FxHashMap<(SymbolId, Overwrites), ExternId>,
    regions: FxHashMap<Area, RegionId>,
    statics: data::Statics,
    aim: Aim,
    classes: classes::Classes,
    /// For legible code, the module variables that some load has no constant for.
    loaded_globals: OnceCell<FxHashSet<GlobalId>>,
    /// Present for a piece of a program.
    linkage: Option<open::Linkage<'a>>,
    failure: Option<String>,
}

pub fn lower(
    program: &Program,
    facts: &Facts,
    registry: &Registry,
    options: Options,
) -> Result<Module, String> {
    let mut lowering = Lowering::new(program, facts, registry, None);
    lowering.aim = options.aim;
    if options.aim.is_source() {
        lowering.describe_sites();
    }
    lowering.instance(facts.entry);
    let anchors = lowering.anchor_table();
    lowering.finish_pending();
    let descriptor = lowering.reserve_data("program", false);
    lowering.lower_main(descriptor, options);
    lowering.finish_pending();
    lowering.describe_program(descriptor, anchors);
    lowering.describe_header_words();
    lowering.failure.map_or(Ok(lowering.module), Err)
}

fn parameter_type(parameter: Parameter) -> Type {
    match parameter {
        Parameter::Bool => Type::Bool,
        Parameter::I32 | Parameter::U32 => Type::I32,
        Parameter::F64 => Type::F64,
        Parameter::Pointer => Type::Pointer,
        Parameter::Value
        | Parameter::Reshaped
        | Parameter::Walked
        | Parameter::Called
        | Parameter::Quoted
        | Parameter::Exposed => WORD,
    }
}

fn result_type(returns: Returns) -> Type {
    match returns {
        Returns::Void | Returns::Never => Type::Void,
        Returns::Bool => Type::Bool,
        Returns::I32 | Returns::U32 => Type::I32,
        Returns::F64 | Returns::Integer => Type::F64,
        Returns::Pointer => Type::Pointer,
        Returns::String
        | Returns::Symbol
        | Returns::BigInt
        | Returns::Native
        | Returns::Strings => crate::build::CELL,
        Returns::OptionalString | Returns::Primitive | Returns::Data | Returns::Dynamic => WORD,
    }
}

fn declaration(symbol: &RuntimeSymbol) -> Extern {
    Extern {
        name: symbol.name.clone(),
        parameters: symbol.parameters.iter().copied().map(parameter_type).collect(),
        returns: result_type(symbol.returns),
        returns_string: matches!(symbol.returns, Returns::String | Returns::OptionalString),
        ending: match (symbol.returns == Returns::Never, symbol.effects.throws) {
            (false, false) => Ending::Returns,
            (false, true) => Ending::MayThrow,
            (true, true) => Ending::Throws,
            (true, false) => Ending::Exits,
        },
        memory: match symbol.effects {
            effects if effects.pure => Memory::None,
            effects if effects.reads => Memory::Reads,
            _ => Memory::Writes,
        },
        overwrites: Overwrites::Nothing,
        reusing: None,
    }
}

/// Every function of the runtime, for a backend that declares them in a header.
pub fn declare_all(registry: &Registry) -> Vec<Extern> {
    registry.symbols.values().map(declaration).collect()
}

impl<'a> Lowering<'a> {
    fn new(
        program: &'a Program,
        facts: &'a Facts,
        registry: &'a Registry,
        linkage: Option<open::Linkage<'a>>,
    ) -> Self {
        let mut lowering = Self {
            program,
            facts,
            registry,
            layouts: Layouts::new(program, facts),
            module: Module::default(),
            pending: Vec::new(),
            site_shapes: FxHashMap::default(),
            shapes: IndexSet::default(),
            cyclic_shapes: FxHashSet::default(),
            instances: FxHashMap::default(),
            entries: FxHashMap::default(),
            externs: FxHashMap::default(),
            regions: FxHashMap::default(),
            statics: data::Statics::default(),
            aim: Aim::default(),
            classes: classes::Classes::default(),
            loaded_globals: OnceCell::new(),
            linkage,
            failure: None,
        };
        let cyclic = facts.sites.iter().filter(|(_, site)| site.is(SiteFlags::CYCLIC));
        lowering.cyclic_shapes = cyclic.map(|(site, _)| lowering.shape(site)).collect();
        lowering.declare_support();
        lowering
    }

    fn finish_pending(&mut self) {
        while let Some(work) = self.pending.pop() {
            match work {
                Work::Instance(instance) => self.lower_instance(instance),
                Work::Entry(site) => self.lower_entry(site),
                Work::StaticObject(site) => self.define_static_object(site),
                Work::Shape(index) => self.describe_shape(index),
            }
        }
    }

    fn import_data(&mut self, name: &str) -> DataId {
        self.module.data.alloc(Data { name: name.into(), writable: true, ..Data::default() })
    }

    fn declare_support(&mut self) {
        self.module.regions.alloc(Region { name: "any".into(), holds_elements: false });
        self.module.exception_pending = self.import_data(symbol::EXCEPTION_PENDING);
        let unit_strings = self.import_data(symbol::UNIT_STRINGS);
        let mut routine = |operation| {
            let symbol = self.routine(operation);
            self.declare_extern(symbol, Overwrites::Nothing)
        };
        let pairs =
            [("string_concat", "string_append"), ("string_concat_all", "string_append_all")];
        let pairs = pairs.map(|(plain, reusing)| (routine(plain), routine(reusing)));
        self.module.support = Support {
            allocate: routine("allocate"),
            free: routine("free"),
            retain: routine("retain"),
            release: routine("release"),
            throw_stack_overflow: routine("throw_stack_overflow"),
            stack_limit: self.import_data(symbol::STACK_LIMIT),
            free_lists: self.import_data(symbol::FREE_LISTS),
            unit_strings,
            counts: self.region(Area::Counts),
            header_words: self.region(Area::HeaderWords),
            runtime_state: self.region(Area::RuntimeState),
            volatile: None,
        };
        for (plain, reusing) in pairs {
            self.module.externs[plain].reusing = Some(reusing);
        }
    }

    fn routine(&mut self, operation: &str) -> SymbolId {
        self.registry.routine(operation).unwrap_or_else(|| {
            self.failure
                .get_or_insert(format!("no package has a routine for the operation `{operation}`"));
            SymbolId(0)
        })
    }

    fn declare_extern(&mut self, id: SymbolId, overwrites: Overwrites) -> ExternId {
        let symbol = self.registry.symbol(id);
        let declare = || self.module.externs.alloc(Extern { overwrites, ..declaration(symbol) });
        *self.externs.entry((id, overwrites)).or_insert_with(declare)
    }

    fn region(&mut self, area: Area) -> RegionId {
        *self.regions.entry(area).or_insert_with(|| {
            let name = match area {
                Area::Property(key) => self.program.keys[key].to_string(),
                Area::Global(global) => format!("Global({})", self.program.globals[global].name),
                other => format!("{other:?}"),
            };
            self.module
                .regions
                .alloc(Region { name, holds_elements: matches!(area, Area::Elements(_)) })
        })
    }

    fn shape(&mut self, site: SiteId) -> Rc<Shape> {
        self.site_shapes.entry(site).or_insert_with(|| Rc::new(self.layouts.shape(site))).clone()
    }

    /// The header word that the site's objects are born with.
    fn header_word(&mut self, site: SiteId) -> u32 {
        let shape = self.shape(site);
        let kind = shape.kind as u32;
        let (index, is_new) = self.shapes.insert_full(shape);
        self.pending.extend(is_new.then_some(Work::Shape(index)));
        let first = self.linkage.as_ref().map_or(0, |linkage| linkage.process.next_shape());
        ((first + index as u32) << SHAPE_SHIFT) | kind
    }

    fn key_text(&self, key: KeyId) -> String {
        match &self.program.keys[key] {
            morph_nir::Key::String(units) => String::from_utf16_lossy(units),
            symbol @ morph_nir::Key::Symbol { .. } => symbol.to_string(),
        }
    }

    fn declare_function(
        &mut self,
        source: morph_nir::FunctionId,
        suffix: &str,
        returns: Type,
    ) -> FunctionId {
        let declared = &self.program.functions[source];
        let name = self.key_text(declared.name) + suffix;
        self.module.functions.alloc(Function {
            name,
            returns,
            span: declared.span,
            ..Function::default()
        })
    }

    /// Whether the instance is the program's own, and is to read like its source.
    fn is_legible(&self, instance: InstanceId) -> bool {
        let function = &self.program.functions[self.facts.instances[instance].function];
        self.aim == Aim::LegibleSource && !function.flags.contains(FunctionFlags::BUILT_IN)
    }

    fn instance(&mut self, instance: InstanceId) -> (FunctionId, Rc<Signature>) {
        if let Some(known) = self.instances.get(&instance) {
            return known.clone();
        }
        let signature =
            Rc::new(Signature::of(self.facts, instance, self.aim == Aim::LegibleSource));
        let function = self.declare_function(
            self.facts.instances[instance].function,
            "",
            signature.result_type(),
        );
        if self.aim.is_source() {
            self.describe_function(function, instance, &signature);
        }
        self.instances.insert(instance, (function, signature.clone()));
        self.pending.push(Work::Instance(instance));
        (function, signature)
    }

    /// The function that takes any arguments for a closure of this site, if anything may call it.
    fn entry(&mut self, site: SiteId) -> Option<FunctionId> {
        let facts = &self.facts.sites[site];
        let source = facts.function.filter(|_| facts.is(SiteFlags::ENTERED))?;
        if !self.entries.contains_key(&site) {
            let function = self.declare_function(source, ".entry", WORD);
            self.entries.insert(site, function);
            self.pending.push(Work::Entry(site));
        }
        Some(self.entries[&site])
    }
}
