"""The training loop that both models share."""

import copy
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from . import Refusal


@dataclass(frozen=True)
class Recipe:
    epochs: int
    batch_size: int
    learning_rate: float
    # How often an epoch shows each example, augmented anew.
    views: int
    weight_decay: float = 1e-4
    epochs_per_tenth: int = 20


@dataclass(frozen=True)
class Examples:
    labels: Tensor
    # The model's arguments for the examples at these indices.
    inputs: Callable[[Tensor], Sequence[Tensor]]


# From a model's outputs, of which the first holds the logits that predict, and the labels.
Loss = Callable[[Sequence[Tensor], Tensor], Tensor]


def fit(
    model: nn.Module, loss: Loss, training: Examples, validation: Examples, recipe: Recipe
) -> float:
    """Leaves `model` at the epoch with the best validation accuracy, and returns that accuracy."""
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    model.to(device)
    trainable = [it for it in model.parameters() if it.requires_grad]
    optimiser = torch.optim.Adam(trainable, recipe.learning_rate, weight_decay=recipe.weight_decay)
    schedule = torch.optim.lr_scheduler.StepLR(optimiser, recipe.epochs_per_tenth, gamma=0.1)

    def run(examples: Examples, batch: Tensor) -> tuple[Sequence[Tensor], Tensor]:
        outputs = model(*(it.to(device) for it in examples.inputs(batch)))
        return outputs, examples.labels[batch].to(device)

    best_accuracy, best_state = -1.0, {}
    for epoch in range(1, recipe.epochs + 1):
        model.train()
        order = torch.cat([torch.randperm(len(training.labels)) for _ in range(recipe.views)])
        total = 0.0
        for batch in torch.split(order, recipe.batch_size):
            optimiser.zero_grad()
            cost = loss(*run(training, batch))
            if not cost.isfinite():
                raise Refusal("Training diverged. Try again with a lower --learning-rate.")
            torch.autograd.backward(cost)
            optimiser.step()
            total += cost.item() * len(batch)
        schedule.step()

        model.eval()
        right = 0
        with torch.no_grad():
            for batch in torch.split(torch.arange(len(validation.labels)), recipe.batch_size):
                outputs, labels = run(validation, batch)
                right += int((outputs[0].argmax(1) == labels).sum())
        accuracy = right / len(validation.labels)
        report = f"loss {total / len(order):.4f}, validation accuracy {accuracy:.3f}"
        print(f"Epoch {epoch} of {recipe.epochs} on {device}: {report}", file=sys.stderr)
        if accuracy > best_accuracy:
            best_accuracy, best_state = accuracy, copy.deepcopy(model.state_dict())

    model.load_state_dict(best_state)
    model.cpu()
    return best_accuracy
