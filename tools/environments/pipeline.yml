# The peer of whole analysis. This MediaPipe is the last that ships its models, and needs NumPy 1.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - mediapipe==0.10.21
      - numpy==1.26.4
      - onnxruntime==1.32.0
      - opencv-contrib-python==4.11.0.86
      - scipy==1.17.1
      - xgboost-cpu==3.0.0
