"""The recipe's arithmetic, and what is refused."""

import math
from pathlib import Path

import pytest
import torch
from torch import Tensor, nn

from kerascreen_train import Refusal, checkpoint, deepik, export, ktbmc
from kerascreen_train.fitting import Examples, Recipe, fit
from kerascreen_train.photos import Row, read_split


def test_the_loss_mixes_both_heads_with_the_papers_weights() -> None:
    loss = deepik.two_head_loss(list(deepik.CLASS_WEIGHTS), deepik.FIRST_HEAD_SHARE)
    cause = torch.tensor([[0.1, 0.5, 0.2, 0.1, 0.1]] * 2).log()
    infection = torch.tensor([[0.9, 0.1], [0.3, 0.7]]).log()
    bacterial_then_sterile = torch.tensor([1, 3])
    first = -(math.log(0.9) + math.log(0.7)) / 2
    second = -(5 * math.log(0.5) + math.log(0.1)) / 6
    actual = loss([cause, infection], bacterial_then_sterile).item()
    assert actual == pytest.approx(0.2 * first + 0.8 * second)


class Biased(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.logits = nn.Parameter(torch.tensor([[0.0, 0.5]]))

    def forward(self) -> tuple[Tensor]:
        return (self.logits,)


def test_the_best_epoch_is_kept_and_not_the_last() -> None:
    zero, one = (Examples(torch.tensor([it]), lambda _: []) for it in (0, 1))
    model, recipe = Biased(), Recipe(epochs=6, batch_size=1, learning_rate=0.1, views=1)
    assert fit(model, lambda it, labels: -it[0][0, labels].sum(), zero, one, recipe) == 1
    assert model.logits[0, 0].item() == pytest.approx(0.1, abs=1e-3)


def test_a_wrong_export_is_not_written(tmp_path: Path) -> None:
    model, probe = nn.Linear(4, 2), {"input": torch.ones(1, 4)}
    exported = export.trace(model, probe, ["output"])
    model.bias.data += 0.01
    with pytest.raises(Refusal, match="off PyTorch"):
        export.write(tmp_path / "model.onnx", exported, model, [probe])
    assert not any(tmp_path.iterdir())


def test_rounded_weights_take_half_the_room(tmp_path: Path) -> None:
    model, probe = nn.Linear(100, 100), {"input": torch.ones(1, 100)}
    export.round_to_half(model)
    export.write(tmp_path / "model.onnx", export.trace(model, probe, ["output"]), model, [probe])
    assert (tmp_path / "model.onnx").stat().st_size < 21_000


class Intruder:
    def __init__(self, mark: Path) -> None:
        self.mark = mark

    def __reduce__(self) -> tuple[object, tuple[Path]]:
        return Path.touch, (self.mark,)


def test_a_checkpoint_runs_no_code(tmp_path: Path) -> None:
    torch.save({"state_dict": Intruder(tmp_path / "ran")}, tmp_path / "checkpoint.pth")
    with pytest.raises(Refusal, match="more than weights"):
        checkpoint.load(tmp_path / "checkpoint.pth")
    assert not (tmp_path / "ran").exists()


def test_another_networks_checkpoint_is_refused(tmp_path: Path) -> None:
    torch.save(nn.Linear(2, 2).state_dict(), tmp_path / "checkpoint.pth")
    with pytest.raises(Refusal, match="Choose a DeepIK checkpoint"):
        checkpoint.load(tmp_path / "checkpoint.pth")


def test_a_patient_on_both_sides_of_the_split_is_refused(tmp_path: Path) -> None:
    for name in ("train", "validation"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "labels.csv").write_text("file,label,patient\n1.jpg,fungal,7\n")
    with pytest.raises(Refusal, match="in both"):
        read_split(tmp_path)


def test_visits_pair_by_patient_whatever_their_order() -> None:
    rows = [Row(Path(it), "fungal", it[0], it[1], "") for it in ("a2", "b1", "b2", "a1")]
    first, second = ktbmc.pair(rows)
    assert {f"{a.path}{b.path}" for a, b in zip(first, second, strict=True)} == {"a1a2", "b1b2"}
    with pytest.raises(Refusal, match="visits 1 and 2"):
        ktbmc.pair(rows[1:])
