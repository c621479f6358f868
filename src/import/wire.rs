//! Tolerant shapes that several sources share.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{SeqAccess, Visitor, value::SeqAccessDeserializer};
use serde::{Deserialize, Deserializer};

/// A message's content, which is a string or a list of blocks. An untagged enum would copy every
/// tool result on the way.
pub(super) struct Blocks<B>(pub Vec<B>);

impl<B> Default for Blocks<B> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, B: Deserialize<'de> + From<String>> Deserialize<'de> for Blocks<B> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(TextOrBlocks(PhantomData))
    }
}

struct TextOrBlocks<B>(PhantomData<B>);

impl<'de, B: Deserialize<'de> + From<String>> Visitor<'de> for TextOrBlocks<B> {
    type Value = Blocks<B>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text or a list of blocks")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Blocks::default())
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Blocks(vec![text.to_owned().into()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, blocks: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(blocks)).map(Blocks)
    }
}
