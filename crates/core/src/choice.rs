//! Options that users choose by name. Each name is written once, for flags, JSON and bindings alike.

/// One of a few named alternatives. [`choice!`](crate::choice) implements it.
pub trait Choice: Copy + 'static {
    /// Every alternative, the default first.
    const ALL: &[Self];

    /// The name by which it is chosen, and recorded in results.
    fn name(self) -> &'static str;

    /// Its documentation.
    fn description(self) -> &'static str;

    /// The alternative called `name`.
    fn named(name: &str) -> Result<Self, UnknownChoice> {
        let all = Self::ALL.iter().copied();
        all.clone().find(|choice| choice.name() == name).ok_or_else(|| UnknownChoice {
            name: name.into(),
            choices: all.map(Self::name).collect(),
        })
    }
}

/// A name that is none of the alternatives of a [`Choice`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name:?} is not known; choose one of {}", choices.join(", "))]
pub struct UnknownChoice {
    /// The name that was given.
    pub name: String,
    /// The names that are known.
    pub choices: Vec<&'static str>,
}

/// Defines an enum that is a [`Choice`], and that is parsed, printed and serialised by name. Its
/// first variant is the default.
///
/// ```
/// ratiomics_core::choice! {
///     /// A logarithm's base.
///     pub enum Base {
///         /// Euler's number.
///         Natural = "e",
///         /// Two.
///         Binary = "2",
///     }
/// }
/// assert_eq!("2".parse(), Ok(Base::Binary));
/// assert_eq!(Base::default().to_string(), "e");
/// ```
#[macro_export]
macro_rules! choice {
    (
        $(#[doc = $about:literal])*
        pub enum $choice:ident { $($(#[doc = $doc:literal])+ $variant:ident = $name:literal,)+ }
    ) => {
        $(#[doc = $about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $choice {
            $($(#[doc = $doc])+ $variant,)+
        }

        impl $choice {
            /// The name by which it is chosen, and recorded in results.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)+ }
            }
        }

        impl $crate::Choice for $choice {
            const ALL: &[Self] = &[$(Self::$variant),+];

            fn name(self) -> &'static str {
                self.name()
            }

            fn description(self) -> &'static str {
                match self { $(Self::$variant => concat!($($doc),+).trim(),)+ }
            }
        }

        impl Default for $choice {
            fn default() -> Self {
                <Self as $crate::Choice>::ALL[0]
            }
        }

        impl std::fmt::Display for $choice {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }

        impl std::str::FromStr for $choice {
            type Err = $crate::UnknownChoice;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                $crate::Choice::named(name)
            }
        }

        impl $crate::serde::Serialize for $choice {
            fn serialize<S: $crate::serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.serialize_str(self.name())
            }
        }

        impl<'a> $crate::serde::Deserialize<'a> for $choice {
            fn deserialize<D: $crate::serde::Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
                let name: String = $crate::serde::Deserialize::deserialize(from)?;
                name.parse().map_err($crate::serde::de::Error::custom)
            }
        }
    };
}
