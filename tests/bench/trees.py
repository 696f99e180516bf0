"""The paper's 1,500 trees beside XGBoost's own predictor, through its C interface."""

import json
import tempfile

import numpy as np
import xgboost
from support.harness import drive, drive_peer, report

ROUNDS, DEPTH, FEATURES, CLASSES, ROWS, REPEATS = 500, 3, 280, 3, 1024, 5
MARGIN_ALLOWANCE = 1e-5


def heap_order(dump: str) -> np.ndarray:
    nodes = np.full((2 ** (DEPTH + 1) - 1, 3), np.nan)
    pending = [(0, json.loads(dump))]
    while pending:
        at, node = pending.pop()
        if "leaf" in node:
            nodes[at] = -1, node["leaf"], 0
            continue
        nodes[at] = int(node["split"][1:]), node["split_condition"], node["missing"] == node["yes"]
        pending += enumerate(node["children"], start=2 * at + 1)
    return nodes


random = np.random.default_rng(1)
rows = random.normal(size=(ROWS, FEATURES)).astype(np.float32)
labels = (rows @ random.normal(size=(FEATURES, CLASSES))).argmax(axis=1)
rows[random.random(rows.shape) < 0.05] = np.nan
settings = {"objective": "multi:softprob", "num_class": CLASSES, "max_depth": DEPTH, "eta": 0.02}
settings |= {"base_score": 0, "max_bin": 16, "nthread": 1}
booster = xgboost.train(settings, xgboost.DMatrix(rows, labels), ROUNDS)
trees = np.stack([heap_order(dump) for dump in booster.get_dump(dump_format="json")])


def compare(model: str, batch: int, manner: str) -> None:
    shape = [FEATURES, CLASSES, ROWS, batch]
    given = np.concatenate([trees.ravel(), rows.ravel()])
    ours, ms = drive("trees", [REPEATS, len(trees), DEPTH, *shape], given)
    theirs, peer_ms = drive_peer("xgboost_predict", [model, REPEATS, *shape], rows)
    difference = np.abs(ours - theirs).max()
    report(
        f"{len(trees):,} trees, {ROWS:,} rows {manner}",
        "XGBoost, from C",
        ms=ms,
        peer_ms=peer_ms,
        answers=f"margins differ by at most {difference:.1g}",
        as_good=difference <= MARGIN_ALLOWANCE,
        goal=2,
    )


with tempfile.NamedTemporaryFile(suffix=".ubj") as file:
    booster.save_model(file.name)
    compare(file.name, 1, "one by one")
    compare(file.name, ROWS, "in a batch")
