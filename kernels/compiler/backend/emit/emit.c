#include "kernels/compiler/backend/emit/emit.h"

#include <llvm-c/Support.h>
#include <string.h>

/* Two passes take quadratic time in large functions. One is told that every function is large, and
 * the other is left out for those that are. LLD resets the options each time that it links. */
static void set_generator_options(const struct kernel *kernel)
{
    enum { MOST_RESCHEDULED_INSTRUCTIONS = 10000 };
    bool is_large =
        kernel->is_huge || ir_instruction_count(kernel->work_group) > MOST_RESCHEDULED_INSTRUCTIONS;
    const char *options[] = {"weft-compiler", "-cgpp-huge-func=0",
                             is_large ? "-disable-post-ra=true" : "-disable-post-ra=false"};
    LLVMParseCommandLineOptions(COUNT_OF(options), options, NULL);
}

static LLVMMemoryBufferRef generate(struct kernel *kernel, LLVMCodeGenFileType type)
{
    LLVMMemoryBufferRef code = NULL;
    char *message = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(kernel->target->machine, kernel->ir.module, type,
                                            &message, &code))
        kernel_fail(kernel, "%s", message);
    LLVMDisposeMessage(message);
    return code;
}

/* An operation with a second use is not merged with the blend that follows it. */
static void keep_blends_apart(struct kernel *kernel)
{
    struct ir *ir = &kernel->ir;
    const char *name = "llvm.fake.use";
    LLVMValueRef use = LLVMGetOrInsertFunction(ir->module, name, strlen(name),
                                               LLVMFunctionType(ir->none, NULL, 0, true));
    FOR_FUNCTIONS(function, ir->module)
        FOR_BODY(instruction, function) {
            LLVMOpcode opcode = ir_opcode(instruction);
            if ((opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMAdd ||
                 opcode == LLVMBitCast) &&
                ir_is_kind(LLVMTypeOf(instruction), LLVMVectorTypeKind) &&
                ir_bits(ir, ir_element_type(LLVMTypeOf(instruction))) >= 32) {
                ir_before(ir, LLVMGetNextInstruction(instruction));
                ir_call(ir, use, &instruction, 1);
            }
        }
}

/* Instructions are then selected one by one, and take no operand from memory. */
static void select_plainly(struct kernel *kernel)
{
    FOR_FUNCTIONS(function, kernel->ir.module)
        if (!LLVMIsDeclaration(function))
            ir_add_attribute(&kernel->ir, function, "optnone");
}

static bool is_doubtful(const struct target *target, LLVMMemoryBufferRef object)
{
    return object && target->is_doubtful && target->is_doubtful(object);
}

LLVMMemoryBufferRef emit_object(struct kernel *kernel, const char *assembly_path)
{
    static void (*const remedies[])(struct kernel *kernel) = {keep_blends_apart, select_plainly};
    const struct target *target = kernel->target;
    set_generator_options(kernel);
    if (assembly_path) {
        char *message = NULL;
        LLVMModuleRef copy = LLVMCloneModule(kernel->ir.module);
        LLVMTargetMachineEmitToFile(target->machine, copy, assembly_path, LLVMAssemblyFile,
                                    &message);
        LLVMDisposeModule(copy);
        LLVMDisposeMessage(message);
    }
    LLVMMemoryBufferRef object = generate(kernel, LLVMObjectFile);
    for (size_t i = 0; i < COUNT_OF(remedies) && is_doubtful(target, object); i++) {
        LLVMDisposeMemoryBuffer(object);
        remedies[i](kernel);
        fprintf(kernel->report, "generated again, around a fault in LLVM's code generator\n");
        object = generate(kernel, LLVMObjectFile);
    }
    return object;
}
