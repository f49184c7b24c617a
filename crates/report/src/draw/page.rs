use askama::Template;

use super::canvas::rename_clips;

/// A report. All of its text is escaped.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page {
    /// The result, in a sentence.
    pub title: String,
    /// The facts that go with it, each with its label.
    pub facts: Vec<(String, String)>,
    /// What follows.
    pub sections: Vec<Section>,
}

/// A heading with what stands below it, in this order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Section {
    /// The heading.
    pub heading: String,
    /// Paragraphs.
    pub paragraphs: Vec<String>,
    /// SVG documents that this crate drew. They are not escaped.
    pub figures: Vec<String>,
    /// A table.
    pub table: Option<Table>,
    /// A command, as typed.
    pub code: Option<String>,
    /// The names of files that hold the same in full.
    pub files: Vec<String>,
}

/// Rows of text below a header.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The name of each column.
    pub header: Vec<String>,
    /// The rows. Numbers are set flush right.
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// Takes the header and the rows.
    pub fn new<const N: usize>(
        header: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        Self {
            header: header.map(String::from).into(),
            rows: rows.into_iter().map(Vec::from).collect(),
        }
    }

    fn class(&self, column: usize) -> &'static str {
        let is_number =
            |cell: &String| cell.is_empty() || cell.trim_end_matches('%').parse::<f64>().is_ok();
        if self.rows.iter().filter_map(|row| row.get(column)).all(is_number) {
            "number"
        } else {
            "text"
        }
    }
}

#[derive(Template)]
#[template(path = "page.html")]
struct Html<'a> {
    page: &'a Page,
}

impl Page {
    /// One HTML file that needs no other, and runs no script.
    pub fn to_html(&self) -> String {
        let mut page = self.clone();
        // The figures share one document here, so their clip paths need names of their own.
        for (number, svg) in
            page.sections.iter_mut().flat_map(|section| &mut section.figures).enumerate()
        {
            *svg = rename_clips(svg, |clip| format!("{number}-{clip}"));
        }
        Html { page: &page }.to_string()
    }
}
