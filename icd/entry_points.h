/* The lists of entry points, as X(result, name, parameter types...). Each is defined under its
 * OpenCL name, so the OpenCL headers declare it and check its signature. exports.map keeps those
 * names inside the library. */
#pragma once

#define WAITS cl_uint, const cl_event *, cl_event *
#define ANSWER size_t, void *, size_t *
#define RECORD_TARGET cl_command_buffer_khr, cl_command_queue, const cl_command_properties_khr *
#define RECORD_ORDER                                                                               \
    cl_uint, const cl_sync_point_khr *, cl_sync_point_khr *, cl_mutable_command_khr *

/* The slots of the dispatch table that are filled by the function of the same name. */
#define CORE_ENTRY_POINTS(X)                                                                       \
    X(cl_int, clGetPlatformIDs, cl_uint, cl_platform_id *, cl_uint *)                              \
    X(cl_int, clGetPlatformInfo, cl_platform_id, cl_platform_info, ANSWER)                         \
    X(cl_int, clGetDeviceIDs, cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *)  \
    X(cl_int, clGetDeviceInfo, cl_device_id, cl_device_info, ANSWER)                               \
    X(cl_context, clCreateContext, const cl_context_properties *, cl_uint, const cl_device_id *,   \
      context_callback *, void *, cl_int *)                                                        \
    X(cl_context, clCreateContextFromType, const cl_context_properties *, cl_device_type,          \
      context_callback *, void *, cl_int *)                                                        \
    X(cl_int, clRetainContext, cl_context)                                                         \
    X(cl_int, clReleaseContext, cl_context)                                                        \
    X(cl_int, clGetContextInfo, cl_context, cl_context_info, ANSWER)                               \
    X(cl_command_queue, clCreateCommandQueue, cl_context, cl_device_id,                            \
      cl_command_queue_properties, cl_int *)                                                       \
    X(cl_int, clRetainCommandQueue, cl_command_queue)                                              \
    X(cl_int, clReleaseCommandQueue, cl_command_queue)                                             \
    X(cl_int, clGetCommandQueueInfo, cl_command_queue, cl_command_queue_info, ANSWER)              \
    X(cl_int, clSetCommandQueueProperty, cl_command_queue, cl_command_queue_properties, cl_bool,   \
      cl_command_queue_properties *)                                                               \
    X(cl_mem, clCreateBuffer, cl_context, cl_mem_flags, size_t, void *, cl_int *)                  \
    X(cl_mem, clCreateImage2D, cl_context, cl_mem_flags, const cl_image_format *, size_t, size_t,  \
      size_t, void *, cl_int *)                                                                    \
    X(cl_mem, clCreateImage3D, cl_context, cl_mem_flags, const cl_image_format *, size_t, size_t,  \
      size_t, size_t, size_t, void *, cl_int *)                                                    \
    X(cl_int, clRetainMemObject, cl_mem)                                                           \
    X(cl_int, clReleaseMemObject, cl_mem)                                                          \
    X(cl_int, clGetSupportedImageFormats, cl_context, cl_mem_flags, cl_mem_object_type, cl_uint,   \
      cl_image_format *, cl_uint *)                                                                \
    X(cl_int, clGetMemObjectInfo, cl_mem, cl_mem_info, ANSWER)                                     \
    X(cl_int, clGetImageInfo, cl_mem, cl_image_info, ANSWER)                                       \
    X(cl_sampler, clCreateSampler, cl_context, cl_bool, cl_addressing_mode, cl_filter_mode,        \
      cl_int *)                                                                                    \
    X(cl_int, clRetainSampler, cl_sampler)                                                         \
    X(cl_int, clReleaseSampler, cl_sampler)                                                        \
    X(cl_int, clGetSamplerInfo, cl_sampler, cl_sampler_info, ANSWER)                               \
    X(cl_program, clCreateProgramWithSource, cl_context, cl_uint, const char **, SIZES, cl_int *)  \
    X(cl_program, clCreateProgramWithBinary, cl_context, cl_uint, const cl_device_id *, SIZES,     \
      const unsigned char **, cl_int *, cl_int *)                                                  \
    X(cl_int, clRetainProgram, cl_program)                                                         \
    X(cl_int, clReleaseProgram, cl_program)                                                        \
    X(cl_int, clBuildProgram, cl_program, cl_uint, const cl_device_id *, const char *,             \
      void (*)(cl_program, void *), void *)                                                        \
    X(cl_int, clGetProgramInfo, cl_program, cl_program_info, ANSWER)                               \
    X(cl_int, clGetProgramBuildInfo, cl_program, cl_device_id, cl_program_build_info, ANSWER)      \
    X(cl_kernel, clCreateKernel, cl_program, const char *, cl_int *)                               \
    X(cl_int, clCreateKernelsInProgram, cl_program, cl_uint, cl_kernel *, cl_uint *)               \
    X(cl_int, clRetainKernel, cl_kernel)                                                           \
    X(cl_int, clReleaseKernel, cl_kernel)                                                          \
    X(cl_int, clSetKernelArg, cl_kernel, cl_uint, size_t, const void *)                            \
    X(cl_int, clGetKernelInfo, cl_kernel, cl_kernel_info, ANSWER)                                  \
    X(cl_int, clGetKernelWorkGroupInfo, cl_kernel, cl_device_id, cl_kernel_work_group_info,        \
      ANSWER)                                                                                      \
    X(cl_int, clWaitForEvents, cl_uint, const cl_event *)                                          \
    X(cl_int, clGetEventInfo, cl_event, cl_event_info, ANSWER)                                     \
    X(cl_int, clRetainEvent, cl_event)                                                             \
    X(cl_int, clReleaseEvent, cl_event)                                                            \
    X(cl_int, clGetEventProfilingInfo, cl_event, cl_profiling_info, ANSWER)                        \
    X(cl_int, clFlush, cl_command_queue)                                                           \
    X(cl_int, clFinish, cl_command_queue)                                                          \
    X(cl_int, clEnqueueReadBuffer, cl_command_queue, cl_mem, cl_bool, size_t, size_t, void *,      \
      WAITS)                                                                                       \
    X(cl_int, clEnqueueWriteBuffer, cl_command_queue, cl_mem, cl_bool, size_t, size_t,             \
      const void *, WAITS)                                                                         \
    X(cl_int, clEnqueueCopyBuffer, cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t,       \
      WAITS)                                                                                       \
    X(cl_int, clEnqueueReadImage, cl_command_queue, cl_mem, cl_bool, SIZES, SIZES, size_t, size_t, \
      void *, WAITS)                                                                               \
    X(cl_int, clEnqueueWriteImage, cl_command_queue, cl_mem, cl_bool, SIZES, SIZES, size_t,        \
      size_t, const void *, WAITS)                                                                 \
    X(cl_int, clEnqueueCopyImage, cl_command_queue, cl_mem, cl_mem, SIZES, SIZES, SIZES, WAITS)    \
    X(cl_int, clEnqueueCopyImageToBuffer, cl_command_queue, cl_mem, cl_mem, SIZES, SIZES, size_t,  \
      WAITS)                                                                                       \
    X(cl_int, clEnqueueCopyBufferToImage, cl_command_queue, cl_mem, cl_mem, size_t, SIZES, SIZES,  \
      WAITS)                                                                                       \
    X(void *, clEnqueueMapBuffer, cl_command_queue, cl_mem, cl_bool, cl_map_flags, size_t, size_t, \
      WAITS, cl_int *)                                                                             \
    X(void *, clEnqueueMapImage, cl_command_queue, cl_mem, cl_bool, cl_map_flags, SIZES, SIZES,    \
      size_t *, size_t *, WAITS, cl_int *)                                                         \
    X(cl_int, clEnqueueUnmapMemObject, cl_command_queue, cl_mem, void *, WAITS)                    \
    X(cl_int, clEnqueueNDRangeKernel, cl_command_queue, cl_kernel, cl_uint, SIZES, SIZES, SIZES,   \
      WAITS)                                                                                       \
    X(cl_int, clEnqueueTask, cl_command_queue, cl_kernel, WAITS)                                   \
    X(cl_int, clEnqueueNativeKernel, cl_command_queue, void (*)(void *), void *, size_t, cl_uint,  \
      const cl_mem *, const void **, WAITS)                                                        \
    X(cl_int, clEnqueueMarker, cl_command_queue, cl_event *)                                       \
    X(cl_int, clEnqueueWaitForEvents, cl_command_queue, cl_uint, const cl_event *)                 \
    X(cl_int, clEnqueueBarrier, cl_command_queue)                                                  \
    X(void *, clGetExtensionFunctionAddress, const char *)                                         \
    X(cl_int, clSetEventCallback, cl_event, cl_int, event_callback *, void *)                      \
    X(cl_mem, clCreateSubBuffer, cl_mem, cl_mem_flags, cl_buffer_create_type, const void *,        \
      cl_int *)                                                                                    \
    X(cl_int, clSetMemObjectDestructorCallback, cl_mem, void (*)(cl_mem, void *), void *)          \
    X(cl_event, clCreateUserEvent, cl_context, cl_int *)                                           \
    X(cl_int, clSetUserEventStatus, cl_event, cl_int)                                              \
    X(cl_int, clEnqueueReadBufferRect, cl_command_queue, cl_mem, cl_bool, SIZES, SIZES, SIZES,     \
      size_t, size_t, size_t, size_t, void *, WAITS)                                               \
    X(cl_int, clEnqueueWriteBufferRect, cl_command_queue, cl_mem, cl_bool, SIZES, SIZES, SIZES,    \
      size_t, size_t, size_t, size_t, const void *, WAITS)                                         \
    X(cl_int, clEnqueueCopyBufferRect, cl_command_queue, cl_mem, cl_mem, SIZES, SIZES, SIZES,      \
      size_t, size_t, size_t, size_t, WAITS)                                                       \
    X(cl_int, clCreateSubDevices, cl_device_id, const cl_device_partition_property *, cl_uint,     \
      cl_device_id *, cl_uint *)                                                                   \
    X(cl_int, clRetainDevice, cl_device_id)                                                        \
    X(cl_int, clReleaseDevice, cl_device_id)                                                       \
    X(cl_mem, clCreateImage, cl_context, cl_mem_flags, const cl_image_format *,                    \
      const cl_image_desc *, void *, cl_int *)                                                     \
    X(cl_program, clCreateProgramWithBuiltInKernels, cl_context, cl_uint, const cl_device_id *,    \
      const char *, cl_int *)                                                                      \
    X(cl_int, clCompileProgram, cl_program, cl_uint, const cl_device_id *, const char *, cl_uint,  \
      const cl_program *, const char **, void (*)(cl_program, void *), void *)                     \
    X(cl_program, clLinkProgram, cl_context, cl_uint, const cl_device_id *, const char *, cl_uint, \
      const cl_program *, void (*)(cl_program, void *), void *, cl_int *)                          \
    X(cl_int, clUnloadPlatformCompiler, cl_platform_id)                                            \
    X(cl_int, clGetKernelArgInfo, cl_kernel, cl_uint, cl_kernel_arg_info, ANSWER)                  \
    X(cl_int, clEnqueueFillBuffer, cl_command_queue, cl_mem, const void *, size_t, size_t, size_t, \
      WAITS)                                                                                       \
    X(cl_int, clEnqueueFillImage, cl_command_queue, cl_mem, const void *, SIZES, SIZES, WAITS)     \
    X(cl_int, clEnqueueMigrateMemObjects, cl_command_queue, cl_uint, const cl_mem *,               \
      cl_mem_migration_flags, WAITS)                                                               \
    X(cl_int, clEnqueueMarkerWithWaitList, cl_command_queue, WAITS)                                \
    X(cl_int, clEnqueueBarrierWithWaitList, cl_command_queue, WAITS)                               \
    X(void *, clGetExtensionFunctionAddressForPlatform, cl_platform_id, const char *)              \
    X(cl_command_queue, clCreateCommandQueueWithProperties, cl_context, cl_device_id,              \
      const cl_queue_properties *, cl_int *)                                                       \
    X(cl_mem, clCreatePipe, cl_context, cl_mem_flags, cl_uint, cl_uint,                            \
      const cl_pipe_properties *, cl_int *)                                                        \
    X(cl_int, clGetPipeInfo, cl_mem, cl_pipe_info, ANSWER)                                         \
    X(void *, clSVMAlloc, cl_context, cl_svm_mem_flags, size_t, cl_uint)                           \
    X(void, clSVMFree, cl_context, void *)                                                         \
    X(cl_int, clEnqueueSVMFree, cl_command_queue, cl_uint, void **, free_callback *, void *,       \
      WAITS)                                                                                       \
    X(cl_int, clEnqueueSVMMemcpy, cl_command_queue, cl_bool, void *, const void *, size_t, WAITS)  \
    X(cl_int, clEnqueueSVMMemFill, cl_command_queue, void *, const void *, size_t, size_t, WAITS)  \
    X(cl_int, clEnqueueSVMMap, cl_command_queue, cl_bool, cl_map_flags, void *, size_t, WAITS)     \
    X(cl_int, clEnqueueSVMUnmap, cl_command_queue, void *, WAITS)                                  \
    X(cl_sampler, clCreateSamplerWithProperties, cl_context, const cl_sampler_properties *,        \
      cl_int *)                                                                                    \
    X(cl_int, clSetKernelArgSVMPointer, cl_kernel, cl_uint, const void *)                          \
    X(cl_int, clSetKernelExecInfo, cl_kernel, cl_kernel_exec_info, size_t, const void *)           \
    X(cl_kernel, clCloneKernel, cl_kernel, cl_int *)                                               \
    X(cl_program, clCreateProgramWithIL, cl_context, const void *, size_t, cl_int *)               \
    X(cl_int, clEnqueueSVMMigrateMem, cl_command_queue, cl_uint, const void **, SIZES,             \
      cl_mem_migration_flags, WAITS)                                                               \
    X(cl_int, clGetDeviceAndHostTimer, cl_device_id, cl_ulong *, cl_ulong *)                       \
    X(cl_int, clGetHostTimer, cl_device_id, cl_ulong *)                                            \
    X(cl_int, clGetKernelSubGroupInfo, cl_kernel, cl_device_id, cl_kernel_sub_group_info, size_t,  \
      const void *, ANSWER)                                                                        \
    X(cl_int, clSetDefaultDeviceCommandQueue, cl_context, cl_device_id, cl_command_queue)          \
    X(cl_int, clSetProgramReleaseCallback, cl_program, void (*)(cl_program, void *), void *)       \
    X(cl_int, clSetProgramSpecializationConstant, cl_program, cl_uint, size_t, const void *)       \
    X(cl_mem, clCreateBufferWithProperties, cl_context, const cl_mem_properties *, cl_mem_flags,   \
      size_t, void *, cl_int *)                                                                    \
    X(cl_mem, clCreateImageWithProperties, cl_context, const cl_mem_properties *, cl_mem_flags,    \
      const cl_image_format *, const cl_image_desc *, void *, cl_int *)                            \
    X(cl_int, clSetContextDestructorCallback, cl_context, void (*)(cl_context, void *), void *)

