// Which sequences have used which of the program's arrays, since the program last had them.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "runtime/task.hpp"

namespace anole::runtime::starpu {

class Loans {
 public:
  void note(const Task& task) {
    for (const Operand& operand : task.operands) {
      if (!operand.tile.array->home) continue;
      const Loan loan{operand.tile.array, task.origin->status.get(),
                      operand.access != Access::Read};
      // The latest ones are those of the call at hand. An earlier one may stand twice.
      const auto latest = loans_.end() - std::min<Index>(std::ssize(loans_), 8);
      if (std::find(latest, loans_.end(), loan) == loans_.end()) loans_.push_back(loan);
    }
  }

  /// Ends a sequence's loans. Calls `visit(array, exclusive)` for each array that no other sequence
  /// uses, or that this one alone has written.
  void end(const detail::Status& sequence, auto visit) {
    struct Uses {
      bool ours = false, we_write = false, theirs = false, they_write = false;
    };
    std::map<const Array*, Uses> arrays;
    for (const Loan& loan : loans_) {
      Uses& uses = arrays[loan.array];
      (loan.sequence == &sequence ? uses.ours : uses.theirs) = true;
      (loan.sequence == &sequence ? uses.we_write : uses.they_write) |= loan.writes;
    }
    std::erase_if(loans_, [&](const Loan& loan) { return loan.sequence == &sequence; });
    for (const auto& [array, uses] : arrays) {
      if (uses.ours && !uses.theirs) visit(*array, true);
      if (uses.theirs && uses.we_write && !uses.they_write) visit(*array, false);
    }
  }

  void forget(const Array& array) {
    if (array.home) std::erase_if(loans_, [&](const Loan& loan) { return loan.array == &array; });
  }
  void clear() { loans_.clear(); }

 private:
  struct Loan {
    const Array* array;
    const detail::Status* sequence;
    bool writes;

    bool operator==(const Loan&) const = default;
  };

  std::vector<Loan> loans_;
};

}  // namespace anole::runtime::starpu
