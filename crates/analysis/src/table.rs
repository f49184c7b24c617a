//! The tables of a result, as typed columns that look into it without a copy.

use std::borrow::Cow;
use std::sync::Arc;

use ratiomics_core::Matrix;
use ratiomics_dataset::Taxonomy;

/// A result that has tables.
pub trait Tables {
    /// Every table. A result that was read back from JSON has only those that its keys hold.
    fn tables(&self) -> Vec<Table<'_>>;

    /// The table of this name.
    fn table(&self, name: &str) -> Option<Table<'_>> {
        self.tables().into_iter().find(|table| table.name == name)
    }
}

/// Named columns of equal length.
pub struct Table<'a> {
    /// Such as `signature`, or `case/pairs` for that of one group.
    pub name: String,
    /// The number of rows.
    pub row_count: usize,
    /// The columns.
    pub columns: Vec<Column<'a>>,
}

/// One column of a [`Table`].
pub struct Column<'a> {
    /// Its name.
    pub name: String,
    /// Its cells.
    pub cells: Cells<'a>,
}

/// Gives the cell in a row, from 0.
type Cell<'a, T> = Box<dyn Fn(usize) -> T + Send + Sync + 'a>;

/// The cells of a [`Column`], each as a function of its row.
pub enum Cells<'a> {
    /// IDs, labels or names.
    Text(Cell<'a, Cow<'a, str>>),
    /// Numbers, of which some may be missing.
    Number(Cell<'a, Option<f64>>),
    /// Counts or ranks.
    Integer(Cell<'a, usize>),
}

impl<'a> Table<'a> {
    /// The column of this name, if it holds text.
    pub fn texts(&self, name: &str) -> Option<Vec<Cow<'a, str>>> {
        let Cells::Text(cell) = self.cells(name)? else { return None };
        Some((0..self.row_count).map(cell).collect())
    }

    /// The column of this name, if it holds numbers or integers.
    pub fn numbers(&self, name: &str) -> Option<Vec<Option<f64>>> {
        match self.cells(name)? {
            Cells::Text(_) => None,
            Cells::Number(cell) => Some((0..self.row_count).map(cell).collect()),
            Cells::Integer(cell) => {
                Some((0..self.row_count).map(|row| Some(cell(row) as f64)).collect())
            }
        }
    }

    fn cells(&self, name: &str) -> Option<&Cells<'a>> {
        self.columns.iter().find(|column| column.name == name).map(|column| &column.cells)
    }

    /// Starts a table that has a row for each of `rows`.
    pub(crate) fn of<R>(name: &str, rows: impl IntoIterator<Item = R>) -> TableOf<'a, R> {
        let rows = Arc::new(Vec::from_iter(rows));
        TableOf {
            table: Self { name: name.into(), row_count: rows.len(), columns: Vec::new() },
            rows,
        }
    }

    /// `values` with the IDs of their rows in a first column that is called `corner`.
    pub(crate) fn of_matrix(
        name: &str,
        corner: &str,
        (rows, columns): (&'a [String], &[String]),
        values: &'a Matrix,
    ) -> Self {
        Self::of(name, rows)
            .text(corner, |id| id.as_str())
            .grid(columns, |row, column| values[(row, column)])
            .into()
    }

    pub(crate) fn in_folder(self, folder: &str) -> Self {
        Self { name: format!("{folder}{}", self.name), ..self }
    }
}

/// A table under construction, whose columns are functions of its rows.
pub(crate) struct TableOf<'a, R> {
    table: Table<'a>,
    rows: Arc<Vec<R>>,
}

impl<'a, R: Send + Sync + 'a> TableOf<'a, R> {
    pub fn text<T: Into<Cow<'a, str>>>(
        self,
        name: &str,
        cell: impl Fn(&R) -> T + Send + Sync + 'a,
    ) -> Self {
        let rows = Arc::clone(&self.rows);
        self.with(name, Cells::Text(Box::new(move |row| cell(&rows[row]).into())))
    }

    pub fn number<T: Into<Option<f64>>>(
        self,
        name: &str,
        cell: impl Fn(&R) -> T + Send + Sync + 'a,
    ) -> Self {
        let rows = Arc::clone(&self.rows);
        self.with(name, Cells::Number(Box::new(move |row| cell(&rows[row]).into())))
    }

    pub fn integer(self, name: &str, cell: impl Fn(&R) -> usize + Send + Sync + 'a) -> Self {
        let rows = Arc::clone(&self.rows);
        self.with(name, Cells::Integer(Box::new(move |row| cell(&rows[row]))))
    }

    /// The name of each row's `feature`, unless no feature has a name.
    pub fn feature_name(
        self,
        name: &str,
        taxonomy: &'a Taxonomy,
        feature: impl Fn(&R) -> &'a str + Send + Sync + 'a,
    ) -> Self {
        match taxonomy.is_empty() {
            true => self,
            false => self.text(name, move |row| taxonomy.name(feature(row)).unwrap_or_default()),
        }
    }

    /// A column of numbers for each of `names`, given by the positions of row and column.
    pub fn grid(
        self,
        names: &[String],
        cell: impl Fn(usize, usize) -> f64 + Copy + Send + Sync + 'a,
    ) -> Self {
        names.iter().enumerate().fold(self, |table, (column, name)| {
            table.with(name, Cells::Number(Box::new(move |row| Some(cell(row, column)))))
        })
    }

    fn with(mut self, name: &str, cells: Cells<'a>) -> Self {
        self.table.columns.push(Column { name: name.into(), cells });
        self
    }
}

impl<'a, R> From<TableOf<'a, R>> for Table<'a> {
    fn from(table: TableOf<'a, R>) -> Self {
        table.table
    }
}
