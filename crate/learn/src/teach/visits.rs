//! Pairs each patient's first two visits.

use std::collections::BTreeMap;

use kerascreen_screen::Refusal;
use kerascreen_screen::medication::{self, Medication};

use super::cohort::{Omission, Selection, shortfall};
use super::intake::bad_input;
use super::labels::words;
use super::{Cohort, Entry, Lesson, PhotoTask};
use crate::too_little_data;

/// Words for the first visit, and for the second.
const VISIT_WORDS: [&str; 2] = [
    "first initial baseline presentation before 初诊 首诊",
    "second follow followup review after 复诊",
];

/// A usable photo, with its patient and its class.
type Candidate<'a> = (&'a Entry, usize, &'a str);

/// Indices into `photos`: for each patient, the first photo of the earliest visit and of the next.
fn pairs(photos: &[Candidate]) -> Result<Vec<[usize; 2]>, Refusal> {
    let mut patients = BTreeMap::<usize, BTreeMap<Vec<u32>, usize>>::new();
    for (index, (entry, patient, _)) in photos.iter().enumerate() {
        if let (Some(_), Some(visit)) = (&entry.patient, &entry.visit) {
            let visits = patients.entry(*patient).or_default();
            visits.entry(order(visit)?).or_insert(index);
        }
    }
    if patients.is_empty() && !photos.is_empty() {
        return Err(bad_input(
            "A follow-up model needs a table with the columns file, label, patient, visit, \
             medication and days, and a row for each visit's photo.",
        ));
    }
    let pair = |visits: BTreeMap<Vec<u32>, usize>| {
        // "First" and a date, say, cannot be put in order.
        let is_one_kind =
            visits.keys().all(|it| it.len() == 1) || visits.keys().all(|it| it.len() == 3);
        let mut ordered = visits.into_values();
        let (first, second) = (ordered.next()?, ordered.next()?);
        (is_one_kind && photos[first].2 == photos[second].2).then_some([first, second])
    };
    let pairs: Vec<_> = patients.into_values().filter_map(pair).collect();
    let count = |&class| {
        (
            class,
            pairs.iter().filter(|it| photos[it[0]].2 == class).count(),
        )
    };
    match shortfall(PhotoTask::FollowUp.classes().iter().map(count), 0, 0) {
        None => Ok(pairs),
        Some(message) => Err(too_little_data(format!(
            "{message} Only a patient with a usable photo from each of two visits, both with the \
             same label, counts."
        ))),
    }
}

/// A visit's number or its year, month and day.
fn order(visit: &str) -> Result<Vec<u32>, Refusal> {
    let numbers: Vec<u32> = (visit.split(|it: char| !it.is_ascii_digit()))
        .filter_map(|it| it.parse().ok())
        .collect();
    let said = words(visit);
    let is_said = |list: &&str| list.split(' ').any(|word| said.iter().any(|it| it == word));
    match (&numbers[..], VISIT_WORDS.iter().rposition(is_said)) {
        ([], Some(place)) => Ok(vec![1 + place as u32]),
        // A spreadsheet may write 1 as 1.0, and "follow-up 1" comes after the first visit.
        (&[number] | &[number, 0], place) => {
            Ok(vec![number.saturating_add(u32::from(place == Some(1)))])
        }
        ([1900..=2200, _, _, ..], _) => Ok(numbers[..3].into()),
        _ => Err(bad_input(format!(
            "The visit \"{visit}\" cannot be put in order. Write 1 and 2, or dates as 2026-03-31."
        ))),
    }
}

impl Lesson {
    /// Why a follow-up lesson's photos do not make enough pairs.
    pub(super) fn pairing_fault(&self, selection: &Selection) -> Option<String> {
        if self.task != PhotoTask::FollowUp {
            return None;
        }
        let photos: Vec<Candidate> = (self.intake.entries.iter().enumerate())
            .filter_map(|(index, entry)| {
                Some((
                    entry,
                    selection.patients[index],
                    selection.fates[index].ok()?,
                ))
            })
            .collect();
        Some(pairs(&photos).err()?.message)
    }
}

