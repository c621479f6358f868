//! Whether capture is alive. This reads the agents' folders, so the morning page fetches it apart.

use askama::Template;

use crate::ledger::Ledger;
use crate::ops::health::{self, Health};
use crate::web::error::Result;
use crate::web::layout::Page;
use crate::web::paging::ListFilter;
use crate::web::show;
use crate::web::site::Site;

#[derive(Template)]
#[template(path = "health.html")]
struct Capture {
    health: Health,
}

pub fn show(_: &Site, ledger: &mut Ledger, _: &ListFilter) -> Result<Page> {
    let health = health::examine(ledger.store().dir(), Some(ledger))?;
    Page::new("./", "Capture", &Capture { health })
}

impl Capture {
    fn unhooked(&self) -> String {
        let agents = self.health.agents.iter().filter(|agent| !agent.installed);
        Vec::from_iter(agents.map(|it| it.agent.title())).join(", ")
    }

    fn has_hooks(&self) -> bool {
        self.health.agents.iter().any(|agent| agent.installed)
    }
}
