/* Chooses a kernel's features and range, and expands the templates of grammar.h into its source. */
#include "generator.h"

#include "grammar.h"
#include "tests/support/random.h"

#include <stdio.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { MOST_ITEMS = 4096, MOST_GROUP_ITEMS = 256 };

static const char opening[] =
    "uint x = get_global_id(0), y = get_global_id(1), turn = 0;\n"
    "uint items = get_global_size(0) * get_global_size(1) * get_global_size(2);\n"
    "uint g = (get_global_id(2) * get_global_size(1) + y) * get_global_size(0) + x - "
    "get_global_offset(0);\n"
    "global uint *mine = out + SHARED_WORDS;\n"
    "uint a = x, b = in[g % n], c = m, d = 5, own[8] = {1, 2, 3};\n"
    "uint4 quad = VECTOR(uint4, a, b, 2, 3);\n"
    "float f = (b & 255) / 256.0f;\n";

static const char group_opening[] =
    "LOCAL uint shared[MOST_GROUP_ITEMS];\n"
    "uint size = get_local_size(0) * get_local_size(1) * get_local_size(2);\n"
    "uint l = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + "
    "get_local_id(0);\n";

static const char ending[] = "vstore4(VECTOR(uint4, a, b, c, d), g, mine + 15 * items);\n"
                             "mine[19 * items + g] = sum(quad) + own[a & 7];\n"
                             "mine[20 * items + g] = as_uint(f);\n}\n";

struct generator {
    uint64_t random;
    FILE *output;
    bool has[FEATURE_COUNT], has_groups, has_barriers;
    bool is_convergent; /* the group meets again, so no work-item may return early */
    const struct feature *features[FEATURE_COUNT];
    unsigned feature_count;
    unsigned statements; /* so far */
};

/* How much may still be nested. */
struct depth {
    int statements, expressions;
};

static void expand(struct generator *generator, const char *text, struct depth depth,
                   unsigned number);

static bool chance(struct generator *generator, unsigned percent)
{
    return random_below(&generator->random, 100) < percent;
}

static const char *one_of(struct generator *generator, const char *const *templates)
{
    size_t count = 1;
    while (templates[count])
        count++;
    return templates[random_below(&generator->random, count)];
}

/* One of the kernel's features, or else one that has no templates. */
static const struct feature *maybe_feature(struct generator *generator, unsigned percent)
{
    static const struct feature none;
    if (!generator->feature_count || !chance(generator, percent))
        return &none;
    return generator->features[random_below(&generator->random, generator->feature_count)];
}

static const char *choose_statement(struct generator *generator, char kind, struct depth depth)
{
    bool may_nest = depth.statements > 0;
    if (kind == 'S')
        return one_of(generator, may_nest && chance(generator, 35) ? compound_lane_statements
                                                                   : lane_statements);
    if (kind == 'R')
        return one_of(generator, may_nest && chance(generator, 30) ? compound_round_statements
                                                                   : round_statements);
    if (kind == 'V')
        return one_of(generator, may_nest && chance(generator, 30) ? compound_vector_statements
                                                                   : vector_statements);
    const struct feature *feature = maybe_feature(generator, 60);
    if (kind == 'B' && feature->group_statements)
        return one_of(generator, feature->group_statements);
    if (kind == 'B' && may_nest && chance(generator, 25))
        return one_of(generator, convergent_statements);
    if (kind == 'B' && generator->has_barriers && chance(generator, 30))
        return one_of(generator, barrier_statements);
    if (kind == 'L' && chance(generator, 30))
        return one_of(generator, loop_statements);
    if (!generator->is_convergent && chance(generator, 3))
        return "if (%c) return;";
    if (may_nest && chance(generator, 45))
        return one_of(generator, compound_statements);
    return one_of(generator, feature->statements ? feature->statements : simple_statements);
}

