// The syntax of PEARL. Numbers such as 3.7 name sections of docs/language/.
//
// The grammar admits more than the language wherever a later check explains the mistake better than a syntax
// error could; such places say "checked later". Run scripts/regenerate-parser after every change.
grammar SmallPearl;

tokens {
    FORMAT,         // the one contextual keyword: an ID that stands in `name: FORMAT(` (1.2)
    BROKEN,         // stands for text with a syntax error, which has been reported
    DIRECTIVE_TEXT  // the path of an #INCLUDE, or the text of an #ERROR, #WARN or #INFO
}

// ---------------------------------------------------------------------------------------------------------------
// Entry rules

file : module+ EOF ;

// A long PROBLEM part is parsed a few declarations at a time, which keeps the parse tree small.
piece : (declaration | cpp)* EOF ;

// A module without its nesting. Syntax errors are found and repaired against this rule; the blocks are matched
// afterwards, with the help of the indentation.
outline : moduleHead cpp* systemPart? ('PROBLEM' ';' phrase*)? 'MODEND' ';' EOF ;

phrase
    : definition | routineHead | label | simpleStatement
    | ifHead | 'ELSE' | caseHead? alternativeHead | 'OUT' | fin
    | loopHead | 'BEGIN' | blockEnd
    | onHead (rst | rst? ':' (simpleReaction | 'BEGIN'))
    ;

// ---------------------------------------------------------------------------------------------------------------
// Modules (2.1)

module      : moduleHead cpp* systemPart? problemPart? 'MODEND' ';' ;
moduleHead  : 'MODULE' ('(' ID ')' | ID | BROKEN) ';' ;
systemPart  : 'SYSTEM' ';' (element | cpp)* ;
problemPart : 'PROBLEM' ';' (declaration | cpp)* ;

element : label? (device ('---' device)* | BROKEN) ';' ;
device  : ID ('(' deviceParameter (',' deviceParameter)* ')')? ;
deviceParameter : (INTEGER | BINARY) precision? | BIT_LITERAL | CHAR_LITERAL ;

cpp : '__cpp__' '(' CPP_STRING+ ')' ';' ;

// ---------------------------------------------------------------------------------------------------------------
// Declarations (2.1, 3, 5.1, 7.1)

declaration : definition | routine ;
definition  : lengthDefinition | typeDefinition | dcl | spc | formatDefinition ;

lengthDefinition : 'LENGTH' ('FIXED' | 'FLOAT' | 'BIT' | 'CHAR') precision ';' ;
typeDefinition   : 'TYPE' ID (simpleType | structType) ';' ;
formatDefinition : ID ':' FORMAT '(' entries ')' ';' ;

// A rank in place of bounds, bounds on a dation and a missing CREATED are checked later.
dcl : 'DCL' (dclItem (',' dclItem)* | broken) ';' ;
dclItem
    : names dimensions?
      ( 'INV'? valueType linkage? init?
      | 'SEMA' linkage? preset?
      | 'BOLT' linkage?
      | dationType linkage? created?
      )
    ;

// Which attributes suit which type is checked later.
spc : 'SPC' spcItem (',' spcItem)* ';' ;
spcItem
    : names dimensions? 'INV'? (valueType | objectType | procType | 'TASK')
      (alias | linkage? (init | preset | created)?)
    ;

names      : ID | '(' ID (',' ID)* ')' ;
dimensions : '(' (range (',' range)* | ','*) ')' ;
rank       : '(' ','* ')' ;
range      : expression (':' expression)? ;
linkage    : 'GLOBAL' ('(' ID ')')? ;
init       : 'INIT' '(' expression (',' expression)* ')' ;
preset     : 'PRESET' '(' expression (',' expression)* ')' ;
created    : 'CREATED' '(' ID ')' ;
alias      : 'IDENT' '(' name ')' ;

// What is left of a declaration with a syntax error: the names that it may have meant to introduce.
broken : BROKEN ID* ;

