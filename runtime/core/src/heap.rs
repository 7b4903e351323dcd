//! The allocator. Small blocks come from pages of one size class; larger ones from `malloc`.
//!
//! Each class allocates from one current page, whose free list is the class's entry in
//! `morph_free_lists`. A page rejoins its class once an eighth of it is free, and serves any class
//! once all of it is. Cells and plain memory never share a page, so the leak check can count cells.

use core::alloc::{GlobalAlloc, Layout};
use core::ptr::{self, null_mut};

use morph_abi::{Header, MAX_SMALL_SIZE};

use crate::state::Pointer;
use crate::{Global, Value, program};

pub(crate) const MAX_SMALL: usize = MAX_SMALL_SIZE as usize;
const GRANULE: usize = 8;
/// The classes of cells come first, then as many for plain memory.
const CELL_CLASSES: usize = MAX_SMALL / GRANULE + 1;
const CLASSES: usize = 2 * CELL_CLASSES;
const PAGE_SIZE: usize = 16 << 10;
const PAGE_HEADER_SIZE: usize = 64;
/// The size and alignment of a huge page.
const CHUNK_SIZE: usize = 2 << 20;
/// A program that stays below this much never pays for a huge page.
const HUGE_PAGES_FROM: usize = 2 * CHUNK_SIZE;
const MALLOC_ALIGNMENT: usize = 16;

#[repr(C)]
pub struct Block {
    next: *mut Block,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PageState {
    Current,
    Full,
    Partial,
    Empty,
}

#[repr(C)]
struct Page {
    /// Where freed blocks go: the class's free list while the page is current, else `free`.
    list: *mut *mut Block,
    /// How many more blocks must be freed before the state changes.
    countdown: u32,
    capacity: u16,
    class: u8,
    state: PageState,
    free: *mut Block,
    next: *mut Page,
    previous: *mut Page,
    /// The page that was mapped before this one.
    older: *mut Page,
}

const _: () = assert!(size_of::<Page>() <= PAGE_HEADER_SIZE);

/// What precedes a cell that is too large for a page.
#[repr(C, align(16))]
struct LargeCell {
    next: *mut LargeCell,
    /// The pointer that leads here.
    link: *mut *mut LargeCell,
    size: usize,
}

struct Pages {
    current: [*mut Page; CLASSES],
    partial: [*mut Page; CLASSES],
    empty: *mut Page,
    newest: *mut Page,
    /// What is left of the newest chunk.
    unused: core::ops::Range<usize>,
    mapped: usize,
    large_cells: *mut LargeCell,
    /// In pages that are not empty, and in large blocks.
    bytes_in_use: usize,
    alarm: usize,
}

#[unsafe(export_name = "morph_free_lists")]
static FREE_LISTS: Global<[*mut Block; CLASSES]> = Global::new([null_mut(); CLASSES]);

static PAGES: Global<Pages> = Global::new(Pages {
    current: [null_mut(); CLASSES],
    partial: [null_mut(); CLASSES],
    empty: null_mut(),
    newest: null_mut(),
    unused: 0..0,
    mapped: 0,
    large_cells: null_mut(),
    bytes_in_use: 0,
    alarm: usize::MAX,
});

/// Keeps freed large blocks for reuse: mapping them anew costs a fault for every 4 KB.
pub(crate) fn retain_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only tune `malloc`.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 128 << 20);
    }
}

#[cold]
pub fn out_of_memory() -> ! {
    program::fail(b"morph: out of memory", program::OUT_OF_MEMORY_STATUS)
}

fn checked(block: *mut libc::c_void) -> *mut u8 {
    if block.is_null() {
        out_of_memory();
    }
    block.cast()
}

#[inline]
fn free_list(class: usize) -> Pointer<*mut Block> {
    debug_assert!(class < CLASSES);
    Pointer::new(FREE_LISTS.as_ptr().cast::<*mut Block>().wrapping_add(class))
}

#[inline]
fn take_block(class: usize) -> *mut u8 {
    let mut list = free_list(class);
    if list.is_null() {
        refill(class);
    }
    let block = *list;
    *list = Pointer::new(block).next;
    block.cast()
}

