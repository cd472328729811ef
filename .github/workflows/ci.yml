name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - name: Install the pinned Rust
        run: |
          rustup toolchain install "$(cat .ci/rust-version)" --profile minimal --component clippy,rustfmt
          rustup default "$(cat .ci/rust-version)"
      - run: bash .ci/run
