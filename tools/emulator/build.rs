//! Compiles the C shim, and links the system's mGBA library.

fn main() {
    println!("cargo::rerun-if-changed=src/shim.c");
    if let Err(error) = cc::Build::new().file("src/shim.c").try_compile("shim") {
        let error = error.to_string().replace('\n', " ");
        println!(
            "cargo::error=this needs a C compiler and mGBA's library (Debian and Ubuntu: apt-get install libmgba-dev gcc)"
        );
        println!("cargo::error={error}");
    }
    println!("cargo::rustc-link-lib=mgba");
}
