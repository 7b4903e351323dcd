//! Whole-program inference: a sparse fixpoint over SSA values and heap cells.
//!
//! A task evaluates one instruction or terminator of one instance. It runs again whenever an operand
//! or a cell that it read has grown. An instruction is first run when the one before it has produced
//! a value, so code after a call that never returns stays unreached.

mod calls;
mod constructors;
mod cycles;
mod exposure;
mod heap;
mod lookup;
mod narrowing;
mod open;
mod operators;
mod spread;
mod stores;
mod transfer;

use std::collections::VecDeque;
use std::rc::Rc;

use morph_abi::Kind;
use morph_sdk::Registry;
use morph_ssa::{BlockId, Edge, Span, Terminator, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::{CellId, Facts, InstanceId, Kinds, Names, Number, SetId, SiteId, Type};
use crate::{Body, BodySource, FunctionId, Op, Program};
pub use open::{Opening, Root, analyze_piece};

/// A range may grow this often before it jumps to the next stop.
const EXACT_GROWTHS: u8 = 4;
/// A value with more sites than this becomes `Dynamic`.
const MAX_SITES: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Without it, every value is `Dynamic` and only reachability by name is found.
    pub infer: bool,
    /// Whether a program's function that is small enough to inline is analysed for each call.
    pub clones_small_functions: bool,
}

/// Highly reflective code can keep the fixpoint growing for minutes. Past this many reads of cells,
/// the analysis starts again without inference, which is always right.
fn read_budget(program: &Program) -> u64 {
    15_000_000 + 1000 * program.functions.len() as u64
}

/// In the packages' large libraries the values of all callers meet. Past this many reads there, the
/// analysis starts again, and keeps no facts inside them. The program's own code loses little.
const LIBRARY_READ_BUDGET: u64 = 1_500_000;

/// Where facts are kept.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Everywhere,
    OutsideLibraries,
    Nowhere,
}

/// An instruction, or with `index` one past the last, the terminator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Task {
    instance: InstanceId,
    block: BlockId,
    index: u32,
}

#[derive(Default)]
struct CellState {
    readers: Vec<Task>,
    growths: u8,
    /// Whatever reaches the cell is exposed.
    exposes: bool,
    /// It is stored to after its object was made.
    is_stored_late: bool,
    widened_at: Option<Span>,
}

/// Where each value of one function is used.
type Users = Vec<Vec<(BlockId, u32)>>;

fn find_users(body: &Body) -> Users {
    let mut users = vec![Vec::new(); body.values.len()];
    for block in body.reverse_postorder() {
        let instructions = &body[block].instructions;
        for (index, &value) in instructions.iter().enumerate() {
            for operand in &body[value].operands {
                users[operand.index()].push((block, index as u32));
            }
        }
        for used in body[block].terminator.uses() {
            users[used.index()].push((block, instructions.len() as u32));
        }
        // The instruction itself follows the error edge, since it may never finish.
        if let Terminator::Check { error, .. } = &body[block].terminator {
            for argument in &error.arguments {
                users[argument.index()].push((block, instructions.len() as u32 - 1));
            }
        }
    }
    users
}

struct Analysis<'a> {
    program: &'a mut Program,
    source: &'a mut dyn BodySource,
    registry: &'a Registry,
    options: Options,
    scope: Scope,
    /// Present if only a piece of the program is analysed.
    opening: Option<Opening<'a>>,
    facts: Facts,
    cells: Vec<CellState>,
    subscriptions: FxHashSet<(CellId, Task)>,
    users: FxHashMap<FunctionId, Rc<Users>>,
    growths: FxHashMap<(InstanceId, ValueId), u8>,
    queue: VecDeque<Task>,
    queued: FxHashSet<Task>,
    task: Task,
    span: Span,
    /// What made a union of a cell that the running task has read.
    widened_at: Option<Span>,
    /// How often cells have been read, which is where the time goes.
    reads: u64,
    thrown: CellId,
    /// Its readers wake when `Facts::changes_array_prototypes` becomes true.
    array_prototypes_signal: CellId,
    /// The arrays whose prototypes are being searched for elements.
    inheriting: Vec<SiteId>,
    heap: heap::Heap,
    contexts: calls::Contexts,
    exposure: exposure::Exposure,
    failure: Option<String>,
}

pub fn analyze(
    program: &mut Program,
    source: &mut dyn BodySource,
    registry: &Registry,
    options: Options,
) -> Result<Facts, String> {
    let scope = if options.infer { Scope::Everywhere } else { Scope::Nowhere };
    analyze_world(program, source, registry, options, scope, None)
}

