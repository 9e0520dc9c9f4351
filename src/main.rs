//! The `minesight` command.

fn main() -> std::process::ExitCode {
    minesight::run_command_line()
}
