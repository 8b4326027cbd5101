/* The templates of the language's optional features. */
#include "grammar.h"

#include <stddef.h>

#define INTEGER "%{uint int ulong short uchar}"
#define SCALAR "%{uint int ulong short uchar float double half}"
#define WORD "%{uint int ulong float double half}"

/* Long templates are split over lines. NOLINTBEGIN(bugprone-suspicious-missing-comma) */
static const char *const image_expressions[] = {
    "bits(read_imagef(colors, sampler, place(%i, %i)))",
    "bits(read_imagef(colors, %{sampler smooth tiled mirrored}, place(%e, %e)))",
    "bits(read_imagef(colors, %{edged bordered}, (int2)(%i - 2, y - %k)))",
    "bits(read_imagef(colors, %{edged bordered smooth}, (float2)(x + 0.75f, y + %u)))",
    "bits(read_imagef(colors, (int2)(%i %% get_image_width(colors), %u & 3)))",
    "bits(convert_float4(read_imageh(colors, sampler, place(%i, %e))))",
    "sum(read_imageui(numbers, %{edged bordered}, (int2)(%i, %i & 7)))",
    "sum(read_imageui(numbers, nearest_tiled, place(%e, %i)))",
    "bits(read_imagef(volume, %{sampler bordered}, place(%i, %e).xyxy))",
    "sum(as_uint4(read_imagei(rows, %{edged bordered}, (int2)(%i, %e & 3))))",
    "bits(read_imagef(sketch, pixel))",
    NULL,
};

static const char *const image_statements[] = {
    "write_imagef(%{canvas sketch}, pixel, color(%e));",
    "write_imageh(%{canvas sketch}, pixel, convert_half4(color(%e)));",
    "write_imagef(canvas, pixel, read_imagef(colors, sampler, place(%i, %i)));",
    "write_imageui(tally, (int4)(pixel, 1, 0), quad >> %e);",
    "write_imagef(sketch, pixel, read_imagef(sketch, pixel).yzwx * 0.5f + color(%e)); "
    "atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);",
    NULL,
};

static const char *const half_expressions[] = {
    "bits(h)",
    "bits(halves.%{x y z w})",
    "bits(to_half(%e) %{+ - *} h)",
    "convert_uint_sat%{_rte _rtz _rtp}(h * 9)",
    "bits(convert_half%{_rte _rtz _rtp _rtn}(%e & 0x7FFF))",
    "convert_ushort_sat(vload_half(%i %% n, (global const half *)in))",
    "%{isless isgreaterequal isnotequal}(h, to_half(%e))",
    "%{isnan isfinite isnormal signbit}(as_half((ushort)%e))",
    NULL,
};

/* They keep `h` and `halves` finite, since the bits of a NaN may differ. */
static const char *const half_statements[] = {
    "h = h * 0.375h + to_half(%e) / 7;",
    "h = %{fma mad}(h, 0.3h, to_half(%e));",
    "h = %{sin cos tanh atan erf rint floor cbrt}(h + to_half(%e));",
    "h = %{sqrt rsqrt log log2}(fabs(h) + 1) + %{exp exp2}(-fabs(h));",
    "h = %{fmin fmax fmod copysign step}(h, to_half(%e) + 8.5h);",
    "h = %c ? halves.y : (half)f;",
    "halves = clamp(halves.wxyz * 0.7h + h, -9.0h, 9.0h);",
    "halves = select(halves, (half4)h, as_short4((uint2)(%e, %e)));",
    "h = dot(halves, (half4)0.125h) + length(halves.xy);",
    "vstore_half%{_rte _rtz _rtn}(f * (%e & 1023), g, (global half *)(mine + 22 * items));",
    "((global half2 *)(mine + 23 * items))[g] += halves.xz / 64;",
    NULL,
};

static const char *const sub_group_expressions[] = {"LANE", "LANES", "SUB_GROUP", NULL};

#define UNIFORM_FOLD                                                                               \
    "%v += FOLD(sub_group, %{reduce scan_inclusive scan_exclusive}, %{add min max}, " SCALAR       \
    ", %e);"