#[inline]
pub(crate) fn free_small(block: *mut u8) {
    let mut page = Pointer::new((block as usize & !(PAGE_SIZE - 1)) as *mut Page);
    let mut list = Pointer::new(page.list);
    let block = block.cast::<Block>();
    Pointer::new(block).next = *list;
    *list = block;
    page.countdown = page.countdown.wrapping_sub(1);
    if page.countdown == 0 {
        advance_state(page);
    }
}

/// The bytes that a cell in a page has, which may be more than were asked for.
#[inline]
pub(crate) fn small_cell_size(cell: Value) -> usize {
    let page = Pointer::new((cell.bits() as usize & !(PAGE_SIZE - 1)) as *mut Page);
    usize::from(page.class) * GRANULE
}

fn frees_before_reuse(page: Pointer<Page>) -> u32 {
    u32::from(page.capacity) / 8
}

#[cold]
#[inline(never)]
fn advance_state(mut page: Pointer<Page>) {
    let pages = PAGES.borrow_mut();
    match page.state {
        PageState::Full => {
            page.state = PageState::Partial;
            page.countdown = u32::from(page.capacity) - frees_before_reuse(page);
            let first = &mut pages.partial[usize::from(page.class)];
            if !first.is_null() {
                Pointer::new(*first).previous = page.as_ptr();
            }
            page.previous = null_mut();
            page.next = core::mem::replace(first, page.as_ptr());
        }
        PageState::Partial => {
            pages.unlink_partial(page);
            page.state = PageState::Empty;
            pages.bytes_in_use -= PAGE_SIZE;
            page.next = core::mem::replace(&mut pages.empty, page.as_ptr());
        }
        PageState::Current | PageState::Empty => {}
    }
}

#[cold]
#[inline(never)]
fn refill(class: usize) {
    let pages = PAGES.borrow_mut();
    if !pages.current[class].is_null() {
        // Its freed blocks went to the class's list, which is now empty: all of it is in use.
        let mut exhausted = Pointer::new(pages.current[class]);
        exhausted.state = PageState::Full;
        exhausted.free = null_mut();
        exhausted.list =
            exhausted.as_ptr().wrapping_byte_add(core::mem::offset_of!(Page, free)).cast();
        exhausted.countdown = frees_before_reuse(exhausted);
    }
    let mut page = Pointer::new(pages.partial[class]);
    if page.as_ptr().is_null() {
        page = pages.take_empty();
        pages.bytes_in_use += PAGE_SIZE;
        carve(page, class);
    } else {
        pages.unlink_partial(page);
    }
    *free_list(class) = page.free;
    page.list = free_list(class).as_ptr();
    page.state = PageState::Current;
    page.countdown = u32::MAX;
    pages.current[class] = page.as_ptr();
}

/// Links the blocks in address order, so that what is allocated together lies together.
fn carve(mut page: Pointer<Page>, class: usize) {
    let size = class % CELL_CLASSES * GRANULE;
    let capacity = (PAGE_SIZE - PAGE_HEADER_SIZE) / size;
    let mut block = page.as_ptr().wrapping_byte_add(PAGE_HEADER_SIZE).cast::<Block>();
    page.class = class as u8;
    page.capacity = capacity as u16;
    page.free = block;
    for _ in 1..capacity {
        let next = block.wrapping_byte_add(size);
        Pointer::new(block).next = next;
        block = next;
    }
    Pointer::new(block).next = null_mut();
}

impl Pages {
    fn unlink_partial(&mut self, page: Pointer<Page>) {
        if !page.next.is_null() {
            Pointer::new(page.next).previous = page.previous;
        }
        if page.previous.is_null() {
            self.partial[usize::from(page.class)] = page.next;
        } else {
            Pointer::new(page.previous).next = page.next;
        }
    }

