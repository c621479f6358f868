use serde_json::json;

use crate::sandbox::Sandbox;

const ROWS: &str = "id || ' ' || at || ' ' || project || ' ' || context || ' > ' || text_raw";

#[test]
fn json_and_csv_as_people_save_them_all_give_the_same_prompts() {
    let sandbox = Sandbox::new();
    let rows = [
        json!({"id": 1, "at": 1_772_355_600, "project": "shop", "text": "Use tabs, \"always\"."}),
        json!({"id": 2, "at": "2026-03-13T09:00:00Z", "project": "shop", "text": "Café\nau lait", "context": "Tea?"}),
    ];
    sandbox.import("a.json", json!(rows).to_string());
    let expected = sandbox.queue(ROWS);
    assert!(
        expected[0]
            .ends_with(" 1772355600 shop (This opens the conversation.) > Use tabs, \"always\".")
    );
    assert!(expected[1].ends_with(" 1773392400 shop Tea? > Café\nau lait"));

    let csv = "id,at,project,text,context\n1,2026-03-01 09:00,shop,\"Use tabs, \"\"always\"\".\",\n2,2026-03-13 09:00,shop,\"Café\nau lait\",Tea?\n";
    let separated = |by: &str| csv.replace(',', by).replace(&format!("tabs{by}"), "tabs,");
    let dated =
        |first, second| csv.replace("2026-03-01 09:00", first).replace("2026-03-13 09:00", second);
    let texts = [
        super::lines(&rows),
        format!("```json\n{:#}\n```\n", json!({"prompts": rows})).replace("\"text\"", "\"Text\""),
        csv.to_owned(),
        format!("sep=;\n{};;;;\n", separated(";")),
        separated("\t").replace('\n', "\r"),
        format!(
            "My notes, March\n\n{}",
            csv.replace("id,at,project,text", "ID, Date ,Project,TEXT")
        ),
        csv.replace(",context\n1,", ",context,mood\n\n1.0,"),
        dated("01.03.2026 09:00", "13.03.2026 09:00"),
        dated("3/1/26 9:00 AM", "3/13/26 9:00 AM"),
        dated("46082.375", "46094.375"),
    ];
    let western: Vec<u8> = csv.chars().map(|c| c as u8).collect();
    for bytes in texts.map(String::into_bytes).into_iter().chain([western]) {
        let other = Sandbox::new();
        other.ok(&["import", &other.write("notes", &bytes)]);
        assert_eq!(other.queue(ROWS), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn an_ambiguous_date_is_named_until_its_order_is_given() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "text,at\nOne.,2026-01-05\nTwo.,01/02/2026\n");
    for _ in 0..2 {
        let refusal = sandbox.fails(&["import", "a.csv"]);
        refusal.says("a.csv:3: the date \"01/02/2026\" is ambiguous: it could be 2026-02-01 or 2026-01-02; pass --date-order");
    }
    assert_eq!(sandbox.queue("id"), [""; 0]);
    sandbox.ok(&["import", "a.csv", "--date-order", "DMY"]);
    assert_eq!(sandbox.queue("date(at, 'unixepoch')"), ["2026-01-05", "2026-02-01"]);
}

#[test]
fn a_file_that_could_be_misread_is_refused_whole() {
    let sandbox = Sandbox::new();
    let cases: [(&[u8], &str); 11] = [
        (b"role,text\nuser,a\nClaude,b\n", ":3: the role \"Claude\" is unknown"),
        (b"text,project\nfine,a\nUse tabs, always,shop\n", ":3: 3 cells under 2 columns"),
        (
            b"text,at\nfine,\n\"Never closed,\nnext,\n",
            ":3: a double quote opens a cell and is never closed",
        ),
        (b"text,at\nfine,soon\n", ":2: \"soon\" is not a date"),
        (
            b"text,at\na,13/01/2026\nb,01/13/2026\n",
            ":3: the date \"01/13/2026\" is not in the same order",
        ),
        (b"text,Text\na,b\n", ":2: two columns are called \"text\""),
        (b"id, text\n1, \"Tabs, always\"\n", ":2: a space stands before the double quote"),
        (b"t\0e\0x\0t\0\n\0a\0", "UTF-16 without a byte order mark"),
        (b"{\"text\": \"a\"}\n{\"text\": [\"b\"]}\n", ":2: \"text\" has to be text or a number"),
        (b"[{\"text\": \"a\"},\n{\"text\": \"b\"", ":2: the file ends in the middle of its JSON"),
        (b"prompt,at\na,2026-01-01\n", "needs a field called \"text\""),
    ];
    for (content, message) in cases {
        sandbox.fails(&["import", &sandbox.write("a.csv", content)]).says(message);
    }
    assert_eq!(sandbox.column("SELECT count(*) FROM prompts"), ["0"]);
}

#[test]
fn rows_keep_their_ids_as_a_file_grows_and_never_share_one() {
    let sandbox = Sandbox::new();
    sandbox.import("a.csv", "text\nyes\nA \"live\" one is fine, really\nyes\n");
    assert_eq!(sandbox.queue("text_raw"), ["yes", "A \"live\" one is fine, really", "yes"]);
    assert_eq!(
        sandbox.import("a.csv", "text\nNew.\nyes\nA \"live\" one is fine, really\nyes\nyes\n")["imported"],
        2
    );
    assert_eq!(
        sandbox.import("b.csv", "id,text\n1,From one file.\n2,\n")["left_out"],
        json!({"no text": 1})
    );
    assert_eq!(sandbox.import("c.csv", "id,text\n1,From another.\n")["imported"], 1);
}

#[test]
fn the_agents_rows_are_context_and_not_prompts() {
    let sandbox = Sandbox::new();
    let rows = "session,role,text\na,system,Be kind.\na,user,Build it.\nb,user,Other.\na,Assistant,Live or preview?\na,user,Live.\nb,user,More.\n";
    sandbox.import("chat.csv", rows);
    assert_eq!(
        sandbox.dialogue(),
        [
            "(This opens the conversation.) > Build it. > Live or preview?",
            "Live or preview? > Live. > ",
            "(This opens the conversation.) > Other. > ",
            "(What the agent had said is not recorded.) > More. > ",
        ]
    );
}

#[test]
fn a_folder_of_unrelated_json_imports_nothing_and_says_so() {
    let sandbox = Sandbox::new();
    for (name, content) in [
        ("package.json", r#"{"name": "shop", "id": 1, "timestamp": 2}"#),
        ("tweets.json", r#"[{"id": 1, "text": "Lunch!", "likes": 3}]"#),
        ("button.json", r#"{"text": "Submit"}"#),
        ("index.json", r#"{"mapping": {"properties": {"message": {"type": "text"}}}}"#),
        ("log.jsonl", "{\"type\": \"user\", \"message\": \"logged in\", \"timestamp\": 1}\n"),
        ("list.json", "[1, 2]"),
        ("empty.json", ""),
        ("format.md", "A record:\n\n{\"parentUuid\": null, \"type\": \"user\"}\n"),
        ("words.txt", "text\nmore\n"),
    ] {
        sandbox.write(&format!("stuff/{name}"), content);
    }
    insta::assert_snapshot!(sandbox.ok(&["import", "stuff"]), @r#"
    Found no transcripts, and imported nothing.
    Skipped 9 files of no known format.
    hint: A file with "text" among other fields is imported only if you name it.
    "#);
    assert_eq!(sandbox.json(&["import", "stuff/tweets.json"])["imported"], 1);
    sandbox.write("stuff/mine.csv", "text,at\nUse tabs.,2026-03-01\n");
    assert_eq!(sandbox.json(&["import", "stuff"])["imported"], 1);
}
