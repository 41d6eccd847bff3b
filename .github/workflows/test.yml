name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/dimetric
            ~/.cargo/registry
            target
          key: ${{ runner.os }}-${{ hashFiles('run', 'Cargo.toml', 'Cargo.lock', 'tools/console/Cargo.lock') }}
      - run: ./run test
