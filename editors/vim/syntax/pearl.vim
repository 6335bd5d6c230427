" Highlighting for the real-time language PEARL.
if exists('b:current_syntax')
    finish
endif
let b:current_syntax = 'pearl'
syntax case match

" scripts/regenerate-keywords writes these lines.
syntax keyword pearlType BIT BOLT CHAR CHARACTER CLOCK DUR DURATION FIXED FLOAT INTERRUPT INV IRPT REF
syntax keyword pearlType SEMA SIGNAL STRUCT TASK
syntax keyword pearlOperator ABS AND ATAN CAT CONT COS CSHIFT ENTIER EQ EXOR EXP FIT GE GT IS ISNT LE LN LT
syntax keyword pearlOperator LWB NE NOT OR REM ROUND SHIFT SIGN SIN SQRT TAN TANH TOBIT TOCHAR TOFIXED
syntax keyword pearlOperator TOFLOAT UPB
syntax keyword pearlFormat A ADV B B1 B2 B3 B4 COL D E E3 EOF F LINE LIST PAGE POS R RST S SKIP SOP T X
syntax keyword pearlKeyword ACTIVATE AFTER ALL ALPHIC ALT ANY AT BASIC BEGIN BY CALL CAN CASE CLOSE CONTINUE
syntax keyword pearlKeyword CONTROL CONVERT CREATED CYCLIC DATION DCL DECLARE DIM DIRECT DISABLE DURING ELSE
syntax keyword pearlKeyword ENABLE END ENTER ENTRY EXIT FIN FOR FORBACK FORWARD FREE FROM GET GLOBAL GOTO
syntax keyword pearlKeyword HRS IDENT IDENTICAL IDF IF IN INDUCE INIT INITIAL INOUT LEAVE LENGTH MAIN MAX
syntax keyword pearlKeyword MIN MODEND MODULE NEW NIL NOCYCL NOSTREAM OLD ON OPEN OUT PRESET PREVENT PRIO
syntax keyword pearlKeyword PRIORITY PRM PROBLEM PROC PROCEDURE PUT READ RELEASE REPEAT REQUEST RESERVE
syntax keyword pearlKeyword RESUME RETURN RETURNS SEC SEND SIZEOF SPC SPECIFY STREAM SUSPEND SYSTEM TAKE
syntax keyword pearlKeyword TERMINATE TFU THEN TO TRIGGER TRY TYPE UNTIL WHEN WHILE WRITE __cpp __cpp__

syntax match pearlKeyword /\<FORMAT\ze\s*(/
syntax match pearlRoutine /\<\a\w*\ze\s*:\s*\%(PROC\|PROCEDURE\|ENTRY\|TASK\)\>/
syntax match pearlNumber /\%(\<\d\+\.\=\d*\|\.\d\+\)\%(E[+-]\=\d\+\)\=/
syntax match pearlNumber /\<[01]\+B\>/
syntax match pearlString /'\%([^']\|''\|'\\\_[0-9A-Za-z \t]*\\'\)*\%('\|$\)/
syntax match pearlNumber /'\x*'BY\@![1-4]\=/
syntax region pearlString start=/"/ skip=/\\\_./ end=/"\|$/
syntax match pearlDirective /^\s*\zs#\u\+/
syntax match pearlComment /!.*/ contains=@Spell
syntax region pearlBlockComment start=+/\*+ end=+\*/+ contains=pearlBlockComment,@Spell
syntax sync fromstart

highlight default link pearlType Type
highlight default link pearlOperator Operator
highlight default link pearlFormat Special
highlight default link pearlKeyword Statement
highlight default link pearlRoutine Function
highlight default link pearlNumber Number
highlight default link pearlString String
highlight default link pearlDirective PreProc
highlight default link pearlComment Comment
highlight default link pearlBlockComment Comment
