//! Wording that the surfaces share. They only lay it out.

pub mod briefing;
pub mod digest;
pub mod guard;
pub mod review;
pub mod skills;
