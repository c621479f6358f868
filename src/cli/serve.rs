use std::io::ErrorKind;
use std::process::{Command, Stdio};

use super::args::ReadArgs;
use super::{CliError, Context, Result, ui};
use crate::web::Server;

/// Read and review the ledger in a browser, on this machine only
#[derive(clap::Args)]
pub struct Args {
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,

    /// Open the page in your browser
    #[arg(long)]
    open: bool,
}

pub fn run(context: &Context, args: &Args) -> Result {
    // A missing ledger is refused, and a missing index built, where the person can see it.
    let dir = context.read(&ReadArgs::default())?.store().dir().to_owned();
    let server = Server::bind(dir.clone(), args.port).map_err(|error| {
        let reason = match error.kind() {
            ErrorKind::AddrInUse => "it is in use".to_owned(),
            _ => error.to_string(),
        };
        CliError::new(format!("cannot listen on port {}: {reason}", args.port))
            .hint("Leave out --port to take any free one.")
    })?;
    let url = server.url();
    ui::note(format!("Serving {} until Ctrl-C. The address holds its key:", dir.display()));
    match context.json {
        // On one line, so that a script can read it while the server runs.
        true => ui::out(serde_json::json!({ "url": url }).to_string())?,
        false => ui::out(&url)?,
    }
    // Any user can read a program's arguments, so the browser gets the token from a private file.
    let _launch_page = args.open.then(|| open(&url)).and_then(|opened| {
        opened.inspect_err(|error| ui::warn(format!("no browser was opened: {error}"))).ok()
    });
    Ok(server.run()?)
}

fn open(url: &str) -> std::io::Result<tempfile::TempPath> {
    let page = tempfile::Builder::new().prefix("heeded-").suffix(".html").tempfile()?;
    std::fs::write(&page, format!(r#"<meta http-equiv="refresh" content="0; url={url}">"#))?;
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    let mut opener = Command::new(opener);
    opener.arg(page.path()).stdin(Stdio::null()).stdout(Stdio::null());
    let mut child = opener.spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(page.into_temp_path())
}
