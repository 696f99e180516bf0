"""Gets backbones for the method cnn-pso-svm from Hugging Face. docs/backbones.md says more."""

import argparse
import hashlib
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from catalogue import PAPERS_FIVE, TIMM_WEIGHTS, Source, source_of
from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download(source: Source, workshop: Path) -> Path:
    url = hf_hub_url(source.repository, source.file)
    stated = get_hf_file_metadata(url).etag  # a large file's is its SHA-256
    path = Path(hf_hub_download(source.repository, source.file, local_dir=workshop))
    expected, found = source.sha256 or stated, sha256_of(path)
    if found != expected:
        raise ValueError(f"expected SHA-256 {expected}, got {found}")
    return path


def make(source: Source, workshop: Path) -> tuple[Path, dict[str, object]]:
    """The ONNX file, and what is known of its input."""
    path = download(source, workshop)
    if source.file != TIMM_WEIGHTS:
        return path, {}
    from export import export_timm  # PyTorch takes seconds to load

    hf_hub_download(source.repository, "config.json", local_dir=workshop)
    path = workshop / "exported.onnx"
    return path, export_timm(workshop, path)


def check_earlier(path: Path) -> None:
    """Models depend on a backbone's every byte, so a file that is there is never replaced."""
    description = path.with_suffix(".json")
    said = json.loads(description.read_bytes()) if description.exists() else {}
    if said.get("sha256") != sha256_of(path):
        raise ValueError(f"{path} is damaged, or came from elsewhere; move it away, and try again")


def get(source: Source, folder: Path) -> Path:
    path = folder / f"{source.name}.onnx"
    if path.exists():
        check_earlier(path)
        return path
    folder.mkdir(parents=True, exist_ok=True)
    # On the same disk, so that each file appears whole; and the network last, as it is looked for.
    with TemporaryDirectory(prefix=".getting-", dir=folder) as workshop:
        made, wants = make(source, Path(workshop))
        origin = {"source": f"{source.repository}/{source.file}", "sha256": sha256_of(made)}
        description = Path(workshop, "description.json")
        description.write_text(json.dumps(wants | origin) + "\n")
        description.replace(path.with_suffix(".json"))
        made.replace(path)
    return path


def parse_arguments() -> argparse.Namespace:
    five = ", ".join(source.name for source in PAPERS_FIVE)
    names = f"one of the paper's ({five}), a network of timm, or OWNER/REPOSITORY/FILE.onnx"
    parser = argparse.ArgumentParser(
        "microexpr", "npm run backbones -- [NAME ...] [-o FOLDER]", description=__doc__
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{names}; by default the five")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FOLDER",
        help="in place of the folder where the program looks",
    )
    arguments = parser.parse_args()
    try:
        listed = [source_of(name) for text in arguments.names for name in text.split(",")]
    except ValueError as error:
        parser.error(f'expected {names}, but got "{error}"')
    arguments.sources = listed or PAPERS_FIVE
    return arguments


def main() -> int:
    arguments = parse_arguments()
    missed = []
    for source in arguments.sources:
        try:
            print(get(source, arguments.output), flush=True)
        except Exception as error:  # the hub's client, timm and PyTorch each have their own kinds
            said = " ".join(str(error).split())
            print(f"microexpr: {source.name}, from {source.repository}: {said}", file=sys.stderr)
            missed.append(source.name)
    if missed:
        print(
            f"microexpr: could not get {', '.join(missed)}. Run this again, put the ONNX files "
            f"into {arguments.output} yourself, or train with the others.",
            file=sys.stderr,
        )
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
