//! Each known kind of slip gets one error. Where the remedy has edits, they give the program that was meant.

mod syntax_support;

use frontend::diagnostics::render::{self, MessageFormat};
use frontend::syntax::ParseOptions;
use syntax_support::{in_task, parse};

/// A slip, and the text after the edits.
const EDITED: &[(&str, &str)] = &[
    ("  n := 1\n  m := 2;", "  n := 1;\n  m := 2;"),
    ("  IF b THEN n := 1 FIN;", "  IF b THEN n := 1; FIN;"),
    ("  IF b\n    n := 1;\n  FIN;", "  IF b THEN\n    n := 1;\n  FIN;"),
    ("  WHILE b\n    n := 1;\n  END;", "  WHILE b REPEAT\n    n := 1;\n  END;"),
    ("  if n = 1 then p; FIN;", "  IF n == 1 THEN p; FIN;"),
    ("  dcl n FIXED;", "  DCL n FIXED;"),
    ("  put n to con by A, skip;", "  PUT n TO con BY A, SKIP;"),
    ("  IF b THEN\n    p;\n  fin;", "  IF b THEN\n    p;\n  FIN;"),
    ("  IF b THEN\n    p;\n  ENDIF;", "  IF b THEN\n    p;\n  FIN;"),
    ("  IF b THEN\n    p;\n  END IF;", "  IF b THEN\n    p;\n  FIN;"),
    ("  IF b THEN\n    p;\n  END;", "  IF b THEN\n    p;\n  FIN;"),
    ("  TO 3 REPEAT\n    p;\n  FIN;", "  TO 3 REPEAT\n    p;\n  END;"),
    ("  CASE n ALT p;\n  ELSE q; FIN;", "  CASE n ALT p;\n  OUT q; FIN;"),
    ("  IF n != 1 THEN\n    p;\n  FIN;", "  IF n /= 1 THEN\n    p;\n  FIN;"),
    ("  IF !b THEN\n    p;\n  FIN;", "  IF NOT b THEN\n    p;\n  FIN;"),
    ("  IF a && b || c THEN p; FIN;", "  IF a AND b OR c THEN p; FIN;"),
    ("  IF n => 1 THEN p; FIN;", "  IF n >= 1 THEN p; FIN;"),
    ("  IF n ≤ 1 THEN p; FIN;", "  IF n <= 1 THEN p; FIN;"),
    ("  IF b; THEN p; FIN;", "  IF b THEN p; FIN;"),
    ("  IF b THEN FIN;", "  IF b THEN ; FIN;"),
    ("  WHILE b DO p; END;", "  WHILE b REPEAT p; END;"),
    ("  FOR i := 1 TO 3 REPEAT p; END;", "  FOR i FROM 1 TO 3 REPEAT p; END;"),
    ("  n == 1;", "  n := 1;"),
    ("  n : = 1;", "  n := 1;"),
    ("  n := m%2;", "  n := m REM 2;"),
    ("  n := m MOD 2 – 1;", "  n := m REM 2 - 1;"),
    ("  a[i] := b[c[j]];", "  a(i) := b(c(j));"),
    ("  p->next := NIL;", "  p.next := NIL;"),
    ("  CALL p();", "  CALL p;"),
    ("  RETURN n + 1;", "  RETURN(n + 1);"),
    ("  DCL n FIXED := 5;", "  DCL n FIXED INIT(5);"),
    ("  DCL n: FIXED;", "  DCL n FIXED;"),
    ("  DCL n FIXED;;\n  DCL m FIXED;", "  DCL n FIXED;\n  DCL m FIXED;"),
    ("  p; // it's done\n  q;", "  p; ! it's done\n  q;"),
    ("  -- a note\n  q;", "  ! a note\n  q;"),
    ("  PUT \"hi\" TO con;", "  PUT 'hi' TO con;"),
    ("  PUT ‘hi!’ TO con;", "  PUT 'hi!' TO con;"),
    ("  PUT „hi“ TO con;", "  PUT 'hi' TO con;"),
    ("  ACTIVAT u;", "  ACTIVATE u;"),
    ("  WHILE b REPAET p; END;", "  WHILE b REPEAT p; END;"),
    ("  AFTER 5 s RESUME;", "  AFTER 5 SEC RESUME;"),
    ("  IF b THEN\n    p; ! why\n  q;", "  IF b THEN\n    p; ! why\n  FIN;\n  q;"),
    ("  IF b THEN\n    p;\n  ELSE\n    q;", "  IF b THEN\n    p;\n  ELSE\n    q;\n  FIN;"),
    ("\tCASE n\n\tALT\n\t\tp;\n\n\tq;", "\tCASE n\n\tALT\n\t\tp;\n\tFIN;\n\n\tq;"),
    ("  TO 3 REPEAT\n    p;\n  q;", "  TO 3 REPEAT\n    p;\n  END;\n  q;"),
    (
        "  IF a THEN\n    p;\n  ELSE IF b THEN\n    q;\n  FIN;\n  r;",
        "  IF a THEN\n    p;\n  ELSE IF b THEN\n    q;\n  FIN;\n  FIN;\n  r;",
    ),
    ("END;\nu: TASK;\n  p;\n\nv: TASK;", "END;\nu: TASK;\n  p;\nEND;\n\nv: TASK;"),
    ("  CASE n ALT 1, 3:5: p; FIN;", "  CASE n ALT (1, 3:5) p; FIN;"),
    ("  CASE c ALT 'a' p; FIN;", "  CASE c ALT ('a') p; FIN;"),
    ("  DCL s STRUCT [a FIXED; b Point;];", "  DCL s STRUCT [a FIXED, b Point];"),
    ("DEFINE SIZE 3\n  p;", "#DEFINE SIZE 3\n  p;"),
    ("  FOR i OT 3 REPEAT p; END;", "  FOR i TO 3 REPEAT p; END;"),
    ("END t;\nu: TASK;", "END;\nu: TASK;"),
    ("END;\nPROC p(n FIXED);", "END;\np: PROC(n FIXED);"),
    ("END;\np: PROC RETURN(FIXED);", "END;\np: PROC RETURNS(FIXED);"),
];

