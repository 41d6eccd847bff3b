# Run these through `./run`, which installs `just` if it is missing.

set positional-arguments

showcase := "snowball"

_list:
    @just --list --unsorted --list-heading '' --list-prefix './run '

# Build a ROM and open it in mGBA
play rom=showcase:
    @cargo gba play "$1"

# Check everything: format, clippy, host tests, ROM tests and cycle counts
test: _format _locks _library
    @# Compiling keeps only one core busy at times, and so do the longest tests.
    @scripts/together _build-console _build-host
    @DIMETRIC_ROMS_ARE_BUILT=1 scripts/together _test-most _test-installed _test-mashing bench
    cargo package --quiet --allow-dirty --no-verify --package dimetric --package dimetric-files --package dimetric-bake --package dimetric-kit --package dimetric-kit-bake

# Write every ROM, or the named ones, to target/roms/NAME.gba
roms *names:
    @cargo gba roms "$@"

# Print cycle counts beside plain agb's; `--record` writes them to docs/performance.md
bench *args: _library
    @just _tool bench "$@"

# Check the public API against the release's; `--record` makes today's the release's
api *args:
    @just _tool api "$@"

# Bake a cartridge of 60 maps, and visit each in mGBA; it takes about five minutes
whole-game: _library
    @just _tool whole-game

# Soak the engine's bodies, the games and the Tiled importer in many more random cases than `test` does
soak:
    WORLDS=1000 cargo test --workspace --tests crowd::
    MASHES=10 cargo test --workspace --tests story::after_random
    cargo test --workspace --tests snowball::view -- --ignored
    cargo test --workspace --tests tiled_towns:: -- --ignored

# Time the baker, on generated hills or on the named maps
bench-bake *maps:
    @cargo bench --quiet --profile dev --package dimetric-bake --bench bake -- "$@"

# Make the pictures in docs/images again, or the named sets, from mGBA and the host renderer
pictures *sets: _library
    @just _tool pictures "$@"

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
    @just _tool profile "$@"

# Check the format, and run clippy for the host and the console
lint: _format _locks _library _build-host _lint-console

# Give a parser to libFuzzer: lz77, records, dmap, csv, ffta or save
fuzz target seconds="60":
    @scripts/fuzz "$1" "$2"

# Format all code
fmt:
    cargo fmt --all
    cargo fmt --all --manifest-path tools/console/Cargo.toml

_library:
    @scripts/install-mgba library

_format:
    cargo fmt --all --check
    cargo fmt --all --check --manifest-path tools/console/Cargo.toml
    rustfmt --check --edition 2024 tools/cli/template/build.rs tools/cli/template/*/*.rs tools/cli/adventure/build.rs tools/cli/adventure/*/*.rs

# Before any build, which would quietly bring a stale lock file up to date.
_locks:
    cargo update --workspace --locked --quiet
    cargo update --workspace --locked --quiet --manifest-path tools/console/Cargo.toml

# Clippy compiles a baker of its own for Lantern's build script. After a build, that finds its maps in the
# cache, so it need not be optimised.
_lint-host:
    cargo clippy --workspace --all-targets --features dimetric-fuzz/entry --locked \
        --config profile.dev.package.dimetric.opt-level=0 --config profile.dev.package.dimetric-bake.opt-level=0 -- -D warnings

_lint-console:
    cargo gba clippy --workspace --locked -- -D warnings
    cargo gba clippy --workspace --features viewer/appended --locked -- -D warnings
    @# `cargo clippy` passes over the engine, which is not in the ROMs' workspace.
    RUSTC_WRAPPER=clippy-driver cargo gba rustc --package dimetric --locked -- -D warnings

_build-console: && _lint-console
    cargo gba roms --checks

_build-host: && _lint-host
    cargo test --workspace --locked --no-run

_test-most:
    cargo test --workspace --locked --no-fail-fast -- --skip installed:: --skip mashing::

_test-installed:
    cargo test --workspace --locked --tests installed::

_test-mashing: && api
    cargo test --workspace --locked --tests mashing::

# Here and in the tests, naming one target would have Cargo compile the baker again, with other settings.
# One small test is built too, so that the features are those of the tests.
_tool name *args:
    @cargo build --quiet --workspace --lib --bins --test leaks
    @program="${CARGO_TARGET_DIR:-target}/debug/$1"; shift; "$program" "$@"
