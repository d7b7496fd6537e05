//! Reads a table of slit-lamp signs and what the laboratory found.

use kerascreen_formats::table::Row;
use kerascreen_screen::Refusal;
use kerascreen_screen::cause::{FUNGAL, NON_INFECTIOUS, OTHER};
use kerascreen_screen::signs::{Sign, Signs};

use crate::tables::{Table, bad_input, key, read_table, yes_or_no};
use crate::teach::{LabelNote, PhotoTask};

const LABEL: &str = "label diagnosis class cause organism culture fungal fk 诊断 标签";
const ADVICE: &str = "The table needs a header with a label column and a column for each sign, \
                      such as \"feathery margin\" and \"hypopyon\".";

/// In the order of [`Sign::ALL`].
const HEADINGS: [&str; Sign::ALL.len()] = [
    "denseinfiltrate denseinfiltrates denseinfiltration dense 致密浸润",
    "multifocal multifocallesion multifocallesions 多灶 多灶性病变",
    "featherymargin featherymargins featheryedge featheryedges feathery 羽毛状边缘 伪足",
    "raisedslough slough 苔被 菌丝苔被",
    "drytexture dry 干燥 表面干燥",
    "neovascularization neovascularisation cornealvessels vessels 新生血管",
    "hypopyon 前房积脓",
    "endothelialplaque endothelialplaques plaque 内皮斑",
    "satellitelesions satellitelesion satellites satellite 卫星灶",
    "collarbutton collarbuttonconfiguration",
    "pigment pigmentdeposits pigmentation 色素沉着",
    "immunering 免疫环",
];

pub struct SignsTable {
    pub sheet: Table,
    label: Option<usize>,
    pub columns: Vec<(Sign, usize)>,
}

impl SignsTable {
    pub fn read(bytes: &[u8]) -> Result<Self, Refusal> {
        let sheet = read_table(bytes, &HEADINGS.join(" "), ADVICE)?;
        let label = Some(sheet.column(LABEL)?.ok_or_else(|| bad_input(ADVICE))?);
        let mut columns = Vec::new();
        for (sign, headings) in Sign::ALL.into_iter().zip(HEADINGS) {
            columns.extend(sheet.column(headings)?.map(|column| (sign, column)));
        }
        for &(_, column) in &columns {
            let answers = || sheet.rows.iter().map(|row| sheet.cell(row, Some(column)));
            let has = |wanted| answers().any(|it| it.and_then(yes_or_no) == Some(wanted));
            if has(true) && !has(false) && answers().any(|it| it.is_none()) {
                return Err(bad_input(format!(
                    "The column \"{}\" has blanks and no \"absent\". A blank means not assessed, \
                     so write 0 where the sign was absent.",
                    sheet.heading(column)
                )));
            }
        }
        Ok(Self {
            sheet,
            label,
            columns,
        })
    }

    /// The row's class, or why it is left out.
    pub fn class(&self, row: &Row) -> Result<Result<usize, &'static str>, Refusal> {
        let Some(label) = self.sheet.cell(row, self.label) else {
            return Ok(Err("with no label"));
        };
        class_of(label).ok_or_else(|| {
            bad_input(format!(
                "The label \"{label}\" is not known. Write fungal, non-fungal or the organism, or \
                 clear the cell to leave the row out."
            ))
        })
    }

    pub fn signs(&self, row: &Row) -> Result<Signs, Refusal> {
        let read = |&(sign, column): &(Sign, usize)| {
            let answer = self.sheet.cell(row, Some(column)).map(|cell| {
                yes_or_no(cell).ok_or_else(|| {
                    bad_input(format!(
                        "\"{}\" is \"{cell}\". Write 1 or yes, 0 or no, or nothing if it was not \
                         assessed.",
                        self.sheet.heading(column)
                    ))
                })
            });
            Ok((sign, answer.transpose()?))
        };
        self.columns
            .iter()
            .map(read)
            .collect::<Result<_, _>>()
            .map(Signs)
    }
}

/// 1 is fungal. The score is for infectious eyes, so others are left out, with the reason.
pub fn class_of(label: &str) -> Option<Result<usize, &'static str>> {
    let word = key(label);
    // As a culture result, "negative" is no growth, and "positive" names no organism.
    match (&*word, yes_or_no(label)) {
        ("positive" | "negative", _) => return None,
        ("nonfungal" | "notfungal" | "nonfk" | "nonfungalkeratitis" | "非真菌", _) => {
            return Some(Ok(0));
        }
        (_, Some(is_fungal)) => return Some(Ok(is_fungal.into())),
        _ => {}
    }
    match PhotoTask::Cause.guess(label) {
        Ok(NON_INFECTIOUS) => Some(Err("labelled non-infectious")),
        Ok(OTHER) | Err(LabelNote::Unknown) => None,
        Ok(cause) => Some(Ok((cause == FUNGAL).into())),
        Err(LabelNote::Mixed) => Some(Err("with a mixed infection")),
        Err(LabelNote::NoGrowth) => Some(Err("with no growth")),
    }
}
