//! Whatever `check --fix` repairs must be the program that was meant. A valid program gets a habit of another language,
//! or a slip of one token, and the result of fixing must translate to the same C++.
//!
//! `SMALLPEARL_SEEDS=0..20000 cargo test --test fix_mutations -- --nocapture` tries more than the usual few.

mod habits;
mod in_memory;
mod samples;
mod seeds;

use fastrand::Rng;
use itertools::Itertools;
use samples::Sample;
use smallpearl::diagnostics::has_errors;
use smallpearl::driver::with_large_stack;
use smallpearl::link::Extent;
use smallpearl::options::Options;
use smallpearl::{fix, source::rewrite};

const USUAL_SEEDS: u64 = 400;
const LEAST_PERCENT_REPAIRED: usize = 18;

/// The C++ of a text without errors. A mended text may be laid out differently, so positions and empty
/// statements are left out.
fn meaning(sample: &Sample, text: &[u8]) -> Option<String> {
    let (program, messages) = in_memory::load(&sample.path, text, Options::default(), Extent::Partial);
    (!has_errors(&messages)).then(|| without_positions(&program.to_cpp(false)))
}

fn without_positions(cpp: &str) -> String {
    let code = cpp
        .lines()
        .filter(|line| !line.starts_with("#line"))
        .flat_map(str::split_whitespace)
        .filter(|it| *it != ";")
        .join(" ");
    code.split(".prl:").map(|it| it.trim_start_matches(|it: char| it.is_ascii_digit())).collect()
}

/// A changed text, and whether it has one mistake only.
fn mutant<'a>(samples: &'a [Sample], random: &mut Rng) -> (&'a Sample, Vec<u8>, bool) {
    if random.usize(..4) == 0 {
        let sample = &samples[random.usize(..samples.len())];
        let (text, changes) = sample.with_slip(random);
        return (sample, text, changes.len() == 1);
    }
    // The habit is chosen first, so that the rare ones get their turn.
    let habit = habits::any(random);
    let mut order = samples.iter().collect_vec();
    random.shuffle(&mut order);
    let mut found = order.into_iter().map(|it| (it, habit.uses(it))).filter(|(_, uses)| !uses.is_empty());
    let (sample, mut uses) = found.next().unwrap_or_else(|| panic!("no program suits {habit:?}"));
    let is_single = random.bool();
    if is_single {
        uses = vec![uses.swap_remove(random.usize(..uses.len()))];
    } else {
        uses.extend((0..random.usize(..12)).flat_map(|_| habits::any(random).uses(sample)));
    }
    (sample, rewrite::replaced(&sample.bytes, habits::without_overlaps(uses)), is_single)
}

#[test]
fn what_is_repaired_translates_as_the_original_does() {
    let samples = samples::all();
    let (mut rejected, mut repaired, mut findings) = (0, 0, Vec::new());
    with_large_stack(|| {
        for seed in seeds::range(0..USUAL_SEEDS) {
            let (sample, text, is_single) = mutant(&samples, &mut Rng::with_seed(seed));
            if meaning(sample, &text).is_some() {
                continue;
            }
            rejected += 1;
            let options = in_memory::with_text(&sample.path, &text, Options::default());
            let fixes = fix::mend(std::slice::from_ref(&sample.path), &options, &Default::default()).unwrap();
            let finding = match &fixes.changes[..] {
                [] => continue,
                [change] if change.path == sample.path => match meaning(sample, &change.new) {
                    None if is_single => "is edited, but not repaired",
                    None => continue,
                    new if new != meaning(sample, &sample.bytes) => "means something else",
                    _ => {
                        repaired += 1;
                        continue;
                    }
                },
                _ => "leads to an edit of another file",
            };
            let texts = [&sample.bytes, &text, &fixes.changes[0].new].map(|it| String::from_utf8_lossy(it));
            let [slip, remedy] = [0, 1].map(|at| {
                similar::TextDiff::from_lines(&*texts[0], &*texts[at + 1])
                    .unified_diff()
                    .context_radius(1)
                    .to_string()
            });
            findings.push(format!(
                "seed {seed}: {} {finding}\n{slip}after the fix:\n{remedy}",
                sample.path.display()
            ));
        }
    });
    println!("{repaired} of {rejected} rejected mutants were repaired");
    assert!(findings.is_empty(), "{}", findings.join("\n"));
    assert!(rejected < 100 || repaired * 100 >= rejected * LEAST_PERCENT_REPAIRED);
}
