"""IDSSCNN beside ONNX Runtime and PyTorch, all in 32-bit floats.

Our time depends on how many values the ReLUs set to zero. With these fresh weights, half are.
"""

import io
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from support.harness import fastest, report

sys.path.append(str(Path(__file__).parents[1]))
from references.idsscnn import Experiment

RUNS, STEPS, BATCH = 100, 4, 32


def compare_inference() -> None:
    experiment = Experiment(samples=1, spatial_samples=1)
    inputs = {"pictures": experiment.pictures, "flows": experiment.flows}
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            experiment.model, tuple(inputs.values()), file, input_names=list(inputs), dynamo=False
        )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(file.getvalue(), options)
    arrays = {name: tensor.numpy() for name, tensor in inputs.items()}
    theirs, peer_ms = fastest(lambda: session.run(None, arrays)[0], RUNS)
    ours = experiment.run_ours(RUNS, threads=0)
    difference = np.abs(ours.outputs - theirs).max()
    report(
        "IDSSCNN, one clip",
        "ONNX Runtime",
        ms=ours.ms,
        peer_ms=peer_ms,
        answers=f"outputs differ by {difference:.0e}",
        as_good=difference < 1e-4,
    )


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
    )


compare_inference()
compare_training(1)
compare_training(2)
