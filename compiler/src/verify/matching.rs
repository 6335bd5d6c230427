//! Pairs the messages of the compiler with the annotations, one to one.

use super::diff::word_diff;
use super::document::Document;
use super::failure::{Failure, Kind};
use crate::annotation::{Annotation, Column, Expected, Wording, shown_column};
use frontend::diagnostics::render::printable;
use frontend::diagnostics::{Code, Diagnostic, Severity};
use frontend::source::{FileId, SourceMap, Span, characters};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::hash::Hash;

/// An error, warning or note that the compiler gave.
#[derive(Clone, Debug)]
pub struct Message {
    pub place: Option<Place>,
    pub severity: Severity,
    /// A note has the code of the message that it belongs to.
    pub code: Code,
    pub text: String,
}

/// Where a message points.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// An index into the documents of the test.
    pub document: usize,
    pub line: usize,
    pub column: usize,
    pub shown_column: usize,
}

impl Message {
    /// Each diagnostic, then its notes. A place outside every document, as in a `-D` option, counts as none.
    pub fn all(
        sources: &SourceMap,
        diagnostics: &[Diagnostic],
        document_of: impl Fn(FileId) -> Option<usize>,
    ) -> Vec<Message> {
        let place = |span: Span| {
            let (file, position) = (sources.file(span.file), sources.position(span));
            let before = &file.bytes()[file.line_range(position.line).start..span.start as usize];
            let (line, column, shown_column) =
                (position.line, position.column, shown_column(characters(before)));
            Some(Place { document: document_of(span.file)?, line, column, shown_column })
        };
        let mut messages = Vec::new();
        for it in diagnostics {
            let notes = it.notes.iter().map(|note| (Some(note.span), Severity::Note, &note.text));
            for (span, severity, text) in std::iter::once((it.span, it.severity, &it.text)).chain(notes) {
                let text = printable(text).trim_ascii_end().to_owned();
                messages.push(Message { place: span.and_then(place), severity, code: it.code, text });
            }
        }
        messages
    }

    /// The message line that states this message in the manner of `model`, or else by its text.
    pub fn wording(&self, model: Option<&Wording>) -> Wording {
        self.worded(model.is_some_and(|it| it.code.is_some()), model.is_none_or(|it| it.text.is_some()))
    }

    /// Whether an annotation in its place names its code or its text.
    pub fn is_annotated_in(&self, documents: &[Document]) -> bool {
        claims(documents).any(|claim| {
            let Wording { code, text, .. } = &claim.expected.wording;
            self.spots().contains(&claim.spot())
                && (*code == Some(self.code) || text.as_ref() == Some(&self.text))
        })
    }

    fn worded(&self, with_code: bool, with_text: bool) -> Wording {
        let (code, text) = (with_code.then_some(self.code), with_text.then(|| self.text.clone()));
        Wording { severity: self.severity, code, text }
    }

    fn spots(&self) -> [Spot; 2] {
        let spot = |column: fn(Place) -> Column| self.place.map(|it| (it.document, it.line, column(it)));
        [spot(|it| Column::Shown(it.shown_column)), spot(|it| Column::Counted(it.column))]
    }
}

/// A place as an annotation states it: document, line and column.
type Spot = Option<(usize, usize, Column)>;

/// A message annotation, and the document that it stands in.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub document: usize,
    pub annotation: &'a Annotation,
    pub expected: &'a Expected,
}

impl Claim<'_> {
    fn spot(&self) -> Spot {
        self.expected.place.map(|(line, column)| (self.document, line, column))
    }
}

fn claims(documents: &[Document]) -> impl Iterator<Item = Claim<'_>> {
    documents.iter().enumerate().flat_map(|(document, it)| {
        it.expected_messages().map(move |(annotation, expected)| Claim { document, annotation, expected })
    })
}

