//! Wording that the surfaces share. They only lay it out.

pub mod briefing;
pub mod digest;
pub mod guard;
pub mod labels;
pub mod overview;
pub mod review;
pub mod setup;
pub mod skills;
pub mod triage;
