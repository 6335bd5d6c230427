//! Reads the `/*$` annotations of a file. docs/annotations.md describes the format.

mod exploration;

pub use exploration::{Exploration, Verdict};

use frontend::diagnostics::{Code, Severity, nearest};
use frontend::source::{SourceFile, characters};
use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;

pub const OPENER: &str = "/*$";
pub const CLOSER: &str = "*/";

/// As the last line of a block, says that the line before it has no line end.
pub const NO_LINE_END: &str = "\\ no line end";

const ONE_LINE_FORMS: [&str; 8] =
    ["clean", "options", "link", "with", "known-failure", "run", "status", "explore"];

/// One annotation, and the lines that it takes up.
#[derive(Clone, Debug)]
pub struct Annotation {
    pub lines: RangeInclusive<usize>,
    pub content: Content,
}

/// An annotation that breaks the format.
pub struct Malformed {
    pub line: usize,
    pub how: String,
}

/// What an annotation says.
#[derive(Clone, Debug)]
pub enum Content {
    Message(Expected),
    Clean,
    Options(Vec<String>),
    Link,
    With(Vec<String>),
    KnownFailure(String),
    Run(Vec<String>),
    Status(u8),
    Explore(Box<Exploration>),
    Block(Stream, Vec<u8>),
}

/// The block forms, which hold what goes into a running program or comes out of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
    Stdin,
    Simulate,
}

impl Stream {
    const ALL: [Stream; 4] = [Stream::Stdout, Stream::Stderr, Stream::Stdin, Stream::Simulate];

    pub fn name(self) -> &'static str {
        match self {
            Stream::Stdout => "stdout",
            Stream::Stderr => "stderr",
            Stream::Stdin => "stdin",
            Stream::Simulate => "simulate",
        }
    }
}

/// A message that the compiler must give.
#[derive(Clone, Debug)]
pub struct Expected {
    /// The line and the column; `None` for `noLocation`.
    pub place: Option<(usize, Column)>,
    pub wording: Wording,
}

/// The two ways to state a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Column {
    /// By a caret: a tab advances to the next multiple of 8.
    Shown(usize),
    /// By `col=N`: a tab is one column, as in the compiler's messages.
    Counted(usize),
}

/// A message line. It has a code, a text or both.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Wording {
    pub severity: Severity,
    pub code: Option<Code>,
    pub text: Option<String>,
}

impl fmt::Display for Wording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.severity.name())?;
        self.code.iter().try_for_each(|code| write!(f, "[{}]", code.name()))?;
        self.text.iter().try_for_each(|text| write!(f, ": {text}"))
    }
}

impl Content {
    /// The word that names a form which may stand only once in a file.
    fn single_form(&self) -> Option<&'static str> {
        match self {
            Content::Message(_) | Content::Options(_) | Content::With(_) => None,
            Content::Clean => Some("clean"),
            Content::Link => Some("link"),
            Content::KnownFailure(_) => Some("known-failure"),
            Content::Run(_) => Some("run"),
            Content::Status(_) => Some("status"),
            Content::Explore(_) => Some("explore"),
            Content::Block(stream, _) => Some(stream.name()),
        }
    }
}

/// The column, counted from 1, in which an editor shows what follows `before`.
pub fn shown_column(before: impl Iterator<Item = char>) -> usize {
    1 + before.fold(0, |width, character| if character == '\t' { (width / 8 + 1) * 8 } else { width + 1 })
}

/// The annotations of `file`, and the malformed ones.
pub fn read(file: &SourceFile) -> (Vec<Annotation>, Vec<Malformed>) {
    let mut reader = Reader { file, last_line: 0, source_line: 0 };
    let (mut annotations, mut malformed) = (Vec::new(), Vec::new());
    let mut forms_seen = Vec::new();
    while let Some(line) = reader.next_bytes() {
        let first_line = reader.last_line;
        if !reader.is_at_opener() {
            reader.source_line = first_line;
            continue;
        }
        let content = reader.annotation(&characters(line).collect::<String>()).and_then(|content| {
            match content.single_form() {
                Some(form) if forms_seen.contains(&form) => Err(format!("`{form}` may stand only once")),
                form => {
                    forms_seen.extend(form);
                    Ok(content)
                }
            }
        });
        match content {
            Ok(content) => annotations.push(Annotation { lines: first_line..=reader.last_line, content }),
            Err(how) => malformed.push(Malformed { line: first_line, how }),
        }
    }
    (annotations, malformed)
}

struct Reader<'a> {
    file: &'a SourceFile,
    /// The line that was read last.
    last_line: usize,
    /// The latest line that belongs to no annotation, or 0.
    source_line: usize,
}

