/* Checks what the work-items of a group do together.
 *
 * Barriers: each work-item notes where it has stopped, and the driver compares the notes.
 *
 * Races: for each kind of access, shadow memory has a cell (weft/check.h) for each granule of local
 * memory. An access fails if a conflicting kind's cell has this epoch and another work-item. Only
 * accesses that have a conflict between the same two barriers touch the cells, so a phase that only
 * reads a tile pays nothing. */
#include "kernels/compiler/backend/check/check.h"

static bool is_barrier(LLVMValueRef instruction)
{
    return intrinsic_is(instruction, INTRINSIC_BARRIER);
}

/* What runs from one instruction up to the next barriers. */
struct phase {
    struct list accesses, local;
    bool has_fences;
};

static struct phase phase_from(struct arena *arena, const struct map *accesses, LLVMValueRef start)
{
    struct phase phase = {0};
    struct list pending = {0};
    struct map seen = {0};
    list_append(arena, &pending, start);
    FOR_EACH(LLVMValueRef, instruction, pending) {
        for (; !is_barrier(instruction) && !LLVMIsATerminatorInst(instruction);
             instruction = LLVMGetNextInstruction(instruction)) {
            struct checked_access *access = map_get(accesses, instruction);
            phase.has_fences |= LLVMIsAFenceInst(instruction) != NULL;
            if (access)
                list_append(arena, &phase.accesses, access);
            if (access && access->roots.is_local)
                list_append(arena, &phase.local, access);
        }
        for (unsigned i = 0; !is_barrier(instruction) && i < LLVMGetNumSuccessors(instruction); i++)
            list_add_once(arena, &pending, &seen,
                          LLVMGetFirstInstruction(LLVMGetSuccessor(instruction, i)));
    }
    return phase;
}

bool may_synchronize(struct list accesses, bool has_fences)
{
    FOR_EACH(const struct checked_access *, access, accesses)
        if (access->kind == WEFT_ACCESS_ATOMIC &&
            (has_fences || LLVMIsAAtomicCmpXchgInst(access->instruction) ||
             LLVMGetOrdering(access->instruction) > LLVMAtomicOrderingMonotonic))
            return true;
    return false;
}

static bool may_conflict(const struct checked_access *one, const struct checked_access *other)
{
    return (one->kind != other->kind || one->kind == WEFT_ACCESS_WRITE) &&
           (!one->own_bytes || one->own_bytes != other->own_bytes) &&
           (!one->roots.only || !other->roots.only || one->roots.only == other->roots.only ||
            LLVMGetOperand(one->roots.only, 0) == LLVMGetOperand(other->roots.only, 0));
}

void fit_granule(uint64_t *granule, const struct checked_access *access, uint64_t most)
{
    uint64_t bits = LLVMConstIntGetZExtValue(access->bytes) |
                    LLVMGetAlignment(access->instruction) | most | *granule;
    *granule = bits & -bits;
}

void find_conflicts(struct checker *checker, const struct list *accesses)
{
    struct kernel *kernel = checker->kernel;
    struct map by_instruction = {0}, ordered = {0};
    FOR_EACH(struct checked_access *, access, *accesses)
        if (!LLVMIsAMemIntrinsic(access->instruction))
            map_put(&kernel->arena, &by_instruction, access->instruction, access);
    FOR_BODY(start, kernel->item) {
        if (!is_barrier(start) && start != ir_first(kernel->item))
            continue;
        struct phase phase = phase_from(&kernel->arena, &by_instruction,
                                        is_barrier(start) ? LLVMGetNextInstruction(start) : start);
        bool is_ordered = may_synchronize(phase.accesses, phase.has_fences);
        FOR_EACH(struct checked_access *, access, phase.local) {
            if (is_ordered)
                map_put(&kernel->arena, &ordered, access, access);
            FOR_EACH(const struct checked_access *, other, phase.local)
                access->conflicts |= (unsigned)may_conflict(access, other) << other->kind;
        }
    }
    FOR_EACH(struct checked_access *, access, *accesses) {
        if (map_get(&ordered, access))
            access->conflicts = 0;
        if (access->conflicts)
            fit_granule(&kernel->memory.shadows.local_granule, access, sizeof(uint32_t));
    }
    kernel->facts.checks_groups = kernel->memory.shadows.local_granule;
}