routine : routineHead body 'END' ';' ;
routineHead
    : ID ':'
      ( ('PROC' | 'ENTRY') (signature linkage? | broken)
      | 'TASK' priority? 'MAIN'? linkage?
      ) ';'
    ;
priority : ('PRIO' | 'PRIORITY') expression ;

// ---------------------------------------------------------------------------------------------------------------
// Types (3, 8.1)

valueType  : simpleType | structType | refType | ID ;
objectType : dationType | 'SEMA' | 'BOLT' | 'INTERRUPT' | 'SIGNAL' ;
simpleType : ('FIXED' | 'FLOAT' | 'BIT' | 'CHAR') ('(' expression ')')? | 'CLOCK' | 'DURATION' ;
structType : 'STRUCT' '[' component (',' component)* ']' ;
component  : names dimensions? 'INV'? valueType ;
refType    : 'REF' rank? 'INV'? (anyChar | simpleType | structType | ID | objectType | procType | 'TASK') ;
anyChar    : 'CHAR' '(' ')' ;

procType  : ('ENTRY' | ':'? 'PROC') signature ;
signature : ('(' parameter (',' parameter)* ')')? ('RETURNS' '(' valueType ')')? ;
parameter : names? rank? 'INV'? (valueType | objectType) 'IDENT'? ;

dationType  : 'DATION' ('IN' | 'OUT' | 'INOUT') 'SYSTEM'? dationClass dim? access? ('CONTROL' '(' 'ALL' ')')? ;
dationClass : 'ALPHIC' | 'BASIC'? ('ALL' | simpleType | structType | ID) ;
dim
    : 'DIM' '(' (('*' | expression) (',' expression (',' expression)?)? | (',' ','?)?) ')' ('TFU' 'MAX'?)?
    ;
access : ('DIRECT' | 'FORWARD' | 'FORBACK') ('NOCYCL' | 'CYCLIC')? ('STREAM' | 'NOSTREAM')? ;

// ---------------------------------------------------------------------------------------------------------------
// Statements (5.1, 6.1, 7.1)

// That declarations come first, and never in a branch, is checked later.
body   : (declaration | statement)* ;
branch : (declaration | statement)+ ;

statement : label* (simpleStatement | ifStatement | caseStatement | loopStatement | block | onStatement) ;
label     : ID ':' ;

simpleStatement
    : ( assignmentOrCall | call | exit | jump | leaveProcedure | induce
      | tasking | synchronization | interruptControl | openClose | transfer | BROKEN
      )? ';'
    | cpp
    ;

// Only the symbol table can tell indices from arguments, so both start as one name.
assignmentOrCall
    : name (selection? (':=' | '=') expression)?
    | 'CONT' name selection? (':=' | '=') expression
    ;
call           : 'CALL' name ;
exit           : 'EXIT' ID? ;
jump           : 'GOTO' ID ;
leaveProcedure : 'RETURN' ('(' expression ')')? ;

ifStatement : ifHead branch ('ELSE' branch)? fin ;
ifHead      : 'IF' expression 'THEN' ;
fin         : 'FIN' ';' ;

// That all alternatives have choices, or none, is checked later.
caseStatement   : caseHead alternative+ ('OUT' branch)? fin ;
caseHead        : 'CASE' expression ;
alternative     : alternativeHead branch ;
alternativeHead : 'ALT' ('(' range (',' range)* ')')? ;

loopStatement : loopHead body blockEnd ;
loopHead
    : ('FOR' ID)? ('FROM' expression)? ('BY' expression)? ('TO' expression)? ('WHILE' expression)? 'REPEAT'
    ;
block    : 'BEGIN' body blockEnd ;
blockEnd : 'END' ID? ';' ;

// The `;` that may follow `ON signal RST(variable)` is an empty statement.
onStatement    : onHead (rst | rst? ':' (simpleReaction | block)) ;
onHead         : 'ON' name ;
simpleReaction : (leaveProcedure | jump | induce | terminate) ';' ;
rst            : 'RST' '(' name ')' ;
induce         : 'INDUCE' name? ;

