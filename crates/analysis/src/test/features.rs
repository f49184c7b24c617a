//! The log-ratios and the clades behind a result.

use std::collections::BTreeMap;

use ratiomics_core::{Variable, summary};
use ratiomics_dataset::Taxonomy;
use ratiomics_selenergy::Signature;
use serde::{Deserialize, Deserializer, Serialize};

/// One log-ratio of SelEnergyPerm's signature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogRatio {
    /// The ID of the feature above the line.
    pub numerator: String,
    /// The ID of the feature below it.
    pub denominator: String,
    /// Its differential compositional variation.
    pub score: f64,
    /// The group with the largest mean.
    pub highest_in: String,
    /// Its mean in each group.
    pub group_means: BTreeMap<String, f64>,
    /// With a taxonomy, the numerator's name if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub numerator_name: Option<Option<String>>,
    /// The same for the denominator.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub denominator_name: Option<Option<String>>,
    /// Its natural logarithm in each sample.
    #[serde(skip)]
    pub values: Vec<f64>,
}

/// Tells a key that holds `null` from one that is absent.
pub(super) fn present<'a, D: Deserializer<'a>, T: Deserialize<'a>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

impl LogRatio {
    pub(super) fn all(signature: &Signature, taxonomy: &Taxonomy) -> Vec<Self> {
        let groups = signature.groups();
        let name = |id| (!taxonomy.is_empty()).then(|| taxonomy.name(id).map(String::from));
        let ratios = signature.ratios().map(|(numerator, denominator, ratio)| Self {
            numerator: numerator.into(),
            denominator: denominator.into(),
            score: ratio.score,
            highest_in: groups[ratio.highest_in].clone(),
            group_means: groups.iter().cloned().zip(ratio.group_means.iter().copied()).collect(),
            numerator_name: name(numerator),
            denominator_name: name(denominator),
            values: ratio.values.clone(),
        });
        ratios.collect()
    }
}

/// A clade, or without a tree a single feature, that helps the forest predict the outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clade {
    /// Its features, most abundant first.
    pub tips: Vec<String>,
    /// How much a tree's out-of-bag error rises when its abundance is shuffled.
    pub importance: f64,
    /// Its mean relative abundance.
    #[serde(rename = "mean_share")]
    pub mean_abundance: f64,
    /// Such as `highest in case`, or `rises with the outcome`.
    pub direction: String,
    /// The finest taxon that holds all its features.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub taxon: Option<String>,
    /// The group in which its relative abundance ranks highest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub highest_in: Option<String>,
    /// Its mean relative abundance in each group.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub group_means: BTreeMap<String, f64>,
    /// Spearman's correlation with a continuous outcome.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correlation: Option<f64>,
    /// Its node in the tree, as pruned to the features that were tested.
    #[serde(skip)]
    pub node: Option<usize>,
}

impl Clade {
    pub(super) fn new(
        clade: &ratiomics_rftest::Clade,
        outcome: &Variable,
        trend_of: &str,
        taxonomy: &Taxonomy,
    ) -> Self {
        let (highest_in, group_means) = match (outcome, clade.highest_in) {
            (Variable::Categorical(factor), Some(group)) => (
                Some(factor.levels()[group].clone()),
                factor.means(clade.abundances.iter().copied()),
            ),
            _ => (None, BTreeMap::new()),
        };
        Self {
            tips: clade.tips.clone(),
            importance: clade.importance,
            mean_abundance: summary::mean(&clade.abundances),
            direction: match &highest_in {
                Some(group) => format!("highest in {group}"),
                None if clade.trend > Some(0.0) => format!("rises with the {trend_of}"),
                None => format!("falls with the {trend_of}"),
            },
            taxon: taxonomy.shared_name(&clade.tips),
            highest_in,
            group_means,
            correlation: clade.trend,
            node: clade.node,
        }
    }
}
