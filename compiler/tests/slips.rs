//! Beginners' slips through the whole analysis: each gets one error, whose report names the remedy.

mod in_memory;

use frontend::analysis::Options;
use frontend::diagnostics::Severity;
use frontend::diagnostics::render::{self, MessageFormat};
use frontend::link::Extent;
use itertools::Itertools;

/// A statement, and a part of what is said about it.
const STATEMENTS: &[(&str, &str)] = &[
    ("levle := 1;", "did you mean `level`?"),
    ("Level := 1;", "did you mean `level`?"),
    ("total := 1;", "declare it with `DCL`"),
    ("box.widht := 1;", "did you mean `width`?"),
    ("boxes.width := 1;", "pick an element"),
    ("n := row.length;", "`UPB`"),
    ("n := row;", "one element"),
    ("row := 0;", "in a loop"),
    ("row(0) := 1;", "start at 1"),
    ("text(1) := 'a';", "`.CHAR(i)`"),
    ("text := 'a' + 'b';", "`CAT`"),
    ("text := 'a' & 'b';", "`CAT`"),
    ("text := n;", "`CONVERT`"),
    ("n := n / 2;", "`//`"),
    ("n := x;", "`ROUND`"),
    ("small := n;", "`(...) FIT 0(15)`"),
    ("x := sqrt(x);", "`SQRT`"),
    ("x := 2 * pi;", "INV FLOAT"),
    ("x := x ** 0.5;", "EXP(y * LN(x))"),
    ("x := 3,14;", "with a point"),
    ("x := FLOAT(n);", "`TOFLOAT`"),
    ("n := MAX(n, 1);", "no such function"),
    ("n := max(n, 1);", "no such function"),
    ("n := 2(n + 1);", "needs `*`"),
    ("n <- 1;", "`:=`"),
    ("n := *r;", "`CONT`"),
    ("r := 5;", "`CONT r := ...`"),
    ("ok := true;", "`'1'B`"),
    ("IF n THEN ; FIN;", "`n /= 0`"),
    ("IF n <> 0 THEN ; FIN;", "`/=`"),
    ("IF 1 < n < 5 THEN ; FIN;", "do not chain"),
    ("IF NOT n == 1 THEN ; FIN;", "`NOT (a == b)`"),
    ("IF r == NIL THEN ; FIN;", "`IS`"),
    ("CASE n ALT (1): n := 2; FIN;", "no `:`"),
    ("TO 3 REPEAT break; END;", "`EXIT;`"),
    ("TO 3 REPEAT continue; END;", "rest of a pass"),
    ("FOR i TO 3 REPEAT i := 3; END;", "`EXIT`"),
    ("for (i = 0; i < 3; i++) n := 1;", "FOR i FROM"),
    ("printf('x');", "`PUT 'text'"),
    ("print 'x';", "`PUT 'text'"),
    ("PUT n TO out BY I(4);", "`F(w)`"),
    ("PUT n TO out BY F;", "needs a width"),
    ("PUT x TO out BY F(6.2);", "`F(6,2)`"),
    ("PUT 'n =', n TO out BY A, SKIP;", "starts again"),
    ("PUT n TO stdout;", "CREATED"),
    ("GET 'n?', n FROM out;", "a prompt"),
    ("AFTER 7 RESUME;", "`7 SEC`"),
    ("AFTER n RESUME;", "`n * 1 SEC`"),
    ("AFTER n SEC RESUME;", "`n * 1 SEC`"),
    ("AFTER 1 SEC RESUME worker;", "`CONTINUE`"),
    ("RESUME;", "needs a time"),
    ("WAIT 1 SEC;", "`AFTER 1 SEC RESUME;`"),
    ("AT 12 RESUME;", "`12:30:00`"),
    ("AT 12:00 ACTIVATE worker;", "`12:30:00`"),
    ("ACTIVATE worker ALL 1 SEC;", "comes first"),
    ("ACTIVATE act;", "`CALL`"),
    ("CALL worker;", "`ACTIVATE`"),
    ("START worker;", "`ACTIVATE`"),
    ("REQUEST(lock);", "without parentheses"),
    ("RESERVE lock;", "`REQUEST`"),
    ("FOR FROM 1 TO n REPEAT row(i) := i; END;", "follows `FOR`"),
    ("FOR := 1 TO 3 REPEAT row(i) := i; END;", "a name"),
    ("i FROM -2 TO 4 REPEAT n := i; END;", "add `FOR`"),
    ("PUT NOW text TO out;", "`,` may be missing"),
    ("BEGIN DCL LEN FIXED; PUT LEN n TO out; END;", "`,` may be missing"),
    ("FOR i TO 3 REPEAT ; END; n := i;", "its own loop only"),
    ("BEGIN DCL k FIXED; END; k := 1;", "further out"),
    ("IF n == 1 OR 2 THEN ; FIN;", "`n == 1 OR n == 2`"),
    ("IF n > 1 AND < 5 THEN ; FIN;", "`n > 1 AND n < 5`"),
    ("x := x + n * 0.5;", "since `n` is `FIXED(31)`"),
    ("PUT 'n =' n TO out BY A, F(3);", "`,` may be missing before `n`"),
    ("PUT n TO out BY F(3) SKIP;", "`,` may be missing before `SKIP`"),
    ("AFTER 0,5 SEC RESUME;", "with a point"),
    ("AFTER 1 SEC TERMINATE worker;", "wait first"),
    ("ALL 1 SEC ACTIVATE worker DURING 1 MIN;", "comes first"),
    ("ACTIVATE worker, main;", "one name"),
    ("OPEN out, out;", "one name"),
    ("CASE n ALT 1 + 1: ; FIN;", "parentheses"),
    ("n := SIZEOF(n);", "`SIZEOF n`"),
    ("return n;", "`RETURN(value);`"),
    ("\n#IFDEF X\n#FIN", "`X` is a reserved word"),
    ("lock := 1;", "`RELEASE`"),
];

