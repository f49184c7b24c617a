//! The layouts of known tools, each recognised by its header.

use ratiomics_dataset::text::{is_marked, is_number};
use ratiomics_dataset::{Axis, Rank};

use super::layout::{Columns, Header, Ids, Layout};
use super::plain::is_description;
use crate::Problem;

/// The first columns of a report on one sample, and the one that holds its reads.
const REPORTS: [(&[&str], &str); 6] = [
    // Bracken
    (&["name", "taxonomyid", "taxonomylvl"], "newestreads"),
    // Emu, with a database that has no column for each rank
    (&["taxid", "abundance"], "estimatedcounts"),
    // Salmon
    (&["name", "length", "effectivelength"], "numreads"),
    // kallisto
    (&["targetid", "length", "efflength"], "estcounts"),
    // RSEM, by gene and by isoform
    (&["geneid", "transcriptids", "length"], "expectedcount"),
    (&["transcriptid", "geneid", "length"], "expectedcount"),
];

/// What Emu lists after the main ranks.
const FINER_RANKS: [&str; 3] = ["subspecies", "speciessubgroup", "speciesgroup"];

type Reader = fn(&Header, &mut Vec<String>) -> Option<Layout>;

/// The layout of the tool that wrote this header, if it is a known one.
pub fn layout(header: &Header, notes: &mut Vec<String>) -> Option<Result<Layout, Problem>> {
    let readers: [Reader; 8] = [
        mothur_shared,
        mothur_counts,
        feature_counts,
        emu,
        report,
        bracken,
        metaphlan,
        qiime_bar_plot,
    ];
    unreadable(header)
        .map(Err)
        .or_else(|| readers.iter().find_map(|read| read(header, notes)).map(Ok))
}

/// Reports that show a hierarchy by the order of their rows.
fn unreadable(header: &Header) -> Option<Problem> {
    let is_rank_code =
        |code: &str| matches!(code.as_bytes(), [b'A'..=b'Z' | b'-'] | [b'A'..=b'Z', b'0'..=b'9']);
    match header.names {
        [numbers @ .., rank, taxon, _]
            if matches!(numbers.len(), 3 | 5) && is_rank_code(rank) && numbers.iter().chain([taxon]).all(|cell| is_number(cell)) =>
        {
            Some(Problem::Foreign(
                "a Kraken report on one sample; combine the samples' reports with Bracken, kraken-biom or KrakenTools' combine_mpa.py",
            ))
        }
        _ => header.starts_with(&["taxlevel", "rankid", "taxon"]).then_some(Problem::Foreign(
            "mothur's summary by taxon, which counts each read at every rank; give the .shared file, and the .cons.taxonomy as its taxonomy",
        )),
    }
}

fn mothur_shared(header: &Header, _: &mut Vec<String>) -> Option<Layout> {
    (header.starts_with(&["label", "group"]) && header.keys.get(2)?.starts_with("num")).then(|| {
        Layout {
            label: Some(0),
            rows_may_be_short: true,
            samples_in: Some(Axis::Rows),
            ..Layout::new(1, header.columns_from(3))
        }
    })
}

/// Without groups, the total is all that there is.
fn mothur_counts(header: &Header, notes: &mut Vec<String>) -> Option<Layout> {
    header.starts_with(&["representativesequence", "total"]).then(|| {
        let values =
            if header.names.len() > 2 { header.columns_from(2) } else { header.single_sample(1) };
        described(header, values, notes)
    })
}

/// `--extraAttributes` puts any attributes of the annotation before the samples.
fn feature_counts(header: &Header, notes: &mut Vec<String>) -> Option<Layout> {
    header.starts_with(&["geneid", "chr", "start", "end", "strand", "length"]).then(|| {
        let is_attribute = |&place: &usize| header.is_text(place);
        let first_sample = 6 + (6..header.names.len()).take_while(is_attribute).count();
        let is_other = |place| place < first_sample || is_description(header, place);
        Layout::new(0, header.columns_from(6)).without_descriptions(header, is_other, notes)
    })
}

