// Brings the ranks' records together.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "runtime/communicator.hpp"

namespace anole::detail {

/// Every rank's list.
template <class T>
requires std::is_trivially_copyable_v<T> std::vector<std::vector<T>> gather_lists(
    const runtime::Communicator& communicator, const std::vector<T>& mine,
    runtime::Communicator::Among among = runtime::Communicator::Among::All) {
  const auto* first = reinterpret_cast<const char*>(mine.data());
  const auto all = communicator.gather_bytes({first, first + mine.size() * sizeof(T)}, among);
  std::vector<std::vector<T>> lists;
  for (const std::string& bytes : all.bytes) {
    std::ranges::copy(bytes,
                      reinterpret_cast<char*>(lists.emplace_back(bytes.size() / sizeof(T)).data()));
  }
  return lists;
}

/// Every rank's names, which may have any byte but zero.
inline std::vector<std::vector<std::string>> gather_names(const runtime::Communicator& communicator,
                                                          const std::vector<std::string>& mine) {
  std::string joined;
  for (const std::string& name : mine) joined += name + '\0';
  std::vector<std::vector<std::string>> lists;
  for (const std::string& bytes : communicator.gather_bytes(joined).bytes) {
    std::vector<std::string>& names = lists.emplace_back();
    for (std::size_t at = 0; at < bytes.size(); at += names.back().size() + 1) {
      names.emplace_back(&bytes[at]);
    }
  }
  return lists;
}

}  // namespace anole::detail