static const char *const sub_group_statements[] = {
    UNIFORM_FOLD,
    "WHEN((SUB_GROUP + %u) & 1) { " UNIFORM_FOLD " }",
    "%v += FETCH(%{sub_group_broadcast sub_group_rotate}, " SCALAR ", %e, %u);",
    "%v += FETCH(rotate_in_fours, " SCALAR ", %e, %u);",
    "%v ^= FETCH(%{intel_sub_group_shuffle intel_sub_group_shuffle_xor}, " WORD ", %e, %e);",
    "%v += VOTE(sub_group, %{any all}, %c);",
    "%S",
    "WHEN(%c) %S",
    "WHEN(%c) %S",
    "REPEAT(%e) %S",
    NULL,
};

#define LANE_FOLD "%v += FOLD(sub_group_non_uniform, %{reduce scan_inclusive scan_exclusive}, "

const char *const lane_statements[] = {
    LANE_FOLD "%{add min max}, " SCALAR ", %e);",
    LANE_FOLD "%{mul and or xor}, " INTEGER ", %e);",
    "%v += CLUSTER(%{add min max}, " SCALAR ", %e, %{1 2 4});",
    "%v ^= FETCH(sub_group_%{shuffle shuffle_xor shuffle_up shuffle_down}, " SCALAR ", %e, %e);",
    "%v ^= FETCH(sub_group_%{shuffle_xor shuffle_up shuffle_down}, " SCALAR ", %e, %k);",
    "%v += FETCH(sub_group_non_uniform_broadcast, " SCALAR ", %e, %u);",
    "%v += FIRST(" SCALAR ", %e);",
    "%v += VOTE(sub_group_non_uniform, %{any all}, %c);",
    "%v ^= BALLOT(%c);",
    "%v += ELECT();",
    NULL,
};

const char *const compound_lane_statements[] = {
    "WHEN(%c) %S",
    "{ bool taken%n = %c; WHEN(taken%n) %S OTHERWISE(taken%n) %S }",
    "REPEAT(%e) %S",
    "EACH %b",
    NULL,
};

static const char *const collective_statements[] = {
    "%v += bits(work_group_%{reduce scan_inclusive scan_exclusive}_%{add min max}(to_" WORD
    "(%e)));",
    "%v ^= bits(work_group_%{reduce scan_inclusive scan_exclusive}_add(to_%{uint float}(%e)));",
    "%v ^= bits(work_group_broadcast(to_" WORD "(%e), %u %% get_local_size(0), "
    "%u %% get_local_size(1), get_local_size(2) - 1));",
    "if (work_group_%{any all}(%c)) %b",
    NULL,
};

#define TARGET "%{&a &d own+3 mine+g slots+g LOCAL_WORD}"

static const char *const pointer_expressions[] = {
    "*pointer",
    "space_of(pointer)",
    "load(%c ? (const uint *)(in + %i %% n) : pointer)",
    "((uchar *)pointer)[%e & 3]",
    "primes[%i & 7]",
    "slots[g]",
    "link.target[%e & 3]",
    "(link.weight * %e)",
    NULL,
};

static const char *const pointer_statements[] = {
    "pointer = " TARGET ";",
    "pointer = %c ? (uint *)(" TARGET ") : own + (%e & 7);",
    "*pointer %{= += ^=} %e;",
    "exchange(pointer, " TARGET ");",
    "if (to_global(pointer)) *to_global(pointer) += %e;",
    "slots[g] += %e;",
    "atomic_add(out, step_of(atomic_fetch_add(&visits, 3), 3));",
    NULL,
};

#define CELLS "%{global_cells local_cells}"
#define CELL "%{0 m x g g/4 a b*7}"
#define ORDER "%{relaxed relaxed acq_rel seq_cst}"

