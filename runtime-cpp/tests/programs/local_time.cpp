// Compares the search for a time of day with a clock that is watched minute by minute, in random zones.

#include "../../kernel/local_time.hpp"

#include <random>
#include <stdio.h>

using namespace pearlrt;

namespace {

/// A zone that changes its offset twice, at least two days apart.
struct Zone {
    int64_t changes[2];
    Duration offsets[3];

    Duration operator()(int64_t moment) const {
        return offsets[(moment >= changes[0]) + (moment >= changes[1])];
    }
};

/// Walks through every minute that the clock shows or jumps over, from the moment `from` on. Gives the moment
/// at which it comes to the last of `wanted`, having come to the others in turn.
int64_t watch(const Zone& zone, int64_t from, std::initializer_list<Clock> wanted) {
    const Clock* next = wanted.begin();
    for (int64_t moment = from;; moment += minute) {
        const int64_t shown = moment + zone(moment);
        for (int64_t reading = std::min(shown, moment + zone(moment - minute)); reading <= shown;
             reading += minute)
            if (reading % day == *next && ++next == wanted.end())
                return moment;
    }
}

} // namespace

int main() {
    for (unsigned seed = 0; seed < 50000; ++seed) {
        std::mt19937 random(seed);
        const auto minutes = [&](int least, int most) {
            return (least + int(random() % unsigned(most - least + 1))) * minute;
        };
        const int64_t change = 20000 * day + minutes(0, 1440);
        const Duration winter = minutes(-720, 840), shift = seed % 2 ? hour : minutes(1, 120);
        const Duration before = seed % 4 < 2 ? winter : winter + shift, after = 2 * winter + shift - before;
        const Zone zone{{change, change + 2 * day + minutes(0, 1440)}, {before, after, before}};
        // Half of all moments and times of day lie close to the change.
        const auto near = [&] { return change + (random() % 2 ? minutes(-130, 130) : minutes(-2880, 2880)); };
        const int64_t from = near();
        const Clock first = (near() + before) % day, last = (near() + before) % day;

        const int64_t base = firstShowing(from, first, zone);
        const bool agrees = base == watch(zone, from, {first}) &&
                            firstShowing(base - (base > from), first, zone) == base &&
                            firstShowing(base + 1, first, zone) == watch(zone, base + minute, {first}) &&
                            endOfWindow(base, first, last, zone) == watch(zone, from, {first, last});
        if (!agrees)
            return printf("seed %u differs\n", seed), 1;
    }
    puts("agreed");
}
