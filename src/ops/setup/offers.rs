//! What setup leaves behind on this machine: hooks in each agent, and a daily cap.

use std::path::Path;

use serde::Serialize;
use toml_edit::{DocumentMut, InlineTable, Item, Table, Value};

use super::{Guide, Options, Question, Step};
use crate::agents::Agent;
use crate::capture::Settings;
use crate::error::{At, Result};
use crate::format::user_config::UserConfig;
use crate::install::edit::{Edit, split_bom, unreadable};
use crate::install::{Installed, Plan};
use crate::model::{self, Client};
use crate::ops::install;
use crate::store::disk;

const DAILY_USD: f64 = 1.0;
/// For a model with no known price.
const DAILY_TOKENS: u64 = 200_000;

#[derive(Debug, Serialize)]
pub struct Hooks {
    pub agent: Agent,
    pub installed: bool,
    /// Whether this run changed its settings.
    pub changed: bool,
    /// Why they could not be installed, or will not run.
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub enum DailyCap {
    Usd(f64),
    Tokens(u64),
}

/// Those that have been used on this machine.
pub fn agents() -> Vec<Agent> {
    let is_here = |agent: &Agent| {
        agent.folder().into_iter().chain(agent.transcripts()).any(|folder| folder.exists())
    };
    Agent::ALL.into_iter().filter(is_here).collect()
}

/// One agent's unreadable settings do not keep the hooks from another.
pub fn hooks<G: Guide>(dir: &Path, agents: &[Agent], guide: &G) -> Result<Vec<Hooks>, G::Error> {
    let agents = agents.iter().copied().filter(|agent| agent.has_hooks());
    let plans = Vec::from_iter(agents.map(|agent| (agent, install::plan(agent, dir))));
    let changes = |plan: &Result<Plan>| plan.as_ref().is_ok_and(|plan| !plan.edits.is_empty());
    let wanting = Vec::from_iter(plans.iter().filter(|(_, plan)| changes(plan)).map(|it| it.0));
    let is_agreed = !wanting.is_empty() && guide.ask(Question::Hooks(&wanting))?;
    let mut all = Vec::new();
    for (agent, plan) in plans {
        let mut hooks = Hooks { agent, installed: false, changed: false, problem: None };
        if is_agreed || !wanting.contains(&agent) {
            match plan.and_then(|plan| plan.apply()).and_then(|()| Installed::find(agent)) {
                Ok(found) => {
                    (hooks.installed, hooks.changed) = (true, wanting.contains(&agent));
                    hooks.problem = found.obstacle.map(|obstacle| obstacle.to_string());
                }
                Err(error) => hooks.problem = Some(error.to_string()),
            }
        }
        guide.tell(Step::Hooked(&hooks))?;
        all.push(hooks);
    }
    Ok(all)
}

/// A cap that is set already stays, unless another was asked for. A day gets no more than this run did.
pub fn daily_cap<G: Guide>(client: &Client, options: &Options, guide: &G) -> Result<(), G::Error> {
    if Settings::load()?.has_cap() && options.daily_usd.is_none() {
        return Ok(());
    }
    let cap = match (options.daily_usd, client.is_priced()) {
        (Some(usd), _) => DailyCap::Usd(usd),
        (None, true) => DailyCap::Usd(DAILY_USD.min(options.caps.max_cost.unwrap_or(DAILY_USD))),
        (None, false) => {
            DailyCap::Tokens(DAILY_TOKENS.min(options.caps.max_tokens.unwrap_or(DAILY_TOKENS)))
        }
    };
    let is_nothing = matches!(cap, DailyCap::Usd(0.0) | DailyCap::Tokens(0));
    if is_nothing && !Settings::load()?.judges() {
        return Ok(());
    }
    if is_nothing || guide.ask(Question::DailyCap(client, cap))? {
        // The worker must call the model that was agreed to, whichever is first at hand later.
        let backend = client.name().split('/').next().unwrap_or_default().to_owned();
        save(cap, &backend, &options.model)?;
        guide.tell(Step::Capped(cap))?;
    }
    Ok(())
}

/// Changes only these keys of the user's config, and keeps its comments.
fn save(cap: DailyCap, backend: &str, model: &model::Settings) -> Result<()> {
    let config = UserConfig::load()?;
    let (path, mut edit) = (config.path(), Edit::of(config.path())?);
    let (bom, text) = split_bom(edit.text());
    let mut document: DocumentMut = text.parse().map_err(|error| unreadable(path, error))?;
    let cap: (_, Value) = match cap {
        DailyCap::Usd(usd) => ("judge_daily_usd", usd.into()),
        DailyCap::Tokens(tokens) => ("judge_daily_tokens", (tokens as i64).into()),
    };
    set(&mut document, "capture", [(cap.0, Some(cap.1))]);
    let text = |value: &Option<String>| value.as_deref().map(Value::from);
    let price =
        |it: model::Price| InlineTable::from_iter([("input", it.input), ("output", it.output)]);
    let keys = [
        ("backend", Some(backend.into())),
        ("name", text(&model.name)),
        ("url", text(&model.url)),
        ("command", text(&model.command)),
        ("api_key_env", text(&model.api_key_env)),
        ("price", model.price.map(|it| price(it).into())),
        ("timeout", model.timeout.map(Value::from)),
        ("max_output_tokens", model.max_output_tokens.map(|it| i64::from(it).into())),
    ];
    let saved: model::Settings = config.section("model")?;
    if saved != *model || saved == model::Settings::default() {
        set(&mut document, "model", keys);
    }
    edit.after = Some(format!("{bom}{document}"));
    // A model's command may hold a key.
    disk::create_private_dir(&path.with_file_name("")).at(path)?;
    edit.apply()
}

/// A table's name counts in any letter case, as it does when it is read.
fn set<const N: usize>(document: &mut DocumentMut, name: &str, keys: [(&str, Option<Value>); N]) {
    let known = document.iter().map(|(key, _)| key).find(|key| key.eq_ignore_ascii_case(name));
    let name = known.unwrap_or(name).to_owned();
    let table = document.entry(&name).or_insert(Item::Table(Table::new()));
    let Some(table) = table.as_table_like_mut() else { return };
    for (key, value) in keys {
        match value {
            Some(value) => *table.entry(key).or_insert(Item::None) = Item::Value(value),
            None => _ = table.remove(key),
        }
    }
}
