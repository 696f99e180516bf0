channels: [conda-forge, nodefaults]
dependencies:
  - ccache=4.14
  - cmake=4.4.4
  - emscripten=4.0.9
  - ninja=1.13.2
