//! What a hook prints, in the shape that each agent reads.

use serde_json::{Map, Value, json};

use crate::agents::Agent;

#[derive(Default)]
pub struct Answer {
    /// For the model.
    pub context: String,
    /// For the person.
    pub message: Option<String>,
    pub verdict: Option<Verdict>,
}

/// With its reason.
pub enum Verdict {
    Ask(String),
    Deny(String),
}

impl Answer {
    /// Codex ignores an answer that has one key which it does not know.
    pub fn for_agent(self, agent: Agent, event: &str) -> Option<Value> {
        let (mut top, mut specific) = (Map::new(), Map::new());
        if !self.context.is_empty() {
            specific.insert("additionalContext".into(), self.context.into());
        }
        if let Some(verdict) = self.verdict {
            let (decision, reason) = match verdict {
                Verdict::Ask(reason) => ("ask", reason),
                Verdict::Deny(reason) => ("deny", reason),
            };
            let (fields, keys) = match agent {
                Agent::Gemini => (&mut top, ["decision", "reason"]),
                _ => (&mut specific, ["permissionDecision", "permissionDecisionReason"]),
            };
            fields.extend(keys.map(String::from).into_iter().zip([json!(decision), json!(reason)]));
        }
        if agent == Agent::Copilot {
            top.extend(specific);
        } else if !specific.is_empty() {
            let named = [("hookEventName".to_owned(), json!(event))].into_iter().chain(specific);
            top.insert("hookSpecificOutput".into(), Map::from_iter(named).into());
        }
        top.extend(self.message.map(|message| ("systemMessage".to_owned(), message.into())));
        (!top.is_empty()).then_some(top.into())
    }
}