    fn take_empty(&mut self) -> Pointer<Page> {
        if !self.empty.is_null() {
            let page = Pointer::new(self.empty);
            self.empty = page.next;
            return page;
        }
        if self.unused.is_empty() {
            self.map_chunks();
        }
        let mut page = Pointer::new(self.unused.start as *mut Page);
        self.unused.start += PAGE_SIZE;
        page.older = core::mem::replace(&mut self.newest, page.as_ptr());
        page
    }

    fn map_chunks(&mut self) {
        let size = self.mapped.clamp(HUGE_PAGES_FROM, 32 * CHUNK_SIZE);
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: a fresh anonymous mapping disturbs nothing.
        let mapping = unsafe { libc::mmap(null_mut(), size + CHUNK_SIZE, access, flags, -1, 0) };
        if mapping == libc::MAP_FAILED {
            out_of_memory();
        }
        let start = (mapping as usize).next_multiple_of(CHUNK_SIZE);
        #[cfg(target_os = "linux")]
        if self.mapped >= HUGE_PAGES_FROM {
            // SAFETY: the range lies in the mapping, and the advice changes no content.
            unsafe { libc::madvise(start as *mut libc::c_void, size, libc::MADV_HUGEPAGE) };
        }
        self.mapped += size;
        self.unused = start..start + size;
    }
}

/// A cell with a count of one. Only its header is initialised.
#[inline]
pub(crate) fn allocate_cell(size: usize, word: u32) -> Value {
    let block = if size <= MAX_SMALL {
        take_block(size.div_ceil(GRANULE))
    } else {
        allocate_large_cell(size)
    };
    *Pointer::new(block.cast()) = Header { count: 1, word };
    Value::from_cell(block)
}

#[inline(never)]
fn allocate_large_cell(size: usize) -> *mut u8 {
    let size = size_of::<LargeCell>() + size;
    let cell = allocate(size).cast::<LargeCell>();
    let first = &mut PAGES.borrow_mut().large_cells;
    let next = core::mem::replace(first, cell);
    *Pointer::new(cell) = LargeCell { next, link: first, size };
    if !next.is_null() {
        Pointer::new(next).link = &raw mut Pointer::new(cell).next;
    }
    cell.wrapping_add(1).cast()
}

#[inline(never)]
fn free_large_cell(block: *mut u8) {
    let cell = Pointer::new(block.cast::<LargeCell>().wrapping_sub(1));
    *Pointer::new(cell.link) = cell.next;
    if !cell.next.is_null() {
        Pointer::new(cell.next).link = cell.link;
    }
    // SAFETY: `allocate_large_cell` got the block from `allocate`, with this size.
    unsafe { deallocate(cell.as_ptr().cast(), cell.size) };
}

#[inline]
pub(crate) fn free_cell(cell: Value, is_large: bool) {
    let block = cell.cell::<u8>().as_ptr();
    if is_large { free_large_cell(block) } else { free_small(block) }
}

fn visit_page(page: Pointer<Page>, visitor: &mut impl FnMut(Value)) {
    let first = page.as_ptr() as usize + PAGE_HEADER_SIZE;
    let mut is_free = [false; PAGE_SIZE / GRANULE];
    let mut block = *Pointer::new(page.list);
    while !block.is_null() {
        is_free[(block as usize - first) / GRANULE] = true;
        block = Pointer::new(block).next;
    }
    let granules = (0..usize::from(page.capacity)).map(|index| index * usize::from(page.class));
    for granule in granules.filter(|&granule| !is_free[granule]) {
        visitor(Value::from_bits((first + granule * GRANULE) as u64));
    }
}

/// Shows every allocated cell. The visitor must not make or free one.
pub(crate) fn visit_cells(mut visitor: impl FnMut(Value)) {
    let mut page = Pointer::new(PAGES.borrow_mut().newest);
    while !page.as_ptr().is_null() {
        if page.state != PageState::Empty && usize::from(page.class) < CELL_CLASSES {
            visit_page(page, &mut visitor);
        }
        page = Pointer::new(page.older);
    }
    let mut large = PAGES.borrow_mut().large_cells;
    while !large.is_null() {
        visitor(Value::from_cell(large.wrapping_add(1)));
        large = Pointer::new(large).next;
    }
}

