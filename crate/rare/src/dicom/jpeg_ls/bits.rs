/// Coded data from the high bit down. A byte after 0xFF holds seven bits, or else is a marker.
pub struct Bits<'a> {
    bytes: &'a [u8],
    /// The next bits, at the top.
    held: u64,
    count: u32,
    follows_ff: bool,
}

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            held: 0,
            count: 0,
            follows_ff: false,
        }
    }

    fn fill(&mut self) {
        while self.count <= 48 && !matches!(self.bytes, [] | [0xff] | [0xff, 0x80..=0xff, ..]) {
            self.count += 8 - u32::from(self.follows_ff);
            self.held |= u64::from(self.bytes[0]) << (64 - self.count);
            (self.follows_ff, self.bytes) = (self.bytes[0] == 0xff, &self.bytes[1..]);
        }
    }

    /// Up to 24 bits.
    #[inline]
    pub fn take(&mut self, count: u32) -> Option<i32> {
        if self.count < count {
            self.fill();
        }
        self.count = self.count.checked_sub(count)?;
        let value = self.held >> 1 >> (63 - count);
        self.held <<= count;
        Some(value as i32)
    }

    /// Counts the zeros before a one, and takes them all.
    #[inline]
    pub fn zeros(&mut self) -> Option<u32> {
        let mut zeros = 0;
        while self.held == 0 {
            zeros += std::mem::take(&mut self.count);
            self.fill();
            if self.count == 0 || zeros > 64 {
                return None;
            }
        }
        let more = self.held.leading_zeros();
        (self.held, self.count) = (self.held << (more + 1), self.count - more - 1);
        Some(zeros + more)
    }
}
