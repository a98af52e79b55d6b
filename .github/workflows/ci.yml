name: Test and bundle

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs at least the glibc that it was built with, so this one is old.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      PYTHON: python
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Test, and check the wheel and the small bundle
        run: .ci/run
      - name: Build and check the full bundle
        if: ${{ !cancelled() }}
        run: scripts/bundle
      - uses: actions/upload-artifact@v4
        with:
          name: nextword-${{ runner.os }}
          path: |
            dist/*.tar.gz
            dist/*.zip
            dist/*.whl
          compression-level: 0
          if-no-files-found: error
