! The levels of the tank, in litres.
#DEFINE CAPACITY 100
#DEFINE PORTION 30
