//! What a secret looks like. Each pattern sits beside an example that a test replaces.

use std::sync::LazyLock;

use regex::Regex;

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

/// For a prefix that a long name in code could have too.
const fn random(
    kind: &'static str,
    hints: &'static [&'static str],
    regex: &'static str,
    example: (&'static str, usize, &'static str),
) -> Pattern {
    Pattern { kind, hints, regex, confirm: is_scrambled, example }
}

#[rustfmt::skip]
pub static PATTERNS: &[Pattern] = &[
    token("private key", &["PRIVATE KEY"],
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:(?s:.)*?-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----|(?:(?:\s|\\n)+[A-Za-z0-9+/=]{16,})+)",
        (concat!("-----BEGIN ", "PRIVATE KEY-----\n"), 64, "\n-----END PRIVATE KEY-----")),
    token("Anthropic key", &["sk-ant-"], r"sk-ant-[\w-]{16,}", ("sk-ant-api03-", 80, "")),
    token("API key", &["sk-"], r"\bsk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{16,}|[A-Za-z0-9]{20,}[\w-]*)", ("sk-proj-", 48, "")),
    token("GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        r"ghs_\d+_[\w-]{20,}(?:\.[\w-]+)*|gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}", ("ghp_", 36, "")),
    token("GitLab token", &["glpat-", "glcbt-", "gldt-", "glffct-", "glft-", "glimt-", "glagent-", "gloas-", "glptt-", "glrt-", "glsoat-", "GR1348941"],
        r"(?:\bgl(?:pat|cbt|dt|ffct|ft|imt|agent|oas|ptt|rt|soat)-|GR1348941)[\w-]{20,}(?:\.[\w-]+)*", ("glpat-", 20, "")),
    token("AWS key", &["AKIA", "ASIA", "ABIA", "ACCA"], r"\b(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b", ("AKIA", 16, "")),
    token("Google key", &["AIza", "ya29.", "GOCSPX-", "AQ.Ab", "1//0"], r"\bAQ\.Ab[\w-]{40,}|\b1//0[\w-]{40,}|AIza[\w-]{35,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}", ("AIza", 35, "")),
    token("Slack token", &["xox", "xapp-"], r"\b(?:(?:xoxe\.)?xox[abcdeoprs]|xapp)-[A-Za-z0-9-]{10,}", ("xoxb-1234-", 24, "")),
    token("webhook", &["hooks.slack.com", "/api/webhooks/", "/webhookb2/"],
        r"(?:hooks\.slack\.com/(?:services|workflows|triggers)/|/webhookb2/[\w@-]+/|discord(?:app)?\.com/api/webhooks/)([\w/-]{20,})", ("https://hooks.slack.com/services/T0/B0/", 24, "")),
    token("Stripe key", &["k_live_", "k_test_", "k_prod_", "whsec_"], r"\b(?:[sr]k_(?:live|test|prod)|whsec)_[A-Za-z0-9]{16,}", ("sk_live_", 24, "")),
    token("npm token", &["npm_"], r"\bnpm_[A-Za-z0-9]{30,}", ("npm_", 36, "")),
    token("PyPI token", &["pypi-Ag"], r"pypi-Ag[\w-]{40,}", ("pypi-Ag", 60, "")),
    token("Hugging Face token", &["hf_", "api_org_"], r"\b(?:hf|api_org)_[A-Za-z0-9]{30,}", ("hf_", 34, "")),
    token("SendGrid key", &["SG."], r"\bSG\.[\w-]{16,}\.[\w-]{16,}", ("SG.aaaaaaaaaaaaaaaaaaaaaa.", 43, "")),
    token("API key", &["gsk_", "xai-", "_v1_", "shpat_", "shpca_", "shppa_", "shpss_", "sbp_", "lin_api_", "ntn_", "pplx-", "r8_", "fw_", "csk-", "pnu_", "pul-", "rdme_", "p8e-", "ico-"],
        r"\b(?:gsk_|xai-|do[opr]_v1_|shp(?:at|ca|pa|ss)_|sbp_|lin_api_|ntn_|pplx-|r8_|fw_|csk-|pnu_|pul-|rdme_|p8e-|ico-)[A-Za-z0-9]{30,}", ("gsk_", 52, "")),
    token("API key", &["rubygems_", "clojars_", "sntryu_", "shippo_", "dapi", "AKCp", "cmVmd", "EZAK", "EZTK", "ABSK", "EAAM", "EAAC", "eyJrIjoi", "s-s4t2"],
        r"\b(?:(?:rubygems_|(?i:clojars_)|sntryu_|shippo_(?:live|test)_|s-s4t2(?:ud|af)-)[A-Za-z0-9]{40,}|dapi[a-f0-9]{32}\b|(?:AKCp|cmVmd|EZ[AT]K|ABSK|EAA[MC]|eyJrIjoi)[A-Za-z0-9+/]{54,}=*)", ("rubygems_", 48, "")),
    random("API key", &["sb_secret_", "nvapi-", "tvly-", "lsv2_", "pcsk_", "figd_", "nfp_", "tskey-", "PMAK-", "xkeysib-", "glsa_", "HRKU-", "fio-u-", "duffel_", "tk-us-", "sgp_", "sq0atp-", "sq0csp-", "sha256~", "fo1_", "FLWSECK"],
        r"\b(?:sb_secret_|nvapi-|tvly-|lsv2_|pcsk_|figd_|nfp_|tskey-|PMAK-|xkeysib-|glsa_|HRKU-|fio-u-|duffel_|tk-us-|sgp_|sq0(?:atp|csp)-|sha256~|fo1_|FLWSECK(?:_TEST)?-)([\w=-]{20,})", ("sb_secret_", 31, "")),
    random("API key", &["pscale_", "dp.pt.", "dp.st.", "dp.sa.", "dp.ct.", "dt0c01.", "hvs.", "hvb.", ".atlasv1.", "ATATT3", "sk.eyJ"],
        r"(?:\b(?:pscale_(?:tkn|oauth|pw)_|dp\.(?:pt|st|sa|ct)\.|dt0c01\.|hv[sb]\.|ATATT3|sk\.eyJ)|\.atlasv1\.)([\w.=-]{30,}[\w=])", ("hvs.", 90, "")),
    random("API key", &["ops_eyJ", "sntrys_", "glc_", "fm1a_", "fm1r_", "fm2_", "bedrock-api-key-"],
        r"\b(?:ops_eyJ|sntrys_|glc_|fm1[ar]_|fm2_|bedrock-api-key-)([\w+/=]{32,})", ("glc_", 64, "")),
    random("API key", &["re_"], r"\bre_([A-Za-z0-9]{8,9}_[A-Za-z0-9]{24})\b", ("re_Ab3dEf7h_", 24, "")),
    random("API key", &["LTAI"], r"\bLTAI([A-Za-z0-9]{20})\b", ("LTAI", 20, "")),
    token("API key", &["A3-", "_mmk", "v1.0-", "API-", "_gitlab_session="],
        r"\b(?:A3-[A-Z0-9]{6}-[A-Z0-9-]{11,12}(?:-[A-Z0-9]{5}){3}|[A-Za-z0-9]{6}_[A-Za-z0-9]{29}_mmk|v1\.0-[a-f0-9]{24}-[a-f0-9]{146}|API-[A-Z0-9]{26}|_gitlab_session=([a-z0-9]{32}))\b", ("Ab3dEf_", 29, "_mmk")),
    random("API key", &["sm_aat_", "sm_pat_", "sm_sat_", "ZXlKaGJHY2lPaU"], r"\b(?:sm_[aps]at_|ZXlKaGJHY2lPaU)([A-Za-z0-9+/]{16,}=*)", ("sm_pat_", 16, "")),
    random("Azure secret", &["Q~"], r"[\w~.]{3}\dQ~[\w~.-]{31,34}", ("abc8Q~", 34, "")),
    random("Telegram token", &[":AA"], r"\d{8,10}:(AA[\w-]{32,})", ("7012345678:AA", 33, "")),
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
        regex: r#"(?i)pass(?:word|wd|phrase)["'*]{0,2}[ \t]*(?:=>|:=|[:=]|[ \t]is:?[ \t]|[ \t]value=)(?:\*\*)?[ \t]*(?:"([^"\s]+)"|'([^'\s]+)'|`([^`\s]+)`|([^\s"'`,;]+))"#,
        confirm: |password| looks_random(password, 6),
        example: ("DB_PASSWORD=", 10, ""),
    },
    Pattern {
        kind: "secret", hints: &["key", "token", "secret"],
        regex: r#"(?i)(?:(?:api|access|secret|private|account|auth)[ _-]?key|token|secret)["']?[ \t]*(?:=>|:=|[:=]|[ \t]is[ \t])[ \t]*["'`]?([^\s"'`,;&]+)"#,
        confirm: |value| looks_random(value, 16),
        example: ("aws_secret_access_key = ", 40, ""),
    },
    random("secret", &["_key", "_pass", "_pwd", "_pat", "_auth", "_credential", "_salt"],
        r#"(?i)_(?:key|pass|pwd|pat|auth|credentials?|salt)["']?[ \t]*[:=][ \t]*["'`]?([\w+/=.~-]{16,})"#, ("SIGNING_KEY=", 40, "")),
    Pattern {
        kind: "password", hints: &["curl"],
        regex: r#"\bcurl\b(?:[^\n|;&]|\\\n)*?[ \t](?:-[a-zA-Z]*u|--user)[ \t=]*["']?[^\s:"']*:([^\s"'`]{3,})"#,
        confirm: |password| looks_random(password, 6) || is_scrambled(password),
        example: ("curl -sS -u deploy:", 14, " https://example.com"),
    },
    Pattern {
        kind: "password", hints: &["--password ", "--token ", "--api-key ", "--secret ", "sshpass", "mysql"],
        regex: r#"(?:--(?:password|token|api-key|secret) +|\bsshpass +-p *|\bmysql\w* [^\n|;&]*? -p)["']?([^\s"'`]+)"#,
        confirm: |password| looks_random(password, 8) && !password.contains(':'),
        example: ("mysql -u root -p", 12, ""),
    },
];

