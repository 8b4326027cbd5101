// Counts words, numbers and quoted strings in each line of text with a state machine.
//: global 32768
//: local 64
//: out uint 4*32768
//: in uchar 128*32768 32 127
//: in uint 32768 32 129
enum { BETWEEN, WORD, NUMBER, STRING, ESCAPE };
#define IS_DIGIT(c) ((c) >= '0' && (c) <= '9')
#define IS_LETTER(c) ((((c) | 32) >= 'a' && ((c) | 32) <= 'z') || (c) == '_')

__kernel void run(__global uint4 *summary, __global const char *text, __global const uint *line_length)
{
    const size_t line = get_global_id(0);
    __global const char *p = text + 128 * line, *end = p + line_length[line];
    uint words = 0, numbers = 0, strings = 0, hash = 2166136261u;
    int state = BETWEEN;
    while (p != end) {
        const char c = *p++;
        switch (state) {
        case WORD:
            if (IS_LETTER(c) || IS_DIGIT(c)) hash = (hash ^ c) * 16777619u;
            else { state = BETWEEN; --p; }
            break;
        case NUMBER:
            if (!IS_DIGIT(c) && c != '.') { state = BETWEEN; --p; }
            break;
        case STRING:
            if (c == '\\') state = ESCAPE;
            else if (c == '"') { strings++; state = BETWEEN; }
            break;
        case ESCAPE:
            state = STRING;
            break;
        default:
            if (c == '#' && p != end && *p == '!') goto done;
            if (c == '"') state = STRING;
            else if (IS_DIGIT(c)) { numbers++; state = NUMBER; }
            else if (IS_LETTER(c)) { words++; state = WORD; --p; }
        }
    }
done:
    summary[line] = (uint4)(words, numbers, strings, hash);
}