static void write_block(struct generator *generator, char kind, struct depth depth, unsigned count)
{
    fputs("{\n", generator->output);
    for (unsigned i = 0; i < count; i++) {
        expand(generator, choose_statement(generator, kind, depth),
               (struct depth){depth.statements - 1, 2}, ++generator->statements);
        fputc('\n', generator->output);
    }
    fputs("}", generator->output);
}

static void write_jump(struct generator *generator, unsigned number, unsigned blocks)
{
    fprintf(generator->output, "goto block%u_%u; ", number,
            (unsigned)random_below(&generator->random, blocks + 1));
}

/* To one, two or four blocks, of which the last one is the end. */
static void write_branch(struct generator *generator, unsigned number, unsigned blocks,
                         bool is_uniform)
{
    const struct depth depth = {0, 1};
    if (chance(generator, 25)) {
        expand(generator,
               is_uniform || chance(generator, 20) ? "switch ((%u + fuel%n) & 3) {"
                                                   : "switch ((%e + fuel%n) & 3) {",
               depth, number);
        for (unsigned value = 0; value < 3; value++) {
            fprintf(generator->output, "case %u: ", value);
            write_jump(generator, number, blocks);
        }
        fputs("} ", generator->output);
    } else if (chance(generator, 85)) {
        expand(generator,
               is_uniform || chance(generator, 20) ? "if ((%u + fuel%n) & %{1 2}) "
               : chance(generator, 50)             ? "if (%v >> fuel%n & 1) "
                                                   : "if (%c) ",
               depth, number);
        write_jump(generator, number, blocks);
    }
    write_jump(generator, number, blocks);
}

/* Any control-flow graph: loops may have several entries and exits, and overlap. Each block uses up
 * fuel and leaves its trace in a variable. */
static void write_graph(struct generator *generator, bool is_uniform, struct depth depth,
                        unsigned number)
{
    unsigned blocks = 2 + (unsigned)random_below(&generator->random, is_uniform ? 3 : 6);
    fprintf(generator->output, "{ uint fuel%u = 12; ", number);
    write_branch(generator, number, blocks, is_uniform);
    for (unsigned block = 0; block < blocks; block++) {
        fprintf(generator->output, "\nblock%u_%u: if (!fuel%u--) goto block%u_%u; d = d * 9 + %u; ",
                number, block, number, number, blocks, block);
        if (chance(generator, 60))
            write_block(generator, is_uniform ? 'B' : 'b', (struct depth){depth.statements - 1, 0},
                        1);
        write_branch(generator, number, blocks, is_uniform);
    }
    fprintf(generator->output, "\nblock%u_%u:; }", number, blocks);
}

static const char *choose_value(struct generator *generator, bool may_nest)
{
    if (!may_nest || chance(generator, 25))
        return one_of(generator, leaves);
    const struct feature *feature = maybe_feature(generator, 20);
    return one_of(generator, feature->expressions ? feature->expressions : expressions);
}

static const char *choose_expression(struct generator *generator, char kind, bool may_nest)
{
    switch (kind) {
    case 'v':
        return "%{a b c d}";
    case 'k':
        return "%{0u 1u 2u 3u 4u 5u 8u 17u}";
    case 'u':
        return one_of(generator, uniform_leaves);
    case 'p':
        return one_of(generator, id_patterns);
    case 'm':
        return may_nest ? one_of(generator, invariant_reals) : "0.25f";
    case 'c':
        return may_nest ? one_of(generator, conditions) : "(%v & 2)";
    case 'i':
        if (may_nest && chance(generator, 75))
            return one_of(generator, indices);
        return generator->has_groups && chance(generator, 30)
                   ? one_of(generator, group_leaves)
                   : indices[random_below(&generator->random, 3)];
    default:
        return choose_value(generator, may_nest);
    }
}

