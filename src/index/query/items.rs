//! Reads of items and rules.