/// A difference between the annotations and the messages.
pub enum Mismatch<'a> {
    WrongPosition(Claim<'a>, &'a Message),
    DifferentText(Claim<'a>, &'a Message),
    Unmatched(Claim<'a>),
    Unexpected(&'a Message),
}

/// What is left when all exact matches are taken away.
pub fn compare<'a>(documents: &'a [Document], messages: &'a [Message]) -> Vec<Mismatch<'a>> {
    let mut open =
        Open { claims: claims(documents).collect(), messages: messages.iter().map(Some).collect() };
    let wording = |claim: &Claim| claim.expected.wording.clone();
    // The more an annotation states, the earlier it chooses.
    let manners = [(true, true), (false, true), (true, false)];
    for (code, text) in manners {
        open.pair(|it| (it.spot(), wording(it)), |it| it.spots().map(|spot| (spot, it.worded(code, text))));
    }
    let mut moved = Vec::new();
    for (code, text) in manners {
        let line = |it: &Message| it.place.map(|place| (place.document, place.line));
        let claimed_line = |it: &Claim| it.spot().map(|(document, line, _)| (document, line));
        moved.extend(
            open.pair(|it| (claimed_line(it), wording(it)), |it| [(line(it), it.worded(code, text))]),
        );
        moved.extend(open.pair(wording, |it| [it.worded(code, text)]));
    }
    let mut reworded = open.pair(
        |it| (it.spot(), it.expected.wording.severity),
        |it| it.spots().map(|spot| (spot, it.severity)),
    );
    reworded.extend(open.pair(|it| it.spot(), Message::spots));

    let moved = moved.into_iter().map(|(claim, message)| Mismatch::WrongPosition(claim, message));
    let reworded = reworded.into_iter().map(|(claim, message)| Mismatch::DifferentText(claim, message));
    let unmatched = open.claims.into_iter().map(Mismatch::Unmatched);
    let unexpected = open.messages.into_iter().flatten().map(Mismatch::Unexpected);
    moved.chain(reworded).chain(unmatched).chain(unexpected).collect()
}

/// The annotations and messages that have no partner yet.
struct Open<'a> {
    claims: Vec<Claim<'a>>,
    messages: Vec<Option<&'a Message>>,
}

impl<'a> Open<'a> {
    /// Takes away the pairs in which the annotation's key is one of the message's keys, in the order of the file.
    fn pair<K: Hash + Eq, const N: usize>(
        &mut self,
        key: impl Fn(&Claim) -> K,
        keys: impl Fn(&Message) -> [K; N],
    ) -> Vec<(Claim<'a>, &'a Message)> {
        let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
        for (index, message) in self.messages.iter().enumerate() {
            message
                .iter()
                .flat_map(|it| keys(it))
                .for_each(|key| waiting.entry(key).or_default().push_back(index));
        }
        let mut pairs = Vec::new();
        self.claims.retain(|claim| {
            let Some(queue) = waiting.get_mut(&key(claim)) else { return true };
            let partner =
                std::iter::from_fn(|| queue.pop_front()).find_map(|index| self.messages[index].take());
            pairs.extend(partner.map(|message| (*claim, message)));
            partner.is_none()
        });
        pairs
    }
}

impl Mismatch<'_> {
    /// The failure, at the source line that it is about.
    pub fn failure(&self, documents: &[Document]) -> Failure {
        let at_claim = |kind, claim: &Claim, detail: String| {
            let line = claim.expected.place.map_or(*claim.annotation.lines.start(), |(line, _)| line);
            Failure::new(kind, documents[claim.document].path(), line, detail)
        };
        match self {
            Mismatch::WrongPosition(claim, message) => {
                let claimed = claim.expected.place;
                let annotated = claimed.map_or("without a position".to_owned(), |(line, column)| {
                    let (Column::Shown(column) | Column::Counted(column)) = column;
                    format!("at {line}:{column}")
                });
                let reported = message.place.map_or("without a position".to_owned(), |it| {
                    let is_counted = matches!(claimed, Some((_, Column::Counted(_))));
                    let column = if is_counted { it.column } else { it.shown_column };
                    match it.document == claim.document {
                        true => format!("at {}:{column}", it.line),
                        false => {
                            format!("at {}:{}:{column}", documents[it.document].path().display(), it.line)
                        }
                    }
                });
                let detail =
                    format!("annotated {annotated}, but reported {reported}\n{}", claim.expected.wording);
                at_claim(Kind::WrongPosition, claim, detail)
            }
            Mismatch::DifferentText(claim, message) => {
                let annotated = &claim.expected.wording;
                let diff = word_diff(&annotated.to_string(), &message.wording(Some(annotated)).to_string());
                at_claim(
                    Kind::DifferentText,
                    claim,
                    format!("[-annotated-] and {{+reported+}} differ\n{diff}"),
                )
            }
            Mismatch::Unmatched(claim) => {
                at_claim(Kind::UnmatchedAnnotation, claim, claim.expected.wording.to_string())
            }
            Mismatch::Unexpected(message) => {
                let (document, line) = message.place.map_or((0, 1), |it| (it.document, it.line));
                let place = message
                    .place
                    .map_or("without a position".to_owned(), |it| format!("in column {}", it.shown_column));
                let detail = format!("{} ({place}, code {})", message.wording(None), message.code.name());
                Failure::new(Kind::UnexpectedMessage, documents[document].path(), line, detail)
            }
        }
    }
}
