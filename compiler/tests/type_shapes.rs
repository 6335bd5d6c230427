//! Modules compare structures by their shapes, so two shapes must be equal exactly if the types are the same.

use fastrand::Rng;
use frontend::analysis::Options;
use frontend::analysis::{Unit, analyze_file};
use frontend::diagnostics::ErrorStack;
use frontend::source::SourceMap;
use frontend::types::Type;
use itertools::Itertools;

/// A small structure within the definition of the type `own`. It may refer to that and to the earlier ones.
fn structure(random: &mut Rng, own: usize, depth: usize) -> String {
    let mut components = (0..random.usize(1..=2)).map(|place| match random.usize(..5) {
        0 => format!("c{place} FIXED"),
        1 if depth < 2 => format!("c{place} REF {}", structure(random, own, depth + 1)),
        2 if own > 0 => format!("c{place} t{}", random.usize(..own)),
        _ => format!("c{place} REF t{}", random.usize(..=own)),
    });
    format!("STRUCT [{}]", components.join(", "))
}

fn analyzed(definitions: &[String]) -> Unit {
    let (mut sources, mut errors) = (SourceMap::default(), ErrorStack::default());
    let text = format!("MODULE(m); PROBLEM; {} MODEND;", definitions.concat());
    let file = sources.add("shapes.prl".into(), text.into());
    let unit = analyze_file(&mut sources, file, &Options::default(), &mut errors).remove(0);
    assert_eq!(errors.into_sorted(), []);
    unit
}

#[test]
fn shapes_are_equal_exactly_for_the_same_types() {
    let mut alike = 0;
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let definitions =
            (0..8).map(|own| format!("TYPE t{own} {};", structure(&mut random, own, 0))).collect_vec();
        let types = analyzed(&definitions).attributes.types;
        let ids = types.structs().map(|(id, _)| id).collect_vec();
        for (at, &a) in ids.iter().enumerate() {
            for &b in &ids[..at] {
                let is_same = types.same(&Type::Struct(a), &Type::Struct(b));
                assert_eq!(types.shape(a) == types.shape(b), is_same, "{definitions:#?}");
                alike += usize::from(is_same);
            }
        }
        // What else a module declares changes no shape.
        let fewer = analyzed(&definitions[..4]).attributes.types;
        assert!(fewer.structs().all(|(id, _)| fewer.shape(id) == types.shape(id)), "{definitions:#?}");
    }
    assert!(alike > 300, "only {alike} pairs were the same");
}
