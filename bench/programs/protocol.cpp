// Unchecked twin of protocol.prl.
#include <cstdint>
#include <cstdio>

constexpr int size = 20000;
static uint8_t stream[size], payload[17], parity;
static int state = 1, length, taken, channel;
static long long totals[8];

static void receive(uint8_t byte) {
    switch (state) {
    case 1:
        if (byte >> 6 == 2) {
            channel = byte & 7;
            state = 2;
        }
        break;
    case 2:
        length = 1 + (byte & 15);
        taken = 0;
        parity = byte;
        state = 3;
        break;
    case 3:
        payload[++taken] = byte;
        parity = uint8_t(parity << 1 | parity >> 7) ^ byte;
        if (taken == length)
            state = 4;
        break;
    case 4:
        if ((parity & 1) == byte >> 7)
            totals[channel] += payload[1] << 8 | payload[length];
        state = 1;
    }
}

int main() {
    long long checksum = 0;
    int seed = 1;
    for (uint8_t& byte : stream)
        byte = uint8_t(seed = (seed * 1103 + 12345) % 1000003);
    for (int r = 0; r < 3000; r++)
        for (uint8_t byte : stream)
            receive(byte);
    for (int c = 0; c <= 7; c++)
        checksum += totals[c] * (c + 1);
    std::printf("protocol%20lld\n", checksum);
}
