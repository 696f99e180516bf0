# Builds the native program and its tests. tools/environments/ has what the other jobs need.
name: microexpr
channels: [conda-forge, nodefaults]
dependencies:
  - c-compiler=2.0.0
  - ccache=4.14
  - cmake=4.4.4
  - cmocka=2.0.1
  - ffmpeg=9.0.2=lgpl*
  - jansson=2.15.0
  - libsvm=337
  - libxgboost=3.0.0=cpu*
  - libxml2-devel=2.15.4
  - libzip=1.12.1
  - ninja=1.13.2
  - pkg-config=0.29.2
