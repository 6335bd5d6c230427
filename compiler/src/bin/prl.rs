//! The command `prl`.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    smallpearl::driver::with_large_stack(smallpearl::cli::prl::main)
}
