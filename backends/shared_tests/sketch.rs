//! Builds small modules by hand.

use morph_mir::{
    BlockId, Body, Conversion, Counting, Data, Extern, Function, FunctionId, Inst, Memory, Module,
    Op, Region, Span, Terminator, Type, ValueId,
};

pub const WORD: Type = Type::Value(Counting::Never);

/// Appends to one block of one body at a time.
pub struct Sketch {
    pub module: Module,
    pub body: Body,
    block: BlockId,
}

impl Sketch {
    pub fn new() -> Self {
        let mut module = Module::default();
        module.regions.alloc(Region { name: "any".into(), holds_elements: false });
        module.exception_pending =
            module.data.alloc(Data { name: "pending".into(), writable: true, ..Data::default() });
        Self { module, body: Body::default(), block: BlockId::ENTRY }
    }

    pub fn add(&mut self, op: Op, ty: Type, operands: &[ValueId]) -> ValueId {
        self.body.append(self.block, Inst::new(op, ty), operands, Span::default())
    }

    pub fn parameter(&mut self, block: BlockId, ty: Type) -> ValueId {
        self.body.add_parameter(block, Inst::new(Op::BlockParameter, ty), Span::default())
    }

    pub fn int(&mut self, ty: Type, value: i64) -> ValueId {
        self.add(Op::Constant(value as u64), ty, &[])
    }

    pub fn float(&mut self, value: f64) -> ValueId {
        self.add(Op::Constant(value.to_bits()), Type::F64, &[])
    }

    pub fn call(
        &mut self,
        name: &str,
        memory: Memory,
        returns: Type,
        values: &[ValueId],
    ) -> ValueId {
        let parameters = values.iter().map(|&value| self.body[value].inst.ty).collect();
        let (name, overwrites) = (name.into(), Default::default());
        let id = self.module.externs.alloc(Extern {
            name,
            parameters,
            returns,
            returns_string: false,
            ending: Default::default(),
            memory,
            overwrites,
            reusing: None,
        });
        self.add(Op::CallExtern(id), returns, values)
    }

    pub fn print(&mut self, value: ValueId) {
        let (name, value) = match self.body[value].inst.ty {
            Type::Bool => ("print_bool", value),
            Type::F64 => ("print_float", value),
            Type::Pointer => ("print_text", value),
            Type::I32 => {
                ("print_int", self.add(Op::Convert(Conversion::SignExtend), Type::I64, &[value]))
            }
            _ => ("print_int", value),
        };
        self.call(name, Memory::Writes, Type::Void, &[value]);
    }

    pub fn end_block(&mut self, terminator: Terminator, next: BlockId) {
        self.body[self.block].terminator = terminator;
        self.block = next;
    }

    pub fn end_function(&mut self, name: &str, returns: Type, last: Terminator) -> FunctionId {
        self.end_block(last, BlockId::ENTRY);
        let body = std::mem::take(&mut self.body);
        let span = Span::default();
        self.module.functions.alloc(Function {
            name: name.into(),
            returns,
            body,
            span,
            ..Function::default()
        })
    }

    pub fn finish(mut self) -> Module {
        let zero = self.int(Type::I32, 0);
        self.module.main = self.end_function("start", Type::I32, Terminator::Return(Some(zero)));
        self.module
    }
}
