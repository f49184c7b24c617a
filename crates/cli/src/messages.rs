//! What goes to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use ratiomics_analysis::OptionError;
use ratiomics_report::printable;

/// Writes a line to standard error. If that is closed, there is nobody left to tell.
pub fn tell(kind: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{kind}: {}", printable(&message.to_string()));
}

/// An error in the flags that clap cannot see by itself.
pub fn bad_usage(message: impl Display) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{message}\n")).into()
}

/// The same for the settings of a request, each of which has a flag of its name.
pub fn bad_flags(error: OptionError) -> anyhow::Error {
    bad_usage(error.message(|option| format!("--{}", option.replace('_', "-"))))
}
