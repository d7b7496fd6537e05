//! The workbooks beside this file were saved by openpyxl (write_forms.py).

use std::io::{Cursor, Write};

use kerascreen_formats::table::rows;
use kerascreen_formats::{FormatError, Kind, kind_of};
use kerascreen_rare::plain_table;

const CLEAN: &str =
    "文件,诊断,CCT (µm)\n右眼一.jpg,真菌性角膜炎,540.5\n左眼二.jpg,细菌性角膜炎,498\n";

fn cells(file: &[u8]) -> Vec<(usize, Vec<String>)> {
    assert_eq!(kind_of(&mut Cursor::new(file)).unwrap(), Kind::Table);
    let plain = plain_table(file.to_vec()).unwrap();
    rows(&plain).map(|it| (it.line, it.cells)).collect()
}

#[test]
fn utf_16_reads_as_utf_8_does() {
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let file: Vec<u8> = (format!("\u{feff}{CLEAN}").encode_utf16())
            .flat_map(to_bytes)
            .collect();
        assert_eq!(cells(&file), cells(CLEAN.as_bytes()));
    }
}

#[test]
fn legacy_encodings_keep_their_letters() {
    let gbk = b"\xce\xc4\xbc\xfe,\xd5\xef\xb6\xcf,n\na.jpg,\xd5\xe6\xbe\xfa\xd0\xd4,1\nb.jpg,\xcf\xb8\xbe\xfa\xd0\xd4,2\n";
    assert_eq!(cells(gbk)[1].1, ["a.jpg", "真菌性", "1"]);
    let western = b"Name;CCT [\xb5m];n\nM\xfcller;540,5;1\nLef\xe8vre;498;2\n";
    assert_eq!(cells(western)[1].1, ["Müller", "540,5", "1"]);
}

#[test]
fn a_workbook_gives_its_one_table_with_the_sheets_row_numbers() {
    let row = |line, cells: &[&str]| (line, cells.iter().map(|&it| it.into()).collect());
    assert_eq!(
        cells(include_bytes!("one-table.xlsx")),
        [
            row(1, &["Morning clinic; room 2"]),
            row(3, &["", "ID", "CCT (µm)", "Seen", "Note"]),
            row(
                4,
                &["", "007", "540.5", "2024-02-01", "said \"sore\", 3 days"]
            ),
            row(6, &["", "8", "", "true", "真菌"]),
        ]
    );
}

#[test]
fn a_workbook_of_two_tables_names_them() {
    let error = plain_table(include_bytes!("two-tables.xlsx").to_vec()).unwrap_err();
    assert!(error.to_string().contains("(Right, Left)"), "{error}");
}

#[test]
fn a_zip_bomb_is_refused_whether_or_not_it_states_its_size() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("xl/workbook.xml", zip::write::SimpleFileOptions::default())
        .unwrap();
    zip.write_all(&[b' '; 100_000]).unwrap();
    let file = zip.finish().unwrap().into_inner();
    let stating = |size: u32| {
        let mut file = file.clone();
        let entry = file.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
        file[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
        plain_table(file)
    };
    assert!(matches!(
        stating(3_000_000_000),
        Err(FormatError::OverLimit(_))
    ));
    let error = stating(10).unwrap_err().to_string();
    assert!(error.contains("size"), "{error}");
}

#[test]
fn an_old_workbook_is_named() {
    let error = plain_table(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0".to_vec()).unwrap_err();
    assert!(error.to_string().contains("XLS workbook"), "{error}");
}
