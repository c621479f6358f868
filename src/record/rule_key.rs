//! What makes two sayings the same rule.

/// A rule's `key=value` if it has one, else its wording. Letter case, spacing and a closing full stop
/// make no difference. Equal keys are one rule where they reach the same project, whatever their weights.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RuleKey {
    Setting { key: String, value: String },
    Wording(String),
}

impl RuleKey {
    pub fn new(body: &str, resolved_to: Option<&str>) -> Self {
        let plain = |text: &str| super::text::one_line(text).to_lowercase();
        let setting = resolved_to.and_then(|setting| setting.split_once('='));
        match setting.filter(|(key, _)| !key.trim().is_empty()) {
            Some((key, value)) => Self::Setting { key: plain(key), value: plain(value) },
            None => Self::Wording(plain(body.trim_end().trim_end_matches(['.', '!', '。']))),
        }
    }

    /// What it settles. Two rules with one key and different values are at odds.
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Setting { key, .. } => Some(key),
            Self::Wording(_) => None,
        }
    }
}

impl std::fmt::Display for RuleKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Setting { key, value } => write!(f, "{key}={value}"),
            Self::Wording(words) => f.write_str(words),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_makes_no_other_rule_and_a_value_does() {
        let key = RuleKey::new;
        assert_eq!(key("Tabs.", Some("indent=tabs")), key("Use tabs!", Some(" Indent = Tabs")));
        assert_eq!(key("Évite  npm.\n", None), key("évite npm", Some(" ")));
        assert_ne!(key("Indent.", Some("indent=tabs")), key("Indent.", Some("indent=spaces")));
        assert_ne!(key("Ignore .env", None), key("Ignore env", None));
    }
}
