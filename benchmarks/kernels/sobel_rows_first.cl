// Sobel edges on bytes, with the row in dimension 0 as in a textbook's nested loops.
//: global 1080 1920
//: out uchar 1080*1920
//: in uchar 1080*1920 0 80
//: value int 1080
//: value int 1920
__kernel void run(__global unsigned char *edges, __global const unsigned char *image, int rows, int cols)
{
    int row = get_global_id(0);
    int col = get_global_id(1);

    const int Gx[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
    const int Gy[3][3] = {{-1, -2, -1}, {0, 0, 0}, {1, 2, 1}};

    if (row > 0 && row < rows - 1 && col > 0 && col < cols - 1) {
        int sumX = 0, sumY = 0;
        for (int i = -1; i <= 1; i++) {
            for (int j = -1; j <= 1; j++) {
                int pixel = image[(row + i) * cols + (col + j)];
                sumX += pixel * Gx[i + 1][j + 1];
                sumY += pixel * Gy[i + 1][j + 1];
            }
        }
        int magnitude = abs(sumX) + abs(sumY);
        edges[row * cols + col] = magnitude > 255 ? 255 : magnitude;
    } else {
        edges[row * cols + col] = 0;
    }
}
