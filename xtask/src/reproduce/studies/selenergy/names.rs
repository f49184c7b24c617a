use ratiomics_simulate::Hypothesis;

/// The name of SelEnergyPerm with the published rule. Ours is `selenergy`.
pub const PUBLISHED: &str = "selenergy-published";

/// The sizes of the two groups.
pub const DESIGNS: [(&str, [usize; 2]); 2] = [("balanced", [40, 40]), ("unbalanced", [20, 60])];

/// The name under which a cell's results are stored.
pub fn synthetic_name(scenario: &str, design: &str, taxa: usize, hypothesis: Hypothesis) -> String {
    format!("synthetic/{scenario}/{design}/{taxa}/{hypothesis:?}")
}
