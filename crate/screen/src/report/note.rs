//! The report as plain text.

use super::finding::{Finding, one_line, words};
use super::{Report, SOFTWARE_VERSION};

pub fn write(report: &Report) -> String {
    let mut lines = vec![format!("Corneal screening, {}", report.date)];
    if !report.reference.is_empty() {
        lines.push(format!("Patient: {}", report.reference));
    }
    lines.extend(report.demonstration.map(str::to_uppercase));
    lines.extend(report.warnings.iter().map(|it| it.to_string()));
    lines.extend(report.reopened.iter().flat_map(|it| it.changes.clone()));
    for eye in &report.eyes {
        lines.extend([String::new(), eye.title.to_uppercase()]);
        lines.extend(
            (eye.prompts.iter())
                .map(|it| format!("[{}] {}", words(it.urgency), sentence(&it.title))),
        );
        lines.extend(eye.findings.iter().map(line));
    }
    let models = (report.models.iter()).map(|it| format!("; {} {}", it.pack, it.version));
    lines.extend([
        String::new(),
        format!(
            "KeraScreen {SOFTWARE_VERSION}{}.",
            String::from_iter(models)
        ),
        report.disclaimer.into(),
    ]);
    lines.iter().map(|it| one_line(it) + "\n").collect()
}

fn line(finding: &Finding) -> String {
    let values = (finding.values.iter()).map(|it| format!("{}: {}", it.name, it.shown));
    let values = Some(Vec::from_iter(values).join("; ")).filter(|it| !it.is_empty());
    let parts = [finding.label()]
        .into_iter()
        .chain(finding.headline.clone());
    let parts = parts.chain(values).chain(finding.cautions.clone());
    Vec::from_iter(parts.map(|it| sentence(&it))).join(" ")
}

fn sentence(text: &str) -> String {
    let stop = if text.ends_with(['.', '?']) { "" } else { "." };
    format!("{text}{stop}")
}
