//! Finds the pinned compiler and the source of `core`, installing them if it can, and runs cargo.
//!
//! The console has no prebuilt `core`, and agb uses unstable features. A pinned stable compiler
//! with `RUSTC_BOOTSTRAP=1` gives both, and cannot break from one day to the next as nightly does.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Message, MetadataCommand};

use crate::{cache_folder, lock_folder};

/// The compiler that builds every ROM.
pub const RUST_VERSION: &str = env!("CARGO_PKG_RUST_VERSION");

pub(crate) const TARGET: &str = "thumbv4t-none-eabi";
const RUSTFLAGS: [&str; 2] = ["-Clink-arg=-Tgba.ld", "-Ctarget-cpu=arm7tdmi"];
const LIBRARY_SOURCE: &str = "lib/rustlib/src/rust/library";

/// An executable that cargo built.
#[derive(Clone, Debug)]
pub struct Program {
    /// The name of its `bin` target.
    pub name: String,
    /// Its executable, which for the console is an ELF file.
    pub elf: PathBuf,
    /// The `Cargo.toml` of its package.
    pub manifest: PathBuf,
    /// Where its package's build script wrote, if it has one.
    pub out_folder: Option<PathBuf>,
}

/// A compiler that is ready to build one project for the console.
#[derive(Debug)]
pub struct Toolchain {
    project: PathBuf,
    /// The project's default compiler is another version, so rustup has to choose.
    through_rustup: bool,
    /// Where the source of `core` is, if not beside the compiler.
    library_source: Option<PathBuf>,
    /// For the compiler and for build scripts.
    variables: Vec<(OsString, OsString)>,
}

impl Toolchain {
    /// Prepares to build in the folder `project`. What it installs, it announces on stderr.
    pub fn find(project: &Path) -> Result<Self> {
        let mut toolchain = Self {
            project: project.to_owned(),
            through_rustup: false,
            library_source: None,
            variables: Vec::new(),
        };
        toolchain.choose_compiler()?;
        toolchain.library_source = toolchain.find_library_source()?;
        Ok(toolchain)
    }

    /// Sets an environment variable for all that it runs.
    pub fn set_variable(&mut self, name: &str, value: impl Into<OsString>) {
        self.variables.push((name.into(), value.into()));
    }

    /// `cargo SUBCOMMAND --release` for the console, ready for more arguments.
    pub fn cargo(&self, subcommand: &str) -> Command {
        let mut cargo = self.tool("cargo");
        cargo
            .args([subcommand, "--release", "--target", TARGET])
            .arg("-Zbuild-std=core,alloc")
            .arg("-Zbuild-std-features=compiler-builtins-mem")
            .env("RUSTC_BOOTSTRAP", "1")
            // This form outranks RUSTFLAGS and config files, which are meant for the host.
            .env("CARGO_ENCODED_RUSTFLAGS", RUSTFLAGS.join("\x1f"));
        if let Some(source) = &self.library_source {
            // Internal to cargo, and safe to rely on because its version is pinned.
            cargo.env("__CARGO_TESTS_ONLY_SRC_ROOT", source);
        }
        cargo
    }

    /// `cargo SUBCOMMAND` for this computer, with the pinned compiler.
    pub fn host_cargo(&self, subcommand: &str) -> Command {
        let mut cargo = self.tool("cargo");
        cargo.arg(subcommand);
        cargo
    }

