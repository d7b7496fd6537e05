//! A square view of a photo that can be painted on.

use kerascreen_formats::Picture;
use kerascreen_screen::model::ramp;
pub(super) use kerascreen_screen::photo::mix;
use kerascreen_screen::photo::{Region, centres, interpolate};

use crate::random::Random;

/// Where a view lies in its photo. It may reach past the edges.
#[derive(Clone, Copy)]
pub struct Frame {
    pub region: Region,
    /// In radians.
    pub turn: f32,
    pub mirrored: bool,
}

impl Frame {
    pub fn upright(region: Region) -> Self {
        Self {
            region,
            turn: 0.0,
            mirrored: false,
        }
    }

    /// Tilted and perhaps mirrored, and now and then sideways or upside down.
    pub fn turned(region: Region, random: &mut Random) -> Self {
        let quarters = random.pick(&[0.0, 0.0, 0.0, 1.0, 2.0, 2.0, 2.0, 3.0]);
        let turn = quarters * std::f32::consts::FRAC_PI_2 + random.between(-0.3, 0.3);
        Self {
            region,
            turn,
            mirrored: random.chance(0.5),
        }
    }

    /// Where in the photo each cell of a square grid lies.
    pub fn places(self, side: usize) -> Vec<[f32; 2]> {
        let (
            Region {
                x,
                y,
                width,
                height,
            },
            (sin, cos),
        ) = (self.region, self.turn.sin_cos());
        let place = |[across, down]: [f32; 2]| {
            let (across, down) = (
                if self.mirrored {
                    0.5 - across
                } else {
                    across - 0.5
                },
                down - 0.5,
            );
            [
                x + (0.5 + across * cos - down * sin) * width,
                y + (0.5 + across * sin + down * cos) * height,
            ]
        };
        centres(side).map(place).collect()
    }
}

pub struct Canvas {
    pub side: usize,
    /// Nominally in `0.0..=1.0`, but clipped only when the picture is taken.
    pub colours: Vec<[f32; 3]>,
    /// Where each pixel lies in the photo.
    pub places: Vec<[f32; 2]>,
}

impl Canvas {
    /// Beyond the photo's edges lies something like skin, or darkness.
    pub fn new(picture: &Picture, frame: Frame, side: usize, random: &mut Random) -> Self {
        // Shrunk first, because bilinear sampling would alias a large photo.
        let needed = |span: f32, own: usize| ((1.2 * side as f32 / span) as usize).clamp(1, own);
        let source = picture.resized(
            needed(frame.region.width, picture.width()),
            needed(frame.region.height, picture.height()),
        );
        let places = frame.places(side);
        let colours = places
            .iter()
            .map(|&place| bilinear(&source, place))
            .collect();
        let mut canvas = Self {
            side,
            colours,
            places,
        };

        let brightness = if random.chance(0.8) {
            random.between(0.0, 0.9)
        } else {
            0.0
        };
        let skin = [1.0, random.between(0.6, 0.8), random.between(0.45, 0.7)];
        let grain = canvas.mottle(&[(5, 0.15), (40, 0.06)], random);
        let seam = random.between(0.01, 0.1);
        canvas.repaint(|index, [x, y], colour| {
            let beyond = (x - 0.5).abs().max((y - 0.5).abs()) - 0.5;
            mix(
                colour,
                skin.map(|it| it * brightness * grain[index]),
                ramp(0.0, seam, beyond),
            )
        });
        canvas
    }

    /// Replaces each colour, given its index and its place in the photo.
    pub fn repaint(&mut self, mut paint: impl FnMut(usize, [f32; 2], [f32; 3]) -> [f32; 3]) {
        for (index, (colour, &place)) in self.colours.iter_mut().zip(&self.places).enumerate() {
            *colour = paint(index, place, *colour);
        }
    }

    /// A smooth random factor near 1 for each pixel. Each layer is a number of blotches across
    /// the canvas, and their strength.
    pub fn mottle(&self, layers: &[(usize, f32)], random: &mut Random) -> Vec<f32> {
        let mut factors = vec![1.0; self.colours.len()];
        for &(blotches, strength) in layers {
            // A picture's three channels would be wasted, but its bicubic resize is at hand.
            let levels =
                (0..blotches * blotches).flat_map(|_| [(128.0 + random.normal(40.0)) as u8; 3]);
            let coarse = Picture::from_rgb(blotches, blotches, levels.collect())
                .expect("a layer has blotches");
            for (factor, pixel) in factors
                .iter_mut()
                .zip(coarse.resized(self.side, self.side).pixels())
            {
                *factor += strength * (f32::from(pixel[0]) - 128.0) / 40.0;
            }
        }
        factors
    }

    pub fn to_picture(&self) -> Picture {
        let levels = self
            .colours
            .as_flattened()
            .iter()
            .map(|it| (it * 255.0 + 0.5) as u8);
        Picture::from_rgb(self.side, self.side, levels.collect()).expect("a canvas is square")
    }
}

pub(super) fn filtered(colour: [f32; 3], filter: [f32; 3]) -> [f32; 3] {
    std::array::from_fn(|channel| colour[channel] * filter[channel])
}

fn bilinear(picture: &Picture, place: [f32; 2]) -> [f32; 3] {
    interpolate([picture.width(), picture.height()], place, |index| {
        picture.pixels()[index].map(|it| f32::from(it) / 255.0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Labels are drawn from `places`, so they must follow the pixels through any frame.
    #[test]
    fn each_pixel_comes_from_its_recorded_place() {
        let ramps = centres(128).flat_map(|[x, y]| [(x * 255.0) as u8, (y * 255.0) as u8, 0]);
        let picture = Picture::from_rgb(128, 128, ramps.collect()).unwrap();
        let region = Region {
            x: 0.3,
            y: 0.25,
            width: 0.4,
            height: 0.5,
        };
        for stream in 0..20 {
            let mut random = Random::new(1, stream);
            let canvas = Canvas::new(
                &picture,
                Frame::turned(region, &mut random),
                32,
                &mut random,
            );
            for ([red, green, _], [x, y]) in canvas.colours.iter().zip(&canvas.places) {
                assert!((red - x).abs() < 0.01 && (green - y).abs() < 0.01);
            }
        }
    }
}
