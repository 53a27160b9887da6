#include "runtime/communicator.hpp"

#include <anole/mpi.h>
#include <dlfcn.h>

#include <array>
#include <numeric>
#include <thread>

#include "runtime/report.hpp"

namespace anole::runtime {

namespace {

// Open MPI yields by itself only if there are more ranks than cores, and MPI has no call for it.
// Returns the former setting.
bool exchange_yielding(bool yield) {
  void* const set = dlsym(RTLD_DEFAULT, "opal_progress_set_yield_when_idle");
  return set != nullptr && reinterpret_cast<bool (*)(bool)>(set)(yield);
}

}  // namespace

struct Communicator::State {
  bool started_mpi = false, made_polite = false;
  MPI_Comm all = MPI_COMM_NULL, host = MPI_COMM_NULL;
  int farewell_key = MPI_KEYVAL_INVALID;
  std::function<void()> farewell;

  // MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF, which calls this.
  static int leave(MPI_Comm /*self*/, int /*key*/, void* value, void* /*extra*/) {
    auto& state = *static_cast<State*>(value);
    if (state.farewell) state.farewell();
    if (state.made_polite) exchange_yielding(false);
    MPI_Comm_free(&state.host);
    MPI_Comm_free(&state.all);
    return MPI_SUCCESS;
  }
};

Communicator::Communicator(const void* comm) : state_(std::make_unique<State>()) {
  if (comm == &without_mpi) return;
  MPI_Comm users = comm == nullptr ? MPI_COMM_WORLD : *static_cast<const MPI_Comm*>(comm);
  require(users != MPI_COMM_NULL, "the communicator is MPI_COMM_NULL");
  int flag = 0;
  MPI_Finalized(&flag);
  if (flag != 0) {
    fail(Code::NotSupported,
         "MPI has been finalized and cannot start again; to start Anole more than once, call "
         "MPI_Init_thread first and MPI_Finalize last");
  }
  MPI_Initialized(&flag);
  if (flag == 0) {
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &flag);
    state_->started_mpi = true;
  }
  MPI_Comm_test_inter(users, &flag);
  require(flag == 0, "the communicator is an intercommunicator");

  MPI_Comm_dup(users, &state_->all);
  MPI_Comm_rank(state_->all, &rank_);
  MPI_Comm_size(state_->all, &size_);
  MPI_Comm_split_type(state_->all, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &state_->host);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, State::leave, &state_->farewell_key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, state_->farewell_key, state_.get());
}

Communicator::~Communicator() {
  if (state_->all == MPI_COMM_NULL) return;  // MPI was never used, or the program has ended it
  state_->farewell = nullptr;
  MPI_Comm_delete_attr(MPI_COMM_SELF, state_->farewell_key);
  MPI_Comm_free_keyval(&state_->farewell_key);
  if (state_->started_mpi) MPI_Finalize();
}

const void* Communicator::native() const {
  return state_->all == MPI_COMM_NULL ? nullptr : &state_->all;
}

Communicator::Threads Communicator::threads() const {
  int level = MPI_THREAD_MULTIPLE;
  if (size_ > 1) MPI_Query_thread(&level);
  if (level == MPI_THREAD_MULTIPLE) return Threads::Concurrent;
  return level == MPI_THREAD_SERIALIZED ? Threads::InTurn : Threads::One;
}

void Communicator::before_mpi_ends(std::function<void()> function) {
  state_->farewell = std::move(function);
}

void Communicator::poll_politely() const {
  if (native() != nullptr) state_->made_polite = !exchange_yielding(true);
}

bool Communicator::any(bool mine) const {
  if (size_ > 1) MPI_Allreduce(MPI_IN_PLACE, &mine, 1, MPI_CXX_BOOL, MPI_LOR, state_->all);
  return mine;
}

bool Communicator::same(std::uint64_t value, std::chrono::seconds patience,
                        const std::function<void()>& late) const {
  if (size_ == 1) return true;
  std::array bits{value, ~value};
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, bits.data(), 2, MPI_UINT64_T, MPI_BOR, state_->all, &request);
  const auto deadline = std::chrono::steady_clock::now() + patience;
  int done = 0;
  while (MPI_Test(&request, &done, MPI_STATUS_IGNORE),
         done == 0 && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::yield();
  }
  if (done == 0) late();
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return (bits[0] & bits[1]) == 0;
}

void Communicator::abort() const {
  MPI_Abort(state_->all, 1);
  std::abort();
}

void Communicator::sum(std::span<double> values) const {
  if (size_ == 1) return;
  // MPI_Allreduce need not give every rank the same bits.
  const int count = static_cast<int>(values.size());
  MPI_Reduce(rank_ == 0 ? MPI_IN_PLACE : values.data(), values.data(), count, MPI_DOUBLE, MPI_SUM,
             0, state_->all);
  MPI_Bcast(values.data(), count, MPI_DOUBLE, 0, state_->all);
}

Communicator::Gathered Communicator::gather_bytes(const std::string& mine, Among among) const {
  if (size_ == 1) return {{mine}, 0};
  MPI_Comm comm = among == Among::All ? state_->all : state_->host;
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);

  const int length = static_cast<int>(mine.size());
  std::vector<int> lengths(size);
  std::vector<int> starts(size);
  MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, comm);
  std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
  std::string joined(starts.back() + lengths.back(), '\0');
  MPI_Allgatherv(mine.data(), length, MPI_CHAR, joined.data(), lengths.data(), starts.data(),
                 MPI_CHAR, comm);

  Gathered all{{}, static_cast<std::size_t>(rank)};
  for (int r = 0; r < size; ++r) all.bytes.push_back(joined.substr(starts[r], lengths[r]));
  return all;
}

}  // namespace anole::runtime
