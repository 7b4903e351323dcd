//! Does float arithmetic on integers where the result is wanted as one.
//!
//! The facts often cannot rule out NaN or a fraction in `a[row * width + column]`. So each float on the
//! way to an `integer` operation gets a *shadow*: the same computation on integers, and a flag that it
//! is exact. The floats stay, but only for the rare case that the flag is false. Afterwards no
//! `integer` operation is left.

use morph_ssa::{BlockId, Edge, Flow, Terminator, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fold::constant;
use super::simplify::simplify;
use crate::build::Builder;
use crate::{BinaryOp, Body, Comparison, Conversion, FunctionId, Module, Op, Type, UnaryOp};

/// Integers of this many bits are exact as floats.
const EXACT_BITS: u32 = 53;
/// Room for a counter, and for a few sums of such without a test.
const COUNTER_BITS: u32 = 48;
const FACTOR_BITS: u32 = 31;
/// A larger computation is left as it is.
const MAX_SHADOWS: usize = 40;
/// Beyond every integer that a float is compared with.
const FAR: f64 = (1_u64 << 62) as f64;

#[derive(Clone, Copy)]
struct Shadow {
    integer: ValueId,
    /// Whether `integer` is the float's value, but for the sign of zero.
    is_exact: ValueId,
    /// If so, its magnitude is at most two to this power.
    bits: u32,
}

/// For a quotient by a positive integer that is rounded down or towards zero: the dividend, the
/// divisor, and whether it is rounded down.
fn rounded_quotient(body: &Body, value: ValueId) -> Option<(ValueId, i64, bool)> {
    let Op::Unary(rounding @ (UnaryOp::Floor | UnaryOp::Trunc)) = body[value].inst.op else {
        return None;
    };
    let division = &body[body[value].operands[0]];
    let bits = (division.inst.op == Op::Binary(BinaryOp::Divide))
        .then(|| constant(body, division.operands[1]))??;
    let divisor = f64::from_bits(bits);
    let is_small_integer = divisor.fract() == 0.0 && (1.0..=f64::from(u32::MAX)).contains(&divisor);
    is_small_integer.then_some((division.operands[0], divisor as i64, rounding == UnaryOp::Floor))
}

struct Survey {
    homes: Vec<Option<BlockId>>,
    loop_depths: Vec<u32>,
    incoming: Vec<Vec<ValueId>>,
}

impl Survey {
    fn depth(&self, value: ValueId) -> u32 {
        self.homes[value.index()].map_or(0, |block| self.loop_depths[block.index()])
    }

    /// The floats from which a float's shadow is computed.
    fn inputs<'a>(&'a self, body: &'a Body, value: ValueId) -> &'a [ValueId] {
        match body[value].inst.op {
            Op::Binary(BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply)
            | Op::Unary(UnaryOp::Negate) => &body[value].operands,
            Op::BlockParameter => &self.incoming[value.index()],
            Op::Unary(_) if rounded_quotient(body, value).is_some() => {
                &body[body[value].operands[0]].operands[..1]
            }
            _ => &[],
        }
    }

    /// The floats that need shadows for this one, unless converting them costs more than it saves.
    fn computation(&self, body: &Body, root: ValueId) -> Option<FxHashSet<ValueId>> {
        let mut members = FxHashSet::from_iter([root]);
        let mut pending = vec![root];
        let (mut conversions, mut saves_work) = (0, false);
        while let Some(value) = pending.pop() {
            let is_outside = self.depth(value) < self.depth(root);
            let is_cold = self.homes[value.index()].is_some_and(|block| body[block].cold);
            match body[value].inst.op {
                Op::Constant(bits) if f64::from_bits(bits).fract().abs() > 0.0 => return None,
                Op::Convert(Conversion::IntToFloat) => saves_work = true,
                _ if is_outside || is_cold => saves_work |= is_outside,
                _ if !self.inputs(body, value).is_empty() => {
                    pending.extend(
                        self.inputs(body, value).iter().filter(|&&input| members.insert(input)),
                    );
                }
                // A field or a variable is usually the same on every turn of a loop.
                Op::Load(place) if !place.indexed => {}
                Op::Constant(_) => {}
                _ => conversions += 1,
            }
            if conversions > 1 || members.len() > MAX_SHADOWS {
                return None;
            }
        }
        saves_work.then_some(members)
    }

    /// For a comparison of an integer with a float from outside the loop, which operand is the float.
    fn fixed_side(&self, body: &Body, value: ValueId) -> Option<usize> {
        let Op::Compare(Comparison::Less | Comparison::LessOrEqual) = body[value].inst.op else {
            return None;
        };
        let operands = &body[value].operands;
        let is_integer =
            |side: usize| body[operands[side]].inst.op == Op::Convert(Conversion::IntToFloat);
        let is_fixed = |side: usize| match body[operands[side]].inst.op {
            Op::Load(place) => !place.indexed && self.depth(value) > 0,
            Op::Constant(_) => true,
            _ => self.depth(operands[side]) < self.depth(value),
        };
        (0..2).find(|&side| is_integer(1 - side) && is_fixed(side))
    }
}

#[derive(Default)]
struct Plan {
    shadowed: FxHashSet<ValueId>,
    /// The block parameters whose shadows are parameters too.
    merges: FxHashSet<ValueId>,
    /// The `integer` operations that use a shadow.
    served: FxHashSet<ValueId>,
    /// The comparisons to do on integers, each with the position of its float.
    comparisons: FxHashMap<ValueId, usize>,
}

impl Plan {
    /// `None` if the body needs no change.
    fn of(body: &Body, flow: &Flow) -> Option<Self> {
        let survey = Survey {
            homes: body.defining_blocks(&flow.order),
            loop_depths: flow.loop_depths(),
            incoming: body.incoming_arguments(&flow.order),
        };
        let (mut plan, mut converts) = (Self::default(), false);
        for &block in &flow.order {
            for &value in &body[block].instructions {
                plan.comparisons.extend(survey.fixed_side(body, value).map(|side| (value, side)));
                let Op::Integer { .. } = body[value].inst.op else { continue };
                converts = true;
                if !body[block].cold
                    && let Some(members) = survey.computation(body, body[value].operands[0])
                {
                    plan.shadowed.extend(members);
                    plan.served.insert(value);
                }
            }
        }
        let is_merge = |value: &ValueId| {
            let inputs = &survey.incoming[value.index()];
            !inputs.is_empty() && inputs.iter().all(|input| plan.shadowed.contains(input))
        };
        plan.merges = plan.shadowed.iter().copied().filter(is_merge).collect();
        (converts || !plan.comparisons.is_empty()).then_some(plan)
    }
}

struct Rewrite {
    build: Builder,
    plan: Plan,
    shadows: FxHashMap<ValueId, Shadow>,
}

impl Rewrite {
    fn within(&mut self, shadow: Shadow, bits: u32) -> Shadow {
        if shadow.bits <= bits {
            return shadow;
        }
        let offset = self.build.binary_with(BinaryOp::Add, shadow.integer, 1 << bits);
        let fits = self.build.compare_with(Comparison::UnsignedLess, offset, 2 << bits);
        Shadow { is_exact: self.build.binary(BinaryOp::And, shadow.is_exact, fits), bits, ..shadow }
    }

    /// The integer part of a float, and whether that is all of it.
    fn split(&mut self, float: ValueId) -> (ValueId, ValueId) {
        let integer = self.build.convert(Conversion::FloatToInt, float, Type::I64);
        let restored = self.build.convert(Conversion::IntToFloat, integer, Type::F64);
        (integer, self.build.compare(Comparison::Equal, float, restored))
    }

    fn arithmetic(&mut self, op: BinaryOp, mut left: Shadow, mut right: Shadow) -> Shadow {
        if op == BinaryOp::Multiply && left.bits + right.bits > 2 * FACTOR_BITS {
            left = self.within(left, FACTOR_BITS.max((2 * FACTOR_BITS).saturating_sub(right.bits)));
            right = self.within(right, 2 * FACTOR_BITS - left.bits);
        }
        let bits = if op == BinaryOp::Multiply {
            left.bits + right.bits
        } else {
            left.bits.max(right.bits) + 1
        };
        let integer = self.build.binary(op, left.integer, right.integer);
        let is_exact = self.build.binary(BinaryOp::And, left.is_exact, right.is_exact);
        self.within(Shadow { integer, is_exact, bits }, EXACT_BITS)
    }

    /// Below 2^53, rounding a float quotient never carries it to the next integer.
    fn divide(&mut self, dividend: Shadow, divisor: i64, rounds_down: bool) -> Shadow {
        let mut integer = dividend.integer;
        if !rounds_down {
            integer = self.build.binary_with(BinaryOp::Quotient, integer, divisor as u64);
        } else if divisor.count_ones() == 1 {
            integer = self.build.binary_with(
                BinaryOp::ShiftRight,
                integer,
                divisor.trailing_zeros().into(),
            );
        } else {
            // Flipping the bits of a negative dividend, and of its quotient, rounds down.
            let sign = self.build.binary_with(BinaryOp::ShiftRight, integer, 63);
            let flipped = self.build.binary(BinaryOp::Xor, integer, sign);
            let quotient = self.build.binary_with(BinaryOp::Quotient, flipped, divisor as u64);
            integer = self.build.binary(BinaryOp::Xor, quotient, sign);
        }
        Shadow { integer, ..dividend }
    }

    /// Computes the shadow of a float that has just been defined.
    fn shadow(&mut self, value: ValueId) -> Shadow {
        if let Some((dividend, divisor, rounds_down)) = rounded_quotient(&self.build.body, value)
            && let Some(&dividend) = self.shadows.get(&dividend)
        {
            return self.divide(dividend, divisor, rounds_down);
        }
        let (op, operands) =
            (self.build.body[value].inst.op, self.build.body[value].operands.clone());
        let inputs: Option<Vec<Shadow>> =
            operands.iter().map(|operand| self.shadows.get(operand).copied()).collect();
        match (op, inputs.as_deref()) {
            (Op::Constant(bits), _) => {
                let (float, integer) = (f64::from_bits(bits), f64::from_bits(bits) as i64);
                let bits = u64::BITS - integer.unsigned_abs().leading_zeros();
                let is_exact = self.build.bool(integer as f64 == float && bits <= EXACT_BITS);
                Shadow { integer: self.build.i64(integer), is_exact, bits: bits.min(EXACT_BITS) }
            }
            (Op::Convert(Conversion::IntToFloat), _) => {
                let is_narrow = matches!(
                    self.build.body[operands[0]].inst.op,
                    Op::Convert(Conversion::SignExtend | Conversion::ZeroExtend)
                );
                let shadow = Shadow {
                    integer: operands[0],
                    is_exact: self.build.bool(true),
                    bits: if is_narrow { 32 } else { 63 },
                };
                self.within(shadow, COUNTER_BITS)
            }
            (
                Op::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply)),
                Some(&[left, right]),
            ) => self.arithmetic(op, left, right),
            (Op::Unary(UnaryOp::Negate), Some(&[inner])) => Shadow {
                integer: self.build.binary_with(BinaryOp::Multiply, inner.integer, u64::MAX),
                ..inner
            },
            _ => {
                let (integer, is_exact) = self.split(value);
                self.within(Shadow { integer, is_exact, bits: 63 }, 32)
            }
        }
    }

    fn integer(
        &mut self,
        float: ValueId,
        may_have_fraction: bool,
        shadow: Option<Shadow>,
    ) -> ValueId {
        let convert = |this: &mut Self| {
            if !may_have_fraction {
                return this.build.convert(Conversion::FloatToInt, float, Type::I64);
            }
            let (integer, is_whole) = this.split(float);
            let has_fraction = this.build.not(is_whole);
            this.build.unless(has_fraction, integer, |build| build.i64(i64::MIN))
        };
        let Some(shadow) = shadow else { return convert(self) };
        let (inexact, done) = (self.build.cold_block(), self.build.new_block());
        let result = self.build.parameter(done, Type::I64);
        self.build.require(shadow.is_exact, inexact);
        self.build.jump(done, &[shadow.integer]);
        self.build.block = inexact;
        let converted = convert(self);
        self.build.jump(done, &[converted]);
        self.build.block = done;
        result
    }

    /// Compares with the nearest integer that gives the same answers, which a loop computes once.
    fn compare_as_integers(
        &mut self,
        comparison: Comparison,
        operands: &[ValueId],
        side: usize,
    ) -> ValueId {
        let build = &mut self.build;
        let (float, integer) = (operands[side], build.body[operands[1 - side]].operands[0]);
        let rounds_up = (comparison == Comparison::Less) == (side == 1);
        let mut bound = build.unary(if rounds_up { UnaryOp::Ceil } else { UnaryOp::Floor }, float);
        // A NaN fails the first test, and so lands where no integer passes.
        for keeps_above in [side == 1, side == 0] {
            let limit = build.f64(if keeps_above { -FAR } else { FAR });
            let (low, high) = if keeps_above { (limit, bound) } else { (bound, limit) };
            let is_inside = build.compare(Comparison::Less, low, high);
            bound = build.select(is_inside, bound, limit);
        }
        let bound = build.convert(Conversion::ExactFloatToInt, bound, Type::I64);
        if side == 1 {
            build.compare(comparison, integer, bound)
        } else {
            build.compare(comparison, bound, integer)
        }
    }

    /// Gives a float its shadow, if it needs one and has none.
    fn cast_shadow(&mut self, value: ValueId) {
        if self.plan.shadowed.contains(&value) && !self.shadows.contains_key(&value) {
            let shadow = self.shadow(value);
            self.shadows.insert(value, shadow);
        }
    }

    /// Emits an instruction, and gives the value that replaces it, if any does.
    fn instruction(&mut self, value: ValueId) -> Option<ValueId> {
        let (op, operands) =
            (self.build.body[value].inst.op, self.build.body[value].operands.clone());
        match (op, self.plan.comparisons.get(&value)) {
            (Op::Integer { may_have_fraction }, _) => {
                let shadow = self
                    .shadows
                    .get(&operands[0])
                    .copied()
                    .filter(|_| self.plan.served.contains(&value));
                Some(self.integer(operands[0], may_have_fraction, shadow))
            }
            (Op::Compare(comparison), Some(&side)) => {
                Some(self.compare_as_integers(comparison, &operands, side))
            }
            _ => {
                self.build.keep(value);
                None
            }
        }
    }

    /// Ends the block, passing the shadows of the floats that its edges pass.
    fn terminate(&mut self, mut terminator: Terminator) {
        for edge in terminator.edges_mut() {
            let passed = self.build.body[edge.target].parameters.iter().zip(edge.arguments.clone());
            for (_, argument) in
                passed.filter(|(parameter, _)| self.plan.merges.contains(parameter))
            {
                edge.arguments
                    .extend([self.shadows[&argument].integer, self.shadows[&argument].is_exact]);
            }
        }
        self.build.terminate(terminator);
    }

    fn block(&mut self, block: BlockId, replacements: &mut [Option<ValueId>]) {
        let (instructions, mut terminator) = self.build.reopen(block);
        self.build.body[block]
            .parameters
            .clone()
            .into_iter()
            .for_each(|parameter| self.cast_shadow(parameter));
        for &value in &instructions {
            replacements[value.index()] = self.instruction(value);
            // Nothing may come between a call and its check.
            if let (Terminator::Check { ok, error }, true) =
                (terminator.clone(), instructions.last() == Some(&value))
            {
                let next = self.build.new_block();
                self.terminate(Terminator::Check { ok: Edge::to(next), error });
                self.build.block = next;
                terminator = Terminator::Jump(ok);
            }
            self.cast_shadow(value);
        }
        self.terminate(terminator);
    }
}

fn rewrite(body: Body, flow: &Flow, plan: Plan) -> Body {
    let mut replacements = vec![None; body.values.len()];
    let mut rewrite = Rewrite {
        build: Builder { body, ..Builder::default() },
        plan,
        shadows: FxHashMap::default(),
    };
    for &block in &flow.order {
        for parameter in rewrite.build.body[block].parameters.clone() {
            if rewrite.plan.merges.contains(&parameter) {
                let [integer, is_exact] =
                    [Type::I64, Type::Bool].map(|ty| rewrite.build.parameter(block, ty));
                rewrite.shadows.insert(parameter, Shadow { integer, is_exact, bits: EXACT_BITS });
            }
        }
    }
    flow.order.iter().for_each(|&block| rewrite.block(block, &mut replacements));
    rewrite.build.body.replace_values(&replacements);
    rewrite.build.body
}

pub fn run(module: &mut Module) {
    for id in (0..module.functions.len()).map(FunctionId::new) {
        let mut body = std::mem::take(&mut module.functions[id].body);
        let flow = Flow::of(&body);
        if let Some(plan) = Plan::of(&body, &flow) {
            body = rewrite(body, &flow, plan);
            simplify(module, &mut body);
        }
        module.functions[id].body = body;
    }
}
