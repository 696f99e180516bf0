"""A step of training IDSSCNN beside PyTorch, both in 32-bit floats.

Our time depends on how many values the ReLUs set to zero. With these fresh weights, half are.
"""

import sys
import time
from pathlib import Path

import torch

sys.path.append(str(Path(__file__).parents[1]))
from bench.support.harness import fastest, report
from references.idsscnn import Experiment

STEPS, BATCH = 4, 32


def time_pytorch(threads: int, layout: torch.memory_format) -> tuple[float, Experiment]:
    """Processor time for one thread, and the time on the clock for more."""
    torch.set_num_threads(threads)
    experiment = Experiment(BATCH, BATCH)
    experiment.model.to(memory_format=layout)
    experiment.pictures = experiment.pictures.contiguous(memory_format=layout)
    experiment.flows = experiment.flows.contiguous(memory_format=layout)
    times = []
    for _ in range(STEPS):
        start = time.perf_counter()
        _, processor_ms = fastest(experiment.step, 1)
        times.append(processor_ms if threads == 1 else 1000 * (time.perf_counter() - start))
    return min(times), experiment


def compare_training(threads: int) -> None:
    runs = [
        time_pytorch(threads, layout) for layout in (torch.contiguous_format, torch.channels_last)
    ]
    peer_ms, experiment = min(runs, key=lambda run: run[0])
    ours = experiment.run_ours(STEPS, threads)
    error = experiment.change_error(ours)
    report(
        f"IDSSCNN training step, {BATCH} clips, {threads} thread{'s' * (threads > 1)}",
        "PyTorch, in its faster memory layout",
        ms=ours.ms,
        peer_ms=peer_ms,
        answers=f"the weights' change differs by {100 * error:.2f} %",
        as_good=error < 0.01,
        goal=1.5,
    )


compare_training(1)
compare_training(2)
