//! A report's figures, as Markdown and as lines of CSV.

use std::fmt;

pub struct Table {
    /// How many columns at the left name a row.
    labels: usize,
    /// The first is the head.
    rows: Vec<Vec<String>>,
}

impl Table {
    pub const CSV_HEAD: &str = "report,measure,row,column,value,machine\n";

    pub fn new(labels: usize, rows: Vec<Vec<String>>) -> Self {
        Self { labels, rows }
    }

    /// A line for each figure.
    pub fn csv(&self, report: &str, machine: &str) -> String {
        let (head, mut text) = (&self.rows[0], String::new());
        for row in &self.rows[1..] {
            let name = row[..self.labels].join(" ");
            for (column, value) in
                head.iter().zip(row).skip(self.labels).filter(|(_, value)| !value.is_empty())
            {
                // No field has a quotation mark.
                let fields = [report, &head[0], &name, column, value, machine];
                let quoted = fields.map(|field| {
                    if field.contains(',') { format!("\"{field}\"") } else { field.into() }
                });
                text += &(quoted.join(",") + "\n");
            }
        }
        text
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column: usize| {
            self.rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
        };
        let widths = Vec::from_iter((0..self.rows[0].len()).map(width));
        let rule = widths.iter().map(|&width| "-".repeat(width)).collect();
        for row in [&self.rows[0], &rule].into_iter().chain(&self.rows[1..]) {
            row.iter().zip(&widths).try_for_each(|(cell, width)| write!(f, "| {cell:width$} "))?;
            writeln!(f, "|")?;
        }
        Ok(())
    }
}
