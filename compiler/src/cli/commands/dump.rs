//! `smallpearl dump`

use super::status;
use crate::cli::arguments::Analysis;
use crate::cli::report;
use crate::driver::{Result, read_source};
use frontend::analysis::{Unit, analyze_file};
use frontend::diagnostics::ErrorStack;
use frontend::source::{SourceMap, Span};
use frontend::symbols::SymbolKind;
use frontend::syntax;
use itertools::Itertools;
use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

/// The bytes of an expression that are shown, so that a long sum does not fill the screen for each of its terms.
const LONGEST_EXCERPT: usize = 60;

/// Show what a stage of the compiler makes of a source
#[derive(clap::Args)]
pub struct Dump {
    stage: Stage,

    /// A PEARL source
    file: PathBuf,

    #[command(flatten)]
    analysis: Analysis,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Stage {
    /// The text after the preprocessor
    Preprocessed,
    /// The tokens that the parser reads
    Tokens,
    /// The syntax tree
    Tree,
    /// Each scope with its names
    Symbols,
    /// Each expression with its type and, if it is constant, its value
    Types,
}

impl Dump {
    pub fn run(self) -> Result<ExitCode> {
        let (mut sources, mut errors) = (SourceMap::default(), ErrorStack::default());
        let file = sources.add(self.file.clone(), read_source(&self.file)?);
        let options = self.analysis.language.options();
        let mut each_unit = |show: fn(&Unit, &SourceMap) -> String| {
            let units = analyze_file(&mut sources, file, &options, &mut errors);
            units
                .iter()
                .map(|unit| format!("MODULE {}\n{}", unit.module.name_text(), show(unit, &sources)))
                .join("")
        };
        report::print(match self.stage {
            Stage::Symbols => each_unit(symbols).into_bytes(),
            Stage::Types => each_unit(types).into_bytes(),
            Stage::Preprocessed => {
                let tokens = syntax::preprocess(&mut sources, file, &options.parse, &mut errors);
                syntax::preprocessed_text(&tokens, &sources)
            }
            Stage::Tokens => {
                let tokens = syntax::preprocess(&mut sources, file, &options.parse, &mut errors);
                syntax::dump_tokens(&tokens, &sources).into_bytes()
            }
            Stage::Tree => {
                let modules = syntax::parse(&mut sources, file, &options.parse, &mut errors);
                syntax::dump_tree(&modules, &sources).into_bytes()
            }
        })?;
        self.analysis.messages.report(&sources, errors).map(status)
    }
}

fn place(span: Span, sources: &SourceMap) -> String {
    let position = sources.position(span);
    format!("{:>9}", format!("{}:{}", position.line, position.column))
}

fn symbols(unit: &Unit, sources: &SourceMap) -> String {
    let (table, types) = (&unit.attributes.symbols, &unit.attributes.types);
    let mut dump = String::new();
    for scope in table.scopes().filter(|scope| !scope.symbols.is_empty()) {
        let indent = "  ".repeat(scope.depth as usize);
        _ = writeln!(dump, "{:9}  {indent}scope of depth {}", "", scope.depth);
        for &id in &scope.symbols {
            let (symbol, operand) = (&table[id], types.of_symbol(id));
            let Some((_, span)) = symbol.definition else { continue };
            _ = write!(
                dump,
                "{}  {indent}  {}: {}",
                place(span, sources),
                symbol.name,
                symbol.kind.description()
            );
            if !matches!(
                symbol.kind,
                SymbolKind::Task | SymbolKind::Format | SymbolKind::Label | SymbolKind::Block
            ) {
                _ = write!(dump, ", {}", types.show_with(&operand.ty, operand.is_inv()));
            }
            dump.extend(symbol.global_in.as_ref().map(|module| format!(", GLOBAL({module})")));
            dump.push('\n');
        }
    }
    dump
}

fn types(unit: &Unit, sources: &SourceMap) -> String {
    let cx = unit.context();
    let mut dump = String::new();
    for expr in &cx.index.exprs {
        let text = sources.text(expr.span);
        let excerpt =
            String::from_utf8_lossy(&text[..text.len().min(LONGEST_EXCERPT)]).split_whitespace().join(" ");
        let ellipsis = if text.len() > LONGEST_EXCERPT { "..." } else { "" };
        _ = write!(dump, "{}  {excerpt}{ellipsis}: {}", place(expr.span, sources), cx.show(expr));
        dump.extend(cx.types.of(expr).show_constant().map(|value| format!(" = {value}")));
        dump.push('\n');
    }
    dump
}
