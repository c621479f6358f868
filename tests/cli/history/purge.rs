//! After `purge`, the words are in no git object, no file under the ledger and no page of the index.

use super::*;
use crate::sandbox::transcript;

/// No pattern takes it for a secret, and the full-text index keeps it as it is.
const SECRET: &str = "zq8xt3vb7nk2";
const PHRASE: &str = "the vault in the cellar opens with";

fn conversation(turns: usize) -> String {
    let said =
        ["Use pnpm.", &format!("Note that {PHRASE} {SECRET} and mind it"), "Keep cents.", "Go on."];
    transcript("a", "/code/shop", &said[..turns])
        .replace("Reply 1.", &format!("I will use {SECRET}."))
        .replace("Reply 2.", &format!("Done, with KEY={SECRET} set."))
}

/// A ledger that repeats the secret in every way. Returns the id of its prompt.
fn leaky(s: &Sandbox) -> String {
    s.ok(&["import", &s.write("a.jsonl", conversation(3))]);
    let ids = s.column("SELECT id FROM prompts ORDER BY turn");
    let mut leak = judgement(&ids[1], &format!("The code is {SECRET}."));
    leak["items"][0]["quote"] = PHRASE.into();
    s.load(&json!([judgement(&ids[0], "Use pnpm."), leak, judgement(&ids[2], "Keep cents.")]), &[])
        .expect(0);
    let items =
        s.column("SELECT i.id FROM items i JOIN prompts p ON p.id = prompt_id ORDER BY turn");
    s.ok(&["link", &items[0], "depends_on", &items[1]]);
    s.ok(&["mark", &items[0], "acted", "--reason", &format!("tried {SECRET}")]);
    s.ok(&["reword", &items[1], &format!("Open with {SECRET}.")]);
    s.ok(&["undo"]);
    s.ok(&["mark", &items[1], "acted", "--branch", "review"]);
    s.write("ledger/canon/vault.md", skill("vault", &format!("Type {SECRET} first.")));
    s.commit_all(&format!("Note that {PHRASE} {SECRET}"));
    s.git(&["tag", "-a", "v1", "-m", &format!("with {SECRET}")]);
    s.git(&["gc", "--quiet"]);
    s.ok(&["search", SECRET]);
    ids[1].clone()
}

/// Where the words are: among git's objects, packed or loose, reachable or not, and in which files.
fn copies(s: &Sandbox) -> Vec<String> {
    let holds = |bytes: &[u8]| {
        [SECRET, PHRASE].iter().any(|it| memchr::memmem::find(bytes, it.as_bytes()).is_some())
    };
    let files = walkdir::WalkDir::new(&s.ledger).into_iter().flatten().map(|it| it.into_path());
    let files = files.filter(|path| fs::read(path).is_ok_and(|bytes| holds(&bytes)));
    let objects = s.git(&["cat-file", "--batch-all-objects", "--batch"]);
    let objects = holds(objects.as_bytes()).then(|| "objects".to_owned());
    files.map(|path| path.display().to_string()).chain(objects).collect()
}

#[test]
fn the_words_are_nowhere_and_the_rest_is_kept() {
    let s = Sandbox::new();
    let id = leaky(&s);
    s.write(
        "ledger/.git/heeded/waiting/judge/kept.json",
        json!({"prompts": [id], "text": SECRET}).to_string(),
    );
    s.write("ledger/.heeded/cache.json", SECRET);
    let (before, tip) = (copies(&s), s.tip());
    for place in ["objects", "index.sqlite", "ledger/prompts", "ledger/links", "vault.md"] {
        assert!(before.iter().any(|copy| copy.contains(place)), "{place}: {before:?}");
    }
    s.fails(&["purge", &id]).says("needs confirmation");
    s.ok(&["purge", &id, "--dry-run"]).says("canon/vault.md");
    assert_eq!((copies(&s), s.tip()), (before, tip));

    let said = s.ok(&["purge", &id, "--yes"]).says("only this clone is clean");
    assert!(!said.to_string().contains(SECRET));
    assert_eq!(copies(&s), [""; 0]);
    assert_eq!(s.live(), ["Keep cents.", "Use pnpm."]);
    assert_eq!(
        s.column("SELECT status_reason FROM items WHERE status = 'acted'"),
        ["tried (purged)"]
    );
    assert_eq!(s.git(&["for-each-ref", "--format=%(refname:short)"]), "main\nreview\nv1");
    s.ok(&["check"]).says("0 errors, 0 warnings");
    s.fails(&["undo", "HEAD"]).says("gone for good");
    assert_eq!(s.json(&["purge", &id, "--yes"])["commit"], Value::Null);
    s.assert_sound();
}

