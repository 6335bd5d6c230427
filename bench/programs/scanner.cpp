// Unchecked twin of scanner.prl.
#include <cstdio>
#include <cstring>

static char text[4000];

static int scan(const char* source, int length) {
    int state = 0, value = 0, score = 0;
    for (int i = 0; i < length; i++) {
        switch (source[i]) {
        case 'a' ... 'z':
        case 'A' ... 'Z':
            if (state != 1)
                score++;
            state = 1;
            break;
        case '0' ... '9':
            if (state != 2)
                value = 0;
            value = (value * 10 + source[i] - '0') % 1000;
            state = 2;
            break;
        default:
            if (state == 2)
                score += value;
            state = 0;
        }
    }
    return score;
}

int main() {
    long long checksum = 0;
    int seed = 1;
    std::memset(text, ' ', sizeof text);
    for (int r = 1; r <= 25000; r++) {
        seed = (seed * 1103 + 12345) % 1000003;
        text[r % 4000] = "etaoin shrdlu 0179,.+ Z"[seed % 23];
        checksum += scan(text, sizeof text);
    }
    std::printf("scanner%20lld\n", checksum);
}
