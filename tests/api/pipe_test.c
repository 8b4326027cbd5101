/* Pipes, from the host and from kernels. */
#include "tests/support/session.h"

enum { CAPACITY = 1000, MOST_ITEMS = 1280 };

/* Each work-item leaves the number that it moved, or 0. A group's or a sub-group's reservation has
 * one packet for each of its work-items. */
static const char source[] =
    "typedef struct { int number; char rest[20]; } Packet;\n"
    "#define ID (int)get_global_id(0)\n"
    "#define WAYS(verb, access)"
    " kernel void verb##_alone(access pipe Packet p, global int *out) {"
    "     Packet packet = {ID + 1};"
    "     out[ID] = verb##_pipe(p, &packet) ? 0 : packet.number; }"
    " RESERVED(verb, access, item, , 1, 0)"
    " RESERVED(verb, access, group, work_group_, get_local_size(0), get_local_id(0))"
    " RESERVED(verb, access, sub_group, sub_group_, get_sub_group_size(), "
    "get_sub_group_local_id())\n"
    "#define RESERVED(verb, access, name, prefix, count, index)"
    " kernel void verb##_##name(access pipe Packet p, global int *out) {"
    "     Packet packet = {ID + 1};"
    "     reserve_id_t id = prefix##reserve_##verb##_pipe(p, count);"
    "     out[ID] = 0;"
    "     if (!is_valid_reserve_id(id)) return;"
    "     out[ID] = verb##_pipe(p, id, index, &packet) ? 0 : packet.number;"
    "     prefix##commit_##verb##_pipe(p, id); }\n"
    "WAYS(read, read_only) WAYS(write, write_only)\n"
    "kernel void out_of_order(write_only pipe Packet p, global int *out) {"
    "    reserve_id_t first = reserve_write_pipe(p, 2), second = reserve_write_pipe(p, 3);"
    "    commit_write_pipe(p, second);"
    "    out[0] = get_pipe_num_packets(p);"
    "    out[1] = write_pipe(p, first, 2, &(Packet){0}) + is_valid_reserve_id(CLK_NULL_RESERVE_ID);"
    "    commit_write_pipe(p, first);"
    "    out[2] = get_pipe_num_packets(p);"
    "    out[3] = get_pipe_max_packets(p); }";

static cl_mem create_pipe(void)
{
    cl_mem pipe = clCreatePipe(session.context, 0, 24, CAPACITY, NULL, NULL);
    assert_non_null(pipe);
    return pipe;
}

static void run(const char *name, cl_mem pipe, size_t items, cl_int results[MOST_ITEMS])
{
    cl_kernel kernel = build_kernel(source, "-cl-std=CL2.0", name);
    SET_ARGUMENT(kernel, 0, pipe);
    assert_success(clSetKernelArgSVMPointer(kernel, 1, results));
    launch_1d(kernel, items, items > 1 ? 64 : 1);
    assert_success(clReleaseKernel(kernel));
}

/* More is written than fits, and more is read than is there. */
static void each_packet_that_fits_arrives_once(void **state)
{
    (void)state;
    static const struct {
        const char *writer, *reader;
        int least;
    } ways[] = {{"write_alone", "read_item", CAPACITY},
                {"write_group", "read_sub_group", CAPACITY / 64 * 64},
                {"write_sub_group", "read_alone", CAPACITY / 16 * 16},
                {"write_group", "read_group", CAPACITY / 64 * 64},
                {"write_item", "read_alone", CAPACITY}};
    cl_mem pipe = create_pipe();
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        cl_int written[MOST_ITEMS], read[MOST_ITEMS], balance[MOST_ITEMS + 1] = {0};
        run(ways[i].writer, pipe, MOST_ITEMS, written);
        run(ways[i].reader, pipe, MOST_ITEMS, read);
        int count = 0;
        for (size_t item = 0; item < MOST_ITEMS; item++) {
            assert_in_range(read[item], 0, MOST_ITEMS);
            count += written[item] != 0;
            balance[written[item]]++;
            balance[read[item]]--;
        }
        assert_in_range(count, ways[i].least, CAPACITY);
        for (size_t number = 0; number <= MOST_ITEMS; number++)
            assert_int_equal(balance[number], 0);
    }
    assert_success(clReleaseMemObject(pipe));
}

static void a_commit_waits_for_those_reserved_before(void **state)
{
    (void)state;
    cl_int results[MOST_ITEMS];
    cl_mem pipe = create_pipe();
    run("out_of_order", pipe, 1, results);
    assert_memory_equal(results, ((cl_int[]){0, -1, 5, CAPACITY}), 4 * sizeof *results);
    assert_success(clReleaseMemObject(pipe));
}

static cl_int creation_error(cl_mem_flags flags, cl_uint packet_bytes, cl_uint capacity)
{
    cl_int error = CL_SUCCESS;
    assert_null(clCreatePipe(session.context, flags, packet_bytes, capacity, NULL, &error));
    return error;
}

static void a_pipe_is_no_other_kind_of_memory(void **state)
{
    (void)state;
    assert_status(creation_error(CL_MEM_READ_ONLY, 4, 4), CL_INVALID_VALUE);
    assert_status(creation_error(0, 0, 4), CL_INVALID_PIPE_SIZE);
    assert_status(creation_error(0, 4, 0), CL_INVALID_PIPE_SIZE);
    assert_status(creation_error(0, 1 << 16, CL_UINT_MAX), CL_MEM_OBJECT_ALLOCATION_FAILURE);
    cl_mem pipe = create_pipe(), buffer = create_buffer(4, NULL);
    cl_uint value = 0;
    assert_success(clGetPipeInfo(pipe, CL_PIPE_PACKET_SIZE, sizeof value, &value, NULL));
    assert_int_equal(value, 24);
    assert_status(clGetPipeInfo(buffer, CL_PIPE_PACKET_SIZE, 4, &value, NULL),
                  CL_INVALID_MEM_OBJECT);
    assert_status(clGetImageInfo(pipe, CL_IMAGE_WIDTH, 0, NULL, NULL), CL_INVALID_MEM_OBJECT);
    assert_status(clEnqueueCopyBuffer(session.queue, pipe, buffer, 0, 0, 4, 0, NULL, NULL),
                  CL_INVALID_MEM_OBJECT);
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "read_alone");
    assert_status(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&buffer),
                  CL_INVALID_MEM_OBJECT);
    assert_status(clSetKernelArg(kernel, 1, sizeof(cl_mem), (const void *)&pipe),
                  CL_INVALID_MEM_OBJECT);
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseMemObject(buffer));
    assert_success(clReleaseMemObject(pipe));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_packet_that_fits_arrives_once),
        cmocka_unit_test(a_commit_waits_for_those_reserved_before),
        cmocka_unit_test(a_pipe_is_no_other_kind_of_memory),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
