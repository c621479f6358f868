//! Whether a tool call breaks a rule. Pure: what a call's own text cannot tell, such as the branch,
//! comes from its [`Surroundings`].

mod arguments;
mod checkouts;
mod globs;
mod matcher;
pub mod paths;
pub mod shell;
#[cfg(test)]
mod tests;
mod trail;
mod validate;

pub use checkouts::{Checkout, Surroundings};
pub use matcher::{Call, Matcher};
pub use trail::Trail;
pub use validate::{PatternError, read_pattern, validate};
