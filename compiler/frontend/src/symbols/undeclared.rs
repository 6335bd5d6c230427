//! Reports a name that is not declared, with the remedy that suits it best.

use super::SymbolKind;
use super::resolve::Resolver;
use crate::diagnostics::{Code, Diagnostic, Edit, is_one_slip, nearest};
use crate::source::Span;
use crate::syntax::ast::Ident;

/// Keywords that read as a name in lower case, and that nobody would choose as one.
const SURE_KEYWORDS: &str = "SQRT SIN COS TAN ATAN TANH ABS LN ENTIER TOFIXED TOFLOAT TOBIT TOCHAR LWB UPB SIZEOF NIL FIXED FLOAT CHAR SEMA BOLT";

/// Keywords that read as a name in lower case, and may well be meant as one.
const LIKELY_KEYWORDS: &str = "EXP ROUND SIGN NOT BIT CLOCK DURATION EXIT RETURN TERMINATE SUSPEND PREVENT";

const UNDECLARED: &str = "its declaration is missing";

impl Resolver<'_> {
    /// `blame` is the name itself or, for the name after CREATED, the dation's.
    pub(super) fn report_undeclared(&mut self, name: &Ident, blame: Span) {
        let text = &*name.text;
        if let Some(later) = self.table.lookup(self.scope, text).find_map(|id| self.table[id].span()) {
            self.errors
                .error(
                    Code::UseBeforeDeclaration,
                    name.span,
                    format!("`{text}` is used before its declaration"),
                )
                .note(later, "declared here")
                .help("types, constants and initial values see only what is declared above them");
            return;
        }
        if text == self.module_name {
            self.errors.error(
                Code::WrongKindOfName,
                name.span,
                format!("`{text}` is the module, not an object"),
            );
            return;
        }
        if self.module.lacks_text || self.is_lost_name(text) {
            return;
        }
        let (near, elsewhere) = (self.near_name(text, |_| true), self.kind_elsewhere(text));
        let resembles_name = is_among(SURE_KEYWORDS, text) && self.resembles_any_name(text);
        let error =
            self.errors.error(Code::UndeclaredName, blame, format!("no declaration of `{text}` in scope"));
        let is_device = blame != name.span;
        if is_device {
            error.note(name.span, "the dation is to be created on it here");
        }
        let mut user_names = self.module.system.iter().flat_map(|element| &element.user_name);
        if let Some(user_name) = user_names.find(|user_name| *user_name.text == *text) {
            error.note(user_name.span, "the SYSTEM part defines it here");
            error.help(format!("the PROBLEM part sees it only through a specification: `SPC {text} ...;`"));
        } else if let Some(near) = near {
            error.fix_all(format!("did you mean `{near}`?"), respelt(name, &near)).or_else(true, UNDECLARED);
        } else if is_device {
            error.help(format!(
                "name a device in the SYSTEM part, and specify it: `SPC {text} DATION ... SYSTEM ...;`"
            ));
        } else if elsewhere == Some(SymbolKind::LoopVariable) {
            error.help(format!("`FOR {text}` declares it for its own loop only; elsewhere it needs a `DCL`"));
        } else if elsewhere == Some(SymbolKind::Object) {
            error.help(format!(
                "a `DCL` of `{text}` above holds only up to its `END`; declare it further out to share it"
            ));
        } else {
            add_general_remedy(error, name, resembles_name);
        }
    }

    /// Whether a broken declaration in reach may have been that of `text`. Each accounts for one name.
    fn is_lost_name(&mut self, text: &str) -> bool {
        if self.lost_names.contains(text) {
            return true;
        }
        let scopes = || std::iter::successors(Some(self.scope), |&scope| self.table[scope].parent);
        let found = self.nameless.iter().rposition(|&lost| scopes().any(|scope| scope == lost));
        found.is_some_and(|index| {
            self.nameless.remove(index);
            self.lost_names.insert(text.into())
        })
    }

    /// The visible name that `text` may be a misspelling of.
    pub(super) fn near_name(&mut self, text: &str, suits: impl Fn(SymbolKind) -> bool) -> Option<String> {
        if !self.errors.grants_search() {
            return None;
        }
        let symbols =
            self.table.enclosing(self.scope).flat_map(|scope| &scope.symbols).map(|&id| &self.table[id]);
        nearest(text, symbols.filter(|symbol| suits(symbol.kind)).map(|symbol| &*symbol.name))
            .map(str::to_owned)
    }

    /// Whether `text` is near any name of the module so far. Unlike [`Self::near_name`], this answers in a flood too.
    fn resembles_any_name(&mut self, text: &str) -> bool {
        let (searched, resembles) = self.resemblances.entry(text.to_ascii_lowercase()).or_default();
        let rest = &self.table.symbols[std::mem::replace(searched, self.table.symbols.len())..];
        *resembles |= rest.iter().any(|symbol| is_one_slip(text, &symbol.name));
        *resembles
    }

    /// What `text` stands for in the last scope that had it, which has ended.
    fn kind_elsewhere(&mut self, text: &str) -> Option<SymbolKind> {
        let search =
            || self.table.symbols.iter().rfind(|symbol| *symbol.name == *text).map(|symbol| symbol.kind);
        self.errors.grants_search().then(search)?
    }
}

