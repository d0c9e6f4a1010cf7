//! The layout that all kernels work on, and the run-time choice of the instruction set. Read this first.
//!
//! | Word | Meaning |
//! |---|---|
//! | tile | 32 rows, stored column by column: [`Tiles`] |
//! | lane | One row's place in a tile. A set of lanes is a `u32` with a bit for each |
//! | [`Column`], [`Lanes`] | One value for each lane: in memory, and in registers |
//! | padding | The lanes of the last tile that hold no real row. They must be kept out of sums and results |
//! | `S::f64s::LEN` | How many values one of the processor's own vectors holds: 8 under AVX-512 |
//! | sketch | A copy of the rows in 16-bit integers, from which distances are bounded |
//! | steps | An estimate of work, which decides whether threads pay: see [`super::parallel::worth_sharing`] |
//!
//! Invariant: arithmetic runs within a lane, and sums across lanes have a fixed order. So the width of the
//! processor's vectors changes no bit.

mod exp;
mod lanes;
mod tiles;
mod transpose;

pub(crate) use lanes::{Column, LANES, Lanes, Mask, first_lanes, fused, set_bits};
pub(crate) use tiles::{Tile, TileBuffer, Tiles};

use std::sync::LazyLock;

use fearless_simd::Level;

use crate::{Error, Result};

/// The levels that `RECLUSTER_SIMD` can name, with the best first.
const LEVELS: [&str; 4] = ["avx512", "avx2", "neon", "baseline"];

static CHOSEN: LazyLock<Result<(&str, Level)>> = LazyLock::new(|| {
    let cap = std::env::var("RECLUSTER_SIMD").unwrap_or_default().to_lowercase();
    let first = match LEVELS.iter().position(|&name| name == cap) {
        Some(position) => position,
        None if cap.is_empty() => 0,
        None => return Err(Error::unknown("RECLUSTER_SIMD level", &cap, LEVELS)),
    };
    // The variable is a cap: the best level at or below it that the processor has is taken.
    let best = LEVELS[first..].iter().find_map(|&name| Some((name, supported(name)?)));
    Ok(best.unwrap_or(("baseline", Level::baseline())))
});

fn supported(name: &str) -> Option<Level> {
    match name {
        #[cfg(target_arch = "x86_64")]
        "avx512" => Level::new().as_avx512().map(Level::Avx512),
        #[cfg(target_arch = "x86_64")]
        "avx2" => Level::new().as_avx2().map(Level::Avx2),
        #[cfg(target_arch = "aarch64")]
        "neon" => Level::new().as_neon().map(Level::Neon),
        _ => None,
    }
}

/// The name of the SIMD level in use: the processor's best, capped by `RECLUSTER_SIMD`.
///
/// # Errors
/// If `RECLUSTER_SIMD` names no level. The kernels then use the baseline.
pub fn simd_level() -> Result<&'static str> {
    CHOSEN.clone().map(|(name, _)| name)
}

#[inline]
pub(crate) fn level() -> Level {
    CHOSEN.as_ref().map_or(Level::baseline(), |&(_, level)| level)
}

/// Asks for the memory a few kilobytes past `value`, for a loop that reads straight on but is too busy
/// for the processor to notice in time.
#[inline(always)]
pub(crate) fn read_ahead<S: fearless_simd::Simd, T>(simd: S, value: &T) {
    for offset in (0..size_of::<T>()).step_by(64) {
        prefetch(simd, std::ptr::from_ref(value).cast::<u8>().wrapping_add(4096 + offset));
    }
}

/// Starts fetching the memory at any `address`.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(crate) fn prefetch<S: fearless_simd::Simd, T>(simd: S, address: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(sse2: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        hint(sse2, address.cast());
    }
}

/// Compiles `body` once for each SIMD level, and runs the one in use.
///
/// Only code that is inlined into `body` gets the level's instructions, so the functions and
/// closures that it calls must be `#[inline(always)]`.
macro_rules! vectorized {
    ($simd:pat => $body:expr) => {{
        // `dispatch!` alone would add an SSE4.2 copy of every kernel, which is never chosen.
        #[cfg(target_arch = "x86_64")]
        let result = match $crate::numeric::simd::level() {
            fearless_simd::Level::Avx512(token) => vectorized!(@with token, $simd => $body),
            fearless_simd::Level::Avx2(token) => vectorized!(@with token, $simd => $body),
            other => {
                let token = other.as_sse2().expect("every x86-64 processor has SSE2");
                vectorized!(@with token, $simd => $body)
            }
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!($crate::numeric::simd::level(), $simd => $body);
        result
    }};
    (@with $token:ident, $simd:pat => $body:expr) => {
        fearless_simd::Simd::vectorize($token, #[inline(always)] || {
            let $simd = $token;
            $body
        })
    };
}
pub(crate) use vectorized;
