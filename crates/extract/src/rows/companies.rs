//! The `companies` table.

row! {
    table = "companies", key = ["cik", "ticker"];
    /// One row per ticker in the SEC's list, as of the last job that fetched it. The list has only current tickers.
    pub struct Company {
        /// Joins to `cik` in the other tables.
        pub cik: i64,
        /// In capitals, with a dash before a share class: `BRK-B`.
        pub ticker: String,
        /// The company's present name.
        pub name: String,
    }
}
