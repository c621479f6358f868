//! Who said each prompt, and who is reading.

use rusqlite::Connection;

use super::Index;
use crate::error::Result;
use crate::format::mailmap;
use crate::record::PromptId;

/// An address is one in any letter case. A name stays as it was given.
pub fn spelling(speaker: &str) -> String {
    let speaker = speaker.trim();
    if speaker.contains('@') { speaker.to_lowercase() } else { speaker.to_owned() }
}

/// Takes the committed `.mailmap`, which is empty once it is removed.
pub fn set_mailmap(db: &Connection, text: &str) -> Result<()> {
    db.execute("DELETE FROM _mailmap", [])?;
    for entry in mailmap::parse(text) {
        db.prepare_cached("INSERT INTO _mailmap VALUES (?, ?)")?.execute(entry)?;
    }
    Ok(())
}

impl Index {
    /// From now on, reads leave out what is another speaker's alone.
    pub fn read_as(&mut self, speaker: Option<&str>) -> Result<()> {
        const SQL: &str =
            "SELECT coalesce((SELECT person FROM _mailmap WHERE address = lower(?1)), ?1)";
        self.reader =
            speaker.map(|speaker| self.row(SQL, [spelling(speaker)])).transpose()?.flatten();
        Ok(())
    }

    /// Whether a prompt of `speaker` counts as the reader's. One with no speaker is everyone's.
    pub fn is_mine(&self, speaker: Option<&str>) -> bool {
        speaker.is_none() || speaker == self.reader.as_deref()
    }

    /// Whether there is more than one person, the reader included, so that each is worth naming.
    pub fn is_shared(&self) -> Result<bool> {
        const SQL: &str = "SELECT count(DISTINCT speaker) FROM (SELECT ?1 AS speaker
            UNION ALL SELECT min(speaker) FROM prompts WHERE speaker IS NOT NULL
            UNION ALL SELECT max(speaker) FROM prompts WHERE speaker IS NOT NULL)";
        Ok(self.count(SQL, [&self.reader])? > 1)
    }

    /// Those of `prompts` that the ledger has with no speaker.
    pub fn unclaimed(&self, prompts: &[&PromptId]) -> Result<Vec<PromptId>> {
        const SQL: &str =
            "SELECT k.id FROM json_each(?1) given CROSS JOIN prompt_ids k ON k.id = given.value
            CROSS JOIN prompts p ON p.id = k.prompt_id
            WHERE p.speaker IS NULL";
        self.rows(SQL, [prompts])
    }
}
