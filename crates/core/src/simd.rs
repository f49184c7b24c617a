//! What the SIMD kernels of the other crates share.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

/// The number of values in [`Lanes`].
pub const LANES: usize = 16;

/// The best instruction set of this processor, or none with the feature `no-simd`.
#[inline]
pub fn level() -> Level {
    #[cfg(feature = "no-simd")]
    return Level::fallback();
    #[cfg(not(feature = "no-simd"))]
    Level::new()
}

/// One value for each of sixteen tasks that run side by side, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    /// Calls `value` with each lane's number.
    pub fn from_fn(value: impl FnMut(usize) -> f32) -> Self {
        Self(std::array::from_fn(value))
    }

    /// The values as a vector.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    /// The values of a vector.
    #[inline(always)]
    pub fn of<S: Simd>(vector: f32x16<S>) -> Self {
        Self(vector.to_array())
    }
}

/// Replaces each value by its exponential, to 14 digits and several times as fast as [`f64::exp`].
/// Values beyond ±700 count as ±700.
pub fn exponentiate(values: &mut [f64]) {
    dispatch!(level(), _ => values.iter_mut().for_each(|value| *value = exp(*value)));
}

/// eˣ = 2ᵏ eʳ for a whole k and a small r. It has no branch and no call, so that it vectorises.
#[inline(always)]
fn exp(x: f64) -> f64 {
    use std::f64::consts::{LN_2, LOG2_E};
    // Adding 1.5 × 2⁵² rounds to a whole number, and leaves that in the low bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    // 1/12!, 1/11!, …, 1/0!
    const SERIES: [f64; 13] = {
        let (mut terms, mut power) = ([1.0; 13], 1);
        while power < 13 {
            terms[12 - power] = terms[13 - power] / power as f64;
            power += 1;
        }
        terms
    };
    let x = x.clamp(-700.0, 700.0);
    let shifted = x * LOG2_E + ROUNDER;
    let r = x - (shifted - ROUNDER) * LN_2;
    let power_of_two = f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52);
    power_of_two * SERIES[1..].iter().fold(SERIES[0], |sum, term| sum * r + term)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exponentials_match_the_standard_library() {
        let exponents = Vec::from_iter((-4000..=4000).map(|step| f64::from(step) * 0.17));
        let mut found = exponents.clone();
        exponentiate(&mut found);
        for (found, x) in found.into_iter().zip(exponents) {
            assert!((found / x.exp() - 1.0).abs() < 1e-15 * (1.0 + x.abs()), "{x}");
        }
    }
}
