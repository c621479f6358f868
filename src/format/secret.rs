//! Finds keys, tokens and passwords, so that they are replaced before they reach git.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex::bytes::{Regex, RegexBuilder};

use super::secret_patterns::PATTERNS;

const MARK: &str = "[redacted ";

#[derive(Debug, PartialEq, Eq)]
pub struct Secret {
    pub kind: &'static str,
    pub span: Range<usize>,
}

/// One pass finds which patterns could match. Most text has no hint, and compiles no regex.
static HINTS: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
    let owners = PATTERNS.iter().enumerate();
    let (hints, owners): (Vec<&str>, Vec<usize>) =
        owners.flat_map(|(n, pattern)| pattern.hints.iter().map(move |hint| (*hint, n))).unzip();
    // With over 100 hints the builder would choose an NFA, which is several times slower.
    let mut builder = AhoCorasick::builder();
    let searcher =
        builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::DFA)).build(hints);
    (searcher.expect("the hints are literals"), owners)
});

/// Starts to set the search up, which takes about as long as opening a ledger.
pub fn prepare_in_background() {
    _ = std::thread::Builder::new().spawn(|| _ = LazyLock::force(&HINTS));
}

fn regex(n: usize) -> &'static Regex {
    static COMPILED: [OnceLock<Regex>; PATTERNS.len()] = [const { OnceLock::new() }; _];
    COMPILED[n].get_or_init(|| {
        let regex = RegexBuilder::new(PATTERNS[n].regex).unicode(false).build();
        regex.expect("every pattern is tested")
    })
}

/// The secrets in `text`, in order. None overlaps another.
pub fn find(text: &str) -> Vec<Secret> {
    let (hints, owners) = &*HINTS;
    let mut hinted = [false; PATTERNS.len()];
    for hint in hints.find_overlapping_iter(text) {
        hinted[owners[hint.pattern()]] = true;
    }
    let mut found = Vec::new();
    for (n, pattern) in PATTERNS.iter().enumerate().filter(|&(n, _)| hinted[n]) {
        for captures in regex(n).captures_iter(text.as_bytes()) {
            let secret = captures.iter().flatten().last().expect("a match has group 0");
            let span =
                text.floor_char_boundary(secret.start())..text.ceil_char_boundary(secret.end());
            if !text[span.start..].starts_with(MARK) && (pattern.confirm)(&text[span.clone()]) {
                found.push(Secret { kind: pattern.kind, span });
            }
        }
    }
    found.sort_by_key(|secret| secret.span.start);
    found.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        if overlaps {
            kept.span.end = kept.span.end.max(next.span.end);
        }
        overlaps
    });
    found
}

/// `text` with each secret replaced by `[redacted KIND]`. Doing it twice changes nothing more.
pub fn redact(text: &str) -> Cow<'_, str> {
    let secrets = find(text);
    if secrets.is_empty() {
        return text.into();
    }
    let mut redacted = String::with_capacity(text.len());
    let mut from = 0;
    for Secret { kind, span } in secrets {
        redacted.extend([&text[from..span.start], MARK, kind, "]"]);
        from = span.end;
    }
    redacted.push_str(&text[from..]);
    // A replacement can expose another secret that it was glued to.
    redact(&redacted).into_owned().into()
}

pub fn redact_in_place(text: &mut String) {
    if let Cow::Owned(redacted) = redact(text) {
        *text = redacted;
    }
}

/// How many secrets were replaced in `text`.
pub fn replacements(text: &str) -> usize {
    text.matches(MARK).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_replaces_its_example() {
        // Examples are assembled here so that no scanner takes this project's source for a leak.
        let filler = "Zq8xT3vB7nK2mW9cR4yH6jL1pD5sF0gA".repeat(3);
        for pattern in PATTERNS {
            let (before, length, after) = pattern.example;
            let filler = if before == "AKIA" { filler.to_uppercase() } else { filler.clone() };
            let text = format!("use {before}{}{after} now", &filler[..length]);
            let redacted = redact(&text);
            assert!(redacted.contains(&format!("[redacted {}]", pattern.kind)), "{redacted}");
            assert!(!redacted.contains(&filler[..6]), "{redacted}");
            assert!(redacted.starts_with("use ") && redacted.ends_with(" now"), "{redacted}");
        }
    }

    #[test]
    fn talk_about_secrets_is_left_alone() {
        for text in [
            "the password: required field",
            "api_key = os.environ['API_KEY']",
            "token: ${{ secrets.GITHUB_TOKEN }}",
            "const token = await getAccessToken2(user)",
            "postgres://user:${PASSWORD}@db/app and http://localhost:8080/a@b",
            "the task-runner-with-a-very-long-name-indeed and sk-learn",
            "max_tokens: 128000",
            "The field for the password is `password_hash`. Set SORT_KEY=created_at_2026_descending.",
            "cache_key = getCacheKeyForOrders, and storage_key: 'shop-settings-panel-v2'",
            "docker run -u 1000:1000 shop; curl -u \"$CI_USER:$CI_PASS\"; curl -u user:password",
            "Every sb_secret_ key, duffel_bag_sizes_by_airline_2026 and hvs.rotate_the_root_token_now.md",
            "the password is base64 encoded, and the passphrase is 12-word BIP39.",
            "Make sure the password is sha256-hashed. Hashing for the password: PBKDF2.",
            "each password is argon2id, the token is base64url-encoded and the password is 8+chars",
            "the secret is ~/.config/shop2/credentials.json",
            "send a Bearer authentication-header-with-each-request",
        ] {
            assert_eq!(redact(text), text);
        }
    }

    #[test]
    fn a_weak_password_is_no_jargon() {
        for password in ["hunter2", "admin123", "correct-horse-42", "base64x9", "sha256pass"] {
            assert!(!redact(&format!("the password is {password} for now")).contains(password));
        }
    }

    #[test]
    fn a_private_key_that_was_cut_short_goes_too() {
        let key = format!(
            "-----BEGIN RSA {}-----\n{}",
            "PRIVATE KEY",
            "MIIEow8AAKCAQEA7x3Zq8xT3v\n".repeat(3)
        );
        assert_eq!(redact(&format!("{key}and rotate it")), "[redacted private key]\nand rotate it");
    }
}
