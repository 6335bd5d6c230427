! Applies the procedure `operation` to a task in each of the five states.
    DCL gate SEMA, mode FIXED;

! Becomes ready (1), blocked (2) or suspended (3), as `mode` says.
subject: TASK PRIO 50;
    word('starts');
    CASE mode ALT ; ALT REQUEST gate; ALT SUSPEND; FIN;
    mode := 1;
    word('ends');
END;

settle: PROC; AFTER 1 SEC RESUME; END;

prepare: PROC(state FIXED);
    mode := state;
    CASE state
        ALT (0) word('dormant:'); mode := 1;
        ALT (1) word('ready:'); ACTIVATE subject;
        ALT (2) word('blocked:'); ACTIVATE subject; settle;
        ALT (3) word('suspended:'); ACTIVATE subject; settle;
        ALT (4) word('both:'); mode := 2; ACTIVATE subject; settle; SUSPEND subject;
    FIN;
END;

! After the operation, a RELEASE and then a CONTINUE show which state the subject is in.
main: TASK PRIO 10 MAIN;
    ON anySignal RST(code);
    FOR state FROM 0 TO 4 REPEAT
        prepare(state);
        operation;
        signal; settle;
        word('release'); RELEASE gate; settle;
        word('continue'); CONTINUE subject; code := 0; settle;
        truth(TRY gate); line;
    END;
END;
