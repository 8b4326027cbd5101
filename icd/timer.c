/* Entry points that tell the time: of a command, of the host and of the device. */
#include "base/os/clock.h"
#include "driver/queue/event.h"
#include "icd/error.h"
#include "icd/info.h"

cl_int clGetEventProfilingInfo(cl_event event, INFO_PARAMETERS)
{
    /* The status of each query from CL_PROFILING_COMMAND_QUEUED on. */
    static const cl_int statuses[] = {CL_QUEUED, CL_SUBMITTED, CL_RUNNING, CL_COMPLETE,
                                      CL_COMPLETE};
    TRY(check_event(event));
    struct info info = INFO_FOR(event->context);
    REQUIRE(event->is_timed, event->context, CL_PROFILING_INFO_NOT_AVAILABLE, "%s",
            event->queue ? "the event's queue lacks CL_QUEUE_PROFILING_ENABLE"
                         : "a user event is not timed");
    if (name < CL_PROFILING_COMMAND_QUEUED || name > CL_PROFILING_COMMAND_COMPLETE)
        return info_unknown(info);
    cl_int status = event_status(event);
    REQUIRE(status == CL_COMPLETE, event->context, CL_PROFILING_INFO_NOT_AVAILABLE,
            "the event's status is %d, not CL_COMPLETE", status);
    if (event->sequel_time) /* without its child kernels */
        QUERY(CL_PROFILING_COMMAND_END, cl_ulong, event->sequel_time);
    return INFO_VALUE(info, cl_ulong, event->times[statuses[name - CL_PROFILING_COMMAND_QUEUED]]);
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong *host_time)
{
    TRY(check_device(device));
    REQUIRE(host_time, NULL, CL_INVALID_VALUE, "the place for the host's time is NULL");
    *host_time = clock_nanoseconds();
    return CL_SUCCESS;
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_time, cl_ulong *host_time)
{
    TRY(check_device(device));
    REQUIRE(device_time, NULL, CL_INVALID_VALUE, "the place for the device's time is NULL");
    TRY(clGetHostTimer(device, host_time));
    *device_time = *host_time;
    return CL_SUCCESS;
}
