/* Finds races on global memory, within a group and between groups.
 *
 * For each kind of access, a granule has a cell with the stamp (weft/check.h) of a work-item that
 * made one. In a kernel with barriers, a second cell has that group's phase at the time. Two
 * accesses are in order only if one work-item made both, or one group in different phases. A buffer
 * that the kernel only reads, or only updates atomically, has no cells.
 *
 * Threads share the cells without locks. A lost update can hide a race, but not feign one. */
#include "kernels/compiler/backend/check/check.h"

enum { VARIABLES = 64, BUFFERS, LARGEST_GRANULE = 16 };

static bool orders_accesses(const struct kernel *kernel, const struct list *accesses)
{
    bool has_fences = false;
    FOR_BODY(instruction, kernel->item)
        has_fences |= LLVMIsAFenceInst(instruction) != NULL;
    return may_synchronize(*accesses, has_fences);
}

/* Accesses can meet only in the same one of BUFFERS: an argument's, or VARIABLES. */
static unsigned buffer_of(const struct kernel *kernel, LLVMValueRef root)
{
    int argument = argument_of(kernel, root);
    if (argument < 0)
        return VARIABLES;
    return kernel_has_flag(kernel, WEFT_VARIANT_DISJOINT) ? (unsigned)argument % VARIABLES : 0;
}

static bool can_have_cells(const struct kernel *kernel, const struct checked_access *access)
{
    if (!access->roots.is_global || LLVMIsAMemIntrinsic(access->instruction))
        return false;
    if (access->roots.only && variable_of(kernel, access->roots.only))
        return true;
    FOR_EACH(LLVMValueRef, root, access->roots.all)
        if (argument_of(kernel, root) < 0)
            return false;
    return true;
}

/* Whatever races with a load also races with a store to the same place just after it, unless that
 * is excused for its value. Returns whether there is such a store, which then is not. */
static bool leave_to_store(const struct list *accesses, unsigned index)
{
    enum { MOST_DISTANCE = 16 };
    const struct checked_access *load = accesses->items[index];
    if (load->kind != WEFT_ACCESS_READ)
        return false;
    for (unsigned i = index + 1; i < accesses->count && i <= index + MOST_DISTANCE; i++) {
        struct checked_access *store = accesses->items[i];
        if (store->kind != WEFT_ACCESS_WRITE || !LLVMIsAStoreInst(store->instruction) ||
            checked_pointer(store) != checked_pointer(load) || store->bytes != load->bytes)
            continue;
        LLVMValueRef next = load->instruction;
        while (next && next != store->instruction && !intrinsic_is(next, INTRINSIC_BARRIER))
            next = LLVMGetNextInstruction(next);
        store->is_update |= next == store->instruction;
        return next == store->instruction;
    }
    return false;
}

static void ask_for_cells(struct checker *checker, const struct checked_access *access)
{
    struct kernel *kernel = checker->kernel;
    struct weft_shadows *shadows = &kernel->memory.shadows;
    fit_granule(&shadows->global_granule, access, LARGEST_GRANULE);
    checker->global_kinds |= access->conflicts | 1U << access->kind;
    FOR_EACH(LLVMValueRef, root, access->roots.all) {
        const struct placed_variable *variable = variable_of(kernel, root);
        if (!variable)
            shadows->raced_arguments |= argument_bit(argument_of(kernel, root));
        else if (variable->offset + variable->bytes > shadows->raced_variable_bytes)
            shadows->raced_variable_bytes = variable->offset + variable->bytes;
    }
}

/* The first of a kind's arrays of cells. */
static unsigned array_of(const struct checker *checker, enum weft_access kind)
{
    unsigned before = checker->global_kinds & ((1U << kind) - 1);
    return (unsigned)__builtin_popcount(before) << checker->has_barriers;
}

