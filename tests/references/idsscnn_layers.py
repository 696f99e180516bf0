"""IDSSCNN in PyTorch. It needs nothing else."""

import torch
from torch import Tensor, nn
from torch.nn.functional import relu

SIDE, MAP_VALUES, FEATURES, CLASSES = 112, 49, 280, 3


def halving(inputs: int, outputs: int, dilation: int = 1) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, 3, stride=2, padding=dilation, dilation=dilation)


class Stream(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = halving(3, 32)
        self.near, self.wide = halving(32, 64), halving(32, 64, dilation=2)
        self.deep = nn.Sequential(halving(128, 64), nn.ReLU(), halving(64, 128), nn.ReLU())
        self.perceptron = nn.Sequential(nn.Linear(128, 16), nn.ReLU(), nn.Linear(16, 128))
        self.spatial = nn.Conv2d(2, 1, 7, padding=3)
        self.last = halving(128, 64)

    def forward(self, picture: Tensor) -> tuple[Tensor, Tensor]:
        x = relu(self.first(picture))
        near, wide = relu(self.near(x)), relu(self.wide(x))
        x = self.deep(torch.cat([(near + wide) / 2, torch.maximum(near, wide)], 1))
        scores = self.perceptron(x.mean((2, 3))) + self.perceptron(x.amax((2, 3)))
        x = x * scores.sigmoid()[:, :, None, None]
        attention = self.spatial(torch.stack([x.mean(1), x.amax(1)], 1)).sigmoid()
        return relu(self.last(x * attention)).permute(0, 2, 3, 1).flatten(1), attention.flatten(1)


class Idsscnn(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.spatial, self.temporal = Stream(), Stream()
        self.dense, self.head = nn.Linear(2048, FEATURES), nn.Linear(FEATURES, CLASSES)
        for parameter in self.parameters():
            if parameter.dim() > 1:
                nn.init.kaiming_uniform_(parameter)

    def forward(self, pictures: Tensor, flows: Tensor) -> Tensor:
        """Both attention maps, the features and the logits. Flows may outnumber pictures."""
        looks, looks_map = self.spatial(pictures)
        moves, moves_map = self.temporal(flows)
        if not torch.jit.is_tracing() and len(flows) > len(pictures):
            absent = (0, 0, 0, len(flows) - len(pictures))
            looks, looks_map = (
                nn.functional.pad(looks, absent),
                nn.functional.pad(looks_map, absent),
            )
        features = relu(self.dense(torch.cat([looks, moves], 1)))
        return torch.cat([looks_map, moves_map, features, self.head(features)], 1)
