//! `rten-onnx` takes the memory for a field before it looks whether the file is that long, so one
//! damaged length would ask for gigabytes. It also follows nested graphs until the stack overflows.

use std::io::Cursor;

use rten_onnx::onnx::ModelProto;
use rten_onnx::protobuf::{
    DecodeMessage, ErrorKind, OwnedValues, ProtobufError, ReadValue, ValueReader,
};

type Result<T> = std::result::Result<T, ProtobufError>;

/// Dozens of nested graphs fit in this, and a wasm module's whole stack is 1 MB.
const MAX_STACK_BYTES: usize = 100_000;

pub(super) fn parse(bytes: &[u8]) -> Result<ModelProto> {
    ModelProto::decode(Bounded {
        reader: ValueReader::from_buf(bytes),
        len: bytes.len() as u64,
        stack_at_start: stack_position(),
    })
}

/// The decoder does not tell its reader how deep it is.
fn stack_position() -> usize {
    let local = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}

struct Bounded<'a> {
    reader: ValueReader<Cursor<&'a [u8]>>,
    len: u64,
    stack_at_start: usize,
}

impl Bounded<'_> {
    fn held(&self, len: usize) -> Result<usize> {
        let is_held = len as u64 <= self.len - self.position();
        is_held
            .then_some(len)
            .ok_or_else(|| ProtobufError::new(ErrorKind::Eof))
    }
}

impl ReadValue for Bounded<'_> {
    type Types = OwnedValues;

    fn read_i32(&mut self) -> Result<i32> {
        self.reader.read_i32()
    }

    fn read_i64(&mut self) -> Result<i64> {
        self.reader.read_i64()
    }

    fn read_varint(&mut self) -> Result<u64> {
        if stack_position().abs_diff(self.stack_at_start) > MAX_STACK_BYTES {
            let cause = std::io::Error::other("graphs nested too deeply");
            return Err(ProtobufError::new(ErrorKind::IoError(cause)));
        }
        self.reader.read_varint()
    }

    fn read_bytes(&mut self, len: usize) -> Result<Vec<u8>> {
        self.reader.read_bytes(self.held(len)?)
    }

    fn read_string(&mut self, len: usize) -> Result<String> {
        self.reader.read_string(self.held(len)?)
    }

    fn skip(&mut self, len: usize) -> Result<()> {
        self.reader.skip(self.held(len)?)
    }

    fn position(&self) -> u64 {
        self.reader.position()
    }
}

#[test]
fn a_field_longer_than_its_file_is_refused() {
    // The producer's name, said to be of 32 GB.
    assert!(parse(b"\x12\x80\x80\x80\x80\x78name").is_err());
}

#[test]
fn graphs_nested_without_end_are_refused() {
    // A model's graph, then a node, its attribute and that attribute's graph, over and over.
    let nested = |depth: usize| {
        let tags: Vec<u8> = [&[0x3a][..], &[0x0a, 0x2a, 0x32].repeat(depth)].concat();
        let field = |(index, &tag): (usize, &u8)| {
            let len = 5 * (tags.len() - 1 - index);
            let digit = |place: usize| (len >> (7 * place)) as u8 & 0x7f;
            [
                tag,
                digit(0) | 0x80,
                digit(1) | 0x80,
                digit(2) | 0x80,
                digit(3),
            ]
        };
        Vec::from_iter(tags.iter().enumerate().flat_map(field))
    };
    assert!(parse(&nested(10)).is_ok());
    assert!(parse(&nested(100_000)).is_err());
}
