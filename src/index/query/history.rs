//! What review, check, undo and purge read.
