//! Files as people save them, and the program's manners.

mod kinds;
mod manners;
mod same_results;
#[cfg(all(feature = "parquet", feature = "xlsx"))]
mod typed;
mod ways;