/* Writes one of the words in braces, and returns the closing brace. */
static const char *write_word(struct generator *generator, const char *brace)
{
    const char *end = strchr(brace, '}'), *chosen = brace;
    unsigned words = 1;
    for (const char *at = brace; at < end; at++)
        if (*at == ' ' && !random_below(&generator->random, ++words))
            chosen = at;
    fwrite(chosen + 1, 1, strcspn(chosen + 1, " }"), generator->output);
    return end;
}

static void expand(struct generator *generator, const char *text, struct depth depth,
                   unsigned number)
{
    for (; *text; text++) {
        bool is_plain = *text != '%' || text[1] == '%';
        text += *text == '%';
        if (is_plain) {
            fputc(*text, generator->output);
        } else if (*text == 'n') {
            fprintf(generator->output, "%u", number);
        } else if (*text == '{') {
            text = write_word(generator, text);
        } else if (*text == 'g' || *text == 'G') {
            write_graph(generator, *text == 'G', depth, number);
        } else if (strchr("bBLSRV", *text)) {
            write_block(generator, *text, depth, 1 + (unsigned)random_below(&generator->random, 2));
        } else {
            /* An index does not use up depth, since it is the indices that have shapes. */
            int left = depth.expressions - (*text != 'i' || chance(generator, 60));
            fputs(*text == 'e' ? "(uint)" : "", generator->output);
            expand(generator,
                   choose_expression(generator, *text, depth.expressions > -(*text == 'i')),
                   (struct depth){0, left}, number);
        }
    }
}

/* NULL for a kernel of free form. */
static const struct outline *outline_of(uint64_t seed)
{
    return seed % 100 >= 70 ? &outlines[seed % OUTLINE_COUNT] : NULL;
}

bool is_also_c(uint64_t seed)
{
    return outline_of(seed) ? outline_of(seed)->is_also_c : seed % 10 >= FEATURE_COUNT;
}

static void choose_features(struct generator *generator, uint64_t seed)
{
    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        generator->has[i] = i == seed % 10 || (!is_also_c(seed) && chance(generator, 8));
        if (generator->has[i])
            generator->features[generator->feature_count++] = &features[i];
    }
    bool has_meetings = generator->has[SUB_GROUPS] || generator->has[COLLECTIVES];
    generator->has_groups = has_meetings || chance(generator, 60);
    generator->has_barriers = generator->has_groups && chance(generator, has_meetings ? 40 : 70);
    generator->is_convergent = has_meetings || generator->has_barriers;
}

static void choose_range(struct generator *generator, struct random_kernel *kernel)
{
    static const size_t local_sizes[][3] = {
        {64, 1, 1}, {128, 1, 1}, {32, 1, 1}, {71, 1, 1}, {48, 1, 1}, {5, 1, 1},
        {16, 8, 1}, {8, 8, 1},   {32, 4, 1}, {4, 4, 2},  {1, 40, 1}, {3, 5, 2},
        {20, 3, 1}, {2, 32, 1},  {16, 2, 2}, {1, 1, 1},
    };
    const size_t *local_size = local_sizes[random_below(&generator->random, COUNT_OF(local_sizes))];
    bool is_ragged = generator->feature_count && chance(generator, 40);
    kernel->dimensions = local_size[2] > 1 ? 3 : local_size[1] > 1 ? 2 : 1;
    for (unsigned d = 0; d < 3; d++) {
        kernel->local_size[d] = local_size[d];
        kernel->global_size[d] =
            local_size[d] *
            (d < kernel->dimensions ? 1 + random_below(&generator->random, d ? 2 : 5) : 1);
        if (!d && local_size[0] * local_size[1] == 1)
            kernel->global_size[d] *= 25;
        if (is_ragged && d < kernel->dimensions)
            kernel->global_size[d] += random_below(&generator->random, local_size[d]);
    }
    kernel->offset[0] = chance(generator, 30) ? random_below(&generator->random, 20) : 0;
    kernel->m = (uint32_t)random_below(&generator->random, 8);
}

