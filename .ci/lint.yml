# What .ci/lint installs into .env-lint.
name: triptych-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-format=22
  - clang-tools=22
  - shellcheck
