//! Completions and manual pages.

use crate::user::User;

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = User::new().run(&format!("completions {shell}"), 0).out;
        assert!(script.contains("calibrate") && script.contains("trust-flags"), "{shell}");
    }
    User::new().run("completions csh", 2).says("possible values");
}

#[test]
fn each_command_that_help_lists_has_a_manual_page() {
    let user = User::new();
    assert!(user.run("man", 0).out.contains(".TH minesight 1"));
    user.run("man --out pages", 0);
    let page =
        |name: &str| std::fs::read_to_string(user.file(&format!("pages/minesight-{name}.1")));
    assert!(page("solve").unwrap().contains(r"\-\-explain"));
    assert!(page("profiles-check").is_ok() && page("tune").is_err());
}
