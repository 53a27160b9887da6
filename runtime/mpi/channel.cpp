// The channel of several ranks: who calls MPI, and when.
#include "runtime/channel.hpp"

#include <pthread.h>

#include <algorithm>
#include <condition_variable>
#include <thread>
#include <utility>

#include "runtime/mpi/requests.hpp"
#include "runtime/mpi/step_queue.hpp"
#include "runtime/placement.hpp"
#include "runtime/report.hpp"

namespace anole::runtime {
namespace {

auto& never_destroyed = *new std::vector<std::shared_ptr<void>>;

class MpiChannel final : public Channel {
 public:
  explicit MpiChannel(MPI_Comm original) {
    int rank = 0;
    int size = 0;
    int found = 0;
    int* highest_tag = nullptr;
    mpi::require(MPI_Comm_dup(original, &comm_), "MPI_Comm_dup");
    MPI_Comm_rank(comm_, &rank);
    MPI_Comm_size(comm_, &size);
    MPI_Query_thread(&level_);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &highest_tag, &found);
    if (found != 0) highest_tag_ = *highest_tag;
    last_tags_.resize(size, {Requests::notice_tag, Requests::notice_tag});
    steps_ = std::make_unique<StepQueue>(comm_, rank);
    requests_ = std::make_unique<Requests>(comm_, rank, size);
  }

  ~MpiChannel() override {
    stop_thread();
    if (broken() || steps_->comparing()) {
      // MPI keeps requests that cannot be cancelled, and their buffers must outlive them.
      never_destroyed.emplace_back(std::move(steps_));
      never_destroyed.emplace_back(std::move(requests_));
      return;
    }
    steps_.reset();
    requests_.reset();
    MPI_Comm_free(&comm_);
  }

  void announce(const std::string& step) override { add_step(step, false); }

  bool meet(const std::string& step, bool flag) override {
    add_step(step, flag);
    const Foreground foreground(*this);
    while (!steps_settled()) poll_or_yield();
    if (agreed_ < announced_) throw_if_broken();
    return steps_->flag();
  }

  bool await_steps(std::chrono::seconds patience) override {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    const Foreground foreground(*this);
    while (!steps_settled() && std::chrono::steady_clock::now() < deadline) poll_or_yield();
    return steps_settled();
  }

  // The k-th message from one rank to another has the tag k, until the tags run out.
  void enlist(Message& message) override {
    int& last = last_tags_[message.peer][message.outgoing ? 1 : 0];
    if (last == highest_tag_) {
      flush();
      last = Requests::notice_tag;
    }
    if (unfinished_ == room_) make_room();
    message.tag = ++last;
    message.step = announced_;
    if (unfinished_++ == 0) progress_in_background();
  }

  void post(std::unique_ptr<Message> message) override {
    {
      const std::lock_guard lock(mutex_);
      new_messages_.push_back(std::move(message));
    }
    wake_.notify_all();
  }

  void flush() override {
    if (has_thread()) {
      for (int count = 0; (count = unfinished_) != 0;) unfinished_.wait(count);
    }
    progress_until([] { return false; });
    const Foreground foreground(*this);
    while (!steps_settled()) poll_or_yield();
    const std::lock_guard lock(mutex_);
    in_background_ = false;
  }

  void start_thread(const std::vector<int>& cores) override {
    if (level_ < MPI_THREAD_SERIALIZED) return;
    set_serving(true);
    thread_ = std::thread([this, cores] {
      pthread_setname_np(pthread_self(), "anole-messages");
      bind_thread(cores);
      serve();
    });
  }

  bool has_thread() const override { return thread_.joinable(); }

  void help() override {
    std::unique_lock lock(mutex_, std::try_to_lock);
    if (lock && serving_ && thread_has_work())
      poll_in_background(std::move(lock), &MpiChannel::poll);
  }

  void progress_in_background() override {
    {
      const std::lock_guard lock(mutex_);
      in_background_ = true;
    }
    wake_.notify_all();
  }

  void progress_until(const std::function<bool()>& done) override {
    if (has_thread()) return;
    while (unfinished_ > 0) {
      const Outlook outlook = poll();
      if (done()) return;
      if (unfinished_ > 0) rest(outlook);
    }
  }

  void share_mpi(std::function<void()> wait_for_other) override {
    if (level_ == MPI_THREAD_MULTIPLE) return;
    if (wait_for_other) flush();
    stop_thread();
    wait_for_other_ = std::move(wait_for_other);
  }

