/* Computes the Mandelbrot set, draws it in the terminal, and prints the device and its speed. */
#include "examples/example.h"

#include <math.h>
#include <stdio.h>

enum { COLUMNS = 80, ROWS = 32, CELL_WIDTH = 24, CELL_HEIGHT = 48, MOST_STEPS = 256, FRAMES = 5 };
enum { WIDTH = COLUMNS * CELL_WIDTH, HEIGHT = ROWS * CELL_HEIGHT };

static const char source[] =
    "kernel void mandelbrot(global int *steps, int most_steps)\n"
    "{\n"
    "    int column = get_global_id(0), row = get_global_id(1), width = get_global_size(0);\n"
    "    float real = -2.2f + 3.0f * column / width, imaginary = -1.2f + 3.0f * row / width;\n"
    "    float x = 0, y = 0;\n"
    "    int step = 0;\n"
    "    for (; step < most_steps && x * x + y * y <= 4; step++) {\n"
    "        float next_x = x * x - y * y + real;\n"
    "        y = 2 * x * y + imaginary;\n"
    "        x = next_x;\n"
    "    }\n"
    "    steps[row * width + column] = step;\n"
    "}\n";

/* Each character shades the mean of a cell of pixels. Returns the steps of all pixels. */
static double draw(const cl_int *steps)
{
    static const char shades[] = "   .:-=+*#%@";
    double total = 0;
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            double sum = 0;
            for (int y = row * CELL_HEIGHT; y < (row + 1) * CELL_HEIGHT; y++)
                for (int x = column * CELL_WIDTH; x < (column + 1) * CELL_WIDTH; x++)
                    sum += steps[y * WIDTH + x];
            double depth = log(sum / (CELL_WIDTH * CELL_HEIGHT)) / log(MOST_STEPS);
            putchar(shades[lround(depth * (sizeof shades - 2))]);
            total += sum;
        }
        putchar('\n');
    }
    return total;
}

/* The first frame also compiles the kernel, so the fastest counts. */
static double fastest_frame(cl_command_queue queue, cl_kernel kernel)
{
    const size_t size[] = {WIDTH, HEIGHT};
    double fastest = INFINITY;
    for (int frame = 0; frame < FRAMES; frame++) {
        double start = example_seconds();
        CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, size, NULL, 0, NULL, NULL));
        CHECK(clFinish(queue));
        fastest = fmin(fastest, example_seconds() - start);
    }
    return fastest;
}

static void describe(cl_device_id device)
{
    char name[256], version[256];
    cl_uint threads;
    CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    CHECK(clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, NULL));
    CHECK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof threads, &threads, NULL));
    printf("Device: %s, %u threads (%s)\n", name, threads, version);
}

int main(void)
{
    static cl_int steps[WIDTH * HEIGHT];
    cl_int error, most_steps = MOST_STEPS;
    cl_device_id device = example_device();
    cl_context context = example_context(1, &device);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &error);
    example_check(error, "clCreateCommandQueueWithProperties");
    cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof steps, NULL, &error);
    example_check(error, "clCreateBuffer");
    cl_kernel kernel = example_kernel(context, source, "mandelbrot");
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    CHECK(clSetKernelArg(kernel, 1, sizeof most_steps, &most_steps));

    double seconds = fastest_frame(queue, kernel);
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof steps, steps, 0, NULL, NULL));
    double total = draw(steps);
    describe(device);
    printf("Speed:  %d x %d pixels in %.1f ms, %.1f billion iterations a second\n", WIDTH, HEIGHT,
           seconds * 1e3, total / seconds * 1e-9);

    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseMemObject(buffer));
    CHECK(clReleaseCommandQueue(queue));
    CHECK(clReleaseContext(context));
    return 0;
}
