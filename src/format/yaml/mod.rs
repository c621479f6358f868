//! YAML that any reader, of version 1.1 or 1.2, takes for exactly the text that was written.

mod own;
mod read;
mod write;

pub use own::from_str as own_from_str;
pub use read::from_str;
pub use write::{to_string, value_to_string};

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, json};

    use super::*;

    /// Text built from everything that YAML gives a meaning to.
    fn awkward_text() -> impl Strategy<Value = String> {
        let pieces = prop::sample::select(vec![
            " ", "  ", "\n", "\n\n", "\r\n", "\t", ": ", ":", " #", "#", "- ", "---", "...", "'",
            "\"", "\\", "*a", "&a ", "!t ", "|", ">", "[", "{", "%", "@", "`", "?", "~", "yes",
            "null", "1:1", "0x1f", "<<", "=", "word", "\u{85}", "\u{2028}", "\u{feff}", "\0", "é",
        ]);
        let piece = prop_oneof![4 => pieces.prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
        prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_text_round_trips(a in awkward_text(), b in awkward_text()) {
            let value = json!([{"a": a, "list": [b, {"b": b}, [a]], "map": {a.clone(): 1}, "z": b}]);
            let yaml = to_string(&value);
            prop_assert_eq!(from_str::<Value>(&yaml), Ok(value.clone()), "{}", yaml);
            prop_assert_eq!(from_str::<Value>(&yaml.replace('\n', "\r\n")), Ok(value));
        }

        #[test]
        fn the_shortcut_reads_what_was_written_and_never_disagrees_with_the_parser(
            a in awkward_text(), b in awkward_text(), edit in awkward_text(), at: prop::sample::Index,
        ) {
            let value = json!([{"a": a, "list": [b, {"b": b, "c": 1}], "map": {"a": true}, "z": a}, {"b": b}]);
            let mut yaml = to_string(&value);
            prop_assert_eq!(own_from_str(&yaml), Some(value), "{}", yaml);
            yaml.insert_str(yaml.floor_char_boundary(at.index(yaml.len())), &edit);
            if let Some(guess) = own_from_str(&yaml) {
                prop_assert_eq!(from_str::<Value>(&yaml), Ok(guess), "{}", yaml);
            }
        }
    }

    #[test]
    fn what_yaml_1_1_takes_for_another_type_is_quoted() {
        for text in ["yes", "No", "y", "OFF", "1:1", "~", "2026-01-01", "1_000", ".inf", "<<", "="]
        {
            assert_eq!(to_string(&[text]), format!("- '{text}'\n"));
        }
    }

    #[test]
    fn lines_are_a_block() {
        let yaml = to_string(&json!([{"text": "one\n\n  two"}]));
        assert_eq!(yaml, "- text: |-\n    one\n\n      two\n");
    }

    #[test]
    fn aliases_and_tags_are_refused_with_their_line() {
        for yaml in
            ["a: 1\nb: &x [1]\nc: *x", "a: 1\nb: !!str 2", "a: 1\nb: [x, !t y]", "a:\n  &x b"]
        {
            let fault = from_str::<Value>(yaml).unwrap_err();
            assert_eq!(fault.line, 2, "{yaml}");
            assert!(fault.message.contains("aliases"), "{fault}");
        }
        let text = "a: |\n  * one\n  &two\nb: 'x: *y'\nc: wow, !really\n";
        assert!(from_str::<Value>(text).is_ok());
    }
}
