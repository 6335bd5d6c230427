// Unchecked twin of queens.prl.
#include <cstdio>
constexpr int size = 11;
static bool column[size + 1], rising[2 * size + 1], falling[2 * size];
static long long checksum;

static void place(int row) {
    if (row > size) {
        checksum++;
        return;
    }
    for (int c = 1; c <= size; c++) {
        if (!(column[c] || rising[row + c] || falling[row - c + size])) {
            column[c] = rising[row + c] = falling[row - c + size] = true;
            place(row + 1);
            column[c] = rising[row + c] = falling[row - c + size] = false;
        }
    }
}

int main() {
    for (int r = 0; r < 12; r++)
        place(1);
    std::printf("queens%20lld\n", checksum);
}
