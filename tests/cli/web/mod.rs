mod actions;
mod guards;
mod pages;
mod server;
