//! `cargo gba`: builds, checks and plays this repository's ROMs.

use std::process::{Command, ExitCode};

use anyhow::{Result, bail, ensure};
use dimetric_toolchain::{Checkout, Player, has_display};

const USAGE: &str = "usage:
  cargo gba roms [NAME...]    write ROMs to target/roms/
  cargo gba roms --checks     write every ROM, and the test ROMs to target/checks/
  cargo gba maps              only bake their maps, into the cache in target/gba/
  cargo gba play NAME         build a ROM and open it in mGBA
  cargo gba COMMAND [ARG...]  run cargo's check, clippy, build, rustc or doc for the console";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    if let Err(error) = run(&arguments) {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(arguments: &[&str]) -> Result<()> {
    match *arguments {
        ["roms", ref names @ ..] => {
            let checkout = Checkout::open()?;
            let roms = match names {
                [] => checkout.build_playable(),
                ["--checks"] => checkout.build(&[], &[]),
                names => checkout.build(names, &[]),
            };
            for rom in roms? {
                println!("{}", rom.image.display());
            }
        }
        ["maps"] => run(&["check", "--workspace"])?,
        ["play", name] => {
            for rom in Checkout::open()?.build(&[name], &[])? {
                println!("{}", rom.image.display());
                if has_display() {
                    installed_player()?.play(&rom.image)?;
                } else {
                    eprintln!("There is no display here: open that file in any GBA emulator.");
                }
            }
        }
        [
            command @ ("check" | "clippy" | "build" | "rustc" | "doc"),
            ref rest @ ..,
        ] => {
            let status = Checkout::open()?.cargo(command).args(rest).status()?;
            ensure!(status.success(), "cargo {command} failed");
        }
        _ => bail!(USAGE),
    }
    Ok(())
}

fn installed_player() -> Result<Player> {
    Player::find().or_else(|_| {
        let script = Checkout::root().join("scripts/install-mgba");
        Command::new("sh").arg(script).arg("player").status()?;
        Player::find()
    })
}
