use std::fmt;

/// Settings of a request that cannot be used together. Each is named by its field.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// The option would have no effect, given the value of another.
    DoesNotApply {
        /// The option.
        option: &'static str,
        /// The other option, and its value.
        given: (&'static str, &'static str),
    },
    /// The option has an effect only with certain values of others.
    Needs {
        /// The option.
        option: &'static str,
        /// Other options, each with a value. One is enough.
        any_of: &'static [(&'static str, &'static str)],
    },
    /// The option's own value is wrong.
    Invalid {
        /// The option.
        option: &'static str,
        /// What is expected of it, as a sentence that goes on from its name.
        rule: &'static str,
    },
}

impl OptionError {
    /// The message, with each option as an interface would `spell` it.
    pub fn message(&self, spell: impl Fn(&str) -> String) -> String {
        let setting = |(option, value): &(&str, &str)| format!("{} {value}", spell(option));
        match self {
            Self::DoesNotApply { option, given } => {
                format!("{} does not apply to {}", spell(option), setting(given))
            }
            Self::Needs { option, any_of } => {
                format!(
                    "{} needs {}",
                    spell(option),
                    Vec::from_iter(any_of.iter().map(setting)).join(" or ")
                )
            }
            Self::Invalid { option, rule } => format!("{} {rule}", spell(option)),
        }
    }

    /// Refuses the first of the options that is given but does not apply.
    pub(crate) fn check_all_apply(
        options: impl IntoIterator<Item = (&'static str, bool, bool)>,
        given: (&'static str, &'static str),
    ) -> Result<(), Self> {
        let ignored = options.into_iter().find(|&(_, is_given, applies)| is_given && !applies);
        ignored.map_or(Ok(()), |(option, ..)| Err(Self::DoesNotApply { option, given }))
    }

    /// Refuses the option of the first rule that is broken.
    pub(crate) fn check_rules(
        rules: impl IntoIterator<Item = (bool, &'static str, &'static str)>,
    ) -> Result<(), Self> {
        let broken = rules.into_iter().find(|&(is_broken, ..)| is_broken);
        broken.map_or(Ok(()), |(_, option, rule)| Err(Self::Invalid { option, rule }))
    }

    /// Refuses a reference without additive log-ratios.
    pub(crate) fn check_reference(reference: Option<&str>, is_alr: bool) -> Result<(), Self> {
        match reference.is_some() && !is_alr {
            true => Err(Self::Needs { option: "reference", any_of: &[("transform", "alr")] }),
            false => Ok(()),
        }
    }
}

impl fmt::Display for OptionError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message(|option| format!("`{option}`")))
    }
}
