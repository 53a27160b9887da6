// C++ can define a function only by spelling its parameters again. An indirect function (GNU ifunc)
// needs none: the loader binds its symbol to a template that takes them from the prototype.
#pragma once

/// Defines the C function `symbol` as the one that follows it.
#define ANOLE_DEFINE_AS(symbol, ...)                                                    \
  extern "C" __attribute__((                                                            \
      no_sanitize("address", "undefined"))) decltype(__VA_ARGS__)* resolve_##symbol() { \
    return __VA_ARGS__;                                                                 \
  }                                                                                     \
  extern "C" __attribute__((visibility("default"),                                      \
                            ifunc("resolve_" #symbol))) decltype(__VA_ARGS__) symbol;
