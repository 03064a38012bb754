//! Gives the program its manifest on Windows.

fn main() {
    const MANIFEST: &str = "assets/windows.manifest";
    println!("cargo::rerun-if-changed={MANIFEST}");
    if std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|linker| linker == "msvc") {
        println!("cargo::rustc-link-arg-bins=/MANIFEST:EMBED");
        println!(
            "cargo::rustc-link-arg-bins=/MANIFESTINPUT:{}/{MANIFEST}",
            env!("CARGO_MANIFEST_DIR")
        );
    }
}
