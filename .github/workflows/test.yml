# The tests hold every release's pinned hashes, so this also shows that all three systems give the same bits.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-latest, command: .ci/run }
          - { system: windows-latest, command: cargo test --locked }
          - { system: macos-latest, command: cargo test --locked }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - run: ${{ matrix.command }}
