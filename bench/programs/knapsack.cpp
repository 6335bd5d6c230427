// Unchecked twin of knapsack.prl.
#include <cstdio>
constexpr int capacity = 5000;
static int best[capacity + 1];

static void pack(int weight, int value) {
    for (int w = capacity; w >= weight; w--)
        if (best[w - weight] + value > best[w])
            best[w] = best[w - weight] + value;
}

int main() {
    long long checksum = 0;
    int seed = 1;
    for (int r = 0; r < 300; r++) {
        for (int& value : best)
            value = 0;
        for (int item = 0; item < 150; item++) {
            seed = (seed * 1103 + 12345) % 1000003;
            pack(1 + seed % 400, seed % 997);
        }
        for (int value : best)
            checksum += value;
    }
    std::printf("knapsack%20lld\n", checksum);
}
