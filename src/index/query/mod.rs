//! Every read of the index, as typed functions. No SQL is written outside `index/`.

pub mod history;
pub mod import;
pub mod items;
pub mod judging;
pub mod recall;
pub mod skills;
