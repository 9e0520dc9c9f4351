//! A user with an empty home folder and no display.

use std::path::PathBuf;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct User(TempDir);

pub(crate) struct Said {
    pub out: String,
    pub messages: String,
}

impl Said {
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.messages.contains(text), "{text:?} is not in: {}", self.messages);
        self
    }
}

/// A file under `tests/`.
pub(crate) fn sample(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", name].iter().collect()
}

impl User {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.file(name).parent().unwrap()).unwrap();
        std::fs::write(self.file(name), bytes).unwrap();
        self
    }

    /// Copies a file under `tests/` into the home folder.
    pub(crate) fn take(&self, from: &str, name: &str) -> &Self {
        self.write(name, std::fs::read(sample(from)).unwrap())
    }

    #[track_caller]
    pub(crate) fn run(&self, arguments: &str, code: i32) -> Said {
        self.pipe("", arguments, code)
    }

    #[track_caller]
    pub(crate) fn pipe(&self, input: impl Into<Vec<u8>>, arguments: &str, code: i32) -> Said {
        let mut command = Command::new(env!("CARGO_BIN_EXE_minesight"));
        command
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env("XDG_CONFIG_HOME", self.file(".config"));
        command.env("HOME", self.0.path()).current_dir(self.0.path());
        let output =
            command.args(arguments.split_whitespace()).write_stdin(input).output().unwrap();
        let [out, messages] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "{arguments}\n{out}\n{messages}");
        Said { out, messages }
    }
}