/* Found through clGetExtensionFunctionAddressForPlatform. */
#define EXTENSION_ENTRY_POINTS(X)                                                                  \
    X(cl_int, clGetKernelSuggestedLocalWorkSizeKHR, cl_command_queue, cl_kernel, cl_uint, SIZES,   \
      SIZES, size_t *)                                                                             \
    X(void *, clHostMemAllocINTEL, cl_context, const cl_mem_properties_intel *, size_t, cl_uint,   \
      cl_int *)                                                                                    \
    X(void *, clDeviceMemAllocINTEL, cl_context, cl_device_id, const cl_mem_properties_intel *,    \
      size_t, cl_uint, cl_int *)                                                                   \
    X(void *, clSharedMemAllocINTEL, cl_context, cl_device_id, const cl_mem_properties_intel *,    \
      size_t, cl_uint, cl_int *)                                                                   \
    X(cl_int, clMemFreeINTEL, cl_context, void *)                                                  \
    X(cl_int, clMemBlockingFreeINTEL, cl_context, void *)                                          \
    X(cl_int, clGetMemAllocInfoINTEL, cl_context, const void *, cl_mem_info_intel, ANSWER)         \
    X(cl_int, clSetKernelArgMemPointerINTEL, cl_kernel, cl_uint, const void *)                     \
    X(cl_int, clEnqueueMemFillINTEL, cl_command_queue, void *, const void *, size_t, size_t,       \
      WAITS)                                                                                       \
    X(cl_int, clEnqueueMemsetINTEL, cl_command_queue, void *, cl_int, size_t, WAITS)               \
    X(cl_int, clEnqueueMemcpyINTEL, cl_command_queue, cl_bool, void *, const void *, size_t,       \
      WAITS)                                                                                       \
    X(cl_int, clEnqueueMigrateMemINTEL, cl_command_queue, const void *, size_t,                    \
      cl_mem_migration_flags, WAITS)                                                               \
    X(cl_int, clEnqueueMemAdviseINTEL, cl_command_queue, const void *, size_t,                     \
      cl_mem_advice_intel, WAITS)                                                                  \
    X(cl_int, clSetKernelArgDevicePointerEXT, cl_kernel, cl_uint, cl_mem_device_address_ext)       \
    X(cl_int, clEnqueueReadGlobalVariableINTEL, cl_command_queue, cl_program, const char *,        \
      cl_bool, size_t, size_t, void *, WAITS)                                                      \
    X(cl_int, clEnqueueWriteGlobalVariableINTEL, cl_command_queue, cl_program, const char *,       \
      cl_bool, size_t, size_t, const void *, WAITS)                                                \
    X(cl_int, clGetDeviceGlobalVariablePointerINTEL, cl_device_id, cl_program, const char *,       \
      size_t *, void **)                                                                           \
    X(cl_command_buffer_khr, clCreateCommandBufferKHR, cl_uint, const cl_command_queue *,          \
      const cl_command_buffer_properties_khr *, cl_int *)                                          \
    X(cl_int, clFinalizeCommandBufferKHR, cl_command_buffer_khr)                                   \
    X(cl_int, clRetainCommandBufferKHR, cl_command_buffer_khr)                                     \
    X(cl_int, clReleaseCommandBufferKHR, cl_command_buffer_khr)                                    \
    X(cl_int, clEnqueueCommandBufferKHR, cl_uint, cl_command_queue *, cl_command_buffer_khr,       \
      WAITS)                                                                                       \
    X(cl_int, clGetCommandBufferInfoKHR, cl_command_buffer_khr, cl_command_buffer_info_khr,        \
      ANSWER)                                                                                      \
    X(cl_int, clCommandBarrierWithWaitListKHR, RECORD_TARGET, RECORD_ORDER)                        \
    X(cl_int, clCommandCopyBufferKHR, RECORD_TARGET, cl_mem, cl_mem, size_t, size_t, size_t,       \
      RECORD_ORDER)                                                                                \
    X(cl_int, clCommandCopyBufferRectKHR, RECORD_TARGET, cl_mem, cl_mem, SIZES, SIZES, SIZES,      \
      size_t, size_t, size_t, size_t, RECORD_ORDER)                                                \
    X(cl_int, clCommandCopyBufferToImageKHR, RECORD_TARGET, cl_mem, cl_mem, size_t, SIZES, SIZES,  \
      RECORD_ORDER)                                                                                \
    X(cl_int, clCommandCopyImageKHR, RECORD_TARGET, cl_mem, cl_mem, SIZES, SIZES, SIZES,           \
      RECORD_ORDER)                                                                                \
    X(cl_int, clCommandCopyImageToBufferKHR, RECORD_TARGET, cl_mem, cl_mem, SIZES, SIZES, size_t,  \
      RECORD_ORDER)                                                                                \
    X(cl_int, clCommandFillBufferKHR, RECORD_TARGET, cl_mem, const void *, size_t, size_t, size_t, \
      RECORD_ORDER)                                                                                \
    X(cl_int, clCommandFillImageKHR, RECORD_TARGET, cl_mem, const void *, SIZES, SIZES,            \
      RECORD_ORDER)                                                                                \
    X(cl_int, clCommandNDRangeKernelKHR, cl_command_buffer_khr, cl_command_queue,                  \
      const cl_command_properties_khr *, cl_kernel, cl_uint, SIZES, SIZES, SIZES, RECORD_ORDER)    \
    X(cl_int, clCommandSVMMemcpyKHR, RECORD_TARGET, void *, const void *, size_t, RECORD_ORDER)    \
    X(cl_int, clCommandSVMMemFillKHR, RECORD_TARGET, void *, const void *, size_t, size_t,         \
      RECORD_ORDER)                                                                                \
    X(cl_int, clUpdateMutableCommandsKHR, cl_command_buffer_khr, cl_uint,                          \
      const cl_command_buffer_update_type_khr *, const void **)                                    \
    X(cl_int, clGetMutableCommandInfoKHR, cl_mutable_command_khr, cl_mutable_command_info_khr,     \
      ANSWER)

