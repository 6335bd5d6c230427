// Unchecked twin of recursion.prl.
#include <cstdio>

constexpr int rounds = 32;
static int arrivals[4];

// "inline" lets g++ unfold a few levels of the recursion, which nearly halves the time.
static inline int tak(int x, int y, int z) {
    if (y >= x)
        return z;
    return tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y));
}

static inline void hanoi(int discs, int source, int target) {
    if (discs > 0) {
        hanoi(discs - 1, source, 6 - source - target);
        arrivals[target]++;
        hanoi(discs - 1, 6 - source - target, target);
    }
}

int main() {
    long long checksum = 0;
    for (int r = 1; r <= rounds; r++) {
        checksum += tak(r + 24, r + 16, r + 8);
        hanoi(20, 1, 2 + r % 2);
        checksum = checksum + arrivals[1] + arrivals[2] * 2 + arrivals[3] * 3;
    }
    std::printf("recursion%20lld\n", checksum);
}