void find_global_conflicts(struct checker *checker, const struct list *accesses)
{
    struct kernel *kernel = checker->kernel;
    if (!kernel_has_flag(kernel, WEFT_VARIANT_GLOBAL_RACES) || orders_accesses(kernel, accesses))
        return;
    unsigned kinds[BUFFERS] = {0};
    int64_t own_bytes[BUFFERS] = {0}; /* that all of a buffer's accesses have, or else 0 */
    struct list global = {0};
    FOR_EACH(struct checked_access *, access, *accesses)
        if (can_have_cells(kernel, access) && !leave_to_store(accesses, access_index)) {
            list_append(&kernel->arena, &global, access);
            FOR_EACH(LLVMValueRef, root, access->roots.all) {
                unsigned buffer = buffer_of(kernel, root);
                bool agrees = !kinds[buffer] || own_bytes[buffer] == access->own_bytes;
                own_bytes[buffer] = agrees && kernel_has_flag(kernel, WEFT_VARIANT_DISJOINT)
                                        ? access->own_bytes
                                        : 0;
                kinds[buffer] |= 1U << access->kind;
            }
        }
    FOR_EACH(struct checked_access *, access, global) {
        FOR_EACH(LLVMValueRef, root, access->roots.all)
            if (!own_bytes[buffer_of(kernel, root)])
                access->conflicts |= kinds[buffer_of(kernel, root)];
        if (access->kind != WEFT_ACCESS_WRITE)
            access->conflicts &= ~(1U << access->kind);
        if (access->conflicts)
            ask_for_cells(checker, access);
    }
    checker->has_barriers = intrinsic_is_used(checker->ir->module, INTRINSIC_BARRIER);
    kernel->memory.shadows.global_arrays = array_of(checker, WEFT_ACCESS_COUNT);
}

struct race {
    struct checker *checker;
    struct finding finding;
    LLVMValueRef cells, cell_offset; /* the first array, and the access's first granule in each */
    unsigned granules;
    LLVMValueRef first_stamp, group_stamp, group_span, own;
    LLVMValueRef phase; /* NULL without barriers */
};

static LLVMValueRef cell_address(const struct race *race, unsigned array, unsigned granule)
{
    struct ir *ir = race->checker->ir;
    LLVMValueRef pitch =
        check_field(race->checker->kernel, ir->i64, offsetof(struct weft_check, array_pitch));
    LLVMValueRef start = ir_offset(ir, race->cells, ir_binary_constant(ir, LLVMMul, pitch, array));
    return ir_offset_constant(ir, ir_offset(ir, start, race->cell_offset),
                              (int64_t)(granule * sizeof(uint32_t)));
}

static LLVMValueRef load_cell(const struct race *race, unsigned array, unsigned granule)
{
    struct ir *ir = race->checker->ir;
    return ir_load(ir, ir->i32, cell_address(race, array, granule), sizeof(uint32_t));
}

static LLVMValueRef store_cell(const struct race *race, unsigned array, unsigned granule,
                               LLVMValueRef value)
{
    return ir_store(race->checker->ir, value, cell_address(race, array, granule), sizeof(uint32_t));
}

static LLVMValueRef lies_in(struct ir *ir, LLVMValueRef stamp, LLVMValueRef first,
                            LLVMValueRef span)
{
    return ir_compare(ir, LLVMIntULT, ir_binary(ir, LLVMSub, stamp, first), span);
}

/* What a granule's cells say of an earlier access. */
struct earlier {
    LLVMValueRef stamp;
    LLVMValueRef is_in_phase; /* NULL without barriers */
    LLVMValueRef is_unordered;
};

static struct earlier look_up(const struct race *race, enum weft_access kind, unsigned granule)
{
    struct ir *ir = race->checker->ir;
    unsigned array = array_of(race->checker, kind);
    LLVMValueRef stamp = load_cell(race, array, granule);
    LLVMValueRef span =
        check_field(race->checker->kernel, ir->i32, offsetof(struct weft_check, stamp_span));
    struct earlier earlier = {
        .stamp = stamp,
        .is_unordered = ir_both(ir, lies_in(ir, stamp, race->first_stamp, span),
                                ir_compare(ir, LLVMIntNE, stamp, race->own)),
    };
    if (!race->phase)
        return earlier;
    earlier.is_in_phase =
        ir_compare(ir, LLVMIntEQ, load_cell(race, array + 1, granule), race->phase);
    LLVMValueRef is_outsider =
        LLVMBuildNot(ir->builder, lies_in(ir, stamp, race->group_stamp, race->group_span), "");
    earlier.is_unordered =
        ir_both(ir, earlier.is_unordered, ir_binary(ir, LLVMOr, is_outsider, earlier.is_in_phase));
    return earlier;
}