/// A slip, its message as `line:column code`, and a part of the remedy.
const ADVISED: &[(&str, &str, &str)] = &[
    ("  n++;", "2:4 foreign-syntax", "n := n + 1"),
    ("  n += 2;", "2:5 foreign-syntax", "n := n + 1"),
    ("  n := 2 ^ 3;", "2:10 foreign-syntax", "`**`"),
    ("  int n;", "2:3 foreign-syntax", "DCL n FIXED"),
    ("  FIXED n;", "2:3 foreign-syntax", "DCL n FIXED"),
    ("END;\nu TASK;", "3:3 unexpected-token", "`:` follows the name"),
    ("  DCL a, b FIXED;", "2:8 unexpected-token", "(a, b)"),
    ("  DCL (A, n) FIXED;\n  A := 1;\n  n := A + A;", "2:8 reserved-word", "`a` is free"),
    ("  DCL MAX FIXED;\n  IF n > MAX THEN p; FIN;", "2:7 reserved-word", "`max` is free"),
    ("  DCL größe FIXED;\n  größe := 1;", "2:9 stray-character", "umlaut"),
    ("  n := 0x1F;", "2:9 unexpected-token", "B4"),
    ("  n := 1.5e3;", "2:11 unexpected-token", "upper-case `E`"),
    ("  AFTER 5 ms RESUME;", "2:11 foreign-syntax", "0.001 SEC"),
    ("  (* a note *)\n  p;", "2:3 foreign-syntax", "/* ... */"),
    ("  IF a THEN\n    p;\n  ELSIF b THEN\n    q;\n  FIN;", "4:3 foreign-syntax", "ELSE IF"),
    ("  IF a THEN\n    p;\n  ELSE IF b THEN\n    q;\n  FIN;\n  r;", "8:1 missing-closer", "its own `FIN;`"),
    ("  FOR i TO 9 BY 2 REPEAT\n    p;\n  END;", "2:14 unexpected-token", "the order is"),
    ("  FOR (i = 0; i < 9; i++)\n    p;", "2:7 unexpected-token", "FOR i FROM"),
    ("  PUT 'hi TO con;\n  p;", "2:7 unclosed-literal", "apostrophe"),
    ("  PUT 'a'\\0D' TO con;\n  p;", "2:7 unclosed-literal", "hex digits"),
    ("  n := 1 \u{200b}+ 2;", "2:10 stray-character", "remove it"),
    ("  p;\n  DCL n FIXED;\n  DCL m FIXED;", "3:3 misplaced-declaration", "BEGIN"),
    ("  IF b THEN DCL n FIXED; p; FIN;", "2:13 misplaced-declaration", "BEGIN"),
    ("  CASE n ALT (1) p; ALT q; FIN;", "2:21 mixed-alternatives", "OUT"),
    ("  p;\n  FIN;", "3:3 unmatched-closer", "remove it"),
    ("  p;\nu: TASK;\n  q;", "3:1 missing-closer", "END;"),
    ("END;\nn := 1;\nm := 2;\nu: TASK;", "3:1 misplaced-statement", "TASK MAIN"),
    ("  p; /* open\n  q;", "2:6 unclosed-comment", "*/"),
];

