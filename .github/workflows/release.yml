# Pushing a tag such as v0.1.0 builds the page, and a binary for each system, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest lasting image, since a binary needs a C library at least as new as the one it was built with.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v5
      - name: Install the pinned Rust
        run: |
          rustup toolchain install "$(cat .ci/rust-version)" --profile minimal --target "$TARGET"
          rustup default "$(cat .ci/rust-version)"
      - name: Build
        run: cargo build --release --locked --target "$TARGET"
      - name: Check that it gives the committed figures and charts
        run: |
          "target/$TARGET/release/oddsmith" check
      - name: Pack
        run: |
          mkdir -p "dist/oddsmith-$TARGET"
          cp -r README.md LICENSE-* docs analyses "dist/oddsmith-$TARGET/"
          cd dist
          if [ "$RUNNER_OS" = Windows ]; then
            cp "../target/$TARGET/release/oddsmith.exe" "oddsmith-$TARGET/"
            7z a "oddsmith-$TARGET.zip" "oddsmith-$TARGET"
          else
            cp "../target/$TARGET/release/oddsmith" "oddsmith-$TARGET/"
            tar -czf "oddsmith-$TARGET.tar.gz" "oddsmith-$TARGET"
          fi
          rm -r "oddsmith-$TARGET"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist/*

  page:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/web-tools
      - run: web/build
      - uses: actions/upload-artifact@v6
        with:
          name: page
          path: target/web/oddsmith.html
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [build, page]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum oddsmith.html oddsmith-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes --verify-tag oddsmith.html oddsmith-* SHA256SUMS
