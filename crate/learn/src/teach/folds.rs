//! Splits rows so that no patient, and where possible no site, is on both sides of a test.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::random::Random;

/// Leaving out a site must leave at least this share of the rows to learn from.
const LEAST_TRAINING_SHARE: f32 = 0.1;

/// What a split needs to know of a row. All of a patient's rows have one site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    pub class: usize,
    pub patient: usize,
    pub site: usize,
}

pub struct Split {
    pub by_site: bool,
    /// The rows of each fold. None is empty.
    pub folds: Vec<Vec<usize>>,
}

impl Split {
    /// Every row outside one fold.
    pub fn rest(&self, fold: usize) -> Vec<usize> {
        [&self.folds[..fold], &self.folds[fold + 1..]]
            .concat()
            .concat()
    }
}

/// Shares `rows`, which index `units`, among at most `count` folds.
pub fn split(units: &[Unit], rows: &[usize], count: usize, seed: u64) -> Split {
    let by_site = Split {
        by_site: true,
        folds: deal(units, rows, |it| it.site, count, seed),
    };
    let can_learn_without = |fold: usize| {
        let rest = by_site.rest(fold);
        rest.len() as f32 >= LEAST_TRAINING_SHARE * rows.len() as f32
    };
    if (0..by_site.folds.len()).all(can_learn_without) {
        return by_site;
    }
    by_patient(units, rows, count, seed)
}

pub fn by_patient(units: &[Unit], rows: &[usize], count: usize, seed: u64) -> Split {
    Split {
        by_site: false,
        folds: deal(units, rows, |it| it.patient, count, seed),
    }
}

/// Largest group first, each to the fold that has least of its classes.
fn deal(
    units: &[Unit],
    rows: &[usize],
    group_of: fn(&Unit) -> usize,
    count: usize,
    seed: u64,
) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for &row in rows {
        groups.entry(group_of(&units[row])).or_default().push(row);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    Random::new(seed, 0).shuffle(&mut groups);
    groups.sort_by_key(|group| Reverse(group.len()));

    let classes = units.iter().map(|it| it.class + 1).max().unwrap_or(0);
    let mut folds = vec![(Vec::new(), vec![0_u64; classes]); count];
    for group in groups {
        let (members, tally) = (folds.iter_mut())
            .min_by_key(|(members, tally)| {
                let alike: u64 = group.iter().map(|&row| tally[units[row].class]).sum();
                (alike, members.len())
            })
            .expect("there is a fold");
        group.iter().for_each(|&row| tally[units[row].class] += 1);
        members.extend(group);
    }
    (folds.into_iter().map(|it| it.0))
        .filter(|it| !it.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fifty patients with three photos each, one in five of them in the rare class.
    fn split_with(site: fn(usize) -> usize) -> (Vec<Unit>, Split) {
        let unit = |row: usize| Unit {
            class: usize::from((row / 3).is_multiple_of(5)),
            patient: row / 3,
            site: site(row / 3),
        };
        let units: Vec<_> = (0..150).map(unit).collect();
        let split = split(&units, &(0..150).collect::<Vec<_>>(), 5, 1);
        (units, split)
    }

    #[test]
    fn patients_stay_whole_and_a_rare_class_is_spread() {
        let (units, split) = split_with(|_| 0);
        assert!(!split.by_site);
        for (index, fold) in split.folds.iter().enumerate() {
            let is_inside = |row: usize| fold.iter().any(|&it| units[it].patient == row / 3);
            assert!(!split.rest(index).into_iter().any(is_inside));
            assert_eq!(fold.iter().filter(|&&it| units[it].class == 1).count(), 6);
        }
    }

    #[test]
    fn two_sites_test_each_other() {
        let (units, split) = split_with(|patient| usize::from(patient < 15));
        let sites = |fold: &Vec<usize>| fold.iter().map(|&it| units[it].site).sum::<usize>();
        assert!(split.by_site);
        assert_eq!(split.folds.iter().map(sites).collect::<Vec<_>>(), [0, 45]);
    }

    #[test]
    fn a_site_of_two_patients_cannot_teach_alone() {
        assert!(!split_with(|patient| usize::from(patient < 2)).1.by_site);
    }
}
