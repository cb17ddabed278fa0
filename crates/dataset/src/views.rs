//! `views.sql`, which names every table for DuckDB.

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use crate::records::{FORMAT, Format};
use crate::storage::Store;
use edgarmill_extract::rows::{Fact, FilingRow, Row};

pub const VIEWS: &str = "views.sql";
const DERIVED: &str = include_str!("views.sql");

/// The paths are absolute and may name single files, so this follows a move and any change to the tables' files.
///
/// SQL can't learn where its own file lies. But it can tell that the current folder is a dataset with this very
/// `views.sql`, and so a copy that is opened from inside reads its own rows.
pub fn write(store: &Store, format: &Format) -> Result<()> {
    let root = store.root();
    let here = format!("edgarmill_{:016x}", xxh3_64(root.as_bytes()));
    let mut sql = format!(
        "-- Written by edgarmill. Open a copy from inside its folder, or renew these paths with `edgarmill finish`.\n\
         SET VARIABLE {here} = (SELECT '.' FROM read_text('{VIEWS}'), glob('{FORMAT}') WHERE contains(content, '{here}'));\n"
    );
    for table in &format.tables {
        let files = files(store, &root, &here, table)?;
        sql += &format!("CREATE OR REPLACE VIEW \"{table}\" AS {};\n", select(&root, &files));
    }
    // An audit's dataset lacks the tables that these draw on.
    if format.position(Fact::TABLE).is_some() {
        sql = sql + "\n" + DERIVED;
    }
    match store.get(VIEWS)? {
        Some(current) if current == sql => Ok(()),
        _ => store.put(VIEWS, sql.as_bytes()),
    }
}

/// Whether it was written in another folder, whose rows it reads unless it is opened from inside this one.
pub fn names_another_folder(store: &Store) -> Result<bool> {
    let (root, sql) = (store.root(), store.get(VIEWS)?.unwrap_or_default());
    let sql = String::from_utf8_lossy(&sql);
    let (listed, matched) = (format!("'{}/", root.replace('\'', "''")), glob(&root, FilingRow::TABLE));
    Ok(!sql.is_empty() && !sql.contains(&matched) && !sql.contains(&format!("{listed}{}/", FilingRow::TABLE)))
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
fn files(store: &Store, root: &str, here: &str, table: &str) -> Result<String> {
    if cfg!(windows) || !root.contains('\\') {
        return Ok(format!("coalesce(getvariable('{here}') || '/{table}/*/*.parquet', {})", glob(root, table)));
    }
    let quoted = |name: &String| format!("'{}'", format!("{root}/{name}").replace('\'', "''"));
    Ok(format!("[{}]", store.table_files(table)?.iter().map(quoted).collect::<Vec<_>>().join(", ")))
}

/// An SQL string that matches a table's files, whatever other characters the dataset's own path holds.
fn glob(root: &str, table: &str) -> String {
    let escaped = root.replace('\'', "''").replace('[', "[[]").replace('*', "[*]").replace('?', "[?]");
    format!("'{escaped}/{table}/*/*.parquet'")
}

#[cfg(test)]
mod tests {
    #[test]
    fn quotes_and_wildcards_in_a_path_stay_text() {
        assert_eq!(super::glob("/o'neil/[a]*", "facts"), "'/o''neil/[[]a][*]/facts/*/*.parquet'");
    }
}