fn analyze_world(
    program: &mut Program,
    source: &mut dyn BodySource,
    registry: &Registry,
    options: Options,
    scope: Scope,
    opening: Option<Opening>,
) -> Result<Facts, String> {
    let mut name = |text| program.keys.string(text);
    let names = Names {
        length: name("length"),
        name: name("name"),
        prototype: name("prototype"),
        constructor: name("constructor"),
        empty: name(""),
    };
    let mut analysis = Analysis {
        program,
        source,
        registry,
        options,
        scope,
        opening,
        facts: Facts { names, ..Facts::default() },
        cells: Vec::new(),
        subscriptions: FxHashSet::default(),
        users: FxHashMap::default(),
        growths: FxHashMap::default(),
        queue: VecDeque::new(),
        queued: FxHashSet::default(),
        task: Task { instance: InstanceId(0), block: BlockId::ENTRY, index: 0 },
        span: Span::default(),
        widened_at: None,
        reads: 0,
        thrown: CellId(0),
        array_prototypes_signal: CellId(0),
        inheriting: Vec::new(),
        heap: heap::Heap::default(),
        contexts: calls::Contexts::default(),
        exposure: exposure::Exposure::default(),
        failure: None,
    };
    analysis.thrown = analysis.new_cell();
    analysis.array_prototypes_signal = analysis.new_cell();
    match opening {
        Some(opening) => analysis.start_piece(opening.root),
        None => analysis.start_program(),
    }
    analysis.link_anchors();
    let mut library_reads = 0;
    while let Some(task) = analysis.queue.pop_front() {
        analysis.queued.remove(&task);
        let before = analysis.reads;
        analysis.run(task);
        if analysis.is_in_library() {
            library_reads += analysis.reads - before;
        }
        let narrower = match scope {
            Scope::Everywhere if library_reads > LIBRARY_READ_BUDGET => Scope::OutsideLibraries,
            _ if scope != Scope::Nowhere && analysis.reads > read_budget(analysis.program) => {
                Scope::Nowhere
            }
            _ => continue,
        };
        drop(analysis);
        return analyze_world(program, source, registry, options, narrower, opening);
    }
    analysis.mark_cycles();
    analysis.failure.map_or(Ok(analysis.facts), Err)
}

