//! One typed function for each thing that a person does. An operation never prints, and every
//! surface calls the same one.

mod ahead;
pub mod audit;
pub mod block;
pub mod capture;
pub mod chores;
pub mod corpus;
pub mod digest;
pub mod guard;
pub mod health;
pub mod import;
pub mod install;
pub mod judge;
pub mod librarian;
pub mod overview;
pub mod recall;
pub mod review;
pub mod setup;
pub mod skills;
