//! How rules are put to an agent.
