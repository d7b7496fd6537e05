"""The tables that `kerascreen split` writes, and their photos as tensors."""

import csv
import hashlib
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import torch
from PIL import Image, ImageOps
from torch import Tensor
from torchvision.transforms.v2.functional import pil_to_tensor

from . import Refusal

SIDE = 224
# Training crops are cut from photos of this size.
LARGER_SIDE = 256


@dataclass(frozen=True)
class Row:
    path: Path
    label: str
    patient: str
    visit: str
    medication: str


@dataclass(frozen=True)
class Preparation:
    """How a photo becomes a network's input. An export declares it, and Rust repeats it."""

    mean: tuple[float, float, float]
    deviation: tuple[float, float, float]
    # The share of the photo's width and height that is kept.
    centre: float = 1.0

    def normalise(self, pixels: Tensor) -> Tensor:
        mean, deviation = torch.tensor([self.mean, self.deviation]).unbind()
        return (pixels / 255 - mean.view(3, 1, 1)) / deviation.view(3, 1, 1)


def read_split(folder: Path) -> tuple[list[Row], list[Row]]:
    """The training and validation rows. The test folder is never opened here."""
    training, validation = (
        read_table(folder / it / "labels.csv") for it in ("train", "validation")
    )
    if {it.patient for it in training} & {it.patient for it in validation} - {""}:
        raise Refusal("A patient is in both train/ and validation/. Run kerascreen split.")
    return training, validation


def read_table(table: Path) -> list[Row]:
    try:
        with table.open(encoding="utf-8-sig", newline="") as file:
            rows = [
                Row(
                    table.parent / cells["file"],
                    cells["label"],
                    cells["patient"],
                    cells.get("visit", ""),
                    cells.get("normalised", ""),
                )
                for cells in csv.DictReader(file)
            ]
    except (OSError, KeyError, UnicodeError) as error:
        raise Refusal(f"Cannot read {table} ({error}). Write it with kerascreen split.") from error
    if not rows:
        raise Refusal(f"{table} lists no photos. Write it with kerascreen split.")
    return rows


def read_photo(path: Path, side: int, centre: float = 1.0) -> Tensor:
    """The middle of the upright photo, stretched to a square of bytes."""
    try:
        with Image.open(path) as file:
            photo = ImageOps.exif_transpose(file).convert("RGB")
    except OSError as error:
        raise Refusal(f"Cannot read {path} ({error}). Save it as JPEG or PNG.") from error
    x, y = (length * (1 - centre) / 2 for length in photo.size)
    box = (x, y, photo.width - x, photo.height - y)
    pixels: Tensor = pil_to_tensor(photo.resize((side, side), Image.Resampling.BICUBIC, box))
    return pixels


def read_photos(rows: Sequence[Row], side: int, centre: float = 1.0) -> Tensor:
    """Decoded once and kept, since decoding a camera's file takes longer than training on it."""
    with ThreadPoolExecutor() as pool:
        return torch.stack(list(pool.map(lambda it: read_photo(it.path, side, centre), rows)))


def hashes(rows: Iterable[Row]) -> list[str]:
    return sorted({hashlib.sha256(it.path.read_bytes()).hexdigest() for it in rows})
