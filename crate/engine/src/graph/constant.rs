use std::rc::Rc;

use half::f16;
use rten_onnx::onnx::{DataType, TensorProto};

use super::proto::float_tensor;

/// A weight tensor. Halves and bytes stay narrow until an engine asks for them.
#[derive(Clone)]
pub(crate) struct Constant {
    tensor: Rc<TensorProto>,
    widening: Option<Widening>,
}

#[derive(Clone)]
enum Widening {
    Half,
    /// With a scale for each index of the first axis.
    Byte(Rc<[f32]>),
}

impl From<TensorProto> for Constant {
    fn from(tensor: TensorProto) -> Self {
        Self {
            tensor: Rc::new(tensor),
            widening: None,
        }
    }
}

impl Constant {
    /// This constant cast to `f32`, if it is packed `f16`.
    pub fn widened(&self) -> Option<Self> {
        let is_half = self.tensor.data_type == Some(DataType::FLOAT16);
        (is_half && self.tensor.raw_data.is_some()).then(|| Self {
            tensor: Rc::clone(&self.tensor),
            widening: Some(Widening::Half),
        })
    }

    /// This constant times `scales`, if it is packed `i8` and they run along its first axis.
    pub fn dequantised(&self, scales: &Self) -> Option<Self> {
        let is_byte = self.tensor.data_type == Some(DataType::INT8) && self.widening.is_none();
        let fits = self.shape().get(..1)? == scales.shape();
        (is_byte && fits && self.tensor.raw_data.is_some()).then_some(Self {
            tensor: Rc::clone(&self.tensor),
            widening: Some(Widening::Byte(scales.floats()?.into())),
        })
    }

    pub fn shape(&self) -> Vec<usize> {
        (self.tensor.dims.iter())
            .map(|&size| usize::try_from(size).unwrap_or(0))
            .collect()
    }

    /// The values, if they are `f32` and as many as the shape says.
    pub fn floats(&self) -> Option<Vec<f32>> {
        let values = match &self.widening {
            Some(Widening::Half) => self.unpack(|bytes| f16::from_le_bytes(bytes).to_f32())?,
            Some(Widening::Byte(scales)) => {
                let mut values = self.unpack(|byte| f32::from(i8::from_le_bytes(byte)))?;
                let filter_len = values.len().checked_div(scales.len())?.max(1);
                for (filter, scale) in values.chunks_mut(filter_len).zip(scales.iter()) {
                    filter.iter_mut().for_each(|value| *value *= scale);
                }
                values
            }
            None if self.tensor.data_type == Some(DataType::FLOAT) => {
                (self.unpack(f32::from_le_bytes)).unwrap_or_else(|| self.tensor.float_data.clone())
            }
            None => return None,
        };
        let len = self.shape().into_iter().try_fold(1, usize::checked_mul)?;
        (values.len() == len).then_some(values)
    }

    pub fn ints(&self) -> Option<Vec<i64>> {
        (self.tensor.data_type == Some(DataType::INT64)).then(|| {
            (self.unpack(i64::from_le_bytes)).unwrap_or_else(|| self.tensor.int64_data.clone())
        })
    }

    pub fn to_proto(&self, name: &str) -> TensorProto {
        match self.widening.as_ref().and_then(|_| self.floats()) {
            Some(values) => float_tensor(name, &self.shape(), &values),
            None => TensorProto {
                name: Some(name.to_owned()),
                ..TensorProto::clone(&self.tensor)
            },
        }
    }

    fn unpack<T, const SIZE: usize>(&self, decode: impl Fn([u8; SIZE]) -> T) -> Option<Vec<T>> {
        let bytes = self.tensor.raw_data.as_ref()?.borrow();
        Some(bytes.as_chunks().0.iter().copied().map(decode).collect())
    }
}

#[test]
fn bytes_take_the_scale_of_their_filter() {
    let bytes = Constant::from(TensorProto {
        dims: vec![2, 3],
        data_type: Some(DataType::INT8),
        raw_data: Some(vec![1, 2, 0xff, 0, 4, 0x81].into()),
        ..Default::default()
    });
    let scaled =
        |scales: &[f32]| bytes.dequantised(&float_tensor("", &[scales.len()], scales).into());
    let values = scaled(&[0.5, 2.0]).unwrap().floats().unwrap();
    assert_eq!(values, [0.5, 1.0, -0.5, 0.0, 8.0, -254.0]);
    assert!(scaled(&[1.0; 3]).is_none());
}
