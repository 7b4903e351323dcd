//! What analysis has proved, as side tables over NIR. Lowering reads these and derives nothing.

mod number;
mod resolve;
mod site;
mod split;
mod types;

use std::rc::Rc;

use id_arena::Arena;
use morph_ssa::{BlockId, Span, ValueId, define_id};
use rustc_hash::{FxHashMap, FxHashSet};

pub use number::{MAX_SAFE, Number};
pub use resolve::Resolution;
pub use site::{CellId, Initializer, Link, Name, Property, Site, SiteFlags, SiteId};
pub use types::{Kinds, SetId, Sets, Type};

use crate::{Body, Constant, FunctionId, GlobalId, KeyId, Program, StaticId};

define_id!(InstanceId, "i");

/// The callees of one call.
#[derive(Clone, Debug, Default)]
pub struct Targets {
    /// The instance to call for a closure of each site.
    pub direct: Vec<(SiteId, InstanceId)>,
    /// Whether the callee may be a function that is not listed.
    pub indirect: bool,
    /// The call spreads the caller's own arguments, of which there are always this many.
    pub forwarded: Option<u32>,
}

/// One function, analysed for one closure site and one group of callers.
#[derive(Clone, Debug)]
pub struct Instance {
    pub function: FunctionId,
    pub body: Rc<Body>,
    /// `None` for the program's entry.
    pub closure: Option<SiteId>,
    /// Indexed by value. An instruction that is `NEVER` ends its block, if it is reached at all.
    pub types: Vec<Type>,
    /// For each block, how many instructions are reached, plus one if the terminator is.
    pub(crate) progress: Vec<u32>,
    pub this: CellId,
    pub new_target: CellId,
    pub result: CellId,
    pub argument_count: CellId,
    pub(crate) arguments: Vec<CellId>,
    /// Arguments at unknown positions.
    pub(crate) spread: CellId,
    pub calls: FxHashMap<ValueId, Targets>,
    /// The site of each allocation. `BindThis` has one for each known `new.target`.
    pub allocations: FxHashMap<(ValueId, Option<SiteId>), SiteId>,
    /// For each `Spread`, the site that it makes from sources of the listed sites.
    pub copies: FxHashMap<ValueId, Vec<(Vec<SiteId>, SiteId)>>,
    /// The instructions, other than calls, that may run a getter, a setter or a conversion method.
    pub reentrant: FxHashSet<ValueId>,
    /// Where the store or call is that made a value's type a union.
    pub widened_at: FxHashMap<ValueId, Span>,
    /// The caller that it was cloned for, or else the instance that made its closure.
    pub parent: Option<InstanceId>,
    pub(crate) depth: u32,
}

impl Instance {
    pub fn type_of(&self, value: ValueId) -> Type {
        self.types[value.index()]
    }

    pub fn reaches(&self, block: BlockId) -> bool {
        self.progress[block.index()] > 0
    }

    pub fn finishes(&self, block: BlockId) -> bool {
        self.progress[block.index()] as usize > self.body[block].instructions.len()
    }

    pub fn reached_in(&self, block: BlockId) -> &[ValueId] {
        let instructions = &self.body[block].instructions;
        &instructions[..instructions.len().min(self.progress[block.index()] as usize)]
    }

    /// Every instruction that may run.
    pub fn reached(&self) -> impl Iterator<Item = ValueId> + '_ {
        self.body.block_ids().flat_map(|block| self.reached_in(block)).copied()
    }
}

/// The property names that the language itself uses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Names {
    pub length: KeyId,
    pub name: KeyId,
    pub prototype: KeyId,
    pub constructor: KeyId,
    pub empty: KeyId,
}

#[derive(Default)]
pub struct Facts {
    pub sets: Sets,
    pub instances: Arena<Instance, InstanceId>,
    pub sites: Arena<Site, SiteId>,
    pub(crate) cells: Arena<Type, CellId>,
    pub globals: FxHashMap<GlobalId, CellId>,
    pub statics: FxHashMap<StaticId, SiteId>,
    pub names: Names,
    pub entry: InstanceId,
    /// Whether a property of a `Dynamic` value is read by a computed name, which may be that of a
    /// built-in that was not linked.
    pub reads_computed_names: bool,
    /// Whether the program changes a prototype that all arrays have.
    pub(crate) changes_array_prototypes: bool,
    /// Whether it may ask for the source text of a `Dynamic` function.
    pub(crate) quotes_exposed: bool,
    /// Whether the program can make a cycle of references.
    pub has_cycles: bool,
    /// One loop for each group of sites that can lie on them. No site stands for any `Dynamic` value.
    pub cycles: Vec<Vec<(Option<SiteId>, Link)>>,
    /// Where a property of a `Dynamic` value is first accessed.
    pub first_dynamic_access: Option<(InstanceId, Span)>,
    /// Whether these are the facts of one piece of a program that is still growing.
    pub is_open: bool,
    /// For a function's site: the instance that its entry prefers, for a plain call with as many
    /// arguments as its `length`, if they are numbers wherever the instance's are.
    pub numeric_instances: FxHashMap<SiteId, InstanceId>,
}