/* Stores of one value do not race. The builder ends after the check. */
static void report_if(struct race *race, enum weft_access conflict, struct earlier earlier)
{
    struct ir *ir = race->checker->ir;
    const struct checked_access *access = race->finding.access;
    LLVMValueRef next = ir_freeze(ir, race->own), load = NULL;
    LLVMValueRef fails = earlier.is_unordered;
    ir_before(ir, next);
    if (conflict == WEFT_ACCESS_WRITE && access->kind == WEFT_ACCESS_WRITE && !access->is_update)
        fails = ir_both(ir, fails, differs_from_memory(ir, access->instruction, &load));
    race->finding.fault = WEFT_FAULT_GLOBAL_RACE + conflict;
    race->finding.cell = earlier.stamp;
    report_unless(race->checker, LLVMBuildNot(ir->builder, fails, ""), race->finding);
    if (load)
        run_only_if(ir, earlier.is_unordered, false, load);
    ir_before(ir, next);
}

static void check_conflict(struct race *race, enum weft_access conflict)
{
    struct ir *ir = race->checker->ir;
    struct earlier found = look_up(race, conflict, 0);
    for (unsigned granule = 1; granule < race->granules; granule++) {
        struct earlier other = look_up(race, conflict, granule);
        found.stamp = ir_select(ir, found.is_unordered, found.stamp, other.stamp);
        found.is_unordered = ir_binary(ir, LLVMOr, found.is_unordered, other.is_unordered);
    }
    report_if(race, conflict, found);
}

/* An unordered work-item stays in the cell, so that this one's own later write does not hide it. A
 * cell that all threads read is left alone once it is shared. */
static void note_access(const struct race *race, unsigned granule)
{
    struct ir *ir = race->checker->ir;
    const struct checked_access *access = race->finding.access;
    unsigned array = array_of(race->checker, access->kind);
    struct earlier earlier = look_up(race, access->kind, granule);
    LLVMValueRef stamp = ir_select(ir, earlier.is_unordered,
                                   ir_binary_constant(ir, LLVMOr, earlier.stamp, 1), race->own);
    LLVMValueRef changes = ir_compare(ir, LLVMIntNE, stamp, earlier.stamp);
    if (race->phase) {
        LLVMValueRef is_current = ir_binary(ir, LLVMOr, earlier.is_unordered, earlier.is_in_phase);
        changes = ir_binary(ir, LLVMOr, changes, LLVMBuildNot(ir->builder, is_current, ""));
    }
    run_only_if(ir, changes, true, store_cell(race, array, granule, stamp));
    if (race->phase)
        store_cell(race, array + 1, granule, race->phase);
    ir_before(ir, access->instruction);
}

/* The stamp follows the data, so a thread that sees it can compare values. Lanes that store
 * together saw the same cells before, so each looks again. The fences keep LLVM to this order. */
