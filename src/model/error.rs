use std::time::Duration;

/// Why a model could not be set up, or gave no reply.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("no model found: neither `claude` nor `codex` is on PATH, and no API key is set")]
    NoModel,
    #[error("`{0}` is not on PATH")]
    NotInstalled(&'static str),
    #[error("{0} is not set")]
    NoKey(String),
    #[error("{0}")]
    Setting(String),
    #[error("the price of {0} is not known, so a cost cap cannot be kept")]
    NoPrice(String),

    #[error("the next call would pass the cap of {0}")]
    Cap(String),
    #[error("the quota is spent: {0}")]
    Quota(String),
    #[error("access was denied: {0}")]
    Denied(String),
    #[error("the model cannot be reached: {0}")]
    Unreachable(String),
    #[error("the model is busy: {message}")]
    Busy { message: String, retry_after: Option<Duration> },
    #[error("the server read only {read} tokens of some {sent}, so its reply was discarded")]
    Truncated { read: u64, sent: u64 },

    #[error("the server failed: {0}")]
    Server(String),
    #[error("the request was rejected: {0}")]
    Rejected(String),
    #[error("the model's program failed: {0}")]
    Program(String),
    #[error("no reply within {} s", .0.as_secs_f64())]
    Timeout(Duration),
}

/// How providers say that money, not the rate of requests, has run out. They send it as 400, 402,
/// 403 or 429, so the status alone cannot tell.
const OUT_OF_QUOTA: [&str; 8] = [
    "insufficient_quota",
    "exceeded your current quota",
    "billing_error",
    "credit balance",
    "spend_limit",
    "usage limit",
    "usage_limit",
    "hit your",
];

const SIGNED_OUT: [&str; 4] = ["not logged in", "/login", "invalid api key", "unauthorized"];

impl Error {
    /// Whether a different input might have fared better. Otherwise every call would fail alike.
    pub fn may_be_the_input(&self) -> bool {
        matches!(self, Self::Server(_) | Self::Rejected(_) | Self::Program(_) | Self::Timeout(_))
    }

    /// Classifies an HTTP error from its status and whole `body`; `message` is what to show.
    pub(super) fn from_status(
        status: u16,
        body: &str,
        message: &str,
        retry_after: Option<Duration>,
    ) -> Self {
        let message = format!("{} (HTTP {status})", excerpt(message));
        match status {
            402 => Self::Quota(message),
            400..500 if retry_after.is_none() && mentions(body, &OUT_OF_QUOTA) => {
                Self::Quota(message)
            }
            401 | 403 => Self::Denied(message),
            300..400 | 404 | 405 => Self::Unreachable(message),
            408 | 409 | 429 | 503 | 529 => Self::Busy { message, retry_after },
            500.. => Self::Server(message),
            _ => Self::Rejected(message),
        }
    }

    /// Classifies what an agent's program said, when that is all there is to go by.
    pub(super) fn from_words(said: &str) -> Self {
        if mentions(said, &OUT_OF_QUOTA) {
            Self::Quota(excerpt(said))
        } else if mentions(said, &SIGNED_OUT) {
            Self::Denied(excerpt(said))
        } else {
            Self::Program(excerpt(said))
        }
    }
}

fn mentions(text: &str, phrases: &[&str]) -> bool {
    let text = text.to_lowercase();
    phrases.iter().any(|phrase| text.contains(phrase))
}

/// Someone else's text as one short line that is safe in a terminal.
pub(super) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 300;
    let mut line = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .take(LONGEST)
        .collect::<Vec<_>>()
        .join(" ");
    if let Some((end, _)) = line.char_indices().nth(LONGEST) {
        line.replace_range(end.., "…");
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    fn classify(status: u16, body: &str) -> Error {
        Error::from_status(status, body, "", None)
    }

    #[test]
    fn a_spent_quota_is_told_from_a_rate_limit() {
        for (status, body) in [
            (429, r#"{"error":{"code":"insufficient_quota"}}"#),
            (429, r#"{"error_code":"enforced_spend_limit_reached"}"#),
            (400, "Your credit balance is too low"),
            (400, "You have reached your specified API usage limits."),
            (402, ""),
        ] {
            assert!(matches!(classify(status, body), Error::Quota(_)), "{body}");
        }
        for status in [429, 503, 529] {
            let error = classify(status, r#"{"type":"rate_limit_error"}"#);
            assert!(matches!(error, Error::Busy { .. }));
        }
    }

    #[test]
    fn only_some_failures_can_be_blamed_on_the_input() {
        let blamed: Vec<u16> = [301, 400, 401, 403, 404, 413, 429, 500, 502, 529]
            .into_iter()
            .filter(|&status| classify(status, "").may_be_the_input())
            .collect();
        assert_eq!(blamed, [400, 413, 500, 502]);
    }

    #[test]
    fn an_excerpt_is_one_plain_line() {
        assert_eq!(excerpt("a\r\n\u{1b}[2J b"), "a [2J b");
        assert_eq!(excerpt(&"é".repeat(400)).chars().count(), 301);
    }
}
