"""Steps of IDSSCNN in PyTorch. As a script, it prints how far the C engine is from it."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy

sys.path.append(str(Path(__file__).parents[1]))
from bench.support.harness import drive
from references.idsscnn_layers import CLASSES, FEATURES, MAP_VALUES, SIDE, Idsscnn


def flatten(tensors) -> np.ndarray:
    """In the engine's order, where a kernel's input channels come last."""
    ordered = [each.permute(0, 2, 3, 1) if each.dim() == 4 else each for each in tensors]
    return torch.cat([each.detach().flatten() for each in ordered]).numpy()


def relative_error(ours: np.ndarray, theirs: np.ndarray) -> float:
    return float(np.linalg.norm(ours - theirs) / np.linalg.norm(theirs))


@dataclass
class Ours:
    outputs: np.ndarray
    gradient: np.ndarray
    weights: np.ndarray
    ms: float


class Experiment:
    """A seeded network, a batch of noise, and the paper's optimiser."""

    def __init__(self, samples: int, spatial_samples: int, dtype=torch.float32) -> None:
        torch.manual_seed(1)
        self.model = Idsscnn().to(dtype)
        inputs = torch.randn(samples, 2, SIDE, SIDE, 3).to(dtype)
        self.labels = torch.arange(samples) % CLASSES
        self.start = flatten(self.model.parameters())
        self.given = np.concatenate([self.start, inputs.flatten().numpy(), self.labels.numpy()])
        self.pictures = inputs[:spatial_samples, 0].permute(0, 3, 1, 2).contiguous()
        self.flows = inputs[:, 1].permute(0, 3, 1, 2).contiguous()
        kernels = [each for each in self.model.parameters() if each.dim() > 1]
        biases = [each for each in self.model.parameters() if each.dim() == 1]
        groups = [{"params": kernels, "weight_decay": 5e-4}, {"params": biases}]
        self.optimiser = torch.optim.SGD(groups, lr=1e-4, momentum=0.9)

    def step(self) -> np.ndarray:
        """Returns the outputs before the step."""
        self.optimiser.zero_grad()
        outputs = self.model(self.pictures, self.flows)
        cross_entropy(outputs[:, -CLASSES:], self.labels).backward()
        self.optimiser.step()
        return outputs.detach().numpy()

    def run_ours(self, repeats: int, threads: int) -> Ours:
        samples = len(self.flows)
        values, ms = drive("idsscnn", [repeats, samples, threads, len(self.pictures)], self.given)
        outputs, trained = np.split(values, [samples * (2 * MAP_VALUES + FEATURES + CLASSES)])
        return Ours(outputs.reshape(samples, -1), *np.split(trained, 2), ms)

    def change_error(self, ours: Ours) -> float:
        """How differently the two sides have moved the weights."""
        theirs = flatten(self.model.parameters())
        return relative_error(ours.weights - self.start, theirs - self.start)


def main() -> None:
    torch.set_num_threads(1)
    experiment = Experiment(samples=3, spatial_samples=2, dtype=torch.float64)
    ours, threaded = experiment.run_ours(2, threads=1), experiment.run_ours(2, threads=3)
    outputs = experiment.step()
    parameters = dict(experiment.model.named_parameters())
    gradients = np.split(ours.gradient, np.cumsum([each.numel() for each in parameters.values()]))
    gradient_errors = {
        name: relative_error(gradient, flatten([parameter.grad]))
        for (name, parameter), gradient in zip(parameters.items(), gradients[:-1], strict=True)
    }
    experiment.step()
    result = {
        "parameters": [len(ours.weights), len(experiment.start)],
        "outputError": float(np.abs(ours.outputs - outputs).max()),
        "gradientErrors": gradient_errors,
        "changeError": experiment.change_error(ours),
        "threadsAgree": ours.weights.tobytes() == threaded.weights.tobytes(),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
