//! Why a request was not answered.

use axum::http::StatusCode;

use crate::error::Error;
use crate::ledger::MaybeDamage;
use crate::ops::review;

pub type Result<T, E = HttpError> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct HttpError {
    pub status: StatusCode,
    pub message: String,
    is_damage: bool,
}

impl HttpError {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, message: message.to_string(), is_damage: false }
    }

    pub fn refused(message: impl ToString) -> Self {
        Self::new(StatusCode::CONFLICT, message)
    }

    pub fn missing(message: impl ToString) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub fn failed(message: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }
}

impl MaybeDamage for HttpError {
    fn is_damage(&self) -> bool {
        self.is_damage
    }
}

impl From<Error> for HttpError {
    fn from(error: Error) -> Self {
        match error {
            Error::UnknownId { .. } | Error::UnknownSkill { .. } | Error::UnknownRevision(_) => {
                Self::missing(error)
            }
            Error::Io { .. } | Error::Git(_) | Error::Index(_) | Error::DamagedIndex(_) => {
                Self { is_damage: error.is_damage(), ..Self::failed(error) }
            }
            _ => Self::refused(error),
        }
    }
}

impl From<review::Error> for HttpError {
    fn from(error: review::Error) -> Self {
        match error {
            review::Error::Core(error) => error.into(),
            other => Self::refused(other),
        }
    }
}

impl From<askama::Error> for HttpError {
    fn from(error: askama::Error) -> Self {
        Self::failed(error)
    }
}

impl From<std::io::Error> for HttpError {
    fn from(error: std::io::Error) -> Self {
        Self::failed(error)
    }
}
