//! Runs the librarian.
