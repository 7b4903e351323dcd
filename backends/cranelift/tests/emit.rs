//! Runs small modules, as executables and inside this process.

#[path = "../../shared_tests/mod.rs"]
mod shared;

use std::sync::atomic::{AtomicI64, Ordering};

use morph_cranelift::{Effort, Jit, emit_object};
use morph_mir::{BinaryOp, Memory, Module, Op, Terminator, Type};

use crate::shared::sketch::{Sketch, WORD};

fn objects(module: &Module) -> [Vec<u8>; 2] {
    [Effort::Quick, Effort::Full].map(|effort| emit_object(module, effort, |_| {}).unwrap())
}

static PENDING: u8 = 0;
static TOTAL: AtomicI64 = AtomicI64::new(0);

extern "C" fn print_int(value: i64) {
    TOTAL.fetch_add(value, Ordering::Relaxed);
}

fn find_symbol(name: &str) -> Option<*const u8> {
    match name {
        "pending" => Some(&raw const PENDING),
        "print_int" => Some(print_int as *const u8),
        "distant" => Some(std::ptr::dangling()),
        _ => None,
    }
}

fn calling(name: &str, value: i64) -> Module {
    let mut sketch = Sketch::new();
    let value = sketch.int(Type::I64, value);
    sketch.call(name, Memory::Writes, Type::Void, &[value]);
    sketch.finish()
}

#[test]
fn modules_load_beside_each_other_until_the_room_is_full() {
    const SIZE: usize = 1 << 20;
    static mut MEMORY: [u8; SIZE] = [0; SIZE];
    // SAFETY: nothing else names the static.
    let mut jit =
        Jit::new(unsafe { std::slice::from_raw_parts_mut((&raw mut MEMORY).cast(), SIZE) });
    let mut load = |name, value| jit.load(&calling(name, value), Effort::Full, find_symbol, |_| {});
    let run = |main: *const u8| {
        // SAFETY: a sketch's `main` takes nothing.
        assert_eq!(unsafe { std::mem::transmute::<*const u8, extern "C" fn() -> i32>(main) }(), 0);
        TOTAL.load(Ordering::Relaxed)
    };

    let first = load("print_int", 1).unwrap();
    assert_eq!(run(first), 1);
    for name in ["absent", "distant"] {
        assert!(load(name, 0).unwrap_err().to_string().contains(name));
    }
    assert_eq!(run(load("print_int", 20).unwrap()), 21);

    let full = std::iter::repeat_with(|| load("print_int", 0)).find_map(Result::err).unwrap();
    assert!(full.to_string().contains("no more room"), "{full}");
    assert_eq!(run(first), 22);
}

#[test]
fn threads_leave_no_trace_in_the_object() {
    let mut sketch = Sketch::new();
    let mut functions = Vec::new();
    for length in 0..100 {
        let mut value = sketch.call("source", Memory::Writes, Type::I64, &[]);
        for _ in 0..length {
            value = sketch.add(Op::Binary(BinaryOp::Multiply), Type::I64, &[value, value]);
        }
        functions.push(sketch.end_function("power", Type::I64, Terminator::Return(Some(value))));
    }
    for function in functions {
        sketch.add(Op::Call(function), Type::I64, &[]);
    }
    let module = sketch.finish();
    assert!(objects(&module) == objects(&module));
}

#[test]
fn an_unexpanded_operation_is_an_error() {
    let mut sketch = Sketch::new();
    let number = sketch.float(1.0);
    sketch.add(Op::Box, WORD, &[number]);
    let error = emit_object(&sketch.finish(), Effort::Full, |_| {}).unwrap_err();
    assert_eq!(error.to_string(), "in f0 `start`: b0: v1: Box was not expanded");
}
