//! Numbers that count layouts. They never round to zero, so zero means impossible.

use std::ops::{Add, AddAssign, Mul};

pub(super) trait Weight: Copy + Add<Output = Self> + AddAssign + Mul<Output = Self> {
    const ZERO: Self;

    fn of(value: f64) -> Self;
    fn is_zero(self) -> bool;
    /// `self / whole`.
    fn share_of(self, whole: Self) -> f64;
}

/// Up to this many unknown cells, every count is below 2^1000 and fits an `f64`.
pub(super) const MAX_CELLS_FOR_F64: usize = 1000;

impl Weight for f64 {
    const ZERO: Self = 0.0;

    fn of(value: f64) -> Self {
        value
    }

    fn is_zero(self) -> bool {
        self == 0.0
    }

    fn share_of(self, whole: Self) -> f64 {
        self / whole
    }
}

/// `mantissa * STEP^steps`, for counts up to 2^65536. The mantissa is zero or in `1..STEP`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wide {
    mantissa: f64,
    steps: i32,
}

/// 2^256: the product of two mantissas stays finite, and a term two steps down cannot matter.
const STEP: f64 = f64::from_bits((1023 + 256) << 52);

impl Wide {
    fn carried(mantissa: f64, steps: i32) -> Self {
        if mantissa >= STEP {
            Self { mantissa: mantissa / STEP, steps: steps + 1 }
        } else {
            Self { mantissa, steps }
        }
    }
}

impl Weight for Wide {
    const ZERO: Self = Self { mantissa: 0.0, steps: 0 };

    fn of(value: f64) -> Self {
        if value > 0.0 && value < 1.0 {
            Self { mantissa: value * STEP, steps: -1 }
        } else {
            Self::carried(value, 0)
        }
    }

    fn is_zero(self) -> bool {
        self.mantissa == 0.0
    }

    fn share_of(self, whole: Self) -> f64 {
        if self.is_zero() {
            return 0.0;
        }
        self.mantissa / whole.mantissa * STEP.powi(self.steps - whole.steps)
    }
}

impl Add for Wide {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return if self.is_zero() { other } else { self };
        }
        let (large, small) = if self.steps >= other.steps { (self, other) } else { (other, self) };
        match large.steps - small.steps {
            0 => Self::carried(large.mantissa + small.mantissa, large.steps),
            1 => Self::carried(large.mantissa + small.mantissa / STEP, large.steps),
            _ => large,
        }
    }
}

impl AddAssign for Wide {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul for Wide {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::carried(self.mantissa * other.mantissa, self.steps + other.steps)
    }
}
