//! The seeds of the tests that make random programs.

use std::ops::Range;

/// The seeds that `SMALLPEARL_SEEDS` names, as in `0..2000`, or else the `usual` ones.
pub fn range(usual: Range<u64>) -> Range<u64> {
    let Ok(seeds) = std::env::var("SMALLPEARL_SEEDS") else { return usual };
    let (first, end) = seeds.split_once("..").expect("SMALLPEARL_SEEDS is a range such as 0..100");
    first.parse().unwrap()..end.parse().unwrap()
}
