mod actions;
mod digest;
mod guards;
mod pages;
pub mod server;
mod trust;
