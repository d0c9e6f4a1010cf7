//! The `recluster` command.

fn main() -> std::process::ExitCode {
    recluster::cli::main(recluster::Registry::default())
}
