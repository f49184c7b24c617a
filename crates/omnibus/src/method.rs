//! The ten methods, their names and their defaults.

use std::str::FromStr;

use ratiomics_core::{UnknownChoice, choice};
use ratiomics_permute::{NullHypothesis, Terms};
use ratiomics_rftest as rftest;
use ratiomics_score::Test;
use ratiomics_selenergy as selenergy;
use ratiomics_transform::Prevalence;

use crate::{AnalysisError, Distance, DistanceTest, Study};

/// SelEnergyPerm is quadratic in the features, so the omnibus test takes log-ratios of only this many.
pub(crate) const MOST_LOG_RATIO_FEATURES: usize = 500;

choice! {
    /// A [`Method`] without its options.
    pub enum MethodName {
        /// Several kinds of test, combined into one valid p-value.
        Omnibus = "omnibus",
        /// SelEnergyPerm: do groups differ, and in which few log-ratios?
        SelEnergy = "selenergy",
        /// RFtest: can a random forest predict the outcome, from clades too?
        Forest = "forest",
        /// Do the centres differ?
        Permanova = "permanova",
        /// Are samples closer within groups than between them?
        Anosim = "anosim",
        /// Do the distributions differ in any way?
        Energy = "energy",
        /// Do the dispersions differ?
        Permdisp = "permdisp",
        /// Optimal MiRKAT: the best of several distance kernels.
        Mirkat = "mirkat",
        /// aMiSPU: sums of powers of the branches' scores. It needs a tree.
        Mispu = "mispu",
        /// OMiAT: kernels and sums of powers together.
        Omiat = "omiat",
    }
}

/// A test of association between the community and the outcome.
#[derive(Clone, Debug, PartialEq)]
pub enum Method {
    /// The forest, distances, SelEnergyPerm and dispersion, as far as each applies, combined.
    Omnibus {
        /// How its forests are grown.
        forest: rftest::ForestOptions,
    },
    /// SelEnergyPerm, for groups.
    SelEnergy(selenergy::Options),
    /// RFtest, for any outcome. It uses the tree if there is one.
    Forest(rftest::Options),
    /// PERMANOVA for any outcome, or another test of distances for groups without covariates.
    Distance(DistanceTest, Distance),
    /// MiRKAT for any outcome, or aMiSPU or OMiAT for two groups or a number.
    Score(Test),
}

impl From<MethodName> for Method {
    /// The method with its default options.
    fn from(name: MethodName) -> Self {
        let on_distances = |test| Self::Distance(test, Distance::default());
        match name {
            MethodName::Omnibus => Self::Omnibus { forest: Default::default() },
            MethodName::SelEnergy => Self::SelEnergy(Default::default()),
            MethodName::Forest => Self::Forest(Default::default()),
            MethodName::Permanova => on_distances(DistanceTest::Permanova),
            MethodName::Anosim => on_distances(DistanceTest::Anosim),
            MethodName::Energy => on_distances(DistanceTest::Energy),
            MethodName::Permdisp => on_distances(DistanceTest::Permdisp),
            MethodName::Mirkat => Self::Score(Test::Mirkat),
            MethodName::Mispu => Self::Score(Test::Mispu),
            MethodName::Omiat => Self::Score(Test::Omiat),
        }
    }
}

impl Default for Method {
    fn default() -> Self {
        MethodName::default().into()
    }
}

impl FromStr for Method {
    type Err = UnknownChoice;

    fn from_str(name: &str) -> Result<Self, UnknownChoice> {
        name.parse::<MethodName>().map(Self::from)
    }
}

impl MethodName {
    /// The name that the literature knows it by.
    pub fn title(self) -> &'static str {
        match self {
            Self::Omnibus => "Omnibus test",
            Self::SelEnergy => "SelEnergyPerm",
            Self::Forest => "RFtest",
            Self::Permanova => DistanceTest::Permanova.title(),
            Self::Anosim => DistanceTest::Anosim.title(),
            Self::Energy => DistanceTest::Energy.title(),
            Self::Permdisp => DistanceTest::Permdisp.title(),
            Self::Mirkat => "Optimal MiRKAT",
            Self::Mispu => "aMiSPU",
            Self::Omiat => "OMiAT",
        }
    }
}

impl Method {
    /// Which of the ten it is.
    pub fn name(&self) -> MethodName {
        match self {
            Self::Omnibus { .. } => MethodName::Omnibus,
            Self::SelEnergy(_) => MethodName::SelEnergy,
            Self::Forest(_) => MethodName::Forest,
            Self::Distance(DistanceTest::Permanova, _) => MethodName::Permanova,
            Self::Distance(DistanceTest::Anosim, _) => MethodName::Anosim,
            Self::Distance(DistanceTest::Energy, _) => MethodName::Energy,
            Self::Distance(DistanceTest::Permdisp, _) => MethodName::Permdisp,
            Self::Score(Test::Mirkat) => MethodName::Mirkat,
            Self::Score(Test::Mispu) => MethodName::Mispu,
            Self::Score(Test::Omiat) => MethodName::Omiat,
        }
    }

    /// The name that the literature knows it by.
    pub fn title(&self) -> &'static str {
        self.name().title()
    }

    /// The same method with this many trees in each forest, if it has forests.
    pub fn with_trees(mut self, trees: usize) -> Self {
        if let Self::Omnibus { forest } | Self::Forest(rftest::Options { forest, .. }) = &mut self {
            forest.trees = trees;
        }
        self
    }

    /// The method's own filter, in a study of this many samples.
    pub fn prevalence(&self, samples: usize) -> Prevalence {
        match self {
            Self::SelEnergy(_) => Prevalence::TENTH,
            Self::Omnibus { .. } | Self::Forest(_) => Prevalence::at_least(2, samples),
            Self::Distance(_, distance) => distance.prevalence(),
            Self::Score(_) => Prevalence::ANY,
        }
    }

    /// How the method draws its null outcomes.
    pub(crate) fn hypothesis(&self, study: &Study) -> Result<NullHypothesis, AnalysisError> {
        let is_flexible =
            matches!(self, Self::Omnibus { .. } | Self::SelEnergy(_) | Self::Forest(_));
        let hypothesis =
            study.hypothesis(if is_flexible { Terms::Cubic } else { Terms::Linear })?;
        match self {
            Self::Distance(test, _)
                if *test != DistanceTest::Permanova && hypothesis.degree().is_some() =>
            {
                Err(AnalysisError::NoCovariates(self.title()))
            }
            Self::Score(Test::Mispu | Test::Omiat) if study.interaction().is_some() => {
                Err(AnalysisError::NoInteraction(self.title()))
            }
            _ => Ok(hypothesis),
        }
    }

    /// Whether it tests this study's interaction on each subject's change.
    pub(crate) fn takes_changes(&self, study: &Study) -> bool {
        study.interaction().is_some() && matches!(self, Self::SelEnergy(_) | Self::Forest(_))
    }
}
