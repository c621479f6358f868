use super::*;

#[test]
fn the_block_follows_the_ledger_and_the_rest_of_the_file_stays() {
    let sandbox = Sandbox::new();
    let mine = "\u{feff}# Shop  \r\n\r\nBuild with make.\r\n";
    let path = sandbox.write("shop/AGENTS.md", mine);
    let shop = sandbox.root.join("shop");
    judged(
        &sandbox,
        "a",
        shop.to_str().unwrap(),
        &[
            (
                "my boss hates spaces",
                vec![with(rule("Indent with tabs."), json!({"quote": "boss hates"}))],
            ),
            ("shorter", vec![with(rule("Keep names short."), json!({"weight": "preference"}))]),
            ("again: tabs", vec![rule("Indent with tabs.")]),
        ],
    );
    judged(
        &sandbox,
        "b",
        "/code/blog",
        &[(
            "blog",
            vec![
                rule("Post on Fridays."),
                with(rule("Never force-push."), json!({"scope": "global"})),
            ],
        )],
    );
    let (export, check) = (["export", "--to", &path], ["export", "--to", &path, "--check"]);

    sandbox.fails(&check).says("stale");
    assert_eq!(read(&path), mine);
    sandbox.ok(&export);
    let block = read(&path).strip_prefix(mine).unwrap().to_owned();
    assert_eq!(block.matches('\n').count(), block.matches("\r\n").count());
    insta::assert_snapshot!(block.replace('\r', "").trim_start(), @"
    <!-- heeded:begin -->
    <!-- Written by `heeded export --to`. Change a rule in the ledger, not here. -->

    ## Rules

    These are binding.

    - Indent with tabs.
    - Never force-push.

    ## Preferences

    Lean this way, unless there is a reason not to.

    - Keep names short.

    <!-- heeded:end -->
    ");
    sandbox.ok(&check);

    sandbox.write(&path, format!("{mine}{block}\nAfterword"));
    sandbox.ok(&check);
    sandbox.ok(&["reword", &id_of(&sandbox, "Keep names short."), "Keep names long."]);
    sandbox.fails(&check).says("+- Keep names long.");
    sandbox.ok(&export);
    assert_eq!(read(&path), format!("{mine}{}\nAfterword", block.replace("short", "long")));
}

#[test]
fn a_block_with_a_marker_missing_is_refused() {
    let sandbox = Sandbox::new();
    let text = "# Shop\n<!-- heeded:begin -->\nMy own words.\n";
    let path = sandbox.write("CLAUDE.md", text);
    sandbox.fails(&["export", "--to", &path]).says("on line 2");
    assert_eq!(read(&path), text);
}
