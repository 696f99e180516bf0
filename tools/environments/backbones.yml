# Gets backbones from Hugging Face, and exports those of timm to ONNX. A change of timm or PyTorch
# may change the exported bytes, whose hashes users' models record: `npm test -- backbones` tells.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - huggingface_hub=1.32.0
  - numpy=2.4.6
  - pytorch-cpu=2.13.0
  - timm=1.0.27
  - torchvision=0.28.0
  - pip
  - pip:
      - onnx==1.24.0
