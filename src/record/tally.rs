//! What a skill's wins and losses are evidence of.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The normal quantile of a 95% interval.
const Z: f64 = 1.959_964;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub wins: u32,
    pub losses: u32,
    pub ties: u32,
}

/// Wins among the trials that were not ties, with a 95% Wilson score interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct WinRate {
    pub rate: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Helps,
    Harms,
    TooFew,
}

impl Tally {
    /// Below this even a clean sweep happens by chance more than one time in twenty, although
    /// Wilson's interval already leaves one half behind at four.
    const FEWEST_DECIDED: u32 = 6;

    pub fn trials(self) -> u32 {
        self.decided() + self.ties
    }

    fn decided(self) -> u32 {
        self.wins + self.losses
    }

    /// The interval's centre: one half with no evidence, and nearer the win rate as trials add up.
    pub fn score(self) -> f64 {
        (f64::from(self.wins) + Z * Z / 2.0) / (f64::from(self.decided()) + Z * Z)
    }

    pub fn win_rate(self) -> Option<WinRate> {
        (self.decided() > 0).then(|| {
            let (wins, decided) = (f64::from(self.wins), f64::from(self.decided()));
            let variance = wins * (decided - wins) / decided + Z * Z / 4.0;
            let margin = Z * variance.sqrt() / (decided + Z * Z);
            WinRate {
                rate: wins / decided,
                low: (self.score() - margin).max(0.0),
                high: (self.score() + margin).min(1.0),
            }
        })
    }

    pub fn verdict(self) -> Verdict {
        match (self.win_rate()).filter(|_| self.decided() >= Self::FEWEST_DECIDED) {
            Some(rate) if rate.low > 0.5 => Verdict::Helps,
            Some(rate) if rate.high < 0.5 => Verdict::Harms,
            _ => Verdict::TooFew,
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { wins, losses, ties } = self;
        write!(f, "{wins} won, {losses} lost, {ties} tied")
    }
}

impl fmt::Display for WinRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [rate, low, high] = [self.rate, self.low, self.high].map(|share| share * 100.0);
        write!(f, "{rate:.0}% ({low:.0}–{high:.0}%)")
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Helps => "helps",
            Self::Harms => "harms",
            Self::TooFew => "too few trials to tell",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(wins: u32, losses: u32) -> Tally {
        Tally { wins, losses, ties: 3 }
    }

    /// The examples in Newcombe, "Two-sided confidence intervals for the single proportion" (1998).
    #[test]
    fn intervals_match_the_published_ones() {
        for (wins, of, expected) in [
            (81, 263, "0.2553 0.3662"),
            (15, 148, "0.0624 0.1605"),
            (0, 20, "0.0000 0.1611"),
            (1, 29, "0.0061 0.1718"),
        ] {
            let WinRate { low, high, .. } = tally(wins, of - wins).win_rate().unwrap();
            assert_eq!(format!("{low:.4} {high:.4}"), expected);
        }
        assert_eq!(tally(0, 0).win_rate(), None);
    }

    #[test]
    fn a_verdict_takes_more_than_a_lucky_streak() {
        assert_eq!(tally(5, 0).verdict(), Verdict::TooFew);
        assert_eq!(tally(6, 0).verdict(), Verdict::Helps);
        assert_eq!(tally(7, 3).verdict(), Verdict::TooFew);
        assert_eq!(tally(2, 12).verdict(), Verdict::Harms);
    }

    #[test]
    fn much_evidence_outranks_a_little() {
        let scores = [(18, 2), (1, 0), (0, 0), (0, 1), (2, 18)].map(|(w, l)| tally(w, l).score());
        assert!(scores.is_sorted_by(|a, b| a > b), "{scores:?}");
    }
}
