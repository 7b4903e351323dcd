//! Appends instructions to a body.

use morph_abi::value;
use morph_ssa::{BlockId, Edge, Span, Terminator, ValueId};

use crate::{
    BinaryOp, Body, Comparison, Conversion, Counting, Inst, Op, Place, RegionId, Stored, Symbol,
    Type, UnaryOp,
};

pub const IMMEDIATE: Type = Type::Value(Counting::Never);
pub const WORD: Type = Type::Value(Counting::Maybe);
pub const CELL: Type = Type::Value(Counting::Always);

impl Place {
    pub fn at(stored: Stored, offset: usize, region: RegionId) -> Self {
        Self { stored, offset: offset as u32, indexed: false, region }
    }

    pub fn element(stored: Stored, region: RegionId) -> Self {
        Self { stored, offset: 0, indexed: true, region }
    }
}

#[derive(Default)]
pub struct Builder {
    pub body: Body,
    /// After a terminator, this is a block that nothing reaches.
    pub block: BlockId,
    pub span: Span,
}

impl Builder {
    pub fn type_of(&self, value: ValueId) -> Type {
        self.body[value].inst.ty
    }

    pub fn emit(&mut self, op: Op, operands: &[ValueId], ty: Type) -> ValueId {
        self.body.append(self.block, Inst::new(op, ty), operands, self.span)
    }

    pub fn parameter(&mut self, block: BlockId, ty: Type) -> ValueId {
        self.body.add_parameter(block, Inst::new(Op::BlockParameter, ty), self.span)
    }

    pub fn constant(&mut self, bits: u64, ty: Type) -> ValueId {
        self.emit(Op::Constant(bits), &[], ty)
    }

    pub fn bool(&mut self, value: bool) -> ValueId {
        self.constant(value.into(), Type::Bool)
    }

    pub fn i32(&mut self, value: i32) -> ValueId {
        self.constant(u64::from(value as u32), Type::I32)
    }

    pub fn i64(&mut self, value: i64) -> ValueId {
        self.constant(value as u64, Type::I64)
    }

    pub fn f64(&mut self, value: f64) -> ValueId {
        self.constant(value.to_bits(), Type::F64)
    }

    pub fn word(&mut self, bits: u64) -> ValueId {
        self.constant(bits, IMMEDIATE)
    }

    pub fn address(&mut self, symbol: Symbol, ty: Type) -> ValueId {
        self.emit(Op::Address(symbol), &[], ty)
    }

    pub fn unary(&mut self, op: UnaryOp, value: ValueId) -> ValueId {
        self.emit(Op::Unary(op), &[value], self.type_of(value))
    }

    pub fn not(&mut self, value: ValueId) -> ValueId {
        self.unary(UnaryOp::Not, value)
    }

    pub fn binary(&mut self, op: BinaryOp, left: ValueId, right: ValueId) -> ValueId {
        self.emit(Op::Binary(op), &[left, right], self.type_of(left))
    }

    /// A constant of the same type as `like`.
    fn constant_like(&mut self, like: ValueId, bits: u64) -> ValueId {
        match self.type_of(like) {
            Type::I32 => self.i32(bits as i32),
            Type::Value(_) => self.word(bits),
            ty => self.constant(bits, ty),
        }
    }

    pub fn binary_with(&mut self, op: BinaryOp, left: ValueId, bits: u64) -> ValueId {
        let right = self.constant_like(left, bits);
        self.binary(op, left, right)
    }

    pub fn compare(&mut self, comparison: Comparison, left: ValueId, right: ValueId) -> ValueId {
        self.emit(Op::Compare(comparison), &[left, right], Type::Bool)
    }

    pub fn compare_with(&mut self, comparison: Comparison, left: ValueId, bits: u64) -> ValueId {
        let right = self.constant_like(left, bits);
        self.compare(comparison, left, right)
    }

