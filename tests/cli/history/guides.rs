//! Runs every `sh` block of the guides, as a reader would.

use std::path::Path;

use super::*;

/// `variables` stand for what the reader picks from the output.
fn follow(s: &Sandbox, guide: &str, variables: &[(&str, &str)]) -> Output {
    let blocks = guide.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap());
    let folder = Path::new(env!("CARGO_BIN_EXE_heeded")).parent().unwrap().display();
    s.write("home/.gitconfig", "[user]\nname = dev\nemail = dev@example.com\n");
    let mut shell = s.sealed("sh");
    shell.args(["-euc", &blocks.collect::<String>()]).envs(variables.iter().copied());
    shell.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
    s.output(&mut shell, b"").expect(0)
}

#[test]
fn reviewing_exclusions() {
    let s = Sandbox::new();
    let ids = s.say("a", &[NOISE, &format!("Why does it print {NOISE}?")]);
    s.publish();
    follow(&s, include_str!("../../../docs/reviewing.md"), &[("ID", &ids[1])])
        .says("Why does it print");
    assert_eq!(s.queue(), [&*ids[1]]);
    assert!(fs::read_to_string(s.root.join("body.md")).unwrap().contains("Dropped as noise"));
    assert_eq!(s.git(&["rev-parse", "origin/main"]), s.tip());
    s.assert_sound();
}

#[test]
fn undoing_a_bad_load() {
    let s = Sandbox::new();
    s.rules("good", &["Use pnpm."]);
    s.rules("bad", &["Use npm."]);
    let bad = s.tip();
    s.ok(&["remember", "Keep cents."]);
    follow(&s, include_str!("../../../docs/undoing.md"), &[("COMMIT", &bad)]).says("[undone] Load");
    assert_eq!((s.live(), s.queue().len()), (vec!["Keep cents.".into(), "Use pnpm.".into()], 1));
}

#[test]
fn sharing_a_ledger() {
    let s = Sandbox::new();
    let ids = s.say("a", &["Use pnpm.", "The door code is 7731-xq"]);
    let url = s.root.join("remote.git").to_str().unwrap().to_owned();
    s.git(&["init", "--quiet", "--bare", &url]);
    follow(&s, include_str!("../../../docs/sharing.md"), &[("URL", &url), ("ID", &ids[1])]);
    assert_eq!(s.live(), ["Keep money in integer cents."]);
    for ledger in [s.ledger.to_str().unwrap(), s.root.join("laptop").to_str().unwrap()] {
        assert!(!s.git(&["-C", ledger, "log", "--all", "-p"]).contains("7731"));
        assert_eq!(s.git(&["-C", ledger, "rev-parse", "HEAD"]), s.tip());
    }
}
