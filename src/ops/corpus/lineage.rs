//! What superseded what, around one item.

use super::ItemRow;
use crate::error::Result;
use crate::index::Index;
use crate::record::ItemId;

/// `item` with all that it supersedes and all that supersedes it, at any remove, the last word first.
pub fn lineage(index: &Index, item: &ItemId) -> Result<Vec<ItemRow>> {
    // `links` holds no cycle, so both walks end.
    const SQL: &str = "WITH RECURSIVE
        later (id, rank) AS (SELECT ?1, 0 UNION SELECT l.item_id, rank + 1 FROM later
                             CROSS JOIN links l ON l.other_item_id = later.id AND l.relation = 'supersedes'),
        earlier (id, rank) AS (SELECT ?1, 0 UNION SELECT l.other_item_id, rank - 1 FROM earlier
                               CROSS JOIN links l ON l.item_id = earlier.id AND l.relation = 'supersedes'),
        chain AS (SELECT id, max(rank) AS rank FROM later GROUP BY id UNION SELECT id, min(rank) FROM earlier GROUP BY id)
        SELECT i.* FROM chain CROSS JOIN items_said i ON i.id = chain.id ORDER BY chain.rank DESC, i.at DESC, i.id";
    index.rows(SQL, [item])
}

/// Whether a standing item supersedes `item`.
pub fn is_superseded(index: &Index, item: &ItemId) -> Result<bool> {
    Ok(index.count("SELECT count(*) FROM superseded WHERE item_id = ?1", [item])? > 0)
}
