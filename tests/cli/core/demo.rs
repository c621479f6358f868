use crate::sandbox::Sandbox;

const README: &str = include_str!("../../../README.md");

#[test]
fn the_readme_shows_the_demo_as_it_is() {
    let sandbox = Sandbox::empty();
    let shown = sandbox.ok(&["demo", "sample"]).says("model-labelled").stdout;
    assert!(!sandbox.ledger.exists());
    let quoted = README.split("```text").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    assert!(quoted.lines().count() > 10);
    for line in quoted.lines().filter(|line| line.trim() != "…") {
        assert!(shown.lines().any(|shown| shown == line), "{line:?} is not in:\n{shown}");
    }
    for part in ["Decisions", "asked for in 3", "broken 2 times", "This call was not run"] {
        assert!(shown.contains(part), "{part:?} is not in:\n{shown}");
    }
    sandbox.fails(&["demo", "sample"]).says("is not empty");
}
