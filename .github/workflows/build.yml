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
      # The macOS runner cannot be granted the two permissions.
      - name: Win a game on the desktop
        if: runner.os == 'Windows'
        run: cargo run --release --locked -- doctor
      - name: Build, with completions and manual pages
        run: |
          cargo install --locked --path . --root dist --no-track
          dist/bin/minesight man --out dist/share/man/man1
          mkdir dist/share/completions
          for shell in bash zsh fish powershell; do
            dist/bin/minesight completions "$shell" > "dist/share/completions/minesight.$shell"
          done
          cp README.md LICENSE-* dist
          tar -czf "minesight-${{ matrix.name }}.tar.gz" -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: minesight-${{ matrix.name }}
          path: minesight-*.tar.gz
