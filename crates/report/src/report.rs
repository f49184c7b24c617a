//! Everything that is said about one result.

use crate::words::printable;
use crate::{Page, Section, Table};

/// A result in words and figures. [`Render`](crate::Render) makes one.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The result as plain text, for a terminal.
    pub summary: String,
    /// How the data were interpreted, where that could have been otherwise.
    pub notes: Vec<String>,
    /// What a reader must know before trusting the result.
    pub warnings: Vec<String>,
    /// The name and the text of each figure, page or other file that is not a table.
    pub files: Vec<(String, String)>,
    /// There is none if only the summary is wanted.
    page: Option<Page>,
    /// The sections that come last, however early they are known.
    appendix: Vec<Section>,
    /// The command that the methods paragraph quotes.
    pub(crate) command: Option<String>,
}

impl Report {
    /// The HTML page, unless only the summary was asked for.
    pub fn html(&self) -> Option<&str> {
        self.files.iter().find(|(name, _)| name == "report.html").map(|(_, html)| html.as_str())
    }

    pub(crate) fn with_page(command: Option<&str>) -> Self {
        Self { page: Some(Page::default()), command: command.map(String::from), ..Self::default() }
    }

    /// Whether there is a page, without which figures need not be drawn.
    pub(crate) fn has_page(&self) -> bool {
        self.page.is_some()
    }

    /// Begins the summary and the page with the result.
    pub(crate) fn headline(&mut self, result: String) {
        self.say(format!("{result}\n"));
        self.page.iter_mut().for_each(|page| page.title.clone_from(&result));
    }

    /// Adds a line to the summary.
    pub(crate) fn say(&mut self, line: impl AsRef<str>) {
        self.summary.extend([&printable(line.as_ref()), "\n"]);
    }

    /// Adds a line with a label in the margin, to the summary and to the top of the page.
    pub(crate) fn item(&mut self, label: &str, text: impl AsRef<str>) {
        self.say(format!("  {label:<13}{}", text.as_ref()));
        self.page.iter_mut().for_each(|page| page.facts.push((label.into(), text.as_ref().into())));
    }

    /// Starts a section of the page, which names the `files` that hold its numbers.
    pub(crate) fn section(
        &mut self,
        heading: impl Into<String>,
        text: impl Into<String>,
        files: &[&str],
    ) -> Draft<'_> {
        let (heading, files) = (heading.into(), files.iter().map(|&name| name.into()).collect());
        let section =
            Section { heading, paragraphs: vec![text.into()], files, ..Section::default() };
        Draft { report: self, section }
    }

    /// Adds the report on a subgroup, with its files in `folder` and its `label` before its warnings.
    pub(crate) fn nest(&mut self, label: &str, folder: &str, describe: impl FnOnce(&mut Self)) {
        let mut own = if self.has_page() {
            Self::with_page(self.command.as_deref())
        } else {
            Self::default()
        };
        describe(&mut own);
        let Self { summary, warnings, files, .. } = own.finished();
        self.warnings.extend(warnings.iter().map(|warning| format!("in {label}: {warning}")));
        let files =
            files.into_iter().chain(self.has_page().then(|| ("summary.txt".into(), summary)));
        self.files.extend(files.map(|(name, text)| (format!("{folder}{name}"), text)));
    }

    pub(crate) fn finished(mut self) -> Self {
        if let Some(mut page) = self.page.take() {
            page.sections.append(&mut self.appendix);
            self.files.push(("report.html".into(), page.to_html()));
        }
        self
    }
}

/// A section that is not yet on the page.
#[must_use]
pub(crate) struct Draft<'a> {
    report: &'a mut Report,
    section: Section,
}

impl Draft<'_> {
    pub fn paragraph(mut self, text: impl Into<Option<String>>) -> Self {
        self.section.paragraphs.extend(text.into());
        self
    }

    /// Shows a figure, which also goes to the file `name`.
    pub fn figure(mut self, name: impl Into<String>, svg: String) -> Self {
        let name = name.into();
        self.section.figures.push(svg.clone());
        self.section.files.push(name.clone());
        self.report.files.push((name, svg));
        self
    }

    pub fn table(mut self, table: Table) -> Self {
        self.section.table = Some(table).filter(|table| !table.rows.is_empty());
        self
    }

    pub fn code(mut self, code: Option<String>) -> Self {
        self.section.code = code;
        self
    }

    pub fn add(self) {
        if let Some(page) = &mut self.report.page {
            page.sections.push(self.section);
        }
    }

    pub fn add_to_appendix(self) {
        self.report.appendix.push(self.section);
    }
}