impl Cohort<'_> {
    /// Only the paired photos, with each patient's first visit followed by their second.
    pub fn paired(self) -> Result<Self, Refusal> {
        let photos: Vec<Candidate> = (self.photos.iter().zip(&self.units))
            .map(|(photo, unit)| (photo.entry, unit.patient, self.classes[unit.class]))
            .collect();
        Ok(self.keeping(&pairs(&photos)?.concat(), Omission::Unpaired))
    }

    /// Each pair's first prescription. The second row's may have been written with the culture's
    /// result in hand, so it is read only where no first row has any.
    pub fn prescriptions(&self) -> Result<Vec<Medication>, Refusal> {
        let of_visit =
            |visit| (self.photos.iter().skip(visit).step_by(2)).map(|it| &it.entry.medication);
        let visit = usize::from(of_visit(0).all(Option::is_none));
        of_visit(visit)
            .map(|text| medication::parse(text.as_deref().unwrap_or_default(), &Default::default()))
            .collect()
    }

    /// Each pair's days between visits, whichever row has them.
    pub fn intervals(&self) -> Vec<Option<f64>> {
        let days =
            |pair: &[super::Photo]| pair.iter().filter_map(|it| it.entry.days).reduce(f64::max);
        self.photos.chunks(2).map(days).collect()
    }
}

#[cfg(test)]
mod tests {
    use kerascreen_screen::RefusalCode;

    use super::*;

    /// Twenty patients with these visits, and then `more`.
    fn paired(visits: &[&str], more: &[(&str, &str)]) -> Result<Vec<[usize; 2]>, Refusal> {
        let regular = (0..20).flat_map(|patient| {
            (visits.iter())
                .map(move |&visit| (patient, visit, ["bacterial", "fungal"][patient % 2]))
        });
        let rows: Vec<_> = regular
            .chain(more.iter().map(|it| (20, it.0, it.1)))
            .collect();
        let entry = |row: &(usize, &str, &str)| Entry {
            patient: Some(row.0.to_string()),
            visit: Some(row.1.into()),
            ..Default::default()
        };
        let entries: Vec<Entry> = rows.iter().map(entry).collect();
        let photos: Vec<_> = (entries.iter().zip(&rows))
            .map(|(entry, row)| (entry, row.0, row.2))
            .collect();
        pairs(&photos)
    }

    #[test]
    fn visits_are_ordered_however_they_are_written() {
        let later_then_earlier = [
            ["2", "1"],
            ["2.0", "1.0"],
            ["Day 10", "Day 2"],
            ["First follow-up", "Initial"],
            ["Follow-up 1", "First"],
            ["复诊", "初诊"],
            ["2026/10/1 08:30", "2026-09-28"],
        ];
        for visits in later_then_earlier {
            assert_eq!(paired(&visits, &[]).unwrap()[0], [1, 0], "{visits:?}");
        }
        assert_eq!(paired(&["3", "1", "1", "2"], &[]).unwrap()[0], [1, 3]);
    }

    #[test]
    fn a_doubtful_patient_is_left_out_and_a_doubtful_date_refused() {
        let count = |more: &[(&str, &str)]| paired(&["1", "2"], more).unwrap().len();
        assert_eq!(count(&[("1", "fungal"), ("2", "fungal")]), 21);
        assert_eq!(count(&[("1", "fungal"), ("1", "fungal")]), 20);
        assert_eq!(count(&[("1", "fungal"), ("2", "bacterial")]), 20);
        assert_eq!(count(&[("2", "fungal"), ("2026-01-02", "fungal")]), 20);
        let code = |visits: &[&str]| paired(visits, &[]).unwrap_err().code;
        assert_eq!(code(&["01/02/2026", "03/02/2026"]), RefusalCode::BadInput);
        assert_eq!(code(&["1"]), RefusalCode::TooLittleData);
    }
}
