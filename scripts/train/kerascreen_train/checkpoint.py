"""Imports a checkpoint that the DeepIK authors' training code saved."""

import pickle
from pathlib import Path

import torch
from torch import Tensor

from . import Refusal, deepik
from .backbones import Backbone
from .deepik import CLASS_WEIGHTS, DeepIK
from .photos import SIDE

OUR_NAMES = {
    "features": "backbone.network.features",
    "classifier": "infection",
    "classifier2": "cause",
}


def load(path: Path) -> DeepIK:
    model = DeepIK(Backbone("densenet121", pretrained=False), list(CLASS_WEIGHTS))
    state = {}
    for name, tensor in read_weights(path).items():
        part, _, rest = name.removeprefix("module.").partition(".")
        # An older version's first head is four wide, and only two of those were ever targets.
        is_wide = part == "classifier" and len(tensor) == 4
        state[f"{OUR_NAMES.get(part, part)}.{rest}"] = tensor[:2] if is_wide else tensor
    try:
        model.load_state_dict(state)
    except RuntimeError as error:
        raise Refusal(
            f"{path} does not hold DenseNet-121 with the heads `classifier` and `classifier2`. "
            f"Choose a DeepIK checkpoint. ({str(error).splitlines()[1].strip()[:120]})"
        ) from error
    return model.eval()


def read_weights(path: Path) -> dict[str, Tensor]:
    try:
        # A checkpoint is a pickle, which could otherwise run any code.
        saved = torch.load(path, map_location="cpu", weights_only=True)
    except (OSError, EOFError, KeyError, RuntimeError, pickle.UnpicklingError) as error:
        raise Refusal(
            f"{path} is missing or damaged, or holds more than weights. Ask for a file saved by "
            "torch.save(model.state_dict(), ...)."
        ) from error
    state = saved.get("state_dict", saved) if isinstance(saved, dict) else None
    if not isinstance(state, dict) or not all(isinstance(it, Tensor) for it in state.values()):
        raise Refusal(f"{path} holds no state_dict. Choose a DeepIK checkpoint.")
    return state


def convert(path: Path, out: Path) -> DeepIK:
    model = load(path)
    deepik.write(
        model,
        out,
        torch.zeros(1, 3, SIDE, SIDE),
        training="Imported from a DeepIK checkpoint, which does not say what it learned from.",
    )
    return model
