// Unchecked twin of get.prl.
#include <cmath>
#include <cstdio>

constexpr int rows = 40000;

int main() {
    long long checksum = 0;
    std::FILE* table = std::fopen("get.txt", "w");
    for (int i = 1; i <= rows; i++)
        std::fprintf(table, "sensor%9d%12.3f\n", i * 7 - 5000, i * 0.125);
    std::fclose(table);
    for (int r = 0; r < 15; r++) {
        table = std::fopen("get.txt", "r");
        char name[6];
        int count;
        double reading;
        while (std::fscanf(table, "%6c%d%lf\n", name, &count, &reading) == 3)
            checksum += count + std::llround(reading * 8) + name[5];
        std::fclose(table);
    }
    std::printf("get%20lld\n", checksum);
}
