//! Decides which remedies `check --fix` applies. The passes only offer edits, each with the other readings they see.
//!
//! An edit is applied if its file belongs to a module (`draft`), it leaves the `comments` as they are, no `unread`
//! text may do its job, and a `trial` shows that it mends its statement while no other reading does.
//! One trial judges all remedies at once.

mod comments;
mod draft;
mod trial;
mod unread;

use crate::driver::Result;
use draft::Draft;
use frontend::analysis::Options;
use frontend::diagnostics::{Code, Diagnostic, Edit, Help, WarningPolicy};
use frontend::source::Span;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use trial::Trial;

/// One remedy can bring the next mistake to light, and the failure of one can make another fail. So both repeat.
const ROUNDS: usize = 10;

/// The other readings of one statement that are tried. One with more is left alone.
const MOST_RIVALS: usize = 64;

/// The text of a file before and after.
pub struct Change {
    pub path: PathBuf,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
    /// A line for each remedy, with its place and its text.
    pub applied: Vec<String>,
}

/// One reading of the mistake that a message is about.
#[derive(Clone, Copy)]
struct Remedy<'a> {
    message: &'a Diagnostic,
    help: &'a Help,
}

/// Works out the new text of `files` and of what they include. Nothing is written.
pub fn mend(files: &[PathBuf], options: &Options, policy: &WarningPolicy) -> Result<Vec<Change>> {
    let mut draft = Draft::new(files, options)?;
    let mut changes = BTreeMap::new();
    for _ in 0..ROUNDS {
        let Some((remedies, trial)) = choose(&draft, policy)? else { break };
        for (old, new) in trial.changed_files() {
            let (path, old) = (old.path().to_owned(), old.bytes().into());
            let change = Change { path: path.clone(), old, new: Vec::new(), applied: Vec::new() };
            changes.entry(path).or_insert(change).new = new.bytes().into();
        }
        for Remedy { help, .. } in remedies {
            let span = help.edits[0].span;
            let line = format!("{}: fixed: {}", draft.sources.place(span), help.text);
            changes
                .entry(draft.sources.file(span.file).path().to_owned())
                .and_modify(|it| it.applied.push(line));
        }
        draft = trial.result;
    }
    Ok(changes.into_values().collect())
}

/// The rule. Gives the remedies that pass it, if any do, and the trial of just these.
fn choose<'a>(draft: &'a Draft, policy: &WarningPolicy) -> Result<Option<(Vec<Remedy<'a>>, Trial<'a>)>> {
    let mut remedies = offers(draft, policy);
    remedies.retain(|it| it.help.edits.iter().all(|edit| comments::are_kept_by(edit, draft)));
    let is_doubtful = |edit| unread::may_hold(edit, draft) || unread::may_cut_short(edit, draft);
    remedies.retain(|it| !it.help.edits.iter().any(is_doubtful));
    remedies.retain(|it| it.help.rivals.iter().all(|rival| !rival.edits.is_empty()));
    let mut remedies = without_overlaps(remedies);
    for _ in 0..ROUNDS {
        if remedies.is_empty() {
            break;
        }
        let trial = Trial::new(draft, &remedies)?;
        let mut passes = (0..remedies.len()).map(|at| trial.proves(at)).collect_vec();
        if !passes.contains(&false) {
            passes = unrivalled(draft, &remedies, &trial)?;
        }
        if !passes.contains(&false) {
            let keeps_comments =
                trial.changed_files().all(|(old, new)| comments::are_same(old.bytes(), new.bytes()));
            return Ok((keeps_comments && !has_else_as_label(&trial.result)).then_some((remedies, trial)));
        }
        remedies = remedies.into_iter().zip(passes).filter_map(|(it, passes)| passes.then_some(it)).collect();
    }
    Ok(None)
}

/// Python's `else:` is a label in PEARL. With all else mended, its branch would run as part of the first one.
fn has_else_as_label(draft: &Draft) -> bool {
    let labels = draft.messages.iter().filter(|it| it.code == Code::UnusedLabel).filter_map(|it| it.span);
    labels.map(|span| draft.sources.text(span)).any(|name| name.eq_ignore_ascii_case(b"else"))
}

/// The remedies with edits, in the order in which insertions at one place must stand: an inner block closes first.
fn offers<'a>(draft: &'a Draft, policy: &WarningPolicy) -> Vec<Remedy<'a>> {
    let messages = draft.messages.iter().filter(|it| !policy.drops(it));
    let messages = messages.sorted_by_key(|it| (it.span, Reverse(it.notes.first().map(|note| note.span))));
    let remedies =
        messages.flat_map(|message| message.helps.iter().map(move |help| Remedy { message, help }));
    remedies.filter(|it| !it.help.edits.is_empty()).collect()
}

/// Of remedies that change the same text, the first.
fn without_overlaps(mut remedies: Vec<Remedy>) -> Vec<Remedy> {
    let mut taken = Taken::default();
    remedies.retain(|it| taken.take(&it.help.edits));
    remedies
}

/// The spans that edits replace.
#[derive(Default)]
struct Taken(BTreeSet<Span>);

impl Taken {
    /// Takes the spans of all `edits`, or of none if one overlaps a taken one.
    fn take(&mut self, edits: &[Edit]) -> bool {
        let overlaps = |span: Span| {
            let last = self.0.range(..span.after()).next_back();
            last.is_some_and(|last| last.file == span.file && last.end > span.start)
        };
        let is_free = !edits.iter().any(|edit| overlaps(edit.span));
        self.0.extend(edits.iter().map(|edit| edit.span).filter(|_| is_free));
        is_free
    }
}

/// For each of the `remedies` of `trial`, whether all its other readings fail. A trial varies one in each statement.
fn unrivalled(draft: &Draft, remedies: &[Remedy], trial: &Trial) -> Result<Vec<bool>> {
    let mut passes = vec![true; remedies.len()];
    let mut turns = vec![Vec::new(); MOST_RIVALS];
    let mut next_turn = FxHashMap::<_, usize>::default();
    for (at, remedy) in remedies.iter().enumerate() {
        let next = next_turn.entry(trial.statement_of(at)).or_default();
        for help in &remedy.help.rivals {
            match turns.get_mut(*next) {
                Some(turn) => turn.push((at, Remedy { help, ..*remedy })),
                None => passes[at] = false,
            }
            *next += 1;
        }
    }
    for mut turn in turns {
        turn.retain(|&(at, _)| passes[at]);
        if turn.is_empty() {
            continue;
        }
        // A rival displaces the remedies that it overlaps, and one that overlaps another rival stays unrefuted.
        let (mut taken, mut varied) = (Taken::default(), BTreeMap::new());
        for (at, rival) in turn {
            passes[at] = taken.take(&rival.help.edits);
            varied.extend(passes[at].then_some((at, rival)));
        }
        let chosen = remedies.iter().enumerate().filter_map(|(at, remedy)| match varied.get(&at) {
            Some(rival) => Some((at, *rival)),
            None => taken.take(&remedy.help.edits).then_some((at, *remedy)),
        });
        let (numbers, chosen): (Vec<_>, Vec<_>) = chosen.unzip();
        let varied_trial = Trial::new(draft, &chosen)?;
        for (index, at) in numbers.into_iter().enumerate().filter(|(_, at)| varied.contains_key(at)) {
            passes[at] = varied_trial.refutes(index, trial);
        }
    }
    Ok(passes)
}
