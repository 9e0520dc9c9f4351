//! Numbers that count layouts. They never round to zero, so zero means impossible.

use std::ops::{Add, AddAssign, Mul};
use std::sync::LazyLock;

use crate::board::Size;

pub(super) trait Weight:
    Copy + Default + Add<Output = Self> + AddAssign + Mul<Output = Self> + 'static
{
    const ZERO: Self;

    fn of(value: f64) -> Self;
    fn from_wide(wide: Wide) -> Self;
    fn to_wide(self) -> Wide;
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

    fn from_wide(wide: Wide) -> Self {
        wide.to_f64()
    }

    fn to_wide(self) -> Wide {
        let mut wide = Wide::of(self);
        while wide.mantissa >= STEP {
            wide = Wide::carried(wide.mantissa, wide.steps);
        }
        wide
    }

    fn is_zero(self) -> bool {
        self == 0.0
    }

    fn share_of(self, whole: Self) -> f64 {
        self / whole
    }
}

/// `mantissa * STEP^steps`, for counts up to 2^65536. The mantissa is zero or in `1..STEP`.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::solver) struct Wide {
    mantissa: f64,
    steps: i32,
}

/// 2^256: the product of two mantissas stays finite, and a term two steps down cannot matter.
const STEP: f64 = f64::from_bits((1023 + 256) << 52);

static FACTORIALS: LazyLock<Vec<Wide>> = LazyLock::new(|| {
    let mut factorials = vec![Wide::of(1.0)];
    for factor in 1..=Size::MAX_AREA {
        factorials.push(factorials[factor - 1] * Wide::of(factor as f64));
    }
    factorials
});

impl Wide {
    pub(super) fn binomial(cells: usize, mines: usize) -> Self {
        let (above, below) = (FACTORIALS[cells], FACTORIALS[mines] * FACTORIALS[cells - mines]);
        Self::of(above.mantissa / below.mantissa)
            * Self { mantissa: 1.0, steps: above.steps - below.steps }
    }

    /// Infinite where the count is too large.
    pub(in crate::solver) fn to_f64(self) -> f64 {
        self.share_of(Self::of(1.0))
    }

    pub(in crate::solver) fn log2(self) -> f32 {
        libm::log2(self.mantissa) as f32 + 256.0 * self.steps as f32
    }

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

    fn from_wide(wide: Wide) -> Self {
        wide
    }

    fn to_wide(self) -> Wide {
        self
    }

    fn is_zero(self) -> bool {
        self.mantissa == 0.0
    }

    fn share_of(self, whole: Self) -> f64 {
        if self.is_zero() {
            return 0.0;
        }
        libm::scalbn(self.mantissa / whole.mantissa, 256 * (self.steps - whole.steps))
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
