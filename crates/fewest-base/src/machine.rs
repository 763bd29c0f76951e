//! What the solvers ask of the machine: large pages, prefetching, bits and threads.

use std::sync::Mutex;
use std::thread::Builder;

use bytemuck::Zeroable;

use crate::budget::Stop;

/// A zeroed array, on large pages where the system gives them on request.
pub fn zeroed<T: Zeroable>(len: usize) -> Result<Box<[T]>, Stop> {
    let array: Box<[T]> = bytemuck::try_zeroed_slice_box(len).map_err(|()| Stop::Memory)?;
    ask_for_large_pages(array.as_ptr(), len);
    Ok(array)
}

/// An empty vector with room for `len` items, on large pages where the system gives them on request.
pub fn with_capacity<T>(len: usize) -> Result<Vec<T>, Stop> {
    let mut vector = Vec::new();
    vector.try_reserve_exact(len).map_err(|_| Stop::Memory)?;
    ask_for_large_pages(vector.as_ptr(), len);
    Ok(vector)
}

/// Makes room for `len` items in all, on large pages where the system gives them on request.
pub fn reserve<T>(vector: &mut Vec<T>, len: usize) -> Result<(), Stop> {
    if len > vector.capacity() {
        vector.try_reserve(len - vector.len()).map_err(|_| Stop::Memory)?;
        ask_for_large_pages(vector.as_ptr(), vector.capacity());
    }
    Ok(())
}

/// Large pages save most page faults, and a page-table walk on nearly every random look-up.
///
/// The request covers every page of the array. Otherwise the kernel would split its mapping, and could not move it when
/// the array grows.
#[cfg(target_os = "linux")]
fn ask_for_large_pages<T>(start: *const T, len: usize) {
    const PAGE: usize = 4 << 10;
    const LARGE_PAGE: usize = 2 << 20;
    let bytes = len * size_of::<T>();
    if bytes >= 2 * LARGE_PAGE {
        let offset = start.addr() % PAGE;
        #[allow(unsafe_code)]
        // SAFETY: this advice changes no contents, whatever the range is.
        unsafe {
            libc::madvise(start.wrapping_byte_sub(offset).cast_mut().cast(), offset + bytes, libc::MADV_HUGEPAGE);
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_large_pages<T>(_: *const T, _: usize) {}

/// Starts to load `array[index]` into the cache, so that many loads overlap.
#[inline(always)]
pub fn prefetch<T>(array: &[T], index: usize) {
    #[cfg(target_feature = "sse2")]
    if let Some(item) = array.get(index) {
        safe_arch::prefetch_t0(item);
    }
    #[cfg(not(target_feature = "sse2"))]
    let _ = (array, index);
}

/// A bit for each of eight numbers that equals `wanted` in the bits of `mask`.
#[inline(always)]
pub fn equal_under_mask(numbers: &[u32; 8], mask: u32, wanted: u32) -> u32 {
    #[cfg(target_feature = "sse2")]
    {
        use safe_arch::{
            bitand_m128i, cast_to_m128_from_m128i, cmp_eq_mask_i32_m128i, move_mask_m128, set_splat_i32_m128i,
        };
        let [mask, wanted] = [mask, wanted].map(|number| set_splat_i32_m128i(number as i32));
        let of_four =
            |four| move_mask_m128(cast_to_m128_from_m128i(cmp_eq_mask_i32_m128i(bitand_m128i(four, mask), wanted)));
        let [low, high] = bytemuck::cast(*numbers);
        (of_four(low) | of_four(high) << 4) as u32
    }
    #[cfg(not(target_feature = "sse2"))]
    (0..8).fold(0, |bits, index| bits | u32::from(numbers[index] & mask == wanted) << index)
}

/// The places of a word's set bits, rising.
#[inline(always)]
pub fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The bits, at least one, that hold any number below `count`.
pub fn bits_for(count: usize) -> u32 {
    count.next_power_of_two().ilog2().max(1)
}

/// What one thread writes often, on cache lines that no other thread's data shares.
#[derive(Clone, Default)]
#[repr(align(128))]
pub struct Apart<T>(pub T);

/// The same for a short vector: the room after its items keeps the next allocation away.
pub fn apart<T: Clone>(item: T, len: usize) -> Vec<T> {
    let mut vector = Vec::with_capacity(len + align_of::<Apart<T>>().div_ceil(size_of::<T>()));
    vector.resize(len, item);
    vector
}

/// Does each job on a thread of its own, the first on this one, and returns the results in order.
///
/// A job for which the system has no thread is done here afterwards, so no job may wait for another to begin.
pub fn in_parallel<J: Send, R: Send>(jobs: impl IntoIterator<Item = J>, work: impl Fn(J) -> R + Sync) -> Vec<R> {
    let mut jobs = jobs.into_iter().peekable();
    let Some(first) = jobs.next() else { return Vec::new() };
    if jobs.peek().is_none() {
        return vec![work(first)];
    }
    let mut slots: Vec<(Option<J>, Option<R>)> = [first].into_iter().chain(jobs).map(|job| (Some(job), None)).collect();
    let work = &work;
    let tasks = slots.iter_mut().map(|(job, result)| Mutex::new(Box::new(move || *result = job.take().map(work)) as _));
    run_together(tasks.collect());
    slots.into_iter().filter_map(|(_, result)| result).collect()
}

/// Its lock lets the caller keep a task for which no thread could be made.
type Task<'a> = Mutex<Box<dyn FnMut() + Send + 'a>>;

/// Not generic, so that the code for threads is compiled once and not for each of some fifty callers.
fn run_together(tasks: Vec<Task<'_>>) {
    let run = |task: &Task<'_>| task.lock().expect("a task is run once")();
    std::thread::scope(|scope| {
        let threads: Vec<_> = tasks[1..].iter().map(|task| Builder::new().spawn_scoped(scope, || run(task))).collect();
        run(&tasks[0]);
        for (thread, task) in threads.into_iter().zip(&tasks[1..]) {
            match thread {
                Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                Err(_) => run(task),
            }
        }
    });
}

/// The same, but one after the other unless the jobs are `worth` their threads.
pub fn in_parallel_if<J: Send, R: Send>(
    worth: bool,
    jobs: impl Iterator<Item = J>,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    if worth { in_parallel(jobs, work) } else { jobs.map(work).collect() }
}
