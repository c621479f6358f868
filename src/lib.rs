//! heeded
