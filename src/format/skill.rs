//! The files of skills and candidates.

pub mod patch;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::Serialize;

use super::frontmatter::{Document, as_list};
use super::{Diagnostic, records, secret, text};
use crate::error::BadCandidate;
use crate::record::text::excerpt;
use crate::record::{AppliesTo, Candidate, KnownError, Skill, SkillName};

/// A body at the limit fits in this many times over, in any encoding and under any frontmatter.
pub const LARGEST_CANDIDATE_FILE: u64 = 64 << 10;

/// A candidate that waits for the librarian.
#[derive(Clone, Debug, Serialize)]
pub struct Queued {
    /// Its path inside `candidates/`.
    #[serde(rename = "candidate_file")]
    pub file: String,
    #[serde(flatten)]
    pub candidate: Candidate,
}

/// Reads `canon/STEM.md`. Absent fields get defaults, but what is there must be valid.
pub fn decode(stem: &str, bytes: &[u8]) -> Result<(Skill, Document), Diagnostic> {
    let name: SkillName = stem.parse().map_err(|bad| Diagnostic::new(1, bad))?;
    let text = text::decode(bytes)?;
    let mut file = Document::parse(&text);
    if let Some(fault) = file.fault.take() {
        return Err(records::conflict_marker(&text).unwrap_or(fault));
    } else if file.fields().next().is_none() && text.starts_with("---") && text.contains("\nname:")
    {
        return Err(Diagnostic::new(1, "the frontmatter is not closed with ---"));
    }
    let applies_to = |key: &str| as_list(file.get("applies_to").and_then(|to| to.get(key)));
    let skill = Skill {
        description: description(&file, &name),
        version: file.text("version").and_then(|v| v.parse().ok()).unwrap_or(1),
        triggers: as_list(file.get("triggers")),
        requires_tools: as_list(file.get("requires_tools")),
        applies_to: AppliesTo {
            languages: applies_to("languages"),
            toolsets: applies_to("toolsets"),
            projects: applies_to("projects"),
        },
        known_errors: field(&file, "known_errors").unwrap_or_default(),
        created_at: time(&file, "created_at"),
        patched_at: time(&file, "patched_at"),
        source: file.text("source").unwrap_or_else(|| "unknown".to_owned()),
        pinned: (file.text("pinned"))
            .is_some_and(|p| !["false", "no", "off", "0"].contains(&&*p.to_lowercase())),
        body: with_lf(&file.body),
        name,
    };
    Ok((skill, file))
}

/// What is wrong with a skill's file, including what [`decode`] reads past.
pub fn faults(stem: &str, bytes: &[u8]) -> Vec<Diagnostic> {
    let (skill, file) = match decode(stem, bytes) {
        Ok(read) => read,
        Err(fault) => return vec![fault],
    };
    let text = text::decode(bytes).unwrap_or_default();
    let mut faults = Vec::new();
    let mut require = |holds: bool, key: &str, what: &str| {
        let line = text.lines().position(|line| line.starts_with(key));
        faults.extend(
            (!holds).then(|| Diagnostic::new(line.unwrap_or(0) + 1, format!("{key} {what}"))),
        );
    };
    let named = file.text("name").is_some_and(|name| name == stem);
    require(named, "name", &format!("must be {stem}, like the file"));
    require(file.text("description").is_some(), "description", "is missing");
    let counts = file.text("version").is_none_or(|v| v == skill.version.to_string());
    require(counts, "version", "must be a whole number");
    let errors = field::<Vec<KnownError>>(&file, "known_errors");
    let has_errors = file.get("known_errors").is_none() || errors.is_some();
    require(has_errors, "known_errors", "must be a list, each with a program and an error");
    for key in ["created_at", "patched_at"] {
        require(
            file.get(key).is_none() || time(&file, key).is_some(),
            key,
            "must be a date or a time",
        );
    }
    faults
}

/// `text` with every kind of line ending as LF.
pub fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The model sees descriptions and must not see bodies, so none is ever borrowed from the body.
pub fn description(file: &Document, name: &SkillName) -> String {
    (file.text("description")).unwrap_or_else(|| name.as_str().replace('-', " "))
}

