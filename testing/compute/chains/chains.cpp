// Runs ANOLE_TEST_CASES random chains, from ANOLE_TEST_SEED on. The seed also chooses the workers
// and the scheduler, which a batch of chains shares.
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "testing/compute/chains/chain.hpp"

namespace anole::testing::chains {
namespace {

constexpr Index batch = 10;

// While it lives, any failure names the command that repeats a chain: a crash and a hang do too.
class Suspect {
 public:
  explicit Suspect(Index seed) : trace_(__FILE__, __LINE__, advice_ = advice(seed)) {
    for (const int signal : signals) std::signal(signal, confess);
    alarm(120);
  }
  ~Suspect() {
    alarm(0);
    for (const int signal : signals) std::signal(signal, SIG_DFL);
  }
  Suspect(const Suspect&) = delete;
  Suspect& operator=(const Suspect&) = delete;

  /// The user's variables, which are part of the command.
  static inline std::string variables;

 private:
  static std::string advice(Index seed) {
    return fmt::format(
        "to repeat: {}ANOLE_TEST_SEED={} ANOLE_TEST_CASES=1 {}{} --gtest_filter=Chains.{}\n",
        variables, seed, world_size() > 1 ? fmt::format("mpirun -np {} ", world_size()) : "",
        program_invocation_name, ::testing::UnitTest::GetInstance()->current_test_info()->name());
  }
  static void confess(int signal) {
    [[maybe_unused]] const auto written = write(STDERR_FILENO, advice_.data(), advice_.size());
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }

  static constexpr std::array signals{SIGALRM, SIGABRT, SIGSEGV};
  static inline std::string advice_;
  ::testing::ScopedTrace trace_;
};

class Chains : public ::testing::Test {
 protected:
  void SetUp() override {
    stop();
    Suspect::variables.clear();
    for (const char* name : {"STARPU_NCPU", "STARPU_NCUDA", "ANOLE_MATH", "ANOLE_INT8_MIN"}) {
      if (const char* value = std::getenv(name))
        Suspect::variables += fmt::format("{}={} ", name, value);
    }
    const Variable wrong("STARPU_SCHED", "none");
    try {
      const Context refused;
    } catch (const Error& error) {
      std::istringstream names(std::strstr(error.what(), "one of: ") + std::strlen("one of: "));
      for (std::string name; std::getline(names >> std::ws, name, ',');)
        schedulers_.push_back(name);
    }
  }

  // Calls `test(first, end)` on the seeds of each batch.
  static void for_each_batch(Index usual_count, const std::function<void(Index, Index)>& test) {
    Index first = number_in("ANOLE_TEST_SEED", 100 * world_size());
    for (const Index end = first + number_in("ANOLE_TEST_CASES", usual_count);
         first < end && !failed();) {
      const Index next = std::min(end, (first / batch + 1) * batch);
      test(std::exchange(first, next), next);
    }
  }

  // `turn` chooses the scheduler.
  std::vector<Outcome> on_starpu(Index first, Index end, Index turn) {
    Dice dice(first / batch);
    const Variable scheduler("STARPU_SCHED", schedulers_.at(turn % schedulers_.size()));
    const Variable check("ANOLE_CHECK", dice.below(4) == 0 ? "1" : "0");
    const Variable lookahead("CHAMELEON_LOOKAHEAD", dice.any({"1", "1", "3"}));
    const Variable householder("CHAMELEON_HOUSEHOLDER_MODE", dice.any({"flat", "tree"}));
    const Variable quiet("CHAMELEON_WARNINGS", "0");
    Context context({.cpus = dice.any({-1, 1, 2})});
    return run(context, first, end);
  }

  static std::vector<Outcome> on_serial(Index first, Index end) {
    const Variable runtime("ANOLE_RUNTIME", "serial");
    const Variable quiet("CHAMELEON_WARNINGS", "0");
#ifdef ANOLE_USE_MPI
    Context context(MPI_COMM_SELF);
#else
    Context context;
#endif
    return run(context, first, end);
  }

  static void expect_near(const std::vector<Dense<Z>>& ours, const std::vector<Dense<Z>>& theirs,
                          double tolerance, const std::string& label) {
    for (std::size_t k = 0; k < ours.size(); ++k) {
      EXPECT_TRUE(matches(ours[k], theirs[k], tolerance))
          << "matrix " << k << ", against " << label;
    }
  }

 private:
  static bool failed() {
    bool any = HasFailure();
    combine(&any, sizeof any);
    return any;
  }

  static std::vector<Outcome> run(Context& context, Index first, Index end) {
    std::vector<Outcome> outcomes;
    for (Index seed = first; seed < end; ++seed) {
      const Suspect suspect(seed);
      Dice dice(seed);
      context.set_tile_size(dice.any({0, 16, 40}));  // for the copies that get the default
      const auto in = [&]<Scalar T>(T /*precision*/) {
        outcomes.push_back(Chain<T>(context, dice).run());
      };
      EXPECT_NO_THROW(switch (dice.below(4)) {
        case 0: in(float{}); break;
        case 1: in(double{}); break;
        case 2: in(std::complex<float>{}); break;
        default: in(Z{});
      });
      outcomes.resize(seed + 1 - first);
    }
    return outcomes;
  }

  std::vector<std::string> schedulers_;
};

TEST_F(Chains, AgreeWithTheSerialBackEndAndLapack) {
  for_each_batch(world_size() <= 2 ? 150 : 40, [&](Index first, Index end) {
    const std::vector<Outcome> serial = on_serial(first, end);
    const std::vector<Outcome> ours = on_starpu(first, end, first / batch);
    for (Index k = 0; k < end - first; ++k) {
      const Suspect suspect(first + k);
      const auto& [steps, actual, expected, tolerance] = ours[k];
      if (serial[k].actual.empty()) continue;  // it has thrown
      for (const Dense<Z>& a : expected) EXPECT_TRUE(std::isfinite(norm(a))) << steps;
      expect_near(actual, expected, tolerance, "LAPACK; " + steps);
      expect_near(actual, serial[k].actual, tolerance, "the serial back end; " + steps);
    }
  });
}

TEST_F(Chains, ReproduceTheirBitsUnderAnyScheduler) {
  const Variable reproducible("ANOLE_REPRODUCIBLE", "1");
  for_each_batch(10, [&](Index first, Index end) {
    const std::vector<Outcome> once = on_starpu(first, end, first / batch);
    const std::vector<Outcome> again = on_starpu(first, end, first / batch + 7);
    for (Index k = 0; k < end - first; ++k) {
      const Suspect suspect(first + k);
      if (!once[k].actual.empty())
        expect_near(again[k].actual, once[k].actual, 0, "the first run; " + once[k].steps);
    }
  });
}

}  // namespace
}  // namespace anole::testing::chains
