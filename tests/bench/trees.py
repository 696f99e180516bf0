"""The paper's 1,500 trees beside XGBoost's own predictor, by its fastest route from Python."""

import json

import numpy as np
import xgboost
from support.harness import drive, fastest, report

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


def compare(batch: int, manner: str) -> None:
    def predict() -> list[np.ndarray]:
        starts = range(0, ROWS, batch)
        return [booster.inplace_predict(rows[i : i + batch], predict_type="margin") for i in starts]

    arguments = [REPEATS, len(trees), DEPTH, FEATURES, CLASSES, ROWS, batch]
    ours, ms = drive("trees", arguments, np.concatenate([trees.ravel(), rows.ravel()]))
    theirs, peer_ms = fastest(predict, REPEATS)
    difference = np.abs(ours - np.concatenate(theirs).ravel()).max()
    report(
        f"{len(trees):,} trees, {ROWS:,} rows {manner}",
        "XGBoost, from Python",
        ms=ms,
        peer_ms=peer_ms,
        answers=f"margins differ by at most {difference:.1g}",
        as_good=difference <= MARGIN_ALLOWANCE,
    )


compare(1, "one by one")
compare(ROWS, "in a batch")
