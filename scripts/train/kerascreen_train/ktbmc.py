"""KTBMC at the paper's size: a CNN on both visits, then three frozen layers of BERT-base."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from torchvision.transforms import v2
from transformers import BertModel, BertTokenizer

from . import Refusal, export, fusion
from .backbones import Backbone, pool
from .fitting import Examples, Recipe, fit
from .photos import LARGER_SIDE, SIDE, Preparation, Row, hashes, read_photos, read_split

CLASSES = ["bacterial", "fungal"]
CNNS = ["densenet121", "densenet169", "resnet50", "resnet152"]
BERT = "google-bert/bert-base-uncased"
LAYERS = 3
# The paper's values are in a supplement that we have not seen. These are ours.
RECIPE = Recipe(epochs=60, batch_size=16, learning_rate=1e-3, views=1)
PREPARATION = Preparation(mean=(0, 0, 0), deviation=(1, 1, 1), centre=SIDE / LARGER_SIDE)
# Each choice trains what the one before it does, and more. The paper's is the first.
TRAINABLE = ["last-layer", "projection", "cnn"]


class Classifier(fusion.Fusion):
    """From the CNN's pooled f1 and f1 - f2, and the text, to the two logits."""

    def __init__(self, bert: BertModel, channels: int) -> None:
        super().__init__(bert)
        self.projection = nn.Linear(channels, bert.config.hidden_size)
        self.last_layer = nn.Linear(bert.config.hidden_size, len(CLASSES))

    def forward(self, pictures: Tensor, ids: Tensor) -> Tensor:
        pooled = self.bert.pooler(self.states(self.projection(pictures), ids))
        logits: Tensor = self.last_layer(pooled)
        return logits


class Ktbmc(nn.Module):
    def __init__(self, cnn: Backbone, bert: BertModel, trainable: str) -> None:
        super().__init__()
        self.cnn = cnn
        self.classifier = Classifier(bert, cnn.channels)
        parts = [self.classifier.last_layer, self.classifier.projection, cnn]
        self.learning = parts[: TRAINABLE.index(trainable) + 1]
        self.requires_grad_(False)
        for part in self.learning:
            part.requires_grad_(True)

    def train(self, mode: bool = True) -> Self:
        """What is frozen keeps its batch statistics, and drops nothing out."""
        super().train(False)
        for part in self.learning:
            part.train(mode)
        return self

    def forward(self, first: Tensor, second: Tensor, ids: Tensor) -> tuple[Tensor]:
        before, after = pool(self.cnn(torch.cat([first, second]))).chunk(2)
        return (self.classifier(torch.stack([before, before - after], dim=1), ids),)


def pair(rows: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """Every patient's first visit, and in the same order their second."""
    patients = defaultdict(list)
    for row in sorted(rows, key=lambda it: it.visit):
        patients[row.patient].append(row)
    if any([it.visit for it in visits] != ["1", "2"] for visits in patients.values()):
        raise Refusal("Each patient needs visits 1 and 2. Run kerascreen split --follow-up.")
    if not {it.label for it in rows} <= set(CLASSES):
        raise Refusal(f"The labels must be {' and '.join(CLASSES)}.")
    return [it[0] for it in patients.values()], [it[1] for it in patients.values()]


def examples(rows: Sequence[Row], tokenizer: BertTokenizer, augment: bool) -> Examples:
    first, second = pair(rows)
    size = (LARGER_SIDE, 1.0) if augment else (SIDE, PREPARATION.centre)
    visits = [read_photos(it, *size) for it in (first, second)]
    texts = [torch.tensor(fusion.tokenise(tokenizer, it.medication)) for it in first]
    crop = v2.RandomCrop(SIDE)

    def inputs(batch: Tensor) -> list[Tensor]:
        photos = [torch.stack([crop(it) for it in visit[batch]]) for visit in visits]
        ids = pad_sequence([texts[it] for it in batch], batch_first=True, padding_value=fusion.PAD)
        return [*map(PREPARATION.normalise, photos), ids]

    return Examples(torch.tensor([CLASSES.index(it.label) for it in first]), inputs)


def train(
    split: Path,
    out: Path,
    name: str,
    weights: Path | None,
    recipe: Recipe,
    bert_name: str,
    trainable: str,
) -> Ktbmc:
    training, validation = read_split(split)
    tokenizer = BertTokenizer.from_pretrained(bert_name)
    to_learn, to_choose = (
        examples(training, tokenizer, True),
        examples(validation, tokenizer, False),
    )
    bert = BertModel.from_pretrained(bert_name, attn_implementation="eager")
    del bert.encoder.layer[LAYERS:]
    model = Ktbmc(Backbone(name, weights), bert, trainable)
    fit(
        model,
        lambda outputs, labels: cross_entropy(outputs[0], labels),
        to_learn,
        to_choose,
        recipe,
    )

    if export.is_large(model):
        export.round_to_half(model)
    photos = [{"photo": it} for it in to_choose.inputs(torch.tensor([0]))[:2]]
    export.write(out / "model.onnx", export.trace(model.cnn, photos[0], ["map"]), model.cnn, photos)
    ids = tokenizer.get_vocab()
    exported = fusion.trace(model.classifier, model.cnn.channels, sorted(ids, key=ids.get))
    export.write(out / "fusion.onnx", exported, model.classifier, fusion.probes(model.cnn.channels))
    export.describe(
        out,
        PREPARATION,
        classes=CLASSES,
        fusion="fusion.onnx",
        training=f"KTBMC on {name} and {len(bert.encoder.layer)} frozen layers of BERT, trained "
        f"down to the {trainable} for {recipe.epochs} epochs on {len(to_learn.labels)} patients. "
        f"The epoch was chosen on {len(to_choose.labels)} others.",
        trainedOn=hashes(training + validation),
    )
    return model
