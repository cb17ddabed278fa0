//! `views.sql`, which names every table for DuckDB.

use anyhow::Result;

use super::{Dataset, Layout};

const NAME: &str = "views.sql";
const DERIVED: &str = include_str!("views.sql");

/// The paths are absolute and may name single files, so this follows a move and any change to the tables' files.
pub fn write(dataset: &Dataset) -> Result<()> {
    let root = dataset.location();
    let mut sql =
        String::from("-- Written by edgarmill. If the dataset moves, `edgarmill finish` renews these paths.\n");
    for table in &dataset.format.tables {
        sql += &format!("CREATE OR REPLACE VIEW \"{table}\" AS {};\n", select(&root, &files(dataset, &root, table)?));
    }
    if dataset.format.kind == Layout::FILINGS {
        sql = sql + "\n" + DERIVED;
    }
    match dataset.store.get(NAME)? {
        Some(current) if current == sql => Ok(()),
        _ => dataset.store.put(NAME, sql.as_bytes()),
    }
}

impl Dataset {
    /// A shell command that queries the dataset.
    pub fn first_query(&self) -> String {
        let views = format!("{}/{NAME}", self.location()).replace('\'', r"'\''");
        format!("duckdb -init '{views}' -c 'SELECT form, count(*) FROM filings GROUP BY ALL ORDER BY 2 DESC'")
    }
}

/// DuckDB takes every `name=value` folder of a path for a column, even in place of the files' own. Under such a
/// root, the year is read from the file's path instead.
fn select(root: &str, files: &str) -> String {
    if !root.contains('=') {
        return format!("SELECT * FROM read_parquet({files}, hive_partitioning = true)");
    }
    format!(
        "SELECT * EXCLUDE (filename), regexp_extract(filename, '.*year=([0-9]+)', 1)::BIGINT AS year \
         FROM read_parquet({files}, hive_partitioning = false, filename = true)"
    )
}

/// DuckDB parts a pattern at each backslash, even where that is part of a folder's name, and has no escape for it.
/// Under such a root, each file is named in full.
fn files(dataset: &Dataset, root: &str, table: &str) -> Result<String> {
    if cfg!(windows) || !root.contains('\\') {
        return Ok(glob(root, table));
    }
    let quoted = |name: &String| format!("'{}'", format!("{root}/{name}").replace('\'', "''"));
    Ok(format!("[{}]", dataset.table_files(table)?.iter().map(quoted).collect::<Vec<_>>().join(", ")))
}

/// An SQL string that matches a table's files, whatever other characters the dataset's own path holds.
fn glob(root: &str, table: &str) -> String {
    let mut quoted = String::from("'");
    for character in root.chars() {
        match character {
            '\'' => quoted += "''",
            '*' | '?' | '[' => quoted.extend(['[', character, ']']),
            _ => quoted.push(character),
        }
    }
    format!("{quoted}/{table}/*/*.parquet'")
}

#[cfg(test)]
mod tests {
    #[test]
    fn quotes_and_wildcards_in_a_path_stay_text() {
        assert_eq!(super::glob("/o'neil/[a]*", "facts"), "'/o''neil/[[]a][*]/facts/*/*.parquet'");
    }
}
