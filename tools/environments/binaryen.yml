# Emscripten's package pins Binaryen 117, which cannot link its optimised builds.
channels: [conda-forge, nodefaults]
dependencies:
  - binaryen=121
