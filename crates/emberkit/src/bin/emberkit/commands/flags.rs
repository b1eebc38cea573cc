//! Command-line flags made from parameter declarations.

use std::marker::PhantomData;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use emberkit_core::params::{Declaration, ParamError, Parameters};

/// What the flags for one set of parameters start with, where a command has two sets with the same names.
pub trait Prefix {
    const PREFIX: &str;
}

impl Prefix for () {
    const PREFIX: &str = "";
}

/// One flag for each parameter of `P`: the values, and the names and texts of those that were given.
pub struct Flags<P, X = ()>(pub P, pub Vec<(String, String)>, pub PhantomData<X>);

impl<P: Default, X> Default for Flags<P, X> {
    fn default() -> Self {
        Self(P::default(), Vec::new(), PhantomData)
    }
}

fn flag(prefix: &str, declaration: Declaration) -> Arg {
    let Declaration { name, doc, placeholder, default, range, .. } = declaration;
    let name = format!("{prefix}{name}");
    let range =
        range.filter(|range| *range.end() < 1e9).map(|range| format!(" [{} to {}]", range.start(), range.end()));
    let default = default.map(|default| format!(" [default: {default}]"));
    let help = [doc.trim_end_matches('.').into(), range.unwrap_or_default(), default.unwrap_or_default()].concat();
    let flag = Arg::new(&name).long(name).help(help);
    match placeholder {
        Some(placeholder) => flag.value_name(placeholder).allow_hyphen_values(true),
        None => flag.action(ArgAction::Set).num_args(0).default_missing_value("true"),
    }
}

impl<P: Parameters, X: Prefix> Args for Flags<P, X> {
    fn augment_args(command: Command) -> Command {
        command.args(P::declarations().into_iter().map(|declaration| flag(X::PREFIX, declaration)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<P: Parameters, X: Prefix> FromArgMatches for Flags<P, X> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self::default();
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for Declaration { name, .. } in P::declarations() {
            let flag = format!("{}{name}", X::PREFIX);
            let Some(text) = matches.get_one::<String>(&flag) else { continue };
            let invalid = |error| {
                clap::Error::raw(
                    ErrorKind::ValueValidation,
                    emberkit::as_flags(&ParamError { name: flag, ..error }.to_string()),
                )
            };
            self.0.set(&name, text).map_err(invalid)?;
            self.1.push((name, text.clone()));
        }
        Ok(())
    }
}
