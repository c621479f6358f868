//! `heeded serve` in a sandbox, and a client that sends exactly the headers that it is given.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use regex::Regex;

use crate::sandbox::Sandbox;

pub struct Server {
    child: Child,
    /// `127.0.0.1:PORT`.
    pub host: String,
    /// `/TOKEN/`.
    pub root: String,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

pub fn encoded(fields: &[(&str, &str)]) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}

impl Server {
    pub fn start(sandbox: &Sandbox) -> Self {
        Self::run(sandbox.command(&["serve"]))
    }

    pub fn run(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let (host, token) = url.trim().strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { child, host: host.to_owned(), root: format!("/{token}") }
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let headers: String =
            headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let request = format!(
            "{method} {path} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\
             Content-Type: application/x-www-form-urlencoded\r\n\r\n{body}",
            body.len()
        );
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    pub fn get(&self, page: &str) -> Reply {
        self.send("GET", &format!("{}{page}", self.root), &[("Host", &self.host)], "")
    }

    /// A page that must load.
    #[track_caller]
    pub fn page(&self, page: &str) -> Reply {
        self.get(page).expect(200)
    }

    pub fn post(&self, action: &str, fields: &[(&str, &str)]) -> Reply {
        let headers = [("Host", &*self.host), ("Origin", &format!("http://{}", self.host))];
        self.send("POST", &format!("{}{action}", self.root), &headers, &encoded(fields))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Reply {
    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }

    /// What a reader sees below the navigation, on one line.
    pub fn text(&self) -> String {
        let main = self.body.split_once("<main").map_or(&*self.body, |(_, main)| main);
        let main = main.split_once("<aside id=\"keys").map_or(main, |(main, _)| main);
        let bare = Regex::new("<[^>]*>").unwrap().replace_all(main, " ");
        bare.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.text().contains(words), "no {words:?} in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn lacks(self, words: &str) -> Self {
        assert!(!self.text().contains(words), "{words:?} is in:\n{}", self.text());
        self
    }

    /// The first group of each match in the markup, with its entities decoded.
    pub fn all(&self, pattern: &str) -> Vec<String> {
        let decoded =
            |text: &str| text.replace("&#34;", "\"").replace("&#38;", "&").replace("&amp;", "&");
        let pattern = Regex::new(pattern).unwrap();
        pattern.captures_iter(&self.body).map(|found| decoded(&found[1])).collect()
    }

    pub fn titles(&self) -> Vec<String> {
        self.all(r#"<a class="title[^>]*>([^<]*)<"#)
    }
}
