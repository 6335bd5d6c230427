! What most run tests share. Include it at the end of the SYSTEM part; it begins the PROBLEM part.
! The procedures print one word each, after a blank unless the line is still empty.
    stdout: StdOut;
    anySignal: AnySignal;
PROBLEM;
    SPC stdout DATION OUT SYSTEM ALPHIC, anySignal SIGNAL;
    DCL out DATION OUT ALPHIC DIM(*,200) FORWARD CREATED(stdout);
    DCL code FIXED;                 ! for RST
    DCL lineIsBegun BIT;

opener: TASK PRIO 1 MAIN;
    OPEN out;
END;

word: PROC(kitText REF INV CHAR());
    DCL kitFirst FIXED INIT(1);
    WHILE kitFirst < UPB kitText AND kitText.CHAR(kitFirst) == ' ' REPEAT
        kitFirst := kitFirst + 1;
    END;
    PUT kitText.CHAR(kitFirst:UPB kitText) TO out BY X(TOFIXED lineIsBegun), A;
    lineIsBegun := '1'B;
END;

line: PROC;
    PUT TO out BY SKIP;
    lineIsBegun := '0'B;
END;

say: PROC(kitText REF INV CHAR());
    word(kitText);
    line;
END;

number: PROC(kitValue FIXED(63));
    DCL kitText CHAR(20);
    CONVERT kitValue TO kitText BY F(20);
    word(kitText);
END;

real: PROC(kitValue FLOAT(52));
    DCL kitText CHAR(30);
    CONVERT kitValue TO kitText BY F(30,3);
    word(kitText);
END;

truth: PROC(kitValue BIT(1));
    number(TOFIXED kitValue);
END;

quoted: PROC(kitText REF INV CHAR());
    PUT '[', kitText, ']' TO out BY X(TOFIXED lineIsBegun), A, A, A;
    lineIsBegun := '1'B;
END;

! The number of the last signal, which is then forgotten.
signal: PROC;
    number(code);
    code := 0;
END;

! A line with the seconds since midnight.
stamp: PROC(kitText REF INV CHAR());
    real((NOW - 0:00:00) / 1 SEC);
    say(kitText);
END;
