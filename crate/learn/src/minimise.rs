//! L-BFGS, for smooth convex losses with too many parameters for Newton's method.

use std::collections::VecDeque;

use kerascreen_screen::model::dot;

const MEMORY: usize = 12;
const MAX_STEPS: usize = 300;
const MAX_HALVINGS: usize = 12;
/// The share of the promised fall in the loss that a step must deliver.
const ARMIJO: f64 = 1e-4;

struct Memory {
    moved: Vec<f32>,
    turned: Vec<f32>,
    curvature: f32,
}

pub fn add_scaled(sum: &mut [f32], scale: f32, term: &[f32]) {
    (sum.iter_mut().zip(term)).for_each(|(sum, term)| *sum += scale * term);
}

/// Goes from `point` until the gradient is shorter than `tolerance`, or rounding stops progress.
/// `loss` returns its value and its gradient.
pub fn minimise(
    mut point: Vec<f32>,
    tolerance: f32,
    loss: impl Fn(&[f32]) -> (f64, Vec<f32>),
) -> Vec<f32> {
    let (mut value, mut gradient) = loss(&point);
    let mut memory: VecDeque<Memory> = VecDeque::new();
    for _ in 0..MAX_STEPS {
        if dot(&gradient, &gradient) <= tolerance * tolerance {
            break;
        }
        let ascent = ascent(&gradient, &memory);
        let promised = f64::from(dot(&gradient, &ascent));
        let step = (0..MAX_HALVINGS).find_map(|halvings| {
            let length = 0.5_f32.powi(halvings as i32);
            let mut next = point.clone();
            add_scaled(&mut next, -length, &ascent);
            let (next_value, next_gradient) = loss(&next);
            (next_value < value - ARMIJO * f64::from(length) * promised).then_some((
                next,
                next_value,
                next_gradient,
            ))
        });
        let Some((next, next_value, next_gradient)) = step else {
            break;
        };
        let less = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a - b).collect::<Vec<_>>();
        let (moved, turned) = (less(&next, &point), less(&next_gradient, &gradient));
        let curvature = dot(&moved, &turned);
        if curvature > 0.0 {
            memory.push_front(Memory {
                moved,
                turned,
                curvature,
            });
            memory.truncate(MEMORY);
        }
        (point, value, gradient) = (next, next_value, next_gradient);
    }
    point
}

/// The gradient times the inverse curvature that the last steps imply, newest first.
fn ascent(gradient: &[f32], memory: &VecDeque<Memory>) -> Vec<f32> {
    let mut ascent = gradient.to_vec();
    let mut shares = Vec::new();
    for step in memory {
        let share = dot(&step.moved, &ascent) / step.curvature;
        add_scaled(&mut ascent, -share, &step.turned);
        shares.push(share);
    }
    let scale = (memory.front()).map_or(1.0 / dot(gradient, gradient).max(1.0), |step| {
        step.curvature / dot(&step.turned, &step.turned)
    });
    ascent.iter_mut().for_each(|it| *it *= scale);
    for (step, share) in memory.iter().zip(shares).rev() {
        let back = dot(&step.turned, &ascent) / step.curvature;
        add_scaled(&mut ascent, share - back, &step.moved);
    }
    ascent
}
