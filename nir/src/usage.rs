//! How each value is used, and how far it escapes the call that holds it.

use morph_ssa::{Terminator, ValueId};

use crate::facts::{Facts, Instance, InstanceId, Kinds};
use crate::{BinaryOp, Op, UnaryOp};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct UsageKinds: u16 {
        const ARITHMETIC = 1;
        const TEXT = 1 << 1;
        const TESTED = 1 << 2;
        const KEY = 1 << 3;
        const READ = 1 << 4;
        const MUTATED = 1 << 5;
        const CALLED = 1 << 6;
        const PASSED = 1 << 7;
        const STORED = 1 << 8;
        const RETURNED = 1 << 9;
    }
}

/// In order of cost: a value has the greatest that any of its uses gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum EscapeKind {
    #[default]
    None,
    Return,
    Global,
    ClosureCapture,
    MultipleRefs,
    AsyncBoundary,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub kinds: UsageKinds,
    pub escape: EscapeKind,
}

impl Usage {
    fn join(self, other: Self) -> Self {
        Self { kinds: self.kinds | other.kinds, escape: self.escape.max(other.escape) }
    }
}

/// Indexed by instance, then by value.
pub struct Usages(Vec<Vec<Usage>>);

impl Usages {
    pub fn of(&self, instance: InstanceId, value: ValueId) -> Usage {
        self.0[instance.index()][value.index()]
    }

    /// The instruction that makes a value escape as far as it does, unless a `return` does.
    pub fn cause(&self, facts: &Facts, id: InstanceId, value: ValueId) -> Option<ValueId> {
        let (instance, escape) = (&facts.instances[id], self.of(id, value).escape);
        instance.reached().find(|&user| {
            let operands = instance.body[user].operands.iter().enumerate();
            let mut uses = operands
                .filter(|&(_, &operand)| crate::unnarrowed(&instance.body, operand) == value);
            !matches!(instance.body[user].inst, Op::Narrow { .. })
                && uses.any(|(position, _)| {
                    self.operand_usage(facts, id, user, position).escape == escape
                })
        })
    }

    /// How far the callees of a call let one of its operands escape.
    fn escape_through_call(
        &self,
        facts: &Facts,
        caller: InstanceId,
        call: ValueId,
        position: usize,
    ) -> EscapeKind {
        let Some(targets) = facts.instances[caller].calls.get(&call) else {
            return EscapeKind::None;
        };
        if targets.indirect {
            return EscapeKind::MultipleRefs;
        }
        let receives = |op: &Op| match *op {
            Op::Callee => position == 0,
            Op::This | Op::BindThis | Op::NewTarget => position == 1,
            Op::Argument(index) => position == index as usize + 2,
            Op::RestArguments(from) => position >= from as usize + 2,
            _ => false,
        };
        let mut escape = EscapeKind::None;
        for &(_, callee) in &targets.direct {
            let instance = &facts.instances[callee];
            for parameter in
                instance.reached().filter(|&value| receives(&instance.body[value].inst))
            {
                escape = escape.max(match self.of(callee, parameter).escape {
                    _ if matches!(instance.body[parameter].inst, Op::RestArguments(_)) => {
                        EscapeKind::MultipleRefs
                    }
                    EscapeKind::Return => self.of(caller, call).escape,
                    other => other,
                });
            }
        }
        escape
    }

