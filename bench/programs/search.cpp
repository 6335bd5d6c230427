// Unchecked twin of search.prl.
#include <cstdio>
constexpr int size = 3000;
static int sorted[size + 1];
static struct { int key, hits; } slots[4093];

static int position(int wanted) {
    int low = 1, high = size;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (sorted[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int count(int key) {
    int slot = key * 31 % 4093;
    while (slots[slot].key != key && slots[slot].key != 0)
        slot = (slot + 1) % 4093;
    slots[slot].key = key;
    return ++slots[slot].hits;
}

int main() {
    long long checksum = 0;
    int seed = 1;
    for (int i = 1; i <= size; i++)
        sorted[i] = i * 333 + i % 7;
    for (int r = 0; r < 2500000; r++) {
        seed = (seed * 1103 + 12345) % 1000003;
        checksum += count(sorted[position(seed)]);
    }
    std::printf("search%20lld\n", checksum);
}
