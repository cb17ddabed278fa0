//! The allocator, which can be told to refuse large blocks.
//!
//! The kernel grants more memory than it has, and kills the process that uses it. Refusing the block instead turns a
//! member that is too large to hold into an error in reading it.

use std::alloc::{GlobalAlloc, Layout};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mimalloc::MiMalloc;

pub static LARGEST_BLOCK: AtomicUsize = AtomicUsize::new(usize::MAX);
/// Smaller blocks are always granted, which lets the compiler drop the test for most of them.
const SMALL_BLOCK: usize = 16 << 20;

#[global_allocator]
static ALLOCATOR: Capped = Capped;

struct Capped;

#[inline]
fn is_refused(size: usize) -> bool {
    size > SMALL_BLOCK && size > LARGEST_BLOCK.load(Relaxed)
}

// SAFETY: each call either goes to mimalloc unchanged, or fails with the null that the trait allows.
unsafe impl GlobalAlloc for Capped {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if is_refused(layout.size()) { null_mut() } else { unsafe { MiMalloc.alloc(layout) } }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if is_refused(layout.size()) { null_mut() } else { unsafe { MiMalloc.alloc_zeroed(layout) } }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if is_refused(size) { null_mut() } else { unsafe { MiMalloc.realloc(block, layout, size) } }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}
