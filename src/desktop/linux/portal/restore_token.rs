//! The token with which the desktop remembers the user's consent from one run to the next.

use std::io::Write;
use std::path::{Path, PathBuf};

/// A token serves once, and each share gives the next.
pub(super) struct TokenFile(Option<PathBuf>);

impl TokenFile {
    /// The file for one `kind` of share. There is none unless the desktop `can_remember`.
    pub(super) fn named(kind: &str, can_remember: bool) -> Self {
        let folders = directories::BaseDirs::new().filter(|_| can_remember);
        let folder = folders.as_ref().and_then(directories::BaseDirs::state_dir);
        Self(folder.map(|folder| folder.join("minesight").join(format!("{kind}-token"))))
    }

    pub(super) fn is_kept(&self) -> bool {
        self.0.is_some()
    }

    /// Lets `prepare` set a session up with the stored token, or without if the portal rejects it.
    /// Also returns what to tell the user, which is `question` unless the token was taken.
    pub(super) fn offer<T, E>(
        &self,
        question: &str,
        prepare: impl Fn(Option<&str>) -> Result<T, E>,
    ) -> Result<(T, String), E> {
        if let Some(path) = &self.0
            && let Ok(token) = std::fs::read_to_string(path)
        {
            // A token that stays behind is only offered in vain once more.
            let _ = std::fs::remove_file(path);
            let token = token.trim();
            // The bus drops a connection that sends a string with a zero in it.
            if token.bytes().all(|byte| byte.is_ascii_graphic())
                && let Ok(prepared) = prepare(Some(token))
            {
                let path = path.display();
                let remembered = format!(
                    "sharing as last time, unless the desktop asks again; to choose anew, delete {path}"
                );
                return Ok((prepared, remembered));
            }
        }
        Ok((prepare(None)?, question.to_owned()))
    }

    /// A failure only means that the user is asked again next time.
    pub(super) fn keep(&self, token: Option<&str>) {
        if let Some((path, token)) = self.0.as_deref().zip(token)
            && let Err(cause) = write_privately(path, token)
        {
            tracing::debug!("the portal's token was not saved in {}: {cause}", path.display());
        }
    }
}

/// A temporary file is for its owner alone, as a key to the screen must be.
fn write_privately(path: &Path, text: &str) -> std::io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_token_is_private_and_serves_once() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/token");
        let file = TokenFile(Some(path.clone()));
        let offered =
            || file.offer("asked", |token| Ok::<_, ()>(token.map(str::to_owned))).unwrap();
        file.keep(Some("abc"));
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        let (token, message) = offered();
        assert_eq!(token.as_deref(), Some("abc"));
        assert!(message.ends_with(&format!("delete {}", path.display())), "{message}");
        assert_eq!(offered(), (None, "asked".into()));
        file.keep(Some("a\0c"));
        assert_eq!(offered(), (None, "asked".into()));
    }

    #[test]
    fn the_user_is_asked_if_the_portal_rejects_the_token() {
        let folder = tempfile::tempdir().unwrap();
        let file = TokenFile(Some(folder.path().join("token")));
        file.keep(Some("stale"));
        let outcome = file.offer("asked", |token| if token.is_some() { Err(()) } else { Ok(7) });
        assert_eq!(outcome, Ok((7, "asked".into())));
    }
}