fn is_placeholder(value: &str) -> bool {
    value.starts_with(['$', '{', '<', '%', '*', '['])
}

/// Whether it changes between lower case, capitals and digits more often than names do.
fn is_scrambled(value: &str) -> bool {
    let class = |c: &u8| (c.is_ascii_lowercase(), c.is_ascii_digit());
    let classes: Vec<_> =
        value.as_bytes().iter().filter(|c| c.is_ascii_alphanumeric()).map(class).collect();
    let changes = classes.windows(2).filter(|pair| pair[0] != pair[1]).count();
    let is_camel_case =
        !value.contains(|c: char| c.is_ascii_digit()) && changes * 5 < classes.len() * 2;
    changes >= 4
        && changes * 5 >= classes.len()
        && !is_camel_case
        && !is_placeholder(value)
        && !is_jargon(value)
}

/// A value has letters and digits, where code that only names a secret has calls and paths.
fn looks_random(value: &str, length: usize) -> bool {
    let is_code = value.contains(['(', '[', '<'])
        || value.contains("://")
        || value.contains("env.")
        || ["~/", "./", "../"].iter().any(|start| value.starts_with(start));
    value.len() >= length
        && !is_placeholder(value)
        && !is_code
        && !is_jargon(value)
        && value.contains(|c: char| c.is_ascii_digit())
        && value.contains(|c: char| c.is_ascii_alphabetic())
}

