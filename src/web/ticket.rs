//! Lets a form act once, and only on what its page showed.
//!
//! Each form carries a ticket: a number of its own, and the commit and branch that the page was
//! made from. A script that sends none has seen no page, and is not checked.

use std::collections::HashSet;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use regex::{Captures, Regex};

use super::error::{HttpError, Result};
use super::show::{self, url};
use crate::ledger::Ledger;
use crate::ops::corpus::{resolve, views};
use crate::ops::review;
use crate::record::text::excerpt;

pub const FIELD: &str = "ticket";
/// The fields that name what an action is about. A choice in triage holds its ids as JSON.
const SUBJECTS: [&str; 4] = ["id", "other", "name", "about"];

static ITEM: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bit-[0-9a-f]{16}\b").expect("valid"));

/// Gives a ticket to every form of `html` that writes. People's text is escaped, and opens no form.
pub fn issue(html: &str, ledger: &Ledger) -> Result<String> {
    static FORM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"<form method="post"[^>]*>"#).expect("valid"));
    static ISSUED: AtomicU64 = AtomicU64::new(0);
    let (commit, branch) = (show::head(ledger), checkout(ledger)?);
    let with_ticket = |form: &Captures| {
        let number = ISSUED.fetch_add(1, Ordering::Relaxed);
        format!(
            r#"{}<input type="hidden" name="{FIELD}" value="{number}.{commit}.{branch}">"#,
            &form[0]
        )
    };
    Ok(FORM.replace_all(html, with_ticket).into_owned())
}

/// The branch that is checked out, in characters that are safe in an attribute.
fn checkout(ledger: &Ledger) -> Result<String> {
    Ok(url("", &[("on", &ledger.store().current_branch()?.unwrap_or_default())]))
}

#[derive(Default)]
pub struct Spent(HashSet<String>);

impl Spent {
    /// Runs `act` unless `form` was sent before or is stale. A refused form can be mended and sent again.
    pub fn admit<T>(
        &mut self,
        ledger: &mut Ledger,
        form: &str,
        act: impl FnOnce(&mut Ledger) -> Result<T>,
    ) -> Result<T> {
        let fields = Vec::from_iter(form_urlencoded::parse(form.as_bytes()));
        let ticket = fields.iter().find(|(name, _)| name == FIELD).map(|(_, it)| it.to_string());
        if let Some(ticket) = &ticket {
            let subjects =
                fields.iter().filter(|(_, value)| !value.is_empty()).flat_map(|(name, value)| {
                    let inside =
                        ITEM.find_iter(name).chain(ITEM.find_iter(value)).map(|id| id.as_str());
                    inside.chain(SUBJECTS.contains(&&**name).then_some(&**value))
                });
            self.check(ledger, ticket, &Vec::from_iter(subjects))?;
        }
        let done = act(ledger).map_err(|refusal| in_words(ledger, refusal))?;
        self.0.extend(ticket);
        Ok(done)
    }

    fn check(&self, ledger: &Ledger, ticket: &str, subjects: &[&str]) -> Result<()> {
        let mut parts = ticket.splitn(3, '.').skip(1);
        let (commit, branch) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let why = if self.0.contains(ticket) {
            "that was sent twice, and only the first time counted"
        } else if branch != checkout(ledger)? {
            "another branch was checked out after this page was made, so nothing was written. Reload it"
        } else if review::is_touched_since(ledger, commit, subjects)? {
            "that has changed since this page was made, so nothing was written. Reload it"
        } else {
            return Ok(());
        };
        Err(HttpError::refused(why))
    }
}

/// The page shows items by their words, so a refusal names them by those too.
fn in_words(ledger: &Ledger, mut refusal: HttpError) -> HttpError {
    let words = |id: &Captures| {
        let item =
            resolve::item(ledger.index(), &id[0]).and_then(|id| views::item(ledger.index(), &id));
        item.map_or(id[0].to_owned(), |item| format!("“{}”", excerpt(&item.body, 80)))
    };
    refusal.message = ITEM.replace_all(&refusal.message, words).into_owned();
    refusal
}
