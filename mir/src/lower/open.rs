//! Lowers one piece of a program that is still growing, for the process in which the others run.

use std::mem::offset_of;

use morph_abi::FunctionCell;
use morph_nir::facts::{self, Facts, InstanceId, SiteFlags};
use morph_nir::{Constant, FunctionFlags, GlobalId, KeyId, Program, Root, StaticId, Test};
use morph_sdk::Registry;
use morph_ssa::{BlockId, Terminator, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::Call;
use super::data::Word;
use super::function::FunctionLowering;
use super::representation::{Operand, Rep};
use super::{Area, Lowering};
use crate::build::WORD;
use crate::{
    Comparison, DataId, DataItem, Function, Module, Place, RegionId, Stored, Symbol, Type,
};

/// Static data that exists once, whichever pieces use it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shared {
    Object(StaticId),
    Symbol(KeyId),
    Global(GlobalId),
}

/// The process that a piece is for. No compiled code may run in it until the piece is loaded.
pub trait Process {
    /// `None` unless an earlier piece has defined it.
    fn address_of(&self, shared: Shared) -> Option<usize>;
    /// The dynamic word of the interned, immortal string with this text.
    fn literal(&self, units: &[u16]) -> u64;
    /// The index of the piece's first shape.
    fn next_shape(&self) -> u32;
    /// The entry of every package's function that is not compiled yet.
    fn pending_entry(&self) -> u64;
}

/// Its `main` takes and gives nothing. It runs the program's entry, or gives a package's function
/// its real entry.
pub struct Piece {
    pub module: Module,
    /// What the runtime must be given before `main` runs.
    pub descriptor: DataId,
    /// Where the imported data lies that is not the runtime's.
    pub imports: FxHashMap<String, usize>,
    pub exports: Vec<(Shared, DataId)>,
}

pub(super) struct Linkage<'a> {
    pub process: &'a dyn Process,
    imported: FxHashMap<Shared, DataId>,
    addresses: FxHashMap<String, usize>,
}

pub fn lower_piece(
    program: &Program,
    facts: &Facts,
    registry: &Registry,
    root: Root,
    process: &dyn Process,
) -> Result<Piece, String> {
    let linkage =
        Linkage { process, imported: FxHashMap::default(), addresses: FxHashMap::default() };
    let mut lowering = Lowering::new(program, facts, registry, Some(linkage));
    lowering.module.support.volatile = Some(lowering.region(Area::Interrupt));
    lowering.lower_piece_main(root);
    let anchors = lowering.anchor_table();
    lowering.finish_pending();
    lowering.give_initial_values();
    lowering.finish_pending();
    let descriptor = lowering.reserve_data("piece", false);
    lowering.describe_program(descriptor, anchors);

    let numeric = facts.numeric_instances.values().filter_map(|id| lowering.instances.get(id));
    lowering.module.unrolled = numeric.map(|&(function, _)| function).collect();

    let statics = &lowering.statics;
    let declared = statics.objects.iter().filter_map(|(&site, &data)| {
        facts.sites[site].declaration.map(|object| (Shared::Object(object), data))
    });
    let symbols = statics.symbols.iter().map(|(&key, &data)| (Shared::Symbol(key), data));
    let globals = statics.globals.iter().map(|(&global, &data)| (Shared::Global(global), data));
    let exports = declared.chain(symbols).chain(globals).collect();
    let imports = lowering.linkage.map(|linkage| linkage.addresses).unwrap_or_default();
    lowering
        .failure
        .map_or(Ok(Piece { module: lowering.module, descriptor, imports, exports }), Err)
}

