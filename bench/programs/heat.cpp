// Unchecked twin of heat.prl.
#include <cstdio>
constexpr int size = 128;
static double plate[size + 2][size + 2], next[size + 2][size + 2];

int main() {
    for (int r = 1; r <= 8000; r++) {
        plate[1 + r % size][40] = 1000;
        for (int i = 1; i <= size; i++)
            for (int j = 1; j <= size; j++)
                next[i][j] = 0.25 * (plate[i - 1][j] + plate[i + 1][j] + plate[i][j - 1] + plate[i][j + 1]);
        for (int i = 1; i <= size; i++)
            for (int j = 1; j <= size; j++)
                plate[i][j] = next[i][j];
    }
    const long long checksum = static_cast<long long>(plate[64][64] * 1000000);
    std::printf("heat%20lld\n", checksum);
}
