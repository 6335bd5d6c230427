// Unchecked twin of crc.prl.
#include <cstdint>
#include <cstdio>

constexpr int rounds = 3000;
constexpr int size = 4096;
static uint8_t message[size];
static uint32_t table[256];

static uint32_t rotate(uint32_t bits, int count) { return bits << count | bits >> (32 - count); }

static uint32_t advance(uint32_t state) {
    for (int i = 0; i < 8; i++) {
        if (state & 1)
            state = (state >> 1) ^ 0xEDB88320u;
        else
            state = state >> 1;
    }
    return state;
}

static uint32_t bitwise() {
    uint32_t state = 0xFFFFFFFFu;
    for (int i = 0; i < size; i++)
        state = advance(state ^ message[i]);
    return ~state;
}

static uint32_t tabular() {
    uint32_t state = 0xFFFFFFFFu;
    for (int i = 0; i < size; i++)
        state = (state >> 8) ^ table[(state & 0xFF) ^ message[i]];
    return ~state;
}

int main() {
    uint32_t checksum = 1;
    for (uint32_t i = 0; i < 256; i++)
        table[i] = advance(i);
    for (int i = 0; i < size; i++) {
        checksum = advance(checksum);
        message[i] = uint8_t(checksum >> 16);
    }
    for (int r = 1; r <= rounds; r++) {
        const uint32_t word = bitwise();
        message[r % size] = uint8_t(word >> 20);
        checksum = rotate(checksum, 3) ^ word;
        checksum = rotate(checksum, 5) ^ tabular();
    }
    std::printf("crc %08X\n", checksum);
}