  void use_mpi(const std::function<void()>& calls) override {
    const Foreground foreground(*this);
    calls();
  }

  void leave(const Error& error) override {
    const Foreground foreground(*this);
    stop(error, agreed_);
    Channel::leave(error);
    poll();
  }

 private:
  // While it lives, the calling thread has MPI, and the channel's thread sleeps.
  class Foreground {
   public:
    explicit Foreground(MpiChannel& channel) : channel_(channel) {
      ++channel.foreground_;
      channel.mpi_.lock();
    }
    ~Foreground() {
      channel_.mpi_.unlock();
      std::unique_lock lock(channel_.mutex_);
      --channel_.foreground_;
      if (!channel_.thread_has_work()) return;
      lock.unlock();
      channel_.wake_.notify_all();
    }
    Foreground(const Foreground&) = delete;
    Foreground& operator=(const Foreground&) = delete;

   private:
    MpiChannel& channel_;
  };

  // What a poll leaves to be done.
  enum class Outlook { Moving, AwaitsRanks, AwaitsTasks };

  // Only the calling thread allocates, since no other could report a failure.
  void make_room() {
    const Foreground foreground(*this);
    const std::lock_guard lock(mutex_);
    const int room = std::max(2 * room_, 256);
    new_messages_.reserve(room);
    held_.reserve(room);
    requests_->reserve(room);
    room_ = room;
  }

  // The name of the public function is shown, but not compared.
  void add_step(const std::string& step, bool flag) {
    throw_if_broken();
    // With messages of ours in flight, this is the middle of a call, which has waited already.
    if (wait_for_other_ && unfinished_ == 0) wait_for_other_();
    std::string text = step;
    if (!current_call.name.empty() && !current_call.names_errors) {
      text.insert(std::min(text.find('\n'), text.size()), fmt::format(" in {}", current_call.name));
    }
    const std::lock_guard lock(mutex_);
    new_steps_.push_back({std::hash<std::string>{}(step), std::move(text), flag});
    ++announced_;
  }

  // A step that the first rank to stop has passed must succeed here too, so it is seen through.
  [[nodiscard]] bool steps_settled() const {
    return agreed_ == announced_ || (broken() && agreed_ >= agreed_elsewhere_);
  }

  void stop(const Error& error, Index agreed) {
    if (broken()) return;
    agreed_elsewhere_ = agreed;
    set_broken(error);
    requests_->stop(error, agreed);
  }

  void compare_steps() {
    if (steps_settled()) return;
    const auto difference = steps_->progress();
    agreed_ = steps_->agreed();
    if (difference)
      stop({Code::IllegalValue, "the ranks are out of step: " + *difference}, agreed_);
  }

  // Does all that needs no waiting. For the thread that has MPI.
  Outlook poll() {
    const Index agreed_before = agreed_;
    bool news = false;
    {
      const std::lock_guard lock(mutex_);
      news = !new_messages_.empty();
      steps_->take(new_steps_);
      std::ranges::move(new_messages_, std::back_inserter(held_));
      new_messages_.clear();
    }
    compare_steps();
    while (const auto notice = requests_->take_notice()) {
      stop({notice->code, notice->cause.data()}, notice->agreed);
    }
    news = news || agreed_ != agreed_before;
    if (broken()) {
      const int dropped = static_cast<int>(held_.size());
      held_.clear();
      count_finished(dropped);
    } else if (news) {
      start_agreed_messages();
    }
    if (count_finished(requests_->test()) || news) return Outlook::Moving;
    return held_.empty() && requests_->empty() ? Outlook::AwaitsTasks : Outlook::AwaitsRanks;
  }

  void start_agreed_messages() {
    const auto agreed = std::partition(held_.begin(), held_.end(),
                                       [this](const auto& m) { return m->step > agreed_; });
    std::sort(agreed, held_.end(), [](const auto& a, const auto& b) {
      return std::pair(b->priority, a->tag) < std::pair(a->priority, b->tag);
    });
    for (auto next = agreed; next != held_.end(); ++next) requests_->start(std::move(*next));
    held_.erase(agreed, held_.end());
  }

  bool count_finished(int count) {
    if (count > 0 && (unfinished_ -= count) == 0) unfinished_.notify_all();
    return count > 0;
  }

