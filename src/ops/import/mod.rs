//! Commits what the sources read.

pub use crate::sources::{
    Carried, DateOrder, Options, Report, import, is_excluded, unread, usual_folders,
};
