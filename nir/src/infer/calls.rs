//! Calls, and the choice of the instance that each one reaches.

use std::rc::Rc;

use morph_ssa::{BlockId, ValueId};
use rustc_hash::FxHashMap;

use super::lookup::Selector;
use super::{Analysis, find_users};
use crate::facts::{Instance, InstanceId, Kinds, Number, SiteFlags, SiteId, Targets, Type};
use crate::narrow::constant_key;
use crate::{Access, Body, Cloning, FunctionFlags, FunctionId, Op, unnarrowed};

/// A call with more callees than this goes through their entries.
const MAX_DIRECT_TARGETS: usize = 8;
/// Past these limits, further callers share one instance.
const MAX_DEPTH: u32 = 10;
const LIBRARY_DEPTH: u32 = 2;
const MAX_PROGRAM_CLONES: u32 = 24;
const MAX_SMALL_CLONES: u32 = 64;
const MAX_PACKAGE_CLONES: u32 = 4096;

/// A function with no more operations than this is inlined anyway, so its clones cost no code.
const SMALL_FUNCTION: usize = 16;

#[derive(Default)]
pub(super) struct Contexts {
    has_library: bool,
    small: FxHashMap<FunctionId, bool>,
    clones: FxHashMap<(InstanceId, ValueId, SiteId), InstanceId>,
    clone_counts: FxHashMap<FunctionId, u32>,
}

impl Contexts {
    /// Whether the function is short, and makes no objects whose sites its clones would multiply.
    fn is_small(&mut self, function: FunctionId, body: Option<&Body>) -> bool {
        let Some(body) = body else { return false };
        *self.small.entry(function).or_insert_with(|| {
            let order = body.reverse_postorder();
            let ops = || {
                order
                    .iter()
                    .flat_map(|&block| &body[block].instructions)
                    .map(|&value| &body[value].inst)
            };
            let allocates = |op: &Op| {
                matches!(
                    op,
                    Op::NewObject(_)
                        | Op::NewArray
                        | Op::Spread(_)
                        | Op::NewCell
                        | Op::Construct { .. }
                        | Op::Define { .. }
                        | Op::SetCapture(_)
                )
            };
            ops().filter(|op| !op.is_inert()).count() <= SMALL_FUNCTION && !ops().any(allocates)
        })
    }
}

#[derive(Clone, Copy)]
struct Arguments<'a> {
    this: Type,
    new_target: Type,
    listed: &'a [Type],
    /// Any number of further arguments.
    spread: Option<Type>,
}

