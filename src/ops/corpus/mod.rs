//! Operations on what was said and what it meant. Each reads the index, and adds to a transaction.

mod decide;
pub mod exclusions;
pub mod export;
mod extract;
pub mod lineage;
mod load;
mod load_files;
mod markers;
mod noise;
pub mod projects;
mod remember;
pub mod resolve;
mod restore;
mod search;
mod show;
mod status;
pub mod tombstones;
pub mod trend;
pub mod views;

pub use decide::Decisions;
pub use extract::{PromptRow, Selection, Shard, extract};
pub use load::{Author, Loaded, Loader, is_quoted_from};
pub use load_files::{Load, load};
pub use markers::Markers;
pub use noise::drop_noise;
pub use remember::{Rule, remember};
pub use restore::Restored;
pub use search::{Hit, each_hit, search};
pub use show::{ItemDetail, PromptDetail, Shown, Step, show};
pub use status::{Counts, counts};
pub use views::{Filter, ItemRow};
