# Publishing does not wait for this workflow.
name: Test on other platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements/book.txt
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: python -m pip install -r requirements/book.txt
      - run: python -m pip install --no-deps --editable .
      - run: python -m pytest --nbval -n logical --maxprocesses 8
      - name: Build the site
        if: ${{ !cancelled() }}
        run: python -m lossbook build --live

  colab-versions:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: make test-colab
