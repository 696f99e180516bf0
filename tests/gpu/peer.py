"""Leave-one-subject-out in PyTorch, for check.py. It prints a line of JSON for each way of running.

The peer does less than we do: it augments nothing, calibrates nothing, and drops each epoch's last
part of a batch. Its clips are on the card from the start, and compiling is not timed. Folds cost
the same, so it runs as many as fit its time.
"""

import argparse
import json
import math
import sys
import time
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, pad, relu

sys.path.append(str(Path(__file__).parents[1]))
from references.idsscnn_layers import SIDE, Idsscnn

# The default recipe. Its augmentation leaves 30 % of the views their appearance.
RATE, BETAS, DECAY, MAX_NORM, SMOOTHING, DROP = 1e-3, (0.9, 0.99), 0.05, 5, 0.05, 0.15
WARM_UP_SHARE, APPEARANCE_SHARE, TRAINED_SHARE, AVERAGE_SHARE = 0.05, 0.3, 7 / 8, 0.03
HEAD_GAIN = 0.2  # our first logits are near zero too
LOSS_SCALE = 128  # for 16 bits; AdamW's step does not depend on it

parser = argparse.ArgumentParser()
parser.add_argument("inputs")
parser.add_argument("way", choices=["plain", "graphs", "compiled"])
parser.add_argument("--epochs", type=int, required=True)
parser.add_argument("--batch", type=int, required=True)
parser.add_argument("--seconds", type=float, required=True)
parser.add_argument("--lanes", type=int, nargs="+", default=[1], help="folds at once, on streams")
parser.add_argument("--device", required=True)
options = parser.parse_args()
device = torch.device(options.device)
ON_CARD, TUNED = device.type == "cuda", options.way != "plain"
IN_16_BITS = TUNED and ON_CARD
LAYOUT = torch.channels_last if TUNED else torch.contiguous_format