    fn operand_usage(
        &self,
        facts: &Facts,
        id: InstanceId,
        user: ValueId,
        position: usize,
    ) -> Usage {
        let local = |kinds| Usage { kinds, escape: EscapeKind::None };
        let stored = |escape| Usage { kinds: UsageKinds::STORED, escape };
        match (&facts.instances[id].body[user].inst, position) {
            (Op::Narrow { .. } | Op::CheckInitialized(_), 0)
            | (Op::ConstructResult, _)
            | (Op::Kept(_), 1) => self.of(id, user),
            (Op::Narrow { .. }, _) => Usage::default(),
            (Op::Unary(UnaryOp::ToString) | Op::Concat | Op::CodeUnit, _) => {
                local(UsageKinds::TEXT)
            }
            (Op::Unary(UnaryOp::Not | UnaryOp::TypeOf) | Op::Test(_), _) => {
                local(UsageKinds::TESTED)
            }
            (
                Op::Binary(BinaryOp::StrictEqual | BinaryOp::LooseEqual | BinaryOp::InstanceOf),
                _,
            ) => local(UsageKinds::TESTED),
            (Op::Unary(UnaryOp::ToKey), _) => local(UsageKinds::KEY),
            (Op::Unary(_) | Op::Binary(_), _) => local(UsageKinds::ARITHMETIC),
            (
                Op::Get(_)
                | Op::GetSuper
                | Op::Has(_)
                | Op::Set(_)
                | Op::Define { .. }
                | Op::Delete,
                1,
            ) => local(UsageKinds::KEY),
            (Op::Get(_) | Op::Has(_) | Op::GetPrototype | Op::LoadCell | Op::Kept(_), _) => {
                local(UsageKinds::READ)
            }
            (Op::CopyProperties | Op::AppendRange, 1..) | (Op::GetSuper, 0) => {
                local(UsageKinds::READ)
            }
            (Op::Spread(spread), _) if position > spread.leading.len() => local(UsageKinds::READ),
            (Op::StoreGlobal(_), _) => stored(EscapeKind::Global),
            (Op::SetCapture(_), _) => stored(EscapeKind::AsyncBoundary),
            (Op::NewCell, _) | (Op::StoreCell, 1) => stored(EscapeKind::ClosureCapture),
            (Op::NewObject(object), 1..) if position <= object.captures as usize => {
                stored(if object.scratch > 0 {
                    EscapeKind::AsyncBoundary
                } else {
                    EscapeKind::ClosureCapture
                })
            }
            (
                Op::NewObject(_) | Op::Spread(_) | Op::NewArray | Op::NewTypedArray(_) | Op::Throw,
                _,
            ) => stored(EscapeKind::MultipleRefs),
            (Op::Call { .. } | Op::Construct { .. }, _) => Usage {
                kinds: if position == 0 { UsageKinds::CALLED } else { UsageKinds::PASSED },
                escape: self.escape_through_call(facts, id, user, position),
            },
            (Op::Runtime(_), _) => {
                Usage { kinds: UsageKinds::PASSED, escape: EscapeKind::MultipleRefs }
            }
            (_, 0) => local(UsageKinds::MUTATED),
            _ => stored(EscapeKind::MultipleRefs),
        }
    }

    /// Says whether anything grew.
    fn propagate(&mut self, facts: &Facts, id: InstanceId, instance: &Instance) -> bool {
        let mut uses = Vec::new();
        for value in instance.reached() {
            for (position, &operand) in instance.body[value].operands.iter().enumerate() {
                uses.push((operand, self.operand_usage(facts, id, value, position)));
            }
        }
        for block in instance.body.block_ids().filter(|&block| instance.finishes(block)) {
            let terminator = &instance.body[block].terminator;
            let usage = match terminator {
                Terminator::Return(_) => {
                    Usage { kinds: UsageKinds::RETURNED, escape: EscapeKind::Return }
                }
                _ => Usage { kinds: UsageKinds::TESTED, escape: EscapeKind::None },
            };
            uses.extend(terminator.operand().map(|operand| (operand, usage)));
            for edge in terminator.edges() {
                let parameters = instance.body[edge.target]
                    .parameters
                    .iter()
                    .map(|&parameter| self.of(id, parameter));
                uses.extend(edge.arguments.iter().copied().zip(parameters));
            }
        }
        let mut grew = false;
        for (value, mut usage) in uses {
            let ty = instance.type_of(value);
            // What is copied rather than shared cannot escape.
            if !ty.may_be_object()
                && !ty.may_be(Kinds::STRING | Kinds::SYMBOL | Kinds::BIGINT | Kinds::NATIVE)
            {
                usage.escape = EscapeKind::None;
            }
            let known = &mut self.0[id.index()][value.index()];
            grew |= known.join(usage) != *known;
            *known = known.join(usage);
        }
        grew
    }
}

pub fn find_usages(facts: &Facts) -> Usages {
    let unused =
        facts.instances.iter().map(|(_, instance)| vec![Usage::default(); instance.types.len()]);
    let mut usages = Usages(unused.collect());
    let mut grew = true;
    while grew {
        grew = false;
        for (id, instance) in facts.instances.iter().rev() {
            grew |= usages.propagate(facts, id, instance);
        }
    }
    usages
}
