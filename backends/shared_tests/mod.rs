//! What every backend must do. The test crate that includes this defines `objects`, which compiles a
//! module once at each effort.

pub mod sketch;

use std::process::Command;

use morph_mir::{
    BinaryOp, BlockId, Comparison, Conversion, Data, DataItem, Edge, FunctionId, Memory, Module,
    Op, Place, Region, RegionId, Stored, Symbol, Terminator, Type, UnaryOp,
};

use self::sketch::{Sketch, WORD};

fn assert_prints(module: &Module, expected: &str) {
    for (effort, bytes) in crate::objects(module).into_iter().enumerate() {
        let folder = tempfile::tempdir().unwrap();
        let (object, program) = (folder.path().join("a.o"), folder.path().join("a"));
        std::fs::write(&object, bytes).unwrap();
        let host = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared_tests/host.c");
        let linked = Command::new("cc").arg(host).arg(&object).arg("-o").arg(&program).status();
        assert!(linked.unwrap().success());
        let output = Command::new(program).output().unwrap();
        assert!(output.status.success(), "effort {effort}: {}", output.status);
        let printed = String::from_utf8(output.stdout).unwrap();
        assert_eq!(printed.trim_end().replace('\n', " "), expected, "effort {effort}");
    }
}

#[test]
fn a_loop_carries_its_parameters() {
    let mut sketch = Sketch::new();
    let [header, exit] = [(); 2].map(|()| sketch.body.add_block());
    let [zero, one, limit] = [0, 1, 100].map(|value| sketch.int(Type::I64, value));
    sketch.end_block(Terminator::Jump(Edge::with(header, &[zero, zero])), header);
    let [index, total] = [(); 2].map(|()| sketch.parameter(header, Type::I64));
    let index = sketch.add(Op::Binary(BinaryOp::ExactAdd), Type::I64, &[index, one]);
    let total = sketch.add(Op::Binary(BinaryOp::Add), Type::I64, &[total, index]);
    let condition = sketch.add(Op::Compare(Comparison::Less), Type::Bool, &[index, limit]);
    let (yes, no) = (Edge::with(header, &[index, total]), Edge::to(exit));
    sketch.end_block(Terminator::Branch { condition, yes, no }, exit);
    sketch.print(total);
    assert_prints(&sketch.finish(), "5050");
}

#[test]
fn edges_to_one_block_pass_their_own_arguments() {
    let mut sketch = Sketch::new();
    let selector = sketch.parameter(BlockId::ENTRY, Type::I32);
    let join = sketch.body.add_block();
    let [first, second, default] =
        [10, 20, 30].map(|value| Edge::with(join, &[sketch.int(Type::I64, value)]));
    let cases = vec![(-1, first), (2, second)];
    sketch.end_block(Terminator::Switch { selector, cases, default }, join);
    let picked = sketch.parameter(join, Type::I64);
    let pick = sketch.end_function("pick", Type::I64, Terminator::Return(Some(picked)));
    for selector in [-1, 2, 7] {
        let selector = sketch.int(Type::I32, selector);
        let picked = sketch.add(Op::Call(pick), Type::I64, &[selector]);
        sketch.print(picked);
    }
    assert_prints(&sketch.finish(), "10 20 30");
}

#[test]
fn a_check_follows_the_pending_byte() {
    let mut sketch = Sketch::new();
    for throws in [0, 1] {
        let join = sketch.body.add_block();
        let [ok, error] = [1, 2].map(|value| Edge::with(join, &[sketch.int(Type::I64, value)]));
        let throws = sketch.int(Type::Bool, throws);
        sketch.call("set_pending", Memory::Writes, Type::Void, &[throws]);
        sketch.end_block(Terminator::Check { ok, error }, join);
        let taken = sketch.parameter(join, Type::I64);
        sketch.print(taken);
    }
    assert_prints(&sketch.finish(), "1 2");
}

#[test]
fn floats_keep_their_corners() {
    let mut sketch = Sketch::new();
    let [nan, fraction] = [f64::NAN, -2.5].map(|value| sketch.float(value));
    for op in [UnaryOp::Floor, UnaryOp::Ceil, UnaryOp::Abs, UnaryOp::RoundToSingle] {
        let result = sketch.add(Op::Unary(op), Type::F64, &[fraction]);
        sketch.print(result);
    }
    for how in [Comparison::Equal, Comparison::NotEqual, Comparison::LessOrEqual] {
        let result = sketch.add(Op::Compare(how), Type::Bool, &[nan, nan]);
        sketch.print(result);
    }
    for float in [fraction, nan] {
        let int = sketch.add(Op::Convert(Conversion::FloatToInt), Type::I64, &[float]);
        sketch.print(int);
    }
    let signalling = 0x7ff0_0000_0000_0001;
    let float = sketch.int(Type::F64, signalling);
    let bits = sketch.add(Op::Convert(Conversion::Reinterpret), Type::I64, &[float]);
    sketch.print(bits);
    assert_prints(&sketch.finish(), &format!("-3 -2 2.5 -2.5 0 1 0 -2 {} {signalling}", i64::MIN));
}