LLVMValueRef shadow_part(struct kernel *kernel, size_t field)
{
    return intrinsic_local_object(&kernel->ir, check_field(kernel, kernel->ir.i64, field));
}

LLVMValueRef read_clock(struct kernel *kernel, size_t field)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef clock = shadow_part(kernel, offsetof(struct weft_check, clock));
    return ir_load(ir, ir->i32, ir_offset_constant(ir, clock, (int64_t)field), sizeof(uint32_t));
}

LLVMValueRef linear_local_id(struct ir *ir)
{
    LLVMValueRef id = call_query(ir, INTRINSIC_LOCAL_ID, ir->i32, 2);
    for (unsigned d = 2; d-- > 0;)
        id = ir_binary(ir, LLVMAdd,
                       ir_binary(ir, LLVMMul, id, call_query(ir, INTRINSIC_LOCAL_SIZE, ir->i32, d)),
                       call_query(ir, INTRINSIC_LOCAL_ID, ir->i32, d));
    return id;
}

struct race {
    struct checker *checker;
    struct finding finding;
    LLVMValueRef own;         /* this work-item's cell */
    LLVMValueRef cell_offset; /* of the access's first granule */
    unsigned granules;
};

static LLVMValueRef cell_address(const struct race *race, enum weft_access kind, unsigned granule)
{
    struct ir *ir = race->checker->ir;
    LLVMValueRef cells = shadow_part(race->checker->kernel,
                                     offsetof(struct weft_check, cells) + kind * sizeof(uint64_t));
    return ir_offset_constant(ir, ir_offset(ir, cells, race->cell_offset),
                              (int64_t)(granule * sizeof(uint32_t)));
}

static LLVMValueRef load_cell(const struct race *race, enum weft_access kind, unsigned granule)
{
    struct ir *ir = race->checker->ir;
    return ir_load(ir, ir->i32, cell_address(race, kind, granule), sizeof(uint32_t));
}

/* Whether a cell names another work-item, and differs from this one's by less than `end`. Those of
 * one sub-group run in lockstep and have barriers of their own, so they count as one. */
static LLVMValueRef is_foreign(const struct race *race, LLVMValueRef cell, int64_t end)
{
    const struct kernel *kernel = race->checker->kernel;
    struct ir *ir = race->checker->ir;
    int64_t least = kernel->facts.uses_sub_groups ? kernel->request->variant.sub_group_size : 1;
    LLVMValueRef difference = ir_binary(ir, LLVMXor, cell, race->own);
    return ir_compare_constant(ir, LLVMIntULT, ir_binary_constant(ir, LLVMAdd, difference, -least),
                               end - least);
}

static void report_if(struct race *race, LLVMValueRef fails, enum weft_access conflict,
                      LLVMValueRef cell)
{
    race->finding.fault = WEFT_FAULT_LOCAL_RACE + conflict;
    race->finding.cell = cell;
    report_unless(race->checker, LLVMBuildNot(race->checker->ir->builder, fails, ""),
                  race->finding);
}

/* Looks for a conflict in each granule. Shared writes stored one value, and reading it is harmless.
 */
static void check_conflict(struct race *race, enum weft_access conflict, LLVMValueRef provided)
{
    struct ir *ir = race->checker->ir;
    bool spares_shared = conflict == WEFT_ACCESS_WRITE && race->finding.access->kind != conflict;
    int64_t end = spares_shared ? WEFT_CELL_SHARED : WEFT_EPOCH_STEP;
    LLVMValueRef cell = load_cell(race, conflict, 0);
    for (unsigned granule = 1; granule < race->granules; granule++)
        cell = ir_select(ir, is_foreign(race, cell, end), cell, load_cell(race, conflict, granule));
    report_if(race, ir_both(ir, provided, is_foreign(race, cell, end)), conflict, cell);
}