static void write_header(struct generator *generator)
{
    FILE *output = generator->output;
#define DEFINE(name, value) fprintf(output, "#define " name " %d\n", value)
#define SHARE(name) DEFINE(#name, name)
    SHARE(SUM_WORDS), SHARE(SHARED_WORDS), SHARE(MOST_ITEMS), SHARE(MOST_GROUP_ITEMS);
    SHARE(ROW_CELLS), SHARE(LOW_CELLS), SHARE(CELLS), SHARE(HIGH_BYTE);
    DEFINE("HAS_GROUPS", generator->has_groups);
    DEFINE("HAS_BARRIERS", generator->has_barriers);
    DEFINE("SUB_GROUP_SIZE", 4 << random_below(&generator->random, 4));
#define INCLUDE(file)                                                                              \
    fprintf(output, "#include \"%s/tests/vectorizer/random/%s.cl\"\n", WEFT_SOURCE_FOLDER, file)
    INCLUDE("basics");
    if (generator->feature_count)
        INCLUDE("values");
    for (unsigned i = 0; i < generator->feature_count; i++)
        if (generator->features[i]->file)
            INCLUDE(generator->features[i]->file);
    fprintf(output,
            "%skernel void run(global uint *out, global const uint *in, uint n, uint m%s)\n",
            generator->has[SUB_GROUPS] ? "SUB_GROUP_ATTRIBUTE " : "",
            generator->has[IMAGES] ? ", IMAGE_PARAMETERS" : "");
}

static void write_body(struct generator *generator)
{
    fprintf(generator->output, "{\n%s%s", opening, generator->has_groups ? group_opening : "");
    for (unsigned i = 0; i < generator->feature_count; i++)
        if (generator->features[i]->start)
            fprintf(generator->output, "%s\n", generator->features[i]->start);
    if (!generator->feature_count)
        write_graph(generator, false, (struct depth){2, 0}, ++generator->statements);
    write_block(generator, generator->is_convergent ? 'B' : 'b', (struct depth){3, 0},
                (generator->feature_count ? 3 : 1) + (unsigned)random_below(&generator->random, 3));
    for (unsigned i = 0; i < generator->feature_count; i++)
        if (generator->features[i]->end)
            fprintf(generator->output, "%s\n", generator->features[i]->end);
    fputs(ending, generator->output);
}

static void follow_outline(struct generator *generator, const struct outline *outline,
                           struct random_kernel *kernel)
{
    const size_t *size =
        outline->local_sizes[random_below(&generator->random, COUNT_OF(outline->local_sizes))];
    kernel->dimensions = size[1] > 1 ? 2 : 1;
    for (unsigned d = 0; d < 3; d++) {
        kernel->local_size[d] = d < 2 ? size[d] : 1;
        kernel->global_size[d] = kernel->local_size[d] * (d ? 1 : outline->groups);
    }
    kernel->offset[0] = random_below(&generator->random, 2) * 5;
    kernel->m = (uint32_t)random_below(&generator->random, 8);
    generator->has_groups = true;
    write_header(generator);
    fprintf(generator->output, "{\n%s%s#undef CARRY\n", opening, group_opening);
    expand(generator, outline->body, (struct depth){2, 2}, 0);
    fputs(ending, generator->output);
}

struct random_kernel generate_kernel(uint64_t seed)
{
    struct random_kernel kernel = {.version = "CL1.2"};
    size_t length;
    struct generator generator = {.random = seed,
                                  .output = open_memstream(&kernel.source, &length)};
    if (outline_of(seed)) {
        follow_outline(&generator, outline_of(seed), &kernel);
        fclose(generator.output);
        return kernel;
    }
    choose_features(&generator, seed);
    kernel.has_images = generator.has[IMAGES];
    if (generator.feature_count)
        kernel.version = chance(&generator, 75) ? "CL3.0" : "CL2.0";
    choose_range(&generator, &kernel);
    write_header(&generator);
    write_body(&generator);
    fclose(generator.output);
    return kernel;
}
