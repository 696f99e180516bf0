"""Prints the path of scikit-image's public-domain portrait, as JSON."""

import json
from pathlib import Path

import skimage

print(json.dumps(str(Path(skimage.__file__).parent / "data" / "astronaut.png")))