/// Whether every digit is in a measure or a technical name, as in "12-word" and "sha256-hashed".
fn is_jargon(value: &str) -> bool {
    static JARGON: LazyLock<Regex> = LazyLock::new(|| {
        let term = r"base-?(?:16|32|36|58|62|64|85)(?:url)?|(?:hmac-?)?sha-?(?:1|2|3|224|256|384|512)(?:crypt|sum)?
            |md[45]|argon2(?:id|i|d)?|pbkdf2|blake[23][bs]?|ripemd-?160|crc-?32|rot-?13|(?:aes|rsa)-?\d{3,4}
            |x?chacha20|poly1305|(?:ed|x|curve)25519|[hrep]s(?:256|384|512)|x\.?509|pkcs\#?\d{1,2}|bip-?\d\d
            |utf-?(?:8|16|32)(?:mb4)?|latin-?1|iso-?\d{4,5}|rfc-?\d{3,4}|oauth2|auth0|1password|2fa|ntlmv[12]
            |uuid-?v?\d|n?varchar2?|u?int(?:32|64)|k8s|s3|ec2|i18n
            |\d+\+?-?(?:char(?:acter)?|letter|digit|word|byte|bit|day|hour|minute|round)s?";
        let part = format!("(?:{term}|[a-z]+)");
        Regex::new(&format!(r"(?ix-u)^{part}(?:[-_/+]{part})*[.!?:)]*$")).expect("it is tested")
    });
    JARGON.is_match(value)
}