tasking
    : start (cycle? activate | resumeTask | 'RESUME')
    | cycle? activate
    | resumeTask
    | terminate
    | ('SUSPEND' | 'PREVENT') name?
    ;
start      : 'AT' expression | 'AFTER' expression | 'WHEN' name ('AFTER' expression)? ;
cycle      : 'ALL' expression ('UNTIL' expression | 'DURING' expression)? ;
activate   : 'ACTIVATE' name priority? ;
resumeTask : 'CONTINUE' name? priority? ;
terminate  : 'TERMINATE' name? ;

synchronization  : ('REQUEST' | 'RELEASE' | 'ENTER' | 'LEAVE' | 'RESERVE' | 'FREE') name (',' name)* ;
interruptControl : ('ENABLE' | 'DISABLE' | 'TRIGGER') name ;

// ---------------------------------------------------------------------------------------------------------------
// Input and output (8.2)

openClose
    : 'OPEN' name ('BY' openArgument (',' openArgument)*)?
    | 'CLOSE' name ('BY' closeArgument (',' closeArgument)*)?
    ;
openArgument  : closeArgument | 'OLD' | 'NEW' | 'ANY' | 'IDF' '(' expression ')' ;
closeArgument : 'CAN' | 'PRM' | rst ;

transfer
    : ( ('PUT' | 'WRITE' | 'SEND') items? 'TO' name
      | ('GET' | 'READ' | 'TAKE') items? 'FROM' name
      | 'CONVERT' items ('TO' name selection? | 'FROM' expression)
      ) ('BY' entries)?
    ;
items : expression (',' expression)* ;

entries : entry (',' entry)* ;
entry
    : factor (format | position | '(' entries ')')
    | format
    | position
    | BINARY ('(' expression ')')?  // here `10B` is the factor 10 and the format B (1.5)
    ;
factor : INTEGER | '(' expression ')' ;
format
    : ('F' | 'T' | 'D') '(' expression (',' expression)? ')'
    | ('E' | 'E3') '(' expression (',' expression (',' expression)?)? ')'
    | ('A' | 'B' | 'B1' | 'B2' | 'B3' | 'B4') ('(' expression ')')?
    | 'LIST'
    | ('R' | 'S') '(' ID ')'
    ;
position
    : 'RST' '(' name ')'
    | 'EOF'
    | ('X' | 'SKIP' | 'PAGE') ('(' expression ')')?
    | ('COL' | 'LINE') '(' expression ')'
    | ('POS' | 'ADV') '(' expression (',' expression (',' expression)?)? ')'
    | 'SOP' '(' name (',' name (',' name)?)? ')'
    ;

// ---------------------------------------------------------------------------------------------------------------
// Expressions (4.1, 3.7)

// The operators are grouped when the tree is lowered, since their ranks depend on more than a grammar can say: a
// sign before a number binds tighter than other signs, and FIT reaches further in a constant than elsewhere.
expression : monadic* primary (dyadic monadic* primary)* ;

monadic
    : '+' | '-' | 'NOT' | 'ABS' | 'SIGN' | 'CONT' | 'LWB' | 'UPB' | 'ENTIER' | 'ROUND'
    | 'TOFIXED' | 'TOFLOAT' | 'TOBIT' | 'TOCHAR' | 'SQRT' | 'SIN' | 'COS' | 'TAN' | 'ATAN' | 'TANH' | 'EXP' | 'LN'
    ;
dyadic
    : '**' | 'FIT' | 'LWB' | 'UPB' | '*' | '/' | '//' | 'REM' | '+' | '-' | '><' | 'SHIFT' | '<>'
    | '<' | '<=' | '>' | '>=' | '==' | '/=' | 'IS' | 'ISNT' | 'AND' | 'OR' | 'EXOR'
    ;

primary
    : name selection?
    | number
    | BIT_LITERAL
    | CHAR_LITERAL
    | 'NIL'
    | '(' expression ')'
    | 'TRY' name (',' name)*  // takes all names that follow, even inside a list
    | ('TASK' | 'PRIO') ('(' expression ')')?
    | 'SIZEOF' (name ('MAX' | 'LENGTH')? | simpleType | structType)
    | BROKEN
    ;

