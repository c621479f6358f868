//! What the judge and `load` read.
