//! Sets of cells near one cell, as bit masks.

use crate::board::Size;

/// The eight directions as `(columns, rows)`, in rising order of cell index. Bit `d` of a mask
/// stands for direction `d`, and its opposite is `7 - d`.
const STEPS: [(isize, isize); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// Some of the eight neighbours of one cell. It iterates over their indices.
#[derive(Clone, Copy, Debug)]
pub(super) struct Around {
    centre: u32,
    width: u16,
    pub mask: u8,
}

impl Around {
    pub(super) fn new(centre: usize, width: usize, mask: u8) -> Self {
        Self { centre: centre as u32, width: width as u16, mask }
    }

    pub(super) fn centre(self) -> usize {
        self.centre as usize
    }

    /// Each cell with its direction from the centre.
    pub(super) fn directed(mut self) -> impl Iterator<Item = (usize, usize)> + Clone {
        std::iter::from_fn(move || {
            let direction = self.mask.trailing_zeros() as usize;
            self.next().map(|cell| (direction, cell))
        })
    }
}

#[expect(clippy::copy_iterator, reason = "it is a set, and walking a copy leaves it as it is")]
impl Iterator for Around {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let (columns, rows) = *STEPS.get(self.mask.trailing_zeros() as usize)?;
        self.mask &= self.mask.wrapping_sub(1);
        let offset = rows.wrapping_mul(self.width as isize).wrapping_add(columns);
        Some(self.centre().wrapping_add_signed(offset))
    }
}

/// The bits set in a mask. A table, because the baseline x86-64 has no instruction for it.
#[inline]
pub(super) fn count(mask: u8) -> usize {
    const COUNTS: [u8; 256] = {
        let (mut counts, mut mask) = ([0; 256], 0usize);
        while mask < 256 {
            counts[mask] = mask.count_ones() as u8;
            mask += 1;
        }
        counts
    };
    usize::from(COUNTS[usize::from(mask)])
}

/// For each cell, the mask of its neighbours that are `wanted`.
pub(super) fn masks(size: Size, wanted: impl Fn(usize) -> bool) -> Vec<u8> {
    // A margin of unwanted cells lets whole rows be handled at once.
    let stride = size.width + 2;
    let mut padded = vec![0u8; stride * (size.height + 2)];
    for (row, line) in padded.chunks_mut(stride).skip(1).take(size.height).enumerate() {
        for (column, flag) in line[1..=size.width].iter_mut().enumerate() {
            *flag = if wanted(row * size.width + column) { u8::MAX } else { 0 };
        }
    }
    let mut masks = vec![0u8; stride * size.height];
    for (direction, (columns, rows)) in STEPS.into_iter().enumerate() {
        let start = (rows + 1) as usize * stride + (columns + 1) as usize;
        for (mask, flag) in masks.iter_mut().zip(&padded[start..]) {
            *mask |= flag & (1 << direction);
        }
    }
    for row in 1..size.height {
        masks.copy_within(row * stride..row * stride + size.width, row * size.width);
    }
    masks.truncate(size.area());
    masks
}

/// Some of the cells within three steps of a centre, eight bits to a row. It compares the
/// neighbourhoods of different cells.
pub(super) type Window = u64;

/// The bit of a window's own centre.
pub(super) const MIDDLE: u32 = 3 * 8 + 3;

/// The bit of the centre's neighbour in `direction`.
#[inline]
pub(super) fn bit_towards(direction: usize) -> u32 {
    let (columns, rows) = STEPS[direction];
    MIDDLE.wrapping_add_signed((rows * 8 + columns) as i32)
}

/// The neighbours in `mask` of the cell at `bit`, which is within two steps of the centre.
#[inline]
pub(super) fn window(mask: u8, bit: u32) -> Window {
    let mask = Window::from(mask);
    let spread = mask & 0b111 | (mask & 0b1000) << 5 | (mask & 0b1_0000) << 6 | mask >> 5 << 16;
    spread << (bit - 9)
}

/// The cells of a window around `centre`, each with its bit.
pub(super) fn window_cells(
    mut window: Window,
    centre: usize,
    width: usize,
) -> impl Iterator<Item = (u32, usize)> {
    std::iter::from_fn(move || {
        let bit = (window != 0).then(|| window.trailing_zeros())?;
        window &= window - 1;
        Some((bit, centre + (bit / 8) as usize * width + (bit % 8) as usize - 3 * width - 3))
    })
}
