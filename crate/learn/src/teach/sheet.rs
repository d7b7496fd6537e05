//! The table that gives each photo its label, and perhaps its patient, site and visit.

use std::collections::{BTreeMap, BTreeSet};

use kerascreen_formats::FormatError;
use kerascreen_formats::table::{self, Row, Table};
use kerascreen_screen::Refusal;

use super::folders::patient_in_name;
use super::intake::{Entry, Intake, Layout, Located, MAX_PHOTOS, PatientSource, bad_input};

const NO_HEADER: &str = "has no header with the columns file and label";
const MAX_ROWS: usize = 2 * MAX_PHOTOS;

#[derive(Clone, Copy)]
enum Column {
    File,
    Label,
    Patient,
    Site,
    Visit,
    Medication,
    Days,
}

/// For each [`Column`], the headers that mean it, best first, in lower case and without spaces.
const HEADERS: [&str; 7] = [
    "file filename filepath path image imagename imagefile imagepath photo picture 文件 文件名 图片",
    "label class diagnosis cause organism aetiology etiology culture category 标签 诊断",
    "patient patientid patientno patientnumber subject subjectid case caseid mrn 患者 患者编号",
    "site centre center hospital clinic 医院 中心",
    "visit visitnumber visitno 就诊",
    "medication medications prescription treatment drugs 用药 处方",
    "days day daysbetween interval 天数",
];

struct Sheet {
    file: usize,
    columns: [Option<usize>; 7],
    table: Table,
}

impl Sheet {
    /// There is none if the table lists no files.
    fn parse(file: usize, bytes: &[u8]) -> Result<Option<Self>, FormatError> {
        let is_header = |keys: &[String]| {
            let found = HEADERS.map(|it| it.split(' ').any(|it| keys.iter().any(|key| key == it)));
            found[Column::File as usize] && found.iter().filter(|&&it| it).count() > 1
        };
        let Some(table) = Table::read(bytes, MAX_ROWS, is_header)? else {
            return Ok(None);
        };
        table.check_widths()?;
        let mut columns = [None; 7];
        for (column, headers) in columns.iter_mut().zip(HEADERS) {
            *column = table.column(headers)?;
        }
        Ok(Some(Self {
            file,
            columns,
            table,
        }))
    }

    fn cell<'a>(&self, row: &'a Row, column: Column) -> Option<&'a str> {
        (self.table.cell(row, self.columns[column as usize]))
            .filter(|&it| it != "-" && !it.eq_ignore_ascii_case("unknown"))
    }

    /// A heading such as "Interval (weeks)" names a unit that the model does not take.
    fn other_unit_of_time(&self) -> Option<&str> {
        let heading = self.table.heading(self.columns[Column::Days as usize]?);
        let key = table::key(heading);
        (["hour", "week", "month", "小时", "周", "月"]
            .iter()
            .any(|it| key.contains(it)))
        .then_some(heading)
    }
}

/// Finds photos by the end of their path, in any letter case, with or without the extension.
/// Paths are kept backwards, since thousands of patients' folders may each hold a `1.jpg`.
struct Finder<'a>(BTreeMap<Vec<String>, Vec<&'a Located<'a>>>);

fn backwards(name: &str, folders: &[&str]) -> Vec<String> {
    let parts = [name].into_iter().chain(folders.iter().rev().copied());
    parts.map(table::folded).collect()
}

impl<'a> Finder<'a> {
    fn new(photos: &'a [Located]) -> Self {
        let mut by_path: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for photo in photos {
            for name in BTreeSet::from([photo.name, photo.stem()]) {
                let path = backwards(name, &photo.folders);
                by_path.entry(path).or_default().push(photo);
            }
        }
        Self(by_path)
    }

    fn find(&self, cell: &str, table: &Located) -> Result<&'a Located<'a>, &'static str> {
        let wanted = Located::new(0, cell);
        let path = backwards(wanted.name, &wanted.folders);
        let shorter = (1..path.len()).filter_map(|len| self.0.get(&path[..len]));
        let longer = (self.0.range(path.clone()..))
            .map_while(|(other, photos)| other.starts_with(&path).then_some(photos));
        let fitting: Vec<&Located> = shorter.chain(longer).flatten().copied().collect();
        let beside_table = [&table.folders[..], &wanted.folders].concat();
        let exact: Vec<&Located> = (fitting.iter().copied())
            .filter(|it| it.folders == beside_table)
            .collect();
        match (&exact[..], &fitting[..]) {
            ([photo], _) | (_, [photo]) => Ok(photo),
            (_, []) if cell.contains(char::REPLACEMENT_CHARACTER) => {
                Err("has letters that cannot be read. Save the table as CSV UTF-8")
            }
            (_, []) => Err("is not among the files"),
            _ => Err("could be several photos. Give its folder and extension too"),
        }
    }
}

