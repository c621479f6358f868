//! What a secret looks like. Each pattern sits beside an example that a test replaces.

pub struct Pattern {
    pub kind: &'static str,
    /// Every match contains one of these, in some letter case.
    pub hints: &'static [&'static str],
    /// The secret is the last group that takes part, or else the whole match.
    pub regex: &'static str,
    pub confirm: fn(&str) -> bool,
    /// Text before, a number of random characters, and text after.
    #[cfg_attr(not(test), expect(dead_code))]
    pub example: (&'static str, usize, &'static str),
}

const fn token(
    kind: &'static str,
    hints: &'static [&'static str],
    regex: &'static str,
    example: (&'static str, usize, &'static str),
) -> Pattern {
    Pattern { kind, hints, regex, confirm: |_| true, example }
}

#[rustfmt::skip]
pub static PATTERNS: [Pattern; 21] = [
    token("private key", &["PRIVATE KEY"],
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:(?s:.)*?-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----|(?:(?:\s|\\n)+[A-Za-z0-9+/=]{16,})+)",
        (concat!("-----BEGIN ", "PRIVATE KEY-----\n"), 64, "\n-----END PRIVATE KEY-----")),
    token("Anthropic key", &["sk-ant-"], r"sk-ant-[\w-]{16,}", ("sk-ant-api03-", 80, "")),
    token("API key", &["sk-"], r"\bsk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{16,}|[A-Za-z0-9]{20,}[\w-]*)", ("sk-proj-", 48, "")),
    token("GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}", ("ghp_", 36, "")),
    token("GitLab token", &["glpat-"], r"glpat-[\w-]{20,}(?:\.[\w-]+)*", ("glpat-", 20, "")),
    token("AWS key", &["AKIA", "ASIA"], r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b", ("AKIA", 16, "")),
    token("Google key", &["AIza", "ya29.", "GOCSPX-"], r"AIza[\w-]{35,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}", ("AIza", 35, "")),
    token("Slack token", &["xox", "xapp-"], r"\b(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}", ("xoxb-1234-", 24, "")),
    token("webhook", &["hooks.slack.com", "/api/webhooks/"],
        r"(?:hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/)([\w/-]{20,})", ("https://hooks.slack.com/services/T0/B0/", 24, "")),
    token("Stripe key", &["k_live_", "k_test_", "whsec_"], r"\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}", ("sk_live_", 24, "")),
    token("npm token", &["npm_"], r"\bnpm_[A-Za-z0-9]{30,}", ("npm_", 36, "")),
    token("PyPI token", &["pypi-Ag"], r"pypi-Ag[\w-]{40,}", ("pypi-Ag", 60, "")),
    token("Hugging Face token", &["hf_"], r"\bhf_[A-Za-z0-9]{30,}", ("hf_", 34, "")),
    token("SendGrid key", &["SG."], r"\bSG\.[\w-]{16,}\.[\w-]{16,}", ("SG.aaaaaaaaaaaaaaaaaaaaaa.", 43, "")),
    token("API key", &["gsk_", "xai-", "dop_v1_", "shpat_", "sbp_", "lin_api_", "ntn_", "pplx-"],
        r"\b(?:gsk_|xai-|dop_v1_|shpat_|sbp_|lin_api_|ntn_|pplx-)[A-Za-z0-9]{30,}", ("gsk_", 52, "")),
    token("age key", &["AGE-SECRET-KEY-"], r"AGE-SECRET-KEY-1[A-Za-z0-9]{50,}", ("AGE-SECRET-KEY-1", 58, "")),
    token("JWT", &["eyJ"], r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}", ("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.", 43, "")),
    Pattern {
        kind: "password", hints: &["://"],
        regex: r#"://[^\s:/@"'<>]*:([^\s/"'<>]+)@[\w\[]"#,
        confirm: |password| !is_placeholder(password),
        example: ("postgres://app:", 8, "@db.example/app"),
    },
    Pattern {
        kind: "token", hints: &["bearer ", "basic "],
        regex: r"(?i)\bbearer +([\w.~+/-]{16,}=*)|authorization\W{1,4}basic +([\w+/]{12,}=*)",
        confirm: |token| looks_random(token, 16) || token.ends_with('='),
        example: ("Authorization: Bearer ", 32, ""),
    },
    Pattern {
        kind: "password", hints: &["passw", "passphrase"],
        regex: r#"(?i)pass(?:word|wd|phrase)["']?[ \t]*(?:[:=]|[ \t]is[ \t])[ \t]*(?:"([^"\s]+)"|'([^'\s]+)'|([^\s"'`,;]+))"#,
        confirm: |password| looks_random(password, 6),
        example: ("DB_PASSWORD=", 10, ""),
    },
    Pattern {
        kind: "secret", hints: &["key", "token", "secret"],
        regex: r#"(?i)(?:(?:api|access|secret|private|account|auth)[ _-]?key|token|secret)["']?[ \t]*(?:[:=]|[ \t]is[ \t])[ \t]*["']?([^\s"'`,;&]+)"#,
        confirm: |value| looks_random(value, 16),
        example: ("aws_secret_access_key = ", 40, ""),
    },
];

fn is_placeholder(value: &str) -> bool {
    value.starts_with(['$', '{', '<', '%', '*', '['])
}

/// A value has letters and digits, where code that only names a secret has calls and paths.
fn looks_random(value: &str, length: usize) -> bool {
    let is_code =
        value.contains(['(', '[', '<']) || value.contains("://") || value.contains("env.");
    value.len() >= length
        && !is_placeholder(value)
        && !is_code
        && value.contains(|c: char| c.is_ascii_digit())
        && value.contains(|c: char| c.is_ascii_alphabetic())
}
