"""DeepIK: one backbone under two parallel heads, trained whole by the paper's recipe."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torchvision.transforms import v2

from . import Refusal, export
from .backbones import Backbone, pool
from .fitting import Examples, Loss, Recipe, fit
from .photos import LARGER_SIDE, SIDE, Preparation, Row, hashes, read_photos, read_split

# In the order of the authors' second head.
CLASS_WEIGHTS = {"amebic": 3, "bacterial": 5, "fungal": 3, "non-infectious": 1, "viral": 1}
FIRST_HEAD_SHARE = 0.2
RECIPE = Recipe(epochs=80, batch_size=128, learning_rate=1e-3, views=6)
PREPARATION = Preparation(
    mean=(0.57135975, 0.33066592, 0.22625962), deviation=(0.20345019, 0.17539863, 0.16307473)
)

# The paper names these five kinds of change. The amounts are ours.
AUGMENT = v2.Compose(
    [
        v2.RandomRotation(30, v2.InterpolationMode.BILINEAR),
        v2.RandomResizedCrop(SIDE, scale=(0.7, 1.0)),
        v2.ColorJitter(brightness=0.2, contrast=0.2),
        v2.RandomHorizontalFlip(),
        v2.RandomVerticalFlip(),
    ]
)


class DeepIK(nn.Module):
    """Only `cause` predicts. `infection` shapes the backbone while it trains."""

    def __init__(self, backbone: Backbone, classes: Sequence[str]) -> None:
        super().__init__()
        self.classes = list(classes)
        self.backbone = backbone
        self.infection = nn.Linear(backbone.channels, 2)
        self.cause = nn.Linear(backbone.channels, len(classes))

    def forward(self, photos: Tensor) -> tuple[Tensor, Tensor]:
        pooled = pool(self.backbone(photos))
        return self.cause(pooled), self.infection(pooled)


def two_head_loss(classes: Sequence[str], first_head_share: float) -> Loss:
    weights = torch.tensor([float(CLASS_WEIGHTS[it]) for it in classes])
    is_sterile = torch.tensor([int(it == "non-infectious") for it in classes])

    def loss(outputs: Sequence[Tensor], labels: Tensor) -> Tensor:
        cause, infection = outputs
        first = cross_entropy(infection, is_sterile.to(labels.device)[labels])
        second = cross_entropy(cause, labels, weights.to(labels.device))
        return first_head_share * first + (1 - first_head_share) * second

    return loss


def train(
    split: Path, out: Path, name: str, weights: Path | None, recipe: Recipe, single_head: bool
) -> DeepIK:
    training, validation = read_split(split)
    classes = sorted({it.label for it in training + validation})
    if len(classes) < 2 or not set(classes) <= set(CLASS_WEIGHTS):
        raise Refusal(f"The labels must be two or more of {', '.join(CLASS_WEIGHTS)}.")

    def labels(rows: Sequence[Row]) -> Tensor:
        return torch.tensor([classes.index(it.label) for it in rows])

    model = DeepIK(Backbone(name, weights), classes)
    larger, plain = read_photos(training, LARGER_SIDE), read_photos(validation, SIDE)

    def augmented(batch: Tensor) -> list[Tensor]:
        return [PREPARATION.normalise(torch.stack([AUGMENT(it) for it in larger[batch]]))]

    fit(
        model,
        two_head_loss(classes, 0 if single_head else FIRST_HEAD_SHARE),
        Examples(labels(training), augmented),
        Examples(labels(validation), lambda batch: [PREPARATION.normalise(plain[batch])]),
        recipe,
    )
    save_file(model.backbone.network.state_dict(), out / "backbone.safetensors")
    heads = "one head" if single_head else "DeepIK's two heads"
    write(
        model,
        out,
        PREPARATION.normalise(plain[:1]),
        training=f"{name} with {heads}, fine-tuned whole for {recipe.epochs} epochs on "
        f"{len(training)} photos. The epoch was chosen on "
        f"{len(validation)} other photos.",
        trainedOn=hashes(training + validation),
    )
    return model


def write(model: DeepIK, out: Path, photo: Tensor, **description: object) -> None:
    if export.is_large(model):
        export.round_to_half(model)
    probes = [{"photo": it} for it in (torch.randn_like(photo), photo)]
    exported = export.trace(model, probes[0], ["cause", "infection"])
    export.write(out / "model.onnx", exported, model, probes)
    export.describe(out, PREPARATION, classes=model.classes, **description)
