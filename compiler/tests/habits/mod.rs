//! Writes a valid program as someone would who is used to another language.

use crate::samples::Sample;
use frontend::source::rewrite::Replacement;

/// Tokens of PEARL, and what is written for them; `¦` divides alternatives. `_` stands for one name or number, `…` for
/// a few tokens with paired parentheses, and `"` for a plain literal, whose text goes into the other form.
#[rustfmt::skip]
const HABITS: &[(&str, &str)] = &[
    // C, C++ and Java
    ("/=", "!= ¦ ~= ¦ <> ¦ =/= ¦ NOT = ¦ ≠"),
    ("==", "= ¦ === ¦ := ¦ = ="),
    ("AND", "&& ¦ & ¦ and ¦ AND THEN"),
    ("OR", "|| ¦ | ¦ or ¦ OR ELSE"),
    ("EXOR", "^ ¦ XOR ¦ xor"),
    ("NOT", "! ¦ ~ ¦ not"),
    ("REM", "% ¦ MOD ¦ mod ¦ rem"),
    ("SHIFT", "<< ¦ SHL"),
    ("_ ( … )", "_[…]"),
    ("_ . _", "_->_ ¦ _^._ ¦ _::_"),
    ("CALL _ ;", "_(); ¦ CALL _(); ¦ call _;"),
    ("; _ := _ + 1 ;", "; _++; ¦ ; ++_; ¦ ; _ += 1; ¦ ; INC(_);"),
    ("; _ := _ - 1 ;", "; _--; ¦ ; --_; ¦ ; _ -= 1;"),
    ("RETURN ( … ) ;", "RETURN …; ¦ return …; ¦ return(…); ¦ RETURNS(…);"),
    ("DCL _ FIXED ;", "int _; ¦ FIXED _; ¦ VAR _ : INTEGER; ¦ _ : INT; ¦ DCL _ : FIXED; ¦ DIM _ AS INTEGER"),
    ("INIT ( … ) ;", "= …; ¦ := …; ¦ INIT …; ¦ = {…};"),
    ("INV", "CONST ¦ const ¦ CONSTANT"),
    ("IF … THEN", "if (…) { ¦ IF (…) { ¦ if …: ¦ IF …: ¦ IF … DO ¦ IF …; THEN ¦ IF … ¦ if … then"),
    ("FIN ;", "} ¦ END; ¦ END IF; ¦ ENDIF; ¦ END_IF; ¦ fi ¦ fin; ¦ end if; ¦ FIN ¦ "),
    ("ELSE", "} else { ¦ ELSE: ¦ else ¦ else:"),
    ("EXIT ;", "break; ¦ exit; ¦ LEAVE;"),
    ("NIL", "NULL ¦ nullptr ¦ None ¦ nil"),
    ("\"", "\"…\" ¦ “…” ¦ ‘…’ ¦ `…` ¦ „…“"),
    ("#INCLUDE", "#include ¦ INCLUDE"),
    ("#IFDEF", "#ifdef"),
    ("#IFUDEF", "#ifndef ¦ #IFNDEF"),
    ("#FIN", "#endif"),
    ("#DEFINE", "#define ¦ DEFINE"),
    (";", "; // note\n ¦ ; // n := 1;\n ¦ ; -- if it's done\n ¦ ; (* end; *) ¦ ; { then stop } ¦ ; REM put it\n ¦ // note\n ¦ -- note\n ¦ ;; ¦ \n ¦ , ¦ ."),
    // Pascal, Ada and Structured Text
    (":=", "== ¦ : = ¦ <- ¦ =: ¦ <="),
    ("<=", "=< ¦ < = ¦ ≤"),
    (">=", "=> ¦ > = ¦ ≥"),
    ("//", "DIV ¦ div ¦ ÷"),
    ("CAT", "& ¦ + ¦ || ¦ .."),
    ("><", "& ¦ ||"),
    ("**", "^"),
    ("ISNT", "IS NOT ¦ is not"),
    ("REPEAT", "DO ¦ LOOP ¦ do ¦ : ¦ { ¦ ; REPEAT ¦ THEN ¦ DO BEGIN ¦ "),
    ("END ;", "} ¦ END LOOP; ¦ END FOR; ¦ END_WHILE; ¦ END. ¦ FIN; ¦ end; ¦ END ¦ OD; ¦ "),
    ("FOR _ FROM", "FOR _ := ¦ FOR _ = ¦ _ FROM ¦ for _ in"),
    ("FOR _ FROM … TO … REPEAT", "FOR _ IN … .. … LOOP ¦ for _ in range(…, …): ¦ FOR _ := … TO … DO"),
    ("BY", "STEP"),
    ("CASE … ALT", "CASE … OF ALT ¦ CASE … OF ¦ SWITCH … ALT ¦ CASE … IS WHEN"),
    ("ALT ( … )", "ALT …: ¦ ALT … ¦ WHEN … => ¦ case …: ¦ …:"),
    ("ALT ( _ , _ )", "ALT (_) ALT (_)"),
    ("OUT", "ELSE ¦ default: ¦ OTHERWISE ¦ WHEN OTHERS =>"),
    ("ELSE IF", "ELSIF ¦ elif ¦ ELSEIF"),
    ("_ : PROC", "PROC _ ¦ PROCEDURE _ ¦ def _ ¦ void _ ¦ FUNCTION _ ¦ _ : FUNCTION ¦ _ PROC"),
    ("_ : TASK", "TASK _ ¦ task _ ¦ _ TASK ¦ PROGRAM _"),
    ("RETURNS ( … )", "RETURN … ¦ RETURNS … ¦ : … ¦ -> … ¦ RETURN(…)"),
    ("_ FIXED", "_ : FIXED ¦ _ INTEGER ¦ _ fixed"),
    ("STRUCT [ … ]", "STRUCT {…} ¦ STRUCT (…) ¦ RECORD … END ¦ STRUCT […;]"),
    (",", "; ¦ "),
    ("IDENT", "VAR ¦ "),
    ("GOTO", "GO TO ¦ goto"),
    ("SEC", "s ¦ SECONDS ¦ sec"),
    ("MIN", "MINUTES ¦ m"),
    ("HRS", "h ¦ HOURS"),
    ("ALL", "EVERY"),
    ("-", "– ¦ −"),
    ("*", "× ¦ ·"),
    ("MODULE", "Exercise 3\nMODULE ¦ PROGRAM ¦ module"),
    ("PROBLEM ;", "PROBLEM ¦ IMPLEMENTATION ¦ "),
    ("MODEND ;", "END MODULE; ¦ END. ¦ END; ¦ "),
];