impl Lowering<'_> {
    /// `None` if this module must define it.
    pub(super) fn import(&mut self, shared: Shared) -> Option<Symbol> {
        let linkage = self.linkage.as_mut()?;
        if let Some(&data) = linkage.imported.get(&shared) {
            return Some(Symbol::Data(data, 0));
        }
        let address = linkage.process.address_of(shared)?;
        let name = match shared {
            Shared::Object(id) => format!("{id} {}", self.program.statics[id].label),
            Shared::Symbol(id) => format!("{id} {}", self.program.keys[id]),
            Shared::Global(id) => format!("{id} {}", self.program.globals[id].name),
        };
        linkage.addresses.insert(name.clone(), address);
        let data = self.import_data(&name);
        self.linkage.as_mut()?.imported.insert(shared, data);
        Some(Symbol::Data(data, 0))
    }

    /// A shared variable always holds a dynamic word, so its first value can be static data.
    fn give_initial_values(&mut self) {
        for (global, data) in self.statics.globals.clone() {
            let initial = self.program.globals[global].initial.unwrap_or(Constant::Undefined);
            let item = match self.word(initial) {
                Word::Bits(bits) => DataItem::Bytes(bits.to_le_bytes().into()),
                Word::Address(symbol) => DataItem::Address(symbol),
            };
            self.module.data[data].items = Some(vec![item]);
        }
    }

    fn lower_piece_main(&mut self, root: Root) {
        let main = Function {
            name: "main".into(),
            returns: Type::Void,
            cold: true,
            ..Function::default()
        };
        self.module.main = self.module.functions.alloc(main);
        let (main, entry) = (self.module.main, self.facts.entry);
        let mut lowering = FunctionLowering::new(self, entry);
        match root {
            Root::Entry => {
                let nothing = lowering.undefined();
                let call =
                    Call { callee: nothing, this: nothing, new_target: nothing, arguments: &[] };
                lowering.call_directly(entry, call);
            }
            Root::Function(object) => lowering.install_entry(object),
        }
        lowering.build.terminate(Terminator::Return(None));
        lowering.define(main);
    }
}

impl FunctionLowering<'_, '_> {
    fn install_entry(&mut self, object: StaticId) {
        let site = self.facts.statics[&object];
        debug_assert!(self.facts.sites[site].is(SiteFlags::ENTERED));
        let Some(entry) = self.unit.entry(site) else { return };
        let cell = self.constant_word(Constant::Static(object));
        let entry = self.build.address(Symbol::Function(entry), Type::Pointer);
        let region = self.unit.region(Area::Entries);
        let place = Place::at(Stored::Pointer, offset_of!(FunctionCell, entry), region);
        self.build.store(place, &[cell], entry);
    }

    /// Packages' own loops and handlers always finish, so that their state stays whole.
    fn is_interruptible(&self) -> bool {
        let flags = self.program.functions[self.instance.function].flags;
        self.facts.is_open && !flags.contains(FunctionFlags::BUILT_IN)
    }

    /// A block of every loop that may be interrupted. `order` is a reverse postorder.
    pub fn polled_blocks(&self, order: &[BlockId]) -> FxHashSet<BlockId> {
        let (mut seen, mut heads) = (FxHashSet::default(), FxHashSet::default());
        for &block in order.iter().filter(|_| self.is_interruptible()) {
            seen.insert(block);
            let edges = self.instance.body[block].terminator.edges();
            heads.extend(edges.iter().map(|edge| edge.target).filter(|it| seen.contains(it)));
        }
        heads
    }

    /// Leaves the function, past its own handlers, if the stack limit asks for an interruption.
    pub fn poll(&mut self) {
        if !self.is_interruptible() {
            return;
        }
        let limit = Symbol::Data(self.unit.module.support.stack_limit, 0);
        let limit = self.build.address(limit, Type::Pointer);
        let place = Place::at(Stored::I64, 0, self.unit.region(Area::Interrupt));
        let limit = self.build.load(place, &[limit], Type::I64);
        let is_asked =
            self.build.compare_with(Comparison::Equal, limit, morph_abi::INTERRUPT as u64);
        let interrupted = self.build.cold_block();
        self.build.leave_if(is_asked, interrupted);
        self.in_block(interrupted, |this| _ = this.routine("throw_stack_overflow", &[]));
    }

    /// In an entry: returns what the numeric instance gives, if the call is one that it is made for.
    pub fn try_numeric(&mut self, id: InstanceId, call: Call, count: ValueId, packed: ValueId) {
        let arity = self.program.functions[self.facts.instances[id].function].arity;
        let other = self.build.new_block();
        let has_all = self.build.compare_with(Comparison::Equal, count, arity.into());
        self.build.require(has_all, other);
        let is_call = self.test(call.new_target, Test::IsUndefined);
        self.build.require(is_call, other);
        for position in 0..arity {
            if self.facts.argument(id, position) == facts::Type::NUMBER {
                let offset = position * Stored::Value.size();
                let place = Place::at(Stored::Value, offset as usize, RegionId::ANY);
                let id = self.build.load(place, &[packed], WORD);
                let argument = Operand { id, rep: Rep::WORD, ty: facts::Type::ANY };
                let is_number = self.test(argument, Test::IsNumber);
                self.build.require(is_number, other);
            }
        }
        let result = self.call_packed(id, call, count, packed);
        let result = self.boxed(result);
        self.build.terminate(Terminator::Return(Some(result)));
        self.build.block = other;
    }
}