// Where a slice, `a(i, first:last)`, may stand is checked later.
name      : ID arguments? ('.' ID arguments?)* ;
arguments : '(' expression (',' expression)* (':' expression)? ')' ;
selection : '.' ('BIT' | 'CHAR') '(' expression (':' expression)? ')' ;

// FIXED, FLOAT, CLOCK and DURATION literals (1.4). `1:2:3` is a CLOCK, whereas `1:2` is a range.
number
    : INTEGER
      ( precision
      | ':' INTEGER ':' (INTEGER | FLOAT_LITERAL)
      | 'HRS' (INTEGER 'MIN')? seconds?
      | 'MIN' seconds?
      | 'SEC'
      )?
    | FLOAT_LITERAL 'SEC'?
    | BINARY precision?
    ;
seconds   : (INTEGER | FLOAT_LITERAL) 'SEC' ;
precision : '(' INTEGER ')' ;

// ---------------------------------------------------------------------------------------------------------------
// Reserved words (1.2). They stand before ID, which would otherwise take them.

A : 'A' ;                   ABS : 'ABS' ;               ACTIVATE : 'ACTIVATE' ;     ADV : 'ADV' ;
AFTER : 'AFTER' ;           ALL : 'ALL' ;               ALPHIC : 'ALPHIC' ;         ALT : 'ALT' ;
AND : 'AND' ;               ANY : 'ANY' ;               AT : 'AT' ;                 ATAN : 'ATAN' ;
B : 'B' ;                   B1 : 'B1' ;                 B2 : 'B2' ;                 B3 : 'B3' ;
B4 : 'B4' ;                 BASIC : 'BASIC' ;           BEGIN : 'BEGIN' ;           BIT : 'BIT' ;
BOLT : 'BOLT' ;             BY : 'BY' ;                 CALL : 'CALL' ;             CAN : 'CAN' ;
CASE : 'CASE' ;             CHAR : 'CHAR' ;             CLOCK : 'CLOCK' ;           CLOSE : 'CLOSE' ;
COL : 'COL' ;               CONT : 'CONT' ;             CONTINUE : 'CONTINUE' ;     CONTROL : 'CONTROL' ;
CONVERT : 'CONVERT' ;       COS : 'COS' ;               CREATED : 'CREATED' ;       CYCLIC : 'CYCLIC' ;
D : 'D' ;                   DATION : 'DATION' ;         DCL : 'DCL' ;               DIM : 'DIM' ;
DIRECT : 'DIRECT' ;         DISABLE : 'DISABLE' ;       DURATION : 'DURATION' ;     DURING : 'DURING' ;
E : 'E' ;                   E3 : 'E3' ;                 ELSE : 'ELSE' ;             ENABLE : 'ENABLE' ;
END : 'END' ;               ENTER : 'ENTER' ;           ENTIER : 'ENTIER' ;         ENTRY : 'ENTRY' ;
EOF_WORD : 'EOF' ;          EXIT : 'EXIT' ;             EXOR : 'EXOR' ;             EXP : 'EXP' ;
F : 'F' ;                   FIN : 'FIN' ;               FIT : 'FIT' ;               FIXED : 'FIXED' ;
FLOAT : 'FLOAT' ;           FOR : 'FOR' ;               FORBACK : 'FORBACK' ;       FORWARD : 'FORWARD' ;
FREE : 'FREE' ;             FROM : 'FROM' ;             GET : 'GET' ;               GLOBAL : 'GLOBAL' ;
GOTO : 'GOTO' ;             HRS : 'HRS' ;               IDENT : 'IDENT' ;           IDF : 'IDF' ;
IF : 'IF' ;                 IN : 'IN' ;                 INDUCE : 'INDUCE' ;         INIT : 'INIT' ;
INOUT : 'INOUT' ;           INTERRUPT : 'INTERRUPT' ;   INV : 'INV' ;               IS : 'IS' ;
ISNT : 'ISNT' ;             LEAVE : 'LEAVE' ;           LENGTH : 'LENGTH' ;         LINE : 'LINE' ;
LIST : 'LIST' ;             LN : 'LN' ;                 LWB : 'LWB' ;               MAIN : 'MAIN' ;
MAX : 'MAX' ;               MIN : 'MIN' ;               MODEND : 'MODEND' ;         MODULE : 'MODULE' ;
NEW : 'NEW' ;               NIL : 'NIL' ;               NOCYCL : 'NOCYCL' ;         NOSTREAM : 'NOSTREAM' ;
NOT : 'NOT' ;               OLD : 'OLD' ;               ON : 'ON' ;                 OPEN : 'OPEN' ;
OR : 'OR' ;                 OUT : 'OUT' ;               PAGE : 'PAGE' ;             POS : 'POS' ;
PRESET : 'PRESET' ;         PREVENT : 'PREVENT' ;       PRIO : 'PRIO' ;             PRIORITY : 'PRIORITY' ;
PRM : 'PRM' ;               PROBLEM : 'PROBLEM' ;       PROC : 'PROC' ;             PUT : 'PUT' ;
R : 'R' ;                   READ : 'READ' ;             REF : 'REF' ;               RELEASE : 'RELEASE' ;
REM : 'REM' ;               REPEAT : 'REPEAT' ;         REQUEST : 'REQUEST' ;       RESERVE : 'RESERVE' ;
RESUME : 'RESUME' ;         RETURN : 'RETURN' ;         RETURNS : 'RETURNS' ;       ROUND : 'ROUND' ;
RST : 'RST' ;               S : 'S' ;                   SEC : 'SEC' ;               SEMA : 'SEMA' ;
SEND : 'SEND' ;             SHIFT : 'SHIFT' ;           SIGN : 'SIGN' ;             SIGNAL : 'SIGNAL' ;
SIN : 'SIN' ;               SIZEOF : 'SIZEOF' ;         SKIP_WORD : 'SKIP' ;        SOP : 'SOP' ;
SPC : 'SPC' ;               SQRT : 'SQRT' ;             STREAM : 'STREAM' ;         STRUCT : 'STRUCT' ;
SUSPEND : 'SUSPEND' ;       SYSTEM : 'SYSTEM' ;         T : 'T' ;                   TAKE : 'TAKE' ;
TAN : 'TAN' ;               TANH : 'TANH' ;             TASK : 'TASK' ;             TERMINATE : 'TERMINATE' ;
TFU : 'TFU' ;               THEN : 'THEN' ;             TO : 'TO' ;                 TOBIT : 'TOBIT' ;
TOCHAR : 'TOCHAR' ;         TOFIXED : 'TOFIXED' ;       TOFLOAT : 'TOFLOAT' ;       TRIGGER : 'TRIGGER' ;
TRY : 'TRY' ;               TYPE : 'TYPE' ;             UNTIL : 'UNTIL' ;           UPB : 'UPB' ;
WHEN : 'WHEN' ;             WHILE : 'WHILE' ;           WRITE : 'WRITE' ;           X : 'X' ;
CPP : '__cpp__' ;

