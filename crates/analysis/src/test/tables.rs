//! The tables of a test. Their column names belong to the stored format.

use ratiomics_omnibus::MethodName;

use super::result::TestResult;
use crate::{Ordination, Table, Tables};

impl Tables for TestResult {
    fn tables(&self) -> Vec<Table<'_>> {
        let own = [
            self.details.features.table(),
            Some(self.dropped.table()),
            self.null_table(),
            self.component_table(),
            self.signature_table(),
            self.signature_values(),
            self.clade_table(),
            self.details.ordination.iter().flatten().map(Ordination::table).next(),
            self.comparison_table(),
            self.term_table(),
        ];
        let mut tables = Vec::from_iter(own.into_iter().flatten());
        let of_terms = self.terms.iter().map(|one| (&one.result, &one.folder));
        for (result, folder) in
            self.comparisons.iter().map(|one| (&one.result, &one.folder)).chain(of_terms)
        {
            if let (Some(result), Some(folder)) = (result, folder) {
                tables.extend(result.tables().into_iter().map(|table| table.in_folder(folder)));
            }
        }
        tables
    }
}

impl TestResult {
    fn null_table(&self) -> Option<Table<'_>> {
        let null = self.details.null.as_ref()?;
        let table =
            Table::of("null", 0..null.values.row_count()).integer("relabelling", |&row| row);
        Some(table.grid(&null.names, |row, column| null.values[(row, column)]).into())
    }

    fn component_table(&self) -> Option<Table<'_>> {
        (self.method == MethodName::Omnibus && !self.components.is_empty()).then(|| {
            Table::of("components", &self.components)
                .text("test", |one| &one.method)
                .number("weight", |one| one.weight)
                .number("statistic", |one| one.statistic)
                .number("p_value", |one| one.p_value)
                .into()
        })
    }

    fn signature_table(&self) -> Option<Table<'_>> {
        let (groups, taxonomy) =
            (self.signature.first()?.group_means.keys(), &self.details.features.taxonomy);
        let table = Table::of("signature", &self.signature)
            .text("numerator", |ratio| &ratio.numerator)
            .text("denominator", |ratio| &ratio.denominator)
            .text("highest_in", |ratio| &ratio.highest_in)
            .number("score", |ratio| ratio.score);
        let table = groups.fold(table, |table, group| {
            table.number(&format!("mean_{group}"), move |ratio| {
                ratio.group_means.get(group).copied()
            })
        });
        let table = table.feature_name("numerator_name", taxonomy, |ratio| &ratio.numerator);
        Some(table.feature_name("denominator_name", taxonomy, |ratio| &ratio.denominator).into())
    }

    fn signature_values(&self) -> Option<Table<'_>> {
        let samples = self.details.analysis.as_ref()?.preparation.study.table().samples();
        (!self.signature.is_empty()).then(|| {
            Table::of("signature_values", &self.signature)
                .text("ratio", |ratio| format!("{}/{}", ratio.numerator, ratio.denominator))
                .grid(samples, |ratio, sample| self.signature[ratio].values[sample])
                .into()
        })
    }

    /// A row for each tip of each clade.
    fn clade_table(&self) -> Option<Table<'_>> {
        let clades = (1..).zip(self.clades.as_ref()?);
        let tips =
            clades.flat_map(|(rank, clade)| clade.tips.iter().map(move |tip| (rank, clade, tip)));
        let table = Table::of("clades", tips)
            .integer("clade", |&(rank, ..)| rank)
            .number("importance", |(_, clade, _)| clade.importance)
            .number("mean_share", |(_, clade, _)| clade.mean_abundance)
            .text("direction", |&(_, clade, _)| &clade.direction)
            .text("feature", |&(.., tip)| tip)
            .feature_name("name", &self.details.features.taxonomy, |&(.., tip)| tip);
        Some(table.into())
    }

    fn term_table(&self) -> Option<Table<'_>> {
        (!self.terms.is_empty()).then(|| {
            Table::of("terms", &self.terms)
                .text("term", |one| &one.term)
                .number("df", |one| one.df.map(|df| df as f64))
                .number("r_squared", |one| one.result.as_ref().and_then(|result| result.r_squared))
                .number("pseudo_f", |one| one.pseudo_f)
                .number("statistic", |one| one.result.as_ref().and_then(|result| result.statistic))
                .number("p_value", |one| one.result.as_ref().map(|result| result.p_value))
                .number("adjusted_p_value", |one| one.adjusted_p_value)
                .text("scheme", |one| one.scheme.as_deref().unwrap_or("not tested"))
                .into()
        })
    }

    fn comparison_table(&self) -> Option<Table<'_>> {
        (!self.comparisons.is_empty()).then(|| {
            Table::of("comparisons", &self.comparisons)
                .text("part", |one| one.label())
                .number("statistic", |one| one.result.as_ref().and_then(|result| result.statistic))
                .number("p_value", |one| one.result.as_ref().map(|result| result.p_value))
                .number("adjusted_p_value", |one| one.adjusted_p_value)
                .into()
        })
    }
}
