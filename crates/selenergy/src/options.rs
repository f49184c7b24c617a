use ratiomics_select::ForwardSearch;

ratiomics_core::choice! {
    /// The statistic that a forward search raises.
    pub enum Arm {
        /// DISCO F with exponent 1, for differences in location.
        Energy = "energy",
        /// PERMANOVA F plus PERMDISP F, for differences in location and dispersion.
        Combined = "combined",
    }
}

impl Arm {
    /// Its weight when both arms are combined.
    pub fn weight(self) -> f64 {
        match self {
            Self::Energy => 0.8,
            Self::Combined => 0.2,
        }
    }
}

/// The choices within SelEnergyPerm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Runs only this arm. It must be chosen before looking at the data. By default both run.
    pub arm: Option<Arm>,
    /// When the search ends.
    pub search: ForwardSearch,
}

impl Options {
    /// The arms to run.
    pub fn arms(&self) -> &[Arm] {
        match &self.arm {
            Some(arm) => std::slice::from_ref(arm),
            None => &[Arm::Energy, Arm::Combined],
        }
    }

    /// The weight of each of those arms.
    pub fn weights(&self) -> Vec<f64> {
        self.arms().iter().map(|arm| arm.weight()).collect()
    }
}
