"""Writes what PyTorch makes of a fixed input, with DenseNet-121's weights in half precision.

Usage: python scripts/train/reference_logits.py model.safetensors tests/fixtures/pytorch-logits.json
"""

import json
import sys
from pathlib import Path

import torch
import torchvision
from safetensors.torch import load_file


def rounded_densenet(weights: Path) -> torch.nn.Module:
    """DenseNet-121 with its convolution weights rounded to half precision."""
    model: torch.nn.Module = torchvision.models.densenet121()
    model.load_state_dict(
        {
            name: tensor.half().float() if tensor.dim() == 4 else tensor
            for name, tensor in load_file(weights).items()
        }
    )
    return model.eval()


def write_logits(weights: Path, destination: Path) -> None:
    # tests/support/densenet.ts makes the same input.
    index = torch.arange(3 * 224 * 224, dtype=torch.float64)
    waves = (index / 7).sin() + (index / 1500).sin()
    with torch.no_grad():
        logits = rounded_densenet(weights)(waves.float().reshape(1, 3, 224, 224))
    destination.write_text(json.dumps([round(value, 5) for value in logits[0].tolist()]) + "\n")


if __name__ == "__main__":
    write_logits(Path(sys.argv[1]), Path(sys.argv[2]))
