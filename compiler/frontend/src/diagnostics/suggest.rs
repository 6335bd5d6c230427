//! Finds the word that a misspelt one was probably meant to be.

use itertools::Itertools;

/// The candidates that are close to `word`, the nearest first: equal but for case, or about one slip in three letters away.
pub fn near_words<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let lower = word.to_ascii_lowercase();
    // Two letters say too little, unless they are capitals, as those of a keyword are.
    let is_pair_of_capitals = word.len() == 2 && word.bytes().all(|it| it.is_ascii_uppercase());
    let tolerance = (word.len() / 3).clamp(is_pair_of_capitals.into(), 3);
    let with_distance = |candidate: &'a str| {
        if candidate == word || candidate.len().abs_diff(word.len()) > tolerance {
            return None;
        }
        let distance = strsim::osa_distance(&lower, &candidate.to_ascii_lowercase());
        (distance <= tolerance).then_some((distance, candidate))
    };
    candidates.into_iter().filter_map(with_distance).sorted().map(|(_, candidate)| candidate).collect()
}

/// The first of [`near_words`].
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    near_words(word, candidates).first().copied()
}

/// Whether one wrong, missing, surplus or swapped letter, or only the case, tells the two apart.
pub fn is_one_slip(word: &str, meant: &str) -> bool {
    strsim::osa_distance(&word.to_ascii_lowercase(), &meant.to_ascii_lowercase()) <= 1
}
