//! Measures the recovery from errors, over the whole analysis: one token of a valid program is deleted, doubled or swapped with the
//! next, and the mutant should get exactly one error, on the changed line or with a note there.

mod in_memory;

use fastrand::Rng;
use smallpearl::diagnostics::{Diagnostic, Severity};
use smallpearl::driver::with_large_stack;
use smallpearl::link::Extent;
use smallpearl::options::Options;
use smallpearl::source::{FileId, SourceMap, Span};
use smallpearl::syntax;
use std::path::{Path, PathBuf};

const MUTANTS: usize = 1500;
const GOAL_PERCENT: usize = 90;

/// A program without errors.
struct Program {
    path: PathBuf,
    bytes: Vec<u8>,
    tokens: Vec<Span>,
}

fn errors_of(path: &Path, bytes: Vec<u8>) -> (SourceMap, FileId, Vec<Diagnostic>) {
    let (sources, mut messages) = with_large_stack(|| {
        let (program, messages) = in_memory::load(path, &bytes, Options::default(), Extent::Partial);
        (program.sources, messages)
    });
    let (file, _) = sources.files().next().unwrap();
    messages.retain(|message| message.severity == Severity::Error);
    (sources, file, messages)
}

fn valid_programs() -> Vec<Program> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folders = ["testsuite", "examples"].map(|folder| root.join(folder));
    let entries =
        folders.iter().filter(|it| it.exists()).flat_map(|it| walkdir::WalkDir::new(it).sort_by_file_name());
    let paths = entries.map(|entry| entry.unwrap().into_path());
    let program = |path: PathBuf| {
        let (sources, file, errors) = errors_of(&path, std::fs::read(&path).unwrap());
        let tokens = syntax::scan(&sources, file).into_iter().filter(|it| !it.is_comment()).map(|it| it.span);
        let bytes = sources.file(file).bytes().to_vec();
        errors.is_empty().then(|| Program { path, bytes, tokens: tokens.collect() })
    };
    paths.filter(|path| path.extension().is_some_and(|it| it == "prl")).filter_map(program).collect()
}

/// The changed text, and the offsets in it at which it has changed.
fn mutate(program: &Program, random: &mut Rng) -> (Vec<u8>, Vec<usize>) {
    let at = random.usize(..program.tokens.len() - 1);
    let (this, next, bytes) = (program.tokens[at].range(), program.tokens[at + 1].range(), &program.bytes);
    let (before, word, blank) = (&bytes[..this.start], &bytes[this.clone()], &b" "[..]);
    match random.usize(..3) {
        0 if before.last().is_none_or(u8::is_ascii_whitespace) => {
            ([before, &bytes[this.end..]].concat(), vec![this.start])
        }
        0 => ([before, blank, &bytes[this.end..]].concat(), vec![this.start]),
        1 => ([before, word, blank, &bytes[this.start..]].concat(), vec![this.start]),
        _ => {
            let front = [before, blank, &bytes[next.clone()], blank, &bytes[this.end..next.start]].concat();
            ([&front, word, blank, &bytes[next.end..]].concat(), vec![this.start, front.len()])
        }
    }
}

#[test]
fn most_mutants_get_one_error_at_the_change() {
    let programs = valid_programs();
    let mut random = Rng::with_seed(1);
    let (mut rejected, mut good) = (0, 0);
    for _ in 0..MUTANTS {
        let program = &programs[random.usize(..programs.len())];
        let (mutant, changes) = mutate(program, &mut random);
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
    let programs = valid_programs();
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
                    text.extend(&program.bytes[program.tokens[random.usize(..program.tokens.len())].range()])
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
