"""The paper's search, beside scikit-learn's k-NN on the very subsets that it tried.

The tests run it small, as `pso.py ROWS WIDTH ITERATIONS`, for its checks alone.
"""

import sys
from collections.abc import Callable

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import minmax_scale
from support.harness import drive, fastest, report

ROWS, WIDTH, ITERATIONS = map(int, sys.argv[1:] or (798, 5000, 100))
SUBJECTS, CLASSES, FACTORS, NEIGHBOURS, TOP_LEVEL = 68, 3, 40, 5, 255
CHECKED_SUBSETS, SCALE_ALLOWANCE, ERROR_ALLOWANCE = 20, 1e-6, 0.01

Judge = Callable[[np.ndarray], float]

# Like a network's outputs, the features are mixtures of a few factors, and the classes overlap.
random = np.random.default_rng(1)
labels = np.arange(ROWS) % CLASSES
factors = (
    random.normal(size=(ROWS, FACTORS)) + 0.35 * random.normal(size=(CLASSES, FACTORS))[labels]
)
raw = factors @ random.normal(size=(FACTORS, WIDTH)) + 3 * random.normal(size=(ROWS, WIDTH))
raw = raw.astype(np.float32)
subjects = random.integers(SUBJECTS, size=ROWS)
FIFTH = ROWS // 5


def hold_out(rows: np.ndarray) -> float:
    knn = KNeighborsClassifier(NEIGHBOURS, algorithm="brute").fit(rows[FIFTH:], labels[FIFTH:])
    return np.mean(knn.predict(rows[:FIFTH]) != labels[:FIFTH])


def by_subject(rows: np.ndarray) -> float:
    """All distances at once, which is far quicker than a classifier for each subject."""
    distances = euclidean_distances(rows, squared=True)
    distances[subjects[:, None] == subjects] = distances.max() + 1
    knn = KNeighborsClassifier(NEIGHBOURS, metric="precomputed").fit(distances, labels)
    return np.mean(knn.predict(distances) != labels)


def judge_all(judge: Judge, rows: np.ndarray, subsets: np.ndarray) -> np.ndarray:
    return np.array([judge(rows.compress(flags, axis=1)) for flags in subsets])


def quicker_type(judge: Judge, rows: np.ndarray, subsets: np.ndarray) -> np.ndarray:
    forms = [rows.astype(np.float32), rows.astype(np.float64)]
    return min(forms, key=lambda form: fastest(lambda: judge_all(judge, form, subsets), 3)[1])


def compare(manner: str, judge: Judge, groups: np.ndarray, weights: np.ndarray, step: int) -> None:
    """The peer is timed on every `step`th subset."""
    given = np.concatenate([raw.ravel(), labels, groups, weights])
    printed, ms = drive("pso", [ROWS, WIDTH, ITERATIONS], given)
    scaled, tried = (
        printed[: raw.size].reshape(raw.shape),
        printed[raw.size :].reshape(-1, WIDTH + 1),
    )
    errors, subsets = tried[:, 0], tried[:, 1:] > 0

    rows = quicker_type(judge, minmax_scale(raw), subsets[:1])
    theirs, peer_ms = fastest(lambda: judge_all(judge, rows, subsets[::step]), 1)
    apart = np.abs(theirs - errors[::step]).mean()
    checked = np.linspace(0, len(tried) - 1, CHECKED_SUBSETS).astype(int)
    levels = np.floor(scaled * TOP_LEVEL + 0.5).astype(np.float64)
    equal = np.isclose(judge_all(judge, levels, subsets[checked]), errors[checked], 0, 1e-6).sum()
    report(
        f"PSO, {len(tried):,} subsets of {ROWS} x {WIDTH:,}, {manner}",
        "scikit-learn's k-NN",
        ms=ms,
        peer_ms=peer_ms * step,
        answers=f"errors of about {errors.mean():.2f} differ by {apart:.4f}; "
        f"on rounded features {equal} of {CHECKED_SUBSETS} are equal",
        as_good=equal == CHECKED_SUBSETS
        and apart <= max(ERROR_ALLOWANCE, 1 / weights.sum())
        and np.abs(scaled - rows).max() <= SCALE_ALLOWANCE,
        goal=5,
    )


is_held = np.arange(ROWS) < FIFTH
compare("a fifth held out", hold_out, is_held, is_held, 2)
compare("by subject", by_subject, subjects, np.ones(ROWS), 10)
