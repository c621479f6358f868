//! The judge against stand-in models, and the commands that check its work.

mod backends;
mod closing;
#[cfg(unix)]
mod command;
mod failures;
mod guards;
mod paying_once;
mod repeats;
mod runs;
mod server;
mod spending;
mod strict;
mod triage;

use serde_json::{Value, json};

use crate::sandbox::{Output, Sandbox};
use server::Server;

impl Sandbox {
    /// `heeded judge --yes` against `server`.
    fn judge(&self, server: &Server, flags: &[&str]) -> Output {
        self.run(&[&["judge", "--yes", "--model-url", &server.url], flags].concat())
    }

    #[track_caller]
    fn judged(&self, server: &Server, flags: &[&str]) -> Value {
        self.judge(server, &[&["--json"], flags].concat()).expect(0).json()
    }

    /// Says "Rule 0." and so on, `n` times.
    fn say_many(&self, n: usize) -> Vec<String> {
        let words: Vec<String> = (0..n).map(|n| format!("Rule {n}.")).collect();
        self.say("many", &words.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// Says each prompt and loads its item, a hard parameter unless it says otherwise.
    pub fn meant(&self, session: &str, said: &[(&str, Value)]) -> Vec<String> {
        let ids = self.say(session, &said.iter().map(|(words, _)| *words).collect::<Vec<_>>());
        let entries = ids.iter().zip(said).map(|(id, (words, fields))| {
            let mut item = json!({"kind": "parameter", "weight": "hard", "body": words});
            item.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
            json!({"prompt_id": id, "items": [item]})
        });
        self.load(&entries.collect(), &[]).expect(0);
        self.column(&format!(
            "SELECT i.id FROM items i JOIN prompts p ON p.id = prompt_id WHERE session = '{session}' ORDER BY turn"
        ))
    }

    #[track_caller]
    pub fn rows_in(&self, source: &str) -> usize {
        self.column(&format!("SELECT count(*) FROM {source}"))[0].parse().unwrap()
    }
}
