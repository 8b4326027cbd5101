/* Times one kernel on the first CPU device that the loader offers.
 *
 *     time_launch                                               names the platform and the device
 *     time_launch SECONDS OPTIONS GLOBAL LOCAL FILE ARGUMENT... prints the times, as JSON
 *
 * GLOBAL and LOCAL are sizes between spaces, and LOCAL may be empty. An ARGUMENT is `in`, `out`,
 * `value`, `scratch=BYTES` or `image=WIDTH`. FILE is kernel.cl or kernel.spv. The working folder
 * holds that, and the bytes of argument N as N.in; what an `out` holds in the end goes to N.out. */
#include "examples/example.h"

#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 64, FEWEST_LAUNCHES = 4, MOST_LAUNCHES = 500 };

struct bytes {
    void *data;
    size_t size;
};

struct range {
    cl_uint dimensions;
    size_t sizes[3];
};

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;

/* By argument; `buffer` is null unless the argument is an `out`. */
static struct output {
    cl_mem buffer;
    struct bytes initial;
} outputs[MOST_ARGUMENTS];

static struct bytes map_file(const char *path)
{
    int file = open(path, O_RDONLY);
    if (file < 0)
        err(1, "%s", path);
    size_t size = lseek(file, 0, SEEK_END);
    void *data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
    if (data == MAP_FAILED)
        err(1, "%s", path);
    close(file);
    return (struct bytes){data, size};
}

static struct range parse_range(char *text)
{
    struct range range = {0};
    while (*text && range.dimensions < 3)
        range.sizes[range.dimensions++] = strtoull(text, &text, 10);
    return range;
}

static void print_names(cl_platform_id platform)
{
    char text[1024];
    CHECK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof text, text, NULL));
    puts(text);
    CHECK(clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof text, text, NULL));
    puts(text);
    CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof text, text, NULL));
    puts(text);
}

static void build_kernel(struct bytes source, bool is_spirv, const char *options)
{
    cl_int status;
    const char *text = source.data;
    cl_program program = is_spirv
                             ? clCreateProgramWithIL(context, text, source.size, &status)
                             : clCreateProgramWithSource(context, 1, &text, &source.size, &status);
    CHECK(status);
    status = clBuildProgram(program, 1, &device, options, NULL, NULL);
    if (status != CL_SUCCESS) {
        static char log[1 << 20];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        errx(1, "the build failed with error %d: %s", status, log);
    }
    kernel = clCreateKernel(program, "run", &status);
    example_check(status, "finding the kernel `run`");
}

/* An image if `width` is not 0, and otherwise a buffer. */
static cl_mem create_memory(struct bytes contents, size_t width)
{
    cl_int status;
    cl_mem memory;
    if (width) {
        cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                     .image_width = width,
                                     .image_height = contents.size / sizeof(cl_uchar4) / width};
        memory =
            clCreateImage(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_UNORM_INT8},
                          &description, contents.data, &status);
    } else {
        memory =
            clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, contents.size, contents.data, &status);
    }
    example_check(status, "creating an argument");
    return memory;
}

static void set_argument(cl_uint index, char *word)
{
    const char *kind = strsep(&word, "=");
    size_t number = word ? strtoull(word, NULL, 10) : 0;
    if (strcmp(kind, "scratch") == 0) {
        CHECK(clSetKernelArg(kernel, index, number, NULL));
        return;
    }
    char path[32];
    snprintf(path, sizeof path, "%u.in", index);
    struct bytes contents = map_file(path);
    if (strcmp(kind, "value") == 0) {
        CHECK(clSetKernelArg(kernel, index, contents.size, contents.data));
        return;
    }
    cl_mem memory = create_memory(contents, number);
    CHECK(clSetKernelArg(kernel, index, sizeof memory, &memory));
    if (strcmp(kind, "out") == 0)
        outputs[index] = (struct output){memory, contents};
}

static void restore_outputs(void)
{
    for (unsigned i = 0; i < MOST_ARGUMENTS; i++)
        if (outputs[i].buffer)
            CHECK(clEnqueueWriteBuffer(queue, outputs[i].buffer, CL_TRUE, 0,
                                       outputs[i].initial.size, outputs[i].initial.data, 0, NULL,
                                       NULL));
}

static void save_output(unsigned index)
{
    struct bytes result = outputs[index].initial; /* a private mapping, no longer needed */
    CHECK(clEnqueueReadBuffer(queue, outputs[index].buffer, CL_TRUE, 0, result.size, result.data, 0,
                              NULL, NULL));
    char path[32];
    snprintf(path, sizeof path, "%u.out", index);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(result.data, result.size, 1, file) != 1 || fclose(file) != 0)
        err(1, "%s", path);
}

static void print_launch_times(struct range global, struct range local, double seconds)
{
    double deadline = 0;
    for (int i = 0; i < FEWEST_LAUNCHES || (i < MOST_LAUNCHES && example_seconds() < deadline);
         i++) {
        restore_outputs();
        double start = example_seconds();
        CHECK(clEnqueueNDRangeKernel(queue, kernel, global.dimensions, NULL, global.sizes,
                                     local.dimensions ? local.sizes : NULL, 0, NULL, NULL));
        CHECK(clFinish(queue));
        printf("%s%.9f", i ? ", " : "", example_seconds() - start);
        if (i == 0) /* which may have compiled the kernel */
            deadline = example_seconds() + seconds;
    }
}

int main(int count, char **words)
{
    cl_platform_id platform;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS)
        errx(1, "the loader cannot open this driver");
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL) != CL_SUCCESS)
        errx(1, "this driver has no CPU device");
    if (count == 1) {
        print_names(platform);
        return 0;
    }
    if (count < 6 || count - 6 > MOST_ARGUMENTS)
        errx(2, "expected SECONDS OPTIONS GLOBAL LOCAL FILE and at most %d arguments",
             MOST_ARGUMENTS);

    cl_int status;
    context = example_context(1, &device);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    CHECK(status);

    bool is_spirv = strcmp(words[5], "kernel.spv") == 0;
    struct bytes source = map_file(words[5]);
    double start = example_seconds();
    build_kernel(source, is_spirv, words[2]);
    double build_seconds = example_seconds() - start;
    for (int i = 6; i < count; i++)
        set_argument(i - 6, words[i]);

    printf("{\"build\": %.9f, \"launches\": [", build_seconds);
    print_launch_times(parse_range(words[3]), parse_range(words[4]), strtod(words[1], NULL));
    puts("]}");
    for (unsigned i = 0; i < MOST_ARGUMENTS; i++)
        if (outputs[i].buffer)
            save_output(i);
    return 0;
}
