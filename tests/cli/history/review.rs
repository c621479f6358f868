//! Exclusions reviewed as a pull request.

use super::*;

#[test]
fn a_vetoed_exclusion_is_back_in_the_queue_and_stays_there() {
    let a = Sandbox::new();
    let quoted = format!("Why does it print {NOISE}?");
    let ids =
        a.say("a", &[NOISE, &quoted, "## Context Usage 4%", "Is ## Context Usage a heading?"]);
    let reviewer = clone_of(&a.publish());
    a.ok(&["drop-noise", "--branch", "review/noise"]);
    a.ok(&["restore", &ids[3], "--branch", "review/noise"]);
    a.ok(&["sync", "--branch", "review/noise"]);
    assert_eq!(a.queue(), ids);

    reviewer.ok(&["sync", "--branch", "review/noise"]);
    reviewer.git(&["switch", "--quiet", "review/noise"]);
    let line = format!("  prompt: {}\n", ids[1]);
    reviewer.replace(
        &reviewer.file_with("ledger/items", &ids[1]),
        &line,
        &format!("{line}  keep: true\n"),
    );
    reviewer.commit_all("Keep my question");
    reviewer.ok(&["check", "--base", "origin/main"]).says("0 errors, 0 warnings");
    let review = reviewer.json(&["review"]);
    assert_eq!(each(&review["exclusions"], "prompt_id"), [&*ids[2], &ids[0]]);
    assert_eq!(each(&review["restored"], "prompt_id"), [&*ids[3], &ids[1]]);
    reviewer.git(&["switch", "--quiet", "main"]);
    reviewer.git(&["merge", "--quiet", "--no-ff", "review/noise"]);
    reviewer.ok(&["sync"]);

    a.ok(&["sync"]);
    for again in [&["drop-noise"][..], &["import", "transcripts"], &["reindex"]] {
        a.ok(again);
        assert_eq!(a.queue(), [&*ids[1], &ids[3]]);
    }
    a.assert_sound();
}

