//! The marker segments that JPEG and JPEG-LS streams are made of.

pub const START_OF_SCAN: u8 = 0xda;

/// Each segment's marker and body, and all that follows it. Coded data is passed over.
pub fn segments(mut stream: &[u8]) -> impl Iterator<Item = (u8, &[u8], &[u8])> {
    // The rest are stuffed bits, padding, or markers that have no body.
    let starts_segment = |pair: &[u8]| matches!(pair, [0xff, 0xc0..=0xcf | 0xda..=0xfe]);
    std::iter::from_fn(move || {
        let start = stream.windows(2).position(starts_segment)?;
        let (&[_, marker, high, low], rest) = stream[start..].split_first_chunk()?;
        let len = usize::from(u16::from_be_bytes([high, low])).checked_sub(2)?;
        let (body, rest) = rest.split_at_checked(len)?;
        stream = rest;
        Some((marker, body, rest))
    })
}
