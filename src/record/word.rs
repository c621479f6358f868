//! The closed vocabularies. They are read in any letter case and written in one.

#[derive(Debug, thiserror::Error)]
#[error("{found:?} is not one of {}", expected.join(", "))]
pub struct UnknownWord {
    pub found: String,
    pub expected: &'static [&'static str],
}

/// Defines an enum whose variants are fixed words in files, SQL and arguments.
macro_rules! words {
    ($(#[$meta:meta])* $name:ident { $($(#[$attr:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, schemars::JsonSchema)]
        #[schemars(inline)]
        pub enum $name {
            $($(#[$attr])* #[serde(rename = $word)] $variant),+
        }

        impl $name {
            pub const WORDS: &'static [&'static str] = &[$($word),+];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),+
                }
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::record::UnknownWord;

            fn from_str(word: &str) -> std::result::Result<Self, Self::Err> {
                let fold = |word: &str| word.trim().to_lowercase().replace(['-', ' '], "_");
                $(if word == $word {
                    return Ok(Self::$variant);
                })+
                $(if fold(word) == fold($word) {
                    return Ok(Self::$variant);
                })+
                Err($crate::record::UnknownWord { found: word.to_owned(), expected: Self::WORDS })
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
                struct Word;
                impl serde::de::Visitor<'_> for Word {
                    type Value = $name;

                    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(f, "one of {}", $name::WORDS.join(", "))
                    }

                    // Failing in here, not afterwards, is what gives the error its line.
                    fn visit_str<E: serde::de::Error>(self, word: &str) -> std::result::Result<$name, E> {
                        word.parse().map_err(E::custom)
                    }
                }
                from.deserialize_str(Word)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}
pub(crate) use words;

words!(Kind {
    Parameter = "parameter",
    Question = "question",
    Directive = "directive",
    Thought = "thought",
    Correction = "correction",
});

words!(Weight {
    Hard = "hard",
    Preference = "preference",
    Retracted = "retracted",
});

words!(
    #[derive(Default)]
    Status {
        #[default]
        Open = "open",
        Acknowledged = "acknowledged",
        Acted = "acted",
        Resolved = "resolved",
        Dropped = "dropped",
        NeedsReview = "needs_review",
    }
);

words!(
    #[derive(Default)]
    Scope {
        #[default]
        Project = "project",
        Global = "global",
    }
);

words!(Relation {
    ConflictsWith = "conflicts_with",
    Supersedes = "supersedes",
    DependsOn = "depends_on",
});

impl Status {
    /// Whether an item with this status still counts.
    pub fn stands(self) -> bool {
        !matches!(self, Self::Dropped | Self::NeedsReview)
    }
}

impl Kind {
    /// Whether an item of this kind may settle a key with `resolved_to`.
    pub fn constrains(self) -> bool {
        matches!(self, Self::Parameter | Self::Correction)
    }
}
