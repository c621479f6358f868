//! Who makes a commit. With no identity in git's config, heeded signs for itself.

use gix::actor::Signature;
use jiff::Timestamp;

use super::Store;
use crate::clock;

impl Store {
    /// The person's name in git, for the `by` of their decisions.
    pub fn user(&self) -> String {
        let login = || ["USER", "USERNAME"].iter().find_map(|name| std::env::var(name).ok());
        let name = self.identity("author", "name").or_else(login);
        name.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| "user".to_owned())
    }

    /// The person's address in git.
    pub fn email(&self) -> Option<String> {
        self.configured("user", "email").filter(|email| !email.trim().is_empty())
    }

    fn configured(&self, section: &str, field: &str) -> Option<String> {
        Some(self.repo.config_snapshot().string(format!("{section}.{field}").as_str())?.to_string())
    }

    /// The author and the committer.
    pub(super) fn signatures(&self, now: Timestamp) -> (Signature, Signature) {
        let offset = clock::zone().to_offset(now).seconds();
        let sign = |role| Signature {
            name: self.identity(role, "name").as_deref().unwrap_or("heeded").into(),
            email: self.identity(role, "email").as_deref().unwrap_or("heeded@localhost").into(),
            time: gix::date::Time::new(now.as_second(), offset - offset % 60),
        };
        (sign("author"), sign("committer"))
    }

    /// In git's order of precedence. gix would also list every time zone to date the answer.
    fn identity(&self, role: &str, field: &str) -> Option<String> {
        let set = |section| self.configured(section, field);
        let value = std::env::var(format!("GIT_{role}_{field}").to_uppercase()).ok();
        let value = value.or_else(|| set(role).or_else(|| set("user")))?;
        Some(value.replace(['<', '>', '\n'], "").trim().to_owned())
            .filter(|value| !value.is_empty())
    }
}
