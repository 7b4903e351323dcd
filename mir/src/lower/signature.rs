//! What an instance takes and gives: only what it uses, and nothing that the facts already say.

use morph_nir::Op;
use morph_nir::facts::{self, Facts, Instance, InstanceId, Kinds};
use morph_ssa::ValueId;

use super::representation::Rep;
use crate::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Input {
    Callee,
    This,
    NewTarget,
    Argument(u32),
    Count,
}

impl Input {
    pub fn type_in(self, facts: &Facts, id: InstanceId) -> facts::Type {
        let instance = &facts.instances[id];
        match self {
            Self::Callee => {
                instance.closure.map_or(facts::Type::UNDEFINED, |site| facts.site_type(site))
            }
            Self::This => facts.cell(instance.this),
            Self::NewTarget => facts.cell(instance.new_target),
            Self::Argument(position) => facts.argument(id, position),
            Self::Count => facts.cell(instance.argument_count),
        }
    }
}

/// Whether an array of arguments is only passed on, and so need not be made.
pub fn is_forwarded(instance: &Instance, array: ValueId) -> bool {
    let takes_it = |call: &ValueId| instance.body[*call].operands.get(2) == Some(&array);
    instance.calls.iter().any(|(call, targets)| targets.forwarded.is_some() && takes_it(call))
}

/// Whether a constant of this type is one that the source must have spelled out.
pub fn is_literal(ty: facts::Type) -> bool {
    ty.may_be_number() || ty.may_be_string() || ty.may_be(Kinds::BOOLEAN)
}

pub struct Signature {
    pub inputs: Vec<(Input, facts::Type)>,
    /// Whether the address of all the arguments, as dynamic words, comes last.
    pub packed: bool,
    pub result: facts::Type,
    /// Absent when the result is a constant, or there is none.
    pub result_rep: Option<Rep>,
}

impl Signature {
    /// With `shows_literals`, an argument is passed even if it is always the same literal.
    pub fn of(facts: &Facts, id: InstanceId, shows_literals: bool) -> Self {
        let instance = &facts.instances[id];
        let mut used = Vec::new();
        let mut packed = false;
        for value in instance.reached() {
            match instance.body[value].inst {
                Op::Callee | Op::Capture(_) | Op::SetCapture(_) => used.push(Input::Callee),
                Op::This => used.push(Input::This),
                Op::NewTarget | Op::ConstructResult => used.push(Input::NewTarget),
                Op::Argument(position) => used.push(Input::Argument(position)),
                Op::ArgumentCount => used.push(Input::Count),
                Op::BindThis => {
                    used.push(Input::NewTarget);
                    used.extend(
                        facts
                            .cell(instance.new_target)
                            .may_be(Kinds::UNDEFINED)
                            .then_some(Input::This),
                    );
                }
                Op::Call { .. } | Op::Construct { .. } => {
                    let forwarded =
                        instance.calls.get(&value).and_then(|targets| targets.forwarded);
                    used.extend((0..forwarded.unwrap_or(0)).map(Input::Argument));
                }
                Op::RestArguments(_) if is_forwarded(instance, value) => {}
                Op::RestArguments(_) => {
                    used.push(Input::Count);
                    packed = true;
                }
                _ => {}
            }
        }
        used.sort();
        used.dedup();
        let typed = used.into_iter().map(|input| (input, input.type_in(facts, id)));
        let result = facts.cell(instance.result);
        let result_rep =
            (!result.is_never() && !facts.is_constant(result)).then(|| Rep::of(facts, result));
        let is_passed = |&(input, ty): &(Input, facts::Type)| {
            !facts.is_constant(ty)
                || (shows_literals && matches!(input, Input::Argument(_)) && is_literal(ty))
        };
        Self { inputs: typed.filter(is_passed).collect(), packed, result, result_rep }
    }

    pub fn result_type(&self) -> Type {
        self.result_rep.map_or(Type::Void, Rep::machine)
    }
}