#[test]
fn places_narrow_and_widen() {
    let mut sketch = Sketch::new();
    let region =
        sketch.module.regions.alloc(Region { name: "cells".into(), holds_elements: false });
    let items = Some(vec![DataItem::Zeros(32)]);
    let data = sketch.module.data.alloc(Data {
        name: "cell".into(),
        items,
        writable: true,
        ..Data::default()
    });
    let cell = sketch.add(Op::Address(Symbol::Data(data, 8)), WORD, &[]);
    let place = |stored| Place { stored, offset: 8, indexed: true, region };
    let (index, value) = (sketch.int(Type::I64, 1), sketch.int(Type::I32, 0x1_fffe));
    sketch.add(Op::Store(place(Stored::I16)), Type::Void, &[cell, index, value]);
    for stored in [Stored::I16, Stored::U16] {
        let loaded = sketch.add(Op::Load(place(stored)), Type::I32, &[cell, index]);
        sketch.print(loaded);
    }
    let byte = Place { stored: Stored::U8, offset: 10, indexed: false, region: RegionId::ANY };
    let loaded = sketch.add(Op::Load(byte), Type::I32, &[cell]);
    sketch.print(loaded);
    let half = sketch.float(0.5);
    sketch.add(Op::Store(place(Stored::F32)), Type::Void, &[cell, index, half]);
    let loaded = sketch.add(Op::Load(place(Stored::F32)), Type::F64, &[cell, index]);
    sketch.print(loaded);
    assert_prints(&sketch.finish(), "-2 65534 254 0.5");
}

#[test]
fn a_pack_holds_its_words() {
    let mut sketch = Sketch::new();
    let words = [3, 4, 5].map(|value| sketch.int(WORD, value));
    for count in [3, 0] {
        let pack = sketch.add(Op::Pack, Type::Pointer, &words[..count]);
        let count = sketch.int(Type::I32, count as i64);
        let total = sketch.call("sum", Memory::Reads, Type::I64, &[count, pack]);
        sketch.print(total);
    }
    assert_prints(&sketch.finish(), "12 0");
}

#[test]
fn names_from_the_source_collide_with_nothing() {
    let mut sketch = Sketch::new();
    for name in ["main", "print_text", "llvm.trap", "pending", "", "a\0\"\n\u{1f600}"] {
        let items = Some(vec![DataItem::Bytes(b"hi".to_vec()), DataItem::Zeros(1)]);
        let data = sketch.module.data.alloc(Data { name: name.into(), items, ..Data::default() });
        let greeting = sketch.add(Op::Address(Symbol::Data(data, 0)), Type::Pointer, &[]);
        sketch.print(greeting);
        sketch.end_function(name, Type::Void, Terminator::Raise);
    }
    let items = (0..6).map(|index| DataItem::Address(Symbol::Function(FunctionId(index))));
    let table = Data { name: "table".into(), items: Some(items.collect()), ..Data::default() };
    let table = sketch.module.data.alloc(table);
    let table = sketch.add(Op::Address(Symbol::Data(table, 0)), Type::Pointer, &[]);
    for offset in (0..48).step_by(8) {
        let place =
            Place { stored: Stored::Pointer, offset, indexed: false, region: RegionId::ANY };
        let function = sketch.add(Op::Load(place), Type::Pointer, &[table]);
        sketch.add(Op::CallIndirect, Type::Void, &[function]);
    }
    assert_prints(&sketch.finish(), "hi hi hi hi hi hi");
}

#[test]
fn recursion_in_tail_position_reaches_the_stack_limit() {
    let mut sketch = Sketch::new();
    let limit = sketch.parameter(BlockId::ENTRY, Type::Pointer);
    let [overflow, recur] = [(); 2].map(|()| sketch.body.add_block());
    let here = sketch.add(Op::StackPointer, Type::Pointer, &[]);
    let condition = sketch.add(Op::Compare(Comparison::Less), Type::Bool, &[here, limit]);
    let (yes, no) = (Edge::to(overflow), Edge::to(recur));
    sketch.end_block(Terminator::Branch { condition, yes, no }, overflow);
    sketch.print(condition);
    sketch.end_block(Terminator::Raise, recur);
    sketch.add(Op::Call(FunctionId(0)), Type::Void, &[limit]);
    let endless = sketch.end_function("endless", Type::Void, Terminator::Return(None));
    let (top, room) =
        (sketch.add(Op::StackPointer, Type::Pointer, &[]), sketch.int(Type::Pointer, 9999));
    let limit = sketch.add(Op::Binary(BinaryOp::Subtract), Type::Pointer, &[top, room]);
    sketch.add(Op::Call(endless), Type::Void, &[limit]);
    assert_prints(&sketch.finish(), "1");
}

#[test]
fn a_pack_outlives_the_making_of_another() {
    let mut sketch = Sketch::new();
    let packs = [3, 4].map(|value| {
        let word = sketch.int(WORD, value);
        sketch.add(Op::Pack, Type::Pointer, &[word])
    });
    let one = sketch.int(Type::I32, 1);
    for pack in packs {
        let total = sketch.call("sum", Memory::Reads, Type::I64, &[one, pack]);
        sketch.print(total);
    }
    assert_prints(&sketch.finish(), "3 4");
}