impl<'a> Reader<'a> {
    fn next_bytes(&mut self) -> Option<&'a [u8]> {
        (self.last_line < self.file.line_count()).then(|| {
            self.last_line += 1;
            &self.file.bytes()[self.file.line_range(self.last_line)]
        })
    }

    /// Whether the line that was read last opens an annotation, or is plainly meant to.
    fn is_at_opener(&self) -> bool {
        let line = |number| -> String {
            let bytes =
                (number <= self.file.line_count()).then(|| &self.file.bytes()[self.file.line_range(number)]);
            characters(bytes.unwrap_or_default()).collect()
        };
        let this = line(self.last_line);
        let this = this.trim();
        this.starts_with(OPENER)
            || this.starts_with('/') && is_near_miss(this, line(self.last_line + 1).trim())
    }

    /// The next line of a message annotation. The opener of another one is left unread.
    fn next_text(&mut self) -> String {
        let line = self.next_bytes().unwrap_or_default();
        if line.starts_with(OPENER.as_bytes()) {
            self.last_line -= 1;
            return String::new();
        }
        characters(line.trim_ascii_end()).collect()
    }

    fn annotation(&mut self, line: &str) -> Result<Content, String> {
        let rest = line.strip_prefix(OPENER).ok_or(match line.trim_start().starts_with(OPENER) {
            true => "`/*$` is indented; move it to the start of its line",
            false => "an annotation opens with exactly `/*$`; if this is a comment, remove the `$`",
        })?;
        let Head { word, operands, is_closed } = Head::of(rest);
        if let Some(stream) = Stream::ALL.into_iter().find(|stream| stream.name() == word) {
            if is_closed || !operands.is_empty() {
                return Err(format!(
                    "the text of `{word}` begins on the next line, and a line `*/` closes it"
                ));
            }
            return self.block().map(|bytes| Content::Block(stream, bytes));
        }
        match (ONE_LINE_FORMS.contains(&word), is_closed) {
            (true, true) => one_line_form(word, operands),
            (true, false) => Err(format!("`{word}` needs `*/` at the end of the same line")),
            (false, _) => self.message(line).map(Content::Message),
        }
    }

    fn block(&mut self) -> Result<Vec<u8>, String> {
        let mut lines = Vec::new();
        loop {
            match self.next_bytes().ok_or("no line that holds only `*/` closes this block")? {
                line if line.trim_ascii_end() == CLOSER.as_bytes() => break,
                _ if self.is_at_opener() => {
                    let next = self.last_line;
                    self.last_line -= 1;
                    return Err(format!(
                        "no line that holds only `*/` closes this block before the annotation in line {next}"
                    ));
                }
                line => lines.push(line),
            }
        }
        if lines.pop_if(|last| last.trim_ascii_end() == NO_LINE_END.as_bytes()).is_none() {
            lines.push(b"");
        }
        Ok(lines.join(&b'\n'))
    }

    fn message(&mut self, opening_line: &str) -> Result<Expected, String> {
        let mut place = PlaceWords::default();
        place.read(opening_line, OPENER.len())?;
        let mut line = self.next_text();
        if line.trim_start().starts_with('^') {
            place.read(&line, 0)?;
            line = self.next_text();
        }
        let place = place.resolve(self.source_line)?;
        let wording = wording(&line)?;
        if self.next_text() != CLOSER {
            return Err("a line that holds only `*/` must follow the one line of the message".to_owned());
        }
        Ok(Expected { place, wording })
    }
}

/// What follows the opener on its line.
struct Head<'a> {
    word: &'a str,
    operands: &'a str,
    is_closed: bool,
}

impl<'a> Head<'a> {
    fn of(rest: &'a str) -> Self {
        let rest = rest.trim();
        let (inside, is_closed) =
            rest.strip_suffix(CLOSER).map_or((rest, false), |inside| (inside.trim(), true));
        let (word, operands) = inside.split_once([' ', '\t']).unwrap_or((inside, ""));
        Head { word, operands: operands.trim(), is_closed }
    }
}

/// Whether `line` has a mistyped opener, such as `/* $` or `/$*`, and then reads like an annotation and unlike prose.
fn is_near_miss(line: &str, next_line: &str) -> bool {
    let is_sign = |it: char| "/*$".contains(it) || it.is_whitespace();
    let rest = line.trim_start_matches(is_sign);
    if rest.is_empty()
        && !line.ends_with(CLOSER)
        && next_line.starts_with(|it: char| it == '$' || it.is_alphabetic())
    {
        return is_near_miss(&format!("{line} {next_line}"), "");
    }
    if !line[..line.len() - rest.len()].contains('$') {
        return false;
    }
    let Head { word, operands, .. } = Head::of(rest);
    let stream = word.trim_end_matches(':').to_lowercase();
    match one_line_form(word, operands) {
        Ok(Content::Run(words) | Content::Options(words)) => {
            words.first().is_none_or(|it| it.starts_with('-'))
        }
        Ok(Content::With(names)) => names.iter().all(|it| Path::new(it).extension().is_some()),
        Ok(_) => true,
        Err(_) if Stream::ALL.map(Stream::name).contains(&stream.as_str()) => {
            operands.is_empty() || operands.starts_with('!')
        }
        Err(_) if word.is_empty() => next_line == "^",
        Err(_) => PlaceWords::default().read(rest, 0).is_ok(),
    }
}

