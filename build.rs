//! Sets `cfg(gba)` when the engine is built for the console, and `cfg(heap)` when there is an
//! operating system to allocate from.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(gba, heap)");
    let is = |name, value: &str| std::env::var(name).is_ok_and(|found| found == value);
    if is("CARGO_CFG_TARGET_ARCH", "arm") && is("CARGO_CFG_TARGET_OS", "none") {
        println!("cargo::rustc-cfg=gba");
    }
    if !is("CARGO_CFG_TARGET_OS", "none") {
        println!("cargo::rustc-cfg=heap");
    }
}
