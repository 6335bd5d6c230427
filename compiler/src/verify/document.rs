//! A file with its annotations.

use super::failure::{Failure, Kind};
use crate::annotation::{self, Annotation, Content, Expected, Exploration, Stream};
use frontend::source::{FileId, SourceFile, SourceMap};
use frontend::syntax::FileReader;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

/// The test file, or a further file of its program.
#[derive(Debug)]
pub struct Document {
    sources: SourceMap,
    id: FileId,
    /// The bytes as they are on disk.
    pub raw: Vec<u8>,
    pub annotations: Vec<Annotation>,
    pub malformed: Vec<Failure>,
}

impl Document {
    pub fn new(path: &Path, raw: Vec<u8>) -> Self {
        let mut sources = SourceMap::default();
        let id = sources.add(path.to_owned(), raw.clone());
        let (annotations, malformed) = annotation::read(sources.file(id));
        let malformed = malformed
            .into_iter()
            .map(|it| Failure::new(Kind::MalformedAnnotation, path, it.line, it.how))
            .collect();
        Self { sources, id, raw, annotations, malformed }
    }

    /// `None` for what is no regular file, or cannot be read.
    pub fn read(path: &Path) -> Option<Self> {
        let raw = path.is_file().then(|| FileReader::default().read(path).ok())??;
        Some(Document::new(path, raw))
    }

    pub fn source(&self) -> &SourceFile {
        self.sources.file(self.id)
    }

    pub fn path(&self) -> &Path {
        self.source().path()
    }

    /// What the compiler reads: the annotations are blanks, and all else keeps its place.
    pub fn blanked(&self) -> Vec<u8> {
        let mut bytes = self.source().bytes().to_vec();
        for line in self.annotations.iter().flat_map(|it| it.lines.clone()) {
            bytes[self.source().line_range(line)].fill(b' ');
        }
        bytes
    }

    /// Where a line starts. The line after the last starts at the end of the file.
    pub fn line_start(&self, line: usize) -> usize {
        let source = self.source();
        if line <= source.line_count() { source.line_range(line).start } else { source.bytes().len() }
    }

    /// The bytes of `lines`, with their line ends.
    pub fn extent(&self, lines: &RangeInclusive<usize>) -> Range<usize> {
        self.line_start(*lines.start())..self.line_start(lines.end() + 1)
    }

    pub fn expected_messages(&self) -> impl Iterator<Item = (&Annotation, &Expected)> {
        self.annotations.iter().filter_map(|it| match &it.content {
            Content::Message(expected) => Some((it, expected)),
            _ => None,
        })
    }

    /// The first annotation of which `pick` makes something.
    fn find<'a, T>(&'a self, pick: impl Fn(&'a Content) -> Option<T>) -> Option<(&'a Annotation, T)> {
        self.annotations.iter().find_map(|it| Some((it, pick(&it.content)?)))
    }

    pub fn clean(&self) -> Option<&Annotation> {
        self.annotations.iter().find(|it| matches!(it.content, Content::Clean))
    }

    pub fn block(&self, wanted: Stream) -> Option<(&Annotation, &[u8])> {
        self.find(|it| match it {
            Content::Block(stream, bytes) if *stream == wanted => Some(&bytes[..]),
            _ => None,
        })
    }

    pub fn status(&self) -> Option<(&Annotation, u8)> {
        self.find(|it| if let Content::Status(status) = it { Some(*status) } else { None })
    }

    pub fn known_failure(&self) -> Option<(&Annotation, &String)> {
        self.find(|it| if let Content::KnownFailure(reason) = it { Some(reason) } else { None })
    }

    pub fn run_options(&self) -> &[String] {
        let found = self.find(|it| if let Content::Run(options) = it { Some(options) } else { None });
        found.map_or(&[], |(_, options)| options)
    }

    pub fn exploration(&self) -> Option<&Exploration> {
        self.find(|it| if let Content::Explore(it) = it { Some(&**it) } else { None }).map(|(_, it)| it)
    }

    /// The first annotation that makes this a run test.
    pub fn run_mark(&self) -> Option<&Annotation> {
        let is_about_run = |it: &&Annotation| {
            matches!(
                it.content,
                Content::Run(_) | Content::Status(_) | Content::Block(..) | Content::Explore(_)
            )
        };
        self.annotations.iter().find(is_about_run)
    }

    /// Whether the program runs once by itself, which `explore` and its input alone do not ask for.
    pub fn has_plain_run(&self) -> bool {
        self.exploration().is_none()
            || self.annotations.iter().any(|it| {
                matches!(
                    it.content,
                    Content::Run(_) | Content::Status(_) | Content::Block(Stream::Stdout | Stream::Stderr, _)
                )
            })
    }

    pub fn is_linked(&self) -> bool {
        self.run_mark().is_some() || self.annotations.iter().any(|it| matches!(it.content, Content::Link))
    }

    /// The names after `with`.
    pub fn companions(&self) -> impl Iterator<Item = (&Annotation, &String)> {
        self.annotations.iter().flat_map(|it| {
            let names = if let Content::With(names) = &it.content { &names[..] } else { &[] };
            names.iter().map(move |name| (it, name))
        })
    }
}
