//! Who may ask, and what a browser may do with the answer.
//!
//! The token is the first segment of every path. A cookie would not do: browsers send it to every
//! port of a host, and so to any other server on this machine.

use std::io;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const HEADERS: [(&str, &str); 7] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    // Not no-referrer, under which a browser sends `Origin: null` with our own forms.
    ("referrer-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub struct RequestCheck {
    port: u16,
    token: String,
}

impl RequestCheck {
    pub fn new(port: u16) -> io::Result<Self> {
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(random)) })
    }

    /// The path that every route is under, without a final slash.
    pub fn root(&self) -> String {
        format!("/{}", self.token)
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    fn admit(&self, request: &Request) -> Result<(), &'static str> {
        let headers = request.headers();
        let host = only(headers, header::HOST).filter(|host| self.is_ours(host));
        let host = host.ok_or("This page answers only as 127.0.0.1 or localhost.\n")?;
        if !self.is_token(request.uri().path().split('/').nth(1).unwrap_or_default()) {
            return Err("Open the address that `heeded serve` printed. It is new at each start.\n");
        }
        let reads = matches!(*request.method(), Method::GET | Method::HEAD);
        let origin = only(headers, header::ORIGIN).and_then(|url| url.strip_prefix("http://"));
        match origin == Some(host) || (reads && !headers.contains_key(header::ORIGIN)) {
            true => Ok(()),
            false => Err("This request did not come from the page itself.\n"),
        }
    }

    /// Any other name may be a stranger's, pointed at this machine to get past the browser's rules.
    fn is_ours(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
            && port == self.port.to_string()
    }

    /// Takes as long for a near miss as for a far one.
    fn is_token(&self, given: &str) -> bool {
        let differences =
            given.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        given.len() == self.token.len() && std::hint::black_box(differences) == 0
    }
}

fn only(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    let mut values = headers.get_all(name).iter();
    values.next().filter(|_| values.next().is_none())?.to_str().ok()
}

pub async fn enforce(
    State(check): State<Arc<RequestCheck>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match check.admit(&request) {
        Ok(()) => next.run(request).await,
        Err(refusal) => (StatusCode::FORBIDDEN, refusal).into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
