//! Every address, and the passage from async requests to the library's plain functions.

use std::sync::Arc;

use axum::Router;
use axum::extract::{RawQuery, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{MethodRouter, get, post};
use serde::de::DeserializeOwned;

use super::error::{HttpError, Result};
use super::layout::{self, Page};
use super::request_check::{self, RequestCheck};
use super::site::{Notice, Site};
use super::{actions, pages};
use crate::ledger::Ledger;

type Route = MethodRouter<Arc<Site>>;

pub fn router(check: RequestCheck, site: Arc<Site>) -> Router {
    const STYLE: &str = concat!(
        include_str!("assets/frame.css"),
        include_str!("assets/controls.css"),
        include_str!("assets/pages.css"),
        include_str!("assets/review.css"),
        include_str!("assets/life.css"),
    );
    const SCRIPT: &str = "text/javascript; charset=utf-8";
    let routes = [
        ("", page(pages::morning::show)),
        ("health", page(pages::health::show)),
        ("weeks", page(pages::morning::weekly)),
        ("habits", page(pages::habits::show)),
        ("guards", page(pages::guards::list)),
        ("replay", page(pages::guards::replay)),
        ("rules", page(pages::lists::rules)),
        ("todo", page(pages::lists::todo)),
        ("questions", page(pages::lists::questions)),
        ("conflicts", page(pages::conflicts::show)),
        ("search", page(pages::search::show)),
        ("heard", page(pages::search::heard)),
        ("item", page(pages::item::show)),
        ("exclusions", page(pages::exclusions::show)),
        ("triage", page(pages::triage::show)),
        ("triage-count", page(pages::morning::to_decide)),
        ("history", page(pages::history::show)),
        ("review", page(pages::review::show)),
        ("changes", page(pages::review::changes)),
        ("undo", page(pages::review::undo).merge(action(pages::history::undo))),
        ("skills", page(pages::skills::list)),
        ("skill", page(pages::skills::show)),
        ("sql", page(pages::sql::show)),
        ("sql.csv", download(pages::sql::csv)),
        ("mark", action(actions::mark)),
        ("weigh", action(actions::weigh)),
        ("scope", action(actions::scope)),
        ("reword", action(actions::reword)),
        ("link", action(actions::link)),
        ("unlink", action(actions::unlink)),
        ("replace", action(actions::replace)),
        ("restore", action(actions::restore)),
        ("remember", action(pages::habits::make_rule)),
        ("guard", action(pages::guards::set_level)),
        ("patterns", action(pages::guards::set_patterns)),
        ("dismiss", action(pages::guards::dismiss)),
        ("settle", action(pages::triage::settle)),
        ("quarantine", action(pages::skills::quarantine)),
        ("unquarantine", action(pages::skills::restore)),
        ("pin", action(pages::skills::pin)),
        ("proposal", action(pages::skills::rule)),
        ("seen", action(pages::morning::seen)),
        ("page.css", asset("text/css; charset=utf-8", STYLE)),
        ("page.js", asset(SCRIPT, include_str!("assets/page.js"))),
        ("place.js", asset(SCRIPT, include_str!("assets/place.js"))),
        ("keys.js", asset(SCRIPT, include_str!("assets/keys.js"))),
        ("rows.js", asset(SCRIPT, include_str!("assets/rows.js"))),
        ("walk.js", asset(SCRIPT, include_str!("assets/walk.js"))),
        ("icon.svg", asset("image/svg+xml", include_str!("assets/icon.svg"))),
    ];
    let root = check.root();
    let home = Redirect::to(&format!("{root}/"));
    let router = Router::new().route(&root, get(async move || home));
    let router = routes
        .into_iter()
        .fold(router, |router, (name, route)| router.route(&format!("{root}/{name}"), route));
    router
        .fallback(async || layout::problem(&HttpError::missing("there is no such page")))
        .layer(from_fn_with_state(Arc::new(check), request_check::enforce))
        .with_state(site)
}

fn page<P: Params>(show: fn(&Site, &mut Ledger, &P) -> Result<Page>) -> Route {
    read(move |site, ledger, params, headers| {
        let page = show(site, ledger, params)?;
        // The script takes only a part of this one, and would drop the notice.
        let is_part = headers.contains_key("heeded-part");
        page.respond(if is_part { None } else { site.take_notice() }, ledger)
    })
}

fn download<P: Params>(make: fn(&mut Ledger, &P) -> Result<Response>) -> Route {
    read(move |_, ledger, params, _| make(ledger, params))
}

fn read<P: Params>(
    answer: impl Fn(&Site, &mut Ledger, &P, &HeaderMap) -> Result<Response>
    + Copy
    + Send
    + Sync
    + 'static,
) -> Route {
    get(move |State(site): State<Arc<Site>>, headers: HeaderMap, RawQuery(query): RawQuery| {
        blocking(move || {
            let query = fields(&query.unwrap_or_default(), StatusCode::BAD_REQUEST)?;
            site.with_ledger(|ledger| answer(&site, ledger, &query, &headers))
        })
    })
}

/// A write, which is answered with the way back to the page that asked for it.
fn action<P: Params>(act: fn(&mut Ledger, &P) -> Result<Notice>) -> Route {
    post(move |State(site): State<Arc<Site>>, headers: HeaderMap, body: String| {
        blocking(move || {
            let form = fields(&body, StatusCode::UNPROCESSABLE_ENTITY)?;
            let mut notice = site.act(&body, |ledger| act(ledger, &form))?;
            let next = notice.next.take().or_else(|| referring_page(&headers));
            site.leave(notice);
            Ok(Redirect::to(&format!("./{}", next.unwrap_or_default())).into_response())
        })
    })
}

/// A browser sends each line end of a text box as CRLF, which nobody typed.
fn fields<P: Params>(encoded: &str, refusal: StatusCode) -> Result<P> {
    serde_urlencoded::from_str(&encoded.replace("%0D%0A", "%0A"))
        .map_err(|error| HttpError::new(refusal, error))
}

/// What follows the token in `http://host/token/page?query`. It can only name one of our pages.
fn referring_page(headers: &HeaderMap) -> Option<String> {
    let page = headers.get(header::REFERER)?.to_str().ok()?.splitn(5, '/').nth(4)?;
    let name = page.split('?').next()?;
    name.bytes().all(|byte| byte.is_ascii_lowercase()).then(|| page.to_owned())
}

fn asset(kind: &'static str, text: &'static str) -> Route {
    get(async move || ([(header::CONTENT_TYPE, kind)], text))
}

async fn blocking(work: impl FnOnce() -> Result<Response> + Send + 'static) -> Response {
    let outcome = tokio::task::spawn_blocking(work).await;
    let outcome = outcome.unwrap_or_else(|panic| Err(HttpError::failed(panic)));
    outcome.unwrap_or_else(|problem| layout::problem(&problem))
}

trait Params: DeserializeOwned + Send + 'static {}

impl<P: DeserializeOwned + Send + 'static> Params for P {}
