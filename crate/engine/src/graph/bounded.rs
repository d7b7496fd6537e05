//! `rten-onnx` takes the memory for a field before it looks whether the file is that long, so one
//! damaged length would ask for gigabytes.

use std::io::Cursor;

use rten_onnx::onnx::ModelProto;
use rten_onnx::protobuf::{
    DecodeMessage, ErrorKind, OwnedValues, ProtobufError, ReadValue, ValueReader,
};

type Result<T> = std::result::Result<T, ProtobufError>;

pub(super) fn parse(bytes: &[u8]) -> Result<ModelProto> {
    ModelProto::decode(Bounded {
        reader: ValueReader::from_buf(bytes),
        len: bytes.len() as u64,
    })
}

struct Bounded<'a> {
    reader: ValueReader<Cursor<&'a [u8]>>,
    len: u64,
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
