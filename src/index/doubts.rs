//! Notes why the person should look at an item, for the view `needs_review`.

use rusqlite::Connection;

use super::row;
use crate::error::{Error, Result};
use crate::record::overstatement::{Said, absolutes};

pub fn derive(db: &Connection) -> Result<()> {
    // Items that still matter, in the words and with the weight that a judge gave them.
    const UNREVIEWED: &str = "SELECT i.item, i.prompt_id, i.body, i.quote, i.kind = 'parameter' AND i.weight = 'hard' FROM temp.entered i
        WHERE i.weight != 'retracted' AND i.status != 'dropped'
          AND (i.kind = 'parameter' OR i.class IS NULL AND i.status NOT IN ('acted', 'resolved'))
          AND NOT (i.id IN temp.stale_items AND EXISTS (
              SELECT 1 FROM _decisions WHERE target = i.id AND kind IN ('weight', 'wording', 'confirm')))";
    const WORDS: &str = "SELECT text_raw FROM prompts WHERE id = ?1 AND source != 'remember'";
    let mut last: (String, Option<Said>) = Default::default();
    type Unreviewed = (i64, String, String, Option<String>, bool);
    row::each(db, UNREVIEWED, (), |(item, prompt, body, quote, is_hard): Unreviewed| {
        let mut unsaid = absolutes(&body);
        if unsaid.is_empty() && !is_hard {
            return Ok::<_, Error>(());
        } else if last.0 != prompt {
            let said = row::all::<String>(db, WORDS, [&prompt])?.pop();
            last = (prompt, said.as_deref().map(Said::new));
        }
        let Some(said) = &last.1 else { return Ok(()) };
        unsaid.retain(|word| !said.supports(word));
        let hedges = if is_hard { said.hedges(quote.as_deref()) } else { Vec::new() };
        let found = [("stronger than the words", unsaid), ("hard, from hedged words", hedges)];
        let found = found.iter().filter(|(_, words)| !words.is_empty());
        let reasons =
            Vec::from_iter(found.map(|(why, words)| format!("{why}: {}", words.join(", "))));
        if !reasons.is_empty() {
            db.prepare_cached("INSERT INTO _doubts VALUES (?, ?)")?
                .execute((item, reasons.join("; ")))?;
        }
        Ok(())
    })?;
    Ok(db.execute_batch(include_str!("sql/derive_doubts.sql"))?)
}
