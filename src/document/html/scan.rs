//! Searches that usually end within a few bytes, where a call to `memchr` would cost more than the search.

use wide::u8x16;

const LANES: usize = 16;
/// How far to look before `memchr` pays.
const NEAR: usize = 8 * LANES;

#[inline(always)]
pub fn find(wanted: u8, bytes: &[u8]) -> Option<usize> {
    let mut at = 0;
    while let Some(&window) = bytes[at..].first_chunk::<LANES>().filter(|_| at < NEAR) {
        match u8x16::new(window).simd_eq(u8x16::splat(wanted)).to_bitmask() {
            0 => at += LANES,
            found => return Some(at + found.trailing_zeros() as usize),
        }
    }
    memchr::memchr(wanted, &bytes[at..]).map(|found| at + found)
}

/// How many leading bytes a browser shows as they are: printable ASCII but `&` and `<`, with single spaces between.
/// The first byte counts whatever it is, and must not be a space.
#[inline(always)]
pub fn plain_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    loop {
        let window = bytes[at..].first_chunk::<{ LANES + 1 }>().copied().unwrap_or_else(|| padded(&bytes[at..]));
        let lanes = |from: usize| u8x16::new(*window[from..].first_chunk().expect("the window is a byte wider"));
        let is = |from: usize, byte: u8| lanes(from).simd_eq(u8x16::splat(byte));
        let printable = lanes(0).max(u8x16::splat(b' ')).min(u8x16::splat(b'~')).simd_eq(lanes(0));
        match (!printable | is(0, b'&') | is(0, b'<') | (is(0, b' ') & is(1, b' '))).to_bitmask() {
            0 => at += LANES,
            stops => {
                at += stops.trailing_zeros() as usize;
                return at - usize::from(bytes[at - 1] == b' ');
            }
        }
    }
}

#[cold]
fn padded(end: &[u8]) -> [u8; LANES + 1] {
    std::array::from_fn(|at| end.get(at).copied().unwrap_or(0))
}
