/// Bulk work is mostly small allocations, and a short command mostly page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    heeded::run_cli()
}