static void note_store(struct race *race)
{
    struct ir *ir = race->checker->ir;
    unsigned array = array_of(race->checker, WEFT_ACCESS_WRITE);
    LLVMBuildFence(ir->builder, LLVMAtomicOrderingRelease,
                   !race->checker->kernel->target->reorders_loads, "");
    for (unsigned granule = 0; granule < race->granules; granule++) {
        store_cell(race, array, granule, race->own);
        if (race->phase)
            store_cell(race, array + 1, granule, race->phase);
    }
    begin_if(ir, lanes_may_meet(ir, race->finding.access, race->finding.index), false);
    LLVMBuildFence(ir->builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
    LLVMValueRef stamp = load_cell(race, array, 0);
    report_if(race, WEFT_ACCESS_WRITE,
              (struct earlier){stamp, NULL, ir_compare(ir, LLVMIntNE, stamp, race->own)});
}

/* Whoever has come since this work-item's last store has found that. */
static LLVMValueRef is_new_store(const struct race *race)
{
    struct ir *ir = race->checker->ir;
    LLVMValueRef is_new = ir_constant(ir->i1, false);
    for (unsigned granule = 0; granule < race->granules; granule++) {
        struct earlier earlier = look_up(race, WEFT_ACCESS_WRITE, granule);
        LLVMValueRef is_same =
            ir_both(ir, ir_compare(ir, LLVMIntEQ, earlier.stamp, race->own), earlier.is_in_phase);
        is_new = ir_binary(ir, LLVMOr, is_new, LLVMBuildNot(ir->builder, is_same, ""));
    }
    return is_new;
}

static LLVMValueRef query_word(struct ir *ir, enum intrinsic query, unsigned dimension)
{
    return ir_resize(ir, call_query(ir, query, ir->i64, dimension), ir->i32);
}

/* A sub-group runs in lockstep and has barriers of its own, so it has one stamp. */
static void find_stamps(struct race *race)
{
    struct kernel *kernel = race->checker->kernel;
    struct ir *ir = &kernel->ir;
    LLVMValueRef group = ir_constant(ir->i32, 0), id = linear_local_id(ir);
    race->group_span = ir_constant(ir->i32, WEFT_STAMP_STEP);
    for (unsigned d = 3; d-- > 0;) {
        group = ir_binary(ir, LLVMMul, group, query_word(ir, INTRINSIC_GROUP_COUNT, d));
        group = ir_binary(ir, LLVMAdd, group, query_word(ir, INTRINSIC_GROUP_ID, d));
        race->group_span = ir_binary(ir, LLVMMul, race->group_span,
                                     call_query(ir, INTRINSIC_ENQUEUED_LOCAL_SIZE, ir->i32, d));
    }
    if (kernel->facts.uses_sub_groups)
        id = ir_binary_constant(ir, LLVMAnd, id, -(int64_t)kernel->request->variant.sub_group_size);
    race->first_stamp = check_field(kernel, ir->i32, offsetof(struct weft_check, first_stamp));
    race->group_stamp =
        ir_binary(ir, LLVMAdd, race->first_stamp, ir_binary(ir, LLVMMul, group, race->group_span));
    race->own = ir_binary(ir, LLVMAdd, race->group_stamp,
                          ir_binary_constant(ir, LLVMMul, id, WEFT_STAMP_STEP));
    if (race->checker->has_barriers)
        race->phase = read_clock(kernel, offsetof(struct weft_clock, phase));
}

static LLVMValueRef cell_offset_of(struct ir *ir, LLVMValueRef offset, uint64_t granule)
{
    if (granule <= sizeof(uint32_t))
        return ir_binary_constant(ir, LLVMMul, offset, (int64_t)(sizeof(uint32_t) / granule));
    return ir_binary_constant(ir, LLVMAShr, offset, __builtin_ctzll(granule / sizeof(uint32_t)));
}

void check_global_races(struct checker *checker, const struct checked_access *access,
                        struct origin origin)
{
    struct kernel *kernel = checker->kernel;
    struct ir *ir = checker->ir;
    uint64_t granule = kernel->memory.shadows.global_granule;
    const struct placed_variable *variable =
        access->roots.only ? variable_of(kernel, access->roots.only) : NULL;
    LLVMValueRef offset =
        ir_binary_constant(ir, LLVMAdd, origin.offset, variable ? (int64_t)variable->offset : 0);
    struct race race = {
        .checker = checker,
        .finding = {.access = access, .origin = origin, .index = origin.offset, .scale = 1},
        .cells = ir_load_invariant(ir, LLVMPointerTypeInContext(ir->context, SPACE_GLOBAL),
                                   origin.extent, offsetof(struct weft_extent, cells)),
        .cell_offset = cell_offset_of(ir, offset, granule),
        .granules = (unsigned)(LLVMConstIntGetZExtValue(access->bytes) / granule),
    };
    find_stamps(&race);
    if (access->is_update) { /* often in a loop, and with no need of the old value */
        ir_after(ir, access->instruction);
        begin_if(ir, is_new_store(&race), true);
    }
    for (enum weft_access conflict = 0; conflict < WEFT_ACCESS_COUNT; conflict++)
        if (access->conflicts >> conflict & 1)
            check_conflict(&race, conflict);
    if (access->kind == WEFT_ACCESS_WRITE && !access->is_update)
        ir_after(ir, access->instruction);
    if (access->kind == WEFT_ACCESS_WRITE)
        note_store(&race);
    else
        for (unsigned i = 0; i < race.granules; i++)
            note_access(&race, i);
}
