//! One scan's prediction and Golomb decoding. Short names are those of T.87's annex A. `None` means
//! that the data is damaged.

use std::ops::Range;

use super::bits::Bits;

/// The standard's J: a one bit stands for a run of two to this power.
const RUN_ORDERS: [u32; 32] = [
    0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 9, 10, 11, 12, 13,
    14, 15,
];

pub struct Coding {
    max: i32,
    near: i32,
    thresholds: [i32; 3],
    reset: i64,
    /// How many values an error can take.
    range: i32,
    /// The longest code.
    limit: u32,
}

impl Coding {
    /// The presets are the highest value, three thresholds and the reset count. Zero is the default.
    pub fn new(precision: u8, near: i32, [max, t1, t2, t3, reset]: [i32; 5]) -> Option<Self> {
        let max = if max > 0 { max } else { (1 << precision) - 1 };
        let mut floor = near + 1;
        let thresholds =
            [(t1, 3, 2, 3), (t2, 7, 3, 5), (t3, 21, 4, 7)].map(|(given, basic, least, slope)| {
                let usual = match max {
                    128.. => (max.min(4095) + 128) / 256 * (basic - least) + least + slope * near,
                    _ => (basic / (256 / (max + 1)) + slope * near).max(least),
                };
                floor = if given > 0 {
                    given
                } else if (floor..=max).contains(&usual) {
                    usual
                } else {
                    floor
                };
                floor
            });
        let bits = bits_for(max + 1).max(2);
        (2 * near <= max).then_some(Self {
            max,
            near,
            thresholds,
            reset: if reset > 0 { reset.max(3).into() } else { 64 },
            range: (max + 2 * near) / (2 * near + 1) + 1,
            limit: 2 * (bits + bits.max(8)),
        })
    }

    fn region(&self, gradient: i32) -> i8 {
        let passed = self
            .thresholds
            .iter()
            .filter(|&&it| gradient.abs() >= it)
            .count() as i8;
        if gradient.abs() <= self.near {
            0
        } else {
            gradient.signum() as i8 * (1 + passed)
        }
    }

    fn reconstruct(&self, predicted: i32, error: i32) -> i32 {
        let step = 2 * self.near + 1;
        let value = match predicted + error * step {
            low if low < -self.near => low + self.range * step,
            high if high > self.max + self.near => high - self.range * step,
            value => value,
        };
        value.clamp(0, self.max)
    }
}

fn bits_for(values: i32) -> u32 {
    values.cast_unsigned().next_power_of_two().ilog2()
}

#[derive(Clone, Copy)]
struct Context {
    /// The sum of the errors' sizes.
    a: i64,
    /// The sum of the errors or, where a run ends, the count of negative ones.
    b: i64,
    /// The correction to the prediction.
    c: i32,
    n: i64,
}

impl Context {
    fn order(&self, total: i64) -> Option<u32> {
        (0..=24).find(|&k| self.n << k >= total)
    }

    fn count(&mut self, reset: i64) {
        if self.n == reset {
            (self.a, self.b, self.n) = (self.a >> 1, self.b >> 1, self.n >> 1);
        }
        self.n += 1;
    }
}

pub struct Scan<'a> {
    coding: Coding,
    bits: Bits<'a>,
    /// For each gradient, from minus the highest value up.
    regions: Vec<i8>,
    regular: [Context; 365],
    run_ends: [Context; 2],
}

impl<'a> Scan<'a> {
    pub fn new(coding: Coding, data: &'a [u8]) -> Self {
        let fresh = Context {
            a: ((coding.range + 32) / 64).max(2).into(),
            b: 0,
            c: 0,
            n: 1,
        };
        Self {
            bits: Bits::new(data),
            regions: (-coding.max..=coding.max)
                .map(|it| coding.region(it))
                .collect(),
            regular: [fresh; 365],
            run_ends: [fresh; 2],
            coding,
        }
    }

