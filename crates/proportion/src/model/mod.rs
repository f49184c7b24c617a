//! The multinomial logit-normal model: log-ratios are normal, and reads are drawn from them.

mod em;
mod fit;
mod joint_mode;
mod momentum;
mod path;
mod posterior;
mod variational;

pub use self::fit::{LogNormal, ModelFit, PathPoint};
pub(crate) use self::joint_mode::fit_modes;
pub use self::joint_mode::{fit_joint_mode, joint_mode_path, joint_mode_penalties};
pub use self::path::PenaltyChoice;
pub use self::variational::Shrinkage;
pub(crate) use self::variational::fit_variational;