/* A foreign cell, once this work-item has joined those that it stands for. */
static LLVMValueRef shared_cell(const struct race *race, LLVMValueRef cell)
{
    struct ir *ir = race->checker->ir;
    LLVMValueRef warps = ir_binary_constant(ir, LLVMAnd, ir_binary(ir, LLVMXor, cell, race->own),
                                            WEFT_CELL_SHARED - WEFT_WARP_ITEMS);
    return ir_binary(ir, LLVMOr, cell,
                     ir_select(ir, ir_compare_constant(ir, LLVMIntEQ, warps, 0),
                               ir_constant(ir->i32, WEFT_CELL_SHARED),
                               ir_constant(ir->i32, WEFT_CELL_SHARED | WEFT_CELL_SPREAD)));
}

/* An earlier work-item stays in the cell, so that a later one's own access does not hide it. */
static void note_access(const struct race *race, enum weft_access kind)
{
    struct ir *ir = race->checker->ir;
    for (unsigned granule = 0; granule < race->granules; granule++) {
        LLVMValueRef cell = load_cell(race, kind, granule);
        ir_store(ir,
                 ir_select(ir, is_foreign(race, cell, WEFT_EPOCH_STEP), shared_cell(race, cell),
                           race->own),
                 cell_address(race, kind, granule), sizeof(uint32_t));
    }
}

static LLVMValueRef bits_differ(struct ir *ir, LLVMValueRef one, LLVMValueRef other)
{
    LLVMTypeRef type = LLVMTypeOf(one);
    if (is_aggregate(type))
        return ir_constant(ir->i1, false);
    if (ir_is_kind(type, LLVMVectorTypeKind)) {
        LLVMValueRef any = ir_constant(ir->i1, false);
        for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
            any = ir_binary(ir, LLVMOr, any,
                            bits_differ(ir, ir_member(ir, one, i), ir_member(ir, other, i)));
        return any;
    }
    if (ir_is_float(type))
        type = ir_integer_type(ir, ir_bits(ir, type));
    return ir_compare(ir, LLVMIntNE, ir_bit_cast(ir, one, type), ir_bit_cast(ir, other, type));
}

LLVMValueRef differs_from_memory(struct ir *ir, LLVMValueRef store, LLVMValueRef *load)
{
    LLVMValueRef value = LLVMGetOperand(store, 0);
    *load = ir_load(ir, LLVMTypeOf(value), ir_address(store), LLVMGetAlignment(store));
    return bits_differ(ir, value, *load);
}

/* Lanes that store together see the same cells before. So each looks again afterwards, and finds
 * whether another lane's value has won. The fence keeps LLVM from taking the answer for granted. */
