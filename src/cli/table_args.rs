//! The options that `cluster` and `score` share.

/// Which columns of a table are what, and how it is written.
#[derive(clap::Args)]
pub struct TableArgs {
    /// The column of identifiers, by name or number
    #[arg(long, value_name = "COL")]
    pub id: Option<String>,
    /// The column of true classes, to score against
    #[arg(long, value_name = "COL")]
    pub label: Option<String>,
    /// The columns to use, by name, by number or as in 2-10. By default those that hold measurements
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub columns: Option<Vec<String>>,
    /// The columns to use as categories, which may be numeric codes. By default the evident ones, for
    /// kprototypes and distance=gower
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub categories: Option<Vec<String>>,
    /// The file is a square matrix of the distances between its rows
    #[arg(long, conflicts_with_all = ["columns", "categories"])]
    pub distances: bool,
    /// Settle how the file is written: encoding, separator, decimal, header, skip, skip_after_header,
    /// missing_values, zero_dash, sheet, variable, transpose, member, dates, one_per_line
    #[arg(long, value_name = "KEY=VALUE")]
    pub format: Vec<String>,
}
