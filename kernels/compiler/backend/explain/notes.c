/* Finds the source lines of accesses, branches and barriers, and says in words how each runs. */
#include "kernels/compiler/backend/explain/notes.h"

#include "kernels/compiler/backend/analysis/forms.h"
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/ir/debug_bridge.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_QUOTED_BYTES = 100, MOST_DEPTH = 3 };

struct position {
    const char *file; /* empty for the program's own text */
    unsigned line, column;
    const char *source; /* the whole of that text, if the place is in it */
    unsigned source_bytes;
};

struct note {
    struct position place;
    unsigned number; /* in the order of gathering */
    const char *text;
};

/* Line 0 where the optimizer has merged the code of several lines. */
static struct position position_of(struct kernel *kernel, LLVMValueRef value)
{
    LLVMMetadataRef location = LLVMIsAInstruction(value) ? LLVMInstructionGetDebugLoc(value) : NULL;
    for (; location; location = LLVMDILocationGetInlinedAt(location)) {
        LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
        unsigned length = 0;
        const char *name = file ? LLVMDIFileGetFilename(file, &length) : "";
        struct position place = {.file = arena_format(&kernel->arena, "%.*s", length, name),
                                 .line = LLVMDILocationGetLine(location),
                                 .column = LLVMDILocationGetColumn(location)};
        if (!place.line || strstr(place.file, "<weft>"))
            continue;
        if (!strcmp(place.file, "<source>")) {
            place.file = "";
            place.source = LLVMDIFileGetSource(file, &place.source_bytes);
        }
        return place;
    }
    return (struct position){.file = ""};
}

/* The optimizer drops the lines of what it moves or merges, but the operands may still have them.
 */
static struct position place_near(struct kernel *kernel, LLVMValueRef value, unsigned depth)
{
    struct position place = position_of(kernel, value);
    if (!LLVMIsAInstruction(value) || !depth)
        return place;
    for (unsigned i = 0; i < ir_operand_count(value) && !place.line; i++)
        place = place_near(kernel, LLVMGetOperand(value, i), depth - 1);
    return place;
}

/* A branch that has lost its line takes that of the code that it guards. */
static struct position place_of_note(struct kernel *kernel, LLVMValueRef instruction)
{
    struct position place = place_near(kernel, instruction, 1);
    if (LLVMIsABranchInst(instruction))
        FOR_INSTRUCTIONS(guarded, LLVMGetSuccessor(instruction, 0))
            place = place.line ? place : position_of(kernel, guarded);
    return place.line ? place : place_near(kernel, instruction, MOST_DEPTH);
}

static void add_note(struct kernel *kernel, LLVMValueRef instruction, const char *text)
{
    struct note *note = ARENA_NEW(&kernel->arena, struct note, 1);
    *note = (struct note){place_of_note(kernel, instruction), kernel->notes.count, text};
    list_append(&kernel->arena, &kernel->notes, note);
}

static const char *memory_name(LLVMValueRef address)
{
    if (points_into_private_memory(address))
        return "private ";
    if (points_into_local_memory(address))
        return "local ";
    return ir_space(address) == SPACE_CONSTANT ? "constant " : "";
}

static const char *pattern_text(const struct shapes *shapes, LLVMValueRef instruction,
                                const struct access *access)
{
    struct arena *arena = &shapes->kernel->arena;
    long long stride = shape_of(shapes, ir_address(instruction)).stride;
    switch (access->pattern) {
    case ACCESS_ROW_UNIFORM:
        return "shared, one address for a row of work-items";
    case ACCESS_CONTIGUOUS:
        return access->streams ? "contiguous, streamed past the caches" : "contiguous";
    case ACCESS_REVERSED:
        return "reversed";
    case ACCESS_INTERLEAVED:
        return arena_format(arena, "interleaved, in structures of %lld bytes", stride);
    case ACCESS_SPACED:
        return arena_format(arena, "spaced %lld bytes apart, one access for each work-item",
                            stride);
    case ACCESS_SCATTERED:
        if (access->length > 1)
            return arena_format(arena, "scattered, %u neighbouring bytes at a time",
                                access->length * access->bytes);
        return LLVMIsALoadInst(instruction) ? "scattered, a gather" : "scattered, a scatter";
    case ACCESS_TABLE:
        return "looked up in registers";
    default:
        return "lane by lane";
    }
}

/* Arguments, and values that cross a barrier, are not the author's accesses. */
static bool is_bookkeeping(const struct kernel *kernel, LLVMValueRef instruction)
{
    static const enum parameter own[] = {PARAMETER_ARGUMENTS, PARAMETER_RANGE, PARAMETER_CONTEXT,
                                         PARAMETER_STATE_IN, PARAMETER_STATE_OUT};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (points_into_parameter(ir_address(instruction), own[i]))
            return true;
    return ir_is_marked(&kernel->ir, instruction, SAVE_METADATA) ||
           ir_is_marked(&kernel->ir, instruction, RESTORE_METADATA);
}

static void note_access(const struct shapes *shapes, LLVMValueRef instruction,
                        const struct access *access)
{
    struct kernel *kernel = shapes->kernel;
    if (is_bookkeeping(kernel, instruction))
        return;
    const char *kind = LLVMIsALoadInst(instruction)    ? "load"
                       : LLVMIsAStoreInst(instruction) ? "store"
                                                       : "atomic";
    const char *how = access ? pattern_text(shapes, instruction, access)
                      : combined_atomic(shapes, instruction) ? "combined, once for a tile"
                                                             : "lane by lane";
    const char *unless = !access || !shape_of(shapes, ir_address(instruction)).is_guarded ? ""
                         : shapes_bail_out_at(shapes, access->leader)
                             ? " if a guard holds, or else its tile bails out"
                             : " if a guard holds, or else scattered";
    add_note(kernel, instruction,
             arena_format(&kernel->arena, "%s%s: %s%s", memory_name(ir_address(instruction)), kind,
                          how, unless));
}