static void check_lanes_together(struct race *race, LLVMValueRef store)
{
    struct ir *ir = race->checker->ir;
    ir_after(ir, store);
    begin_if(ir, lanes_may_meet(ir, race->finding.access, race->finding.index), false);
    LLVMBuildFence(ir->builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
    LLVMValueRef cell = load_cell(race, WEFT_ACCESS_WRITE, 0);
    LLVMValueRef lost = is_foreign(race, cell, WEFT_EPOCH_STEP);
    LLVMValueRef differs = differs_from_memory(ir, store, &(LLVMValueRef){NULL});
    report_if(race, ir_both(ir, lost, differs), WEFT_ACCESS_WRITE, cell);
    if (race->finding.access->conflicts == 1U << WEFT_ACCESS_WRITE)
        return;
    LLVMValueRef shared = shared_cell(race, cell);
    LLVMValueRef end = ir_store(ir, shared, cell_address(race, WEFT_ACCESS_WRITE, 0), 4);
    run_only_if(ir, lost, true, end);
    for (unsigned granule = 1; granule < race->granules; granule++)
        ir_store(ir, shared, cell_address(race, WEFT_ACCESS_WRITE, granule), sizeof(uint32_t));
}

/* A store that repeats what was stored in this epoch races with nothing. */
static void check_store(struct race *race, LLVMValueRef store)
{
    struct ir *ir = race->checker->ir;
    unsigned conflicts = race->finding.access->conflicts;
    LLVMValueRef changes = differs_from_memory(ir, store, &(LLVMValueRef){NULL});
    LLVMValueRef is_first = ir_compare_constant(
        ir, LLVMIntUGE, ir_binary(ir, LLVMXor, load_cell(race, WEFT_ACCESS_WRITE, 0), race->own),
        WEFT_EPOCH_STEP);
    for (enum weft_access conflict = 0; conflict < WEFT_ACCESS_COUNT; conflict++)
        if (conflicts >> conflict & 1)
            check_conflict(
                race, conflict,
                conflict == WEFT_ACCESS_WRITE ? changes : ir_binary(ir, LLVMOr, changes, is_first));
    note_access(race, WEFT_ACCESS_WRITE);
    if (conflicts >> WEFT_ACCESS_WRITE & 1)
        check_lanes_together(race, store);
}

void check_races(struct checker *checker, const struct checked_access *access, struct origin origin)
{
    struct kernel *kernel = checker->kernel;
    struct ir *ir = checker->ir;
    LLVMValueRef offset =
        access->roots.only
            ? ir_binary(ir, LLVMAdd, origin.offset, LLVMGetOperand(access->roots.only, 0))
            : offset_in_local_memory(checker, checked_pointer(access));
    LLVMValueRef epoch = read_clock(kernel, offsetof(struct weft_clock, epoch));
    struct race race = {
        .checker = checker,
        .finding = {.access = access, .origin = origin, .index = origin.offset, .scale = 1},
        .own = ir_binary(ir, LLVMAdd, epoch, linear_local_id(ir)),
        .cell_offset =
            ir_binary_constant(ir, LLVMMul, offset,
                               (int64_t)(sizeof(uint32_t) / kernel->memory.shadows.local_granule)),
        .granules = (unsigned)(LLVMConstIntGetZExtValue(access->bytes) /
                               kernel->memory.shadows.local_granule),
    };
    if (access->kind == WEFT_ACCESS_WRITE) {
        check_store(&race, access->instruction);
        return;
    }
    for (enum weft_access conflict = 0; conflict < WEFT_ACCESS_COUNT; conflict++)
        if (access->conflicts >> conflict & 1)
            check_conflict(&race, conflict, NULL);
    note_access(&race, access->kind);
}

/* Barriers count from 1, and 0 stands for the end. */
static void note_arrival(struct kernel *kernel, unsigned number)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef offset = ir_binary_constant(
        ir, LLVMMul, ir_resize(ir, linear_local_id(ir), ir->i64), sizeof(uint16_t));
    ir_store(ir, ir_constant(ir_integer_type(ir, 16), number),
             ir_offset(ir, shadow_part(kernel, offsetof(struct weft_check, arrivals)), offset),
             sizeof(uint16_t));
}

void check_barriers(struct checker *checker)
{
    struct kernel *kernel = checker->kernel;
    struct ir *ir = checker->ir;
    struct list places = {0};
    list_append(&kernel->arena, &places, LLVMConstNull(ir->pointer));
    FOR_BODY(call, kernel->item)
        if (is_barrier(call)) {
            ir_before(ir, call);
            note_arrival(kernel, places.count);
            list_append(&kernel->arena, &places, make_place(ir, call, WEFT_FAULT_BARRIER, 0, 0));
            kernel->facts.checks_groups = true;
        }
    if (!kernel->facts.checks_groups)
        return;
    FOR_BODY(instruction, kernel->item)
        if (LLVMIsAReturnInst(instruction)) {
            ir_before(ir, instruction);
            note_arrival(kernel, 0);
        }
    kernel->barrier_places = ir_add_constant(
        ir, "", LLVMConstArray2(ir->pointer, (LLVMValueRef *)places.items, places.count));
    LLVMSetLinkage(kernel->barrier_places, LLVMExternalLinkage); /* until it is used */
}
