//! A BERT that reads two picture tokens and a text, on rten.

use rten::{Model, Value};
use rten_text::models::WordPiece;
use rten_text::{Tokenizer, pre_tokenizers};

use crate::general::failed;
use crate::{EngineError, Graph, Result};

/// Word pieces after these are not read.
const MAX_PIECES: usize = 63;

/// The graph takes `pictures` (rows x 2 x width) and `ids` (rows x length), and keeps its
/// vocabulary in its metadata. scripts/train writes such graphs.
pub struct TextEncoder {
    model: Model,
    tokenizer: Tokenizer,
}

impl TextEncoder {
    pub fn new(onnx: Vec<u8>) -> Result<Self> {
        Graph::check_file_size(onnx.len() as u64)?;
        let model = Model::load(onnx).map_err(EngineError::invalid)?;
        let vocabulary = (model.metadata().get("vocabulary"))
            .ok_or_else(|| EngineError::invalid("it holds no vocabulary"))?;
        let ids = vocabulary.lines().map(String::from).zip(0..).collect();
        let pieces = WordPiece::from_vocab(ids, Default::default());
        let tokenizer = Tokenizer::new(pieces, Default::default())
            .with_pre_tokenizer(Box::new(pre_tokenizers::Bert::new()));
        Ok(Self { model, tokenizer })
    }

    /// The word pieces, then `[SEP]`. They are the `tokenizers` library's only for text that is
    /// already lower-case Latin without accents, since nothing is normalised here.
    pub fn ids(&self, text: &str) -> Result<Vec<u32>> {
        let encoded = self.tokenizer.encode(text, None).map_err(failed)?;
        let mut ids = encoded.into_token_ids();
        ids.truncate(MAX_PIECES);
        ids.push(self.tokenizer.get_token_id("[SEP]").map_err(failed)?);
        Ok(ids)
    }

    /// Reads `text` once with each of `rows` pairs of picture tokens, and returns as many rows.
    pub fn run(&self, text: &str, pictures: &[f32], rows: usize) -> Result<Vec<f32>> {
        let ids: Vec<i32> = self.ids(text)?.into_iter().map(|id| id as i32).collect();
        let width = pictures.len() / (2 * rows).max(1);
        let pictures = Value::from_shape([rows, 2, width], pictures.to_vec()).map_err(failed)?;
        let ids = Value::from_shape([rows, ids.len()], ids.repeat(rows)).map_err(failed)?;
        let node = |name| self.model.node_id(name).map_err(failed);
        let inputs = vec![
            (node("pictures")?, pictures.into()),
            (node("ids")?, ids.into()),
        ];
        let outputs = (self.model.run(inputs, self.model.output_ids(), None)).map_err(failed)?;
        (outputs.into_iter().next())
            .and_then(|output| Some(output.into_tensor()?.into_data()))
            .ok_or_else(|| failed("its output is not float32"))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::probe::error;

    /// What transformers gives. scripts/train/export_encoder.py writes it.
    #[derive(serde::Deserialize)]
    struct References {
        ids: BTreeMap<String, Vec<u32>>,
        encoded: BTreeMap<String, Vec<f32>>,
    }

    #[test]
    fn the_shipped_bert_and_its_tokeniser_match_transformers() {
        let onnx = std::fs::read("../../target/models/bert-tiny.onnx").expect("run scripts/build");
        let encoder = TextEncoder::new(onnx).unwrap();
        let references: References =
            serde_json::from_str(include_str!("../../../tests/fixtures/bert-tiny.json")).unwrap();
        assert!(references.ids.len() > 300 && references.encoded.len() == 4);

        for (text, expected) in &references.ids {
            assert_eq!(&encoder.ids(text).unwrap(), expected, "{text}");
        }
        let waves = (0..256).map(|it| 0.1 * (it as f32).sin());
        let pictures: Vec<f32> = [0.0; 256].into_iter().chain(waves).collect();
        for (text, expected) in &references.encoded {
            let both = encoder.run(text, &pictures, 2).unwrap();
            let (blank, waved) = both.split_at(expected.len());
            assert!(error(waved, expected) < 1e-4, "{text}");
            assert!(error(blank, expected) > 1e-2, "{text}");
        }
        assert!(encoder.run("", &pictures, 1).is_err());
    }
}
