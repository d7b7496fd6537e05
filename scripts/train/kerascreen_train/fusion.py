"""BERT over two picture tokens and a prescription, in the form that the Rust engine runs."""

from collections.abc import Sequence

import onnx
import torch
from torch import Tensor, nn
from transformers import BertModel, BertTokenizer

from . import export

PAD, CLS, SEP = 0, 101, 102
MOST_PIECES = 63
# [CLS], the two pictures and [SEP].
TEXT_START = 4


def tokenise(tokenizer: BertTokenizer, text: str) -> list[int]:
    return [*tokenizer.encode(text, add_special_tokens=False)[:MOST_PIECES], SEP]


class Fusion(nn.Module):
    """Reads `[CLS] f1 (f1 - f2) [SEP] text [SEP]`. This is the encoder that the site ships."""

    def __init__(self, bert: BertModel) -> None:
        super().__init__()
        self.bert = bert

    def states(self, pictures: Tensor, ids: Tensor) -> Tensor:
        """`pictures` is batch x 2 x width, and `ids` is batch x length."""
        words = self.bert.embeddings.word_embeddings
        ones = torch.ones_like(ids[:, :1])
        tokens = torch.cat([words(CLS * ones), pictures, words(SEP * ones), words(ids)], dim=1)
        segments = torch.cat([0 * ones] * TEXT_START + [torch.ones_like(ids)], dim=1)
        positions = torch.arange(tokens.shape[1], device=ids.device)[None]
        embedded = self.bert.embeddings(
            inputs_embeds=tokens, token_type_ids=segments, position_ids=positions
        )
        is_padding = torch.cat([ones] * TEXT_START + [ids], dim=1) == PAD
        mask = -1e9 * is_padding[:, None, None].float()
        states: Tensor = self.bert.encoder(embedded, attention_mask=mask).last_hidden_state
        return states

    def forward(self, pictures: Tensor, ids: Tensor) -> Tensor:
        """The pooler's output, then the mean state of the text, which is not padded here."""
        states = self.states(pictures, ids)
        return torch.cat([self.bert.pooler(states), states[:, TEXT_START:].mean(1)], dim=1)


def probes(width: int) -> list[export.Inputs]:
    """Of other shapes than each other, since an export must take any batch and any length."""
    return [
        {
            "pictures": torch.rand(batch, 2, width),
            "ids": torch.randint(1000, 2000, (batch, length)),
        }
        for batch, length in [(2, 9), (3, MOST_PIECES + 1), (1, 1)]
    ]


def trace(model: Fusion, width: int, vocabulary: Sequence[str] = ()) -> onnx.ModelProto:
    axes = {"pictures": {0: "batch"}, "ids": {0: "batch", 1: "length"}, "encoded": {0: "batch"}}
    exported = export.trace(model, probes(width)[0], ["encoded"], axes)
    if vocabulary:
        exported.metadata_props.add(key="vocabulary", value="\n".join(vocabulary))
    return exported
