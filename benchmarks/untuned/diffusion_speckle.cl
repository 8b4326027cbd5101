// Speckle-reducing diffusion: the coefficient of each pixel, with neighbours clamped by tests.
//: global 1024 1024
//: local 16 16
//: out float 1024*1024
//: in float 1024*1024 1 2
//: value int 1024
//: value float 0.05
//: tolerance 1e-4
kernel void run(global float *coefficient, global float *image, int size, float speckle)
{
    int column = get_group_id(0) * 16 + get_local_id(0), row = get_group_id(1) * 16 + get_local_id(1);
    int north = row == 0 ? 0 : row - 1, south = row == size - 1 ? row : row + 1;
    int west = column == 0 ? 0 : column - 1, east = column == size - 1 ? column : column + 1;
    float centre = image[row * size + column];
    float n = image[north * size + column] - centre, s = image[south * size + column] - centre;
    float w = image[row * size + west] - centre, e = image[row * size + east] - centre;
    float gradient = (n * n + s * s + w * w + e * e) / (centre * centre), laplacian = (n + s + w + e) / centre;
    float spread = (0.5f * gradient - laplacian * laplacian / 16) / ((1 + laplacian / 4) * (1 + laplacian / 4));
    float c = 1 / (1 + (spread - speckle) / (speckle * (1 + speckle)));
    coefficient[row * size + column] = c < 0 ? 0 : c > 1 ? 1 : c;
}
