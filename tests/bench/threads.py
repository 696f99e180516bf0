"""What a second thread gains: whole commands by the clock, so it needs two idle cores."""

import os
import tempfile
from pathlib import Path

from support.flow_clips import write_clips, write_manifest
from support.harness import BUILD, measure, report, skip

SAMPLE = Path(__file__).parents[2] / "samples" / "sample.mp4"
ROUNDS = 2

# The command, the number of clips, and the options.
FITS = [
    ("train", 96, "--epochs 15"),
    ("train", 1500, "--method flow-svm"),
    ("train", 750, "--method fused"),
    ("crossval", 128, "--protocol kfold --epochs 1 --head softmax"),
    ("crossval", 250, "--method flow-svm"),
]


def compare(work: str, arguments: list, model: Path | None = None) -> None:
    costs, results = {1: [], 2: []}, set()
    for _ in range(ROUNDS):
        for threads, taken in costs.items():
            taken.append(measure([BUILD / "microexpr", *arguments, "--threads", threads]))
            results.add(model.read_bytes() if model else taken[-1].printed)
    one, two = (min(taken, key=lambda cost: cost.wall_ms) for taken in costs.values())
    report(
        f"{work}, 2 threads",
        "Ours on one thread",
        ms=two.wall_ms,
        peer_ms=one.wall_ms,
        mb=two.mb,
        peer_mb=one.mb,
        answers=f"{'the same' if len(results) == 1 else 'other'} bytes; "
        f"{two.ms / one.ms:.2f} times the processor time",
        as_good=len(results) == 1,
        goal=1.7,
    )


def main(folder: Path) -> None:
    rows = write_clips(folder, max(clips for _, clips, _ in FITS))
    for command, clips, options in FITS:
        manifest = write_manifest(folder / "clips.csv", rows[:clips])
        model = folder / "model.gguf" if command == "train" else None
        arguments = [command, manifest, *options.split(), *(["-o", model] if model else ["--json"])]
        compare(f"`{command} {options}`, {clips:,} clips", arguments, model)
    compare("`analyze`, 16 clips", ["analyze", *[SAMPLE] * 16, "--json"])


if len(os.sched_getaffinity(0)) < 2:
    skip("threads, as there is one core")
else:
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
