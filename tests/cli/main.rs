//! The real binary, in a sealed home with a fixed clock.

mod sandbox;

mod agents;
mod core;
mod guard;
mod history;
mod judging;
mod skills;
mod sources;
mod web;
