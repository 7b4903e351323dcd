//! Runs small modules, or reads their IR.

#[path = "../../shared_tests/mod.rs"]
mod shared;

use morph_llvm::{Effort, Format, emit};
use morph_mir::{Edge, Memory, Module, Op, Place, Region, Stored, Terminator, Type};

use crate::shared::sketch::{Sketch, WORD};

fn objects(module: &Module) -> [Vec<u8>; 2] {
    [Effort::Quick, Effort::Full]
        .map(|effort| emit(module, effort, Format::Object, |_| {}).unwrap())
}

fn text(module: &Module, effort: Effort) -> String {
    String::from_utf8(emit(module, effort, Format::Text, |_| {}).unwrap()).unwrap()
}

#[test]
fn facts_reach_the_ir() {
    let mut sketch = Sketch::new();
    let region =
        sketch.module.regions.alloc(Region { name: "length".into(), holds_elements: false });
    let cell = sketch.call("pure", Memory::None, WORD, &[]);
    let place = Place { stored: Stored::I32, offset: 8, indexed: false, region };
    let selector = sketch.add(Op::Load(place), Type::I32, &[cell]);
    let [slow, exit] = [(); 2].map(|()| sketch.body.add_block());
    sketch.body[slow].cold = true;
    let cases = vec![(1, Edge::to(exit)), (2, Edge::to(exit))];
    sketch.end_block(Terminator::Switch { selector, cases, default: Edge::to(slow) }, slow);
    sketch.call("reader", Memory::Reads, Type::Bool, &[]);
    sketch.end_block(Terminator::Jump(Edge::to(exit)), exit);
    let ir = text(&sketch.finish(), Effort::Quick);
    for fact in [
        "willreturn memory(none) }",
        "willreturn memory(read) }",
        "declare zeroext i1 @reader",
        "getelementptr inbounds i8",
        "align 4, !tbaa",
        "\"branch_weights\", i32 1, i32 2000, i32 2000",
        "{ cold nounwind",
    ] {
        assert!(ir.contains(fact), "no `{fact}` in\n{ir}");
    }
}

#[test]
fn an_unexpanded_operation_is_an_error() {
    let mut sketch = Sketch::new();
    let number = sketch.float(1.0);
    sketch.add(Op::Box, WORD, &[number]);
    let error = emit(&sketch.finish(), Effort::Full, Format::Object, |_| {}).unwrap_err();
    assert_eq!(error.to_string(), "in f0 `start`: b0: v1: Box was not expanded");
}