// Second spellings, of words and of symbols.
DECLARE    : 'DECLARE'    -> type(DCL) ;
SPECIFY    : 'SPECIFY'    -> type(SPC) ;
CHARACTER  : 'CHARACTER'  -> type(CHAR) ;
DUR        : 'DUR'        -> type(DURATION) ;
INITIAL    : 'INITIAL'    -> type(INIT) ;
IDENTICAL  : 'IDENTICAL'  -> type(IDENT) ;
PROCEDURE  : 'PROCEDURE'  -> type(PROC) ;
IRPT       : 'IRPT'       -> type(INTERRUPT) ;
CPP_SHORT  : '__cpp'      -> type(CPP) ;
LT         : 'LT'         -> type(LESS) ;
LE         : 'LE'         -> type(LESS_EQUAL) ;
GT         : 'GT'         -> type(GREATER) ;
GE         : 'GE'         -> type(GREATER_EQUAL) ;
EQ         : 'EQ'         -> type(EQUAL) ;
NE         : 'NE'         -> type(NOT_EQUAL) ;
CSHIFT     : 'CSHIFT'     -> type(ROTATE) ;
CAT        : 'CAT'        -> type(CONCATENATE) ;

// ---------------------------------------------------------------------------------------------------------------
// Symbols (1.3)