static const char *const atomic_statements[] = {
    "%{UPDATE OBSERVE}(" CELLS ", " WORD ", %{min max}, " CELL ", %e, " ORDER ");",
    "%{UPDATE OBSERVE}(" CELLS ", %{uint int ulong float double}, %{add sub}, " CELL ", %e, " ORDER
    ");",
    "%{UPDATE OBSERVE}(" CELLS ", %{uint float}, add, %{0 m x a}, %{1 m b}, relaxed);",
    "%{UPDATE OBSERVE}(" CELLS ", %{uint ulong}, %{and or xor}, %i, %e, " ORDER ");",
    "%{UPDATE OBSERVE}(%c ? (ulong *)global_cells : local_cells, uint, add, %e, %e, relaxed);",
    "atomic_inc(COUNTER(" CELLS ", UNSEEN(%{0 x a b})));",
    "atomic_add(out, step_of(atomic_inc(COUNTER(" CELLS ", SEEN(" CELL "))), 1));",
    "%v += atomic_%{exchange fetch_add fetch_max}((global atomic_uint *)mine + g, %e);",
    "%v ^= atomic_load((global atomic_uint *)mine + g);",
    "atomic_store((global atomic_uint *)mine + g, %e);",
    "%v += atomic_compare_exchange_strong((global atomic_uint *)mine + g, own + 1, %e);",
    NULL,
};

#define BYTES "as_%{char4 uchar4}"

static const char *const packed_expressions[] = {
    "%{dot by_components by_vectors}(" BYTES "(%e), " BYTES "(%e))",
    "%{dot by_components by_vectors}(LOAD(%{char4 uchar4}, %i), LOAD(%{char4 uchar4}, %i))",
    "by_components(as_short2(%e), as_short2(%e))",
    "dot_acc_sat(as_char4(%e), " BYTES "(%e), (int)%e)",
    "dot_4x8packed_%{uu_uint ss_int us_int su_int}(%e, %e)",
    "dot_acc_sat_4x8packed_%{uu_uint ss_int us_int su_int}(%e, %e, %e)",
    "bits(bit_reverse(to_" INTEGER "(%e)))",
    "bitfield_extract_%{signed unsigned}(to_" INTEGER "(%e), %e & 3, %e %% 6)",
    "bitfield_extract_%{signed unsigned}(%e, %u & 15, %e %% 18)",
    "bitfield_insert(%e, %e, %e & 15, %e %% 18)",
    NULL,
};

static const char *const packed_statements[] = {
    "for (uint k%n = 0; k%n < (%{m b} & 7); k%n++) %v += %{dot by_components by_vectors}(" BYTES
    "(in[(g + k%n * 64) %% n]), " BYTES "(in[k%n]));",
    "%v += by_components(" BYTES "(%e), " BYTES "(%{0x80808080 0xFFFFFFFF 0x7F80FF01 b}));",
    "quad = bitfield_insert(quad, bit_reverse(quad), %e & 15, %k);",
    NULL,
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

/* Their bits depend on the driver and the CPU, but not on the width. */
static const char *const rounded_statements[] = {
    "f = mad(f, 0.25f, (%e & 255) / 300.0f);",
    "f = sqrt(fabs(f)) * 0.5f + exp(-fabs(f)) * 0.25f;",
    "%v += (%{char uchar short int uint long ulong})((float)(int)%e * (%e & 7) / (%e & 3));",
    NULL,
};

const struct feature features[FEATURE_COUNT] = {
    [IMAGES] = {"images", "int2 pixel = (int2)(x - get_global_offset(0), g / get_global_size(0));",
                .expressions = image_expressions, .statements = image_statements},
    [HALVES] = {NULL, "half h = f; half4 halves = (half4)(h, 1, -2, to_half(b));",
                "mine[21 * items + g] += bits(h) + bits(convert_float4(halves));",
                .expressions = half_expressions, .statements = half_statements},
    [SUB_GROUPS] = {"sub_groups", "START_SUB_GROUPS", .expressions = sub_group_expressions,
                    .group_statements = sub_group_statements},
    [COLLECTIVES] = {.group_statements = collective_statements},
    [POINTERS] = {"pointers", "START_POINTERS uint *pointer = own;",
                  "mine[21 * items + g] += *pointer + slots[g] * 3 + *LOCAL_WORD * 5;",
                  .expressions = pointer_expressions, .statements = pointer_statements},
    [ATOMICS] = {"atomics", "START_ATOMICS", "END_ATOMICS", .statements = atomic_statements},
    [PACKED_INTEGERS] = {"dot_products", .expressions = packed_expressions,
                         .statements = packed_statements},
    [ROUNDED_REALS] = {.statements = rounded_statements},
};
