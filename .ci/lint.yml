# What .ci/lint installs into .env-lint.
name: triptych-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-22=22  # For the headers that clang-tidy needs.
  - clang-format=22
  - clang-tools=22
  - shellcheck
  - python=3.12
  - ruff
  - mypy
  - numpy=2