    /// Runs `cargo build` with `arguments`. The compiler's messages go to stderr.
    pub fn build(
        &self,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<Vec<Program>> {
        let mut cargo = self.cargo("build");
        let output = cargo
            .args(arguments)
            .arg("--message-format=json-render-diagnostics")
            .stderr(Stdio::inherit())
            .output()
            .context("cannot run cargo")?;
        ensure!(
            output.status.success(),
            "the build in {} failed; cargo's messages are above",
            self.project.display()
        );
        let (mut programs, mut out_folders) = (Vec::new(), HashMap::new());
        // A package's build script has always run before its programs are built.
        for message in Message::parse_stream(&output.stdout[..]) {
            match message? {
                Message::BuildScriptExecuted(script) => {
                    out_folders.insert(script.package_id, PathBuf::from(script.out_dir));
                }
                Message::CompilerArtifact(built) => {
                    programs.extend(built.executable.map(|elf| Program {
                        name: built.target.name,
                        elf: elf.into(),
                        manifest: built.manifest_path.into(),
                        out_folder: out_folders.get(&built.package_id).cloned(),
                    }));
                }
                _ => {}
            }
        }
        programs.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(programs)
    }

    /// The package and name of each `bin` in the project's workspace.
    pub(crate) fn programs(&self) -> Result<Vec<(String, String)>> {
        let mut cargo = self.tool("cargo");
        cargo.args(["metadata", "--no-deps", "--format-version=1"]);
        let text = output_of(cargo.stderr(Stdio::inherit())).context("cargo metadata failed")?;
        let mut programs = Vec::new();
        for package in MetadataCommand::parse(text)?.packages {
            let bins = package.targets.into_iter().filter(|target| target.is_bin());
            programs.extend(bins.map(|bin| (package.name.to_string(), bin.name)));
        }
        Ok(programs)
    }

    fn tool(&self, name: &str) -> Command {
        let mut command = Command::new(if self.through_rustup { "rustup" } else { name });
        if self.through_rustup {
            command.args(["run", RUST_VERSION, name]);
        }
        command
            .current_dir(&self.project)
            .envs(self.variables.iter().cloned());
        command
    }

    fn compiler_version(&self) -> Option<String> {
        let banner = output_of(self.tool("rustc").arg("--version"))?;
        banner.split(' ').nth(1).map(str::to_owned)
    }

    fn choose_compiler(&mut self) -> Result<()> {
        let found = self.compiler_version();
        if found.as_deref() == Some(RUST_VERSION) {
            return Ok(());
        }
        if !is_installed("rustup") {
            let found = found.map_or("no rustc".into(), |version| format!("Rust {version}"));
            bail!(
                "building a ROM needs Rust {RUST_VERSION}, but there is {found} on PATH, and no \
                 rustup to install it.\nInstall rustup, then try again."
            );
        }
        self.through_rustup = true;
        if self.compiler_version().is_some() {
            return Ok(());
        }
        let arguments = format!(
            "toolchain install {RUST_VERSION} --profile minimal --no-self-update -c rust-src -c clippy"
        );
        eprintln!("Installing the compiler for the console: rustup {arguments}");
        ensure!(
            succeeds(Command::new("rustup").args(arguments.split(' '))),
            "building a ROM needs Rust {RUST_VERSION}, and rustup could not install it"
        );
        Ok(())
    }

    fn find_library_source(&self) -> Result<Option<PathBuf>> {
        let has_source = |root: &Path| root.join(LIBRARY_SOURCE).join("Cargo.toml").is_file();
        let sysroot = output_of(self.tool("rustc").args(["--print", "sysroot"]))
            .map(PathBuf::from)
            .context("cannot run rustc")?;
        if has_source(&sysroot) {
            return Ok(None);
        }
        let cache = cache_folder()?;
        let cached = cache.join(format!("rust-src-{RUST_VERSION}"));
        let _lock = lock_folder(&cache)?;
        if !has_source(&cached) {
            if self.add_source_with_rustup() && has_source(&sysroot) {
                return Ok(None);
            }
            fetch_source_with_micromamba(&cached)?;
        }
        Ok(Some(cached.join(LIBRARY_SOURCE)))
    }

    fn add_source_with_rustup(&self) -> bool {
        if !is_installed("rustup") {
            return false;
        }
        eprintln!("Installing the source of Rust's core library: rustup component add rust-src");
        let mut rustup = Command::new("rustup");
        rustup.args(["component", "add", "rust-src"]);
        if self.through_rustup {
            rustup.args(["--toolchain", RUST_VERSION]);
        }
        // A failure is not the end, so its long report would only mislead.
        let added = output_of(rustup.current_dir(&self.project)).is_some();
        if !added {
            eprintln!("rustup could not install rust-src");
        }
        added
    }
}

fn fetch_source_with_micromamba(destination: &Path) -> Result<()> {
    let missing = format!(
        "building a ROM needs rust-src, the source of Rust's core library.\nRun `rustup component \
         add rust-src --toolchain {RUST_VERSION}`, or install micromamba and try again."
    );
    ensure!(is_installed("micromamba"), missing);
    eprintln!(
        "Installing rust-src from conda-forge into {}",
        destination.display()
    );
    // An interrupted download must not pass for a whole one.
    let partial = destination.with_added_extension("partial");
    for stale in [&partial, destination] {
        let _ = fs::remove_dir_all(stale);
    }
    let mut micromamba = Command::new("micromamba");
    micromamba
        .args(["create", "--yes", "--quiet", "--no-deps"])
        .args(["--override-channels", "--channel", "conda-forge"])
        .arg("--prefix")
        .arg(&partial)
        .arg(format!("rust-src={RUST_VERSION}"));
    ensure!(succeeds(&mut micromamba), missing);
    fs::rename(&partial, destination)
        .with_context(|| format!("cannot write {}", destination.display()))
}

fn output_of(command: &mut Command) -> Option<String> {
    let output = command.output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    output.status.success().then(|| text.trim().to_owned())
}

fn is_installed(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok()
}

fn succeeds(command: &mut Command) -> bool {
    let status = command.stdout(std::io::stderr()).status();
    status.is_ok_and(|status| status.success())
}
