//! The `fluidbox` program.

fn main() -> std::process::ExitCode {
    fluidbox::main()
}