fn report(header: &Header, _: &mut Vec<String>) -> Option<Layout> {
    let reads = REPORTS
        .iter()
        .find_map(|(start, reads)| header.starts_with(start).then(|| header.find(reads))?)?;
    Some(Layout::new(0, header.single_sample(reads)))
}

/// Bracken's combined reports have a column of reads and one of fractions for each sample.
fn bracken(header: &Header, _: &mut Vec<String>) -> Option<Layout> {
    let stem = |name: &'_ str, ending: &str| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending)
            .then(|| stem.strip_suffix(['_', ' ', '.']).unwrap_or(stem).to_owned())
    };
    let fractions = Vec::from_iter(header.names.iter().filter_map(|name| stem(name, "frac")));
    let reads = header
        .names
        .iter()
        .enumerate()
        .filter_map(|(place, name)| Some((place, stem(name, "num")?)));
    let reads = Columns::from_iter(reads);
    let is_paired = reads.iter().any(|(_, sample)| fractions.contains(sample));
    is_paired.then(|| Layout::new(header.find("name").unwrap_or(0), reads))
}

/// Merged profiles, or a single one, whose other columns are no samples.
fn metaphlan(header: &Header, notes: &mut Vec<String>) -> Option<Layout> {
    let id = header.find("cladename").or_else(|| {
        header.sheet.preamble.iter().any(|row| row.first().starts_with("#mpa_")).then_some(0)
    })?;
    let layout = match header.find("relativeabundance") {
        Some(place) => {
            Layout { rows_may_be_short: true, ..Layout::new(id, header.single_sample(place)) }
        }
        None if id == 0 => described(header, header.columns_from(1), notes),
        None => return None,
    };
    Some(Layout { is_metaphlan: true, ..layout })
}

/// Emu lists the ranks from the finest. Its combined tables leave a cell empty where a sample lacks the taxon.
fn emu(header: &Header, notes: &mut Vec<String>) -> Option<Layout> {
    let last = header.find("superkingdom")?;
    let ranks =
        Vec::from_iter((0..=last).filter(|&place| Rank::called(&header.keys[place]).is_some()));
    let has_tax_ids = header.starts_with(&["taxid"]);
    if ranks.len() < 2 || ranks[0] > 0 && !has_tax_ids && header.keys[0] != "abundance" {
        return None;
    }
    let mut layout = Layout::new(0, header.columns_from(last + 1));
    match header.find("estimatedcounts").or(header.find("abundance")) {
        Some(reads) => layout.values = header.single_sample(reads),
        None => layout.values.retain(|&(place, _)| !FINER_RANKS.contains(&&*header.keys[place])),
    }
    let mut layout =
        layout.without_descriptions(header, |place| is_description(header, place), notes);
    for &place in &ranks {
        layout.taxa.offer(place, &header.names[place]);
    }
    let ids = if has_tax_ids { Ids::Column(0) } else { Ids::Taxon(ranks) };
    Some(Layout { ids, empty_is_zero: true, ..layout })
}

/// The CSV of `qiime taxa barplot` has the samples in rows, and their metadata after the taxa.
fn qiime_bar_plot(header: &Header, notes: &mut Vec<String>) -> Option<Layout> {
    let is_taxon = |name: &String| name.contains(';') || is_marked(name);
    let last = header.names.iter().rposition(is_taxon).filter(|_| header.names[0] == "index")?;
    let is_variable = |place: usize| place > last && header.names[place] != "Unassigned";
    let layout =
        Layout::new(0, header.columns_from(1)).without_descriptions(header, is_variable, notes);
    Some(Layout { samples_in: Some(Axis::Rows), ..layout })
}

/// With the IDs first, and without any columns that a person has added to describe them.
fn described(header: &Header, values: Columns, notes: &mut Vec<String>) -> Layout {
    Layout::new(0, values).without_descriptions(
        header,
        |place| is_description(header, place),
        notes,
    )
}