/// The tokens that `…` stands for at most.
const LONGEST_RUN: usize = 12;

#[derive(Debug)]
pub enum Habit {
    Form {
        pearl: &'static str,
        foreign: &'static str,
    },
    /// Keywords in lower case.
    LowerCase,
    /// The last letter of a long keyword is lost.
    Clipped,
}

pub fn any(random: &mut fastrand::Rng) -> Habit {
    let (pearl, forms) = HABITS[random.usize(..HABITS.len())];
    let forms: Vec<_> = forms.split('¦').collect();
    match random.usize(..12) {
        0 => Habit::LowerCase,
        1 => Habit::Clipped,
        _ => Habit::Form { pearl, foreign: forms[random.usize(..forms.len())].trim_matches(' ') },
    }
}

impl Habit {
    /// The change at each place where the habit can show.
    pub fn uses(&self, sample: &Sample) -> Vec<Replacement> {
        (0..sample.tokens.len()).filter_map(|at| self.use_at(sample, at)).collect()
    }

    fn use_at(&self, sample: &Sample, at: usize) -> Option<Replacement> {
        let word = sample.text(at..at + 1);
        let (end, bytes) = match self {
            Habit::LowerCase if is_keyword(word) => (at + 1, word.to_ascii_lowercase()),
            Habit::Clipped if word.len() > 3 && is_keyword(word) => (at + 1, word[..word.len() - 1].into()),
            Habit::LowerCase | Habit::Clipped => return None,
            Habit::Form { pearl, foreign } => {
                let mut parts = Vec::new();
                let end = matched(sample, at, &pearl.split(' ').collect::<Vec<_>>(), &mut parts)?;
                (end, filled(foreign, parts))
            }
        };
        let range = sample.tokens[at].to(sample.tokens[end - 1]).range();
        let gap = |outer: Option<&u8>, inner: Option<&u8>| {
            &b" "[..usize::from([outer, inner].iter().all(|it| it.is_some_and(u8::is_ascii_alphanumeric)))]
        };
        let (before, behind) = (sample.bytes[..range.start].last(), sample.bytes.get(range.end));
        let bytes = [gap(before, bytes.first().or(behind)), &bytes, gap(behind, bytes.last())].concat();
        Some(Replacement { range, bytes })
    }
}

fn is_keyword(word: &[u8]) -> bool {
    str::from_utf8(word).is_ok_and(|word| smallpearl_grammar::keyword(word).is_some())
}

/// Where `pattern` ends if it matches from `at` on. `parts` gets what its wildcards stand for.
fn matched<'a>(sample: &'a Sample, at: usize, pattern: &[&str], parts: &mut Vec<&'a [u8]>) -> Option<usize> {
    let Some((&first, rest)) = pattern.split_first() else { return Some(at) };
    let word = (at < sample.tokens.len()).then(|| sample.text(at..at + 1))?;
    match (first, word) {
        ("_", _) if word.iter().all(u8::is_ascii_alphanumeric) && !is_keyword(word) => parts.push(word),
        ("\"", [b'\'', inner @ .., b'\'']) if !inner.contains(&b'\'') => parts.push(inner),
        ("…", _) => {
            let mut depth = 0;
            for end in at + 1..sample.tokens.len().min(at + LONGEST_RUN) {
                match sample.text(end - 1..end) {
                    b"(" => depth += 1,
                    b")" if depth > 0 => depth -= 1,
                    b")" | b";" => break,
                    _ => {}
                }
                if depth == 0 && sample.text(end..end + 1) == rest[0].as_bytes() {
                    parts.push(sample.text(at..end));
                    return matched(sample, end, rest, parts);
                }
            }
            return None;
        }
        _ if word == first.as_bytes() => {}
        _ => return None,
    }
    matched(sample, at + 1, rest, parts)
}

/// `form` with `parts` in the place of its wildcards. The `_` of a word such as `END_IF` is none.
fn filled(form: &str, parts: Vec<&[u8]>) -> Vec<u8> {
    let mut parts = parts.into_iter();
    let piece = |it: char| match it {
        '_' | '…' => parts.next().unwrap_or(b"_").to_vec(),
        _ => it.to_string().into_bytes(),
    };
    form.chars().flat_map(piece).collect()
}

/// Of changes that overlap, the one that starts first.
pub fn without_overlaps(mut changes: Vec<Replacement>) -> Vec<Replacement> {
    changes.sort_by_key(|it| it.range.start);
    changes.dedup_by(|later, earlier| later.range.start < earlier.range.end);
    changes
}
