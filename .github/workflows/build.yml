name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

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
        # Ubuntu's Chromium is a snap, and the live tests are written for Debian's games.
        include:
          - { name: linux-x86_64, runner: ubuntu-latest, container: "rust:1.95-bookworm" }
          - { name: windows-x86_64, runner: windows-latest, container: "" }
          - { name: macos-arm64, runner: macos-latest, container: "" }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: |
          rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
          rustup default 1.95.0
      - name: Lint and test, with real games
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Lint and test
        if: runner.os != 'Linux'
        run: |
          cargo clippy --locked --all-targets -- --deny warnings
          cargo test --release --locked
      # The image of the macOS runner grants both permissions.
      - name: Win a game on the desktop
        if: runner.os != 'Linux'
        run: cargo run --release --locked -- doctor
      - name: Install the archive and the .deb, and play
        if: runner.os == 'Linux'
        run: scripts/package-check
      - name: Build the release files
        run: scripts/package dist
      - uses: actions/upload-artifact@v4
        with:
          name: minesight-${{ matrix.name }}
          path: dist/*
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Publish the files with their checksums
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum --check ./*.sha256
          # This fails if the tag is not the version in Cargo.toml.
          ls "minesight-${GITHUB_REF_NAME#v}"-*.tar.gz
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./minesight*
