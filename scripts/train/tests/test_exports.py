"""From drawn photos to packs, with the built command line. tests/exports.spec.ts then runs what
this leaves in target/exports in a browser. The sets are tiny, and test no model's worth."""

import json
import os
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest
import torch
import torchvision
from PIL import Image
from safetensors.torch import load_file
from torch import Tensor, nn
from torchvision import transforms

from kerascreen_train import __main__, checkpoint, deepik

ROOT = Path(__file__).parents[3]
EXPORTS = ROOT / "target/exports"
IMAGENET = Path(os.environ["KERASCREEN_CACHE"]) / "timm/densenet121.tv_in1k/model.safetensors"
BRIEFLY = ["--weights", IMAGENET, "--epochs", 1, "--views", 1, "--batch-size", 6]
TWO = ["bacterial", "fungal"]


def kerascreen(*arguments: object, status: int = 0) -> str:
    command = [str(it) for it in (ROOT / "target/debug/kerascreen", *arguments)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def train(*arguments: object) -> nn.Module:
    return __main__.run([str(it) for it in arguments])


def as_the_authors_prepare(photo: Path) -> Tensor:
    resized = Image.open(photo).convert("RGB").resize((224, 224), Image.Resampling.BICUBIC)
    normalise = transforms.Normalize(deepik.PREPARATION.mean, deepik.PREPARATION.deviation)
    tensor: Tensor = normalise(transforms.ToTensor()(resized))[None]
    return tensor


def leave_for_the_browser(
    out: Path, photo: Path, features: Callable[[Tensor], Tensor], head: nn.Module
) -> None:
    tensor = as_the_authors_prepare(photo)
    last_map = features(tensor).detach().requires_grad_()
    logits = head(last_map.mean((2, 3)))[0]
    grad_cams = []
    for logit in logits:
        (gradient,) = torch.autograd.grad(logit, last_map, retain_graph=True)
        grad_cams.append((gradient.mean((2, 3), keepdim=True) * last_map).sum(1).relu().flatten())
    heat = torch.stack(grad_cams)
    expected = {"logits": logits.tolist(), "gradCam": (heat / heat.max()).tolist()}
    (out / "pytorch.json").write_text(json.dumps(expected))
    (out / "input.f32").write_bytes(tensor.numpy().tobytes())
    shutil.copy(photo, out / "photo.png")


@pytest.fixture(scope="module")
def shots(tmp_path_factory: pytest.TempPathFactory) -> list[Path]:
    """Two folders, each with one photo of 24 patients. They have the network's size, so
    Pillow and Rust make the very same tensor."""
    folder = tmp_path_factory.mktemp("drawn")
    kerascreen("pack", "drawn", folder / "all", "--patients", 12, "--side", 224)
    for photo in (it for label in TWO for it in list((folder / "all" / label).iterdir())):
        photo.rename(made(folder / photo.stem[-1] / photo.parent.name) / photo.name)
    return [folder / "0", folder / "1"]


def made(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def test_fine_tuning_moves_every_part_and_is_not_tested_on_its_own_photos(
    shots: list[Path], tmp_path: Path
) -> None:
    out = EXPORTS / "fine-tuned"
    kerascreen("split", shots[0], "--out", tmp_path)
    model = train("deepik", tmp_path, "--out", out, "--learning-rate", 1e-4, *BRIEFLY)
    assert isinstance(model, deepik.DeepIK) and model.classes == TWO
    first_layer = "features.conv0.weight"
    tuned = load_file(out / "backbone.safetensors")[first_layer]
    assert not torch.equal(tuned, load_file(IMAGENET)[first_layer])
    assert model.infection.weight.grad is not None and model.infection.weight.grad.any()

    leave_for_the_browser(out, next(shots[1].glob("*/*")), model.backbone, model.cause)
    pack = ["pack", "onnx", out / "model.onnx", shots[0], "--out", out / "model.kspack"]
    assert "learned from" in kerascreen(*pack, status=2)


def test_a_checkpoint_with_either_first_head_is_imported_and_packed(
    shots: list[Path], tmp_path: Path
) -> None:
    theirs = torchvision.models.densenet121().eval().requires_grad_(False)
    theirs.load_state_dict(load_file(IMAGENET))
    photos = sorted(shots[0].glob("*/*"))
    pooled = theirs.features(torch.cat([as_the_authors_prepare(it) for it in photos])).relu()
    bacterial, fungal = (it.mean((0, 2, 3)) for it in pooled.chunk(2))
    theirs.classifier2 = nn.Linear(1024, 5)
    theirs.classifier2.weight.data[1:3] = torch.stack([bacterial - fungal, fungal - bacterial]) / 10

    for width in (4, 2):
        theirs.classifier = nn.Linear(1024, width)
        state = {f"module.{name}": it for name, it in theirs.state_dict().items()}
        torch.save({"epoch": 80, "state_dict": state}, tmp_path / "best.pth.tar")
        ours = checkpoint.load(tmp_path / "best.pth.tar")
        assert torch.equal(ours.infection.weight, theirs.classifier.weight[:2])

    out = EXPORTS / "imported"
    train("import", tmp_path / "best.pth.tar", "--out", out)
    photo = min(shots[1].glob("fungal/*"))
    leave_for_the_browser(out, photo, lambda it: theirs.features(it).relu(), theirs.classifier2)
    kerascreen("pack", "onnx", out / "model.onnx", shots[1], "--out", out / "model.kspack")
    card = (out / "model.card.md").read_text()
    assert "Grad-CAM" in card and "could not check" in card


def test_ktbmc_trains_its_last_layer_alone_and_is_packed(tmp_path: Path) -> None:
    drawn, split, out = tmp_path / "drawn", tmp_path / "split", tmp_path / "out"
    kerascreen("pack", "drawn", drawn, "--visits", "lesion", "--patients", 10)
    kerascreen("split", drawn, "--follow-up", "--out", split)
    bert = "google/bert_uncased_L-2_H-128_A-2"
    model = train("ktbmc", split, "--out", out, "--bert", bert, *BRIEFLY)
    learned = {name for name, it in model.named_parameters() if it.grad is not None}
    assert learned == {"classifier.last_layer.weight", "classifier.last_layer.bias"}
    statistic = "features.norm0.running_mean"
    kept = model.state_dict()[f"cnn.network.{statistic}"]
    assert torch.equal(kept, load_file(IMAGENET)[statistic])

    # The split's own test folder is too small, so it is packed on what it learned from.
    description = json.loads((out / "model.json").read_text())
    (out / "model.json").write_text(json.dumps(description | {"trainedOn": []}))
    kerascreen("pack", "onnx", out / "model.onnx", drawn, "--out", out / "model.kspack")
    card = (out / "model.card.md").read_text()
    for part in ("One photo", "Two photos", "Text only", "Days only", "Everything"):
        assert f"| {part} | 20 | " in card
