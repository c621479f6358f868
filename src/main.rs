fn main() -> std::process::ExitCode {
    heeded::run_cli()
}
