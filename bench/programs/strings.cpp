// Unchecked twin of strings.prl.
#include <cstdio>
#include <cstring>
#include <utility>

constexpr int rounds = 250000;
static char text[] = "pump seven holds four bar while valve nine drains the lower tank";

int main() {
    long long checksum = 0;
    char head[4], tail[4], key[12], previous[12];
    std::memcpy(previous, "start       ", 12);
    for (int r = 1; r <= rounds; r++) {
        for (int i = 1; i <= 56; i++) {
            std::memcpy(head, text + i - 1, 4);
            std::memcpy(tail, text + i + 4, 4);
            std::memcpy(key, head, 4);
            key[4] = '-';
            std::memcpy(key + 5, tail, 4);
            std::memset(key + 9, ' ', 3);
            if (std::memcmp(key, previous, 12) < 0)
                checksum += i;
            if (std::memcmp(tail, "tank", 4) == 0)
                checksum += 1000;
            checksum += key[i % 12];
            std::memcpy(previous, key, 12);
        }
        std::swap(text[r % 59], text[r % 59 + 1]);
    }
    std::printf("strings%20lld\n", checksum);
}
