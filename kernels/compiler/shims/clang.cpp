/* Runs Clang's parser and code generator, and none of its LLVM pipeline. */
#include "kernels/compiler/shims/shims.h"

#include <clang/AST/ASTMutationListener.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Sema/Lookup.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace
{

using namespace llvm;

class ObservedFiles : public vfs::ProxyFileSystem
{
    const shim_clang_job &job;

  public:
    explicit ObservedFiles(const shim_clang_job &job)
        : ProxyFileSystem(vfs::getRealFileSystem()), job(job)
    {
    }
    ErrorOr<vfs::Status> status(const Twine &path) override
    {
        job.will_access(job.observer, path.str().c_str());
        return ProxyFileSystem::status(path);
    }
    ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override
    {
        job.will_access(job.observer, path.str().c_str());
        return ProxyFileSystem::openFileForRead(path);
    }
};

/* Clang declares OpenCL's builtins only for a name that it finds nothing under, so a function of
 * the program would hide them. They are declared for good when the program first uses their name.
 */
class BuiltinOverloads : public clang::ASTMutationListener
{
    clang::CompilerInstance &instance;
    DenseSet<const clang::IdentifierInfo *> names;

    void declare_builtins(clang::NamedDecl &own)
    {
        clang::Sema &sema = instance.getSema();
        clang::LookupResult builtins(sema, own.getDeclName(), own.getLocation(),
                                     clang::Sema::LookupOrdinaryName);
        builtins.suppressDiagnostics();
        sema.LookupBuiltin(builtins);
        auto *function = dyn_cast<clang::FunctionDecl>(&own);
        for (clang::NamedDecl *builtin : builtins) {
            if (function && !sema.IsOverload(function, builtin->getAsFunction(), false))
                continue;
            sema.getASTContext().getTranslationUnitDecl()->addDecl(builtin);
            sema.PushOnScopeChains(builtin, sema.TUScope, false);
        }
    }
    void AddedVisibleDecl(const clang::DeclContext *context, const clang::Decl *added) override
    {
        auto *own = dyn_cast<clang::NamedDecl>(const_cast<clang::Decl *>(added));
        if (!context->isTranslationUnit() || !own || !own->getIdentifier() ||
            !own->getUnderlyingDecl()->getAsFunction() || own->getUnderlyingDecl()->isImplicit())
            return;
        unsigned id = own->getIdentifier()->getBuiltinID();
        bool is_clangs_own = id && !own->getASTContext().BuiltinInfo.isPredefinedLibFunction(id);
        if (!is_clangs_own && names.insert(own->getIdentifier()).second)
            declare_builtins(*own);
    }

  public:
    explicit BuiltinOverloads(clang::CompilerInstance &instance) : instance(instance)
    {
    }
};

class GenerateModule : public clang::ASTFrontendAction
{
    LLVMContext &context;
    clang::CodeGenerator *generator = nullptr;

    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &instance,
                                                          StringRef name) override
    {
        std::unique_ptr<clang::CodeGenerator> consumer(clang::CreateLLVMCodeGen(
            instance.getDiagnostics(), name, instance.getVirtualFileSystemPtr(),
            instance.getHeaderSearchOpts(), instance.getPreprocessorOpts(),
            instance.getCodeGenOpts(), context));
        generator = consumer.get();
        return consumer;
    }
    void ExecuteAction() override
    {
        BuiltinOverloads overloads(getCompilerInstance());
        getCompilerInstance().getASTContext().setASTMutationListener(&overloads);
        ASTFrontendAction::ExecuteAction();
        getCompilerInstance().getASTContext().setASTMutationListener(nullptr);
    }
    void EndSourceFileAction() override
    {
        module = generator ? generator->ReleaseModule().release() : nullptr;
    }

  public:
    Module *module = nullptr;
    explicit GenerateModule(LLVMContext &context) : context(context)
    {
    }
};

MemoryBufferRef view_of(const shim_file &file)
{
    return {StringRef(file.contents, file.size), file.path};
}

IntrusiveRefCntPtr<vfs::FileSystem> file_system_of(const shim_clang_job &job)
{
    auto layers =
        makeIntrusiveRefCnt<vfs::OverlayFileSystem>(makeIntrusiveRefCnt<ObservedFiles>(job));
    auto in_memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
    layers->pushOverlay(in_memory);
    for (const shim_file &file : ArrayRef(job.files, job.file_count))
        in_memory->addFileNoOwn(file.path, 0, view_of(file));
    return layers;
}

Module *compile(LLVMContext &context, const shim_clang_job &job, raw_ostream &log)
{
    clang::CompilerInstance instance;
    clang::DiagnosticOptions defaults;
    clang::DiagnosticsEngine option_errors(clang::DiagnosticIDs::create(), defaults,
                                           new clang::TextDiagnosticPrinter(log, defaults));
    if (!clang::CompilerInvocation::CreateFromArgs(
            instance.getInvocation(), ArrayRef(job.arguments, job.argument_count), option_errors))
        return nullptr;
    clang::FrontendInputFile &input = instance.getFrontendOpts().Inputs.front();
    input = clang::FrontendInputFile(view_of(job.source), input.getKind());
    instance.setVirtualFileSystem(file_system_of(job));
    instance.createDiagnostics(new clang::TextDiagnosticPrinter(log, instance.getDiagnosticOpts()));
    instance.setVerboseOutputStream(log);
    GenerateModule action(context);
    return instance.ExecuteAction(action) ? action.module : nullptr;
}

} // namespace

LLVMModuleRef shim_clang(LLVMContextRef context, const shim_clang_job *job, FILE *log)
{
    std::string text;
    raw_string_ostream stream(text);
    Module *module = compile(*reinterpret_cast<LLVMContext *>(context), *job, stream);
    fputs(text.c_str(), log);
    return reinterpret_cast<LLVMModuleRef>(module);
}