/* The slots for extensions that Weft does not offer: sharing with graphics APIs, and the device
 * fission that OpenCL 1.2 replaced. The second list's functions have one more parameter, for the
 * error. */
#define SHARED_OBJECTS cl_command_queue, cl_uint, const cl_mem *, WAITS
#define D3D_DEVICES cl_platform_id, cl_uint, void *, cl_uint, cl_uint, cl_device_id *, cl_uint *
#define REFUSED_CALLS(X)                                                                           \
    X(cl_int, clGetGLObjectInfo, cl_mem, cl_gl_object_type *, cl_GLuint *)                         \
    X(cl_int, clGetGLTextureInfo, cl_mem, cl_gl_texture_info, ANSWER)                              \
    X(cl_int, clGetGLContextInfoKHR, const cl_context_properties *, cl_gl_context_info, ANSWER)    \
    X(cl_int, clEnqueueAcquireGLObjects, SHARED_OBJECTS)                                           \
    X(cl_int, clEnqueueReleaseGLObjects, SHARED_OBJECTS)                                           \
    X(cl_int, clEnqueueAcquireEGLObjectsKHR, SHARED_OBJECTS)                                       \
    X(cl_int, clEnqueueReleaseEGLObjectsKHR, SHARED_OBJECTS)                                       \
    X(cl_int, clEnqueueAcquireD3D10ObjectsKHR, SHARED_OBJECTS)                                     \
    X(cl_int, clEnqueueReleaseD3D10ObjectsKHR, SHARED_OBJECTS)                                     \
    X(cl_int, clEnqueueAcquireD3D11ObjectsKHR, SHARED_OBJECTS)                                     \
    X(cl_int, clEnqueueReleaseD3D11ObjectsKHR, SHARED_OBJECTS)                                     \
    X(cl_int, clEnqueueAcquireDX9MediaSurfacesKHR, SHARED_OBJECTS)                                 \
    X(cl_int, clEnqueueReleaseDX9MediaSurfacesKHR, SHARED_OBJECTS)                                 \
    X(cl_int, clGetDeviceIDsFromD3D10KHR, D3D_DEVICES)                                             \
    X(cl_int, clGetDeviceIDsFromD3D11KHR, D3D_DEVICES)                                             \
    X(cl_int, clGetDeviceIDsFromDX9MediaAdapterKHR, cl_platform_id, cl_uint, cl_uint *, void *,    \
      cl_uint, cl_uint, cl_device_id *, cl_uint *)                                                 \
    X(cl_int, clCreateSubDevicesEXT, cl_device_id, const cl_device_partition_property_ext *,       \
      cl_uint, cl_device_id *, cl_uint *)                                                          \
    X(cl_int, clRetainDeviceEXT, cl_device_id)                                                     \
    X(cl_int, clReleaseDeviceEXT, cl_device_id)
