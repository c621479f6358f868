//! Posting JSON to a provider.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{HeaderMap, HeaderValue, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy, Timeout};

use crate::model::error::excerpt;
use crate::model::{Error, Settings};

const LARGEST_REPLY: u64 = 64 << 20;

/// A provider's defaults, with the environment variables that its own SDK reads.
pub(super) struct Provider {
    pub url: &'static str,
    pub url_env: &'static str,
    pub key_env: &'static str,
    /// What follows `/v1`.
    pub path: &'static str,
}

pub(super) struct Endpoint {
    /// Trusts what the system does, such as the authority of a company's proxy.
    agent: Agent,
    /// For a system with no certificates, such as a bare container.
    with_bundled_roots: Agent,
    uri: Uri,
    timeout: Duration,
    pub key: Option<String>,
    /// Whether this is the provider's own service, not a compatible server.
    pub official: bool,
}

pub(super) fn env(name: &str) -> Option<String> {
    let value = std::env::var(name).ok()?;
    Some(value.trim().to_owned()).filter(|value| !value.is_empty())
}

impl Endpoint {
    pub fn new(provider: &Provider, settings: &Settings) -> Result<Self, Error> {
        let base = settings.url.clone().or_else(|| env(provider.url_env));
        let uri = resolve(base.as_deref().unwrap_or(provider.url), provider.path)?;
        let official = uri == resolve(provider.url, provider.path)?;
        let key_env = settings.api_key_env.as_deref().unwrap_or(provider.key_env);
        // The provider's key is not for a stranger's server, unless the user names the key too.
        let entrusted = official
            || settings.url.is_none()
            || settings.api_key_env.is_some()
            || is_loopback(&uri);
        let key = env(key_env).filter(|_| entrusted);
        if key.is_none() && (official || settings.api_key_env.is_some()) {
            return Err(Error::NoKey(key_env.to_owned()));
        }
        if key.as_deref().is_some_and(|key| HeaderValue::from_str(key).is_err()) {
            return Err(Error::Setting(format!(
                "{key_env} holds a line break or a control character"
            )));
        }

        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is quick to build")]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let tls = || TlsConfig::builder().unversioned_rustls_crypto_provider(crypto.clone());
        let [agent, with_bundled_roots] =
            [RootCerts::PlatformVerifier, RootCerts::WebPki].map(|roots| {
                Agent::config_builder()
                    .tls_config(tls().root_certs(roots).build())
                    .proxy(Proxy::try_from_env().filter(|_| !is_loopback(&uri)))
                    .http_status_as_error(false)
                    // A redirect would carry the key and the prompts to a server that nobody chose.
                    .max_redirects(0)
                    .timeout_connect(Some(Duration::from_secs(15)))
                    .timeout_global(Some(settings.timeout()))
                    .user_agent(concat!("heeded/", env!("CARGO_PKG_VERSION")))
                    .build()
                    .new_agent()
            });
        Ok(Self { agent, with_bundled_roots, uri, timeout: settings.timeout(), key, official })
    }

    /// The host and port, without any credentials in the URL.
    pub fn host(&self) -> String {
        let authority = self.uri.authority().map_or("", |a| a.as_str());
        authority.rsplit('@').next().unwrap_or(authority).to_owned()
    }

    pub fn post<T: DeserializeOwned>(
        &self,
        headers: &[(&str, String)],
        body: &Value,
    ) -> Result<T, Error> {
        let send = |agent: &Agent| {
            let request = agent.post(&self.uri).content_type("application/json");
            let request =
                headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
            request.send(body.to_string())
        };
        let sent = match send(&self.agent) {
            Err(ureq::Error::Rustls(rustls::Error::General(_))) => send(&self.with_bundled_roots),
            sent => sent,
        };
        let mut response = sent.map_err(|e| self.failure(e))?;
        let bytes = (response.body_mut().with_config().limit(LARGEST_REPLY))
            .read_to_vec()
            .map_err(|e| self.failure(e))?;
        let text = String::from_utf8_lossy(&bytes);
        if response.status().is_success() {
            return serde_json::from_str(&text).map_err(|_| {
                let said = excerpt(&self.message_in(&text));
                Error::Server(format!(
                    "{} sent something other than a completion: {said}",
                    self.host()
                ))
            });
        }
        let wait = retry_after(response.headers(), jiff::Timestamp::now());
        let status = response.status().as_u16();
        Err(Error::from_status(status, &text, &self.message_in(&text), wait))
    }

