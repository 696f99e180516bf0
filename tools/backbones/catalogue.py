"""Where backbones are on Hugging Face."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

TIMM_WEIGHTS = "model.safetensors"


@dataclass(frozen=True)
class Source:
    name: str
    repository: str
    file: str  # an ONNX file, or the weights of a network that timm builds
    sha256: str | None = None  # of that file; without it, the one that the hub states


# The first three are exported from timm. timm has neither of the others, which come from the ONNX
# Model Zoo. All five take RGB with ImageNet's normalisation, and give 1,000 logits.
PAPERS_FIVE = [
    Source(
        "vgg16",
        "timm/vgg16.tv_in1k",
        TIMM_WEIGHTS,
        "57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8",
    ),
    Source(
        "mobilenetv2",
        "timm/mobilenetv2_100.ra_in1k",
        TIMM_WEIGHTS,
        "55ea4fb3a96010b933710ebf44fc965b070d5cd054d3f35e44f2d1320b4a714e",
    ),
    Source(
        "efficientnet-b0",
        "timm/efficientnet_b0.ra_in1k",
        TIMM_WEIGHTS,
        "d569899762ea9b1384ee07f4af64805cf8caa1c55f9253ebb1080dc40e87a2cd",
    ),
    Source(
        "alexnet",
        "onnxmodelzoo/alexnet_Opset17",
        "alexnet_Opset17.onnx",
        "d1fef6de9abfd04669ff0c450eaf02609f544c47623e6b80346180737863f5ee",
    ),
    Source(
        "squeezenet",
        "onnxmodelzoo/squeezenet1.1-7",
        "squeezenet1.1-7.onnx",
        "1eeff551a67ae8d565ca33b572fc4b66e3ef357b0eb2863bb9ff47a918cc4088",
    ),
]


def source_of(text: str) -> Source:
    """Raises ValueError for text that names no backbone."""
    for source in PAPERS_FIVE:
        if text == source.name:
            return source
    parts = text.removeprefix("timm/").split("/")
    if len(parts) == 1:
        source = Source(parts[0], f"timm/{parts[0]}", TIMM_WEIGHTS)
    elif text.count("/") >= 2 and text.endswith(".onnx"):
        owner, repository, file = text.split("/", 2)
        # Many repositories call theirs model.onnx.
        stem = PurePosixPath(file).stem
        name = stem if stem == repository else f"{repository}-{stem}"
        source = Source(name, f"{owner}/{repository}", file)
    else:
        raise ValueError(text)
    if not re.fullmatch(r"[\w-][\w.-]{0,62}", source.name, re.ASCII):
        raise ValueError(text)
    return source