/// The same for declarations.
const DECLARATIONS: &[(&str, &str)] = &[
    ("DCL k INTEGER;", "`FIXED`"),
    ("DCL k fixed;", "`FIXED`"),
    ("k FIXED;", "`DCL`"),
    ("VAR k: FIXED;", "`DCL"),
    ("DCL k FIXED(10) ARRAY;", "follow its name"),
    ("DCL k(1..10) FIXED;", "`(1:10)`"),
    ("DCL k CHAR INIT('hello');", "`CHAR(5)`"),
    ("DCL k FIXED INV INIT(1);", "between name and type"),
    ("DCL k SEMA INIT(1);", "`PRESET`"),
    ("DCL k BOLT INIT(1);", "takes no value"),
    ("DCL k INV SEMA;", "cannot be `INV`"),
    ("DCL k TASK;", "need no `DCL`"),
    ("DCL k PROC;", "need no `DCL`"),
    ("DCL k FIXED PRESET(1);", "`INIT(...)`"),
    ("DCL k STRUCT [a FIXED; b FIXED];", "separated by `,`"),
    ("DCL my-count FIXED;", "no `-`"),
    ("DCL 2nd FIXED;", "with a digit"),
    ("DCL k CLOCK INIT(12:00);", "`12:30:00`"),
    ("INCLUDE 'sizes.inc'\nDCL k(size) FIXED;", "`#INCLUDE`"),
    ("include sizes.inc;\nDCL k(size) FIXED;", "`#INCLUDE`"),
    ("'sizes.inc'\nDCL k(size) FIXED;", "`#INCLUDE`"),
    ("DCL k INTERRUPT;", "`SYSTEM` part"),
    ("u: TASK(a FIXED); END;", "no parameters"),
    ("u: PROC(a, b FIXED); n := a; END;", "`(a, b) FIXED`"),
    ("u: PROC(n); END;", "not a type"),
    ("u: PROC(a() FIXED); END;", "`IDENT`"),
    ("u: PROC RETURNS(FIXED); u := 1; RETURN(1); END;", "`RETURN(...)`"),
];

/// The report, unless it is one error that mentions `remedy`.
fn bad_report(declaration: &str, statement: &str, remedy: &str) -> Option<String> {
    let text = format!(
        "MODULE(m);
        SYSTEM;
            stdout: StdOut;
        PROBLEM;
            SPC stdout DATION OUT SYSTEM ALPHIC;
            DCL out DATION OUT ALPHIC DIM(*,80) FORWARD CREATED(stdout);
            DCL (n, level) FIXED, small FIXED(15), x FLOAT, ok BIT, text CHAR(9), r REF FIXED, lock SEMA;
            DCL row(3) FIXED, box STRUCT [width FIXED], boxes(2) STRUCT [width FIXED];
            {declaration}
            act: PROC; END;
            worker: TASK; END;
            main: TASK MAIN;
                OPEN out;
                {statement}
                n := 0;
            END;
        MODEND;"
    );
    let (program, messages) =
        in_memory::load("slip.prl".as_ref(), text.as_bytes(), Options::default(), Extent::Whole);
    let report = render::to_string(MessageFormat::Short, &program.sources, &messages);
    let errors = messages.iter().filter(|it| it.severity == Severity::Error).count();
    (errors != 1 || !report.contains(remedy)).then(|| format!("{declaration}{statement}\n{report}"))
}

#[test]
fn each_slip_gets_one_error_with_its_remedy() {
    let statements = STATEMENTS.iter().filter_map(|(slip, remedy)| bad_report("", slip, remedy));
    let declarations = DECLARATIONS.iter().filter_map(|(slip, remedy)| bad_report(slip, "", remedy));
    let reports = statements.chain(declarations).join("\n");
    assert!(reports.is_empty(), "{reports}");
}
