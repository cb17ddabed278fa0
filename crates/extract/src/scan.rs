//! Searches that usually end within a few bytes, where a call to `memchr` would cost more than the search.

use wide::u8x16;

const LANES: usize = 16;
/// How far to look before `memchr` pays.
const NEAR: usize = 8 * LANES;

/// Sixteen bytes, or for each of them whether it passes a test.
pub type Lanes = u8x16;

#[inline(always)]
pub fn any_of<const N: usize>(lanes: Lanes, wanted: &[u8; N]) -> Lanes {
    wanted.iter().fold(Lanes::splat(0), |found, &byte| found | lanes.simd_eq(Lanes::splat(byte)))
}

#[inline(always)]
pub fn below(lanes: Lanes, limit: u8) -> Lanes {
    lanes.min(Lanes::splat(limit - 1)).simd_eq(lanes)
}

/// The first byte that passes the test.
#[inline(always)]
pub fn position(bytes: &[u8], test: impl Fn(Lanes) -> Lanes) -> Option<usize> {
    let (windows, tail) = bytes.as_chunks::<LANES>();
    for (index, window) in windows.iter().enumerate() {
        let found = test(Lanes::from_array(*window)).to_bitmask();
        if found != 0 {
            return Some(index * LANES + found.trailing_zeros() as usize);
        }
    }
    let at = test(padded(tail)).to_bitmask().trailing_zeros() as usize;
    (at < tail.len()).then_some(bytes.len() - tail.len() + at)
}

#[inline(always)]
pub fn find(wanted: u8, bytes: &[u8]) -> Option<usize> {
    let (near, far) = bytes.split_at(bytes.len().min(NEAR));
    position(near, |lanes| any_of(lanes, &[wanted])).or_else(|| match far {
        [] => None,
        _ => memchr::memchr(wanted, far).map(|at| NEAR + at),
    })
}

/// The first byte that passes a test which also sees the byte after it. Zero must pass, and stands for the end.
#[inline(always)]
pub fn until(bytes: &[u8], test: impl Fn(Lanes, Lanes) -> Lanes) -> usize {
    let mut at = 0;
    loop {
        let rest = &bytes[at..];
        let (lanes, next) = match rest.first_chunk().zip(rest.get(1..).and_then(<[u8]>::first_chunk)) {
            Some((lanes, next)) => (Lanes::from_array(*lanes), Lanes::from_array(*next)),
            None => (padded(rest), padded(rest.get(1..).unwrap_or_default())),
        };
        match test(lanes, next).to_bitmask() {
            0 => at += LANES,
            found => return at + found.trailing_zeros() as usize,
        }
    }
}

#[inline(always)]
pub fn doubled(lanes: Lanes, next: Lanes, byte: u8) -> Lanes {
    any_of(lanes, &[byte]) & any_of(next, &[byte])
}

/// All but printable ASCII.
#[inline(always)]
pub fn unprintable(lanes: Lanes) -> Lanes {
    below(lanes, b' ') | !below(lanes, 0x7f)
}

/// How many ASCII letters the text opens with.
#[inline(always)]
pub fn letter_count(bytes: &[u8]) -> usize {
    position(bytes, |lanes| !below((lanes | Lanes::splat(0x20)) - Lanes::splat(b'a'), 26)).unwrap_or(bytes.len())
}

/// Up to sixteen bytes, and zeros after them. Two loads that overlap are far quicker than a copy.
#[inline(always)]
fn padded(bytes: &[u8]) -> Lanes {
    let join =
        |first: u64, last: u64, width: usize| u128::from(first) | u128::from(last) << (8 * (bytes.len() - width));
    let value = if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        join(u64::from_le_bytes(*first), u64::from_le_bytes(*last), 8)
    } else if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        join(u32::from_le_bytes(*first).into(), u32::from_le_bytes(*last).into(), 4)
    } else {
        bytes.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte)).into()
    };
    Lanes::from_array(value.to_le_bytes())
}

#[inline]
pub fn starts_in_any_case(bytes: &[u8], prefix: &[u8]) -> bool {
    bytes.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

#[inline]
pub fn strip_end_in_any_case<'a>(bytes: &'a [u8], suffix: &[u8]) -> Option<&'a [u8]> {
    let (rest, end) = bytes.split_at(bytes.len().checked_sub(suffix.len())?);
    end.eq_ignore_ascii_case(suffix).then_some(rest)
}

/// The digits that the text opens with, and the rest.
pub fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn searches_agree_with_a_plain_loop(text in "(a{0,20}|a{120,140})[aZ@\\[`{é <\t\0]{0,20}") {
            let bytes = text.as_bytes();
            let is_control = |lanes| below(lanes, b' ');
            let control = bytes.iter().position(|&byte| byte < b' ');
            prop_assert_eq!(find(b'<', bytes), text.find('<'));
            prop_assert_eq!(position(bytes, is_control), control);
            prop_assert_eq!(letter_count(bytes), bytes.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
            let stop = control.into_iter().chain(text.find("  ")).min().unwrap_or(bytes.len());
            prop_assert_eq!(until(bytes, |lanes, next| is_control(lanes) | doubled(lanes, next, b' ')), stop);
        }
    }
}
