"""The face finder's two networks beside LiteRT, which runs the original files with XNNPACK."""

import sys
from pathlib import Path

from support.harness import BUILD, fastest, report

sys.path.append(str(Path(__file__).parents[1] / "references"))
import finder

REPEATS = 300
WORK = {"mesh": "Face mesh, one face", "detector": "Face detector, one view"}

for network, work in WORK.items():
    values = finder.network_input(network)
    peer = finder.open_litert(network)
    finder.run_litert(peer, values)
    difference = max(finder.compare_network(BUILD, network))
    report(
        work,
        "LiteRT",
        ms=finder.probe(BUILD, ["network", network, REPEATS], values)[0]["ms"],
        peer_ms=fastest(peer.invoke, REPEATS)[1],
        answers=f"differ by {difference:.0e} of the largest output",
        as_good=difference < 1e-4,
    )
