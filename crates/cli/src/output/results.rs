use std::io::{self, Write};

use ratiomics_io::Taxonomy;
use ratiomics_report::{Page, Section};
use serde_json::{Value, json};

use super::Output;
use crate::table::{Cell, Tsv};
use crate::words::printable;

/// The version of `result.json` and the tables beside it.
const FORMAT_VERSION: u32 = 1;

pub type WriteFile<'a> = Box<dyn Fn(&mut dyn Write) -> io::Result<()> + Sync + 'a>;

/// Everything that a command has to say.
pub struct Results<'a> {
    pub(super) summary: String,
    pub(super) json: Value,
    pub(super) files: Vec<(String, WriteFile<'a>)>,
    /// There is none without `--out`.
    page: Option<Page>,
    /// The sections that come last, however early they are known.
    appendix: Vec<Section>,
    pub taxonomy: &'a Taxonomy,
    /// The subgroup that these are the results of, which warnings name.
    pub subgroup: Option<String>,
}

impl<'a> Results<'a> {
    pub fn new(command: &str, output: &Output, taxonomy: &'a Taxonomy) -> Self {
        let json = json!({ "format_version": FORMAT_VERSION, "ratiomics": env!("CARGO_PKG_VERSION"), "command": command });
        let page = output.out.as_ref().map(|_| Page::default());
        Self {
            summary: String::new(),
            json,
            files: Vec::new(),
            page,
            appendix: Vec::new(),
            taxonomy,
            subgroup: None,
        }
    }

    pub fn warn(&self, warning: impl std::fmt::Display) {
        let place = self.subgroup.as_ref().map(|label| format!("in {label}: ")).unwrap_or_default();
        crate::tell("warning", format_args!("{place}{warning}"));
    }

    /// Begins the summary and the report with the finding.
    pub fn headline(&mut self, finding: String) {
        self.say(format!("{finding}\n"));
        self.page.iter_mut().for_each(|page| page.title.clone_from(&finding));
    }

    /// Adds a line to the readable summary.
    pub fn say(&mut self, line: impl AsRef<str>) {
        self.summary.extend([&printable(line.as_ref()), "\n"]);
    }

    /// Adds a line with a label in the margin, to the summary and to the top of the report.
    pub fn item(&mut self, label: &str, text: impl AsRef<str>) {
        self.say(format!("  {label:<13}{}", text.as_ref()));
        self.page.iter_mut().for_each(|page| page.facts.push((label.into(), text.as_ref().into())));
    }

    /// Adds a key to the JSON object.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.json[key] = value.into();
    }

    /// Adds a file to the folder of `--out`.
    pub fn file(
        &mut self,
        name: impl Into<String>,
        write: impl Fn(&mut dyn Write) -> io::Result<()> + Sync + 'a,
    ) {
        self.files.push((name.into(), Box::new(write)));
    }

    /// Whether there is a report, without which figures need not be made.
    pub fn has_report(&self) -> bool {
        self.page.is_some()
    }

    /// Starts a section of the report, which names the `files` that hold its numbers.
    pub fn section(
        &mut self,
        heading: impl Into<String>,
        text: impl Into<String>,
        files: &[&str],
    ) -> Draft<'_, 'a> {
        let files = files.iter().map(|&name| name.into()).collect();
        Draft {
            section: Section {
                heading: heading.into(),
                paragraphs: vec![text.into()],
                files,
                ..Section::default()
            },
            results: self,
        }
    }

    /// Adds `taxonomy.tsv`, with what is known of these features.
    pub fn name_features(&mut self, features: &'a [String]) {
        let taxonomy = self.taxonomy;
        if taxonomy.is_empty() {
            return;
        }
        self.file("taxonomy.tsv", move |sink| {
            Tsv::write(sink, ["feature", "name", "lineage"], |tsv| {
                features.iter().try_for_each(|id| {
                    let lineage = taxonomy.lineage(id).unwrap_or_default();
                    tsv.row([id, taxonomy.name(id).unwrap_or_default(), &lineage].map(Cell::Text))
                })
            })
        });
    }

    /// Moves the summary, the report and the files of `part` to a subfolder, and returns its JSON object.
    pub fn nest(&mut self, folder: &str, mut part: Self) -> Value {
        part.finish_report();
        let Self { summary, mut json, files, .. } = part;
        self.file(format!("{folder}/summary.txt"), move |sink| sink.write_all(summary.as_bytes()));
        self.files
            .extend(files.into_iter().map(|(name, write)| (format!("{folder}/{name}"), write)));
        json["folder"] = format!("{folder}/").into();
        json
    }

    pub(super) fn finish_report(&mut self) {
        if let Some(mut page) = self.page.take() {
            page.sections.append(&mut self.appendix);
            self.file("report.html", move |sink| sink.write_all(page.to_html().as_bytes()));
        }
    }
}

/// A section that is not yet part of the report.
#[must_use]
pub struct Draft<'r, 'a> {
    results: &'r mut Results<'a>,
    section: Section,
}

impl Draft<'_, '_> {
    pub fn paragraph(mut self, text: impl Into<Option<String>>) -> Self {
        self.section.paragraphs.extend(text.into());
        self
    }

    /// Shows a figure, which also goes to the file `name`.
    pub fn figure(mut self, name: impl Into<String>, svg: String) -> Self {
        let name = name.into();
        self.section.figures.push(svg.clone());
        self.section.files.push(name.clone());
        self.results.file(name, move |sink| sink.write_all(svg.as_bytes()));
        self
    }

    pub fn table(mut self, table: ratiomics_report::Table) -> Self {
        self.section.table = Some(table).filter(|table| !table.rows.is_empty());
        self
    }

    pub fn code(mut self, code: String) -> Self {
        self.section.code = Some(code);
        self
    }

    pub fn add(self) {
        if let Some(page) = &mut self.results.page {
            page.sections.push(self.section);
        }
    }

    pub fn add_to_appendix(self) {
        self.results.appendix.push(self.section);
    }
}
