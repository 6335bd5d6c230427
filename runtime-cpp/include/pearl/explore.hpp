// The points at which time can pass in a program that is built for `smallpearl explore`.
#pragma once

#include "tasks.hpp"

namespace pearlrt {

/// Comes before each synchronisation and each access to shared data. Other tasks may run.
void step(Site site);

/// Stands for `poll` in a loop without TO, and at a GOTO that leads back.
void pollInEndlessLoop(Site site);

/// Tells the trace of an access, such as "reads `level`". `number` may be null.
void noteAccess(const char* what, const int64_t* number, Site site);

inline void access(const char* what, Site site) {
    step(site);
    noteAccess(what, nullptr, site);
}

inline void accessNumber(int64_t number, const char* what, Site site) {
    step(site);
    noteAccess(what, &number, site);
}

template <class Value>
inline Value readShared(const Value& place, const char* what, Site site) {
    access(what, site);
    return place;
}

template <class Number>
inline Number readNumber(const Number& place, const char* what, Site site) {
    step(site);
    const int64_t number = place;
    noteAccess(what, &number, site);
    return place;
}

/// Makes the explorer a part of the program.
struct Explorable {
    Explorable();
};

} // namespace pearlrt
