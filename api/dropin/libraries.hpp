// The libraries around a drop-in: those that it stands in front of, and libanole.
#pragma once

#include <string>

#include "api/dropin/call.hpp"

namespace anole::dropin {

/// The definition that the program would have reached without this library, or null.
void* find_next(const char* name);
/// The one that libanole, which must be loaded, was linked with.
void* find_ours(const char* name);
/// Either, or else the program ends.
void* require_next(const char* name);

/// The file that holds this address, without links.
std::string file_of(const void* address);
/// Whether the BLAS that `routine` works with has 64-bit integers under the usual names.
bool has_wide_integers(const void* routine);

/// Loads libanole. Null, after one warning, if that fails.
const Service* service();
/// These two do not load it.
bool is_loaded();
bool in_kernel();

}  // namespace anole::dropin
