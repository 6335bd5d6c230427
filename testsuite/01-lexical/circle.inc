#INCLUDE circle.inc
/*$      ^
error: `circle.inc` is included while it is still open
*/
