//! Every read of the index, as typed functions. No SQL is written outside `index/`.
