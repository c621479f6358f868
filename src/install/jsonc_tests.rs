use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn edited(text: &str, edit: impl FnOnce(&mut Document)) -> String {
    let mut document = Document::parse(text).unwrap();
    edit(&mut document);
    document.finish()
}

#[test]
fn an_addition_follows_the_layout_around_it() {
    let add = |text| edited(text, |d| d.push(&["b"], json!(2)).unwrap());
    assert_eq!(
        add("\u{feff}{\r\n\t\"a\": 1 // one\r\n}"),
        "\u{feff}{\r\n\t\"a\": 1, // one\r\n\t\"b\": [2]\r\n}"
    );
    assert_eq!(add(r#"{"b": [1]}"#), r#"{"b": [1, 2]}"#);
    assert_eq!(add(r#"{"a": "\ud83d\\ud", "b": [1]}"#), r#"{"a": "\ud83d\\ud", "b": [1, 2]}"#);
    assert_eq!(add(""), "{\n  \"b\": [2]\n}\n");
}

#[test]
fn a_removal_takes_an_emptied_container_unless_it_has_a_comment() {
    let remove = |text| edited(text, |d| d.remove(&["a", "x"]));
    assert_eq!(remove("{\"a\": {\n  // note\n  \"x\": 1\n}}"), "{\"a\": {\n  // note\n}}");
    assert_eq!(remove("{\"b\": 2, \"a\": {\"x\": 1}}"), "{\"b\": 2}");
}

#[test]
fn what_the_agents_cannot_read_is_refused() {
    for text in ["{\"a\": 1,}", "{a: 1}", "{\"a\": 1", "[]", "{} {}"] {
        assert!(Document::parse(text).is_err(), "{text}");
    }
    let mut document = Document::parse(r#"{"hooks": "none"}"#).unwrap();
    let refusal = document.push(&["hooks", "Stop"], json!(1)).unwrap_err();
    assert_eq!(refusal.to_string(), "`hooks` is not an object");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_layout_survives_an_addition_and_any_removal(
        gaps in prop::collection::vec(
            prop::sample::select(&["", " ", "\n  ", "\r\n\t", " // é, }\n", "/* ], */"][..]),
            18,
        ),
        index in 0..3usize,
    ) {
        let tokens = r#"{ "é" : "//" , "list" : [ 0 , 1 , 2 ] }"#.split(' ');
        let text: String = gaps.iter().zip(tokens).flat_map(|(gap, token)| [gap, token]).collect();
        let whole = |text: &str| Document::parse(text).unwrap().get(&[]).unwrap();
        let comments = |text: &str| text.matches("// é").count() + text.matches("/*").count();

        let added = edited(&text, |d| {
            d.push(&["list"], json!({"k": 3})).unwrap();
            d.set(&["new", "key"], json!(4)).unwrap();
        });
        let expected = json!({"é": "//", "list": [0, 1, 2, {"k": 3}], "new": {"key": 4}});
        prop_assert_eq!(whole(&added), expected);
        let undone = edited(&added, |d| {
            d.remove(&["list", "3"]);
            d.remove(&["new", "key"]);
        });
        prop_assert_eq!(whole(&undone), whole(&text));

        let removed = edited(&text, |d| d.remove(&["list", &index.to_string()]));
        let left: Vec<_> = (0..3).filter(|&n| n != index).collect();
        prop_assert_eq!(whole(&removed), json!({"é": "//", "list": left}));
        prop_assert_eq!(comments(&added), comments(&text));
    }
}