LEFT_PAREN    : '(' ;
RIGHT_PAREN   : ')' ;
LEFT_BRACKET  : '[' ;
RIGHT_BRACKET : ']' ;
COMMA         : ',' ;
SEMICOLON     : ';' ;
COLON         : ':' ;
DOT           : '.' ;
PLUS          : '+' ;
MINUS         : '-' ;
STAR          : '*' ;
SLASH         : '/' ;
POWER         : '**' ;
QUOTIENT      : '//' ;
ASSIGN        : ':=' ;
EQUALS_SIGN   : '=' ;
CONNECTION    : '---' ;
LESS          : '<' ;
LESS_EQUAL    : '<=' ;
GREATER       : '>' ;
GREATER_EQUAL : '>=' ;
EQUAL         : '==' ;
NOT_EQUAL     : '/=' ;
ROTATE        : '<>' ;
CONCATENATE   : '><' ;

LEFT_BRACKET_DIGRAPH  : '(/' -> type(LEFT_BRACKET) ;  // (*) not in `(/*`
RIGHT_BRACKET_DIGRAPH : '/)' -> type(RIGHT_BRACKET) ;

// ---------------------------------------------------------------------------------------------------------------
// Names, literals and comments (1.1, 1.2, 1.4)
//
// The lexer reads an ASCII copy of the source, in which each byte of another letter is \u0001. Where a rule is
// marked (*), the compiler's scanner corrects the token's end by what follows it.

ID : LETTER (LETTER | DIGIT | '_')* ;

INTEGER       : DIGIT+ ;
BINARY        : [01]+ 'B' ;  // (*) only if `B` is a whole word
FLOAT_LITERAL : ((DIGIT+ '.' DIGIT* | '.' DIGIT+) EXPONENT? | DIGIT+ EXPONENT) ('(' DIGIT+ ')')? ;
BIT_LITERAL   : '\'' ~['\r\n]* '\'B' [1-4]? ;  // (*) not in `'1'BY`
CHAR_LITERAL  : '\'' CHAR_PART* '\'' ;
CPP_STRING    : '"' CPP_PART* '"' ;

BLANKS        : [ \t\f\r\n]+ -> skip ;
LINE_COMMENT  : '!' ~[\r\n]* -> channel(HIDDEN) ;
BLOCK_COMMENT : '/*' -> channel(HIDDEN) ;  // (*) runs to the matching `*/`

// The preprocessor (1.6) takes these away.
DIRECTIVE    : '#' LETTER (LETTER | DIGIT | '_')* ;  // (*) only at the start of a line
IGNORED_LINE : '#' ;                                 // (*) runs to the end of the line

// Mistakes. No parser rule accepts them.
UNCLOSED_LITERAL : '\'' CHAR_PART* | '"' CPP_PART* ;
UNCLOSED_COMMENT : '/*' EOF ;  // (*) also any other `/*` that no `*/` follows
FOREIGN_WORD     : (LETTER | [_\u0001]) (LETTER | DIGIT | [_\u0001])* ;
STRAY            : . ;

fragment LETTER    : [A-Za-z] ;
fragment DIGIT     : [0-9] ;
fragment EXPONENT  : 'E' [+-]? DIGIT+ ;
fragment CHAR_PART : ~['\r\n] | '\'\'' | '\'\\' [0-9A-Za-z \t\r\n]* '\\\'' ;
fragment CPP_PART  : ~["\\\r\n] | '\\' ('\r\n' | .) ;
