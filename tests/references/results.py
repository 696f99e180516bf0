"""scikit-learn's and SciPy's results for the predictions in a file from `--predictions`."""

import csv
import json
import sys

import numpy as np
from scipy import stats
from sklearn import metrics

RESAMPLES = 10000


def measures(rows, classes):
    truth, named = ([row[column] for row in rows] for column in ("truth", "label"))
    return {
        "clips": len(rows),
        "accuracy": metrics.accuracy_score(truth, named),
        "uf1": metrics.f1_score(truth, named, average="macro"),
        "uar": metrics.balanced_accuracy_score(truth, named),
        "confusion": metrics.confusion_matrix(truth, named, labels=classes).tolist(),
    }


def one_class(rows, name):
    truth, named = (np.array([row[key] == name for row in rows]) for key in ("truth", "label"))
    return {
        "precision": metrics.precision_score(truth, named),
        "recall": metrics.recall_score(truth, named),
        "specificity": metrics.recall_score(~truth, ~named),
        "f1": metrics.f1_score(truth, named),
        "rocAuc": metrics.roc_auc_score(truth, [float(row[f"p_{name}"]) for row in rows]),
    }


def intervals(confusions):
    """From each subject's confusion matrix. Every subject must have every class."""

    def statistics(drawn, axis):
        pooled = confusions[drawn].sum(axis - 2)
        right = np.diagonal(pooled, axis1=-2, axis2=-1)
        true, named = pooled.sum(-1), pooled.sum(-2)
        uf1 = (2 * right / (true + named)).mean(-1)
        return np.array([right.sum(-1) / true.sum(-1), uf1, (right / true).mean(-1)])

    subjects = (np.arange(len(confusions)),)
    found = stats.bootstrap(subjects, statistics, n_resamples=RESAMPLES, method="percentile", rng=1)
    bounds = np.transpose(found.confidence_interval).tolist()
    return dict(zip(("accuracy", "uf1", "uar"), bounds, strict=True))


def grouped(rows, classes, key):
    return {
        value: measures([row for row in rows if key(row) == value], classes)
        for value in {key(row) for row in rows}
    }


def main(path):
    with open(path, newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    classes = [column[2:] for column in rows[0] if column.startswith("p_")]
    rows = [row for row in rows if row["truth"] in classes]
    subjects = grouped(rows, classes, lambda row: f"{row['dataset']}/{row['subject']}")
    exact = measures(rows, classes) | {
        "perClass": {name: one_class(rows, name) for name in classes},
        "by": {"dataset": grouped(rows, classes, lambda row: row["dataset"]), "subject": subjects},
    }
    confusions = np.array([subjects[name]["confusion"] for name in sorted(subjects)])
    print(json.dumps({"exact": exact, "intervals": intervals(confusions)}))


main(sys.argv[1])
