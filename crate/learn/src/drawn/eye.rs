//! One eye, drawn from noise and a few curves.

use std::f32::consts::TAU;

use kerascreen_formats::Picture;
use kerascreen_screen::model::ramp;
use kerascreen_screen::photo::{Ellipse, centres, mix};

use crate::random::Random;

type Colour = [f32; 3];

const IRISES: [Colour; 4] = [
    [0.42, 0.22, 0.09],
    [0.30, 0.16, 0.08],
    [0.48, 0.30, 0.13],
    [0.36, 0.27, 0.17],
];

/// One caricature for each of [`kerascreen_screen::cause::CAUSES`], in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// Yellowish and round.
    Disc,
    /// White, with a feathery edge.
    Feathered,
    Branching,
    Ring,
    Dots,
}

pub const PATTERNS: [Pattern; 5] = [
    Pattern::Disc,
    Pattern::Feathered,
    Pattern::Branching,
    Pattern::Ring,
    Pattern::Dots,
];

#[derive(Clone, Copy, Debug)]
pub struct Lesion {
    pub pattern: Pattern,
    /// As a share of the cornea's. 0.3 is typical.
    pub radius: f32,
}

/// One patient's eye, which looks the same in every shot but for the framing and the light.
pub struct Eye {
    seed: u32,
    iris: Colour,
    skin: Colour,
    redness: f32,
    pupil: f32,
    /// In corneal radii from the centre, as are the lids' distances.
    lesion_at: [f32; 2],
    lids: [f32; 2],
}

pub struct Shot {
    pub picture: Picture,
    /// Where the lesion lies.
    pub lesion: Option<Ellipse>,
}

impl Eye {
    pub fn new(patient: u32) -> Self {
        let random = &mut Random::new(patient.into(), 0);
        let (angle, distance) = (random.between(0.0, TAU), random.between(0.15, 0.5));
        let tone = random.between(0.55, 0.85);
        Self {
            seed: patient,
            iris: random.pick(&IRISES),
            skin: [1.0, random.between(0.58, 0.68), random.between(0.4, 0.5)].map(|it| tone * it),
            redness: random.between(0.4, 1.0),
            pupil: random.between(0.2, 0.34),
            lesion_at: [distance * angle.cos(), distance * angle.sin()],
            lids: [random.between(0.95, 1.2), random.between(1.02, 1.25)],
        }
    }

    /// A square picture. Each `shot` is framed and lit a little differently.
    pub fn draw(&self, lesion: Option<Lesion>, shot: usize, side: usize) -> Shot {
        let random = &mut Random::new(self.seed.into(), 1 + shot);
        let radius = random.between(0.33, 0.38);
        let centre = [random.between(0.45, 0.55), random.between(0.46, 0.54)];
        let glint = [random.between(-0.5, 0.5), random.between(-0.55, -0.2)];
        let exposure = random.between(0.85, 1.1);
        let pixel = |[x, y]: [f32; 2]| {
            let at = [(x - centre[0]) / radius, (y - centre[1]) / radius];
            let mut colour = self.globe(at);
            if let Some(lesion) = lesion {
                let (tint, opacity) = self.opacity(lesion, at);
                colour = mix(colour, tint, opacity);
            }
            let from_glint = (at[0] - glint[0]).hypot(0.7 * (at[1] - glint[1]));
            colour = mix(colour, [1.0; 3], ramp(0.06, 0.03, from_glint));
            let grain = 0.055 * self.noise(18, [150.0 * x, 150.0 * y]);
            let falloff = 1.0 + grain - 0.1 * (at[0] * at[0] + at[1] * at[1]);
            (self.lids_over(colour, at)).map(|it| (255.0 * it * exposure * falloff + 0.5) as u8)
        };
        let rgb = centres(side).flat_map(pixel).collect();
        Shot {
            picture: Picture::from_rgb(side, side, rgb).expect("a drawing is square"),
            lesion: lesion.map(|it| Ellipse {
                x: centre[0] + radius * self.lesion_at[0],
                y: centre[1] + radius * self.lesion_at[1],
                radius_x: radius * it.radius,
                radius_y: radius * it.radius,
            }),
        }
    }

    fn globe(&self, [x, y]: [f32; 2]) -> Colour {
        let distance = x.hypot(y);
        let limbus = ramp(
            0.9,
            1.1,
            distance + 0.015 * self.noise(1, [5.0 * x, 5.0 * y]),
        );
        let (mut iris, mut sclera) = ([0.0; 3], [0.0; 3]);
        if limbus < 1.0 {
            let around = |scale: f32| [x, y].map(|it| it * (scale / distance.max(0.01) + 3.0));
            let fibres =
                0.11 * self.noise(2, around(14.0)) + 0.2 * self.clouds(3, [7.0 * x, 7.0 * y]);
            let shade = 1.0 + fibres - 0.45 * ramp(0.65, 0.98, distance);
            let pupil = ramp(self.pupil + 0.02, self.pupil - 0.02, distance);
            iris = mix(self.iris.map(|it| it * shade), [0.07, 0.06, 0.06], pupil);
        }
        if limbus > 0.0 {
            let vessels = |layer: u32, scale: f32, width: f32| {
                let ridge = self.clouds(layer, [0.55 * scale * x, scale * y]).abs();
                ramp(width, 0.0, ridge) * ramp(-0.6, 0.6, self.noise(layer + 1, [3.0 * x, 3.0 * y]))
            };
            let flush = self.redness * (0.45 + 0.25 * self.clouds(4, [3.0 * x, 3.0 * y]));
            let blood = 0.45 * vessels(5, 3.5, 0.1) + 0.3 * vessels(7, 9.0, 0.2);
            let white = mix([0.88, 0.78, 0.66], [0.85, 0.42, 0.3], flush);
            sclera = mix(white, [0.68, 0.16, 0.1], blood.min(1.0));
        }
        mix(iris, sclera, limbus)
    }

