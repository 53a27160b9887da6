#include "runtime/communicator.hpp"

#include <unistd.h>

#include <numeric>
#include <utility>

#include "runtime/mpi/library.hpp"
#include "runtime/report.hpp"

namespace anole::runtime {
namespace {

// MPI counts in 32 bits.
template <class T>
void in_parts(std::span<T> values, auto call) {
  constexpr std::size_t most = (std::size_t{1} << 30) / sizeof(T);
  for (std::size_t first = 0; first < values.size(); first += most) {
    call(&values[first], static_cast<int>(std::min(most, values.size() - first)));
  }
}

}  // namespace

struct Communicator::State {
  bool started_mpi = false, made_polite = false;
  pid_t process = getpid();
  int exceptions = std::uncaught_exceptions();
  MPI_Comm all = MPI_COMM_NULL, host = MPI_COMM_NULL;
  int farewell_key = MPI_KEYVAL_INVALID;
  std::function<void()> farewell;
  std::unique_ptr<Channel> channel = std::make_unique<Channel>();

  // MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF, which calls this.
  static int leave(MPI_Comm /*self*/, int /*key*/, void* value, void* /*extra*/) {
    auto& state = *static_cast<State*>(value);
    if (state.process != getpid()) return MPI_SUCCESS;  // a child of fork has no thread to stop
    if (state.farewell) state.farewell();
    if (state.made_polite) mpi::exchange_yielding(false);
    // The handler of an exception may still want to call MPI_Abort, so MPI must outlive us.
    const bool unwinding = std::uncaught_exceptions() > state.exceptions;
    const bool failed = state.channel->broken() || (state.started_mpi && unwinding);
    state.channel = std::make_unique<Channel>();
    MPI_Comm_free(&state.host);
    if (failed) {
      mpi::meet_at_exit(std::exchange(state.all, MPI_COMM_NULL));
    } else {
      MPI_Comm_free(&state.all);
    }
    return MPI_SUCCESS;
  }
};

Communicator::Communicator(const void* comm) : state_(std::make_unique<State>()) {
  if (comm == &without_mpi || (comm == &world_if_any && mpi::finalized())) return;
  const bool world = comm == nullptr || comm == &world_if_any;
  MPI_Comm users = world ? MPI_COMM_WORLD : *static_cast<const MPI_Comm*>(comm);
  require(users != MPI_COMM_NULL, "the communicator is MPI_COMM_NULL");
  state_->started_mpi = mpi::start();
  if (comm == &world_if_any) mpi::keep_until_exit();
  int inter = 0;
  mpi::require(MPI_Comm_test_inter(users, &inter), "MPI_Comm_test_inter");
  require(inter == 0, "the communicator is an intercommunicator");

  // Whatever handler the program has chosen, our own calls return their codes to us.
  MPI_Comm& all = state_->all;
  mpi::require(MPI_Comm_dup(users, &all), "MPI_Comm_dup");
  MPI_Comm_set_errhandler(all, MPI_ERRORS_RETURN);
  MPI_Comm_rank(all, &rank_);
  MPI_Comm_size(all, &size_);
  mpi::require(MPI_Comm_split_type(all, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &state_->host),
               "MPI_Comm_split_type");
  if (size_ > 1) state_->channel = make_mpi_channel(&all);
  mpi::require(
      MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, State::leave, &state_->farewell_key, nullptr),
      "MPI_Comm_create_keyval");
  mpi::require(MPI_Comm_set_attr(MPI_COMM_SELF, state_->farewell_key, state_.get()),
               "MPI_Comm_set_attr");
}

Communicator::~Communicator() {
  if (state_->all == MPI_COMM_NULL) return;  // MPI was never used, or the program has ended it
  state_->farewell = nullptr;
  MPI_Comm_delete_attr(MPI_COMM_SELF, state_->farewell_key);
  MPI_Comm_free_keyval(&state_->farewell_key);
  if (state_->started_mpi) mpi::end();
}

const void* Communicator::native() const {
  return state_->all == MPI_COMM_NULL ? nullptr : &state_->all;
}

Channel& Communicator::channel() const { return *state_->channel; }

Communicator::Threads Communicator::threads() const {
  int level = MPI_THREAD_MULTIPLE;
  if (size_ > 1) MPI_Query_thread(&level);
  if (level == MPI_THREAD_MULTIPLE) return Threads::Concurrent;
  return level == MPI_THREAD_SERIALIZED ? Threads::InTurn : Threads::One;
}

void Communicator::keep_mpi_until_exit() const {
  if (state_->started_mpi) mpi::keep_until_exit();
}

void Communicator::before_mpi_ends(std::function<void()> function) {
  state_->farewell = std::move(function);
}

void Communicator::poll_politely() const {
  if (native() != nullptr) state_->made_polite = !mpi::exchange_yielding(true);
}

void Communicator::combine(std::span<double> values, Combine how) const {
  if (size_ == 1) return;
  channel().meet(fmt::format("combines {} numbers", values.size()), false);
  // MPI_Allreduce need not give every rank the same bits.
  channel().use_mpi([&] {
    in_parts(values, [&](double* part, int count) {
      mpi::check(MPI_Reduce(rank_ == 0 ? MPI_IN_PLACE : part, part, count, MPI_DOUBLE,
                            how == Combine::Sum ? MPI_SUM : MPI_MAX, 0, state_->all),
                 "MPI_Reduce");
      mpi::check(MPI_Bcast(part, count, MPI_DOUBLE, 0, state_->all), "MPI_Bcast");
    });
  });
}

void Communicator::broadcast(Tile<char> bytes) const {
  if (size_ == 1) return;
  // If one rank has gaps between its columns, all take them one by one.
  const bool gaps = any(bytes.ld != bytes.rows && bytes.cols > 1, "broadcasts");
  const std::size_t length = gaps ? bytes.rows : bytes.rows * bytes.cols;
  channel().use_mpi([&] {
    for (Index j = 0; length > 0 && j < (gaps ? bytes.cols : 1); ++j) {
      in_parts(std::span(&bytes(0, j), length), [&](char* part, int count) {
        mpi::check(MPI_Bcast(part, count, MPI_CHAR, 0, state_->all), "MPI_Bcast");
      });
    }
  });
}

Communicator::Gathered Communicator::gather_bytes(const std::string& mine, Among among) const {
  if (size_ == 1) return {{mine}, 0};
  channel().meet(among == Among::All ? "gathers from all ranks" : "gathers from its host", false);
  MPI_Comm comm = among == Among::All ? state_->all : state_->host;
  Gathered all{};
  channel().use_mpi([&] {
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    const int length = static_cast<int>(mine.size());
    std::vector<int> lengths(size);
    std::vector<int> starts(size);
    mpi::check(MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, comm),
               "MPI_Allgather");
    std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
    std::string joined(starts.back() + lengths.back(), '\0');
    mpi::check(MPI_Allgatherv(mine.data(), length, MPI_CHAR, joined.data(), lengths.data(),
                              starts.data(), MPI_CHAR, comm),
               "MPI_Allgatherv");
    all.mine = rank;
    for (int r = 0; r < size; ++r) all.bytes.push_back(joined.substr(starts[r], lengths[r]));
  });
  return all;
}

}  // namespace anole::runtime
