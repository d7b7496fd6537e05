"""Writes networks as ONNX, and refuses any export that does not compute what PyTorch does."""

import io
import json
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import onnx
import onnxruntime
import torch
from torch import Tensor, nn

from . import Refusal
from .photos import Preparation

# The largest error allowed, as a share of the largest output, or of 1 if that is less.
TOLERANCE = 1e-4

# Larger models are stored in half precision, so that every one of the papers' fits in a pack.
MOST_FULL_PRECISION_WEIGHTS = 30_000_000

Inputs = Mapping[str, Tensor]


def trace(
    model: nn.Module,
    inputs: Inputs,
    outputs: Sequence[str],
    dynamic_axes: Mapping[str, Mapping[int, str]] | None = None,
) -> onnx.ModelProto:
    """By the TorchScript exporter: PyTorch 2.10's dynamo one has written a wrong ResNet-18."""
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model.eval(),
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=dynamic_axes,
            opset_version=17,
            dynamo=False,
            # Folding would rename the weights, and undo their rounding.
            do_constant_folding=False,
        )
    return onnx.load_from_string(file.getvalue())


def is_large(model: nn.Module) -> bool:
    return sum(it.numel() for it in model.parameters()) > MOST_FULL_PRECISION_WEIGHTS


def round_to_half(model: nn.Module) -> None:
    """Rounds the matrices and filters, so that PyTorch computes with the weights as stored."""
    for weight in model.parameters():
        if weight.dim() > 1:
            weight.data = weight.data.half().float()


def store_in_half(exported: onnx.ModelProto) -> None:
    """Narrows each weight that loses nothing by it, behind a Cast back to full precision."""
    for weight in exported.graph.initializer:
        values = onnx.numpy_helper.to_array(weight)
        if values.dtype == "float32" and values.ndim > 1:
            narrow = values.astype("float16")
            if (narrow == values).all():
                name, stored = weight.name, f"{weight.name}.f16"
                weight.CopyFrom(onnx.numpy_helper.from_array(narrow, stored))
                cast = onnx.helper.make_node("Cast", [stored], [name], to=onnx.TensorProto.FLOAT)
                exported.graph.node.insert(0, cast)


def check(exported: bytes, model: nn.Module, probes: Sequence[Inputs]) -> None:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(exported, options, ["CPUExecutionProvider"])
    for probe in probes:
        with torch.no_grad():
            expected = model(*probe.values())
        actual = session.run(None, {name: it.numpy() for name, it in probe.items()})
        for ours, theirs in zip(
            actual, [expected] if isinstance(expected, Tensor) else expected, strict=True
        ):
            error = (torch.from_numpy(ours) - theirs).abs().max() / theirs.abs().max().clamp(min=1)
            if not error <= TOLERANCE:
                raise Refusal(
                    f"The ONNX export is off PyTorch's outputs by {error:.2g}, so it was not "
                    "written. Export it with another version of PyTorch."
                )


def write(
    path: Path, exported: onnx.ModelProto, model: nn.Module, probes: Sequence[Inputs]
) -> None:
    store_in_half(exported)
    file = exported.SerializeToString()
    check(file, model, probes)
    path.write_bytes(file)


def describe(folder: Path, preparation: Preparation, **fields: object) -> None:
    """Writes what `kerascreen pack onnx` must be told. docs/fine-tuning.md lists the fields."""
    description = {"input": vars(preparation), **fields}
    (folder / "model.json").write_text(json.dumps(description, indent=2) + "\n")
