//! What a model's tokens cost.

use std::str::FromStr;

use serde::Deserialize;

/// US dollars for a million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    pub output: f64,
}

/// List prices in December 2026. The bare names are the `claude` program's aliases.
const LISTED: &[(&[&str], f64, f64)] = &[
    (&["haiku", "claude-haiku-5-5"], 0.1, 0.5),
    (&["claude-haiku-4-5"], 1.0, 5.0),
    (&["sonnet", "claude-sonnet-5-6"], 2.0, 10.0),
    (&["claude-sonnet-5-5", "claude-sonnet-5"], 2.0, 10.0),
    (&["claude-sonnet-4-6"], 3.0, 15.0),
    (&["opus", "claude-opus-5-6", "claude-opus-5-5"], 4.0, 20.0),
    (&["claude-opus-5", "claude-opus-4-8"], 5.0, 25.0),
    (&["claude-opus-4-7", "claude-opus-4-6"], 5.0, 25.0),
    (&["fable", "claude-fable-5-2"], 8.0, 40.0),
    (&["claude-fable-5-1", "claude-fable-5"], 10.0, 50.0),
    (&["gpt-6-luna"], 0.1, 0.5),
    (&["gpt-6-sol", "gpt-6.1-sol"], 2.0, 10.0),
    (&["gpt-6-astra"], 10.0, 50.0),
    (&["gpt-5.6-luna"], 0.2, 1.2),
    (&["gpt-5.6-terra"], 2.0, 12.0),
    (&["gpt-5.4-mini"], 0.75, 4.5),
];

impl Price {
    /// A name matches exactly or with a date after it: a guess from a similar name could be wrong
    /// by a factor of ten.
    pub(super) fn listed(model: &str) -> Option<Self> {
        let undated = model.split_once("-20").map_or(model, |(name, _)| name);
        LISTED
            .iter()
            .find(|(names, ..)| names.contains(&undated))
            .map(|&(_, input, output)| Self { input, output })
    }

    pub fn of(self, input_tokens: u64, output_tokens: u64) -> f64 {
        (input_tokens as f64 * self.input + output_tokens as f64 * self.output) / 1e6
    }

    pub(super) fn is_valid(self) -> bool {
        [self.input, self.output].iter().all(|usd| usd.is_finite() && *usd >= 0.0)
    }
}

impl FromStr for Price {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let usd = |part: &str| part.trim().trim_start_matches('$').parse().ok();
        text.split_once([',', '/'])
            .and_then(|(input, output)| usd(input).zip(usd(output)))
            .map(|(input, output)| Self { input, output })
            .filter(|price| price.is_valid())
            .ok_or("expected dollars for a million input and output tokens, such as 2,10")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dated_name_has_its_models_price_and_a_similar_one_has_none() {
        let haiku = Price::listed("claude-haiku-4-5-20251001").unwrap();
        assert_eq!(haiku.of(1_000_000, 100_000), 1.5);
        assert_eq!(Price::listed("claude-opus-5-9"), None);
    }

    #[test]
    fn a_price_is_two_amounts() {
        assert_eq!("$2/$10".parse::<Price>().unwrap().of(500_000, 0), 1.0);
        for wrong in ["2", "2,", "-1,2", "NaN,1"] {
            assert!(wrong.parse::<Price>().is_err(), "{wrong}");
        }
    }
}
