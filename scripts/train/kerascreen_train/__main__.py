"""The command line. docs/fine-tuning.md walks through it."""

import argparse
import dataclasses
import sys
from collections.abc import Sequence
from pathlib import Path

import torch

from . import Refusal, checkpoint, deepik, ktbmc
from .backbones import BACKBONES
from .fitting import Recipe


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def add_training_options(
    command: argparse.ArgumentParser, backbones: Sequence[str], recipe: Recipe
) -> None:
    add = command.add_argument
    add("split", type=Path, help="the folder that kerascreen split wrote")
    add("--backbone", choices=backbones, default="densenet121")
    add("--weights", type=Path, help="a safetensors file to start from, instead of the hub's")
    add("--epochs", type=count, default=recipe.epochs)
    add("--batch-size", type=count, default=recipe.batch_size)
    add("--learning-rate", type=float, default=recipe.learning_rate)
    add("--views", type=count, default=recipe.views, help="showings of each photo in an epoch")


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser("kerascreen-train")
    commands = root.add_subparsers(dest="command", required=True)

    cause = commands.add_parser("deepik", help="fine-tune the cause model")
    add_training_options(cause, list(BACKBONES), deepik.RECIPE)
    cause.add_argument("--single-head", action="store_true", help="as the paper's comparisons")

    follow_up = commands.add_parser("ktbmc", help="train the two-visit model")
    add_training_options(follow_up, ktbmc.CNNS, ktbmc.RECIPE)
    follow_up.add_argument("--bert", default=ktbmc.BERT, help="a name on the hub, or a folder")
    follow_up.add_argument("--train-down-to", choices=ktbmc.TRAINABLE, default="last-layer")

    imported = commands.add_parser("import", help="export a DeepIK checkpoint")
    imported.add_argument("checkpoint", type=Path)

    for command in (cause, follow_up, imported):
        command.add_argument("--out", type=Path, required=True, help="the folder to write")
        command.add_argument("--seed", type=int, default=1)
    return root


def run(arguments: Sequence[str] | None = None) -> torch.nn.Module:
    options = parser().parse_args(arguments)
    torch.manual_seed(options.seed)
    options.out.mkdir(parents=True, exist_ok=True)
    if options.command == "import":
        return checkpoint.convert(options.checkpoint, options.out)
    fields = {it.name for it in dataclasses.fields(Recipe)}
    recipe = Recipe(**{name: it for name, it in vars(options).items() if name in fields})
    common = (options.split, options.out, options.backbone, options.weights, recipe)
    if options.command == "deepik":
        return deepik.train(*common, options.single_head)
    return ktbmc.train(*common, options.bert, options.train_down_to)


def main() -> None:
    try:
        run()
    except (Refusal, OSError) as error:
        sys.exit(f"error: {error}")
    print("Exported. Test and pack it with kerascreen pack onnx.", file=sys.stderr)


if __name__ == "__main__":
    main()
