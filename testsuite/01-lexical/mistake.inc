    DCL count FIXED INIT('x');
/*$     ^
note: first declared here
*/
/*$                      ^
error: initializer must be of type FIXED -- but is of type CHAR
*/