#[test]
fn no_import_brings_the_words_back() {
    let s = Sandbox::new();
    s.ok(&["purge", &leaky(&s), "--yes"]);
    let words = format!("Note that {PHRASE} {SECRET} and mind it");
    let entry = json!({"display": words, "timestamp": 1_772_355_720_000_u64, "project": "/code/shop", "sessionId": "a"});
    let files =
        [s.write("a.jsonl", conversation(4)), s.write("history.jsonl", format!("{entry}\n"))];
    for file in files {
        s.ok(&["import", &file]).says("purged");
    }
    assert_eq!(
        s.column("SELECT text_raw FROM prompts ORDER BY turn"),
        ["Use pnpm.", "Keep cents.", "Go on."]
    );
    assert_eq!(copies(&s), [""; 0]);
}

#[test]
fn a_prompt_that_only_history_has_is_purged_too() {
    let s = Sandbox::new();
    let id = &s.say("a", &[SECRET])[0];
    s.ok(&["undo"]);
    s.ok(&["purge", &id[..10], "--yes"]);
    assert_eq!(copies(&s), [""; 0]);
    s.fails(&["purge", "cc-none", "--yes"]).says("no item or prompt");
}

#[test]
fn other_prompts_are_named_and_lose_only_words_that_are_named() {
    let s = Sandbox::new();
    let id = leaky(&s);
    let other = &s.say("b", &[&format!("Is {SECRET} still good?")])[0];
    assert_eq!(s.json(&["purge", &id, "--yes"])["also_in"], json!([other]));
    s.ok(&["show", other]).says(SECRET);
    s.ok(&["purge", "--words", SECRET, "--yes"]).says("removes those words from");
    s.ok(&["show", other]).says("Is (purged) still good?");
    assert_eq!(copies(&s), [""; 0]);
    s.ok(&["check"]);
}

#[test]
fn what_would_keep_the_words_stops_the_purge() {
    let s = Sandbox::new();
    let (id, tip) = (leaky(&s), s.tip());
    let draft = s.write("ledger/candidates/draft.md", SECRET);
    s.fails(&["purge", &id, "--yes"]).says("candidates/draft.md");
    s.git(&["stash", "--quiet", "--include-untracked"]);
    s.fails(&["purge", &id, "--yes"]).says("stash");
    s.git(&["stash", "pop"]);
    s.git(&["worktree", "add", "--quiet", "../other", "review"]);
    s.fails(&["purge", &id, "--yes"]).says("other work trees");
    assert_eq!((s.tip(), fs::read_to_string(draft).unwrap()), (tip, SECRET.to_owned()));
}

