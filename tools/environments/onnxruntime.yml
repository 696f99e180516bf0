# Runs the backbones of the method cnn-pso-svm. The program loads it only when they are needed.
channels: [conda-forge, nodefaults]
dependencies:
  - onnxruntime-cpp=1.24.2=*cpu*
