name: Tools for the page
description: Installs the pinned Rust, with its WebAssembly target, and Node

runs:
  using: composite
  steps:
    - name: Install the pinned Rust
      shell: bash
      run: |
        rustup toolchain install "$(cat .ci/rust-version)" --profile minimal \
          --component clippy,rustfmt --target wasm32-unknown-unknown
        rustup default "$(cat .ci/rust-version)"
    - uses: actions/setup-node@v5
      with:
        node-version: 20
