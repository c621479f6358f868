//! Guards: how far a rule is enforced on this machine, and how well it has been kept.

mod amend;
mod decide;
mod levels;
mod machine;
mod standing;

pub use amend::{Setting, dismiss, read_patterns, rule, set, set_patterns};
pub use decide::{Pending, Stop, decide};
pub use levels::{Level, Levels};
pub use standing::{Advice, RuleRecord, Standing, advice, breaches, records, standing, standings};