    /// Each row is coded as one line for each of `channels`, whose pixels have `N` samples.
    pub fn decode<'b, const N: usize>(
        mut self,
        rows: impl Iterator<Item = &'b mut [u16]>,
        width: usize,
        channels: Range<usize>,
    ) -> Option<()> {
        // Lines have a pixel of padding at each end.
        let mut line = vec![[0; N]; width + 2];
        let mut states = vec![(line.clone(), 0); channels.len()];
        for row in rows {
            for (channel, (above, run_index)) in channels.clone().zip(&mut states) {
                (above[width + 1], line[0]) = (above[width], above[1]);
                self.line(above, &mut line, run_index)?;
                let stride = row.len() / width;
                for (target, pixel) in row.chunks_exact_mut(stride).zip(&line[1..]) {
                    target[channel..][..N].copy_from_slice(&pixel.map(|it| it as u16));
                }
                std::mem::swap(above, &mut line);
            }
        }
        Some(())
    }

    fn line<const N: usize>(
        &mut self,
        above: &[[i32; N]],
        line: &mut [[i32; N]],
        run_index: &mut usize,
    ) -> Option<()> {
        let (mut x, end) = (1, line.len() - 1);
        while x < end {
            let (a, b, c, d) = (line[x - 1], above[x], above[x - 1], above[x + 1]);
            let region =
                |gradient: i32| i32::from(self.regions[(gradient + self.coding.max) as usize]);
            let contexts: [i32; N] = std::array::from_fn(|it| {
                81 * region(d[it] - b[it]) + 9 * region(b[it] - c[it]) + region(c[it] - a[it])
            });
            if contexts == [0; N] {
                let run = self.run(end - x, run_index)?;
                line[x..x + run].fill(a);
                x += run;
                if x == end {
                    break;
                }
                for it in 0..N {
                    line[x][it] = self.run_end(a[it], above[x][it], N == 1, *run_index)?;
                }
                *run_index = run_index.saturating_sub(1);
            } else {
                for it in 0..N {
                    let (low, high) = (a[it].min(b[it]), a[it].max(b[it]));
                    line[x][it] =
                        self.sample(contexts[it], (a[it] + b[it] - c[it]).clamp(low, high))?;
                }
            }
            x += 1;
        }
        Some(())
    }

    #[inline]
    fn sample(&mut self, context: i32, predicted: i32) -> Option<i32> {
        let (sign, index) = (
            if context < 0 { -1 } else { 1 },
            context.unsigned_abs() as usize,
        );
        let mut state = self.regular[index];
        let predicted = (predicted + sign * state.c).clamp(0, self.coding.max);
        let k = state.order(state.a)?;
        let mapped = self.golomb(k, self.coding.limit)?;
        let is_mirrored = self.coding.near == 0 && k == 0 && 2 * state.b <= -state.n;
        let error = if (mapped & 1 == 1) != is_mirrored {
            !(mapped >> 1)
        } else {
            mapped >> 1
        };

        state.a += i64::from(error.abs());
        state.b += i64::from(error * (2 * self.coding.near + 1));
        state.count(self.coding.reset);
        if state.b <= -state.n {
            (state.b, state.c) = (
                (state.b + state.n).max(1 - state.n),
                (state.c - 1).max(-128),
            );
        } else if state.b > 0 {
            (state.b, state.c) = ((state.b - state.n).min(0), (state.c + 1).min(127));
        }
        self.regular[index] = state;
        Some(self.coding.reconstruct(predicted, sign * error))
    }

    fn run(&mut self, room: usize, index: &mut usize) -> Option<usize> {
        let mut run = 0;
        while self.bits.take(1)? == 1 {
            run += 1 << RUN_ORDERS[*index];
            if run <= room {
                *index = (*index + 1).min(31);
            }
            if run >= room {
                return Some(room);
            }
        }
        Some(run + self.bits.take(RUN_ORDERS[*index])? as usize).filter(|&it| it < room)
    }

    fn run_end(&mut self, left: i32, above: i32, is_alone: bool, run_index: usize) -> Option<i32> {
        let is_flat = is_alone && (left - above).abs() <= self.coding.near;
        let mut state = self.run_ends[usize::from(is_flat)];
        let k = state.order(state.a + if is_flat { state.n >> 1 } else { 0 })?;
        let mapped = self.golomb(k, self.coding.limit - RUN_ORDERS[run_index] - 1)?;
        let raised = mapped + i32::from(is_flat);
        let is_negative = (k > 0 || 2 * state.b >= state.n) == (raised & 1 == 1);
        let error = if is_negative {
            -((raised + 1) >> 1)
        } else {
            (raised + 1) >> 1
        };

        state.a += i64::from((mapped + 1 - i32::from(is_flat)) >> 1);
        state.b += i64::from(error < 0);
        state.count(self.coding.reset);
        self.run_ends[usize::from(is_flat)] = state;
        Some(match is_flat {
            true => self.coding.reconstruct(left, error),
            false => self
                .coding
                .reconstruct(above, if above < left { -error } else { error }),
        })
    }

    #[inline]
    fn golomb(&mut self, k: u32, limit: u32) -> Option<i32> {
        let (zeros, raw_bits) = (self.bits.zeros()?, bits_for(self.coding.range));
        let mapped = if zeros + raw_bits + 1 < limit {
            (zeros << k).cast_signed() | self.bits.take(k)?
        } else {
            self.bits.take(raw_bits)? + 1
        };
        (mapped <= 2 * self.coding.range).then_some(mapped)
    }
}
