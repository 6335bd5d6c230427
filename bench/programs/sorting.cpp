// Unchecked twin of sorting.prl.
#include <cstdio>
#include <utility>

constexpr int size = 50000;
static int keys[size + 1];

static void insertion(int* a, int low, int high) {
    for (int i = low + 1; i <= high; i++) {
        const int key = a[i];
        int j = i;
        for (; j > low && a[j - 1] > key; j--)
            a[j] = a[j - 1];
        a[j] = key;
    }
}

static void quicksort(int* a, int low, int high) {
    if (high - low < 24)
        return insertion(a, low, high);
    const int pivot = a[(low + high) / 2];
    int i = low, j = high;
    while (i <= j) {
        while (a[i] < pivot)
            i++;
        while (a[j] > pivot)
            j--;
        if (i <= j)
            std::swap(a[i++], a[j--]);
    }
    quicksort(a, low, j);
    quicksort(a, i, high);
}

int main() {
    long long checksum = 0;
    int seed = 1;
    for (int r = 1; r <= 50; r++) {
        for (int i = 1; i <= size; i++)
            keys[i] = seed = (seed * 1103 + 12345) % 1000003;
        quicksort(keys, 1, size);
        checksum += keys[r * 100];
    }
    std::printf("sorting%20lld\n", checksum);
}
