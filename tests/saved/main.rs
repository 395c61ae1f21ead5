//! Saved files that were altered and then given valid checksums: none may panic.

mod findings;
mod mutations;
mod subjects;
mod uses;
mod value;
