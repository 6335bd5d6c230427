// Plays a busy background task and an urgent periodic one against the budget that Linux gives real-time
// threads.

#include "../../kernel/pacing.hpp"

#include <algorithm>
#include <deque>
#include <random>
#include <stdio.h>

using namespace pearlrt;

int main() {
    constexpr Duration step = 100;
    constexpr int urgent = 1, background = 200;
    for (unsigned seed = 0; seed < 40; ++seed) {
        std::mt19937 random(seed);
        const Duration period = seed % 2 ? second : 100 * millisecond,
                       runtime = period * (50 + random() % 46) / 100;
        const Duration cycle = step * (10 + random() % 200),
                       work = std::min<Duration>(cycle * (1 + random() % 30), period) / 100;
        Pacing pacing(runtime, period);
        std::deque<bool> window;
        Duration used = 0, total = 0, restsUntil = 0;
        int last = background;
        for (Duration time = 0; time < 5 * second; time += step) {
            const int next = time % cycle < work ? urgent : background;
            if (next == urgent || time >= restsUntil)
                restsUntil = time + pacing.rest(last, next);
            const bool computes = time >= restsUntil;
            if (next == urgent && !computes)
                return printf("seed %u: the urgent task rests\n", seed), 1;
            last = next;
            pacing.account(step, computes * step);
            total += computes * step;
            used += computes * step;
            window.push_back(computes);
            if (Duration(window.size()) * step > period) {
                used -= window.front() * step;
                window.pop_front();
            }
            if (used > runtime)
                return printf("seed %u: the budget is overdrawn\n", seed), 1;
        }
        if (total < 5 * second * runtime / period * 85 / 100)
            return printf("seed %u: the budget is wasted\n", seed), 1;
    }
    puts("agreed");
}
