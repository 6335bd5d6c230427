//! The formatter's style, and what it must keep on every program of the test suite.

use frontend::source::SourceMap;
use frontend::syntax::{self, ParseOptions};
use smallpearl::driver::with_large_stack;
use smallpearl::formatter::{self, Refusal};
use std::path::Path;

fn try_format(path: &Path, text: &[u8]) -> Result<Vec<u8>, Refusal> {
    let mut sources = SourceMap::default();
    let file = sources.add(path.to_owned(), text.to_vec());
    with_large_stack(|| formatter::format(sources.file(file), &ParseOptions::default()))
}

#[track_caller]
fn becomes(old: &str, new: &str) {
    for line_end in ["\n", "\r\n", "\r"] {
        for text in [old, new] {
            let formatted = try_format(Path::new("a.prl"), text.replace('\n', line_end).as_bytes()).unwrap();
            assert_eq!(String::from_utf8(formatted).unwrap(), new.replace('\n', line_end));
        }
    }
}

const STYLE: &str = "\
MODULE(m);
SYSTEM;
    out: StdOut;

! The problem.
PROBLEM;
    SPC out DATION OUT SYSTEM ALPHIC;
    TYPE Pair STRUCT [
        a(-1:2) FIXED, ! first
        bb CLOCK       ! second
    ];
    p: PROC(v(,) FIXED IDENT) RETURNS(FIXED);
        ON s: BEGIN
            RETURN(- -1);
        END;
        again: FOR i TO 2 UPB v REPEAT
            CASE v(i, 1) - 1
                ALT (1:2, 4)
                    AT 12:00:00 RESUME;
                OUT
                    IF NOT (x.a(1) < -2) THEN
                        PUT 'a  b' TO out
                            BY 2(A, X), SKIP;
                    ELSE
                        ;
                    FIN;
            FIN;
        END;
    END;
MODEND;
";

#[test]
fn the_style() {
    becomes(
        "\n\n MODULE ( m ) ;SYSTEM;out :StdOut;\n\n\n\n  ! The problem.\nPROBLEM;SPC out DATION OUT SYSTEM ALPHIC;\n\
         TYPE Pair STRUCT[\na ( - 1 : 2 )FIXED,! first\n\tbb CLOCK ! second\n];\
         p:PROC (v( , )FIXED IDENT)RETURNS (FIXED);ON s :\nBEGIN RETURN (--1);END;again:FOR i TO 2 UPB v\nREPEAT \
         CASE v(i,1)-1 ALT(1 :2,4)AT 12 : 00 : 00 RESUME;OUT IF NOT(x . a(1)<- 2)\nTHEN PUT'a  b'TO out  \n\
         BY 2 (A,X),SKIP;ELSE;FIN;FIN;END\n;END;MODEND;\n\n",
        STYLE,
    );
}

#[test]
fn directives_keep_their_text_and_each_branch_starts_alike() {
    becomes(
        "MODULE(m);PROBLEM;\n  #DEFINE  N=1+2 ! n\n #IF N>1\nt:TASK;\n#ELSE\nt:TASK MAIN;\n#FIN\n  /* a\n     b */\nEND;MODEND;",
        "MODULE(m);\nPROBLEM;\n#DEFINE  N=1+2 ! n\n#IF N>1\n    t: TASK;\n#ELSE\n    t: TASK MAIN;\n#FIN\n  /* a\n     b */\n    END;\nMODEND;\n",
    );
}

#[test]
fn annotations_follow_their_tokens() {
    becomes(
        "MODULE(m);PROBLEM;\n\n\n\tDCL x FIXED INIT( 1.2 );\n/*$                       ^\nerror: a /* b\n*/\n\
         /*$ col=6\nerror: c\n*/\n     MODEND;\n/*$  ^\nerror: d\n*/\n",
        "MODULE(m); PROBLEM;\n\n\n    DCL x FIXED INIT(1.2);\n/*$                  ^\nerror: a /* b\n*/\n\
         /*$ col=9\nerror: c\n*/\nMODEND;\n/*$\n^\nerror: d\n*/\n",
    );
}

/// `text` with one of `fillers` before each token, directives and comments aside.
fn respaced(text: &[u8], fillers: &[&str], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut sources = SourceMap::default();
    let file = sources.add(Default::default(), text.to_vec());
    let (mut result, mut done) = (Vec::new(), 0);
    for token in syntax::scan(&sources, file) {
        result.extend(&text[done..token.span.start as usize]);
        let line = sources.file(file).line_range(sources.file(file).line(token.span.start));
        if !token.is_comment() && !text[line].contains(&b'#') {
            result.extend(random.choice(fillers).unwrap().bytes());
        }
        result.extend(sources.text(token.span));
        done = token.span.end as usize;
    }
    [&result, &text[done..]].concat()
}

#[test]
fn the_result_is_stable_and_independent_of_the_old_blanks() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut count = 0;
    for path in
        smallpearl::driver::pearl_files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../testsuite"))
            .unwrap()
    {
        let once = match try_format(&path, &std::fs::read(&path).unwrap()) {
            Err(Refusal::Syntax(..)) => continue,
            result => result.unwrap(),
        };
        assert!(try_format(&path, &once).unwrap() == once, "{} changes again", path.display());
        if !once.contains(&b'^') && !once.windows(4).any(|it| it == b"col=") {
            let again = try_format(&path, &respaced(&once, &["", " ", "\t  "], &mut random)).unwrap();
            assert!(again == once, "{} depends on its blanks", path.display());
            let fillers = ["", "", "", "", "\n", "\n\n\n ", " ! c\n", " /* c */", " /* c\n c */ "];
            let wild = try_format(&path, &respaced(&once, &fillers, &mut random)).unwrap();
            assert!(
                try_format(&path, &wild).unwrap() == wild,
                "{} with comments changes again",
                path.display()
            );
            count += 1;
        }
    }
    assert!(count > 50, "only {count} programs were compared");
}
