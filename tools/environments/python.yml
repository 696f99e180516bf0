# The references that tests compare with, and the peers of the benchmarks.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - numpy=2.4.6
  - pytorch-cpu=2.13.0 # PyPI's build for Linux brings gigabytes of CUDA
  - pip
  - pip:
      - ai-edge-litert==2.5.1
      - gguf==0.19.0
      - onnx==1.24.0
      - onnxruntime==1.32.0
      - opencv-contrib-python-headless==5.1.0.95
      - scikit-image==0.26.0
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - xgboost-cpu==3.0.0
