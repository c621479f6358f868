//! Has a model judge the queue.
