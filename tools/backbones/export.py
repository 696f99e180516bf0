"""Networks of timm as ONNX files. The same weights always give the same bytes."""

import warnings
from pathlib import Path

import timm
import torch

OPSET = 17


def export(network: torch.nn.Module, input_size: tuple[int, ...], path: Path) -> None:
    # Folding would do arithmetic on the weights, which processors round differently. The newer
    # exporter writes the paths of this machine into the file.
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            network.eval(),
            (torch.zeros(1, *input_size),),
            str(path),
            input_names=["image"],
            output_names=["features"],
            opset_version=OPSET,
            do_constant_folding=False,
            dynamo=False,
        )


def export_timm(folder: Path, path: Path) -> dict[str, object]:
    """`folder` has config.json and the weights. Returns what the network wants for an input."""
    network = timm.create_model(f"local-dir:{folder}", pretrained=True, exportable=True)
    wants = network.pretrained_cfg
    export(network, wants["input_size"], path)
    return {"channels": "rgb", "mean": wants["mean"], "std": wants["std"]}
