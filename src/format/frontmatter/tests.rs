use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;

fn values(document: &Document) -> Value {
    Value::Object((document.fields().map(|(k, v)| (k.to_owned(), v.clone()))).collect())
}

#[test]
fn files_as_people_save_them_read_alike() {
    for text in [
        "---\nname: a\ntags: [x, z]\n---\nBody",
        "\u{feff}---\r\nname: a\r\ntags:\r\n- x\r\n- z\r\n---\r\nBody",
        "---\rname: a\rtags: [x, z]\r---\rBody",
        "\n\n--- \nname : a\n\n# why\ntags: [x, z]\n---\t\nBody",
        "---\n{\"name\": \"a\", \"tags\": [\"x\", \"z\"]}\n---\nBody",
        "---\n  name: a\n  tags: [x, z]\n---\nBody",
    ] {
        let document = Document::parse(text);
        let expected = json!({"name": "a", "tags": ["x", "z"]});
        assert_eq!(values(&document), expected, "{text:?}");
        assert_eq!(document.body, "Body");
        assert!(document.fault.is_none());
    }
}

#[test]
fn invalid_yaml_is_read_field_by_field_and_written_valid() {
    let text = "---\nname: a\ndescription: Use when: it\n  breaks\nhint: [x] [y]\nn: 2\n---\nB\n";
    let document = Document::parse(text);
    let expected =
        json!({"name": "a", "description": "Use when: it breaks", "hint": "[x] [y]", "n": 2});
    assert_eq!(values(&document), expected);
    assert_eq!(document.fault.as_ref().unwrap().line, 3);
    let again = Document::parse(&document.render());
    assert_eq!(values(&again), expected);
    assert!(again.fault.is_none());
}

#[test]
fn a_horizontal_rule_is_not_frontmatter() {
    for text in ["# Title\n---\na: b\n---\n", "---\nSome words.\n---\nMore", "---\na: b\n"] {
        let document = Document::parse(text);
        assert_eq!((values(&document), &*document.body), (json!({}), text));
    }
}

#[test]
fn an_edit_leaves_the_other_fields_as_they_were_written() {
    let mut document = Document::parse("---\nVersion: 1\n# mine\ntags: [a,  b] # two\n---\nB\n");
    document.set("version", 2);
    document.set("pinned", true);
    let expected = "---\nversion: 2\n# mine\ntags: [a,  b] # two\npinned: true\n---\nB\n";
    assert_eq!(document.render(), expected);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn any_text_survives_both_writers(
        value in "(---|\n|\r| |: |#|\"|\\\\|yes|a|\u{85}|\u{2028}|\u{0}|.){0,12}",
        body in "(---|\n|\r\n|a: b|.){0,8}",
    ) {
        let fields = json!({"description": value, "next": "x"});
        let portable = [("description", value), ("next", "x".to_owned())];
        let portable = render_portable(&portable, &[], &body);
        prop_assert!(portable.split("---").nth(1).unwrap().ends_with("next: x\n"));
        for text in [Document::new(&fields, &body).render(), portable] {
            let read = Document::parse(&text);
            prop_assert_eq!((&values(&read), &read.body), (&fields, &body));
        }
    }
}
