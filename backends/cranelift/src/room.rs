//! The memory that loaded modules share. None of it is ever given back or used twice.

use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cranelift_jit::{BranchProtection, JITMemoryKind, JITMemoryProvider};
use cranelift_module::{ModuleError, ModuleResult};

/// Code grows up from the start, and data down from the end, so that they never share a page.
struct Extent {
    /// The end of the code that is already executable: the start of a page.
    sealed: usize,
    free: Range<usize>,
    page_size: usize,
}

#[derive(Clone)]
pub struct Room(Arc<Mutex<Extent>>);

impl Room {
    pub fn new(memory: &'static mut [u8]) -> Self {
        // SAFETY: the call has no preconditions.
        let page_size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        let Range { start, end } = memory.as_mut_ptr_range();
        let sealed = (start as usize).next_multiple_of(page_size);
        Self(Arc::new(Mutex::new(Extent { sealed, free: sealed..end as usize, page_size })))
    }

    fn extent(&self) -> MutexGuard<'_, Extent> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl JITMemoryProvider for Room {
    fn allocate(&mut self, size: usize, align: u64, kind: JITMemoryKind) -> io::Result<*mut u8> {
        let (mut extent, align) = (self.extent(), align as usize);
        let mut free = extent.free.clone();
        let address = if let JITMemoryKind::Executable = kind {
            free.start = free.start.next_multiple_of(align) + size;
            free.start - size
        } else {
            free.end = free.end.saturating_sub(size) / align * align;
            free.end
        };
        if free.start.next_multiple_of(extent.page_size) > free.end {
            return Err(io::Error::other("there is no more room for compiled code"));
        }
        extent.free = free;
        Ok(address as *mut u8)
    }

    unsafe fn free_memory(&mut self) {}

    /// Linux brings the instruction cache up to date when a page first becomes executable.
    fn finalize(&mut self, _: BranchProtection) -> ModuleResult<()> {
        let mut extent = self.extent();
        let (start, end) = (extent.sealed, extent.free.start.next_multiple_of(extent.page_size));
        let access = libc::PROT_READ | libc::PROT_EXEC;
        // SAFETY: these whole pages lie in the memory given to `new`, and hold nothing but code.
        if unsafe { libc::mprotect(start as *mut libc::c_void, end - start, access) } != 0 {
            return Err(ModuleError::Allocation { err: io::Error::last_os_error() });
        }
        (extent.sealed, extent.free.start) = (end, end);
        Ok(())
    }
}
