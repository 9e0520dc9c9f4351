//! Reads the fields of a binary file in order. Running out of bytes is an error, never a panic.

use super::cut_off;
use crate::error::Result;

/// The part of a file that is still to be read. Numbers are big-endian in all three binary formats.
pub(super) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub(super) fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| cut_off("it ends too early"))
    }

    pub(super) fn array<const COUNT: usize>(&mut self) -> Result<[u8; COUNT]> {
        let mut array = [0; COUNT];
        array.copy_from_slice(self.take(COUNT)?);
        Ok(array)
    }

    pub(super) fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_be_bytes)
    }

    pub(super) fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub(super) fn i16(&mut self) -> Result<i16> {
        self.array().map(i16::from_be_bytes)
    }

    pub(super) fn u24(&mut self) -> Result<u32> {
        self.array().map(|[high, middle, low]| u32::from_be_bytes([0, high, middle, low]))
    }

    pub(super) fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_be_bytes)
    }

    /// The bytes before the next `mark`. The mark is read too.
    pub(super) fn until(&mut self, mark: &[u8]) -> Result<&'a [u8]> {
        let found = self.0.windows(mark.len()).position(|window| window == mark);
        let before = self.take(found.unwrap_or(usize::MAX))?;
        self.take(mark.len())?;
        Ok(before)
    }

    /// A field that its length in two bytes comes before.
    pub(super) fn counted(&mut self) -> Result<&'a [u8]> {
        let length = self.u16()?;
        self.take(length.into())
    }
}
