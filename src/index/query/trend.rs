//! How many hard rules, open questions and things to do there were over time.
//!
//! An item counts from when it was said. A decision counts from when it was made, and a superseded
//! item ends when its successor was said. So the last point is what the views hold now.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use crate::error::Result;
use crate::index::Index;
use crate::record::{ItemId, Kind, Status, Weight};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    /// Unix seconds.
    pub at: i64,
    pub hard_rules: usize,
    pub open_questions: usize,
    pub todo: usize,
}

/// Items whose count a later decision or link may have changed.
const DECIDED: &str = "SELECT target FROM _decisions WHERE kind IN ('status', 'weight')
    UNION SELECT item_id FROM superseded";

/// By hour, how much each count rose or fell: hard rules, open questions and things to do.
type Moves = BTreeMap<i64, [i64; 3]>;

#[derive(Deserialize)]
struct Judged {
    id: ItemId,
    kind: Kind,
    weight: Weight,
    status: Status,
    at: i64,
    is_work: bool,
    superseded_at: Option<i64>,
}

/// `points` evenly spaced points, from the first thing that counts to the last. None if nothing does.
pub fn trend(index: &Index, points: usize) -> Result<Vec<Point>> {
    let mut moves = undecided(index)?;
    replay_decided(index, &mut moves)?;
    let (Some(&first), Some(&last)) = (moves.keys().next(), moves.keys().next_back()) else {
        return Ok(Vec::new());
    };
    let (mut ahead, mut counts) = (moves.into_iter().peekable(), [0; 3]);
    let steps = points.max(2) as i64 - 1;
    let point = |step| {
        let hour = first - 1 + (last - first + 1) * step / steps;
        while let Some((_, moved)) = ahead.next_if(|(at, _)| *at <= hour) {
            add(&mut counts, moved);
        }
        let [hard_rules, open_questions, todo] = counts.map(|n| usize::try_from(n).unwrap_or(0));
        Point { at: hour * 3600, hard_rules, open_questions, todo }
    };
    Ok((0..=steps).map(point).collect())
}

/// Nearly every item is as it was judged, so SQL alone can count those.
fn undecided(index: &Index) -> Result<Moves> {
    let sql = format!(
        "WITH decided AS MATERIALIZED ({DECIDED})
         SELECT at / 3600, sum(rule), sum(question), sum(todo) FROM (
            SELECT at, 1 AS rule, 0 AS question, 0 AS todo FROM _rules WHERE weight = 'hard' AND item_id NOT IN decided
            UNION ALL SELECT p.at, 0, 1, 0 FROM _questions q CROSS JOIN prompts p ON p.id = q.prompt_id WHERE q.id NOT IN decided
            UNION ALL SELECT p.at, 0, 0, 1 FROM _todo t CROSS JOIN prompts p ON p.id = t.prompt_id WHERE t.id NOT IN decided)
         GROUP BY 1"
    );
    let rows: Vec<(i64, i64, i64, i64)> = index.rows(&sql, ())?;
    Ok(rows
        .into_iter()
        .map(|(hour, rules, questions, todo)| (hour, [rules, questions, todo]))
        .collect())
}

fn replay_decided(index: &Index, moves: &mut Moves) -> Result<()> {
    const DECISIONS: &str = "SELECT target, at / 1000, kind, value FROM _decisions
        WHERE kind IN ('status', 'weight') ORDER BY seq, at, id, value DESC";
    let items = format!(
        "SELECT i.id, i.kind, r.weight, r.status, p.at, EXISTS (SELECT 1 FROM _work WHERE item = i.rowid) AS is_work,
                (SELECT min(b.at) FROM superseded s CROSS JOIN items_said b ON b.id = s.by_item_id WHERE s.item_id = i.id) AS superseded_at
         FROM items i CROSS JOIN _items r ON r.n = i.rowid CROSS JOIN prompts p ON p.id = i.prompt_id WHERE i.id IN ({DECIDED})"
    );
    let mut decisions: HashMap<ItemId, Vec<(i64, String, String)>> = HashMap::new();
    for (item, at, kind, value) in index.rows(DECISIONS, ())? {
        decisions.entry(item).or_default().push((at, kind, value));
    }
    for mut item in index.rows::<Judged>(&items, ())? {
        let mut states = vec![(item.at, item.counts())];
        for (at, kind, value) in decisions.get(&item.id).into_iter().flatten() {
            match kind.as_str() {
                "status" => item.status = value.parse().unwrap_or(item.status),
                _ => item.weight = value.parse().unwrap_or(item.weight),
            }
            // Decisions apply in their recorded order, whatever their clocks said.
            states.push((states.last().map_or(*at, |last| last.0.max(*at)), item.counts()));
        }
        if let Some(end) = item.superseded_at {
            states.retain(|(at, _)| *at < end);
            states.push((end.max(item.at), [0; 3]));
        }
        let mut before = [0; 3];
        for (at, counts) in states {
            if counts != before {
                let moved = std::array::from_fn(|n| counts[n] - before[n]);
                add(moves.entry(at / 3600).or_default(), moved);
            }
            before = counts;
        }
    }
    Ok(())
}

impl Judged {
    fn counts(&self) -> [i64; 3] {
        let is_open = self.status == Status::Open && self.weight != Weight::Retracted;
        [
            self.kind == Kind::Parameter && self.weight == Weight::Hard && self.status.stands(),
            self.kind == Kind::Question && is_open,
            self.is_work && is_open,
        ]
        .map(i64::from)
    }
}

fn add(counts: &mut [i64; 3], moved: [i64; 3]) {
    counts.iter_mut().zip(moved).for_each(|(count, by)| *count += by);
}
