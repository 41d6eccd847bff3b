//! The program. Cargo also builds it for this computer when it runs tests, and there it is empty.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
mod console;

#[cfg(not(target_os = "none"))]
fn main() {
    eprintln!("This game is for the Game Boy Advance: play it with `dimetric run`.");
    std::process::exit(1);
}
