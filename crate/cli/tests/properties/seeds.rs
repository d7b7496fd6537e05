//! Sound inputs for each target.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use kerascreen_engine::suite::cases;
use kerascreen_formats::video::write_avi;
use kerascreen_screen::corvis::simulate::{Eye, Simulation};

const TABLES: [&str; 4] = [
    "ID,Eye,A1 Time [ms],Def. Amp. Max [mm],CCT [µm],Radius [mm]\n1,OD,7.1,1.3,440,5.3\n2,OS,7.6,1.05,570,7.5\n",
    "Clinic\r\n\r\nA1T;DA;Pachy;Max Inverse Radius;ARTh;SP A1\r\n7,1;1,3;440;0,19;210;61,5\r\n;;\r\n",
    "file,label,patient,site,visit,medication,days\na/p1_1.jpg,fungal,1,A,1,\"natamycin, q1h\",3\nb/p2.png,bacterial,2,B,2,,\n",
    "fungal/p001/od.jpg\nfungal/p002/os.jpg\ntrain/Bacterial/17_2.jpg\nsite 1/viral/case 3 (1).dcm\n._x\n",
];

pub fn of(target: &str) -> Vec<Vec<u8>> {
    match target {
        "medication" => {
            let lists = files_in("crate/screen/tests/prescriptions", "txt").concat();
            let lists = String::from_utf8(lists).unwrap();
            let texts = lists.lines().filter_map(|it| it.split_once(" => "));
            texts.map(|it| it.0.replace("\\n", "\n").into()).collect()
        }
        "network" => (cases(8).into_iter().map(|it| it.onnx))
            .filter(|it| it.len() < 30_000)
            .collect(),
        "photo" => files_in("crate/rare/tests/forms", ""),
        "saved" => {
            let folders = [
                "models/lesion",
                "models/keratoconus",
                "models/demonstration",
            ];
            let mut files = folders.map(|it| files_in(it, "kspack")).concat();
            files.extend(files_in("crate/screen/tests", "kscase"));
            files
        }
        "table" => [
            TABLES.map(Vec::from).into(),
            files_in("crate/rare/tests/tables", "xlsx"),
        ]
        .concat(),
        "video" => {
            let exam = Simulation {
                frames: 1,
                ..Simulation::new(Eye::NORMAL, 1)
            };
            let small = write_avi(&[exam.render()[0].resized(288, 100)], 8);
            [
                files_in("crate/formats/tests/fixtures/video", "avi"),
                vec![small, zip_of_stills()],
            ]
            .concat()
        }
        _ => panic!("{target} has no seeds"),
    }
}

fn zip_of_stills() -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in ["exam/1.png", "exam/2.png", "__MACOSX/exam/._1.png"] {
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(include_bytes!("../../../rare/tests/forms/original.png"))
            .unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// In order of name, so that a seed always means the same input.
fn files_in(folder: &str, ending: &str) -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(folder);
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)
        .unwrap()
        .map(|it| it.unwrap().path())
        .collect();
    paths.retain(|it| it.to_string_lossy().ends_with(ending));
    paths.sort();
    paths.iter().map(|it| fs::read(it).unwrap()).collect()
}
