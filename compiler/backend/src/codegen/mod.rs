//! From a checked module to C++. The generator only reads the side tables, and reports nothing.
//!
//! One PEARL statement becomes one line of C++, which `#line` ties to its source.

mod assignment;
mod bits;
mod code;
mod conversions;
mod cpp_types;
mod debugging;
mod deeds;
mod floats;
mod handlers;
mod inserted;
mod instrumentation;
mod io;
mod kernels;
mod lists;
mod loops;
mod module;
mod names;
mod objects;
mod operators;
mod parts;
mod places;
mod routines;
mod run;
mod statements;
mod strings;
mod tables;
mod tasking;
mod times;
mod writer;

use crate::facts::{Facts, LastCalls};
use frontend::analysis::Unit;
use frontend::attributes::Context;
use frontend::source::SourceMap;
use frontend::symbols::SymbolId;
use frontend::syntax::ast::{Expr, NodeId};
use frontend::types::Type;
use rustc_hash::{FxHashMap, FxHashSet};

/// What the generated code does beyond what the program says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// Leave out the checks that cannot fail, and test a FLOAT expression once. No result depends on this.
    pub optimize: bool,
    /// Report each statement to the log, as the level `L` of a `Log` element asks.
    pub log_statements: bool,
    /// Let time pass at each synchronisation and each access to shared data, for `explore`.
    pub explore: bool,
    /// Tell gdb the PEARL types.
    pub debug: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options { optimize: true, log_statements: false, explore: false, debug: false }
    }
}

/// How all generated C++ begins.
pub const GENERATED_START: &str = "// The PEARL module";

/// One translation unit.
#[derive(Default)]
pub struct Part {
    pub text: String,
    /// Whether its code runs so seldom that optimising it would take longer than it saves.
    pub is_cold: bool,
    /// Whether it holds C++ that the user has written.
    pub has_insertions: bool,
}

/// All of `units` as one C++ source.
pub fn generate(units: &[Unit], sources: &SourceMap, options: Options) -> Part {
    let mut types = cpp_types::Definitions::default();
    let mut whole = Part::default();
    for (place, unit) in units.iter().enumerate() {
        let suffix = if place == 0 { String::new() } else { format!("_{place}") };
        let namespace = format!("m_{}{suffix}", unit.module.name_text());
        with_generator(unit, sources, options, |generator| {
            generator.types = std::mem::take(&mut types);
            generator.is_alone = units.len() == 1;
            for part in generator.translation_units(&namespace, &generator.undivided()) {
                whole.text += &part.text;
                whole.has_insertions |= part.has_insertions;
            }
            types = std::mem::take(&mut generator.types);
        });
    }
    whole
}

/// One module as C++ sources for `jobs` compilers that run side by side. A small module stays whole.
pub fn generate_parts(unit: &Unit, sources: &SourceMap, options: Options, jobs: usize) -> Vec<Part> {
    with_generator(unit, sources, options, |generator| {
        let parts = generator.divided(jobs);
        let mut namespace = format!("m_{}", unit.module.name_text());
        if parts.len() > 1 {
            // The parts see each other's private names, which no other module may have.
            let file = sources.file(unit.file);
            let mut hasher = blake3::Hasher::new();
            hasher.update(file.path().as_os_str().as_encoded_bytes()).update(file.bytes());
            namespace += &format!(
                "_{}",
                &hasher.update(&unit.module.span.start.to_le_bytes()).finalize().to_hex()[..12]
            );
        }
        generator.translation_units(&namespace, &parts)
    })
}

fn with_generator<T>(
    unit: &Unit,
    sources: &SourceMap,
    options: Options,
    work: impl FnOnce(&mut Generator) -> T,
) -> T {
    let cx = unit.context();
    let facts = Facts::compute(&cx, options.optimize, options.explore);
    let aliases = cx
        .aliases()
        .filter(|(id, target)| cx.symbols.depth(*id) == 0 && !cx.is_through_reference(target))
        .collect();
    work(&mut Generator {
        cx: &cx,
        facts: &facts,
        options,
        is_alone: true,
        out: writer::Writer::new(sources),
        types: cpp_types::Definitions::default(),
        inserted_names: inserted::mentioned_names(&cx),
        aliases,
        exited: FxHashSet::default(),
        routine: RoutineState::default(),
    })
}

/// Translates one module. Its methods are spread over the files of this folder, by topic.
struct Generator<'a> {
    cx: &'a Context<'a>,
    facts: &'a Facts,
    options: Options,
    /// Whether no other module shares its translation unit.
    is_alone: bool,
    out: writer::Writer<'a>,
    types: cpp_types::Definitions,
    /// The PEARL names that inserted C++ may use; `None` in a module without any.
    inserted_names: Option<FxHashSet<String>>,
    /// An alias at module level that follows no reference is spelt out as its target wherever it is used.
    aliases: FxHashMap<SymbolId, &'a Expr>,
    /// The bodies that a jump leaves, and that therefore need a label behind them.
    exited: FxHashSet<NodeId>,
    routine: RoutineState,
}

/// What the generator knows about the place in a routine where it is.
#[derive(Default)]
struct RoutineState {
    temporaries: u32,
    /// `None` outside routines.
    id: Option<SymbolId>,
    result: Option<Type>,
    last_calls: LastCalls,
    is_tangled: bool,
    /// Whether a handler of this activation may be in force.
    is_guarded: bool,
    /// The ON statements that have a reaction.
    reactions: Vec<NodeId>,
    in_reaction: bool,
    /// In the faster version of a loop: the operations and indices that a test before it has covered.
    safe_operations: FxHashSet<NodeId>,
    safe_indices: FxHashSet<NodeId>,
    /// The compound statement whose header is being translated, and whether a handler may skip it.
    current: Option<(NodeId, bool)>,
}
