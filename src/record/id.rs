//! Ids are derived from content when a record is made, and are opaque from then on.

use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde::{Deserialize, Serialize};
use sha1::{Digest, Sha1};

/// The first 16 hex digits of the SHA-1 of `parts` joined with `|`.
pub fn digest(parts: &[&str]) -> String {
    let mut hasher = Sha1::new();
    for (n, part) in parts.iter().enumerate() {
        if n > 0 {
            hasher.update(b"|");
        }
        hasher.update(part.as_bytes());
    }
    let hash = hasher.finalize();
    let head = (hash.iter().take(8)).fold(0, |head, &byte| head << 8 | u64::from(byte));
    format!("{head:016x}")
}

/// Stands for an id in a set that may hold every one, in an eighth of the memory. It is never stored.
pub fn hashed(id: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(id)
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = &'static str;

            fn try_from(id: String) -> Result<Self, Self::Error> {
                if id.trim().is_empty() || id.contains(char::is_control) {
                    return Err("an id cannot be blank or hold a control character");
                }
                Ok(Self(id))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

id!(PromptId);
id!(ItemId);
id!(JudgementId);
id!(
    /// The id of any other record, or of a record of any kind.
    RecordId
);

impl PromptId {
    /// `identity` is what the source itself calls the message, so every machine gets the same id.
    pub fn new(prefix: &str, identity: &[&str]) -> Self {
        Self(format!("{prefix}-{}", digest(identity)))
    }
}

impl ItemId {
    pub fn new(prompt: &PromptId, index: usize, body: &str) -> Self {
        let hash = digest(&[prompt.as_str(), &index.to_string(), body]);
        Self(format!("it-{hash}"))
    }
}

impl JudgementId {
    pub fn new(content: &[&str]) -> Self {
        Self(format!("jd-{}", digest(content)))
    }
}

impl RecordId {
    pub fn new(prefix: &str, content: &[&str]) -> Self {
        Self(format!("{prefix}-{}", digest(content)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_id_is_the_documented_hash() {
        let prompt = PromptId::try_from("mp-5904208b49e56e32".to_owned()).unwrap();
        assert_eq!(ItemId::new(&prompt, 0, "Render live.").as_str(), "it-ed49e5d43eb87d83");
    }
}
