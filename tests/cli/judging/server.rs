//! A scripted stand-in for a model's HTTP API, on loopback.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub struct Server {
    pub url: String,
    calls: Arc<Mutex<Vec<Call>>>,
}

#[derive(Clone)]
pub struct Call {
    /// Counted from 0.
    pub n: usize,
    pub at: Instant,
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
    pub prompts: Vec<Value>,
}

pub enum Response {
    /// A status, extra header lines and a body.
    Http(u16, &'static str, Value),
    /// Says nothing until the client gives up.
    Hang,
}

/// The stand-in's verdict: the prompt's words are a hard rule.
pub fn rule(prompt: &Value) -> Value {
    let words = &prompt["text_raw"];
    let item = json!({"kind": "parameter", "weight": "hard", "body": words, "quote": words});
    json!({"prompt_id": prompt["id"], "items": [item]})
}

pub fn says(text: &str, finish_reason: &str) -> Response {
    let choice = json!({"message": {"content": text}, "finish_reason": finish_reason});
    let usage = json!({"prompt_tokens": 1000, "completion_tokens": 100});
    Response::Http(200, "", json!({"model": "stand-in", "choices": [choice], "usage": usage}))
}

pub fn answers(entries: Vec<Value>) -> Response {
    says(&json!({ "entries": entries }).to_string(), "stop")
}

pub fn fails(status: u16, message: &str) -> Response {
    Response::Http(status, "", json!({"error": {"message": message}}))
}

impl Call {
    pub fn rules(&self) -> Vec<Value> {
        self.prompts.iter().map(rule).collect()
    }

    pub fn words(&self) -> Vec<&str> {
        self.prompts.iter().map(|prompt| prompt["text_raw"].as_str().unwrap()).collect()
    }

    pub fn system(&self) -> &str {
        self.body["messages"][0]["content"].as_str().unwrap()
    }
}

impl Server {
    pub fn obliging() -> Self {
        Self::new(|call| answers(call.rules()))
    }

    pub fn new(script: impl Fn(&Call) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (calls, script) = (Arc::new(Mutex::new(Vec::new())), Arc::new(script));
        let log = Arc::clone(&calls);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (log, script) = (Arc::clone(&log), Arc::clone(&script));
                std::thread::spawn(move || serve(&stream, &log, &*script));
            }
        });
        Self { url, calls }
    }

    pub fn calls(&self) -> Vec<Call> {
        self.calls.lock().unwrap().clone()
    }

    /// The words of every prompt that was sent, in order.
    pub fn heard(&self) -> Vec<String> {
        self.calls().iter().flat_map(Call::words).map(String::from).collect()
    }
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// None when the client went away, as one that is killed does.
fn serve(
    mut stream: &TcpStream,
    log: &Mutex<Vec<Call>>,
    script: &dyn Fn(&Call) -> Response,
) -> Option<()> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> =
        (&mut reader).lines().map_while(Result::ok).take_while(|l| !l.is_empty()).collect();
    let headers: HashMap<String, String> = (head.iter().filter_map(|line| line.split_once(": ")))
        .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        .collect();
    let mut body = vec![0; headers.get("content-length")?.parse().ok()?];
    reader.read_exact(&mut body).ok()?;
    let body: Value = serde_json::from_slice(&body).unwrap();
    let input = body["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap();
    let (path, prompts) =
        (head[0].split(' ').nth(1)?.to_owned(), serde_json::from_str(input).unwrap());
    let call = {
        let mut log = log.lock().unwrap();
        let call = Call { n: log.len(), at: Instant::now(), path, headers, body, prompts };
        log.push(call.clone());
        call
    };
    let refusal = super::strict::refusal(&call.path, &call.body);
    match refusal.map_or_else(|| script(&call), |why| fails(400, &why)) {
        Response::Hang => reader.read(&mut [0]).ok().map(drop),
        Response::Http(status, headers, body) => {
            let body = body.to_string();
            let length = body.len();
            write!(stream, "HTTP/1.1 {status} -\r\n{headers}connection: close\r\ncontent-length: {length}\r\n\r\n{body}").ok()
        }
    }
}