#[test]
fn edits_give_the_program_that_was_meant() {
    let mut failures = Vec::new();
    for (slip, meant) in EDITED {
        let mut text = in_task(slip);
        let parsed = parse(text.clone(), &ParseOptions::default());
        let mut edits: Vec<_> =
            parsed.messages.iter().flat_map(|it| &it.helps).flat_map(|it| &it.edits).collect();
        edits.sort_by_key(|edit| edit.span);
        edits.iter().rev().for_each(|edit| text.replace_range(edit.span.range(), &edit.replacement));
        let mut rivals = parsed.messages.iter().flat_map(|it| &it.helps).flat_map(|it| &it.rivals);
        if let Some(rival) = rivals.find(|it| it.edits.is_empty()) {
            failures.push(format!("{slip}\nno trial can rule out: {}", rival.text));
        }
        if parsed.messages.len() != 1 || text != in_task(meant) {
            failures.push(format!(
                "{slip}\n{text}{:?}",
                parsed.messages.iter().map(|it| &it.text).collect::<Vec<_>>()
            ));
        }
        assert_eq!(parse(in_task(meant), &ParseOptions::default()).summary(), [""; 0], "{meant}");
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn other_slips_get_one_error_with_advice() {
    let mut failures = Vec::new();
    for (slip, summary, advice) in ADVISED {
        let parsed = parse(in_task(slip), &ParseOptions::default());
        assert_eq!(parsed.modules.len(), 1, "{slip}");
        let helps: Vec<_> = parsed.messages.iter().flat_map(|it| &it.helps).map(|help| &help.text).collect();
        if parsed.summary() != [*summary] || !helps.iter().any(|help| help.contains(advice)) {
            failures.push(format!("{slip}\n{:?} {helps:?}", parsed.summary()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn a_missing_closer_gets_no_sole_edit_where_its_place_is_in_doubt() {
    for slip in [
        "  IF b THEN\n  p;\n  q;",
        "  IF b THEN\n    p; /* two\n  lines */\n  q;",
        "  IF b THEN\n    p;\n#IF 1\n    p;\n#FIN\n  q;",
        "  IF b THEN\n     p;\n   q;\n  r;",
        "  IF b THEN\n    p;\nq;\n  r;",
        "  IF b THEN\n    GOTO l;\nl:\n    q;",
        "  p; IF b THEN\n    p;\n  q;",
    ] {
        let messages = parse(in_task(slip), &ParseOptions::default()).messages;
        assert!(
            matches!(&messages[..], [only] if only.helps.iter().all(|it| it.edits.is_empty() || !it.rivals.is_empty())),
            "{slip}"
        );
    }
}

#[test]
fn a_new_line_ends_as_the_others_do() {
    for (text, line) in
        [(in_task("  IF b THEN\n    p;"), "\r\n  FIN;"), ("MODULE(m);\n".into(), "\r\nMODEND;")]
    {
        let messages = parse(text.replace('\n', "\r\n"), &ParseOptions::default()).messages;
        assert_eq!(messages[0].helps[0].edits[0].replacement, line);
    }
}

#[test]
fn a_broken_statement_hides_no_missing_closer() {
    let parsed = parse(in_task("  OPEN a, b;\n  IF b THEN\n    p;\n  q;"), &ParseOptions::default());
    assert_eq!(parsed.summary(), ["2:9 unexpected-token", "6:1 missing-closer"]);
}

#[test]
fn a_binary_file_is_named_but_not_shown() {
    let parsed = parse(b"\x7fELF\x02\x01\0\0garbage".to_vec(), &ParseOptions::default());
    let report = render::to_string(MessageFormat::Human, &parsed.sources, &parsed.messages);
    assert!(
        report.contains("src/main.prl: this is a binary file") && !report.contains("garbage"),
        "{report}"
    );
}

#[test]
fn a_slip_inside_a_macro_gets_no_edit() {
    let parsed = parse(in_task("#DEFINE is_one n = 1\nIF is_one THEN p; FIN;"), &ParseOptions::default());
    assert_eq!(parsed.summary(), ["3:4 foreign-syntax"]);
    assert!(parsed.messages[0].helps.iter().all(|help| help.edits.is_empty()));
}
