//! Room for deeply nested input.

/// Does `work`, on a fresh stack if this one is nearly used up.
///
/// WebAssembly's calls are on the browser's stack, which cannot grow. The page reports it if that runs out.
#[inline]
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_family = "wasm")]
    return work();
    #[cfg(not(target_family = "wasm"))]
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}
