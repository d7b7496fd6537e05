//! How every card sets out its figures.

use kerascreen_screen::card::{Section, Table};

use crate::stats::{Estimate, proportion};

pub fn describe(Estimate { value, low, high }: Estimate) -> String {
    format!("{value:.2} ({low:.2} to {high:.2})")
}

pub fn share(count: usize, of: usize) -> String {
    proportion(count, of).map_or("0 of 0".into(), |it| {
        let [value, low, high] = [it.value, it.low, it.high].map(|share| 100.0 * share);
        format!("{count} of {of}, {value:.0}% ({low:.0} to {high:.0})")
    })
}

pub fn section(heading: &str, paragraphs: &[String], table: Option<Table>) -> Section {
    Section {
        heading: heading.into(),
        paragraphs: paragraphs.to_vec(),
        table,
        figures: Vec::new(),
    }
}

pub fn table(columns: &[&str], rows: Vec<Vec<String>>) -> Option<Table> {
    let columns = columns.iter().map(|&it| it.into()).collect();
    (!rows.is_empty()).then_some(Table { columns, rows })
}
