//! The tables of proportionality. Their column names and labels belong to the stored format.

use super::result::{Network, ProportionalityResult, RankedPair};
use crate::{Features, Table, Tables};

impl Tables for ProportionalityResult {
    fn tables(&self) -> Vec<Table<'_>> {
        let of_all = [self.kept.table(), Some(self.dropped.table()), self.difference_table()];
        let of_groups = self.groups.iter().flat_map(|network| {
            network.tables(&self.kept).into_iter().map(|table| table.in_folder(&network.folder))
        });
        of_all.into_iter().flatten().chain(of_groups).collect()
    }
}

impl ProportionalityResult {
    fn difference_table(&self) -> Option<Table<'_>> {
        let (Features { ids, taxonomy }, groups) = (&self.kept, &self.groups);
        (!self.differences.is_empty()).then(|| {
            Table::of("differences", &self.differences)
                .text("group_a", |one| groups[one.groups.0].name())
                .text("group_b", |one| groups[one.groups.1].name())
                .text("feature_1", |one| &ids[one.features.0])
                .text("feature_2", |one| &ids[one.features.1])
                .number("rho_a", |one| one.rho.0)
                .number("rho_b", |one| one.rho.1)
                .number("difference", |one| one.size())
                .number("p_value", |one| one.p_value)
                .number("q_value", |one| one.q_value)
                .feature_name("name_1", taxonomy, |one| &ids[one.features.0])
                .feature_name("name_2", taxonomy, |one| &ids[one.features.1])
                .into()
        })
    }
}

impl Network {
    fn tables<'a>(&'a self, Features { ids, taxonomy }: &'a Features) -> Vec<Table<'a>> {
        let matrices = &self.matrices;
        if matrices.features.is_empty() {
            return Vec::new();
        }
        let squares =
            [("rho", &matrices.rho), ("phi", &matrices.phi), ("variation", &matrices.variation)];
        let squares = squares
            .into_iter()
            .chain(matrices.empirical_rho.iter().map(|rho| ("rho_empirical", rho)));
        let axes = (&matrices.features[..], &matrices.features[..]);
        let mut tables = Vec::from_iter(
            squares.map(|(name, values)| Table::of_matrix(name, "feature", axes, values)),
        );

        let network = Table::of("network", self.ranked().filter(RankedPair::is_significant))
            .text("source", |one| &ids[one.pair.features.0])
            .text("interaction", |one| if one.pair.is_positive { "together" } else { "apart" })
            .text("target", |one| &ids[one.pair.features.1])
            .number("rho", |one| one.rho)
            .number("q_value", |one| one.pair.q_value);
        let pairs = Table::of("pairs", self.ranked())
            .text("feature_1", |one| &ids[one.pair.features.0])
            .text("feature_2", |one| &ids[one.pair.features.1])
            .number("rho", |one| one.rho)
            .number("variation", |one| matrices.variation[one.cell])
            .number("rho_unshrunk", |one| one.pair.unshrunk_rho)
            .number("rho_low", |one| one.pair.interval.0)
            .number("rho_high", |one| one.pair.interval.1)
            .number("p_value", |one| one.pair.p_value)
            .number("q_value", |one| one.pair.q_value)
            .feature_name("name_1", taxonomy, |one| &ids[one.pair.features.0])
            .feature_name("name_2", taxonomy, |one| &ids[one.pair.features.1]);
        tables.extend([network.into(), pairs.into()]);

        let path = self.model.as_ref().map(|model| &model.path).filter(|path| path.len() > 1);
        tables.extend(path.map(|path| {
            Table::of("penalty_path", path)
                .number("penalty", |point| point.penalty)
                .integer("edges", |point| point.edges)
                .number("ebic", |point| point.ebic)
                .into()
        }));
        tables
    }
}
