// Ends the program at a call of cuBLAS or cuSOLVER that is given another device's memory, stream or
// handle. The build lists the functions that libanole calls.
#include <cublas_v2.h>
#include <cusolverDn.h>

#include <string_view>
#include <type_traits>

#include "testing/virtual_gpus/ledger.hpp"

namespace anole::virtual_gpus {
namespace {

template <class Argument>
void before(std::string_view name, Argument argument) {
  if constexpr (std::is_pointer_v<Argument>) {
    if (name.find("Destroy") != std::string_view::npos) return Ledger::get().remove(argument);
    Ledger::get().require_on(current, argument, name.data());
  }
}

template <class Argument>
void after(Argument argument) {
  if constexpr (std::is_same_v<Argument, cublasHandle_t*> ||
                std::is_same_v<Argument, cusolverDnHandle_t*>) {
    Ledger::get().enter(*argument, 0);
  }
}

template <const char* Name, class Result, class... Arguments>
Result watched(Arguments... arguments) {
  static auto* const next = reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, Name));
  (before(Name, arguments), ...);
  const Result result = next(arguments...);
  (after(arguments), ...);
  return result;
}

template <const char* Name, class Result, class... Arguments>
constexpr auto watch(Result (* /*declared*/)(Arguments...)) {
  return watched<Name, Result, Arguments...>;
}

// Of cublasGemmEx, whose header adds an overload.
template <const char* Name>
constexpr auto watch(cublasStatus_t (* /*declared*/)(
    cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const void*, const void*,
    cudaDataType, int, const void*, cudaDataType, int, const void*, void*, cudaDataType, int,
    cublasComputeType_t, cublasGemmAlgo_t)) {
  return watched<Name, cublasStatus_t, cublasHandle_t, cublasOperation_t, cublasOperation_t, int,
                 int, int, const void*, const void*, cudaDataType, int, const void*, cudaDataType,
                 int, const void*, void*, cudaDataType, int, cublasComputeType_t, cublasGemmAlgo_t>;
}

}  // namespace

// C++ can define a function only by spelling its parameters again, so each symbol is a jump.
#define ANOLE_WATCH(function)                                                            \
  constexpr char name_of_##function[] = #function;                                       \
  extern "C" __attribute__((used, visibility("hidden"))) const auto watched_##function = \
      watch<name_of_##function>(function);                                               \
  asm(".text; .globl " #function "; .type " #function ", @function; " #function          \
      ": jmp *watched_" #function "(%rip)");

#if __has_include("library_calls.inc")  // not before the first build
#include "library_calls.inc"
#endif

}  // namespace anole::virtual_gpus