    fn lids_over(&self, globe: Colour, [x, y]: [f32; 2]) -> Colour {
        let opening = self.lids[usize::from(y > 0.0)] * (1.0 - 0.17 * x * x);
        let beyond = y.abs() - opening + 0.015 * self.noise(9, [6.0 * x, y]);
        let shadowed = globe.map(|it| it * (1.0 - 0.4 * ramp(-0.2, 0.0, beyond)));
        if beyond < -0.02 {
            return shadowed;
        }
        let grain = 1.0 + 0.1 * self.clouds(10, [5.0 * x, 14.0 * beyond]);
        let lid = mix([0.78, 0.42, 0.32], self.skin, ramp(0.03, 0.2, beyond)).map(|it| it * grain);
        let along =
            30.0 * x * (1.0 - 0.35 * beyond) + 1.5 * self.noise(11, [4.0 * x, 3.0 * beyond]);
        let hair = ramp(0.1, 0.9, self.noise(12, [along, 1.5 * y]));
        let reach = ramp(0.08, 0.14, beyond) * ramp(if y < 0.0 { 0.7 } else { 0.4 }, 0.2, beyond);
        let lashes = mix(lid, [0.1, 0.06, 0.05], 0.7 * hair * reach);
        mix(shadowed, lashes, ramp(-0.02, 0.02, beyond))
    }

    fn opacity(&self, Lesion { pattern, radius }: Lesion, at: [f32; 2]) -> (Colour, f32) {
        let [x, y] = [0, 1].map(|axis| (at[axis] - self.lesion_at[axis]) / radius);
        let distance = x.hypot(y);
        if distance > 2.0 {
            return ([0.0; 3], 0.0);
        }
        let rough = distance + 0.1 * self.clouds(13, [2.0 * x, 2.0 * y]);
        let inside = ramp(1.1, 0.9, rough);
        let (tint, opacity) = match pattern {
            Pattern::Disc => ([0.86, 0.76, 0.5], ramp(1.0, 0.6, rough)),
            Pattern::Feathered => {
                let rays = self.noise(14, [x, y].map(|it| 6.0 * it / distance.max(0.01)));
                (
                    [0.84, 0.83, 0.8],
                    ramp(1.15, 0.25, rough + 0.35 * rays * distance),
                )
            }
            Pattern::Branching => {
                let ridge = self.clouds(15, [2.2 * x, 2.2 * y]).abs();
                ([0.58, 0.68, 0.74], inside * ramp(0.26, 0.02, ridge))
            }
            Pattern::Ring => ([0.72, 0.7, 0.64], ramp(0.42, 0.02, (rough - 0.8).abs())),
            Pattern::Dots => {
                let spots = self.noise(17, [4.0 * x + 2.0 * y, 4.0 * y - 2.0 * x]);
                ([0.84, 0.7, 0.64], inside * ramp(0.0, 0.7, spots))
            }
        };
        let haze = 0.3 * ramp(2.0, 0.5, distance);
        let mottled = tint.map(|it| it * (1.0 + 0.08 * self.clouds(16, [4.0 * x, 4.0 * y])));
        (mottled, haze + (0.9 - haze) * opacity)
    }

    /// Smooth, between -1 and 1, and unrelated from one `layer` or whole step to the next.
    fn noise(&self, layer: u32, [x, y]: [f32; 2]) -> f32 {
        let corner = |across: f32, down: f32| {
            let place = u64::from((x.floor() + across) as i16 as u16) << 16
                | u64::from((y.floor() + down) as i16 as u16);
            let key = u64::from(self.seed) << 40 | u64::from(layer) << 32 | place;
            2.0 * fastrand::Rng::with_seed(key).fork().f32() - 1.0
        };
        let [across, down] = [x, y].map(|it| ramp(0.0, 1.0, it - it.floor()));
        let row = |down| corner(0.0, down) * (1.0 - across) + corner(1.0, down) * across;
        row(0.0) * (1.0 - down) + row(1.0) * down
    }

    /// Noise with finer noise on it, turned so that no grid shows.
    fn clouds(&self, layer: u32, [x, y]: [f32; 2]) -> f32 {
        0.7 * self.noise(layer, [x, y])
            + 0.3 * self.noise(layer + 100, [2.1 * x - 1.3 * y, 1.3 * x + 2.1 * y])
    }
}
