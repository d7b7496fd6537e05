"""Writes the stock PyTorch export of DenseNet-121 with its weights stripped.

Usage: python scripts/train/export_backbone.py models/densenet121/graph.onnx
"""

import io
import sys
from pathlib import Path

import onnx
import torch
import torchvision


def export_weightless(destination: Path) -> None:
    model = torchvision.models.densenet121().eval()
    # The exporter merges tensors that are equal, and the build needs every name.
    for tensor in model.state_dict().values():
        if tensor.is_floating_point():
            tensor.uniform_()
    exported = io.BytesIO()
    torch.onnx.export(
        model,
        (torch.zeros(1, 3, 224, 224),),
        exported,  # type: ignore[arg-type]
        input_names=["input"],
        output_names=["logits"],
        opset_version=17,
        dynamo=False,
        do_constant_folding=False,
    )
    stripped = onnx.load_from_string(exported.getvalue())
    for initializer in stripped.graph.initializer:
        initializer.ClearField("raw_data")
    destination.write_bytes(stripped.SerializeToString())


if __name__ == "__main__":
    export_weightless(Path(sys.argv[1]))
