"""scikit-learn's measures of the predictions that `score --json` printed, on standard input."""

import json
import sys

import numpy as np
from sklearn import calibration, metrics

BINS = 10

score = json.load(sys.stdin)
classes = score["classes"]
rows = [row for row in score["predictions"] if row["truth"] in classes]
truth = np.array([row["truth"] for row in rows])
named = np.array([row["label"] for row in rows])

confidence = np.array([max(row["probabilities"].values()) for row in rows])
right, claimed = calibration.calibration_curve(truth == named, confidence, n_bins=BINS)
sizes = np.histogram(confidence, BINS, (0, 1))[0]

# The argument holds, for each of these rows, its action units or null.
coded = [(row, units) for row, units in zip(rows, json.loads(sys.argv[1]), strict=True) if units]
unit_f1 = {
    unit: metrics.f1_score(
        [unit in units for _, units in coded],
        [row["actionUnits"][unit] >= 0.5 for row, _ in coded],
    )
    for unit in score["actionUnits"]
}

measures = {
    "accuracy": metrics.accuracy_score(truth, named),
    "uf1": metrics.f1_score(truth, named, average="macro"),
    "uar": metrics.balanced_accuracy_score(truth, named),
    "ece": np.average(abs(right - claimed), weights=sizes[sizes > 0]),
}
confusion = metrics.confusion_matrix(truth, named, labels=classes).tolist()
print(json.dumps({"measures": measures, "confusion": confusion, "unitF1": unit_f1}))
