//! Formulas such as `diet * day + age`.

use std::collections::BTreeSet;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::ModelError;

/// Far more than any study could estimate, and few enough that `a * b * c * …` cannot run away.
const MOST_TERMS: usize = 64;
const OPERATORS: [char; 7] = ['+', '*', ':', '(', ')', '~', '`'];

/// The terms of a model, as R writes them: `+` adds a term, `a:b` is an interaction, and `a * b` is
/// `a + b + a:b`. Parentheses group, backticks quote a name, and a leading `~` is allowed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Formula {
    text: String,
    variables: Vec<String>,
    /// Each term as the positions of its variables. Main effects come first.
    terms: Terms,
}

type Terms = Vec<BTreeSet<usize>>;

impl Formula {
    /// The variables, in the order in which they are first named.
    pub fn variables(&self) -> &[String] {
        &self.variables
    }

    /// Each term, as the positions of its [`Formula::variables`].
    pub fn terms(&self) -> &[BTreeSet<usize>] {
        &self.terms
    }

    /// Such as `diet:day`.
    pub fn name(&self, term: &BTreeSet<usize>) -> String {
        Vec::from_iter(term.iter().map(|&variable| self.variables[variable].as_str())).join(":")
    }

    /// The terms that `term` is tested after: all that do not contain it, as in a type II analysis.
    pub fn others<'a>(
        &'a self,
        term: &'a BTreeSet<usize>,
    ) -> impl Iterator<Item = &'a BTreeSet<usize>> {
        self.terms.iter().filter(|other| !other.is_superset(term))
    }
}

impl FromStr for Formula {
    type Err = ModelError;

    fn from_str(text: &str) -> Result<Self, ModelError> {
        let mut parser = Parser { rest: text, variables: Vec::new(), depth: 0 };
        parser.takes('~');
        let parsed = parser.sum().and_then(|terms| match parser.rest.trim_start().chars().next() {
            None => Ok(terms),
            Some('~') => {
                Err("the community is the left-hand side, so give only what follows the ~")
            }
            Some(')') => Err("this parenthesis was never opened"),
            Some(_) => Err("expected +, * or : here"),
        });
        let place = text[..text.len() - parser.rest.trim_start().len()].chars().count() + 1;
        let mut terms =
            parsed.map_err(|problem| ModelError::Formula { text: text.into(), place, problem })?;
        terms.sort_by_key(BTreeSet::len);
        Ok(Self { text: text.trim().into(), variables: parser.variables, terms })
    }
}

impl TryFrom<String> for Formula {
    type Error = ModelError;

    fn try_from(text: String) -> Result<Self, ModelError> {
        text.parse()
    }
}

impl From<Formula> for String {
    fn from(formula: Formula) -> Self {
        formula.text
    }
}

type Parsed = Result<Terms, &'static str>;

/// Recursive descent, with a method for each operator from the weakest to the strongest.
struct Parser<'a> {
    rest: &'a str,
    variables: Vec<String>,
    depth: usize,
}

impl Parser<'_> {
    fn takes(&mut self, operator: char) -> bool {
        self.rest.trim_start().strip_prefix(operator).inspect(|rest| self.rest = rest).is_some()
    }

    fn chain(
        &mut self,
        operator: char,
        operand: fn(&mut Self) -> Parsed,
        join: fn(Terms, Terms) -> Terms,
    ) -> Parsed {
        let mut terms = operand(self)?;
        while self.takes(operator) {
            let mut seen = BTreeSet::new();
            terms = join(terms, operand(self)?);
            terms.retain(|term| seen.insert(term.clone()));
            if terms.len() > MOST_TERMS {
                return Err("that makes over 64 terms; leave out some interactions");
            }
        }
        Ok(terms)
    }

    fn sum(&mut self) -> Parsed {
        self.chain('+', Self::product, |left, right| [left, right].concat())
    }

    fn product(&mut self) -> Parsed {
        self.chain('*', Self::interaction, |left, right| {
            [left.clone(), right.clone(), crossed(left, right)].concat()
        })
    }

    fn interaction(&mut self) -> Parsed {
        self.chain(':', Self::operand, crossed)
    }

    fn operand(&mut self) -> Parsed {
        if self.takes('(') {
            self.depth += 1;
            let terms = if self.depth > MOST_TERMS {
                Err("there are too many parentheses")
            } else {
                self.sum()
            }?;
            return if self.takes(')') {
                Ok(terms)
            } else {
                Err("expected a closing parenthesis here")
            };
        }
        let (name, rest) = match self.takes('`') {
            true => self.rest.split_once('`').ok_or("this backtick is never closed")?,
            false => {
                let (name, rest) =
                    self.rest.split_at(self.rest.find(OPERATORS).unwrap_or(self.rest.len()));
                if name.contains('|') {
                    return Err(
                        "random effects are not written here; declare that column as the subject",
                    );
                }
                (name.trim(), rest)
            }
        };
        if name.is_empty() {
            return Err("expected the name of a column here");
        }
        self.rest = rest;
        let known = self.variables.iter().position(|variable| variable == name);
        self.variables.extend(known.is_none().then(|| name.into()));
        Ok(vec![BTreeSet::from([known.unwrap_or(self.variables.len() - 1)])])
    }
}

fn crossed(left: Terms, right: Terms) -> Terms {
    left.iter().flat_map(|one| right.iter().map(move |other| one | other)).collect()
}
