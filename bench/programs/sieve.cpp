// Unchecked twin of sieve.prl.
#include <cstdint>
#include <cstdio>

constexpr int rounds = 240;
constexpr int limit = 200000;
static int16_t marks[limit + 1];

static long long sumOfPrimes(int top) {
    long long sum = 0;
    for (int i = 2; i <= top; i++)
        marks[i] = 1;
    for (int i = 2; i <= top; i++) {
        if (marks[i] == 1) {
            sum += i;
            for (int k = i + i; k <= top; k += i)
                marks[k] = 0;
        }
    }
    return sum;
}

int main() {
    long long checksum = 0;
    for (int r = 1; r <= rounds; r++)
        checksum += sumOfPrimes(limit - r);
    std::printf("sieve%20lld\n", checksum);
}
