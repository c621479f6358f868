use crate::sandbox::Sandbox;

#[test]
fn writes_leave_git_clean_with_no_identity_configured() {
    let sandbox = Sandbox::new();
    let rules = sandbox.rules("s", &["Use tabs.", "Use spaces."]);
    sandbox.ok(&["link", &rules[1], "supersedes", &rules[0]]);
    sandbox.assert_sound();
    assert_eq!(sandbox.column("SELECT body FROM live_parameters"), ["Use spaces."]);
    assert_eq!(sandbox.git(&["log", "--format=%an"]), ["heeded"; 4].join("\n"));
}