#[test]
fn a_review_puts_a_judges_drops_first_and_folds_the_rest() {
    let s = Sandbox::new();
    let old = s.rules("old", &["Use npm."]);
    let ids =
        s.say("a", &[NOISE, "Use pnpm.", "hm, ok", "Supervisor loop tick 8", "## Context Usage"]);
    let branch = ["--branch", "today"];
    s.ok(&[&["drop-noise"], &branch[..]].concat());
    s.load(&json!([judgement(&ids[1], "Use pnpm."), dropped(&ids[2], "filler")]), &branch)
        .expect(0);
    s.ok(&[&["weigh", &old[0], "retracted"], &branch[..]].concat());
    s.ok(&["remember", "Said on main meanwhile."]);

    let text = s.ok(&["review", "today"]).to_string();
    insta::assert_snapshot!(&text[text.find("Prompts:").unwrap()..], @r"
    Prompts: 2 judged
    Exclusions: 1 by a judge, 3 as noise
    Rules: 1 entering, 1 leaving
    Decisions: 1 made
    Hard rules (possibility_count): 1, unchanged
    Open items: 1 → 2

    Dropped by a judge (1)
    cc-a350d73c  hm, ok
                 reason: filler

    Rules that leave (1)
    it-1f47bb59  Use npm. (hard, /code/shop)

    Rules that enter (1)
    it-cec91d33  Use pnpm. (hard, /code/shop)

    Decisions (1)
    it-1f47bb59  weight retracted on “Use npm.” by dev

    Noise: the marker ## Context Usage (1)
    cc-97e5ce77  ## Context Usage

    Noise: the marker Supervisor loop tick (2)
    cc-f06edff8  Supervisor loop tick 8
    cc-bd3cb4ad  Supervisor loop tick 7
    hint: `heeded restore ID --branch today` vetoes an exclusion.
    ");
    assert_eq!(s.json(&["review", "main..today"]), s.json(&["review", "today"]));
    assert_eq!(each(&s.json(&["review", "today~1"])["commits"], "operation"), ["load"]);
    let markdown = s.ok(&["review", "today", "--markdown"]).stdout;
    insta::assert_snapshot!(&markdown[..markdown.find("### Operations").unwrap()], @r"
    - Prompts: 2 judged
    - Exclusions: 1 by a judge, 3 as noise
    - Rules: 1 entering, 1 leaving
    - Decisions: 1 made
    - Hard rules (possibility_count): 1, unchanged
    - Open items: 1 → 2

    To veto an exclusion, add `keep: true` under its `prompt:` line in this pull request's files, or run `heeded restore ID --branch BRANCH`.

    ### Dropped by a judge (1)

    - `cc-a350d73ce560578b` `hm, ok`
      - reason: `filler`

    ### Rules that leave (1)

    - `it-1f47bb59` **hard** `Use npm.` in `/code/shop`

    ### Rules that enter (1)

    - `it-cec91d33` **hard** `Use pnpm.` in `/code/shop`

    ### Decisions (1)

    - `it-1f47bb59` `weight retracted` on `Use npm.`

    ### Dropped as noise

    <details><summary>1 × <code>the marker ## Context Usage</code></summary>

    - `cc-97e5ce778637d366` `## Context Usage`

    </details>

    <details><summary>2 × <code>the marker Supervisor loop tick</code></summary>

    - `cc-f06edff87b4692c6` `Supervisor loop tick 8`
    - `cc-bd3cb4ad4badf703` `Supervisor loop tick 7`

    </details>
    ");
}

#[test]
fn markdown_fits_a_forge_and_keeps_words_as_text() {
    let s = Sandbox::new();
    let hostile = "``` @everyone fixes #1 </details> ![x](y) \u{1b}[2J";
    let words = |n| format!("{hostile} {n} {}", "é long ".repeat(80));
    let said = Vec::from_iter(
        (0..300).map(words).chain((0..600).map(|n| format!("{NOISE} {}", words(n)))),
    );
    let ids = s.say("a", &Vec::from_iter(said.iter().map(String::as_str)));
    s.load(&ids[..300].iter().map(|id| dropped(id, hostile)).collect(), &["--branch", "b"])
        .expect(0);
    s.ok(&["drop-noise", "--branch", "b"]);

    let body = s.ok(&["review", "b", "--markdown"]).stdout;
    assert!((50_000..=60_000).contains(&body.len()), "{}", body.len());
    assert!(body.find("Dropped by a judge (300)").unwrap() < body.find("<summary>600 ×").unwrap());
    assert_eq!(body.matches("more, which `heeded review` lists").count(), 2);
    let outside_code = regex::Regex::new("```` .*? ````").unwrap().replace_all(&body, "");
    assert!(!outside_code.contains("@everyone") && !body.contains('\u{1b}'));
    assert_eq!(outside_code.matches("</details>").count(), 2);
    assert_eq!(s.json(&["review", "b"])["exclusions"].as_array().unwrap().len(), 900);
}

#[cfg(unix)]
#[test]
fn a_librarians_branch_shows_the_diffs_of_skills() {
    let s = Sandbox::new();
    s.librarian_says(&create("pin-it"), &[]);
    s.librarian_says(&patch("pin-it", "And retry."), &["--branch", "night"]);
    s.ok(&["review", "night"]).says("pin-it changed").says("+And retry.").says("+version: 2");
    s.ok(&["review", "night", "--markdown"]).says("```diff\n@@");
    s.ok(&["review"]).says("`heeded review night`");
    s.ok(&["skill", "quarantine", "pin-it", "--reason", "stale"]);
    assert_eq!(each(&s.json(&["review"])["skills"], "change"), ["quarantined"]);
}

#[test]
fn many_drops_are_folded_under_the_few_worth_reading() {
    let sandbox = Sandbox::new();
    let ticks = Vec::from_iter((0..20).map(|n| format!("Supervisor loop tick {n}")));
    let own = ["Go ahead.", "The cart is empty on reload.", "Never push on a Friday."];
    let said = Vec::from_iter(own.into_iter().chain(ticks.iter().map(String::as_str)));
    let (ids, before) = (sandbox.say("a", &said), sandbox.tip());
    sandbox.load(&ids[..3].iter().map(|id| dropped(id, "chat")).collect(), &[]).expect(0);
    sandbox.ok(&["drop-noise"]);
    let body = sandbox.ok(&["review", &format!("{}..HEAD", before.trim()), "--markdown"]).stdout;
    let unfolded = body.split("<details>").next().unwrap();
    let place = |text| unfolded.find(text);
    assert!(place(own[2]).is_some() && place(own[2]) < place(own[1]), "{body}");
    assert_eq!((place(own[0]), place("loop tick")), (None, None), "{body}");
    assert!(said.iter().all(|text| body.contains(text)));
}