/// How many cells are allocated.
pub fn live_cells() -> usize {
    let mut live = 0;
    visit_cells(|_| live += 1);
    live
}

pub fn bytes_in_use() -> usize {
    PAGES.borrow_mut().bytes_in_use
}

pub(crate) fn alarm_after(growth: usize) {
    PAGES.borrow_mut().alarm = bytes_in_use().saturating_add(growth);
}

#[inline]
pub(crate) fn has_outgrown_alarm() -> bool {
    bytes_in_use() > PAGES.borrow_mut().alarm
}

/// A large block of zeros that [`deallocate`] takes back, or null if there is no memory for it.
pub(crate) fn try_allocate_zeroed(size: usize) -> *mut u8 {
    // SAFETY: `calloc` has no preconditions.
    let block = unsafe { libc::calloc(size, 1) };
    if !block.is_null() {
        PAGES.borrow_mut().bytes_in_use += size;
    }
    block.cast()
}

/// Plain memory of a nonzero size, aligned to eight bytes.
#[inline]
pub(crate) fn allocate(size: usize) -> *mut u8 {
    if size <= MAX_SMALL {
        return take_block(CELL_CLASSES + size.div_ceil(GRANULE));
    }
    PAGES.borrow_mut().bytes_in_use += size;
    // SAFETY: `malloc` has no preconditions.
    checked(unsafe { libc::malloc(size) })
}

/// # Safety
/// The block came from [`allocate`] or [`reallocate`] with this size.
#[inline]
pub(crate) unsafe fn deallocate(block: *mut u8, size: usize) {
    if size <= MAX_SMALL {
        free_small(block);
    } else {
        PAGES.borrow_mut().bytes_in_use -= size;
        // SAFETY: blocks of this size come from `malloc`.
        unsafe { libc::free(block.cast()) };
    }
}

/// # Safety
/// As for [`deallocate`].
pub(crate) unsafe fn reallocate(block: *mut u8, size: usize, new_size: usize) -> *mut u8 {
    if size > MAX_SMALL && new_size > MAX_SMALL {
        PAGES.borrow_mut().bytes_in_use = bytes_in_use() - size + new_size;
        // SAFETY: blocks of this size come from `malloc`.
        return checked(unsafe { libc::realloc(block.cast(), new_size) });
    }
    let moved = allocate(new_size);
    // SAFETY: both blocks hold the bytes copied, and the caller gives up the old one.
    unsafe {
        ptr::copy_nonoverlapping(block, moved, size.min(new_size));
        deallocate(block, size);
    }
    moved
}

/// Rust's collections on this heap.
pub struct Allocator;

/// A size that is a multiple of 16 gives blocks with that alignment, since pages start with one.
#[inline]
fn padded(size: usize, layout: Layout) -> usize {
    if layout.align() > GRANULE { size.next_multiple_of(MALLOC_ALIGNMENT) } else { size }
}

// SAFETY: blocks are disjoint, and aligned as `padded` explains; stricter layouts go to libc.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.align() > MALLOC_ALIGNMENT {
            // SAFETY: the alignment is a power of two, and the size a multiple of it.
            return checked(unsafe {
                libc::aligned_alloc(layout.align(), layout.pad_to_align().size())
            });
        }
        allocate(padded(layout.size(), layout))
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: each branch frees as `alloc` allocated for this layout.
        unsafe {
            if layout.align() > MALLOC_ALIGNMENT {
                libc::free(block.cast());
            } else {
                deallocate(block, padded(layout.size(), layout));
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the caller owns the block, which has this layout, and the new size is valid for it.
        unsafe {
            if layout.align() <= MALLOC_ALIGNMENT {
                return reallocate(block, padded(layout.size(), layout), padded(new_size, layout));
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            ptr::copy_nonoverlapping(block, moved, layout.size().min(new_size));
            self.dealloc(block, layout);
            moved
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_allocate(size: u32, word: u32) -> crate::Owned {
    crate::cycles::safe_point();
    crate::Owned::adopt(allocate_cell(size as usize, word))
}