  void poll_or_yield() {
    if (poll() != Outlook::Moving) std::this_thread::yield();
  }

  // Spinning would take time from the workers, so it is kept for when a tile may come or go.
  void rest(Outlook outlook) {
    if (outlook == Outlook::AwaitsRanks) std::this_thread::yield();
    if (outlook != Outlook::AwaitsTasks) return;
    const std::chrono::microseconds nap(has_thread() && steps_settled() ? 10'000 : 200);
    std::unique_lock lock(mutex_);
    if (new_messages_.empty() && new_steps_.empty()) wake_.wait_for(lock, nap);
  }

  // Needs `mutex_`.
  [[nodiscard]] bool thread_has_work() const {
    return in_background_ && foreground_ == 0 && (unfinished_ > 0 || !steps_settled());
  }

  // Where MPI cannot read another process's memory, a tile goes in small pieces, each of which
  // needs a poll at both ends. Yielding after each would cost a time slice. MPI does not say that
  // it has moved a piece, but such a poll takes longer.
  Outlook poll_while_busy() {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::microseconds quiet(40);
    constexpr std::chrono::milliseconds longest(4);
    const Clock::time_point start = Clock::now();
    Clock::duration fastest = quiet;
    for (Clock::time_point before = start, busy = start;;) {
      const Outlook outlook = poll();
      const Clock::time_point now = Clock::now();
      if (now - before > 3 * fastest || outlook == Outlook::Moving) busy = now;
      fastest = std::min(fastest, now - std::exchange(before, now));
      if (requests_->empty() || foreground_ > 0 || now - busy >= quiet || now - start > longest) {
        return outlook;
      }
    }
  }

  // Nothing, if another thread has MPI. That is taken before `mutex_` is let go, so that no poll
  // starts after a flush.
  std::optional<Outlook> poll_in_background(std::unique_lock<std::mutex> lock,
                                            Outlook (MpiChannel::*polling)()) {
    const std::unique_lock mpi(mpi_, std::try_to_lock);
    lock.unlock();
    if (!mpi) return std::nullopt;
    // Yielding in each call, with MPI in hand, would stretch a poll over several time slices.
    const bool yielded = mpi::exchange_yielding(false);
    const Outlook outlook = (this->*polling)();
    mpi::exchange_yielding(yielded);
    return outlook;
  }

  void serve() {
    while (true) {
      std::unique_lock lock(mutex_);
      wake_.wait(lock, [this] { return !serving_ || thread_has_work(); });
      if (!serving_) return;
      const Outlook outlook = poll_in_background(std::move(lock), &MpiChannel::poll_while_busy)
                                  .value_or(Outlook::AwaitsRanks);
      if (unfinished_ > 0 || !steps_settled()) rest(outlook);
    }
  }

  void set_serving(bool serving) {
    {
      const std::lock_guard lock(mutex_);
      serving_ = serving;
    }
    wake_.notify_all();
  }

  void stop_thread() {
    if (!has_thread()) return;
    set_serving(false);
    thread_.join();
    const std::lock_guard helpers_are_out(mpi_);
  }

  MPI_Comm comm_ = MPI_COMM_NULL;
  int level_ = MPI_THREAD_SINGLE;
  int highest_tag_ = 32767;                    // that every MPI has
  std::vector<std::array<int, 2>> last_tags_;  // by rank: from it, and to it
  std::function<void()> wait_for_other_;
  std::atomic<Index> announced_ = 0, agreed_ = 0, agreed_elsewhere_ = 0;  // steps
  std::atomic<int> unfinished_ = 0;                                       // messages
  int room_ = 0;                                                          // for messages
  std::atomic<int> foreground_ = 0;

  std::mutex mutex_;  // for the next four
  std::condition_variable wake_;
  std::list<StepQueue::Step> new_steps_;
  std::vector<std::unique_ptr<Message>> new_messages_;
  bool in_background_ = false, serving_ = false;

  std::mutex mpi_;  // for MPI and the next three, once there is a thread
  std::unique_ptr<StepQueue> steps_;
  std::unique_ptr<Requests> requests_;
  std::vector<std::unique_ptr<Message>> held_;  // until their step is agreed on

  std::thread thread_;
};

}  // namespace

std::unique_ptr<Channel> make_mpi_channel(const void* comm) {
  return std::make_unique<MpiChannel>(*static_cast<const MPI_Comm*>(comm));
}

}  // namespace anole::runtime
