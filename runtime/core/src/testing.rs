//! A stand-in for a compiled program, for the unit tests of the runtime's crates.

use alloc::boxed::Box;
use alloc::vec;
use core::ptr::null;
use core::sync::atomic::{AtomicBool, Ordering};

use morph_abi::{Anchor, Entry, FunctionCell, Kind, ProgramDescriptor};

use crate::object::shape::{Layout, Shape};
use crate::{
    Global, Owned, Root, Value, heap, keep_forever, leaks, literal, object, program, symbol,
};

static IS_ENTERED: AtomicBool = AtomicBool::new(false);
static IS_STARTED: Global<bool> = Global::new(false);
static ANCHORS: [Root; Anchor::ALL.len()] = [const { Root::new() }; Anchor::ALL.len()];

/// The right to use the runtime. Declare it first, so that it outlives the test's values.
pub struct Guard {
    earlier_leaks: usize,
}

impl Guard {
    /// How many cells made since [`enter`] are still allocated, and reached by no root.
    pub fn leaks(&self) -> usize {
        leaks::count_leaks().abs_diff(self.earlier_leaks)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        crate::error::catch();
        IS_ENTERED.store(false, Ordering::Release);
    }
}

/// Waits for other test threads to leave. The prototype anchors are empty objects, and there is no
/// `ToPrimitive`.
pub fn enter() -> Guard {
    while IS_ENTERED.swap(true, Ordering::Acquire) {
        // SAFETY: sleeping has no preconditions.
        unsafe { libc::usleep(200) };
    }
    if !IS_STARTED.get() {
        IS_STARTED.set(true);
        start();
    }
    Guard { earlier_leaks: leaks::count_leaks() }
}

fn start() {
    let anchors = vec![0; Anchor::ALL.len()].leak().as_mut_ptr();
    let descriptor = ProgramDescriptor {
        shapes: null(),
        literals: null(),
        statics: null(),
        anchors,
        shape_count: 0,
        literal_count: 0,
        static_count: 0,
    };
    program::install(Box::leak(Box::new(descriptor)));
    let kept = |anchor: Anchor| ANCHORS[anchor as usize].get();
    for &anchor in Anchor::ALL {
        let value = match anchor {
            Anchor::ObjectPrototype => object::create(Value::NULL),
            Anchor::TypeErrorPrototype
            | Anchor::RangeErrorPrototype
            | Anchor::SyntaxErrorPrototype
            | Anchor::ReferenceErrorPrototype => object::create(kept(Anchor::ErrorPrototype)),
            Anchor::HasInstanceSymbol => symbol::create(literal!("Symbol.hasInstance")),
            Anchor::ToStringTagSymbol => symbol::create(literal!("Symbol.toStringTag")),
            Anchor::ToPrimitive => Owned::UNDEFINED,
            _ => object::create(kept(Anchor::ObjectPrototype)),
        };
        *crate::state::Pointer::new(anchors.wrapping_add(anchor as usize)) = value.bits();
        ANCHORS[anchor as usize].set(value);
    }
}

/// A function with this name and these [`morph_abi::shape_flag`]s.
pub fn function(name: &str, flags: u8, entry: Entry) -> Owned {
    let size = size_of::<FunctionCell>() as u32;
    let layout = Layout {
        flags,
        prototype: program::anchor(Anchor::FunctionPrototype),
        extra_offset: core::mem::offset_of!(FunctionCell, extra) as u32,
        name: keep_forever(crate::string::from_str(name)),
        ..Layout::new(Kind::Function, size, size)
    };
    let function = heap::allocate_cell(size as usize, Shape::create(layout, vec![]).word);
    let mut cell = function.cell::<FunctionCell>();
    cell.entry = Some(entry);
    cell.extra = core::ptr::null_mut();
    Owned::adopt(function)
}

/// The header word of arrays, or typed arrays, that store their elements in this way.
pub fn array_word(elements: morph_abi::Elements) -> u32 {
    let is_typed = morph_abi::Elements::TYPED.contains(&elements);
    let layout = Layout {
        elements,
        prototype: program::anchor(if is_typed {
            Anchor::ObjectPrototype
        } else {
            Anchor::ArrayPrototype
        }),
        extra_offset: core::mem::offset_of!(morph_abi::ArrayCell, extra) as u32,
        ..Layout::new(if is_typed { Kind::TypedArray } else { Kind::Array }, 0, 0)
    };
    Shape::create(layout, vec![]).word
}
