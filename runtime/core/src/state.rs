//! The runtime's mutable statics, and the references that it holds until the program ends.

use alloc::vec::Vec;
use core::cell::UnsafeCell;
use core::ops::{Deref, DerefMut};

use crate::{Owned, Value};

/// A mutable static of the one thread that runs the program.
#[repr(transparent)]
pub struct Global<T>(UnsafeCell<T>);

// SAFETY: one thread at a time enters the runtime.
unsafe impl<T> Sync for Global<T> {}

impl<T> Global<T> {
    pub const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    pub const fn as_ptr(&self) -> *mut T {
        self.0.get()
    }

    /// The borrow must end before anything runs that may borrow again, such as compiled code.
    #[inline]
    #[allow(clippy::mut_from_ref, reason = "a flag to check would cost on every allocation")]
    pub fn borrow_mut(&self) -> &mut T {
        // SAFETY: there is one thread, and callers keep their borrows apart.
        unsafe { &mut *self.0.get() }
    }

    #[inline]
    pub fn set(&self, value: T) {
        *self.borrow_mut() = value;
    }
}

impl<T: Copy> Global<Option<T>> {
    /// Sets a hook whose code only the programs that call this should link. After a plain store, the
    /// optimiser would see the one value that it can have, and make every reader refer to that code.
    pub fn install(&self, hook: T) {
        // SAFETY: there is one thread, and the pointer is to this cell's own value.
        unsafe { self.as_ptr().write_volatile(Some(hook)) }
    }
}

impl<T: Copy> Global<T> {
    #[inline]
    pub fn get(&self) -> T {
        *self.borrow_mut()
    }
}

/// The address of a live `T` in memory that compiled code shares. Each use borrows it afresh.
#[repr(transparent)]
pub(crate) struct Pointer<T>(*mut T);

impl<T> Pointer<T> {
    #[inline]
    pub const fn new(address: *mut T) -> Self {
        Self(address)
    }

    #[inline]
    pub const fn as_ptr(self) -> *mut T {
        self.0
    }
}

impl<T> Clone for Pointer<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Pointer<T> {}

impl<T> Deref for Pointer<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: whoever made the pointer had established the layout, and holds the memory alive.
        unsafe { &*self.0 }
    }
}

impl<T> DerefMut for Pointer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as for `deref`; no borrow outlasts the statement that takes it.
        unsafe { &mut *self.0 }
    }
}

static KEPT: Global<Vec<Owned>> = Global::new(Vec::new());
static ROOTS: Global<Vec<&'static Root>> = Global::new(Vec::new());

/// Holds a value for the rest of the run, where the leak check finds it.
pub fn keep_forever(value: Owned) -> Value {
    let borrowed = *value;
    if borrowed.is_cell() && !borrowed.is_immortal() {
        KEPT.borrow_mut().push(value);
    }
    borrowed
}

/// A static that holds a value, such as a cache, where the leak check finds it.
pub struct Root {
    value: Global<Owned>,
    is_listed: Global<bool>,
}

impl Root {
    pub const fn new() -> Self {
        Self { value: Global::new(Owned::UNDEFINED), is_listed: Global::new(false) }
    }

    /// `undefined` at first.
    #[inline]
    pub fn get(&self) -> Value {
        self.value.borrow_mut().value()
    }

    /// Gives back what it held.
    pub fn replace(&'static self, value: Owned) -> Owned {
        if !self.is_listed.get() {
            self.is_listed.set(true);
            ROOTS.borrow_mut().push(self);
        }
        core::mem::replace(self.value.borrow_mut(), value)
    }

    pub fn set(&'static self, value: Owned) {
        self.replace(value);
    }
}

impl Default for Root {
    fn default() -> Self {
        Self::new()
    }
}

pub(crate) fn roots() -> impl Iterator<Item = Value> {
    let kept = KEPT.borrow_mut().iter().map(Owned::value);
    kept.chain(ROOTS.borrow_mut().iter().map(|root| root.get()))
}
