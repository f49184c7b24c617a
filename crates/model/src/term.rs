//! The terms of a model, and the columns that each one adds.

use ratiomics_core::{DataError, Factor, Variable, summary};

use crate::ModelError;

/// A variable, a power of one or an interaction, as named columns with a value for each sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    name: String,
    column_names: Vec<String>,
    columns: Vec<Vec<f64>>,
}

impl Term {
    /// A number is one column. A factor has an indicator for each level but its reference, which is
    /// the level whose name sorts first, so that the order of the samples does not matter.
    pub fn new(name: &str, variable: &Variable) -> Self {
        match variable {
            Variable::Continuous(values) => Self::of(name.into(), [(name.into(), values.clone())]),
            Variable::Categorical(factor) => {
                Self::indicators(name, factor, factor.levels().iter().min().map(String::as_str))
            }
        }
    }

    /// A factor whose other levels are compared with `reference`.
    pub fn with_reference(
        name: &str,
        factor: &Factor,
        reference: &str,
    ) -> Result<Self, ModelError> {
        let levels = factor.levels().to_vec();
        match levels.iter().any(|level| level == reference) {
            true => Ok(Self::indicators(name, factor, Some(reference))),
            false => {
                Err(ModelError::UnknownLevel { term: name.into(), level: reference.into(), levels })
            }
        }
    }

    /// A power of a number. The values are standardised first, so that their unit does not matter.
    pub fn power(name: &str, values: &[f64], exponent: i32) -> Self {
        let (name, mut values) = (format!("{name}^{exponent}"), values.to_vec());
        summary::standardise(&mut values);
        Self::of(name.clone(), [(name, values.iter().map(|value| value.powi(exponent)).collect())])
    }

    /// The product of some variables, with an indicator of every level. It spans their interaction
    /// together with its main effects, whatever the reference levels.
    pub fn product<'a>(
        variables: impl IntoIterator<Item = (&'a str, &'a Variable)>,
    ) -> Result<Self, ModelError> {
        let mut terms = variables.into_iter().map(|(name, variable)| match variable {
            Variable::Categorical(factor) => Self::indicators(name, factor, None),
            Variable::Continuous(_) => Self::new(name, variable),
        });
        let first = terms.next().unwrap_or(Self::of(String::new(), []));
        terms.try_fold(first, |product, term| product.interaction(&term))
    }

    /// The products of this term's columns with those of another.
    pub fn interaction(&self, other: &Self) -> Result<Self, ModelError> {
        let mut products = Vec::new();
        for (name, values) in self.column_names.iter().zip(&self.columns) {
            for (other_name, others) in other.column_names.iter().zip(&other.columns) {
                DataError::check_shape("values of each term", values.len(), others.len())?;
                let product = values.iter().zip(others).map(|(x, y)| x * y).collect();
                products.push((format!("{name}:{other_name}"), product));
            }
        }
        Ok(Self::of(format!("{}:{}", self.name, other.name), products))
    }

    /// Such as `diet` or `diet:day`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Such as `diet[high]`.
    pub fn column_names(&self) -> &[String] {
        &self.column_names
    }

    /// The values of each column.
    pub fn columns(&self) -> &[Vec<f64>] {
        &self.columns
    }

    fn of(name: String, columns: impl IntoIterator<Item = (String, Vec<f64>)>) -> Self {
        let (column_names, columns) = columns.into_iter().unzip();
        Self { name, column_names, columns }
    }

    fn indicators(name: &str, factor: &Factor, reference: Option<&str>) -> Self {
        let mut levels = Vec::from_iter(factor.levels().iter().zip(0..));
        levels.retain(|&(level, _)| Some(level.as_str()) != reference);
        levels.sort();
        let indicator = |(level, code): (&String, u32)| {
            let values = factor.partition().codes().iter().map(|&own| f64::from(own == code));
            (format!("{name}[{level}]"), values.collect())
        };
        Self::of(name.into(), levels.into_iter().map(indicator))
    }
}
