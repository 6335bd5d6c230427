// Unchecked twin of records.prl.
#include <cstdio>

constexpr int rounds = 1600;
constexpr int size = 500;

struct Order {
    int due, amount, visits;
    Order* next;
};
static Order pool[size], anchor;

static void insert(Order* item) {
    Order* before = &anchor;
    Order* behind = anchor.next;
    while (behind) {
        if (behind->due > item->due)
            break;
        behind->visits++;
        before = behind;
        behind = behind->next;
    }
    item->next = behind;
    before->next = item;
}

int main() {
    long long checksum = 0;
    int seed = 1;
    for (int r = 1; r <= rounds; r++) {
        anchor.next = nullptr;
        for (int i = 1; i <= size; i++) {
            seed = (seed * 1103 + 12345) % 1000003;
            Order* cursor = &pool[i - 1];
            cursor->due = seed;
            cursor->amount = i;
            cursor->visits = 0;
            insert(cursor);
        }
        int rank = 0;
        for (Order* cursor = anchor.next; cursor; cursor = cursor->next) {
            rank++;
            checksum = checksum + rank * cursor->amount + cursor->visits;
        }
    }
    std::printf("records%20lld\n", checksum);
}
