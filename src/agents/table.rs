//! A row for each agent.

use super::Event::{Call, End, Failure, Prompt, Reply, Start, Subagent};
use super::{Event, Facts, HookFormat, Instructions, Place, Retention};

pub const CLAUDE: Facts = Facts {
    names: &["claude", "claude-code"],
    title: "Claude Code",
    source: "claude-code",
    folder: Place { variable: "CLAUDE_CONFIG_DIR", moved: "", usual: ".claude" },
    transcripts: &["projects"],
    retention: Some(Retention { age: &["cleanupPeriodDays"], enabled: None }),
    instructions: Instructions {
        user: &[&["CLAUDE.md", "rules/"]],
        project: &[&["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"], &["AGENTS.md"]],
        rules: &[".claude/rules/"],
        import_depth: 4,
    },
    events: &[
        (Start, "SessionStart"),
        (Prompt, "UserPromptSubmit"),
        (Reply, "Stop"),
        (End, "SessionEnd"),
        (Call, "PreToolUse"),
        (Subagent, "SubagentStart"),
        (Failure, "PostToolUseFailure"),
    ],
    hooks: "settings.json",
    servers: Some(".claude.json"),
    listens_at_start: true,
    can_ask: true,
    writes_late: true,
    activation: "Restart Claude Code.",
    ..PLAIN
};

pub const CODEX: Facts = Facts {
    names: &["codex"],
    title: "Codex",
    source: "codex",
    folder: Place { variable: "CODEX_HOME", moved: "", usual: ".codex" },
    transcripts: &["sessions", "archived_sessions"],
    instructions: Instructions {
        user: &[&["AGENTS.override.md"], &["AGENTS.md"]],
        project: &[&["AGENTS.override.md"], &["AGENTS.md"]],
        ..PLAIN.instructions
    },
    events: &[
        (Start, "SessionStart"),
        (Prompt, "UserPromptSubmit"),
        (Reply, "Stop"),
        (End, "SessionEnd"),
        (Call, "PreToolUse"),
        (Subagent, "SubagentStart"),
    ],
    hooks: "hooks.json",
    servers: Some("config.toml"),
    listens_at_start: true,
    activation: "Start Codex, type /hooks, and trust heeded's hooks.",
    ..PLAIN
};

/// Headless, it hangs when a hook asks, and a resume drops a prompt that has a briefing in front.
pub const GEMINI: Facts = Facts {
    names: &["gemini", "gemini-cli"],
    title: "Gemini CLI",
    source: "gemini",
    folder: Place { variable: "GEMINI_CLI_HOME", moved: ".gemini", usual: ".gemini" },
    transcripts: &["tmp"],
    retention: Some(Retention {
        age: &["general", "sessionRetention", "maxAge"],
        enabled: Some(&["general", "sessionRetention", "enabled"]),
    }),
    instructions: Instructions {
        user: &[&["GEMINI.md"]],
        project: &[&["GEMINI.md"]],
        rules: &[],
        import_depth: 5,
    },
    events: &[
        (Start, "SessionStart"),
        (Prompt, "BeforeAgent"),
        (Reply, "AfterAgent"),
        (End, "SessionEnd"),
        (Call, "BeforeTool"),
    ],
    hooks: "settings.json",
    hook_format: HookFormat::Settings { comments: true },
    servers: Some("settings.json"),
    fails_closed: true,
    compaction_marker: Some("<state_snapshot>"),
    activation: "Restart Gemini CLI, and trust the folder: in any other it runs no hooks.",
    ..PLAIN
};

/// A subagent's task fires the prompt's hook, which briefs it.
pub const COPILOT: Facts = Facts {
    names: &["copilot", "copilot-cli"],
    title: "Copilot CLI",
    source: "copilot",
    folder: Place { variable: "COPILOT_HOME", moved: "", usual: ".copilot" },
    transcripts: &["session-state"],
    instructions: Instructions {
        user: &[&["copilot-instructions.md", "instructions/"]],
        project: &[&[".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md"]],
        rules: &[".claude/rules/", ".github/instructions/"],
        import_depth: 1,
    },
    events: BASIC_EVENTS,
    hooks: "hooks/heeded.json",
    hook_format: HookFormat::Manifest,
    servers: Some("mcp-config.json"),
    listens_at_start: true,
    can_ask: true,
    fails_closed: true,
    writes_late: true,
    compaction_marker: Some("\"session.compaction_complete\""),
    activation: "Restart Copilot CLI.",
    ..PLAIN
};

pub const OPENCODE: Facts = Facts {
    names: &["opencode"],
    title: "OpenCode",
    source: "opencode",
    folder: Place { variable: "XDG_CONFIG_HOME", moved: "opencode", usual: ".config/opencode" },
    data: Some(Place { variable: "XDG_DATA_HOME", moved: "", usual: ".local/share" }),
    transcripts: &["opencode"],
    events: BASIC_EVENTS,
    hooks: "plugins/heeded.js",
    hook_format: HookFormat::Plugin,
    activation: "Restart OpenCode.",
    ..PLAIN
};

pub const PI: Facts = Facts {
    names: &["pi"],
    title: "Pi",
    source: "pi",
    folder: Place { variable: "PI_CODING_AGENT_DIR", moved: "", usual: ".pi/agent" },
    transcripts: &["sessions"],
    instructions: Instructions {
        project: &[&["AGENTS.override.md"], &["AGENTS.md"], &["CLAUDE.md"]],
        ..PLAIN.instructions
    },
    events: BASIC_EVENTS,
    hooks: "extensions/heeded.js",
    hook_format: HookFormat::Plugin,
    servers: Some("mcp.json"),
    can_ask: true,
    activation: "Restart Pi, or type /reload.",
    ..PLAIN
};

pub const CURSOR: Facts = Facts {
    names: &["cursor"],
    title: "Cursor",
    source: "cursor",
    folder: Place { variable: "CURSOR_DATA_DIR", moved: "", usual: ".cursor" },
    transcripts: &["projects"],
    instructions: Instructions {
        user: &[],
        project: &[&["AGENTS.md", ".cursorrules"]],
        rules: &[".cursor/rules/"],
        import_depth: 0,
    },
    ..PLAIN
};

const BASIC_EVENTS: &[(Event, &str)] = &[
    (Start, "SessionStart"),
    (Prompt, "UserPromptSubmit"),
    (Reply, "Stop"),
    (End, "SessionEnd"),
    (Call, "PreToolUse"),
];

/// What holds unless a row says otherwise.
const PLAIN: Facts = Facts {
    names: &[],
    title: "",
    source: "",
    folder: Place { variable: "", moved: "", usual: "" },
    data: None,
    transcripts: &[],
    retention: None,
    instructions: Instructions {
        user: &[&["AGENTS.md"]],
        project: &[&["AGENTS.md"]],
        rules: &[],
        import_depth: 0,
    },
    events: &[],
    hooks: "",
    hook_format: HookFormat::Settings { comments: false },
    servers: None,
    listens_at_start: false,
    can_ask: false,
    fails_closed: false,
    writes_late: false,
    compaction_marker: None,
    activation: "",
};
