// What must hold for each routine of the C interface, at each level.
// `anole run` checks the results.
#include "bench/memory.hpp"
#include "testing/api/call.hpp"

namespace anole::testing {
namespace every_routine {

void for_each_call(Shape shape, Level level, const std::function<void(Call&)>& test) {
  SCOPED_TRACE(
      fmt::format("level {}, uplo {}", static_cast<int>(level), static_cast<int>(shape.uplo)));
  for_each_routine([&](const EntryPoints& routine) {
    if (routine.at(level).arity() == 0) return;
    const int threads = blas_library::threads();
    Call call(routine, level, shape);
    test(call);
    EXPECT_EQ(blas_library::threads(), threads);
  });
}

void expect_succeeds(Call& call) {
  EXPECT_EQ(call(), 0);
  call.expect_written(true);
}

Dense<Z> outputs_of(const EntryPoints& routine, Level level, Shape shape) {
  Call call(routine, level, shape);
  expect_succeeds(call);
  return call.outputs();
}

// The ways in which a call takes arrays. It ends the context.
void for_each_route(int tile, const std::function<void()>& test) {
  const auto check = [&](const char* route) {
    SCOPED_TRACE(route);
    test();
  };
  check("on the calling thread");
  EXPECT_EQ(CHAMELEON_Set(CHAMELEON_TILE_SIZE, tile), 0);
  check("in tiles");
  EXPECT_EQ(CHAMELEON_Set(CHAMELEON_TRANSLATION_MODE, ChamOutOfPlace), 0);
  check("in copies");
  stop();
}

TEST(EveryRoutine, LeavesPaddingAndTheOtherTriangleAlone) {
  start_c();
  for_each_route(2, [] {
    for (const cham_uplo_t uplo : {ChamLower, ChamUpper})
      for_each_call({uplo}, Lapack, expect_succeeds);
  });
}

// The calls in between leave NaN in each workspace and tile that is used again, on devices too.
TEST(EveryRoutine, ShowsNanAndThenForgetsIt) {
  start_c();
  for (const Level level : {Lapack, Level::Tile}) {
    for_each_routine([level](const EntryPoints& routine) {
      const Dense<Z> before = outputs_of(routine, level, {});
      ::testing::internal::CaptureStderr();
      Call(routine, level, {.corner = HUGE_VAL})();  // it need only return
      Call call(routine, level, {.corner = nan<double>});
      const int status = call();
      captured_stderr();
      const auto is_nan = [](Z x) { return std::isnan(std::norm(x)); };
      const bool shows = std::ranges::any_of(call.outputs().values, is_nan) || status != 0;
      const bool can_show = call.reads_operands() && routine.name != std::string("print");
      EXPECT_TRUE(world_rank() != 0 || shows == can_show) << "level " << static_cast<int>(level);
      EXPECT_TRUE(matches(outputs_of(routine, level, {}), before, 1e-12));
    });
  }
}

TEST(EveryRoutine, TakesEmptyMatrices) {
  start_c();
  for (const Level level : {Lapack, Level::Tile, Async})
    for_each_call({ChamLower, 0, 0, 0}, level, expect_succeeds);
}

TEST(EveryRoutine, RefusesEachBadArgumentAndTouchesNothing) {
  start_c();
  for (const Level level : {Lapack, Level::Tile, Async}) {
    for_each_call({}, level, [level](Call& call) {
      const auto refuses = [&](std::size_t place, Argument bad, const std::string& cause) {
        SCOPED_TRACE(fmt::format("argument {}", place + 1));
        const int status = level == Lapack ? -1 - static_cast<int>(place) : illegal;
        expect_status(status, cause, [&] { return call.with(place, bad); });
      };
      for (const auto& [place, text] : call.complaints) refuses(place, {-1}, text);
      for (const std::size_t place : call.tiled) {
        refuses(place, Argument::of(call.descriptor(ChamRealDouble, 3, 3)), "ChamRealDouble");
        const auto* good = call.arguments[place].as<CHAM_desc_t*>();
        // A single matrix that need not be square may have any shape.
        if (call.tiled.size() > 1 || good->m == good->n)
          refuses(place, Argument::of(call.descriptor(ChamComplexDouble, 2, 7)), "");
      }
      call.expect_written(false);
      if (level == Async) expect_succeeds(call);  // nothing else was wrong
    });
  }
}

TEST(EveryRoutine, AsksForInitFirst) {
  stop();
  for_each_routine([](const EntryPoints& routine) {
    for (const Level level : {Lapack, Level::Tile, Async}) {
      const std::vector<Argument> zeros(routine.at(level).arity());
      if (zeros.empty()) continue;
      expect_status(CHAMELEON_ERR_NOT_INITIALIZED, "CHAMELEON_Init",
                    [&] { return status_of(routine, level, zeros); });
    }
  });
}

TEST(Resources, EveryRoutineTakesOffsetsPast32Bits) {
  constexpr Shape narrow{.m = 20, .n = 18, .k = 19};
  Shape wide = narrow;
  wide.ld = INT_MAX / sizeof(Z);
  if (!address_space(Index{4} * wide.m * wide.ld)) GTEST_SKIP() << "it needs 160 GiB of addresses";
  stop();
  EXPECT_EQ(CHAMELEON_Init(-1, 0), 0);  // for a GPU, all of that might be pinned
  for_each_route(17, [&] {
    for_each_routine([&](const EntryPoints& routine) {
      const Dense<Z> expected = outputs_of(routine, Lapack, narrow);
      EXPECT_TRUE(matches(outputs_of(routine, Lapack, wide), expected, 1e-10));
    });
  });
}

TEST(Resources, NoRoutineLeaks) {
  stop();
  EXPECT_EQ(CHAMELEON_Init(-1, 0), 0);  // a GPU's libraries load as they go
  double settled = 0;
  for (int round = 0; round < 12; ++round) {
    if (round == 4) settled = heap_memory();
    for_each_call({}, round % 2 == 0 ? Lapack : Level::Tile, expect_succeeds);
  }
  EXPECT_LT(heap_memory() - settled, 0.1);
  stop();
}

}  // namespace every_routine
}  // namespace anole::testing