impl Analysis<'_> {
    /// Whether the running instance keeps facts.
    fn infers(&self) -> bool {
        match self.scope {
            Scope::Everywhere => true,
            Scope::OutsideLibraries => !self.is_in_library(),
            Scope::Nowhere => false,
        }
    }

    fn enqueue(&mut self, task: Task) {
        if self.queued.insert(task) {
            self.queue.push_back(task);
        }
    }

    fn join(&self, left: Type, right: Type) -> Type {
        self.facts.join(left, right)
    }

    /// Joins `added` into a type that has grown `growths` times, so that growth ends.
    fn grown(&mut self, old: Type, added: Type, growths: &mut u8) -> Type {
        let mut new = self.join(old, added);
        let range = |number: Number| (number.low, number.high);
        if range(new.number) != range(old.number) && old.number.has_range() {
            *growths = growths.saturating_add(1);
            if *growths > EXACT_GROWTHS {
                new.number = new.number.widened(old.number);
            }
        }
        if new.sites != old.sites && self.facts.sites_of(new).len() > MAX_SITES {
            self.expose(new);
            new = Type { sites: SetId::EMPTY, ..new.with(Kinds::DYNAMIC) };
        }
        new
    }

    fn new_cell(&mut self) -> CellId {
        self.cells.push(CellState::default());
        self.facts.cells.alloc(Type::NEVER)
    }

    fn read(&mut self, cell: CellId) -> Type {
        self.reads += 1;
        let state = &mut self.cells[cell.index()];
        if self.subscriptions.insert((cell, self.task)) {
            state.readers.push(self.task);
        }
        self.widened_at = state.widened_at.or(self.widened_at);
        self.facts.cell(cell)
    }

    fn wake_readers(&mut self, cell: CellId) {
        for index in 0..self.cells[cell.index()].readers.len() {
            self.enqueue(self.cells[cell.index()].readers[index]);
        }
    }

    fn write(&mut self, cell: CellId, ty: Type) {
        let old = self.facts.cell(cell);
        let mut growths = self.cells[cell.index()].growths;
        let new = self.grown(old, ty, &mut growths);
        if new == old {
            return;
        }
        self.facts.cells[cell] = new;
        let state = &mut self.cells[cell.index()];
        state.growths = growths;
        if gains_a_kind(old, new) {
            state.widened_at = Some(self.span);
        }
        if state.exposes {
            self.expose(ty);
        }
        self.wake_readers(cell);
    }

    fn type_of(&self, value: ValueId) -> Type {
        self.facts.instances[self.task.instance].type_of(value)
    }

    /// What `--no-infer` keeps of a type: nothing, unless it is no JavaScript value.
    fn forgotten(&mut self, ty: Type) -> Type {
        let is_variable = |site: SiteId| self.facts.sites[site].kind == Kind::Record;
        if self.facts.sites_of(ty).any(is_variable) {
            return ty;
        }
        self.expose(ty);
        Type::ANY.with(ty.kinds & Kinds::HOLE)
    }

    fn define(&mut self, value: ValueId, ty: Type, is_merge: bool) {
        let instance = self.task.instance;
        let old = self.type_of(value);
        // Every loop of values passes through a merge or a cell, so only those need to widen.
        let mut growths =
            if is_merge { self.growths.get(&(instance, value)).copied().unwrap_or(0) } else { 0 };
        let new = self.grown(old, ty, &mut growths);
        if new == old {
            return;
        }
        if is_merge {
            self.growths.insert((instance, value), growths);
        }
        let facts = &mut self.facts.instances[instance];
        facts.types[value.index()] = new;
        match self.widened_at {
            Some(span) => facts.widened_at.insert(value, span),
            None if is_merge && gains_a_kind(old, new) => facts.widened_at.insert(value, self.span),
            None => None,
        };
        let users = self.users[&facts.function].clone();
        for &(block, index) in &users[value.index()] {
            if index < self.facts.instances[instance].progress[block.index()] {
                self.enqueue(Task { instance, block, index });
            }
        }
    }

    /// Marks a task as reached, and says whether it was not before.
    fn reach(&mut self, task: Task) -> bool {
        let progress = &mut self.facts.instances[task.instance].progress[task.block.index()];
        let is_new = task.index >= *progress;
        *progress = (*progress).max(task.index + 1);
        is_new
    }

    fn enter(&mut self, instance: InstanceId, block: BlockId) {
        let task = Task { instance, block, index: 0 };
        if self.reach(task) {
            self.enqueue(task);
        }
    }

    fn follow(&mut self, body: &Body, edge: &Edge) {
        for (&parameter, &argument) in body[edge.target].parameters.iter().zip(&edge.arguments) {
            self.span = body[argument].span;
            let ty = self.type_of(argument);
            let ty = if self.infers() { ty } else { self.forgotten(ty) };
            self.define(parameter, ty, true);
        }
        self.enter(self.task.instance, edge.target);
    }

    /// Runs a task, and then the rest of its block as far as that is newly reached.
    fn run(&mut self, mut task: Task) {
        let body = self.facts.instances[task.instance].body.clone();
        let block = &body[task.block];
        loop {
            self.task = task;
            self.widened_at = None;
            let Some(&value) = block.instructions.get(task.index as usize) else {
                return self.terminate(&body, &block.terminator);
            };
            self.span = body[value].span;
            let mut ty = self.evaluate(&body, value);
            if !self.infers() && !self.keeps_type_without_inference(&body[value].inst, ty) {
                ty = self.forgotten(ty);
            }
            self.define(value, ty, false);
            task.index += 1;
            if let Terminator::Check { error, .. } = &block.terminator
                && task.index as usize == block.instructions.len()
            {
                self.follow(&body, error);
            }
            if self.type_of(value).is_never() || !self.reach(task) {
                return;
            }
        }
    }

    fn keeps_type_without_inference(&self, op: &Op, ty: Type) -> bool {
        match op {
            Op::Constant(_) | Op::Throw => true,
            // A capture that is still `NEVER` may turn out to be a shared variable.
            Op::Runtime(_) | Op::Capture(_) | Op::Narrow { .. } => ty.is_never(),
            _ => false,
        }
    }

    fn terminate(&mut self, body: &Body, terminator: &Terminator) {
        match terminator {
            Terminator::Branch { condition, yes, no } => {
                let condition = self.type_of(*condition);
                for (edge, truthy) in [(yes, true), (no, false)] {
                    if !self.facts.by_truth(condition, truthy).is_never() {
                        self.follow(body, edge);
                    }
                }
            }
            Terminator::Switch { selector, cases, default } => {
                let selector = self.type_of(*selector).number;
                for (case, edge) in cases {
                    if selector.may_equal(Number::exactly(*case as f64)) {
                        self.follow(body, edge);
                    }
                }
                self.follow(body, default);
            }
            Terminator::Return(value) => {
                let ty = value.map_or(Type::UNDEFINED, |value| self.type_of(value));
                self.span = value.map_or(self.span, |value| body[value].span);
                self.write(self.facts.instances[self.task.instance].result, ty);
            }
            Terminator::Jump(edge) | Terminator::Check { ok: edge, .. } => self.follow(body, edge),
            Terminator::Raise | Terminator::Unreachable => {}
        }
    }
}

/// Whether a type that held something has gained another kind of value.
fn gains_a_kind(old: Type, new: Type) -> bool {
    let kinds = |ty: Type| {
        (ty.kinds - Kinds::STRING, ty.may_be_number(), ty.may_be_string(), ty.may_be_object())
    };
    !old.is_never() && kinds(old) != kinds(new)
}
