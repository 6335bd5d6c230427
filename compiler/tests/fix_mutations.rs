//! Whatever `check --fix` repairs must be the program that was meant. A valid program gets a habit of another language,
//! or a slip of one token, and the result of fixing must translate to the same C++.
//!
//! `SMALLPEARL_SEEDS=0..20000 cargo test --test fix_mutations -- --nocapture` tries more than the usual few.

mod habits;
mod in_memory;
mod samples;
mod seeds;

use fastrand::Rng;
use frontend::analysis::Options;
use frontend::diagnostics::has_errors;
use frontend::link::Extent;
use frontend::source::SourceMap;
use frontend::source::rewrite::{Replacement, replaced};
use frontend::syntax;
use itertools::Itertools;
use samples::Sample;
use smallpearl::driver::with_large_stack;
use smallpearl::fix;
use smallpearl_grammar::generated as g;

const USUAL_SEEDS: u64 = 400;
const LEAST_PERCENT_REPAIRED: usize = 18;

/// The C++ of a text without errors. A mended text may be laid out differently, so line numbers are left out.
fn meaning(sample: &Sample, text: &[u8]) -> Option<String> {
    let (program, messages) = in_memory::load(&sample.path, text, Options::default(), Extent::Partial);
    let cpp = (!has_errors(&messages)).then(|| program.to_cpp(false))?;
    let code =
        cpp.lines().filter(|line| !line.starts_with("#line")).flat_map(str::split_whitespace).join(" ");
    Some(code.split(".prl:").map(|it| it.trim_start_matches(|it: char| it.is_ascii_digit())).collect())
}

/// A slip can leave an empty statement behind, which counts for the distance between polls.
fn without_empty_statements(text: &[u8]) -> Vec<u8> {
    let mut sources = SourceMap::default();
    let file = sources.add(Default::default(), text.into());
    let mut text = sources.file(file).bytes().to_vec();
    for (first, second) in syntax::scan(&sources, file).iter().filter(|it| !it.is_comment()).tuple_windows() {
        if matches!(first.kind, g::SEMICOLON | g::REPEAT | g::BEGIN) && second.kind == g::SEMICOLON {
            text[second.span.start as usize] = b' ';
        }
    }
    text
}

/// Whether `text` is valid, and does something else than the sample.
fn differs(sample: &Sample, text: &[u8]) -> bool {
    let plain = |text| meaning(sample, &without_empty_statements(text));
    meaning(sample, text).is_some() && plain(text) != plain(&sample.bytes)
}

struct Mutant<'a> {
    sample: &'a Sample,
    text: Vec<u8>,
    /// The habits that went into the text.
    changes: Vec<Replacement>,
    has_one_mistake: bool,
}

fn mutant<'a>(samples: &'a [Sample], random: &mut Rng) -> Mutant<'a> {
    if random.usize(..4) == 0 {
        let sample = &samples[random.usize(..samples.len())];
        let (text, places) = sample.with_slip(random);
        return Mutant { sample, text, changes: Vec::new(), has_one_mistake: places.len() == 1 };
    }
    // The habit is chosen first, so that the rare ones get their turn.
    let habit = habits::any(random);
    let mut order = samples.iter().collect_vec();
    random.shuffle(&mut order);
    let mut found = order.into_iter().map(|it| (it, habit.uses(it))).filter(|(_, uses)| !uses.is_empty());
    let (sample, mut uses) = found.next().unwrap_or_else(|| panic!("no program suits {habit:?}"));
    if random.bool() {
        uses = vec![uses.swap_remove(random.usize(..uses.len()))];
    } else {
        uses.extend((0..random.usize(..12)).flat_map(|_| habits::any(random).uses(sample)));
    }
    let changes = habits::without_overlaps(uses);
    Mutant {
        sample,
        text: replaced(&sample.bytes, changes.clone()),
        has_one_mistake: changes.len() == 1,
        changes,
    }
}

impl Mutant<'_> {
    /// Whether the text no longer tells what was meant. A change can be valid PEARL by itself, as the label `default:`
    /// is, and `PROC( )` is the same whether a type was lost or a habit of C shows.
    fn hides_its_meaning(&self) -> bool {
        let differs_alone =
            |it: &Replacement| differs(self.sample, &replaced(&self.sample.bytes, vec![it.clone()]));
        memchr::memmem::find(&self.text, b"PROC( )").is_some() || self.changes.iter().any(differs_alone)
    }

    /// Whether fixing has repaired the text, or else what has gone wrong.
    fn is_repaired(&self) -> Result<bool, String> {
        let Mutant { sample, text, .. } = self;
        let options = in_memory::with_text(&sample.path, text, Options::default());
        let changes = fix::mend(std::slice::from_ref(&sample.path), &options, &Default::default()).unwrap();
        let finding = match &changes[..] {
            [] => return Ok(false),
            [change] if change.path == sample.path => match meaning(sample, &change.new) {
                None if self.has_one_mistake => "is edited, but not repaired",
                None => return Ok(false),
                _ if !differs(sample, &change.new) => return Ok(true),
                _ if self.hides_its_meaning() => return Ok(false),
                _ => "means something else",
            },
            _ => "leads to an edit of another file",
        };
        let diff = |new: &[u8]| {
            let [old, new] = [&sample.bytes, new].map(String::from_utf8_lossy);
            similar::TextDiff::from_lines(&*old, &*new).unified_diff().context_radius(1).to_string()
        };
        let path = sample.path.display();
        Err(format!("{path} {finding}\n{}after the fix:\n{}", diff(text), diff(&changes[0].new)))
    }
}

#[test]
fn what_is_repaired_translates_as_the_original_does() {
    let samples = samples::all();
    let (mut rejected, mut repaired, mut findings) = (0, 0, 0);
    with_large_stack(|| {
        for seed in seeds::range(0..USUAL_SEEDS) {
            let mutant = mutant(&samples, &mut Rng::with_seed(seed));
            if meaning(mutant.sample, &mutant.text).is_none() {
                rejected += 1;
                match mutant.is_repaired() {
                    Ok(is_repaired) => repaired += usize::from(is_repaired),
                    Err(finding) => {
                        findings += 1;
                        println!("seed {seed}: {finding}");
                    }
                }
            }
        }
    });
    println!("{repaired} of {rejected} rejected mutants were repaired");
    assert_eq!(findings, 0);
    assert!(rejected < 100 || repaired * 100 >= rejected * LEAST_PERCENT_REPAIRED);
}
