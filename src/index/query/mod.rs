//! Every read of the index, as typed functions. No SQL is written outside `index/`.

pub mod breaches;
pub mod counts;
pub mod digest;
pub mod exclusions;
pub mod export;
pub mod folders;
pub mod habits;
pub mod history;
pub mod import;
pub mod items;
pub mod judging;
pub mod patterns;
pub mod recall;
pub mod repeats;
pub mod rules;
pub mod search;
pub mod setup;
pub mod show;
pub mod skills;
pub mod trend;
pub mod views;
