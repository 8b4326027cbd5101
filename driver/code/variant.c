/* Chooses among a function's variants, and decides when to make another. */
#include "driver/code/variant.h"

#include "driver/compiler/cache.h"
#include "driver/object/context.h"
#include "driver/program/kernel.h"

#include <stdlib.h>
#include <string.h>

/* Each variant costs a compilation, so a program that sweeps sizes must not get one for each.
 * Formats matter more to speed than sizes do, and there are fewer of them. */
enum { MOST_WITH_LOCAL_SIZE = 4, MOST_WITH_CONSTANTS = 16 };

static bool matches(const struct variant_key *one, const struct variant_key *other, size_t count)
{
    if (one->local_size[0] != other->local_size[0] || one->local_size[1] != other->local_size[1] ||
        one->local_size[2] != other->local_size[2] || one->flags != other->flags ||
        one->unset_arguments != other->unset_arguments)
        return false;
    if (!one->constants || !other->constants)
        return one->constants == other->constants;
    return !memcmp(one->constants, other->constants, count * sizeof *one->constants);
}

static bool has_bound_values(const struct variant *variant, const struct argument *arguments)
{
    return tuning_suits(&variant->tuning, variant->tuning.versions, arguments);
}

static bool is_quick(const struct variant *variant)
{
    return variant->tuning.versions[0].machine_code.is_quick;
}

static bool is_fast_enough(const struct variant *variant, const struct variant_key *key)
{
    return !is_quick(variant) ||
           (variant->key.quick_rounds <= key->quick_rounds && !variant->is_retired);
}

static struct variant *find(struct variant *list, const struct variant_key *key,
                            const struct function *function)
{
    while (list && !(matches(&list->key, key, function->constant_count) &&
                     has_bound_values(list, key->arguments) && is_fast_enough(list, key)))
        list = list->next;
    return list;
}

/* Once a value that was compiled in has changed, no more are. */
static bool values_have_held(const struct variant *list, const struct argument *arguments)
{
    for (; list; list = list->next)
        if (!has_bound_values(list, arguments))
            return false;
    return true;
}

/* Takes out of `key` something that the function has enough variants of, if there is any. */
static bool generalize(struct variant_key *key, const struct variant *list)
{
    unsigned with_local_size = 0, with_constants = 0;
    for (; list && !is_quick(list); list = list->next) {
        with_local_size += list->key.local_size[0] != 0;
        with_constants += list->key.constants != NULL;
    }
    if (key->local_size[0] && with_local_size >= MOST_WITH_LOCAL_SIZE)
        memset(key->local_size, 0, sizeof key->local_size);
    else if (key->constants && with_constants >= MOST_WITH_CONSTANTS)
        key->constants = NULL;
    else
        return false;
    return true;
}

static void describe_arguments(struct weft_variant_argument *arguments,
                               const struct function *function, const struct variant_key *key,
                               bool offers_values)
{
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const struct parameter *parameter = &function->parameters[i];
        arguments[i] = (struct weft_variant_argument){parameter->kind, parameter->offset, 0, 0};
        if (key->constants &&
            (parameter->kind == WEFT_ARGUMENT_IMAGE || parameter->kind == WEFT_ARGUMENT_SAMPLER)) {
            arguments[i].is_constant = 1;
            arguments[i].constant = key->constants[parameter->constant_index];
        } else if (offers_values) {
            arguments[i].constant = key->arguments[i].offer;
            arguments[i].is_constant = arguments[i].constant != 0;
        }
    }
}

/* It has no code yet. Only a function's first variant may be quick. */
static struct variant *create(struct function *function, struct variant_key key)
{
    const struct variant *list = function->variants;
    size_t constant_bytes = function->constant_count * sizeof(uint32_t);
    size_t argument_bytes = function->parameter_count * sizeof(struct weft_variant_argument);
    struct variant *variant = calloc(1, sizeof *variant + argument_bytes + constant_bytes);
    if (!variant)
        return NULL;
    variant->key = key;
    variant->key.arguments = NULL;
    if (key.constants)
        variant->key.constants =
            memcpy(variant->arguments + function->parameter_count, key.constants, constant_bytes);
    describe_arguments(variant->arguments, function, &key, values_have_held(list, key.arguments));
    struct tuning *tuning = &variant->tuning;
    tuning->function = function;
    tuning->arguments = variant->arguments;
    tuning->variant.quick_rounds = list ? 0 : key.quick_rounds;
    tuning->variant.flags = key.flags;
    tuning->variant.unset_arguments = key.unset_arguments;
    memcpy(tuning->variant.local_size, key.local_size, sizeof key.local_size);
    return variant;
}

static void destroy(void *attachment)
{
    struct variant *variant = attachment;
    if (variant->successor)
        destroy(variant->successor);
    tuning_finish(&variant->tuning);
    free(variant);
}

/* Returns the one that is in the list afterwards, which is another thread's if that was faster.
 * Quick code joins only an empty list, so any other variant is found before it. */
static struct variant *publish(struct function *function, const struct variant_key *key,
                               struct variant *variant)
{
    struct variant *head = atomic_load(&function->variants);
    while (!head || !is_quick(variant)) {
        struct variant *earlier = find(head, key, function);
        if (earlier && !is_quick(earlier)) {
            destroy(variant);
            return earlier;
        }
        variant->next = head;
        if (atomic_compare_exchange_weak(&function->variants, &head, variant))
            break;
    }
    binary_attach(function->binary, &variant->attachment, destroy);
    return variant;
}

/* Leaves in `key` what a new variant would be made for. */
static struct variant *find_or_generalize(struct variant *list, struct variant_key *key,
                                          const struct function *function)
{
    struct variant *variant = NULL;
    do
        variant = find(list, key, function);
    while (!variant && generalize(key, list));
    return variant;
}

struct variant *variant_find(const struct function *function, const struct variant_key *key)
{
    struct variant *list = function->variants, *variant = find(list, key, function);
    if (variant)
        return variant;
    struct variant_key general = *key;
    return generalize(&general, list) ? find_or_generalize(list, &general, function) : NULL;
}

/* A second launch shows that the kernel is hot. It is the last to run quick code, and meanwhile the
 * full code is compiled into the cache, where the third finds it or waits for it. */
static struct variant *retire(struct variant *quick, const struct variant_key *key)
{
    if (atomic_exchange(&quick->is_retired, true) || !cache_folder())
        return NULL;
    quick->successor = create(quick->tuning.function, *key);
    if (quick->successor)
        tuning_compile_ahead(&quick->successor->tuning);
    return quick;
}

struct variant *variant_for(cl_context context, struct function *function, struct variant_key key,
                            enum machine_code_source source)
{
    struct variant *variant = find_or_generalize(function->variants, &key, function);
    if (variant && is_quick(variant))
        variant = retire(variant, &key);
    if (variant)
        return variant;
    variant = create(function, key);
    if (variant && tuning_init(&variant->tuning, context, source))
        return publish(function, &key, variant);
    if (!variant && source != FROM_CACHE_ONLY)
        context_report(context, CL_OUT_OF_RESOURCES, "out of host memory");
    free(variant);
    return NULL;
}
