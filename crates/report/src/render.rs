//! From a result to its summary, its page and its folder of files.

use std::path::Path;

use ratiomics_analysis::{Dataset, Tables};
use serde::Serialize;

use crate::folder::{Folder, WriteFile};
use crate::{Report, SaveError, write_tsv};

/// A result that can be put into words and figures.
pub trait Render: Tables + Serialize {
    /// The request that it answers.
    type Request;

    /// Adds everything that there is to say.
    fn describe(&self, report: &mut Report);

    /// The files that the answer to `request` may have, given its
    /// [`folders`](ratiomics_analysis::Request::folders). The page and the tables `dropped` and
    /// `taxonomy` need not be listed.
    fn possible_files(request: &Self::Request, folders: &[String]) -> Vec<String>;

    /// The summary, the notes and the warnings, without the cost of drawing.
    fn summary(&self) -> Report {
        let mut report = Report::default();
        self.describe(&mut report);
        report
    }

    /// The same with the figures and the page, whose methods paragraph quotes any `command`.
    fn report(&self, command: Option<&str>) -> Report {
        let mut report = Report::with_page(command);
        self.describe(&mut report);
        report.finished()
    }

    /// Fails before a long analysis if [`Render::save`] would fail after it.
    fn check_folder(
        request: &Self::Request,
        folders: &[String],
        data: Option<&Dataset>,
        folder: &Path,
        inputs: &[&Path],
    ) -> Result<(), SaveError> {
        let has_taxonomy = data.is_some_and(|data| !data.taxonomy.is_empty());
        let common = [
            Some("report.html"),
            data.map(|_| "dropped.tsv"),
            has_taxonomy.then_some("taxonomy.tsv"),
        ];
        let mut files = Self::possible_files(request, folders);
        files.extend(common.into_iter().flatten().map(String::from));
        Folder::open(folder)?.check(&files, inputs)
    }

    /// Writes `result.json`, the tables and the files of `report` to `folder`. They replace an earlier
    /// result there as a whole, but never one of the `inputs` or any other file.
    fn save(&self, report: &Report, folder: &Path, inputs: &[&Path]) -> Result<(), SaveError> {
        let mut files = Vec::<(String, WriteFile)>::new();
        for table in self.tables() {
            files.push((
                format!("{}.tsv", table.name),
                Box::new(move |sink| write_tsv(&table, sink)),
            ));
        }
        for (name, text) in &report.files {
            files.push((name.clone(), Box::new(|sink| sink.write_all(text.as_bytes()))));
        }
        let json = serde_json::to_value(self).expect("a result's keys are all text");
        Folder::open(folder)?.save(json, &files, inputs)
    }
}

/// Each of the space-separated `names` in each of the `folders`.
pub(crate) fn in_folders<'a>(
    folders: impl IntoIterator<Item = &'a str>,
    names: &str,
) -> Vec<String> {
    let own = |folder| names.split_whitespace().map(move |name| format!("{folder}{name}"));
    folders.into_iter().flat_map(own).collect()
}
