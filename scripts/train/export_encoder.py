"""Writes the two-visit model's small BERT with its weights stripped, and references for it."""

import json
from pathlib import Path

import torch
from transformers import BertConfig, BertModel, BertTokenizer

from kerascreen_train import export, fusion

NAME = "google/bert_uncased_L-2_H-128_A-2"
ROOT = Path(__file__).parents[2]
DRUGS = ROOT / "crate/screen/src/medication/drugs.txt"
TEXTS = [
    "",
    "natamycin 5% topical 24 daily; voriconazole 200 mg oral 2 daily",
    "tobramycin dexamethasone 0.3% / 0.1–0.2% topical 0.5 daily; polymyxin b 10000 units/ml",
    "; ".join(["amphotericin b 50 mcg/0.1ml intrastromal"] * 6),
]


def export_weightless(destination: Path) -> None:
    bert = BertModel(BertConfig.from_pretrained(NAME, attn_implementation="eager"))
    # The exporter merges tensors that are equal, and the build needs every name.
    for weight in bert.parameters():
        weight.data.uniform_()
    stripped = fusion.trace(fusion.Fusion(bert), bert.config.hidden_size)
    for initializer in stripped.graph.initializer:
        initializer.ClearField("raw_data")
    destination.write_bytes(stripped.SerializeToString())


def write_references(destination: Path) -> None:
    """From transformers' own forward pass, so that they check `Fusion` as well as Rust."""
    tokenizer, bert = BertTokenizer.from_pretrained(NAME), BertModel.from_pretrained(NAME).eval()
    export.round_to_half(bert)
    words, width = bert.embeddings.word_embeddings.weight, bert.config.hidden_size
    # crate/engine/src/text.rs makes the same tokens.
    pictures = 0.1 * torch.arange(2 * width).sin().view(2, width)

    def encode(text: str) -> list[float]:
        ids = fusion.tokenise(tokenizer, text)
        tokens = torch.cat([words[[fusion.CLS]], pictures, words[[fusion.SEP, *ids]]])
        segments = torch.tensor([0] * fusion.TEXT_START + [1] * len(ids))
        output = bert(inputs_embeds=tokens[None], token_type_ids=segments[None])
        mean = output.last_hidden_state[0, fusion.TEXT_START :].mean(0)
        return [round(it, 5) for it in torch.cat([output.pooler_output[0], mean]).tolist()]

    lines = (it for it in DRUGS.read_text().splitlines() if it[:1].isalpha())
    names = [name.strip() for it in lines for name in it.split(":")[0].split(",")]
    references = {
        "ids": {it: fusion.tokenise(tokenizer, it) for it in TEXTS + names},
        "encoded": {it: encode(it) for it in TEXTS},
    }
    destination.write_text(json.dumps(references, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    export_weightless(ROOT / "models/bert-tiny/graph.onnx")
    write_references(ROOT / "tests/fixtures/bert-tiny.json")
