"""MemoryCode's dialogues as transcripts: the mentor is the person, and the mentee the agent."""

import json
import re
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

START = datetime(2025, 1, 6, 9, tzinfo=UTC)


def session_id(dialogue: str, number: int) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"memorycode/{dialogue}/{number}"))


def turns(text: str, mentor: str, mentee: str) -> list[tuple[str, str]]:
    """Each turn's role and words. A line that names no speaker continues the turn before it."""
    roles = {mentor: "user", mentee: "assistant"}
    speaker = re.compile(rf"\s*({re.escape(mentor)}|{re.escape(mentee)}):\s*(.*)")
    found: list[tuple[str, str]] = []
    for line in text.splitlines():
        named = speaker.fullmatch(line)
        if named and (not found or found[-1][0] != roles[named[1]]):
            found.append((roles[named[1]], named[2]))
        elif found:
            role, words = found[-1]
            found[-1] = (role, f"{words}\n{named[2] if named else line}")
    return [(role, words.strip()) for role, words in found if words.strip()]


def write_transcripts(name: str, dialogue: dict[str, Any], folder: Path) -> None:
    """One transcript a session, a day apart. No label is written."""
    people = dialogue["context"]
    for number, session in enumerate(dialogue["sessions"]):
        conversation = session_id(name, number)
        lines, parent = [], None
        for turn, (role, words) in enumerate(
            turns(session["text"], people["mentor"], people["mentee"])
        ):
            own = str(uuid.uuid5(uuid.UUID(conversation), str(turn)))
            content = words if role == "user" else [{"type": "text", "text": words}]
            record = {
                "type": role,
                "uuid": own,
                "parentUuid": parent,
                "sessionId": conversation,
                "cwd": f"/memorycode/{name}",
                "timestamp": (START + timedelta(days=number, minutes=turn)).isoformat(),
                "message": {"role": role, "content": content},
            }
            lines.append(json.dumps(record) + "\n")
            parent = own
        (folder / f"{conversation}.jsonl").write_text("".join(lines), encoding="utf-8")