fn is_among(keywords: &str, word: &str) -> bool {
    keywords.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// The edit that writes `text` for `name`. It would hit the name of a macro, not its text, so there is none for that.
fn respelt(name: &Ident, text: &str) -> Vec<Edit> {
    Vec::from_iter((!name.is_from_macro).then(|| Edit { span: name.span, replacement: text.into() }))
}

fn add_general_remedy(error: &mut Diagnostic, name: &Ident, resembles_name: bool) {
    let upper = name.text.to_ascii_uppercase();
    let write_keyword = format!("keywords are written in upper case: `{upper}`");
    if is_among(SURE_KEYWORDS, &upper) || is_among(LIKELY_KEYWORDS, &upper) {
        error
            .fix_all(write_keyword, respelt(name, &upper))
            .or_else(is_among(LIKELY_KEYWORDS, &upper), UNDECLARED)
            .or_else(resembles_name, "a name is misspelt");
    } else if let Some(remedy) = foreign_habit(&name.text) {
        error.help(remedy);
    } else {
        error.help("declare it with `DCL`, or import it from another module with `SPC`");
    }
}

/// What to write for a word that other languages predefine.
fn foreign_habit(word: &str) -> Option<&'static str> {
    Some(match word.to_ascii_lowercase().as_str() {
        "true" | "false" => "the truth values are `'1'B` and `'0'B`",
        "null" | "nullptr" | "none" => "the empty reference is `NIL`",
        "int" | "integer" | "long" | "short" => "whole numbers have the type `FIXED`",
        "real" | "double" => "floating-point numbers have the type `FLOAT` or `FLOAT(52)`",
        "bool" | "boolean" => "truth values have the type `BIT(1)`",
        "string" | "str" => "a string has the type `CHAR(n)`",
        "semaphore" | "mutex" => "a semaphore has the type `SEMA`",
        "print" | "printf" | "println" | "puts" | "writeln" => {
            "print with `PUT 'text' TO dation BY A, SKIP;`"
        }
        "scanf" | "input" | "readln" => "read with `GET variable FROM dation;`",
        "sleep" | "delay" | "wait" => "wait with `AFTER 1 SEC RESUME;`",
        "break" => "leave a loop with `EXIT;`",
        "continue" => "skip the rest of a pass with `IF`, or with `GOTO` to a label before its `END`",
        "max" | "min" => "PEARL has no such function; compare with `IF a > b THEN ... FIN;`",
        "pi" => "declare it: `DCL pi INV FLOAT INIT(3.1415927);`",
        "time" | "millis" => "`NOW` gives the time of day",
        "stdout" | "stdin" | "cout" | "cin" => {
            "name the device in the SYSTEM part, specify it with `SPC`, and declare a dation on it with `DCL`"
        }
        "pow" => "a power is written `x ** n`",
        "log" => "the natural logarithm is `LN`",
        "floor" | "trunc" => "`ENTIER` rounds down",
        "len" | "strlen" => "`UPB` gives the length of a string and the upper bound of an array",
        _ => return None,
    })
}
