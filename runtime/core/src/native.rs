//! Cells that hold Rust data.

use core::any::TypeId;
use core::marker::PhantomData;

use morph_abi::{Header, Kind};

use crate::{Owned, Value, heap};

/// The content of a native cell. Its `Drop` runs when the cell is freed.
pub trait Native: 'static {
    /// Shows every value that it holds a count of.
    fn visit(&self, _visitor: &mut dyn FnMut(Value)) {}
}

struct Methods {
    destroy: fn(Value),
    visit: fn(Value, &mut dyn FnMut(Value)),
    id: TypeId,
}

#[repr(C)]
struct NativeCell<T> {
    header: Header,
    methods: &'static Methods,
    content: T,
}

struct MethodsOf<T>(PhantomData<T>);

impl<T: Native> MethodsOf<T> {
    const METHODS: &'static Methods = &Methods {
        destroy: |cell| {
            // SAFETY: the cell holds a `T`, and is freed next.
            unsafe { content::<T>(cell).drop_in_place() };
            heap::free_cell(cell, size_of::<NativeCell<T>>() > heap::MAX_SMALL);
        },
        visit: |cell, visitor| get::<T>(cell).visit(visitor),
        id: TypeId::of::<T>(),
    };
}

#[inline]
fn methods(cell: Value) -> &'static Methods {
    cell.cell::<NativeCell<()>>().methods
}

#[inline]
fn content<T>(cell: Value) -> *mut T {
    cell.at::<T>(core::mem::offset_of!(NativeCell<T>, content) as u32).as_ptr()
}

pub fn create<T: Native>(content: T) -> Owned {
    create_as(Kind::Native, content)
}

#[inline]
pub(crate) fn create_as<T: Native>(kind: Kind, content: T) -> Owned {
    const { assert!(align_of::<T>() <= 16) };
    let cell = heap::allocate_cell(size_of::<NativeCell<T>>(), kind as u32);
    let header = Header { count: 1, word: kind as u32 };
    let whole = NativeCell { header, methods: MethodsOf::<T>::METHODS, content };
    // SAFETY: the block has the size of the whole, which the heap aligns to 16 if it is a multiple.
    unsafe { cell.cell::<NativeCell<T>>().as_ptr().write(whole) };
    Owned::adopt(cell)
}

/// The content of a cell that is known to hold a `T`. The borrow must end before compiled code runs.
#[inline]
pub fn get<'a, T: Native>(cell: Value) -> &'a mut T {
    debug_assert!(methods(cell).id == TypeId::of::<T>());
    // SAFETY: the caller knows the type, and holds the cell alive.
    unsafe { &mut *content(cell) }
}

/// Like [`get`], for any value.
pub fn downcast<'a, T: Native>(value: Value) -> Option<&'a mut T> {
    (value.kind() == Some(Kind::Native) && methods(value).id == TypeId::of::<T>())
        .then(|| get(value))
}

pub(crate) fn destroy(cell: Value) {
    (methods(cell).destroy)(cell);
}

pub(crate) fn visit(cell: Value, visitor: &mut dyn FnMut(Value)) {
    (methods(cell).visit)(cell, visitor);
}
