//! A lesson's review as lines of tab-separated text.

use kerascreen_learn::teach::{LabelNote, PatientSource, Review};

/// What the names and the table say.
pub fn mapping(review: &Review) -> String {
    let labels = review.labels.iter().map(|it| {
        let class = it.class.unwrap_or(match it.note {
            Some(LabelNote::Mixed) => "left out: mixed",
            Some(LabelNote::NoGrowth) => "left out: no growth",
            Some(LabelNote::Unknown) => "left out: give it a class with --map",
            None => "left out",
        });
        format!("label\t{}\t{} photos\t{class}\n", it.label, it.photos)
    });
    let sites =
        (review.sites.iter()).map(|it| format!("site\t{}\t{} photos\n", it.name, it.photos));
    let source = match review.patient_source {
        PatientSource::Table => "from the table",
        PatientSource::Folders => "inferred from the folders",
        PatientSource::Names => "inferred from the files' names",
        PatientSource::None => "no ids found",
    };
    let patients = format!(
        "patients\t{}\t{source}\t{} photos have none\n",
        review.patients.len(),
        review.photos_without_patient
    );
    labels.chain(sites).chain([patients]).collect()
}

/// What reading the photos added.
pub fn findings(review: &Review, names: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    lines.extend(review.missing.iter().map(|it| format!("missing\t{it}")));
    for skipped in &review.skipped {
        lines.push(format!(
            "skipped\t{}\t{}",
            names[skipped.file], skipped.reason
        ));
    }
    for refused in &review.refused {
        let name = &names[refused.file];
        lines.push(format!(
            "refused\t{name}\t{}\t{}",
            refused.code, refused.message
        ));
    }
    for (kind, groups) in [
        ("duplicates", &review.duplicates),
        ("conflicting labels", &review.conflicts),
        ("near-duplicates", &review.near_duplicates),
    ] {
        for group in groups {
            let files: Vec<&str> = group.iter().map(|&it| &*names[it]).collect();
            lines.push(format!("{kind}\t{}", files.join("\t")));
        }
    }
    for count in &review.counts {
        let (class, photos, patients) = (count.class, count.photos, count.patients);
        lines.push(format!(
            "usable\t{class}\t{photos} photos\t{patients} patients"
        ));
    }
    lines.extend(review.shortfall.iter().map(|it| format!("too few\t{it}")));
    lines.into_iter().map(|it| it + "\n").collect()
}
