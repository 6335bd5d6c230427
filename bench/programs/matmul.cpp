// Unchecked twin of matmul.prl.
#include <cstdio>

constexpr int rounds = 170;
constexpr int size = 101;
static double left[size * size], right[size * size], product[size * size];

// Like a PEARL array parameter, a matrix carries its bounds with it.
struct Matrix {
    double* data;
    int rows, columns;
    double& operator()(int i, int j) const { return data[long(i - 1) * columns + (j - 1)]; }
};

static void fill(Matrix m, int seed) {
    for (int i = 1; i <= m.rows; i++)
        for (int j = 1; j <= m.columns; j++)
            m(i, j) = ((i * seed + j * 7) % 19 - 6) * 0.25;
}

static void multiply(Matrix a, Matrix b, Matrix c) {
    for (int i = 1; i <= a.rows; i++) {
        for (int j = 1; j <= b.columns; j++) {
            double sum = 0.0;
            for (int k = 1; k <= a.columns; k++)
                sum += a(i, k) * b(k, j);
            c(i, j) = sum;
        }
    }
}

static double total(Matrix m) {
    double sum = 0.0;
    for (int i = 1; i <= m.rows; i++)
        for (int j = 1; j <= m.columns; j++)
            sum += m(i, j);
    return sum;
}

int main() {
    const Matrix a{left, size, size}, b{right, size, size}, c{product, size, size};
    double checksum = 0.0;
    for (int r = 1; r <= rounds; r++) {
        fill(a, r);
        fill(b, r + 3);
        multiply(a, b, c);
        checksum += total(c);
    }
    std::printf("matmul%20lld\n", static_cast<long long>(checksum * 16.0));
}
