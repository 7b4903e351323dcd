//! Definite initialisation: the fields that constructors always give an object before anything else
//! can see it. The object is born with those, so they need not allow for `undefined`.

use morph_abi::{Anchor, Kind, attribute};
use morph_ssa::{BlockId, Edge, Flow, Terminator, ValueId};

use super::Analysis;
use super::lookup::Selector;
use crate::facts::{Initializer, Kinds, SiteFlags, SiteId, Type};
use crate::narrow::constant_key;
use crate::{Access, Body, Constant, Definition, FunctionId, KeyId, Op, Test, unnarrowed};

/// What a constructor does with `this`, in order.
enum Step {
    Define {
        value: ValueId,
        key: KeyId,
        attributes: u8,
        is_undefined: bool,
    },
    Assign {
        value: ValueId,
        key: KeyId,
    },
    /// A read, or a store that may not happen.
    Touch(KeyId),
    /// The field now holds a closure over `this`, through which reading it may let `this` escape.
    Entrust(KeyId),
    Escape,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Layout {
    fields: Vec<(KeyId, u8)>,
    initializers: Vec<((FunctionId, ValueId), Initializer)>,
}

/// The value that `this` is: `BindThis`, or the result of the only `super` call.
fn find_this(body: &Body, order: &[BlockId]) -> Option<ValueId> {
    let is_this = |value: &ValueId| match body[*value].inst {
        Op::BindThis => true,
        Op::Construct { .. } => {
            body[unnarrowed(body, body[*value].operands[1])].inst == Op::NewTarget
        }
        _ => false,
    };
    let mut candidates =
        order.iter().flat_map(|&block| &body[block].instructions).copied().filter(is_this);
    candidates.next().filter(|_| candidates.next().is_none())
}

fn step_at(body: &Body, value: ValueId, this: ValueId, certain: bool) -> Option<Step> {
    let operands = &body[value].operands;
    let is_this = |operand: &ValueId| unnarrowed(body, *operand) == this;
    let is_undefined = |operand: ValueId| body[operand].inst == Op::Constant(Constant::Undefined);
    if !operands.iter().any(is_this) {
        return None;
    }
    let key = operands
        .get(1)
        .and_then(|&key| constant_key(body, key))
        .filter(|_| !operands[1..].iter().any(is_this));
    Some(match (&body[value].inst, key) {
        (Op::Narrow { .. } | Op::Test(_) | Op::Keep(_), _)
            if !operands[1..].iter().any(is_this) =>
        {
            return None;
        }
        (Op::ConstructResult, _) if is_undefined(operands[0]) => return None,
        (&Op::Define { definition: Definition::Data, attributes }, Some(key)) if certain => {
            Step::Define { value, key, attributes, is_undefined: is_undefined(operands[2]) }
        }
        (Op::Set(_), Some(key)) if certain => Step::Assign { value, key },
        (Op::Get(_) | Op::Set(_), Some(key)) => Step::Touch(key),
        _ => Step::Escape,
    })
}

/// The key under which a closure is stored on `this`, if nothing else is done with it.
fn home_of_closure(
    body: &Body,
    order: &[BlockId],
    closure: ValueId,
    this: ValueId,
) -> Option<KeyId> {
    if !matches!(&body[closure].inst, Op::NewObject(object) if object.function.is_some()) {
        return None;
    }
    let uses = order.iter().flat_map(|&block| body.uses_in(block)).filter(|&used| used == closure);
    let mut instructions =
        order.iter().flat_map(|&block| &body[block].instructions).map(|&value| &body[value]);
    let store = instructions
        .find(|value| value.operands.get(2) == Some(&closure))
        .filter(|_| uses.count() == 1)?;
    let is_store =
        matches!(store.inst, Op::Set(_) | Op::Define { definition: Definition::Data, .. });
    constant_key(body, store.operands[1])
        .filter(|_| is_store && unnarrowed(body, store.operands[0]) == this)
}

/// The edge that a block takes in a sloppy function, while `this` is a new and plain object. A store to
/// it can only fail at a step that ends the layout.
fn edge_when_constructing(body: &Body, block: BlockId, this: ValueId) -> Option<&Edge> {
    let on_this = |value: ValueId| {
        let is_this = |&operand: &ValueId| unnarrowed(body, operand) == this;
        body[value].operands.first().is_some_and(is_this).then_some(&body[value].inst)
    };
    match &body[block].terminator {
        Terminator::Branch { condition, yes, no } => match on_this(*condition)? {
            Op::Test(Test::IsObject) => Some(yes),
            Op::Test(Test::IsNullish) => Some(no),
            _ => None,
        },
        Terminator::Check { ok, .. } => {
            matches!(on_this(*body[block].instructions.last()?)?, Op::Set(_)).then_some(ok)
        }
        _ => None,
    }
}

/// A sloppy function without the conversion of `this`, and without the handlers of its stores to it.
fn without_sloppy_paths(body: &Body) -> Option<Body> {
    let order = body.reverse_postorder();
    let this = find_this(body, &order)?;
    let converts = |pair: &[ValueId]| {
        let test = &body[pair[1]];
        pair[0] == this && test.inst == Op::Test(Test::IsObject) && test.operands[0] == this
    };
    if !order.iter().flat_map(|&block| body[block].instructions.windows(2)).any(converts) {
        return None;
    }
    let mut body = body.clone();
    // The first round shows that the converted value is `this`, which the second needs to know.
    for _ in 0..2 {
        for &block in &order {
            if let Some(edge) = edge_when_constructing(&body, block, this).cloned() {
                body[block].terminator = Terminator::Jump(edge);
            }
        }
        body.remove_trivial_parameters();
    }
    Some(body)
}

/// A function without the paths that it takes when it is called without `new`.
fn without_called_paths(body: &Body) -> Option<Body> {
    let is_called = |condition: ValueId| {
        let test = &body[condition];
        test.inst == Op::Test(Test::IsUndefined)
            && body[unnarrowed(body, test.operands[0])].inst == Op::NewTarget
    };
    let mut pruned: Option<Body> = None;
    for block in body.reverse_postorder() {
        if let Terminator::Branch { condition, yes, no } = &body[block].terminator
            && is_called(*condition)
            // An ordinary class only throws there.
            && !matches!(body[yes.target].terminator, Terminator::Unreachable)
        {
            pruned.get_or_insert_with(|| body.clone())[block].terminator =
                Terminator::Jump(no.clone());
        }
    }
    pruned.as_mut()?.remove_trivial_parameters();
    pruned
}

fn steps_of(body: &Body) -> Vec<Step> {
    let constructing = without_called_paths(body);
    let body = constructing.as_ref().unwrap_or(body);
    let pruned = without_sloppy_paths(body);
    let body = pruned.as_ref().unwrap_or(body);
    let flow = Flow::of(body);
    let Some(this) = find_this(body, &flow.order) else { return vec![Step::Escape] };
    let returns =
        flow.order.iter().filter(|&&block| matches!(body[block].terminator, Terminator::Return(_)));
    let exit = returns.copied().reduce(|left, right| flow.common_dominator(left, right));
    let loop_depths = flow.loop_depths();
    let mut steps = Vec::new();
    for &block in &flow.order {
        // A store that a `check` follows may fail, and the constructor carry on.
        let catches = matches!(body[block].terminator, Terminator::Check { .. });
        let certain = loop_depths[block.index()] == 0
            && !catches
            && exit.is_some_and(|exit| flow.dominates(block, exit));
        steps.extend(body[block].instructions.iter().filter_map(|&value| {
            match step_at(body, value, this, certain)? {
                Step::Escape => Some(
                    home_of_closure(body, &flow.order, value, this)
                        .map_or(Step::Escape, Step::Entrust),
                ),
                step => Some(step),
            }
        }));
        let escapes = match body[block].terminator {
            Terminator::Return(Some(result)) => {
                unnarrowed(body, result) != this && body[result].inst != Op::ConstructResult
            }
            ref other => other.uses().any(|used| unnarrowed(body, used) == this),
        };
        steps.extend(escapes.then_some(Step::Escape));
    }
    steps
}

impl Analysis<'_> {
    /// The constructors that run for `new.target`, from the running one on.
    fn constructor_chain(&mut self, new_target: SiteId) -> Vec<FunctionId> {
        let running = &self.facts.instances[self.task.instance];
        let (base, base_function) = (running.closure, running.function);
        let mut chain = Vec::new();
        let mut current = Some(new_target);
        while let Some(site) = current
            && let Some(function) = self.facts.sites[site].function
            && !chain.contains(&function)
        {
            chain.insert(0, function);
            if current == base {
                return chain;
            }
            let parent = self.read(self.facts.sites[site].prototype);
            current = self
                .facts
                .only_site(parent)
                .filter(|_| !self.flags_of(site).contains(SiteFlags::OPAQUE));
        }
        vec![base_function]
    }

