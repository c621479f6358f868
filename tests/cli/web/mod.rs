mod actions;
mod guards;
mod pages;
pub mod server;
mod trust;
