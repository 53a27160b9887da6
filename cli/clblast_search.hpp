// The part of anole tune that chooses CLBlast's parameters.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>

namespace anole::cli {

/// Times some sets of parameters for gemm. After `adopt(sets)`, new contexts must use those sets,
/// by precision, on their one device. The last call has those that beat CLBlast's own.
void search_clblast(bool double_precision, double budget,
                    const std::function<void(const nlohmann::ordered_json&)>& adopt);

}  // namespace anole::cli
