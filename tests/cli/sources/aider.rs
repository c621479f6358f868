use crate::sandbox::Sandbox;

/// `$` stands for the two spaces that aider puts at the end of its own lines.
const HISTORY: &str = "
# aider chat started at 2026-03-01 09:00:00

> Aider v0.86$

#### /add a.py$
> Added a.py to the chat$

#### Use tabs.$
#### $
#### Everywhere.$

#### A heading of the model's
> and its quotation.

Live or preview?

> Applied edit to a.py$
> Tokens: 1 sent$

#### /ask why?$

####  why?$

Because.

#### Because.$

#### <blank>$

#### # Fix any errors below, if possible.$

# aider chat started at 2026-03-02 10:00:00

#### /etc/hosts is off limits$

#### /etc/hosts is off limits$
";

pub fn history() -> String {
    HISTORY.replace('$', "  ")
}

#[test]
fn the_persons_lines_are_told_from_the_models_and_the_programs() {
    let sandbox = Sandbox::new();
    sandbox.import("shop/.aider.chat.history.md", history());
    let answer = "#### A heading of the model's\n> and its quotation.\n\nLive or preview?";
    assert_eq!(
        sandbox.dialogue(),
        [
            format!(
                "(This opens the conversation.) > Use tabs.\n\nEverywhere. > [edited a.py]\n{answer}"
            ),
            format!(
                "{answer}\n[aider Applied edit to a.py]\n(The words are the arguments of /ask.) > why? > Because."
            ),
            "(This opens the conversation.) > /etc/hosts is off limits > ".to_owned(),
            "(The agent had not said anything yet.) > /etc/hosts is off limits > ".to_owned(),
        ]
    );
    assert_eq!(sandbox.queue("DISTINCT replace(project, '\\', '/') LIKE '%/shop'"), ["1"]);
}

#[test]
fn times_are_local_and_ids_do_not_depend_on_the_zone() {
    let sandbox = Sandbox::new();
    let mut import = sandbox.command(&["import", &sandbox.write("a/history.md", history())]);
    sandbox.output(import.env("TZ", "<+02>-2"), b"").expect(0);
    assert_eq!(
        sandbox.queue("DISTINCT datetime(at, 'unixepoch')"),
        ["2026-03-01 07:00:00", "2026-03-02 08:00:00"]
    );
    assert_eq!(sandbox.import("b/history.md", history() + "\n#### More.  \n")["imported"], 1);
}

#[test]
fn a_history_whose_trailing_spaces_were_trimmed_still_has_its_prompts() {
    let sandbox = Sandbox::new();
    sandbox.import("history.md", HISTORY.replace('$', "").replace("#### A heading", "A heading"));
    assert_eq!(sandbox.queue("text_raw")[..2], ["Use tabs.\n\nEverywhere.", "why?"]);
}
