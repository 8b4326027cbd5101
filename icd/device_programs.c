/* What the device takes of SPIR-V depends on the translator that is installed. */
#include "icd/device.h"

#include "driver/compiler/spirv_tools.h"
#include "driver/program/built_in_kernels.h"

#include <spirv/unified1/spirv.h>

static const cl_name_version built_in_kernels[] = {WEFT_BUILT_IN_KERNELS(NAME_VERSION)};

static const cl_name_version versions[] = {
    {CL_MAKE_VERSION(1, 0, 0), "SPIR-V"}, {CL_MAKE_VERSION(1, 1, 0), "SPIR-V"},
    {CL_MAKE_VERSION(1, 2, 0), "SPIR-V"}, {CL_MAKE_VERSION(1, 3, 0), "SPIR-V"},
    {CL_MAKE_VERSION(1, 4, 0), "SPIR-V"},
};

static const char *const instruction_sets[] = {"OpenCL.std"};

static const char *const extensions[] = {
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float_min_max",
    "SPV_EXT_shader_atomic_float16_add",
    "SPV_INTEL_bfloat16_conversion",
    "SPV_INTEL_subgroups",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_expect_assume",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_linkonce_odr",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_shader_clock",
    "SPV_KHR_subgroup_rotate",
    "SPV_KHR_uniform_group_instructions",
};

/* Debian 12's header lacks SpvCapabilityBFloat16ConversionINTEL. */
enum { BFLOAT16_CONVERSION = 6115 };

static const cl_uint capabilities[] = {
    SpvCapabilityAddresses,
    SpvCapabilityKernel,
    SpvCapabilityLinkage,
    SpvCapabilityGenericPointer,
    SpvCapabilityInt8,
    SpvCapabilityInt16,
    SpvCapabilityInt64,
    SpvCapabilityInt64Atomics,
    SpvCapabilityFloat16Buffer,
    SpvCapabilityFloat16,
    SpvCapabilityFloat64,
    SpvCapabilityVector16,
    SpvCapabilityImageBasic,
    SpvCapabilityImageReadWrite,
    SpvCapabilityImage1D,
    SpvCapabilityImageBuffer,
    SpvCapabilitySampled1D,
    SpvCapabilitySampledBuffer,
    SpvCapabilityLiteralSampler,
    SpvCapabilityPipes,
    SpvCapabilityDeviceEnqueue,
    SpvCapabilityGroups,
    SpvCapabilitySubgroupDispatch,
    SpvCapabilityGroupNonUniform,
    SpvCapabilityGroupNonUniformVote,
    SpvCapabilityGroupNonUniformArithmetic,
    SpvCapabilityGroupNonUniformBallot,
    SpvCapabilityGroupNonUniformShuffle,
    SpvCapabilityGroupNonUniformShuffleRelative,
    SpvCapabilityGroupNonUniformClustered,
    SpvCapabilityGroupNonUniformRotateKHR,
    SpvCapabilityAtomicFloat16AddEXT,
    SpvCapabilityAtomicFloat32AddEXT,
    SpvCapabilityAtomicFloat64AddEXT,
    SpvCapabilityAtomicFloat16MinMaxEXT,
    SpvCapabilityAtomicFloat32MinMaxEXT,
    SpvCapabilityAtomicFloat64MinMaxEXT,
    SpvCapabilityDotProduct,
    SpvCapabilityDotProductInput4x8Bit,
    SpvCapabilityDotProductInput4x8BitPacked,
    SpvCapabilityBitInstructions,
    SpvCapabilityExpectAssumeKHR,
    SpvCapabilityShaderClockKHR,
    SpvCapabilityGroupUniformArithmeticKHR,
    SpvCapabilitySubgroupShuffleINTEL,
    SpvCapabilitySubgroupBufferBlockIOINTEL,
    SpvCapabilitySubgroupImageBlockIOINTEL,
    BFLOAT16_CONVERSION,
};

/* An older translator stops at 1.3. */
static size_t version_count(void)
{
    return spirv_tools()->are_complete ? 5 : spirv_tools()->are_installed ? 4 : 0;
}

static cl_int version_names_info(struct info info)
{
    char names[] = "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4";
    names[version_count() ? version_count() * sizeof "SPIR-V_1.0" - 1 : 0] = '\0';
    return info_string(info, names);
}

static cl_int spirv_query_info(cl_device_info name, struct info info)
{
    switch (name) {
    case CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR:
        return INFO_LIST(info, instruction_sets);
    case CL_DEVICE_SPIRV_EXTENSIONS_KHR:
        return INFO_LIST(info, extensions);
    case CL_DEVICE_SPIRV_CAPABILITIES_KHR:
        return INFO_LIST(info, capabilities);
    default:
        return info_unknown(info, name);
    }
}

cl_int device_program_info(cl_device_info name, struct info info)
{
    switch (name) {
    case CL_DEVICE_BUILT_IN_KERNELS:
        return info_joined_names(info, built_in_kernels,
                                 sizeof built_in_kernels / sizeof *built_in_kernels, ';');
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
        return INFO_LIST(info, built_in_kernels);
    case CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT:
        return INFO_VALUE(info, cl_version, CL_MAKE_VERSION(1, 0, 0));
    case CL_DEVICE_IL_VERSION:
        return version_names_info(info);
    case CL_DEVICE_ILS_WITH_VERSION:
        return INFO_ARRAY(info, versions, version_count());
    default:
        return spirv_tools()->are_complete ? spirv_query_info(name, info)
                                           : info_unknown(info, name);
    }
}
