! The procedure NAME, which hands a FLOAT(PRECISION) to every operation. Each prints its signal, or its result.
NAME: PROC(x FLOAT(PRECISION));
    DCL (y, sum) FLOAT(PRECISION), one FLOAT(PRECISION) INIT(1), narrow FLOAT(23), wide FLOAT(52);
    DCL (given, results)(40) FLOAT(PRECISION) INIT(1), k FIXED(63), d DURATION, isPositive BIT;
    ON anySignal RST(code);
    y := SQRT x; outcome(y); y := SIN x; outcome(y); y := COS x; outcome(y); y := TAN x; outcome(y);
    y := ATAN x; outcome(y); y := TANH x; outcome(y); y := EXP x; outcome(y); y := LN x; outcome(y);
    isPositive := SQRT x > 0; signal; y := one / SQRT x; signal; line;
    y := +x; signal; y := -x; signal; y := ABS x; signal; narrow := x FIT narrow; signal; wide := x FIT wide; signal;
    y := x + one; signal; y := x - x; signal; y := 0 * x; signal; y := x * 1; signal; y := x / one; signal;
    y := one / ABS x; signal; y := ABS (one / x); outcome(y); line;
    y := x ** 0; outcome(y); y := x ** 1; outcome(y); y := x ** 2; outcome(y); y := x ** -2; outcome(y);
    k := ENTIER x; signal; k := ROUND x; signal; d := x * 1 SEC; signal; d := 1 SEC / x; signal; line;
    ! Loops like these have a second version, which tests later.
    given(33) := x;
    sum := 0;
    FOR i TO 40 REPEAT results(i) := SQRT given(i); END; signal;
    FOR i TO 40 REPEAT results(i) := -given(i); END; signal;
    FOR i TO 40 REPEAT y := ABS given(i); sum := sum + one / y; END; signal;
    sum := 0;
    FOR i TO 40 REPEAT sum := sum + given(i); END; signal; line;
END;
