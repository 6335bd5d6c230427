// Unchecked twin of bolts.prl.
#include <cstdio>
#include <pthread.h>

constexpr int rounds = 8000000;
static pthread_rwlock_t door = PTHREAD_RWLOCK_INITIALIZER;
static int level;
static long long checksum;

int main() {
    for (int r = 1; r <= rounds; r++) {
        pthread_rwlock_rdlock(&door);
        checksum += level;
        pthread_rwlock_unlock(&door);
        if (r % 4 == 0) {
            pthread_rwlock_wrlock(&door);
            level = r % 100;
            pthread_rwlock_unlock(&door);
        }
    }
    std::printf("bolts%20lld\n", checksum);
}
