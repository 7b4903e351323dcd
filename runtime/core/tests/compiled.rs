//! Cells laid out as compiled code lays them out. It starts a program, so it is a process of its own.

use std::ptr::null;

use morph_core::abi::attribute::PLAIN;
use morph_core::abi::{
    Anchor, Elements, FieldDescriptor, Kind, ProgramDescriptor, SHAPE_SHIFT, ShapeDescriptor, Slot,
};
use morph_core::exports::{morph_allocate, morph_array_store_number, morph_start};
use morph_core::{Array, Value, error, heap, literal, object, string};

const POINT: u32 = Kind::Object as u32;
const FIXED_ARRAY: u32 = 1 << SHAPE_SHIFT | Kind::Array as u32;

fn start() {
    let field = |key: Value, offset, slot| FieldDescriptor {
        key: key.bits(),
        offset,
        slot,
        attributes: PLAIN,
    };
    let fields = vec![
        field(literal!("count"), 16, Slot::Int),
        field(literal!("ratio"), 24, Slot::Float),
        field(literal!("label"), 32, Slot::Value),
    ];
    let point = ShapeDescriptor {
        prototype: Value::NULL.bits(),
        name: 0,
        fields: fields.leak().as_ptr(),
        field_count: 3,
        size: 40,
        arity: 0,
        prototype_offset: 0,
        extra_offset: 8,
        kind: Kind::Object,
        elements: Elements::Value,
        flags: 0,
        has_source: false,
    };
    let array = ShapeDescriptor {
        field_count: 0,
        size: 0,
        extra_offset: 0,
        kind: Kind::Array,
        elements: Elements::Int,
        ..point
    };
    let program = ProgramDescriptor {
        shapes: vec![point, array].leak().as_ptr(),
        literals: null(),
        statics: null(),
        anchors: vec![0; Anchor::ALL.len()].leak().as_ptr(),
        shape_count: 2,
        literal_count: 0,
        static_count: 0,
    };
    // SAFETY: everything is leaked, so it outlives the run.
    unsafe { morph_start(0, null(), Box::leak(Box::new(program))) };
}

fn born_slots_stay_in_place() {
    let point = morph_allocate(40, POINT);
    // SAFETY: the cell has four words after its header.
    let slots = || unsafe { &mut *((point.bits() + 8) as *mut [u64; 4]) };
    *slots() = [0, -3i64 as u64, u64::MAX, string::from_str("text").into_raw().bits()];
    assert_eq!(object::peek(*point, literal!("count")), Value::number(-3.0));
    assert_eq!(object::peek(*point, literal!("ratio")), Value::number(f64::NAN));
    for index in 0..40 {
        object::set(*point, Value::number(-f64::from(index) - 1.0), Value::TRUE).unwrap();
        object::set(*point, literal!("count"), Value::number(index.into())).unwrap();
        assert_eq!(slots()[1], index as u64);
        assert!(point.word() != POINT && point.kind() == Some(Kind::Object));
    }
    let label = object::get(*point, literal!("label")).unwrap();
    drop(point);
    assert_eq!(label.count(), 1);
}

fn a_fixed_array_keeps_its_word() {
    let before = heap::live_cells();
    let array = morph_core::array::create_with_word(FIXED_ARRAY, 0);
    for index in [0.0, -1.0, 4e9] {
        morph_array_store_number(Array::of(*array), index, 7.0);
        assert_eq!(object::get(*array, Value::number(index)).unwrap().as_number(), Some(7.0));
    }
    assert_eq!(array.word(), FIXED_ARRAY);
    drop(array);
    assert_eq!(heap::live_cells(), before);
}

fn recurse(depth: u32) -> u32 {
    match morph_core::program::check_stack() {
        Ok(()) => std::hint::black_box(recurse(depth + 1)),
        Err(_) => depth,
    }
}

#[test]
fn a_started_program_uses_its_own_layouts() {
    start();
    born_slots_stay_in_place();
    a_fixed_array_keeps_its_word();
    assert!(recurse(0) > 11_000 && error::catch().is_object());
}