/// `implied` is what the paths alone say. It fills in the columns that the tables lack.
pub(super) fn read(
    paths: &[String],
    photos: &[Located],
    tables: &[(usize, Vec<u8>)],
    implied: Intake,
) -> Result<Intake, Refusal> {
    let (mut sheets, mut unrelated) = (Vec::new(), Vec::new());
    for &(file, ref bytes) in tables {
        let name = Located::new(0, &paths[file]).name;
        let named = |Refusal { code, message }| Refusal::new(code, format!("{name}: {message}"));
        match Sheet::parse(file, bytes).map_err(|it| named(it.into()))? {
            Some(sheet) => {
                if let Some(heading) = sheet.other_unit_of_time() {
                    return Err(named(bad_input(format!(
                        "Give the column \"{heading}\" in days."
                    ))));
                }
                sheets.push(sheet);
            }
            // Workbooks of all sorts lie about in folders, but a CSV file was put there to be read.
            None if name.to_lowercase().ends_with(".xlsx") => unrelated.push(file),
            None => {
                let message =
                    format!("{name} {NO_HEADER}. Add them, or take it out of the folder.");
                return Err(bad_input(message));
            }
        }
    }
    let pass_over = |intake: &mut Intake| {
        for &file in &unrelated {
            intake.skip(
                file,
                format!("It {NO_HEADER}, so no label was taken from it."),
            );
        }
    };
    if sheets.is_empty() {
        let mut intake = implied;
        pass_over(&mut intake);
        return Ok(intake);
    }
    let has = |column: Column| (sheets.iter()).any(|it| it.columns[column as usize].is_some());
    let by_file: BTreeMap<usize, &Entry> = implied.entries.iter().map(|it| (it.file, it)).collect();
    let finder = Finder::new(photos);

    let (mut listed, mut missing) = (Vec::new(), Vec::new());
    for sheet in &sheets {
        let table = Located::new(sheet.file, &paths[sheet.file]);
        for row in &sheet.table.rows {
            let name = sheet.cell(row, Column::File).unwrap_or_default();
            let place = || format!("{}, line {}", table.name, row.line);
            match finder.find(name, &table) {
                Ok(photo) => {
                    let implied = by_file.get(&photo.file).copied();
                    let entry = entry(sheet, row, photo.file, implied)
                        .map_err(|problem| bad_input(format!("{}: {problem}", place())))?;
                    listed.push((photo, entry));
                }
                Err(problem) => missing.push(format!("{}: \"{name}\" {problem}.", place())),
            }
        }
    }
    if let ([], [first, ..]) = (&listed[..], &missing[..]) {
        return Err(bad_input(format!(
            "No row of the table names one of these photos. {first}"
        )));
    }
    listed.sort_by(|a, b| a.0.cmp(b.0));

    let mut intake = Intake {
        layout: Layout::Table,
        patient_source: PatientSource::None,
        entries: Vec::new(),
        skipped: Vec::new(),
        missing,
    };
    pass_over(&mut intake);
    let in_table: BTreeSet<usize> = listed.iter().map(|it| it.0.file).collect();
    for photo in photos.iter().filter(|it| !in_table.contains(&it.file)) {
        intake.skip(photo.file, "It is not in the table.");
    }
    let mut by_name = Vec::new();
    for (photo, entry) in listed {
        if entry.label.is_empty() {
            intake.skip(entry.file, "Its row has no label.");
        } else {
            by_name.push(patient_in_name(photo));
            intake.entries.push(entry);
        }
    }
    if has(Column::Patient) {
        intake.patient_source = PatientSource::Table;
    }
    if implied.patient_source != PatientSource::None {
        let implied_patient = |it: &Entry| by_file.get(&it.file)?.patient.clone();
        let patients = intake.entries.iter().map(implied_patient).collect();
        intake.assign_patients(implied.patient_source, patients);
    }
    intake.assign_patients(PatientSource::Names, by_name);
    Ok(intake)
}

fn entry(sheet: &Sheet, row: &Row, file: usize, implied: Option<&Entry>) -> Result<Entry, String> {
    let text = |column| sheet.cell(row, column).map(String::from);
    let or_implied = |column: Column, part: fn(&Entry) -> &String| {
        let is_absent = sheet.columns[column as usize].is_none();
        (text(column).or(implied.filter(|_| is_absent).map(part).cloned())).unwrap_or_default()
    };
    let days = |cell: &str| {
        (["days", "day", "d", "天"]
            .iter()
            .find_map(|it| table::quantity(cell, it))
            .filter(|it| *it >= 0.0))
        .ok_or(format!(
            "\"{cell}\" is not a number of days. Write one, such as 3."
        ))
    };
    Ok(Entry {
        file,
        label: or_implied(Column::Label, |it| &it.label),
        patient: text(Column::Patient),
        site: or_implied(Column::Site, |it| &it.site),
        is_site_stated: text(Column::Site).is_some(),
        visit: text(Column::Visit),
        medication: text(Column::Medication),
        days: sheet.cell(row, Column::Days).map(days).transpose()?,
    })
}
