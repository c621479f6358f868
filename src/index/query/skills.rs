//! Reads of skills and the librarian's runs.