#[test]
fn sync_refuses_history_from_before_the_purge_until_every_clone_has_purged() {
    let a = Sandbox::new();
    let id = leaky(&a);
    let b = clone_of(&a.publish());
    a.git(&["remote", "set-head", "origin", "main"]);
    a.ok(&["purge", &id, "--yes"]).says("git push --force origin main");
    a.assert_sound();
    a.fails(&["sync"]).says("origin/main has history from before a purge");
    b.rules("b", &["Pushed meanwhile."]);
    b.ok(&["sync"]);
    a.fails(&["sync"]).says("from before a purge").says(&b.tip());
    assert_eq!(copies(&a), [""; 0]);

    a.git(&["push", "--quiet", "--force", "origin", "main"]);
    b.fails(&["sync"]).says(&format!("heeded purge {id}"));
    b.ok(&["purge", &id, "--yes"]);
    b.ok(&["sync"]);
    a.ok(&["sync"]);
    assert_eq!((a.tables(), a.live().len()), (b.tables(), 3));
    assert_eq!([copies(&a), copies(&b)].concat(), [""; 0]);
}

#[test]
fn named_words_leave_a_projects_name_and_what_must_stay_is_named() {
    let s = Sandbox::new();
    s.ok(&[
        "import",
        &s.write("a.jsonl", transcript("a", &format!("/code/{SECRET}"), &["Use pnpm."])),
    ]);
    s.ok(&["purge", "--words", SECRET, "--yes"]).says("the words name 1 project");
    assert_eq!(copies(&s), [""; 0]);

    s.say("quiet-otter", &["Use npm."]);
    let purged = s.json(&["purge", "--words", "quiet-otter", "--yes"]);
    assert_eq!(purged["stays_in"], json!(["the field session", "the name of a file"]));
    s.assert_sound();
}

#[test]
fn a_pattern_that_holds_the_words_goes_and_its_rule_stays() {
    let s = Sandbox::new();
    let patterns = json!([
        {"command": "vault", "with": [SECRET], "example": format!("vault {SECRET}")},
        {"command": "npm", "example": "npm install"},
    ]);
    s.ok(&["remember", "Keep out of the vault.", "--broken-by", &patterns.to_string()]);
    s.ok(&["purge", "--words", SECRET, "--yes"]);
    assert_eq!(copies(&s), [""; 0]);
    assert_eq!(s.json(&["guard"])[0]["broken_by"], json!([patterns[1]]));
    s.ok(&["check"]);
}

#[test]
fn named_words_stay_out_when_their_conversation_grows() {
    let s = Sandbox::new();
    let whole = conversation(4);
    let end = whole.match_indices('\n').map(|(at, _)| at).find(|&at| whole[..at].contains(PHRASE));
    s.ok(&["import", &s.write("a.jsonl", &whole[..=end.unwrap()])]);
    s.ok(&["purge", "--words", SECRET, "--words", PHRASE, "--yes"]);
    s.ok(&["import", &s.write("a.jsonl", &whole)]);
    assert_eq!(copies(&s), [""; 0]);
    assert!(
        s.column("SELECT reply FROM prompts ORDER BY turn")[1].contains("I will use (purged).")
    );
    s.ok(&["check"]);
}

#[test]
fn a_whole_conversation_or_project_goes_and_stays_out() {
    let sandbox = Sandbox::new();
    sandbox.rules("one", &["Keep the cellar locked.", "Feed the quokka."]);
    sandbox.rules("two", &["Keep cents."]);
    sandbox.write("transcripts/blog.jsonl", transcript("blog", "/code/blog", &["Use tabs."]));
    let import = || sandbox.ok(&["import", "transcripts"]);
    let history = || sandbox.git(&["log", "--all", "--patch"]);
    import();
    sandbox.fails(&["purge", "--project", "shpo", "--yes"]).says("shpo");

    sandbox.ok(&["purge", "--session", "one", "--yes"]).says("Purged 2 prompts of one");
    assert!(!history().contains("cellar") && !history().contains("quokka"));
    assert_eq!(sandbox.live(), ["Keep cents."]);
    sandbox.ok(&["purge", "--project", "shop", "--yes"]).says("--exclude");
    assert!(!history().contains("Keep cents"));
    import();
    assert_eq!(sandbox.column("SELECT text_raw FROM prompts"), ["Use tabs."]);
    sandbox.assert_sound();
}
