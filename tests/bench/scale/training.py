"""`train` and `crossval` from 50 to 50,000 generated clips, on all cores. It fails if the time or
the memory of a clip grows from one size to the next. MICROEXPR_MOST_CLIPS stops it earlier."""

import json
import os
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))
from support.flow_clips import write_clips, write_manifest
from support.harness import BUILD, Cost, measure

MOST_CLIPS = int(os.environ.get("MICROEXPR_MOST_CLIPS", "50000"))
SIZES = [size for size in (50, 500, 5000, 50000) if size <= MOST_CLIPS]
TEST_CLIPS = 600
# An SVM's cost grows as a square up to its sample of 2,500 clips, so growth is judged from here on.
JUDGED_FROM = 5000
MOST_GROWTH = 1.3

SVMS = ["--method flow-svm", "--method fused"]
NETWORKS = ["--epochs 1", "--from default --freeze --epochs 1"]
# Trees take a sample of fixed size, which `train` shows, and which would hide the growth of folds.
FOLD_NETWORKS = [f"{options} --head softmax" for options in NETWORKS]


def microexpr(*arguments: object) -> Cost:
    return measure([BUILD / "microexpr", *arguments])


def train(manifest: Path, options: list[str]) -> tuple[Cost, float]:
    model, unseen = manifest.with_name("model.gguf"), manifest.with_name("unseen.csv")
    cost = microexpr("train", manifest, *options, "-o", model)
    return cost, json.loads(microexpr("score", unseen, "--model", model, "--json").printed)["uf1"]


def crossval(manifest: Path, options: list[str]) -> tuple[Cost, float]:
    cost = microexpr("crossval", manifest, *options, "--protocol", "kfold", "--folds", 2, "--json")
    return cost, json.loads(cost.printed)["uf1"]


def grows_linearly(command, options: str, manifests: dict[int, Path]) -> bool:
    cells, times, memories = [], [], []
    for size, manifest in manifests.items():
        cost, uf1 = command(manifest, options.split())
        cells.append(f"{cost.ms / 1000:.1f} s, {cost.mb:.0f} MB, {uf1:.2f}")
        if size >= JUDGED_FROM:
            times.append(cost.ms / size)
            memories.append(cost.mb / size)
    print(f"| `{command.__name__} {options}` | {' | '.join(cells)} |", flush=True)
    steps = [*pairwise(times), *pairwise(memories)]
    return all(later <= MOST_GROWTH * earlier for earlier, later in steps)


def main(folder: Path) -> bool:
    rows = write_clips(folder, SIZES[-1])
    write_manifest(folder / "unseen.csv", write_clips(folder, TEST_CLIPS, seed=2))
    manifests = {size: write_manifest(folder / f"{size}.csv", rows[:size]) for size in SIZES}
    print(f"| Processor time, memory, UF1 | {' | '.join(f'{size:,} clips' for size in SIZES)} |")
    print(f"| --- |{' --: |' * len(SIZES)}", flush=True)
    verdicts = [grows_linearly(train, way, manifests) for way in SVMS + NETWORKS]
    verdicts += [grows_linearly(crossval, way, manifests) for way in SVMS + FOLD_NETWORKS]
    return all(verdicts)


with tempfile.TemporaryDirectory() as scratch:
    if not main(Path(scratch)):
        sys.exit("the time or the memory of a clip grew with their number")