#define REFUSED_CREATIONS(X)                                                                       \
    X(cl_mem, clCreateFromGLBuffer, cl_context, cl_mem_flags, cl_GLuint)                           \
    X(cl_mem, clCreateFromGLRenderbuffer, cl_context, cl_mem_flags, cl_GLuint)                     \
    X(cl_mem, clCreateFromGLTexture, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint)     \
    X(cl_mem, clCreateFromGLTexture2D, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint)   \
    X(cl_mem, clCreateFromGLTexture3D, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint)   \
    X(cl_mem, clCreateFromD3D10BufferKHR, cl_context, cl_mem_flags, void *)                        \
    X(cl_mem, clCreateFromD3D11BufferKHR, cl_context, cl_mem_flags, void *)                        \
    X(cl_mem, clCreateFromD3D10Texture2DKHR, cl_context, cl_mem_flags, void *, cl_uint)            \
    X(cl_mem, clCreateFromD3D10Texture3DKHR, cl_context, cl_mem_flags, void *, cl_uint)            \
    X(cl_mem, clCreateFromD3D11Texture2DKHR, cl_context, cl_mem_flags, void *, cl_uint)            \
    X(cl_mem, clCreateFromD3D11Texture3DKHR, cl_context, cl_mem_flags, void *, cl_uint)            \
    X(cl_mem, clCreateFromDX9MediaSurfaceKHR, cl_context, cl_mem_flags, cl_uint, void *, cl_uint)  \
    X(cl_mem, clCreateFromEGLImageKHR, cl_context, CLeglDisplayKHR, CLeglImageKHR, cl_mem_flags,   \
      const cl_egl_image_properties_khr *)                                                         \
    X(cl_event, clCreateEventFromGLsyncKHR, cl_context, cl_GLsync)                                 \
    X(cl_event, clCreateEventFromEGLSyncKHR, cl_context, CLeglSyncKHR, CLeglDisplayKHR)