    /// Whether assigning to `key` certainly makes an own data property.
    fn assignment_defines(&mut self, prototype: Type, key: KeyId) -> bool {
        !self.program.keys[key].is_private()
            && self
                .search_parts(prototype.objects(), Selector::Key(key), Access::Ordinary)
                .iter()
                // An inherited property may be read-only.
                .all(|(_, found)| !found.may_exist())
    }

    fn layout_for(&mut self, new_target: SiteId, prototype: Type) -> Layout {
        let mut layout = Layout::default();
        // The fields that hold an `undefined` that nothing has seen, by their place in the layout.
        let mut unseen: Vec<(KeyId, usize)> = Vec::new();
        let mut entrusted = Vec::new();
        for function in self.constructor_chain(new_target) {
            let Some(body) = self.program.functions[function].body.clone() else { break };
            for step in steps_of(&body) {
                let (value, key, defined, is_undefined) = match step {
                    Step::Define { value, key, attributes, is_undefined } => {
                        (value, key, Some(attributes), is_undefined)
                    }
                    Step::Assign { value, key } => (value, key, None, false),
                    Step::Entrust(key) => {
                        entrusted.push(key);
                        continue;
                    }
                    Step::Touch(key) if entrusted.contains(&key) => return layout,
                    Step::Touch(key) if layout.fields.iter().any(|(field, _)| *field == key) => {
                        unseen.retain(|(field, _)| *field != key);
                        continue;
                    }
                    Step::Touch(_) | Step::Escape => return layout,
                };
                match layout
                    .fields
                    .iter()
                    .find(|(field, _)| *field == key)
                    .map(|(_, attributes)| *attributes)
                {
                    None if self.program.keys[key].is_numeric() => return layout,
                    None if defined.is_none() && !self.assignment_defines(prototype, key) => {
                        return layout;
                    }
                    None => layout.fields.push((key, defined.unwrap_or(attribute::PLAIN))),
                    Some(attributes) if attributes & attribute::WRITABLE == 0 => return layout,
                    Some(attributes) if defined.is_some_and(|defined| defined != attributes) => {
                        return layout;
                    }
                    Some(_) => {
                        let Some(index) = unseen.iter().position(|(field, _)| *field == key) else {
                            continue;
                        };
                        layout.initializers[unseen.swap_remove(index).1].1 = Initializer::Unseen;
                    }
                }
                if is_undefined {
                    unseen.push((key, layout.initializers.len()));
                }
                // A closure over `this` closes a cycle, as no other first store can.
                if is_undefined || !entrusted.contains(&key) {
                    layout.initializers.push(((function, value), Initializer::First));
                }
            }
        }
        layout
    }

