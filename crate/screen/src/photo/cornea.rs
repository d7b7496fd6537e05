//! Where the cornea is. Every step is continuous in the network's output, so engines that differ
//! by rounding choose the same crop but for rounding.

use kerascreen_formats::{Picture, Rect};
use serde::{Deserialize, Serialize};

use crate::model::ramp;

/// The crop's half-width in corneal radii: enough to keep the limbus when the fit is a little off.
const CROP_MARGIN: f32 = 1.15;

/// A cornea that covers less of a cell than this was not found.
const LEAST_CELLS: f32 = 0.1;

/// A part of a picture, in fractions of its width and height.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Region {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

/// An upright ellipse, in fractions of a picture's width and height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipse {
    pub x: f32,
    pub y: f32,
    pub radius_x: f32,
    pub radius_y: f32,
}

impl Region {
    pub const WHOLE: Self = Self {
        x: 0.0,
        y: 0.0,
        width: 1.0,
        height: 1.0,
    };

    /// This part of `picture`, stretched to a square.
    pub fn sample(self, picture: &Picture, side: usize) -> Vec<[f32; 3]> {
        picture.crop_resized_unrounded(self.in_pixels(picture), side, side)
    }

    pub(crate) fn in_pixels(self, picture: &Picture) -> Rect {
        let (width, height) = (picture.width() as f64, picture.height() as f64);
        Rect {
            x: f64::from(self.x) * width,
            y: f64::from(self.y) * height,
            width: f64::from(self.width) * width,
            height: f64::from(self.height) * height,
        }
    }

    /// How many of `picture`'s pixels it spans: the geometric mean of its two sides.
    pub fn pixels_across(self, picture: &Picture) -> f32 {
        (self.width * picture.width() as f32 * self.height * picture.height() as f32).sqrt()
    }
}

impl Ellipse {
    /// 0 at the centre and 1 on the edge.
    pub fn distance(self, [x, y]: [f32; 2]) -> f32 {
        let (across, down) = ((x - self.x) / self.radius_x, (y - self.y) / self.radius_y);
        (across * across + down * down).sqrt()
    }

    /// The part of `bounds` that the lesion model looks at for this cornea.
    pub fn crop(self, bounds: Region) -> Region {
        self.surroundings(CROP_MARGIN, bounds)
    }

    /// The same ellipse in fractions of `region`.
    pub fn relative_to(self, region: Region) -> Self {
        Self {
            x: (self.x - region.x) / region.width,
            y: (self.y - region.y) / region.height,
            radius_x: self.radius_x / region.width,
            radius_y: self.radius_y / region.height,
        }
    }

    /// How much a cell at `place` counts as this cornea. The limbus counts in part.
    pub fn weight(self, place: [f32; 2]) -> f32 {
        ramp(1.12, 0.92, self.distance(place))
    }

    /// Undoes [`Self::relative_to`].
    pub(super) fn placed_in(self, region: Region) -> Self {
        Self {
            x: region.x + self.x * region.width,
            y: region.y + self.y * region.height,
            radius_x: self.radius_x * region.width,
            radius_y: self.radius_y * region.height,
        }
    }

    pub(super) fn surroundings(self, radii: f32, bounds: Region) -> Region {
        let x = (self.x - radii * self.radius_x).max(bounds.x);
        let y = (self.y - radii * self.radius_y).max(bounds.y);
        let right = (self.x + radii * self.radius_x).min(bounds.x + bounds.width);
        let bottom = (self.y + radii * self.radius_y).min(bounds.y + bounds.height);
        Region {
            x,
            y,
            width: right - x,
            height: bottom - y,
        }
    }

    /// Fits the strongest patch in a square grid of how much of each cell is cornea. Other
    /// patches, such as the fellow eye, are left out.
    pub(super) fn fit(coverage: &[f32], side: usize) -> Option<Self> {
        let coverage: Vec<f32> = coverage
            .iter()
            .map(|it| (it - 0.1).max(0.0) / 0.9)
            .collect();
        let near = |window: Self| -> Vec<f32> {
            (centres(side).zip(&coverage))
                .map(|(at, share)| share * ramp(1.7, 1.2, window.distance(at)))
                .collect()
        };
        let radius = 1.2 / side as f32;
        let strength = |window: &Self| near(*window).iter().sum::<f32>();
        let (_, mut ellipse) = centres(side)
            .map(|[x, y]| Self {
                x,
                y,
                radius_x: radius,
                radius_y: radius,
            })
            .map(|window| (strength(&window), window))
            .max_by(|a, b| a.0.total_cmp(&b.0))?;
        // Enough rounds to settle, and so to forget which cell it started from.
        for _ in 0..40 {
            ellipse = Self::from_moments(&near(ellipse), side)?;
        }
        Some(ellipse)
    }

    /// The filled ellipse with the centre and spread of a square grid of weights.
    pub fn from_moments(weights: &[f32], side: usize) -> Option<Self> {
        let total: f32 = weights.iter().sum();
        let mean = |of: &dyn Fn([f32; 2]) -> f32| {
            centres(side)
                .zip(weights)
                .map(|(at, it)| it * of(at))
                .sum::<f32>()
                / total
        };
        let (x, y) = (mean(&|at| at[0]), mean(&|at| at[1]));
        // A filled ellipse's radius is twice its deviation. None under a cell can be resolved.
        let radius = |variance: f32| (2.0 * variance.sqrt()).max(1.0 / side as f32);
        (total >= LEAST_CELLS).then(|| Self {
            x,
            y,
            radius_x: radius(mean(&|at| (at[0] - x).powi(2))),
            radius_y: radius(mean(&|at| (at[1] - y).powi(2))),
        })
    }
}

/// The centre of each cell of a square grid, row by row.
pub fn centres(side: usize) -> impl Iterator<Item = [f32; 2]> {
    let centre = move |position: usize| (position as f32 + 0.5) / side as f32;
    (0..side * side).map(move |index| [centre(index % side), centre(index / side)])
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIDE: usize = 8;

    fn coverage(ellipses: &[Ellipse]) -> Vec<f32> {
        let mut cells = vec![0.0; SIDE * SIDE];
        for at in centres(SIDE * 16).filter(|&at| ellipses.iter().any(|it| it.distance(at) < 1.0)) {
            let [column, row] = at.map(|it| (it * SIDE as f32) as usize);
            cells[row * SIDE + column] += 1.0 / 256.0;
        }
        cells
    }

    fn assert_finds(expected: Ellipse, others: &[Ellipse]) {
        let found = Ellipse::fit(&coverage(&[&[expected], others].concat()), SIDE).unwrap();
        let errors = [
            found.x - expected.x,
            found.y - expected.y,
            found.radius_x - expected.radius_x,
            found.radius_y - expected.radius_y,
        ];
        assert!(
            errors.iter().all(|it| it.abs() < 0.25 / SIDE as f32),
            "{found:?}"
        );
    }

    #[test]
    fn an_ellipse_is_found_to_a_quarter_of_a_cell() {
        assert_finds(
            Ellipse {
                x: 0.43,
                y: 0.55,
                radius_x: 0.26,
                radius_y: 0.38,
            },
            &[],
        );
    }

    #[test]
    fn of_two_eyes_the_larger_is_found() {
        let eye = |x, radius| Ellipse {
            x,
            y: 0.5,
            radius_x: radius,
            radius_y: radius,
        };
        assert_finds(eye(0.76, 0.19), &[eye(0.16, 0.13)]);
    }

    #[test]
    fn an_empty_map_holds_no_cornea() {
        assert_eq!(Ellipse::fit(&[0.05; SIDE * SIDE], SIDE), None);
    }
}
