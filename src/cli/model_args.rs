//! Choosing a model, capping what it may spend, and asking before anything is sent.

use super::{CliError, Result, ui};
use crate::format::user_config::UserConfig;
use crate::model::{self, Backend, Caps, Client, Price, Settings, Usage};
use crate::record::text::number;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Model")]
pub struct ModelArgs {
    /// claude, codex, anthropic, openai or command [default: your config's, else the first at hand]
    #[arg(long)]
    backend: Option<Backend>,

    /// The model's name, as its backend knows it
    #[arg(long, value_name = "NAME")]
    model: Option<String>,

    /// An OpenAI-compatible server, such as http://localhost:11434 for Ollama
    #[arg(long, value_name = "URL")]
    model_url: Option<String>,

    /// A shell command that reads a request on stdin and prints the JSON array
    #[arg(long, value_name = "CMD", conflicts_with_all = ["backend", "model_url"])]
    model_command: Option<String>,

    /// Dollars for a million input and output tokens, such as 2,10
    #[arg(long, value_name = "IN,OUT")]
    model_price: Option<Price>,

    /// How long to wait for one reply [default: 600]
    #[arg(long, value_name = "SECONDS")]
    model_timeout: Option<f64>,

    /// Stop before a call that would take this run's cost past this
    #[arg(long, value_name = "USD", value_parser = dollars)]
    max_cost: Option<f64>,

    /// Stop before a call that would take this run's tokens, in and out, past this
    #[arg(long, value_name = "N")]
    max_tokens: Option<u64>,

    /// Do not ask before calling the model
    #[arg(long, short)]
    pub yes: bool,
}

pub fn dollars(text: &str) -> Result<f64, &'static str> {
    let amount = text.trim().trim_start_matches('$').parse::<f64>().ok();
    amount.filter(|usd| usd.is_finite() && *usd >= 0.0).ok_or("expected dollars, such as 2.50")
}

impl ModelArgs {
    /// The model of the user's config, with these flags laid over it. Nothing is called yet.
    pub fn client(&self) -> Result<Client> {
        Ok(Client::new(&self.settings()?, self.caps())?)
    }

    pub fn caps(&self) -> Caps {
        Caps { max_cost: self.max_cost, max_tokens: self.max_tokens }
    }

    pub fn settings(&self) -> Result<Settings> {
        let flags = Settings {
            backend: self.backend,
            name: self.model.clone(),
            url: self.model_url.clone(),
            command: self.model_command.clone(),
            price: self.model_price,
            timeout: self.model_timeout,
            ..Settings::default()
        };
        Ok(UserConfig::load()?.section::<Settings>("model")?.overridden_by(flags))
    }

    /// Says where `what`, such as "12 prompts in 1 call", would go and at what cost.
    pub fn announce(&self, client: &Client, what: &str, estimate: Usage) {
        ui::note(format!("For {} ({}): {what}.", client.name(), client.destination()));
        ui::note(format!("Estimate: {}.", usage(estimate)));
        let cost = self.max_cost.map(|usd| format!("${usd}"));
        let tokens = self.max_tokens.map(|tokens| format!("{} tokens", number(tokens)));
        if let Some(cap) = cost.into_iter().chain(tokens).reduce(|a, b| format!("{a} or {b}")) {
            ui::note(format!("The run stops before it passes {cap}."));
        }
    }

    /// Announces the calls, and fails unless the person agrees to them or has with `--yes`.
    pub fn consent(&self, client: &Client, what: &str, estimate: Usage) -> Result {
        self.announce(client, what, estimate);
        if self.yes {
            Ok(())
        } else if !ui::is_interactive() {
            Err(CliError::new("there is no terminal to ask at, so nothing was sent")
                .hint("Add --yes to agree in advance, and --max-cost or --max-tokens for a cap."))
        } else if ui::confirm("Send them?")? {
            Ok(())
        } else {
            Err(CliError::new("nothing was sent")
                .hint("--max-cost and --max-tokens set a cap, and --backend picks another model."))
        }
    }
}

/// Such as `12,000 tokens in and 900 out, $0.03`.
pub fn usage(usage: Usage) -> String {
    let cost = match usage.cost_usd {
        None => "at an unknown price".to_owned(),
        Some(usd) if usd > 0.0 && usd < 0.01 => "under $0.01".to_owned(),
        Some(usd) => format!("${usd:.2}"),
    };
    let (input, output) = (number(usage.input_tokens), number(usage.output_tokens));
    format!("{input} tokens in and {output} out, {cost}")
}

impl From<model::Error> for CliError {
    fn from(error: model::Error) -> Self {
        Self::new(&error).hint(hint(&error))
    }
}

pub fn hint(error: &model::Error) -> &'static str {
    use model::Error::*;
    match error {
        NoModel => {
            "Install either, set ANTHROPIC_API_KEY or OPENAI_API_KEY, or name a server with --model-url or a program with --model-command."
        }
        NotInstalled(_) => "Install it, or choose another model with --backend.",
        NoKey(_) => "Set it, or choose another model with --backend.",
        Setting(_) => "Check the model flags, and [model] in your config.",
        NoPrice(_) => "Give it with --model-price IN,OUT, or cap the run with --max-tokens.",
        Cap(_) => "Raise the cap, and run the command again.",
        Quota(_) | Busy { .. } => "Run the command again later: it goes on where it stopped.",
        Denied(_) => "Sign in or mend the key, and run the command again.",
        Truncated { .. } => {
            "Its context is too small. Raise it (for Ollama, with OLLAMA_CONTEXT_LENGTH), or lower --batch-tokens."
        }
        Timeout(_) => "Raise --model-timeout, and run the command again.",
        Unreachable(_) | Server(_) | Rejected(_) | Program(_) => {
            "Check the model, and run the command again: it goes on where it stopped."
        }
    }
}
