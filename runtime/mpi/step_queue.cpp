#include "runtime/mpi/step_queue.hpp"

#include <algorithm>
#include <utility>

#include "runtime/channel.hpp"

namespace anole::runtime {

StepQueue::StepQueue(MPI_Comm comm, int rank) : comm_(comm), rank_(rank) {
  mpi::check(MPI_Type_contiguous(sizeof(Extremes), MPI_BYTE, &type_), "MPI_Type_contiguous");
  mpi::check(MPI_Type_commit(&type_), "MPI_Type_commit");
  mpi::check(MPI_Op_create(combine, 1, &combine_), "MPI_Op_create");
}

StepQueue::~StepQueue() {
  MPI_Op_free(&combine_);
  MPI_Type_free(&type_);
}

void StepQueue::combine(void* in, void* in_out, int* count, MPI_Datatype* /*type*/) {
  for (int k = 0; k < *count; ++k) {
    const Extremes& a = static_cast<const Extremes*>(in)[k];
    Extremes& b = static_cast<Extremes*>(in_out)[k];
    if (std::pair(a.low.digest, a.low.rank) < std::pair(b.low.digest, b.low.rank)) b.low = a.low;
    if (std::pair(a.high.digest, -a.high.rank) > std::pair(b.high.digest, -b.high.rank)) {
      b.high = a.high;
    }
    b.flag = a.flag || b.flag;
  }
}

void StepQueue::start(const Step& step) {
  Version version{step.digest, rank_, {}};
  step.text.copy(version.text.data(), version.text.size() - 1);
  mine_ = {version, version, step.flag};
  mpi::check(MPI_Iallreduce(&mine_, &all_, 1, type_, combine_, comm_, &request_), "MPI_Iallreduce");
}

std::optional<std::string> StepQueue::progress() {
  while (comparing() || !waiting_.empty()) {
    if (!comparing()) {
      start(waiting_.front());
      waiting_.pop_front();
    }
    int done = 0;
    mpi::check(MPI_Test(&request_, &done, MPI_STATUS_IGNORE), "MPI_Test");
    if (done == 0) break;
    if (all_.low.digest != all_.high.digest) {
      const auto [a, b] = std::ranges::minmax(all_.low, all_.high, {}, &Version::rank);
      return describe_difference(a.rank, a.text.data(), b.rank, b.text.data());
    }
    flag_ = all_.flag;
    ++agreed_;
  }
  return std::nullopt;
}

}  // namespace anole::runtime
