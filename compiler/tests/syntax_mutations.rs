//! Measures the recovery from errors, over the whole analysis: one token of a valid program is deleted, doubled or swapped with the
//! next, and the mutant should get exactly one error, on the changed line or with a note there.

mod in_memory;
mod samples;

use fastrand::Rng;
use frontend::source::Span;
use samples::errors_of;

const MUTANTS: usize = 1500;
const GOAL_PERCENT: usize = 90;

#[test]
fn most_mutants_get_one_error_at_the_change() {
    let programs = samples::all();
    let mut random = Rng::with_seed(1);
    let (mut rejected, mut good) = (0, 0);
    for _ in 0..MUTANTS {
        let program = &programs[random.usize(..programs.len())];
        let (mutant, changes) = program.with_slip(&mut random);
        let (sources, id, errors) = errors_of(&program.path, mutant);
        let file = sources.file(id);
        let lines: Vec<_> = changes.iter().map(|&offset| file.line(offset as u32)).collect();
        let is_at_change = |span: Span| span.file == id && lines.contains(&file.line(span.start));
        let is_good = matches!(&errors[..], [only]
            if only.span.is_some_and(is_at_change) || only.notes.iter().any(|note| is_at_change(note.span)));
        rejected += usize::from(!errors.is_empty());
        good += usize::from(is_good);
        if !is_good && !errors.is_empty() {
            let line = String::from_utf8_lossy(&file.bytes()[file.line_range(lines[0])]);
            println!("{}:{}: {}", program.path.display(), lines[0], line.trim());
            for error in &errors {
                println!("    {}: {}", error.span.map_or(0, |span| sources.position(span).line), error.text);
            }
        }
    }
    println!("{good} of {rejected} rejected mutants got one error at the change");
    assert!(rejected > MUTANTS / 2 && good * 100 >= rejected * GOAL_PERCENT);
}

/// The recovery must hand the parser valid tokens, whatever it is given.
#[test]
fn heavily_damaged_programs_are_mended() {
    let programs = samples::all();
    let mut random = Rng::with_seed(2);
    let junk = [
        "{", "}", "'", "\"", "!=", "//", "(*", "ä", "‘", "end", "[", "/*", "\n#IF ", "MODULE", "MODEND", "\n",
    ];
    for round in 0..MUTANTS / 5 {
        let program = &programs[random.usize(..programs.len())];
        let mut text = Vec::new();
        let mut end = 0;
        for token in &program.tokens {
            text.extend(&program.bytes[end..token.start as usize]);
            end = token.end as usize;
            match random.usize(..4 + round % 100) {
                0 => {
                    let other = random.usize(..program.tokens.len());
                    text.extend(program.text(other..other + 1))
                }
                1 if round % 3 == 0 => text.extend(junk[random.usize(..junk.len())].bytes()),
                2 => {}
                _ => text.extend(&program.bytes[token.range()]),
            }
            text.push(b' ');
        }
        let (_, _, errors) = errors_of(&program.path, text.clone());
        let is_unmended = errors.iter().any(|error| error.text.contains("cannot be read as PEARL"));
        assert!(!is_unmended, "{}", String::from_utf8_lossy(&text));
    }
}
