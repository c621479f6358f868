//! Wording that the surfaces share. They only lay it out.