impl Facts {
    pub fn cell(&self, cell: CellId) -> Type {
        self.cells[cell]
    }

    /// Whether it is one of `numeric_instances`, which are taken to run as often as a loop.
    pub fn is_numeric(&self, id: InstanceId) -> bool {
        let site = self.instances[id].closure;
        site.is_some_and(|site| self.numeric_instances.get(&site) == Some(&id))
    }

    pub fn join(&self, left: Type, right: Type) -> Type {
        self.sets.join(left, right)
    }

    pub fn sites_of(&self, ty: Type) -> impl ExactSizeIterator<Item = SiteId> + use<> {
        self.sets.sites(ty.sites)
    }

    pub fn site_type(&self, site: SiteId) -> Type {
        Type { sites: self.sets.single(site.0), ..Type::NEVER }
    }

    pub fn key_type(&self, program: &Program, key: KeyId) -> Type {
        let set = self.sets.single(key.0);
        if program.keys[key].is_string() {
            Type { strings: set, ..Type::NEVER }
        } else {
            Type { symbols: set, ..Type::NEVER }
        }
    }

    /// The type, less the sites that `keep` rejects.
    pub fn keep_sites(&self, ty: Type, mut keep: impl FnMut(SiteId) -> bool) -> Type {
        Type { sites: self.sets.filter(ty.sites, |site| keep(SiteId(site))), ..ty }
    }

    /// The site, if the type is nothing but one site.
    pub fn only_site(&self, ty: Type) -> Option<SiteId> {
        let mut sites = self.sites_of(ty);
        let alone = sites.len() == 1 && Type { sites: SetId::EMPTY, ..ty }.is_never();
        sites.next().filter(|_| alone)
    }

    /// The object, if the type is one whose address is known.
    pub fn only_object(&self, ty: Type) -> Option<SiteId> {
        self.only_site(ty).filter(|&site| self.sites[site].is(SiteFlags::STATIC))
    }

    /// The value, if the type is one primitive.
    pub fn only_primitive(&self, ty: Type) -> Option<Constant> {
        let only = |part: Type| part == ty;
        if only(Type::number(ty.number)) {
            return ty.number.constant().map(Constant::Number);
        }
        if only(Type { strings: ty.strings, symbols: ty.symbols, ..Type::NEVER }) {
            let mut keys = self.sets.keys(ty.strings).chain(self.sets.keys(ty.symbols));
            return keys.next().filter(|_| keys.next().is_none()).map(Constant::Key);
        }
        let constants = [
            (Kinds::UNDEFINED, Constant::Undefined),
            (Kinds::NULL, Constant::Null),
            (Kinds::HOLE, Constant::Hole),
            (Kinds::FALSE, Constant::Bool(false)),
            (Kinds::TRUE, Constant::Bool(true)),
        ];
        constants
            .into_iter()
            .find(|(kinds, _)| only(Type::of(*kinds)))
            .map(|(_, constant)| constant)
    }

    /// Whether the program may ask for the source text of the site's functions.
    pub fn is_quoted(&self, site: SiteId) -> bool {
        let site = &self.sites[site];
        site.is(SiteFlags::QUOTED)
            || site.is(SiteFlags::EXPOSED) && (self.quotes_exposed || self.is_open)
    }

    pub fn is_constant(&self, ty: Type) -> bool {
        self.only_primitive(ty).is_some() || self.only_object(ty).is_some()
    }

    /// The argument at a position, over all calls of the instance.
    pub fn argument(&self, instance: InstanceId, position: u32) -> Type {
        let instance = &self.instances[instance];
        let passed =
            instance.arguments.get(position as usize).map_or(Type::NEVER, |&cell| self.cell(cell));
        let ty = self.join(passed, self.cell(instance.spread));
        let may_be_absent = self.cell(instance.argument_count).number.low <= f64::from(position);
        if may_be_absent { ty.with(Kinds::UNDEFINED) } else { ty }
    }

    /// All that may be stored under a name in the site's own objects.
    pub fn content(&self, program: &Program, site: SiteId, name: Name) -> Type {
        let site = &self.sites[site];
        if site.is(SiteFlags::OPAQUE) {
            return Type::ANY;
        }
        let stored = |name| {
            site.properties.get(&name).map_or(Type::NEVER, |property| self.cell(property.value))
        };
        match name {
            Name::Key(key) if program.keys[key].is_private() => stored(name),
            Name::Key(key) if !program.keys[key].is_string() => {
                self.join(stored(name), stored(Name::OtherSymbols))
            }
            Name::Key(_) | Name::Elements => self.join(stored(name), stored(Name::OtherStrings)),
            Name::OtherStrings | Name::OtherSymbols | Name::Compartment(_) => stored(name),
        }
    }
}
