//! Keys as profiles name them: `F2`, `Return`, `n`, `Ctrl+N`.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Control,
    Shift,
    Alt,
    Meta,
    Return,
    Escape,
    Tab,
    Space,
    /// F1 to F12.
    Function(u8),
    /// A letter in lower case, or a digit.
    Character(char),
}

/// Keys that go down in order and come up in reverse: modifiers, then one other key.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct KeyStroke(pub Vec<Key>);

fn modifier(name: &str) -> Option<Key> {
    Some(match name {
        "ctrl" | "control" => Key::Control,
        "shift" => Key::Shift,
        "alt" => Key::Alt,
        "cmd" | "meta" | "super" => Key::Meta,
        _ => return None,
    })
}

fn plain_key(name: &str) -> Option<Key> {
    Some(match (name, name.as_bytes()) {
        ("return" | "enter", _) => Key::Return,
        ("escape" | "esc", _) => Key::Escape,
        ("tab", _) => Key::Tab,
        ("space", _) => Key::Space,
        (_, &[only]) if only.is_ascii_alphanumeric() => Key::Character(only.into()),
        _ => Key::Function(name.strip_prefix('f')?.parse().ok().filter(|n| (1..=12).contains(n))?),
    })
}

impl TryFrom<String> for KeyStroke {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let lower = text.to_lowercase();
        let mut names = lower.split('+').map(str::trim);
        let last = names.next_back().and_then(plain_key);
        names.map(modifier).chain([last]).collect::<Option<_>>().map(Self).ok_or_else(|| {
            format!(
                "{text:?} is not a key: use a letter, a digit, F1 to F12, Return, Escape, Tab or \
                 Space, after any of Ctrl+, Shift+, Alt+ and Cmd+"
            )
        })
    }
}

impl KeyStroke {
    /// What reloads a browser's page on this system.
    pub(crate) fn reload() -> Self {
        Self::named(if cfg!(target_os = "macos") { "Cmd+R" } else { "F5" })
    }

    /// Whether a browser passes this to its page, and does nothing with it that lasts.
    pub(crate) fn is_left_to_page(&self) -> bool {
        let keys =
            self.0.strip_prefix(&[Key::Shift]).filter(|rest| matches!(rest, [Key::Character(_)]));
        matches!(
            keys.unwrap_or(&self.0),
            [Key::Character(_) | Key::Function(2 | 4) | Key::Space | Key::Return | Key::Escape]
        )
    }

    /// For names in the code.
    pub(crate) fn named(name: &str) -> Self {
        Self::try_from(name.to_owned()).expect("the name is that of a key")
    }
}

impl std::fmt::Display for KeyStroke {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let name = |key: &Key| match *key {
            Key::Control => "Ctrl".into(),
            Key::Meta => "Cmd".into(),
            Key::Function(number) => format!("F{number}"),
            Key::Character(letter) if self.0.len() > 1 => letter.to_uppercase().collect(),
            Key::Character(letter) => letter.into(),
            named => format!("{named:?}"),
        };
        out.write_str(&self.0.iter().map(name).collect::<Vec<String>>().join("+"))
    }
}
