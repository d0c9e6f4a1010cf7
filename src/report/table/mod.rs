//! Tables as files. All but CSV show the same rounded [`Grid`].

mod csv;
mod grid;
mod latex;
mod markdown;

pub use csv::csv;
pub use grid::{Column, Entry, Grid};
pub use latex::latex;
pub use markdown::markdown;
pub(super) use markdown::paragraph as markdown_paragraph;
