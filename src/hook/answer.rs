//! What a hook prints, in the shape that each agent reads.

use serde_json::{Map, Value, json};

use crate::agents::Agent;

#[derive(Default)]
pub struct Answer {
    /// For the model.
    pub context: String,
    /// For the person.
    pub message: Option<String>,
}

impl Answer {
    pub fn for_agent(self, agent: Agent, event: &str) -> Option<Value> {
        let (mut top, mut specific) = (Map::new(), Map::new());
        if !self.context.is_empty() {
            specific.insert("additionalContext".into(), self.context.into());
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
