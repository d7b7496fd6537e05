//! Any pack or case file is refused, or can be shown and used. The checksum is put right first, or
//! it would stop every input.

#![no_main]

use kerascreen_formats::{CASE_MAGIC, PACK_MAGIC};
use kerascreen_screen::case;
use kerascreen_screen::corvis::Models;
use kerascreen_screen::pack::Pack;
use sha2::{Digest, Sha256};

const EYE: &[u8] = b"A1 Time,Def. Amp. Max,CCT,Radius\n7.1,1.3,440,5.3\n";

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let mut file = file.to_vec();
    if file.starts_with(PACK_MAGIC) && file.len() > 44 {
        let checksum = Sha256::digest(&file[44..]);
        file[12..44].copy_from_slice(&checksum);
        check_pack(&file);
    } else if file.starts_with(CASE_MAGIC) && file.len() > 48 {
        let stated = u32::from_le_bytes([file[12], file[13], file[14], file[15]]) as usize;
        let checksum = Sha256::digest(&file[48..file.len().min(48 + stated)]);
        file[16..48].copy_from_slice(&checksum);
        check_case(&file);
    }
});

fn check_case(file: &[u8]) {
    if let Ok(opened) = case::open(file, "2027-01-06T09:00:00+00:00") {
        assert_eq!(opened.spans.len(), opened.case.files.len());
        assert!(opened.spans.iter().all(|it| it.1 as usize <= file.len()));
    }
}

fn check_pack(file: &[u8]) {
    let Ok(pack) = Pack::from_bytes(file) else {
        return;
    };
    assert!(Pack::from_bytes(&pack.to_bytes()).is_ok());
    pack.info();
    pack.card.to_markdown();
    let rows = Models::new(&pack, &pack).and_then(|it| it.classify_table(EYE));
    for finding in rows.iter().flatten().flat_map(|it| &it.outcome) {
        assert!((0.0..=1.0).contains(&finding.probability));
    }
}