class Clips:
    def __init__(self, path: str) -> None:
        records = torch.from_numpy(np.fromfile(path, np.float32)).reshape(-1, 2 + 6 * SIDE * SIDE)
        self.subjects, self.labels = records[:, 0].long(), records[:, 1].long().to(device)
        inputs = records[:, 2:].reshape(-1, 2, SIDE, SIDE, 3).to(device)
        inputs = inputs.half() if IN_16_BITS else inputs
        self.pictures, self.flows = (
            inputs[:, stream].permute(0, 3, 1, 2).contiguous(memory_format=LAYOUT)
            for stream in range(2)
        )
        self.folds = int(self.subjects.max()) + 1
        fewest = len(records) - int(self.subjects.bincount().max())
        self.batches = max(int(fewest * TRAINED_SHARE) // options.batch, 1)


def logits_of(model: Idsscnn, pictures: Tensor, flows: Tensor, drop: float) -> Tensor:
    with torch.autocast(device.type, torch.float16, enabled=IN_16_BITS, cache_enabled=False):
        looks = pad(model.spatial(pictures)[0], (0, 0, 0, len(flows) - len(pictures)))
        joined = torch.cat([looks, model.temporal(flows)[0]], 1)
        return model.head(dropout(relu(model.dense(dropout(joined, drop))), drop)).float()


def loss_of(model: Idsscnn, pictures: Tensor, flows: Tensor, labels: Tensor, at: Tensor) -> Tensor:
    looking = at[: max(round(APPEARANCE_SHARE * options.batch), 1)]
    logits = logits_of(model, pictures[looking], flows[at], DROP)
    return LOSS_SCALE * cross_entropy(logits, labels[at], label_smoothing=SMOOTHING)


class Lane:
    """A network that trains one fold after another. A step needs nothing from the CPU."""

    def __init__(self, clips: Clips, loss: Callable[..., Tensor]) -> None:
        self.clips, self.loss = clips, loss
        self.model = Idsscnn().to(device, memory_format=LAYOUT)
        self.model.head.weight.data *= HEAD_GAIN
        self.weights = list(self.model.parameters())
        self.start = [each.detach().clone() for each in self.weights]
        self.average = [each.clone() for each in self.start]
        self.steps = options.epochs * clips.batches
        done = (torch.arange(self.steps, device=device) + 0.5) / self.steps
        self.rates = RATE * (done / WARM_UP_SHARE).clamp(max=1) * (1 + (math.pi * done).cos()) / 2
        self.rate = self.rates[0].clone()
        self.number = torch.zeros(1, dtype=torch.long, device=device)
        self.orders = torch.zeros(self.steps, options.batch, dtype=torch.long, device=device)
        fast = {"lr": self.rate, "fused": True, "capturable": ON_CARD} if TUNED else {"lr": RATE}
        self.optimiser = torch.optim.AdamW(self.weights, betas=BETAS, weight_decay=DECAY, **fast)
        self.plain_rates = iter(())
        self.stream = torch.cuda.Stream() if ON_CARD else None
        self.advance = self.step

    def own_stream(self):
        return torch.cuda.stream(self.stream) if self.stream else nullcontext()

    def step(self) -> None:
        clips = self.clips
        if TUNED:
            self.rate.copy_(self.rates.index_select(0, self.number)[0])
        else:
            self.optimiser.param_groups[0]["lr"] = next(self.plain_rates)
        at = self.orders.index_select(0, self.number)[0]
        self.optimiser.zero_grad()
        self.loss(self.model, clips.pictures, clips.flows, clips.labels, at).backward()
        nn.utils.clip_grad_norm_(self.weights, MAX_NORM * LOSS_SCALE)
        self.optimiser.step()
        with torch.no_grad():
            torch._foreach_lerp_(self.average, self.weights, AVERAGE_SHARE)
        self.number += 1

    def warm_up(self) -> None:
        wait()
        with self.own_stream():
            for _ in range(3):
                self.begin(0)
                self.step()
            self.begin(0)
        wait()
        if TUNED and ON_CARD:
            graph = torch.cuda.CUDAGraph()
            self.optimiser.zero_grad()
            with torch.cuda.graph(graph, stream=self.stream):
                self.step()
            self.advance = graph.replay

    @torch.no_grad()
    def begin(self, fold: int) -> None:
        known = (self.clips.subjects != fold).nonzero()[:, 0]
        seen = self.clips.batches * options.batch
        epochs = [known[torch.randperm(len(known))[:seen]] for _ in range(options.epochs)]
        self.orders.copy_(torch.cat(epochs).reshape(self.orders.shape))
        self.number.zero_()
        self.plain_rates = iter(() if TUNED else self.rates.tolist())
        torch._foreach_copy_(self.weights, self.start)
        torch._foreach_copy_(self.average, self.start)
        for state in self.optimiser.state.values():
            for value in state.values():
                value.zero_()

    @torch.no_grad()
    def test(self, fold: int) -> Tensor:
        """Whether each of the fold's clips is named rightly."""
        torch._foreach_copy_(self.weights, self.average)
        at = (self.clips.subjects == fold).nonzero()[:, 0].to(device)
        logits = logits_of(self.model, self.clips.pictures[at], self.clips.flows[at], 0)
        return logits.argmax(1) == self.clips.labels[at]


def wait() -> None:
    if ON_CARD:
        torch.cuda.synchronize()


def train_together(work: list[tuple[Lane, int]]) -> float:
    """The seconds that the steps took."""
    for lane, fold in work:
        lane.begin(fold)
    wait()
    start = time.perf_counter()
    for _ in range(work[0][0].steps):
        for lane, _ in work:
            with lane.own_stream():
                lane.advance()
    wait()
    return time.perf_counter() - start


def run_folds(clips: Clips, lanes: list[Lane]) -> None:
    seconds, answers = 0.0, []
    while len(answers) < clips.folds and (not answers or seconds < options.seconds):
        work = list(zip(lanes, range(len(answers), clips.folds), strict=False))
        seconds += train_together(work)
        answers += [lane.test(fold) for lane, fold in work]
    result = {
        "way": options.way,
        "lanes": len(lanes),
        "foldsRun": len(answers),
        "seconds": seconds * clips.folds / len(answers),
        "lessons": clips.folds * lanes[0].steps * options.batch,
        "accuracy": float(torch.cat(answers).float().mean()),
    }
    print(json.dumps(result), flush=True)


def main() -> None:
    torch.manual_seed(1)
    torch.backends.cudnn.benchmark = TUNED
    clips, loss = Clips(options.inputs), loss_of
    if options.way == "compiled":
        loss = torch.compile(loss_of, dynamic=False, backend="inductor" if ON_CARD else "aot_eager")
    lanes: list[Lane] = []
    for count in options.lanes:
        while len(lanes) < count:
            lanes.append(Lane(clips, loss))
            lanes[-1].warm_up()
        run_folds(clips, lanes[:count])


main()
