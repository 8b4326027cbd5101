/* Parses each conversion, with OpenCL C's vector sizes and lengths, and hands the elements one at a
 * time to the C library. An argument's own type decides how its bytes are read. */
#include "driver/code/print.h"

#include "base/log.h"
#include "base/os/system.h"
#include "weft/opencl.h"

#include <CL/cl_half.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct conversion {
    char flags[8];
    int width;
    int precision;        /* negative if there is none */
    unsigned elements;    /* 1 unless it has a vector size */
    unsigned length_size; /* in bytes, or 0 if it has no length */
    char letter;
};

enum outcome { PRINTED, FULL, INVALID };

static int take_number(const char **format)
{
    enum { MOST = 100000000 };
    int number = 0;
    for (; **format >= '0' && **format <= '9'; ++*format)
        number = number < MOST ? number * 10 + (**format - '0') : number;
    return number;
}

static bool take_text(const char **format, const char *text)
{
    bool found = !strncmp(*format, text, strlen(text));
    *format += found ? strlen(text) : 0;
    return found;
}

static unsigned take_length(const char **format)
{
    static const struct {
        const char *text;
        unsigned size;
    } lengths[] = {{"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8},
                   {"l", 8},  {"z", 8},  {"t", 8}, {"j", 8}};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        if (take_text(format, lengths[i].text))
            return lengths[i].size;
    return 0;
}

/* `format` points past the percent sign, and is left past the conversion. */
static bool take_conversion(const char **format, struct conversion *conversion)
{
    *conversion = (struct conversion){0};
    for (; **format && strchr("-+ #0", **format); ++*format)
        if (!strchr(conversion->flags, **format))
            conversion->flags[strlen(conversion->flags)] = **format;
    conversion->width = take_number(format);
    conversion->precision = take_text(format, ".") ? take_number(format) : -1;
    conversion->elements = take_text(format, "v") ? (unsigned)take_number(format) : 1;
    conversion->length_size = take_length(format);
    conversion->letter = **format;
    if (!conversion->letter || !strchr("diouxXfFeEgGaAcsp", conversion->letter))
        return false;
    ++*format;
    return conversion->elements >= 1;
}

static double as_real(uint64_t bits, unsigned size)
{
    enum { HALF_SIGN = 0x8000 };
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } value = {bits};
    double real = size == 8 ? value.wide : value.narrow;
    /* The header's conversion overflows an int on the sign bit. */
    if (size < 4)
        real = (bits & HALF_SIGN ? -1.0 : 1.0) * cl_half_to_float((cl_half)(bits % HALF_SIGN));
    /* The sign of a NaN means nothing, and differs between CPUs. */
    return isnan(real) ? NAN : real;
}

static long long as_integer(uint64_t bits, unsigned size, const struct conversion *conversion)
{
    unsigned stated = conversion->length_size;
    if (!stated && conversion->elements == 1)
        stated = 4;
    unsigned spare_bits = 64 - 8 * (stated && stated < size ? stated : size);
    bits <<= spare_bits;
    return strchr("di", conversion->letter) ? (int64_t)bits >> spare_bits
                                            : (long long)(bits >> spare_bits);
}

static enum outcome put_text(struct print_sink *sink, const char *text, size_t length)
{
    if (length > sink->capacity - sink->used)
        return FULL;
    memcpy(sink->buffer + sink->used, text, length);
    sink->used += length;
    return PRINTED;
}

static enum outcome put_element(struct print_sink *sink, const struct conversion *conversion,
                                const struct weft_print_argument *argument, const char *bytes)
{
    char letter = conversion->letter;
    bool is_integer = strchr("diouxX", letter);
    if ((letter == 's' && argument->kind != WEFT_PRINT_POINTER) ||
        (size_t)conversion->width > sink->capacity ||
        (letter != 's' && conversion->precision > (long)sink->capacity))
        return INVALID;
    uint64_t bits = 0;
    void *pointer = NULL;
    memcpy(&bits, bytes, argument->element_bytes);
    memcpy((void *)&pointer, &bits, sizeof pointer);

    char format[24] = "%";
    strcat(strcat(format, conversion->flags), is_integer ? "*.*ll" : "*.*");
    format[strlen(format)] = letter;
    size_t room = sink->capacity - sink->used;
#define PUT(value)                                                                                 \
    snprintf(sink->buffer + sink->used, room, format, conversion->width, conversion->precision,    \
             value)
    int length = is_integer      ? PUT(as_integer(bits, argument->element_bytes, conversion))
                 : letter == 'c' ? PUT((int)(unsigned char)bits)
                 : letter == 's' ? PUT(pointer ? (const char *)pointer : "(null)")
                 : letter == 'p' ? PUT(pointer)
                                 : PUT(as_real(bits, argument->element_bytes));
#undef PUT
    if (length < 0 || (size_t)length >= room)
        return FULL;
    sink->used += (size_t)length;
    return PRINTED;
}

static enum outcome put_argument(struct print_sink *sink, const struct conversion *conversion,
                                 const struct weft_print_argument *argument, const char *values)
{
    if (conversion->elements > argument->element_count)
        return INVALID;
    enum outcome outcome = PRINTED;
    for (size_t i = 0; i < conversion->elements && outcome == PRINTED; i++) {
        outcome = put_text(sink, ",", i > 0);
        if (outcome == PRINTED)
            outcome = put_element(sink, conversion, argument,
                                  values + argument->offset + i * argument->element_bytes);
    }
    return outcome;
}

static enum outcome put_call(struct print_sink *sink, const char *format,
                             const struct weft_print_argument *arguments, uint32_t count,
                             const char *values)
{
    enum outcome outcome = PRINTED;
    for (uint32_t next = 0; *format && outcome == PRINTED;) {
        struct conversion conversion;
        if (take_text(&format, "%%")) {
            outcome = put_text(sink, "%", 1);
        } else if (take_text(&format, "%")) {
            outcome = take_conversion(&format, &conversion) && next < count
                          ? put_argument(sink, &conversion, &arguments[next++], values)
                          : INVALID;
        } else {
            size_t length = strcspn(format, "%");
            outcome = put_text(sink, format, length);
            format += length;
        }
    }
    if (outcome != PRINTED)
        sink->used = 0;
    return outcome;
}

int32_t print_call(void *sink, const char *format, const struct weft_print_argument *arguments,
                   uint32_t count, const void *values)
{
    /* A decimal point, whatever the host's locale: commas part a vector's elements. */
    void *hosts_locale = locale_enter_plain();
    if (!hosts_locale)
        return -1;
    enum outcome outcome = put_call(sink, format, arguments, count, values);
    locale_leave(hosts_locale);
    print_deliver(sink);
    if (outcome == FULL)
        log_message(LOG_ERRORS,
                    "printf: the text of one call is longer than the limit of %zu bytes",
                    ((struct print_sink *)sink)->capacity);
    return outcome == PRINTED ? 0 : -1;
}
