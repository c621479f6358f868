//! One file for each page: it asks the library, and fills the template of the same name.

pub mod conflicts;
pub mod exclusions;
pub mod guards;
pub mod habits;
pub mod health;
pub mod history;
pub mod item;
pub mod lists;
pub mod morning;
pub mod review;
pub mod search;
pub mod skills;
pub mod sql;
pub mod triage;