    /// Some servers echo the key in an error, and an error can end up in a commit.
    fn message_in(&self, body: &str) -> String {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let places = [&json["error"]["message"], &json["error"], &json["message"]];
        let message = places.into_iter().find_map(Value::as_str).unwrap_or(body);
        match self.key.as_deref().filter(|key| key.len() >= 8) {
            Some(key) => message.replace(key, "[key]"),
            None => message.to_owned(),
        }
    }

    fn failure(&self, error: ureq::Error) -> Error {
        use std::io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        let message = format!("{}: {error}", self.host());
        match error {
            ureq::Error::Timeout(Timeout::Connect | Timeout::Resolve) => {
                Error::Unreachable(message)
            }
            ureq::Error::Timeout(_) => Error::Timeout(self.timeout),
            ureq::Error::Io(io)
                if matches!(
                    io.kind(),
                    BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof
                ) =>
            {
                Error::Server(message)
            }
            ureq::Error::Protocol(_) | ureq::Error::BodyExceedsLimit(_) => Error::Server(message),
            _ => Error::Unreachable(message),
        }
    }
}

/// People give a server's root, its `/v1` base or the whole endpoint.
fn resolve(base: &str, path: &str) -> Result<Uri, Error> {
    let invalid = || {
        Error::Setting("the model's URL must start with http:// or https:// and name a host".into())
    };
    let uri: Uri = base.trim().parse().map_err(|_| invalid())?;
    let (Some(scheme @ ("http" | "https")), Some(authority)) = (uri.scheme_str(), uri.authority())
    else {
        return Err(invalid());
    };
    let given = uri.path().trim_end_matches('/');
    let prefix = given.strip_suffix(path).unwrap_or(given);
    let is_version =
        |part: &str| part.strip_prefix('v').is_some_and(|n| n.starts_with(char::is_numeric));
    let versioned = given.ends_with(path) || prefix.split('/').any(is_version);
    let version = if versioned { "" } else { "/v1" };
    let query = uri.query().map(|q| format!("?{q}")).unwrap_or_default();
    (format!("{scheme}://{authority}{prefix}{version}{path}{query}").parse()).map_err(|_| invalid())
}

fn is_loopback(uri: &Uri) -> bool {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

/// `Retry-After` holds seconds or a date. Both providers also send a finer `retry-after-ms`.
fn retry_after(headers: &HeaderMap, now: jiff::Timestamp) -> Option<Duration> {
    let header = |name: &str| Some(headers.get(name)?.to_str().ok()?.trim());
    let number = |name: &str| header(name)?.parse::<f64>().ok();
    let until_date = || {
        let date = jiff::fmt::rfc2822::parse(header("retry-after")?).ok()?;
        Some(date.timestamp().duration_since(now).as_secs_f64())
    };
    let seconds = (number("retry-after-ms").map(|ms| ms / 1000.0))
        .or_else(|| number("retry-after"))
        .or_else(until_date)?;
    Duration::try_from_secs_f64(seconds.max(0.0)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_may_stop_anywhere_along_the_path() {
        for (given, expected) in [
            ("http://localhost:1", "http://localhost:1/v1/chat"),
            ("http://localhost:1/v1/", "http://localhost:1/v1/chat"),
            ("http://localhost:1/v1/chat", "http://localhost:1/v1/chat"),
            ("http://localhost:1/proxy", "http://localhost:1/proxy/v1/chat"),
            ("http://localhost:1/v1beta/x", "http://localhost:1/v1beta/x/chat"),
            ("http://localhost:1/d/chat?v=2", "http://localhost:1/d/chat?v=2"),
        ] {
            assert_eq!(resolve(given, "/chat").unwrap(), expected);
        }
        assert!(resolve("localhost:1", "/chat").is_err());
    }

    #[test]
    fn retry_after_is_seconds_milliseconds_or_a_date() {
        let now = "2026-01-01T00:00:00Z".parse().unwrap();
        for (name, value, millis) in [
            ("retry-after", "2", Some(2000)),
            ("retry-after-ms", "250", Some(250)),
            ("retry-after", "Thu, 01 Jan 2026 00:00:30 GMT", Some(30_000)),
            ("retry-after", "Wed, 31 Dec 2025 23:00:00 GMT", Some(0)),
            ("retry-after", "soon", None),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert(name, HeaderValue::from_static(value));
            assert_eq!(retry_after(&headers, now), millis.map(Duration::from_millis));
        }
    }
}