impl Analysis<'_> {
    fn body_of(&mut self, function: FunctionId) -> Rc<Body> {
        if self.program.functions[function].body.is_none()
            && let Err(problem) = self.source.lower(self.program, function)
        {
            self.failure.get_or_insert(problem);
        }
        let body = self.program.functions[function].body.clone().unwrap_or_default();
        self.users.entry(function).or_insert_with(|| Rc::new(find_users(&body)));
        body
    }

    fn new_instance(
        &mut self,
        function: FunctionId,
        closure: Option<SiteId>,
        parent: Option<InstanceId>,
    ) -> InstanceId {
        let body = self.body_of(function);
        let depth = match self.program.functions[function].cloning {
            Cloning::Library => {
                self.contexts.has_library = true;
                MAX_DEPTH - LIBRARY_DEPTH
            }
            _ => parent.map_or(0, |parent| self.facts.instances[parent].depth),
        };
        let instance = Instance {
            function,
            closure,
            types: vec![Type::NEVER; body.values.len()],
            progress: vec![0; body.blocks.len()],
            body,
            this: self.new_cell(),
            new_target: self.new_cell(),
            result: self.new_cell(),
            argument_count: self.new_cell(),
            arguments: Vec::new(),
            spread: self.new_cell(),
            calls: FxHashMap::default(),
            allocations: FxHashMap::default(),
            copies: FxHashMap::default(),
            reentrant: Default::default(),
            widened_at: FxHashMap::default(),
            parent,
            depth,
        };
        self.facts.instances.alloc(instance)
    }

    pub(super) fn start_program(&mut self) {
        let entry = self.new_instance(self.program.entry, None, None);
        self.facts.entry = entry;
        self.pass(
            entry,
            Arguments {
                this: Type::UNDEFINED,
                new_target: Type::UNDEFINED,
                listed: &[],
                spread: None,
            },
        );
    }

    /// Whether the running instance is a large library's, or as far from the program's own code.
    pub(super) fn is_in_library(&self) -> bool {
        self.contexts.has_library
            && self.facts.instances[self.task.instance].depth >= MAX_DEPTH - LIBRARY_DEPTH
    }

    fn shared_instance(&mut self, site: SiteId, function: FunctionId) -> InstanceId {
        if let Some(instance) = self.facts.sites[site].shared_instance {
            return instance;
        }
        let creator = self.facts.sites[site].origin.map(|(instance, _)| instance);
        let instance = self.new_instance(function, Some(site), creator);
        let declared = &self.program.functions[function];
        // Here meet a package function's unknown callers, and those past a limit. Their types are too
        // wide for copies of what it calls to find anything.
        if declared.cloning == Cloning::PerCallSite
            && declared.flags.contains(FunctionFlags::BUILT_IN)
        {
            self.facts.instances[instance].depth = MAX_DEPTH;
        }
        self.facts.sites[site].shared_instance = Some(instance);
        instance
    }

    fn instance_for(&mut self, call: ValueId, site: SiteId, function: FunctionId) -> InstanceId {
        let caller = self.task.instance;
        if let Some(&instance) = self.contexts.clones.get(&(caller, call, site)) {
            return instance;
        }
        // In a piece, a short wait matters more than what clones would find.
        if self.facts.is_open {
            return self.shared_instance(site, function);
        }
        let declared = &self.program.functions[function];
        let is_small = self.options.clones_small_functions
            && !declared.flags.intersects(FunctionFlags::BUILT_IN | FunctionFlags::CLASS)
            && self.contexts.is_small(function, declared.body.as_deref());
        let is_shared = matches!(declared.cloning, Cloning::Shared | Cloning::Library);
        if (is_shared && !is_small) || !self.infers() {
            return self.shared_instance(site, function);
        }
        let budget = if is_small {
            MAX_SMALL_CLONES
        } else if declared.flags.contains(FunctionFlags::BUILT_IN) {
            MAX_PACKAGE_CLONES
        } else {
            MAX_PROGRAM_CLONES
        };
        let instances = &self.facts.instances;
        let mut ancestors =
            std::iter::successors(Some(caller), |&instance| instances[instance].parent);
        let count = self.contexts.clone_counts.entry(function).or_default();
        let instance = match ancestors.find(|&ancestor| instances[ancestor].closure == Some(site)) {
            Some(recursion) => recursion,
            None if *count >= budget || instances[caller].depth >= MAX_DEPTH => {
                self.shared_instance(site, function)
            }
            None => {
                *count += 1;
                let clone = self.new_instance(function, Some(site), Some(caller));
                self.facts.instances[clone].depth += 1;
                clone
            }
        };
        self.contexts.clones.insert((caller, call, site), instance);
        instance
    }

    fn pass(&mut self, instance: InstanceId, arguments: Arguments) {
        let &Instance { this, new_target, argument_count, spread, .. } =
            &self.facts.instances[instance];
        self.write(this, arguments.this);
        self.write(new_target, arguments.new_target);
        let listed = arguments.listed.len() as f64;
        let most = if arguments.spread.is_some() { Number::UINT32.high } else { listed };
        self.write(argument_count, Type::number(Number::integers(listed, most)));
        self.write(spread, arguments.spread.unwrap_or(Type::NEVER));
        for (position, &ty) in arguments.listed.iter().enumerate() {
            if position == self.facts.instances[instance].arguments.len() {
                let cell = self.new_cell();
                self.facts.instances[instance].arguments.push(cell);
                self.wake_readers(argument_count);
            }
            self.write(self.facts.instances[instance].arguments[position], ty);
        }
        self.enter(instance, BlockId::ENTRY);
    }

    /// The arguments of the running instance at the given positions.
    pub(super) fn arguments(&mut self, positions: std::ops::Range<u32>) -> Type {
        let facts = &self.facts.instances[self.task.instance];
        let listed =
            facts.arguments.iter().take(positions.end as usize).skip(positions.start as usize);
        let cells: Vec<_> = listed.copied().chain([facts.spread]).collect();
        self.read(facts.argument_count);
        cells.into_iter().fold(Type::NEVER, |sofar, cell| {
            let ty = self.read(cell);
            self.join(sofar, ty)
        })
    }

    fn entered_instance(&mut self, site: SiteId, function: FunctionId) -> InstanceId {
        self.facts.sites[site].flags |= SiteFlags::ENTERED;
        self.shared_instance(site, function)
    }

    /// Analyses an exposed function for any caller.
    pub(super) fn call_from_anywhere(&mut self, site: SiteId) {
        let Some(function) = self.facts.sites[site].function else { return };
        let constructs =
            self.program.functions[function].flags.contains(FunctionFlags::CONSTRUCTOR);
        let new_target =
            if constructs { Type::UNDEFINED.with(Kinds::DYNAMIC) } else { Type::UNDEFINED };
        let instance = self.entered_instance(site, function);
        self.pass(
            instance,
            Arguments { this: Type::ANY, new_target, listed: &[], spread: Some(Type::ANY) },
        );
        self.expose_cell(self.facts.instances[instance].result);
        if let Some(listed) = &self.numeric_arguments(function) {
            let (this, new_target) = (Type::ANY, Type::UNDEFINED);
            let numeric = self.new_instance(function, Some(site), Some(instance));
            self.facts.numeric_instances.insert(site, numeric);
            self.pass(numeric, Arguments { this, new_target, listed, spread: None });
            self.expose_cell(self.facts.instances[numeric].result);
        }
    }

    fn call_unknown(&mut self, arguments: Arguments) -> Type {
        for &ty in [arguments.this, arguments.new_target]
            .iter()
            .chain(arguments.listed)
            .chain(&arguments.spread)
        {
            self.expose(ty);
        }
        Type::ANY
    }

    fn result_of(&mut self, instance: InstanceId, arguments: Arguments) -> Type {
        self.pass(instance, arguments);
        self.read(self.facts.instances[instance].result)
    }

    pub(super) fn note_reentry(&mut self) {
        let instance = &mut self.facts.instances[self.task.instance];
        instance
            .reentrant
            .extend(instance.body[self.task.block].instructions.get(self.task.index as usize));
    }

    /// Whether compiled code can tell the site's functions from the other objects in `ty`.
    pub(super) fn is_identifiable(&mut self, site: SiteId, ty: Type) -> bool {
        self.flags_of(site).contains(SiteFlags::STATIC)
            || self.facts.sites[site].has_fixed_shape()
            || self.facts.only_site(ty.without(Kinds::NULLISH)).is_some()
    }

    /// A call that the runtime may make: of a getter, a setter or a hook.
    pub(super) fn call_through_entry(&mut self, callee: Type, this: Type, listed: &[Type]) -> Type {
        let arguments = Arguments { this, new_target: Type::UNDEFINED, listed, spread: None };
        if callee.may_be_object() {
            self.note_reentry();
        }
        let mut result =
            if callee.may_be(Kinds::DYNAMIC) { self.call_unknown(arguments) } else { Type::NEVER };
        for site in self.facts.sites_of(callee) {
            if let Some(function) = self.facts.sites[site].function {
                let instance = self.entered_instance(site, function);
                let returned = self.result_of(instance, arguments);
                result = self.join(result, returned);
            }
        }
        result
    }

    /// The runtime may run a getter, so its shared instance always does the work. A clone still tells
    /// what this one read gives, unless that is an object of the clone's own making.
    pub(super) fn call_getters(&mut self, getters: Type, this: Type) -> Type {
        let shared = self.call_through_entry(getters, this, &[]);
        let read = self.facts.instances[self.task.instance].body[self.task.block].instructions
            [self.task.index as usize];
        let Some((site, function)) = self
            .facts
            .only_site(getters)
            .and_then(|site| Some((site, self.facts.sites[site].function?)))
        else {
            return shared;
        };
        if !shared.may_be_object() {
            return shared;
        }
        let clone = self.instance_for(read, site, function);
        let result = self.result_of(
            clone,
            Arguments { this, new_target: Type::UNDEFINED, listed: &[], spread: None },
        );

        if self.facts.sites_of(result).any(|site| self.is_made_within(site, clone)) {
            shared
        } else {
            result
        }
    }

    fn is_made_within(&self, site: SiteId, ancestor: InstanceId) -> bool {
        let maker = self.facts.sites[site].origin.map(|(instance, _)| instance);
        std::iter::successors(maker, |&instance| self.facts.instances[instance].parent)
            .any(|instance| instance == ancestor)
    }

    /// For `receiver.key(...)`: each part of the receiver, with the callees that it may supply.
    fn method_owners(
        &mut self,
        body: &Body,
        callee: ValueId,
        this: ValueId,
    ) -> Option<Vec<(Type, Option<Type>)>> {
        let read = &body[unnarrowed(body, callee)];
        if read.inst != Op::Get(Access::Ordinary)
            || unnarrowed(body, read.operands[0]) != unnarrowed(body, this)
        {
            return None;
        }
        let key = constant_key(body, read.operands[1])
            .filter(|&key| !self.program.keys[key].is_numeric())?;
        let parts = self.search_parts(self.type_of(this), Selector::Key(key), Access::Ordinary);
        Some(parts.into_iter().map(|(part, found)| (part, found.plain())).collect())
    }

    /// The receivers on which the method is `callee`, or without one, a `Dynamic` part of `callees`.
    fn owners_of(
        &self,
        owners: &[(Type, Option<Type>)],
        callees: Type,
        callee: Option<SiteId>,
    ) -> Type {
        let lists = |ty: Type, site: SiteId| self.facts.sets.contains(ty.sites, site.0);
        let supplies = |methods: Type| match callee {
            _ if methods.may_be(Kinds::DYNAMIC) => true,
            Some(site) => lists(methods, site),
            // A known method may have become `Dynamic` on its way to the call.
            None => self.facts.sites_of(methods).any(|site| !lists(callees, site)),
        };
        let matching = owners.iter().filter(|(_, methods)| methods.is_none_or(supplies));
        matching.fold(Type::NEVER, |sofar, (part, _)| self.join(sofar, *part))
    }

    /// The running instance's arguments, if `array` is nothing but those and their number is fixed.
    fn forwarded_arguments(&mut self, body: &Body, array: ValueId) -> Option<Vec<Type>> {
        let (id, instance) = (self.task.instance, &self.facts.instances[self.task.instance]);
        let mut uses = self.users[&instance.function][array.index()].iter();
        if body[array].inst != Op::RestArguments(0) || uses.nth(1).is_some() {
            return None;
        }
        let count = self.read(instance.argument_count).number.constant()? as u32;
        self.arguments(0..count);
        Some((0..count).map(|position| self.facts.argument(id, position)).collect())
    }

    fn spread_arguments(&mut self, array: Type) -> Type {
        for site in self.facts.sites_of(array) {
            self.mark(site, SiteFlags::ARGUMENTS);
        }
        self.elements_of(array).without(Kinds::HOLE)
    }

    /// `Call` and `Construct`.
    pub(super) fn call(
        &mut self,
        body: &Body,
        value: ValueId,
        constructs: bool,
        is_spread: bool,
    ) -> Type {
        let operands = &body[value].operands;
        let types: Vec<Type> = operands.iter().map(|&operand| self.type_of(operand)).collect();
        let (callee, receiver) = (types[0], types[1]);
        let forwarded = if is_spread { self.forwarded_arguments(body, operands[2]) } else { None };
        let spread = (is_spread && forwarded.is_none()).then(|| self.spread_arguments(types[2]));
        let listed = forwarded.as_deref().unwrap_or(if is_spread { &[] } else { &types[2..] });
        let owners =
            if constructs { None } else { self.method_owners(body, operands[0], operands[1]) };
        let arguments_for = |analysis: &Self, site: Option<SiteId>| {
            let receiver = match (&owners, site) {
                (Some(owners), _) => analysis.owners_of(owners, callee, site),
                (None, Some(site)) if constructs && operands[0] == operands[1] => {
                    analysis.facts.site_type(site)
                }
                (None, _) => receiver,
            };
            let (this, new_target) = if constructs {
                (Type::UNDEFINED, receiver.objects())
            } else {
                (receiver, Type::UNDEFINED)
            };
            Arguments { this, new_target, listed, spread }
        };

        let is_dynamic = callee.may_be(Kinds::DYNAMIC);
        let mut result =
            if is_dynamic { self.call_unknown(arguments_for(self, None)) } else { Type::NEVER };
        let callable = |site: SiteId| {
            let function = self.facts.sites[site].function?;
            let flags = self.program.functions[function].flags;
            (!constructs || flags.contains(FunctionFlags::CONSTRUCTOR)).then_some((site, function))
        };
        let callees: Vec<_> = self.facts.sites_of(callee).filter_map(callable).collect();
        let through_entries = callees.len() > MAX_DIRECT_TARGETS;
        let forwarded = forwarded.as_ref().map(|arguments| arguments.len() as u32);
        let mut targets = Targets { direct: Vec::new(), indirect: is_dynamic, forwarded };
        for (site, function) in callees {
            let arguments = arguments_for(self, Some(site));
            if arguments.this.is_never() {
                continue;
            }
            // The `Dynamic` callee may be this very function, with a receiver that is not listed.
            let may_be_dynamic = is_dynamic && self.flags_of(site).contains(SiteFlags::EXPOSED);
            let is_plain = !constructs && !is_spread && owners.is_none();
            let instance =
                if let Some(numeric) = self.numeric_target(site, listed).filter(|_| is_plain) {
                    targets.direct.push((site, numeric));
                    numeric
                } else if through_entries || may_be_dynamic || !self.is_identifiable(site, callee) {
                    targets.indirect = true;
                    self.entered_instance(site, function)
                } else {
                    let instance = self.instance_for(value, site, function);
                    targets.direct.push((site, instance));
                    instance
                };
            let returned = self.result_of(instance, arguments);
            result = self.join(result, returned);
        }
        self.facts.instances[self.task.instance].calls.insert(value, targets);
        result
    }
}
