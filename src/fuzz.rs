//! Feeds arbitrary bytes to the parsers that are heeded's own. `fuzz/run` drives it, and a test
//! replays the seeds and everything that it ever found.

use serde_json::Value;

use crate::format::frontmatter::Document;
use crate::format::markers::Markers;
use crate::format::{judged, records, secret, skill, yaml};
use crate::guard::{Call, Matcher, Trail};
use crate::hook::payload::Payload;
use crate::librarian::action::Claim;
use crate::model::{Ending, Reply};
use crate::ops::skills::candidates::blocks::blocks;
use crate::record::{Action, CallOutcome, Judgement};

/// The first byte picks the parser, and the rest is its input.
pub fn parse(input: &[u8]) {
    let Some((parser, bytes)) = input.split_first() else { return };
    let text = &*String::from_utf8_lossy(bytes);
    match parser {
        b't' => crate::sources::fuzz(bytes),
        b'j' => judged::entries(text).into_iter().flatten().for_each(drop),
        b'f' => frontmatter(bytes, text),
        b'm' => model_reply(text),
        b'h' => drop(Payload::read(bytes).map(|payload| payload.words().len())),
        b'y' => record_file(bytes, text),
        b'w' => words(text),
        b'g' => guard(text),
        _ => {}
    }
}

fn frontmatter(bytes: &[u8], text: &str) {
    _ = (skill::decode("name", bytes), skill::faults("name", bytes));
    _ = (skill::decode_candidate(bytes, jiff::Timestamp::UNIX_EPOCH), blocks(text));
    let mut file = Document::parse(text);
    file.set("version", 2);
    assert_eq!(Document::parse(&file.render()).body, file.body);
}

fn model_reply(text: &str) {
    for ending in [Ending::Complete, Ending::Cut] {
        let reply = Reply { text: text.to_owned(), ending, ..Reply::default() };
        for (position, entry) in reply.salvage().0.into_iter().enumerate() {
            _ = Claim(&entry).action();
            judged::entry(entry, position);
        }
    }
}

fn record_file(bytes: &[u8], text: &str) {
    _ = records::decode::<Judgement>(bytes);
    if let Some(guess) = yaml::own_from_str(text) {
        assert_eq!(yaml::from_str::<Value>(text), Ok(guess));
    }
}

fn words(text: &str) {
    assert_eq!(yaml::from_str::<[String; 1]>(&yaml::to_string(&[text])), Ok([text.to_owned()]));
    assert_eq!(secret::find(&secret::redact(text)), []);
    Markers::new(&Default::default()).find(text);
}

/// A pattern on the first line, and a shell line after it.
fn guard(text: &str) {
    let (pattern, line) = text.split_once('\n').unwrap_or(("", text));
    let action = Action { command: Some(line.to_owned()), ..Action::default() };
    let (call, mut trail) = (Call::new(&action, "/home/a/b"), Trail::new(true));
    trail.arrive("/home/a/b", None);
    trail.follow(&call, CallOutcome::Ran);
    crate::guard::shell::commands(line);
    if let Ok(pattern) =
        crate::guard::read_pattern(&serde_json::from_str(pattern).unwrap_or_default())
    {
        let found = Matcher::new(&pattern).expect("it is valid").find(&call, &trail);
        assert!(found.is_none() || Matcher::may_match(&pattern, &action));
    }
}

#[test]
fn every_seed_and_every_find_is_handled() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/fuzz/seeds");
    let seeds: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|seed| seed.unwrap().path()).collect();
    assert!(seeds.len() >= 7);
    for seed in seeds {
        println!("{}", seed.display());
        parse(&std::fs::read(seed).unwrap());
    }
}
