//! The exponential and the logistic curve, four values at a time.

use std::hint::black_box;
use wide::f32x4;

/// Adding 1.5 x 2²³ rounds to a whole number, and leaves that number in the lowest bits.
const ROUNDER: f32 = 12_582_912.0;

/// The constants of [`Exponential::base_two`]. Get them once, before a loop.
#[derive(Clone, Copy)]
pub(super) struct Exponential {
    rounder: f32x4,
    /// A minimax polynomial for 2ˣ from -0.5 to 0.5, lowest power first.
    terms: [f32x4; 6],
}

impl Exponential {
    #[inline(always)]
    pub fn load() -> Self {
        const CONSTANTS: Exponential = Exponential {
            rounder: f32x4::splat(ROUNDER),
            terms: [
                f32x4::splat(1.0),
                f32x4::splat(std::f32::consts::LN_2 - 2e-7),
                f32x4::splat(0.240_222_42),
                f32x4::splat(0.055_507_336),
                f32x4::splat(0.009_671_513),
                f32x4::splat(0.001_326_472_7),
            ],
        };
        // V8 rebuilds a vector constant in every pass of a loop, but keeps a loaded value in a register.
        *black_box(&CONSTANTS)
    }

    /// 2ˣ within 3e-7 of its value, for x from -125 to 125.
    #[inline(always)]
    pub fn base_two(&self, x: f32x4) -> f32x4 {
        let shifted = x + self.rounder;
        let rest = x - (shifted - self.rounder);
        let [a, b, c, d, e, f] = self.terms;
        let power = a + rest * (b + rest * (c + rest * (d + rest * (e + rest * f))));
        f32x4::from_bits(power.to_bits() + (shifted.to_bits() << 23))
    }
}

pub fn sigmoid(values: &mut [f32x4]) {
    logistic(values, 1.0, 0.0);
}

pub fn tanh(values: &mut [f32x4]) {
    logistic(values, 2.0, 1.0);
}

/// `scale / (1 + exp(-scale x)) - drop`.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn logistic(values: &mut [f32x4], scale: f32, drop: f32) {
    let exponential = Exponential::load();
    // Stopping at 2⁻³⁰ keeps products of gates clear of denormal numbers, which are slow.
    let [low, high] = black_box([-30.0, 30.0]).map(f32x4::splat);
    let [rate, scale, drop] = [-scale * std::f32::consts::LOG2_E, scale, drop].map(f32x4::splat);
    for value in values {
        let power = exponential.base_two((*value * rate).fast_max(low).fast_min(high));
        *value = scale / (exponential.terms[0] + power) - drop;
    }
}
