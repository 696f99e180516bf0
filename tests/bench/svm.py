"""A Gaussian SVM beside LIBSVM's C interface. scikit-learn's LIBSVM fits it, for both."""

import numpy as np
from sklearn.svm import SVC
from support.harness import drive, drive_peer, report

CLASSES, TRAINING_ROWS = 3, 450
DECISION_ALLOWANCE = 1e-4


def compare(width: int, row_count: int, repeats: int) -> None:
    random = np.random.default_rng(1)
    rows = random.normal(size=(TRAINING_ROWS + row_count, width)).astype(np.float32)
    known, unseen = np.split(rows, [TRAINING_ROWS])
    labels = (known @ random.normal(size=(width, CLASSES))).argmax(axis=1)
    svm = SVC(gamma=1 / width).fit(known, labels)
    parts = [svm.gamma], -svm.intercept_, svm.n_support_, svm.dual_coef_, svm.support_vectors_
    given = np.concatenate([np.ravel(part) for part in (*parts, unseen)])
    arguments = [repeats, len(svm.support_), width, row_count]
    ours, ms = drive("svm", arguments, given)
    theirs, peer_ms = drive_peer("libsvm_predict", arguments, given)
    difference = np.abs(ours - theirs).max()
    manner = "a row alone" if row_count == 1 else f"{row_count} rows"
    report(
        f"SVM, {len(svm.support_)} vectors of {width:,} features, {manner}",
        "LIBSVM, from C",
        ms=ms,
        peer_ms=peer_ms,
        answers=f"decisions differ by at most {difference:.0e}",
        as_good=difference <= DECISION_ALLOWANCE,
        goal=2,
    )


# The network's features, and the flow grid.
for features in (280, 2352):
    compare(features, 1, repeats=100)
    compare(features, 128, repeats=3)
