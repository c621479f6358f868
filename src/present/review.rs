//! The sections of a review.
