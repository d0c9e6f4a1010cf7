//! Large buffers, on huge pages where the system has them.
//!
//! The first touch of a page traps into the kernel. With 4 kB pages that costs more than most of our
//! passes over the same memory.

use rayon::prelude::*;

const HUGE_PAGE: usize = 2 << 20;

/// An empty vector with room for `len` items.
pub(crate) fn with_capacity<T>(len: usize) -> Vec<T> {
    let mut items = Vec::with_capacity(len);
    prefer_huge_pages(items.spare_capacity_mut());
    items
}

/// Makes room for `count` more items, unless the memory cannot be had.
pub(crate) fn try_reserve<T>(items: &mut Vec<T>, count: usize) -> Option<()> {
    items.try_reserve_exact(count).ok().map(|()| prefer_huge_pages(items.spare_capacity_mut()))
}

/// `len` copies of `value`, or `None` if the memory cannot be had. Threads fill it, a page or more each.
pub(crate) fn try_filled<T: Clone + Send>(value: T, len: usize) -> Option<Vec<T>> {
    let mut items = Vec::new();
    try_reserve(&mut items, len)?;
    items.par_extend(rayon::iter::repeat_n(value, len).with_min_len(HUGE_PAGE / size_of::<T>()));
    Some(items)
}

/// `len` zeros, or `None` if the memory cannot be had. The system clears each page when it is first touched.
pub(crate) fn try_zeroed<T: bytemuck::Zeroable>(len: usize) -> Option<Vec<T>> {
    let mut items = bytemuck::try_zeroed_vec(len).ok()?;
    prefer_huge_pages(&mut items);
    Some(items)
}

/// Asks that `room` lie on huge pages. It is only a hint.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
fn prefer_huge_pages<T>(room: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        let (start, bytes) = (room.as_mut_ptr().cast::<u8>(), size_of_val(room));
        let skipped = start.align_offset(HUGE_PAGE);
        let whole_pages = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if whole_pages > 0 {
            // SAFETY: the range lies within `room`, and this advice changes no content.
            #[expect(unsafe_code)]
            unsafe {
                libc::madvise(start.add(skipped).cast(), whole_pages, libc::MADV_HUGEPAGE)
            };
        }
    }
}