    /// The site of the objects that `BindThis` makes for one `new.target`.
    fn instance_site(&mut self, value: ValueId, new_target: SiteId) -> Type {
        let key = Selector::Key(self.facts.names.prototype);
        let declared = self.get_by(self.facts.site_type(new_target), key, Access::Ordinary, None);
        if declared.is_never() {
            return Type::NEVER;
        }
        let fallback = if declared.primitives().is_never() {
            Type::NEVER
        } else {
            self.anchor(Anchor::ObjectPrototype)
        };
        let prototype = self.join(declared.objects(), fallback);
        let layout = self.layout_for(new_target, prototype);
        let instance = self.task.instance;
        let known =
            self.facts.instances[instance].allocations.get(&(value, Some(new_target))).copied();
        // Facts that rule out the old layout start a new site; the old one then makes no objects.
        let site =
            known.filter(|site| self.heap.instance_layouts[site] == layout).unwrap_or_else(|| {
                let site = self.new_site(Kind::Object, SiteFlags::empty());
                let facts = &mut self.facts.sites[site];
                facts.origin = Some((instance, value));
                facts.born.extend(layout.fields.iter().copied());
                facts.initializers.extend(layout.initializers.iter().copied());
                self.heap.instance_layouts.insert(site, layout);
                self.facts.instances[instance].allocations.insert((value, Some(new_target)), site);
                site
            });
        self.give_prototype(site, prototype);
        self.facts.site_type(site)
    }

    pub(super) fn bind_this(&mut self, value: ValueId) -> Type {
        let instance = &self.facts.instances[self.task.instance];
        let (this, new_target) = (instance.this, instance.new_target);
        let new_target = self.read(new_target);
        let mut result =
            if new_target.may_be(Kinds::UNDEFINED) { self.read(this) } else { Type::NEVER };
        let is_known = |analysis: &mut Self, target| {
            analysis.infers() && analysis.is_identifiable(target, new_target)
        };
        let unknown = self
            .facts
            .sites_of(new_target)
            .filter(|&target| !is_known(self, target))
            .collect::<Vec<_>>();
        for &target in &unknown {
            self.expose(self.facts.site_type(target));
        }
        let is_dynamic = new_target.may_be(Kinds::DYNAMIC) || !unknown.is_empty();
        if is_dynamic {
            self.read_dynamically(Selector::Key(self.facts.names.prototype));
            result = result.with(Kinds::DYNAMIC);
        }
        for target in self.facts.sites_of(new_target) {
            // An unknown caller may pair this `new.target` with other constructors than its own.
            if is_dynamic && self.flags_of(target).contains(SiteFlags::EXPOSED) {
                self.facts.instances[self.task.instance].allocations.remove(&(value, Some(target)));
                continue;
            }
            let made = self.instance_site(value, target);
            result = self.join(result, made);
        }
        result
    }

    pub(super) fn construct_result(&mut self, returned: Type, this: Type) -> Type {
        let new_target = self.read(self.facts.instances[self.task.instance].new_target);
        let plain = if new_target.may_be(Kinds::UNDEFINED) { returned } else { returned.objects() };
        if new_target.may_be_object() && !returned.primitives().is_never() {
            self.join(plain, this)
        } else {
            plain
        }
    }
}
