"""What a benchmark in Python needs: to time a peer, to run our side, and to report a row."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

Result = TypeVar("Result")

BUILD = Path(os.environ["MICROEXPR_BUILD"])
DATA = Path(os.environ["MICROEXPR_DATA"])


def fastest(work: Callable[[], Result], repeats: int) -> tuple[Result, float]:
    """The result, and the least processor time in milliseconds: other load can only add to it."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(1000 * (time.process_time() - start))
    return result, min(times)


def drive(name: str, arguments: list[int], floats: np.ndarray) -> tuple[np.ndarray, float]:
    """Runs tests/bench/NAME.c (see driver.h), and gives its results and its milliseconds."""
    command = [BUILD / "tests" / "bench" / f"bench_{name}", *map(str, arguments)]
    given = floats.astype(np.float32).tobytes()
    printed = subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout
    values = np.frombuffer(printed, np.float32)
    return values[:-1], float(values[-1])


def report(work: str, peer: str, *, ms: float, peer_ms: float, answers: str, as_good: bool) -> None:
    """One row of the table. `answers` gives the figures from which `as_good` follows."""
    row = {"work": work, "peer": peer, "ms": ms, "peerMs": peer_ms, "answers": answers}
    print(json.dumps(row | {"asGood": bool(as_good)}), flush=True)


def skip(reason: str) -> None:
    print(f"skipped: {reason}", file=sys.stderr)
