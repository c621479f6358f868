//! What an import reads.