fn one_line_form(word: &str, operands: &str) -> Result<Content, String> {
    let words = || shlex::split(operands).ok_or_else(|| format!("a quotation after `{word}` is not closed"));
    match (word, operands.is_empty()) {
        ("clean", true) => Ok(Content::Clean),
        ("link", true) => Ok(Content::Link),
        ("run", _) => words().map(Content::Run),
        ("explore", _) => Exploration::read(&words()?).map(|it| Content::Explore(Box::new(it))),
        ("options", false) => words().map(Content::Options),
        ("with", false) => words().map(Content::With),
        ("known-failure", false) => Ok(Content::KnownFailure(operands.to_owned())),
        ("status", _) => operands
            .parse()
            .map(Content::Status)
            .map_err(|_| "`status` needs a number from 0 to 255".to_owned()),
        ("options", true) => Err("`options` needs at least one option".to_owned()),
        ("with", true) => Err("`with` needs at least one file".to_owned()),
        ("known-failure", true) => Err("`known-failure` needs a reason".to_owned()),
        _ => Err(format!("nothing may follow `{word}`")),
    }
}

/// What an annotation has said about its place so far.
#[derive(Default)]
struct PlaceWords {
    columns: Vec<Column>,
    lines_below: Option<usize>,
    has_no_location: bool,
}

impl PlaceWords {
    fn read(&mut self, line: &str, from: usize) -> Result<(), String> {
        let carets = line.match_indices('^').map(|(at, _)| Column::Shown(shown_column(line[..at].chars())));
        self.columns.extend(carets);
        for word in line[from..].split([' ', '\t', '^']).filter(|word| !word.is_empty()) {
            let number =
                |digits: &str| digits.parse::<u32>().map_err(|_| format!("`{word}` needs a whole number"));
            if word == "noLocation" {
                self.has_no_location = true;
            } else if let Some(digits) = word.strip_prefix("col=") {
                match number(digits)? {
                    0 => return Err("columns are counted from 1".to_owned()),
                    column => self.columns.push(Column::Counted(column as usize)),
                }
            } else if let Some(digits) = word.strip_prefix("line+=") {
                if self.lines_below.replace(number(digits)? as usize).is_some() {
                    return Err("`line+=` may stand only once".to_owned());
                }
            } else {
                let known =
                    ONE_LINE_FORMS.into_iter().chain(Stream::ALL.map(Stream::name)).chain(["noLocation"]);
                return Err(match nearest(word, known) {
                    Some(near) => format!("unknown word `{word}`; did you mean `{near}`?"),
                    None => {
                        format!("unexpected `{word}`; the message and `*/` each take a line of their own")
                    }
                });
            }
        }
        Ok(())
    }

    fn resolve(self, source_line: usize) -> Result<Option<(usize, Column)>, &'static str> {
        let line = source_line + self.lines_below.unwrap_or(0);
        match (&self.columns[..], self.has_no_location) {
            ([], true) if self.lines_below.is_none() => Ok(None),
            (_, true) => Err("`noLocation` goes with neither a line nor a column"),
            ([], false) => Err("the column is missing; mark it with `^`, or write `col=N` or `noLocation`"),
            ([_], false) if line == 0 => Err("there is no source line above this annotation"),
            ([column], false) => Ok(Some((line, *column))),
            (_, false) => Err("the column is given more than once; write a single `^`"),
        }
    }
}

fn wording(line: &str) -> Result<Wording, String> {
    let malformed = || "the message must begin with `error: `, `warning: ` or `note: `".to_owned();
    let (word, mut rest) =
        line.split_at(line.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(line.len()));
    let severity = match word {
        "error" | "ERROR" => Severity::Error,
        "warning" | "WARNING" => Severity::Warning,
        "note" | "NOTE" => Severity::Note,
        "help" => return Err("a `help` line is no message of its own, and is not annotated".to_owned()),
        _ => return Err(malformed()),
    };
    let mut code = None;
    if let Some(bracketed) = rest.strip_prefix('[') {
        let name;
        (name, rest) = bracketed.split_once(']').ok_or("`]` is missing after the code")?;
        code = Some(name.parse()?);
    }
    let text = match rest.trim_start_matches(' ') {
        "" if code.is_some() => None,
        ":" => return Err(format!("the text is missing after `{word}:`")),
        rest => Some(rest.strip_prefix(": ").ok_or_else(malformed)?.to_owned()),
    };
    Ok(Wording { severity, code, text })
}

/// What is wrong with the options after the word `form` of an annotation.
pub fn misuse(form: &str, error: &clap::Error) -> String {
    let text = error.to_string();
    format!("in `{form}`: {}", text.lines().next().unwrap_or_default().trim_start_matches("error: "))
}
