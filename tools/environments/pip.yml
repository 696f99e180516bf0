# Fetches XGBoost's source. To download it pip builds its wheel, which a ready library makes quick.
channels: [conda-forge, nodefaults]
dependencies:
  - libxgboost=3.0.0=cpu*
  - pip
  - python=3.11