/// Reads a candidate, with its secrets replaced. `saved_at` stands in for a missing `created_at`.
pub fn decode_candidate(bytes: &[u8], saved_at: Timestamp) -> Result<Candidate, BadCandidate> {
    if bytes.len() as u64 > LARGEST_CANDIDATE_FILE {
        return Err(BadCandidate::FileTooLarge);
    }
    let text = text::decode(bytes)
        .map_err(|Diagnostic { line, message }| BadCandidate::Undecodable { line, message })?;
    let text = secret::redact(&text);
    let mut file = Document::parse(&text);
    // Other frontmatter, such as a SKILL.md's, is part of what is proposed.
    let keys = ["kind", "proposed_by", "wave", "run_id", "trigger", "created_at", "projects"];
    if keys.iter().all(|key| file.get(key).is_none())
        && file.fields().any(|(_, value)| !value.is_null())
    {
        file.body = text.into_owned();
    }
    let body = with_lf(&file.body);
    let mut candidate = Candidate::new("", body.trim_start_matches('\n').trim_end(), saved_at);
    check_candidate_body(&candidate.body)?;
    let title = candidate.body.lines().find(|line| line.contains(char::is_alphanumeric));
    let title = title.unwrap_or_default().trim_start_matches('#');
    candidate.trigger = file.text("trigger").unwrap_or_else(|| excerpt(title, 80));
    candidate.kind = file.text("kind").and_then(|kind| kind.parse().ok()).unwrap_or_default();
    candidate.proposed_by = file.text("proposed_by").unwrap_or(candidate.proposed_by);
    candidate.wave = file.text("wave").and_then(|wave| wave.parse().ok()).unwrap_or(candidate.wave);
    candidate.run_id = file.text("run_id");
    candidate.created_at = time(&file, "created_at").unwrap_or(saved_at);
    candidate.projects = as_list(file.get("projects"));
    candidate.known_error = field(&file, "known_error");
    Ok(candidate)
}

pub fn check_candidate_body(body: &str) -> Result<(), BadCandidate> {
    if body.trim().is_empty() {
        Err(BadCandidate::NoBody)
    } else if body.contains('\0') {
        Err(BadCandidate::NotText)
    } else if body.len() > Candidate::LARGEST_BODY {
        Err(BadCandidate::BodyTooLarge(body.len()))
    } else {
        Ok(())
    }
}

fn field<T: serde::de::DeserializeOwned>(file: &Document, key: &str) -> Option<T> {
    T::deserialize(file.get(key)?).ok()
}

/// An instant, Unix seconds, or a date and time taken as UTC.
fn time(file: &Document, key: &str) -> Option<Timestamp> {
    let text = file.text(key)?;
    let civil =
        || Some(text.parse::<DateTime>().ok()?.to_zoned_datetime(TimeZone::UTC).ok()?.timestamp());
    let seconds = || Timestamp::from_second(text.parse().ok()?).ok();
    text.parse().ok().or_else(civil).or_else(seconds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_candidates_date_is_read_in_every_usual_spelling() {
        for date in ["2026-05-01", "2026-05-01 00:00:00", "2026-05-01T02:00:00+02:00", "1777593600"]
        {
            let file = format!(
                "---\nCreated_At: {date}\nkind: Tool Recipe\n---\n\n# Ports\r\nRetry.\rWait.\n"
            );
            let candidate = decode_candidate(file.as_bytes(), Timestamp::MAX).unwrap();
            assert_eq!(candidate.created_at.to_string(), "2026-05-01T00:00:00Z");
            assert_eq!(candidate.kind.as_str(), "tool-recipe");
            assert_eq!(
                (&*candidate.trigger, &*candidate.body),
                ("Ports", "# Ports\nRetry.\nWait.")
            );
        }
    }

    #[test]
    fn frontmatter_that_is_not_a_candidates_stays_in_its_body() {
        let text = "---\nservices: [db]\n---\nStart these first.";
        assert_eq!(decode_candidate(text.as_bytes(), Timestamp::MAX).unwrap().body, text);
    }

    #[test]
    fn faults_name_their_line() {
        let lines =
            |text: &str| Vec::from_iter(faults("a", text.as_bytes()).iter().map(|f| f.line));
        assert_eq!(lines("---\nname: a\ndescription: d\nversion: 2\n---\nB"), [0; 0]);
        assert_eq!(lines("---\ndescription: d\nname: b\nversion: two\n---\nB"), [3, 4]);
        assert_eq!(lines("---\nname: a\ndescription: x: y\n---\nB"), [3]);
        assert_eq!(lines("---\nname: a\ndescription: d\nB"), [1]);
    }
}