    pub fn convert(&mut self, conversion: Conversion, value: ValueId, ty: Type) -> ValueId {
        self.emit(Op::Convert(conversion), &[value], ty)
    }

    pub fn reinterpret(&mut self, value: ValueId, ty: Type) -> ValueId {
        self.convert(Conversion::Reinterpret, value, ty)
    }

    pub fn select(&mut self, condition: ValueId, yes: ValueId, no: ValueId) -> ValueId {
        self.emit(Op::Select, &[condition, yes, no], self.type_of(yes))
    }

    pub fn load(&mut self, place: Place, at: &[ValueId], ty: Type) -> ValueId {
        self.emit(Op::Load(place), at, ty)
    }

    pub fn store(&mut self, place: Place, at: &[ValueId], value: ValueId) {
        self.emit(Op::Store(place), &[at, &[value]].concat(), Type::Void);
    }

    /// Whether a dynamic word is a cell, given what it may be.
    pub fn is_cell(&mut self, word: ValueId, may_be_number: bool) -> ValueId {
        if !may_be_number {
            let is_constant = self.compare_with(Comparison::UnsignedLess, word, value::FIRST_CELL);
            return self.not(is_constant);
        }
        let bits = self.reinterpret(word, Type::I64);
        let offset = self.binary_with(BinaryOp::Subtract, bits, value::FIRST_CELL);
        self.compare_with(
            Comparison::UnsignedLess,
            offset,
            value::NUMBER_OFFSET - value::FIRST_CELL,
        )
    }

    /// Empties a block and carries on in it, so that a pass can emit its content anew.
    pub fn reopen(&mut self, block: BlockId) -> (Vec<ValueId>, Terminator) {
        self.block = block;
        let block = &mut self.body[block];
        (std::mem::take(&mut block.instructions), std::mem::take(&mut block.terminator))
    }

    /// Lists an instruction that `reopen` gave.
    pub fn keep(&mut self, value: ValueId) {
        self.body[self.block].instructions.push(value);
    }

    /// A block as cold as the current one.
    pub fn new_block(&mut self) -> BlockId {
        let block = self.body.add_block();
        self.body[block].cold = self.body[self.block].cold;
        block
    }

    pub fn cold_block(&mut self) -> BlockId {
        let block = self.body.add_block();
        self.body[block].cold = true;
        block
    }

    pub fn terminate(&mut self, terminator: Terminator) {
        self.body[self.block].terminator = terminator;
        self.block = self.new_block();
    }

    pub fn jump(&mut self, target: BlockId, arguments: &[ValueId]) {
        self.terminate(Terminator::Jump(Edge::with(target, arguments)));
    }

    pub fn branch(&mut self, condition: ValueId, yes: BlockId, no: BlockId) {
        self.terminate(Terminator::Branch { condition, yes: Edge::to(yes), no: Edge::to(no) });
    }

    /// Carries on where the condition holds.
    pub fn require(&mut self, condition: ValueId, otherwise: BlockId) {
        let next = self.new_block();
        self.branch(condition, next, otherwise);
        self.block = next;
    }

    /// Carries on where the condition fails.
    pub fn leave_if(&mut self, condition: ValueId, target: BlockId) {
        let next = self.new_block();
        self.branch(condition, target, next);
        self.block = next;
    }

    /// `value`, or in the rare case of `condition`, what `otherwise` computes.
    pub fn unless(
        &mut self,
        condition: ValueId,
        value: ValueId,
        otherwise: impl FnOnce(&mut Self) -> ValueId,
    ) -> ValueId {
        let (rare, done) = (self.cold_block(), self.new_block());
        let result = self.parameter(done, self.type_of(value));
        self.terminate(Terminator::Branch {
            condition,
            yes: Edge::to(rare),
            no: Edge::with(done, &[value]),
        });
        self.block = rare;
        let replacement = otherwise(self);
        self.jump(done, &[replacement]);
        self.block = done;
        result
    }
}
