"""What a benchmark in Python needs: to time a peer, to run our side, and to report a row."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

Result = TypeVar("Result")

BUILD = Path(os.environ["MICROEXPR_BUILD"])
DATA = Path(os.environ["MICROEXPR_DATA"])


# The most memory that each side has held since the last row.
peaks_mb = {"mb": 0.0, "peerMb": 0.0}


@dataclass
class Cost:
    printed: bytes
    ms: float  # processor time, children's included
    wall_ms: float
    mb: float  # of the largest process


def measure(command: list, given: bytes = b"") -> Cost:
    """Runs a whole program, which must succeed."""
    with tempfile.NamedTemporaryFile() as file:
        wrapped = [BUILD / "tests" / "bench" / "bench_measure", file.name, *map(str, command)]
        printed = subprocess.run(wrapped, input=given, stdout=subprocess.PIPE, check=True).stdout
        cost = json.load(file)
    return Cost(printed, cost["ms"], cost["wallMs"], cost["mb"])


def fastest(work: Callable[[], Result], repeats: int) -> tuple[Result, float]:
    """The result, and the least processor time in milliseconds: other load can only add to it."""
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(1000 * (time.process_time() - start))
    peak_kib = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    peaks_mb["peerMb"] = max(peaks_mb["peerMb"], int(peak_kib) * 1024 / 1e6)
    return result, min(times)


def run_driver(program: str, arguments: list, floats: np.ndarray, side: str):
    command = [BUILD / "tests" / "bench" / program, *arguments]
    cost = measure(command, floats.astype(np.float32).tobytes())
    peaks_mb[side] = max(peaks_mb[side], cost.mb)
    values = np.frombuffer(cost.printed, np.float32)
    return values[:-1], float(values[-1])


def drive(name: str, arguments: list, floats: np.ndarray) -> tuple[np.ndarray, float]:
    """Runs tests/bench/NAME.c (see driver.h), and gives its results and its milliseconds."""
    return run_driver(f"bench_{name}", arguments, floats, "mb")


def drive_peer(name: str, arguments: list, floats: np.ndarray) -> tuple[np.ndarray, float]:
    """The same for tests/bench/peers/NAME.c."""
    return run_driver(f"peer_{name}", arguments, floats, "peerMb")


def report(
    work: str,
    peer: str,
    *,
    ms: float,
    peer_ms: float,
    answers: str,
    as_good: bool,
    goal: float | None = None,
    mb: float | None = None,
    peer_mb: float | None = None,
) -> None:
    """One row; see `Row` in row.ts. Memory is what `drive` and `fastest` saw, unless given."""
    row = {"work": work, "peer": peer, "ms": ms, "peerMs": peer_ms, "goal": goal}
    row |= {"mb": mb or peaks_mb["mb"], "peerMb": peer_mb or peaks_mb["peerMb"]}
    print(json.dumps(row | {"answers": answers, "asGood": bool(as_good)}), flush=True)
    peaks_mb.update(mb=0, peerMb=0)


def skip(reason: str) -> None:
    print(f"skipped: {reason}", file=sys.stderr)
