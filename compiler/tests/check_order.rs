//! The semantic checks are independent: in any order they give the same messages.

use frontend::analysis::Options;
use frontend::analysis::analyze_file;
use frontend::checks;
use frontend::diagnostics::ErrorStack;
use frontend::source::SourceMap;
use smallpearl::driver::with_large_stack;
use smallpearl::verify::discover;
use std::path::Path;

const SHUFFLES: usize = 5;

#[test]
fn shuffled_checks_give_the_same_messages() {
    let files = discover(&[Path::new(env!("CARGO_MANIFEST_DIR")).join("../testsuite")]).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut compared = 0;
    with_large_stack(|| {
        for path in files {
            let mut sources = SourceMap::default();
            let file = sources.add(path.clone(), std::fs::read(&path).unwrap());
            for unit in analyze_file(&mut sources, file, &Options::default(), &mut ErrorStack::default()) {
                let messages = |order: &[checks::Check]| {
                    let mut errors = ErrorStack::default();
                    order.iter().for_each(|check| check(&unit.context(), &mut errors));
                    errors.into_sorted()
                };
                let (expected, mut order) = (messages(checks::ALL), checks::ALL.to_vec());
                for _ in 0..SHUFFLES {
                    random.shuffle(&mut order);
                    assert_eq!(messages(&order), expected, "{}", path.display());
                }
                compared += expected.len();
            }
        }
    });
    assert!(compared > 100, "the checks gave only {compared} messages");
}