static void note_branch(const struct shapes *shapes, const struct node *node)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);
    if (route_of(shapes, node)->is_divergent)
        add_note(shapes->kernel, branch,
                 node_is_exit(node) ? "divergent loop: it runs until its last work-item leaves"
                                    : "divergent branch: both ways run, under masks");
    else if (node->edges.count == 2 && shapes_bail_out_at(shapes, branch))
        add_note(shapes->kernel, branch,
                 "branch: tested once for a tile, which runs masked if its work-items disagree");
}

void notes_of_region(const struct shapes *shapes, const struct map *accesses)
{
    FOR_EACH(const struct node *, node, shapes->flow->blocks) {
        FOR_INSTRUCTIONS(instruction, node->block)
            if (ir_address_operand(instruction) >= 0)
                note_access(shapes, instruction, map_get(accesses, instruction));
            else if (intrinsic_is(instruction, INTRINSIC_CAS_LOOP))
                add_note(shapes->kernel, instruction, "compare-and-swap loop: lane by lane");
        note_branch(shapes, node);
    }
}

void note_barrier(struct kernel *kernel, LLVMValueRef barrier, unsigned number)
{
    if (kernel_has_flag(kernel, WEFT_VARIANT_EXPLAIN))
        add_note(kernel, barrier, arena_format(&kernel->arena, "barrier %u", number));
}

static const char *value_name(struct kernel *kernel, LLVMValueRef value)
{
    size_t length = 0;
    const char *name = bridge_variable_name(value, &length);
    if (name)
        return arena_format(&kernel->arena, "'%.*s'", (int)length, name);
    struct position place = position_of(kernel, value);
    return place.line ? arena_format(&kernel->arena, "a value of line %u", place.line)
                      : "a temporary value";
}

void note_kept_value(struct kernel *kernel, LLVMValueRef barrier, LLVMValueRef value,
                     bool is_uniform)
{
    if (kernel_has_flag(kernel, WEFT_VARIANT_EXPLAIN))
        add_note(kernel, barrier,
                 arena_format(&kernel->arena, "keeps %s, %u bytes for %s",
                              value_name(kernel, value),
                              (unsigned)ir_bytes(&kernel->ir, LLVMTypeOf(value)),
                              is_uniform ? "the whole group" : "each work-item"));
}

static int compare_lines(const struct position *left, const struct position *right)
{
    int files = strcmp(left->file, right->file);
    return files ? files : (left->line > right->line) - (left->line < right->line);
}

static int compare_notes(const void *one, const void *other)
{
    const struct note *left = *(struct note *const *)one, *right = *(struct note *const *)other;
    int lines = compare_lines(&left->place, &right->place);
    if (lines)
        return lines;
    if (left->place.column != right->place.column)
        return left->place.column < right->place.column ? -1 : 1;
    return (left->number > right->number) - (left->number < right->number);
}

static void quote_line(FILE *output, struct position place)
{
    const char *start = place.source, *end = start + place.source_bytes;
    /* Clang ends a line at CR, at LF or at the two together. */
    for (unsigned line = 1; line < place.line && start < end; start++)
        line += *start == '\n' || (*start == '\r' && (start + 1 == end || start[1] != '\n'));
    if (start == end)
        return;
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    int length = 0;
    while (start + length < end && length < MOST_QUOTED_BYTES && !strchr("\r\n", start[length]))
        length++;
    fprintf(output, " %.*s", length, start);
}

static void write_heading(FILE *output, struct position place)
{
    if (!place.line)
        fputs("  on no single line:", output);
    else
        fprintf(output, "  line %u%s%s:", place.line, *place.file ? " of " : "", place.file);
    if (place.source_bytes)
        quote_line(output, place);
    fputc('\n', output);
}

/* Unrolling and inlining make many copies of a note. Returns how many there were. */
static unsigned take_copies(const struct list *notes, unsigned first)
{
    const struct note *model = notes->items[first];
    unsigned copies = 1;
    for (unsigned i = first + 1; i < notes->count; i++) {
        struct note *note = notes->items[i];
        if (compare_lines(&note->place, &model->place) || note->place.column != model->place.column)
            break;
        if (note->text && !strcmp(note->text, model->text)) {
            note->text = NULL;
            copies++;
        }
    }
    return copies;
}

void notes_write(struct kernel *kernel)
{
    struct list notes = kernel->notes;
    kernel->notes = (struct list){0};
    if (notes.count)
        qsort((void *)notes.items, notes.count, sizeof *notes.items, compare_notes);
    const struct note *previous = NULL;
    FOR_EACH(const struct note *, note, notes) {
        if (!note->text)
            continue;
        if (!previous || compare_lines(&previous->place, &note->place))
            write_heading(kernel->report, note->place);
        previous = note;
        fputs("    ", kernel->report);
        if (note->place.column)
            fprintf(kernel->report, "column %u: ", note->place.column);
        fputs(note->text, kernel->report);
        unsigned copies = take_copies(&notes, note_index);
        if (copies > 1)
            fprintf(kernel->report, " (%u copies)", copies);
        fputc('\n', kernel->report);
    }
}
