//! The native `siphon` command. The one in the npm package is the same code, as WebAssembly under Node.

fn main() {
    #[cfg(not(target_arch = "wasm32"))]
    {
        let arguments: Vec<String> = std::env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned()).collect();
        std::process::exit(siphon::cli::native::main(&arguments));
    }
}
