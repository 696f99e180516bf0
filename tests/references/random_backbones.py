"""random_backbones.py FOLDER: the paper's five architectures with random weights, exported as
`npm run backbones` exports. It prints their files."""

import json
import sys
from pathlib import Path

import torch
import torchvision

sys.path.insert(0, str(Path(__file__).parents[2] / "tools" / "backbones"))
from export import export  # noqa: E402

torch.manual_seed(1)
files = []
for name in ["vgg16", "alexnet", "squeezenet1_1", "mobilenet_v2", "efficientnet_b0"]:
    network = torchvision.models.get_model(name)
    for layer in network.modules():
        if isinstance(layer, torch.nn.Conv2d | torch.nn.Linear):
            torch.nn.init.kaiming_uniform_(layer.weight)
        if isinstance(layer, torch.nn.BatchNorm2d):
            torch.nn.init.constant_(layer.weight, 0.3)  # at 1, EfficientNet's logits are chaotic
    # Unless it is normalised on images like ours, a deep network's signal fades or blows up.
    patches = torch.nn.functional.interpolate(2 * torch.randn(4, 3, 5, 5), 224, mode="bilinear")
    torch.optim.swa_utils.update_bn([patches], network)
    files.append(str(Path(sys.argv[1], f"{name}.onnx")))
    export(network, (3, 224, 224), Path(files[-1]))
print(json.dumps(files))
