// The steps that this rank has announced, compared with the other ranks' by MPI_Iallreduce.
#pragma once

#include <anole/types.hpp>
#include <array>
#include <list>
#include <optional>
#include <string>

#include "runtime/mpi/library.hpp"

namespace anole::runtime {

/// For one thread at a time. It must not be destroyed while `comparing`.
class StepQueue {
 public:
  struct Step {
    std::size_t digest;  ///< What is compared.
    std::string text;    ///< What is shown.
    bool flag;
  };

  StepQueue(MPI_Comm comm, int rank);
  ~StepQueue();
  StepQueue(const StepQueue&) = delete;
  StepQueue& operator=(const StepQueue&) = delete;

  void take(std::list<Step>& steps) { waiting_.splice(waiting_.end(), steps); }
  /// Compares as many steps as it can without waiting. Returns a difference that it finds, in
  /// words.
  std::optional<std::string> progress();

  [[nodiscard]] bool comparing() const { return request_ != MPI_REQUEST_NULL; }
  /// The number of steps on which all ranks have agreed.
  [[nodiscard]] Index agreed() const { return agreed_; }
  /// Whether any rank had set the flag of the last of those.
  [[nodiscard]] bool flag() const { return flag_; }

 private:
  struct Version {
    std::size_t digest;
    int rank;
    std::array<char, 628> text;
  };
  /// The versions with the lowest and the highest digest, each from the first rank that has it.
  struct Extremes {
    Version low, high;
    bool flag;
  };
  static void combine(void* in, void* in_out, int* count, MPI_Datatype* type);

  void start(const Step& step);

  MPI_Comm comm_;
  int rank_;
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
  MPI_Op combine_ = MPI_OP_NULL;
  MPI_Request request_ = MPI_REQUEST_NULL;
  Extremes mine_{}, all_{};
  std::list<Step> waiting_;
  Index agreed_ = 0;
  bool flag_ = false;
};

}  // namespace anole::runtime
