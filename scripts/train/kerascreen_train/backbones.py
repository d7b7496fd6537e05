"""The papers' image networks, each giving a map of features with its channels first."""

from pathlib import Path

import timm
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from . import Refusal

# timm's names for them, with ImageNet weights.
BACKBONES = {
    "densenet121": "densenet121.tv_in1k",
    "densenet169": "densenet169.tv_in1k",
    "inception-resnet-v2": "inception_resnet_v2.tf_in1k",
    "resnet50": "resnet50.a1_in1k",
    "resnet152": "resnet152.a1_in1k",
    "swin": "swin_base_patch4_window7_224.ms_in1k",
}


class Backbone(nn.Module):
    def __init__(self, name: str, weights: Path | None = None, pretrained: bool = True) -> None:
        """With ImageNet's weights from the hub, unless `weights` names a safetensors file."""
        super().__init__()
        download = pretrained and weights is None
        self.network = timm.create_model(BACKBONES[name], pretrained=download, num_classes=0)
        self.channels: int = self.network.num_features
        self.channels_last = getattr(self.network, "output_fmt", None) == "NHWC"
        if weights is not None:
            try:
                missing, _ = self.network.load_state_dict(load_file(weights), strict=False)
            except (OSError, RuntimeError, SafetensorError) as error:
                raise Refusal(f"{weights} is no safetensors file of {name}'s weights.") from error
            if missing:
                raise Refusal(f"{weights} lacks {missing[0]}, so it is not {name}'s.")

    def forward(self, photos: Tensor) -> Tensor:
        features: Tensor = self.network.forward_features(photos)
        return features.permute(0, 3, 1, 2) if self.channels_last else features


def pool(features: Tensor) -> Tensor:
    return nn.functional.adaptive_avg_pool2d(features, 1).flatten(1)
