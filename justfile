# Run these through `./run`, which installs `just` if it is missing.

set positional-arguments

showcase := "snowball"

[private]
list:
    @just --list --unsorted --list-heading '' --list-prefix './run '

# Build a ROM and open it in mGBA
play rom=showcase:
    @cargo gba play "$1"

# Check everything: format, clippy, host tests, ROM tests and cycle counts
test: lint _library
    cargo gba roms --checks
    cargo test --workspace --locked --no-fail-fast
    cargo run --quiet --package dimetric-emulator --bin bench
    cargo package --quiet --allow-dirty --no-verify --package dimetric --package dimetric-bake

# Write every ROM, or the named ones, to target/roms/NAME.gba
roms *names:
    @cargo gba roms "$@"

# Print cycle counts beside plain agb's; `--record` writes them to docs/performance.md
bench *args: _library
    @cargo run --quiet --package dimetric-emulator --bin bench -- "$@"

# Make the pictures in docs/images again, from mGBA and the host renderer
pictures: _library
    @cargo run --quiet --package dimetric-emulator --bin pictures

# Write a release archive of the tool and the ROMs to target/dist/
dist:
    #!/bin/sh
    set -eu
    cargo build --release --locked --package dimetric-cli --target-dir target
    roms=$(cargo gba roms)
    IFS='
    '
    scripts/dist target/release/dimetric target/dist $roms

# Show where a ROM spends its cycles; `./run profile --help` lists the steps
profile *args: _library
    @cargo run --quiet --package dimetric-emulator --bin profile -- "$@"

# Check the format, and run clippy for the host and the console
lint: _library
    cargo fmt --all --check
    cargo fmt --all --check --manifest-path roms/Cargo.toml
    rustfmt --check --edition 2024 tools/cli/template/build.rs tools/cli/template/src/*.rs
    cargo clippy --workspace --all-targets --locked -- -D warnings
    cargo gba clippy --workspace --locked -- -D warnings
    cargo gba clippy --manifest-path ../Cargo.toml --package dimetric --locked -- -D warnings

# Format all code
fmt:
    cargo fmt --all
    cargo fmt --all --manifest-path roms/Cargo.toml

_library:
    @scripts/install-mgba library
