/* Heat spreads over a plate whose rows are divided among MPI ranks. Each rank runs the stencil on
 * its own Weft, which keeps to the CPUs that the launcher gave the rank, and swaps its edge rows
 * with its neighbours after each step. All ranks share one kernel cache.
 *
 *     scripts/run mpirun -n 2 --bind-to core build/examples/mpi_stencil
 */
#include "examples/example.h"

#include <inttypes.h>
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

static const char source[] =
    "kernel void diffuse(global const float *old, global float *new, int width) {\n"
    "    int i = get_global_id(1) * width + get_global_id(0);\n"
    "    new[i] = (old[i - 1] + old[i + 1] + old[i - width] + old[i + width]) * 0.25f;\n"
    "}\n";

enum { WIDTH = 1024, HEIGHT = 1024, STEPS = 200 };

/* A rank's rows, between two halo rows that mirror its neighbours' edges. */
struct strip {
    int rank, rank_count;
    size_t first_row, rows;
    cl_command_queue queue;
    cl_mem plates[2];
};

static size_t strip_bytes(const struct strip *strip)
{
    return (strip->rows + 2) * WIDTH * sizeof(float);
}

/* Maps are free on a CPU: MPI reads and writes the buffer itself. */
static float *map(const struct strip *strip, cl_mem plate)
{
    cl_int error;
    float *cells = clEnqueueMapBuffer(strip->queue, plate, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                      strip_bytes(strip), 0, NULL, NULL, &error);
    CHECK(error);
    return cells;
}

static void unmap(const struct strip *strip, cl_mem plate, float *cells)
{
    CHECK(clEnqueueUnmapMemObject(strip->queue, plate, cells, 0, NULL, NULL));
}

static cl_mem create_plate(const struct strip *strip, cl_context context)
{
    cl_int error;
    cl_mem plate = clCreateBuffer(context, 0, strip_bytes(strip), NULL, &error);
    CHECK(error);
    float *cells = map(strip, plate);
    for (size_t i = 0; i < (strip->rows + 2) * WIDTH; i++)
        cells[i] = (float)((strip->first_row * WIDTH + i) * 7919 % 1009);
    unmap(strip, plate, cells);
    return plate;
}

static void swap_halos(const struct strip *strip, cl_mem plate)
{
    int above = strip->rank > 0 ? strip->rank - 1 : MPI_PROC_NULL;
    int below = strip->rank + 1 < strip->rank_count ? strip->rank + 1 : MPI_PROC_NULL;
    float *top = map(strip, plate), *bottom = top + (strip->rows + 1) * WIDTH;
    MPI_Sendrecv(top + WIDTH, WIDTH, MPI_FLOAT, above, 0, bottom, WIDTH, MPI_FLOAT, below, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(bottom - WIDTH, WIDTH, MPI_FLOAT, below, 0, top, WIDTH, MPI_FLOAT, above, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    unmap(strip, plate, top);
}

static void take_step(const struct strip *strip, cl_kernel kernel, cl_mem old, cl_mem new)
{
    const size_t offset[] = {1, 1}, size[] = {WIDTH - 2, strip->rows};
    const cl_int width = WIDTH;
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&old));
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), (const void *)&new));
    CHECK(clSetKernelArg(kernel, 2, sizeof width, &width));
    CHECK(clEnqueueNDRangeKernel(strip->queue, kernel, 2, offset, size, NULL, 0, NULL, NULL));
    swap_halos(strip, new);
}

/* Of the whole plate's bits, so that it is the same for any number of ranks. */
static uint64_t checksum(const struct strip *strip, cl_mem plate)
{
    float *cells = map(strip, plate);
    uint64_t own = 0, total = 0;
    for (size_t i = WIDTH; i < (strip->rows + 1) * WIDTH; i++) {
        uint32_t bits;
        memcpy(&bits, &cells[i], sizeof bits);
        own += bits * (strip->first_row * WIDTH + i);
    }
    unmap(strip, plate, cells);
    MPI_Reduce(&own, &total, 1, MPI_UINT64_T, MPI_SUM, 0, MPI_COMM_WORLD);
    return total;
}

static void report_place(const struct strip *strip, cl_device_id device)
{
    cl_uint units;
    cpu_set_t mask = {0};
    CHECK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    sched_getaffinity(0, sizeof mask, &mask);
    printf("rank %d: %zu rows, %u compute units on %d CPUs\n", strip->rank, strip->rows, units,
           CPU_COUNT(&mask));
}

int main(int argument_count, char **arguments)
{
    struct strip strip;
    int threading;
    MPI_Init_thread(&argument_count, &arguments, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &strip.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &strip.rank_count);
    strip.first_row = (size_t)HEIGHT * strip.rank / strip.rank_count;
    strip.rows = (size_t)HEIGHT * (strip.rank + 1) / strip.rank_count - strip.first_row;

    cl_int error;
    cl_device_id device = example_device();
    cl_context context = example_context(1, &device);
    cl_kernel kernel = example_kernel(context, source, "diffuse");
    strip.queue = clCreateCommandQueueWithProperties(context, device, NULL, &error);
    CHECK(error);
    for (int i = 0; i < 2; i++)
        strip.plates[i] = create_plate(&strip, context);
    report_place(&strip, device);

    double start = MPI_Wtime();
    for (int step = 0; step < STEPS; step++)
        take_step(&strip, kernel, strip.plates[step % 2], strip.plates[(step + 1) % 2]);
    double seconds = MPI_Wtime() - start;
    uint64_t sum = checksum(&strip, strip.plates[STEPS % 2]);
    if (strip.rank == 0)
        printf("%d steps in %.3f s\nchecksum %016" PRIx64 "\n", STEPS, seconds, sum);
    MPI_Finalize();
    return 0;
}
