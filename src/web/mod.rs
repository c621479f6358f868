//! The page: a loopback server that renders what the library answers, and calls it to write.
//!
//! Each request opens the ledger afresh, like a command, so it sees whatever git did meanwhile.
//! Every route is one segment under the token, so links are relative and never spell it out.

mod actions;
mod chart;
mod diff;
mod error;
mod layout;
mod life;
mod pages;
mod paging;
mod request_check;
mod routes;
mod show;
mod site;
mod summary;
mod ticket;
mod words;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use request_check::RequestCheck;
use site::Site;

pub struct Server {
    listener: TcpListener,
    check: RequestCheck,
    site: Site,
}

impl Server {
    /// Listens on the loopback address, which cannot be changed. Port 0 is any free port.
    pub fn bind(ledger: PathBuf, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let check = RequestCheck::new(listener.local_addr()?.port())?;
        Ok(Self { listener, check, site: Site::new(ledger) })
    }

    /// The address of the first page, with the token.
    pub fn url(&self) -> String {
        self.check.url()
    }

    /// Serves until Ctrl-C. A write that has begun is finished first.
    pub fn run(self) -> io::Result<()> {
        // A request may start a `heeded query` with memory of its own, so few run at once.
        let runtime = tokio::runtime::Builder::new_current_thread()
            .max_blocking_threads(4)
            .enable_all()
            .build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            let router = routes::router(self.check, Arc::new(self.site));
            tokio::spawn(axum::serve(listener, router).into_future());
            tokio::signal::ctrl_c().await
        })
    }
}
