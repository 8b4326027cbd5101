/* SPIR-V modules: setting a specialization constant leaves the instructions whole. */
#include "driver/compiler/spirv_module.h"
#include "tests/fuzz/fuzzer.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    struct buffer module = {0};
    buffer_append(&module, (uint32_t[]){0x07230203, 0x10000, 0, 0, 0}, 5 * sizeof(uint32_t));
    /* Small words, with a length in each, make whole instructions likely. */
    for (size_t i = 0; i < size; i++)
        buffer_append(&module, &(uint32_t){(uint8_t)data[i] | (data[i] > 8 ? 4 << 16 : 0)},
                      sizeof(uint32_t));
    for (uint32_t id = 0; id < 3 && !spirv_module_fault(buffer_bytes(&module)); id++) {
        char *value = calloc(spirv_constant_size(buffer_bytes(&module), id) + 1, 1);
        spirv_set_constant(&module, id, value);
        MUST(!spirv_module_fault(buffer_bytes(&module)));
        free(value);
    }
    spirv_module_fault((struct bytes){data, size});
    buffer_finish(&module);
    return 0;
}
