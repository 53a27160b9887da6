// Matrices over the program's arrays, and copies to and from them. The arrays are judged directly.
#include "testing/cases.hpp"

namespace anole::testing {
namespace {

using Wrapped = Matrix<Z>;

Dense<Z> lower_factor(Dense<Z> a) {
  LAPACKE_zpotrf(LAPACK_COL_MAJOR, 'L', a.rows, a.values.data(), a.ld());
  return a;
}

Tile<Z> as_row_major(Tile<Z> stored) { return {stored.data, stored.cols, stored.rows, stored.ld}; }

TEST(Wrapping, ARowMajorArrayIsUsedInPlace) {
  const Dense<Z> a = random_symmetric<Z>(true, 13, 13, 1);
  const Dense<Z> x = random_matrix<Z>(13, 5, 2);
  for (const Index tile : {0, 4}) {
    const std::array arrays{OwnArray(transpose(a)), OwnArray(transpose(a * x))};
    const Wrapping by_rows{.order = Order::RowMajor, .tile = tile};
    EXPECT_EQ(posv(Uplo::Lower, Wrapped::wrap(context(), as_row_major(arrays[0].tile()), by_rows),
                   Wrapped::wrap(context(), as_row_major(arrays[1].tile()), by_rows)),
              0);
    if (world_rank() != 0) continue;
    EXPECT_TRUE(matches(transpose(arrays[0].values()), lower_factor(a), 1e-13));
    EXPECT_TRUE(matches(transpose(arrays[1].values()), x, 1e-13));
  }
}

TEST(Wrapping, EachRankHasItsOwnRows) {
  for (const Order order : {Order::ColumnMajor, Order::RowMajor}) {
    for (const Index tile : {0, 1, 4, 7}) {
      const auto first = [](Index rank) { return rank * 7 - (rank > 1 ? 7 : 0); };  // 1 has none
      const Index n = first(world_size());
      const auto mine = [&](const Dense<Z>& all) {
        const Index top = first(world_rank());
        const Dense<Z> rows = all.view(top, 0, first(world_rank() + 1) - top, n);
        return order == Order::RowMajor ? transpose(rows) : rows;
      };
      OwnArray array(mine(Dense<Z>(n, n)));
      const Wrapped a = Wrapped::wrap_rows(
          context(), order == Order::RowMajor ? as_row_major(array.tile()) : array.tile(),
          {.order = order, .tile = tile});
      for (const std::uint64_t seed : {1, 2}) {  // the program changes its array between the calls
        const Dense<Z> values = random_symmetric<Z>(true, n, n, seed);
        array.set(mine(values));
        EXPECT_EQ(potrf(Uplo::Lower, a), 0);
        EXPECT_TRUE(matches(array.values(), mine(lower_factor(values)), 1e-13)) << tile;
      }
    }
  }
}

// The indices that one of `places` gets.
std::vector<Index> dealt(Index size, Index block, int source, int place, int places) {
  std::vector<Index> indices;
  for (Index k = 0; k < size; ++k) {
    if ((source + k / block) % places == place) indices.push_back(k);
  }
  return indices;
}

TEST(Wrapping, LocalArraysOfScalapack) {
  const Dense<Z> values = random_symmetric<Z>(true, 17, 17, 1);
  for (const Grid grid : grids()) {
    for (const Order ranks : {Order::RowMajor, Order::ColumnMajor}) {
      for (const int source : {0, 1}) {
        const BlockCyclic layout{
            17, 17, 3, 3 + source, grid, ranks, source % grid.p, source % grid.q};
        const int me = world_rank();
        const bool by_rows = ranks == Order::RowMajor;
        const auto rows =
            dealt(17, 3, layout.source_row, by_rows ? me / grid.q : me % grid.p, grid.p);
        const auto cols = dealt(17, layout.block_cols, layout.source_col,
                                by_rows ? me % grid.q : me / grid.p, grid.q);
        const auto local = [&](const Dense<Z>& all) {
          return Dense<Z>::of(rows.size(), cols.size(),
                              [&](Index i, Index j) { return all(rows[i], cols[j]); });
        };
        const OwnArray array(local(values));
        const Tile<Z> memory = array.tile();
        EXPECT_EQ(potrf(Uplo::Lower,
                        Wrapped::wrap_block_cyclic(context(), layout, memory.data, memory.ld)),
                  0);
        EXPECT_TRUE(matches(array.values(), local(lower_factor(values)), 1e-13));
      }
    }
  }
}

TEST(Wrapping, BlocksThatOverlapAnotherMatrixKeepTheOrderOfCalls) {
  const OwnArray array(Dense<Z>(10, 10, 1));
  std::vector<Submatrix<Z>> halves;
  if (world_rank() == 0) {
    halves = {{array.tile().view(0, 0, 5, 10)}, {array.tile().view(5, 0, 5, 10), 5}};
  }
  const Wrapped spanning = Wrapped::wrap_blocks(context(), 10, 10, halves, {.tile = 10});
  const Wrapped whole = Wrapped::wrap(context(), array.tile(), 3);
  Sequence sequence(context());
  for (int round = 0; round < 5; ++round) {
    async::lascal(sequence, Uplo::General, 2, spanning);
    async::geadd(sequence, 1, spanning, 2, whole);
  }
  sequence.wait();
  EXPECT_TRUE(matches(array.values(), Dense<Z>(10, 10, world_rank() == 0 ? 7776 : 1)));
}

TEST(Wrapping, BadBlocksAreRefusedOnEveryRank) {
  Dense<Z> values(6, 6);
  const Tile<Z> all = values.tile();
  const bool last = world_rank() == world_size() - 1;
  const auto refuses = [&](const char* text, const std::vector<Submatrix<Z>>& blocks) {
    expect_illegal(text, [&] {
      Wrapped::wrap_blocks(context(), 6, 6, last ? blocks : std::vector<Submatrix<Z>>{},
                           {.tile = 4});
    });
  };
  refuses("wrap: the blocks leave 6 elements", {{all.view(0, 0, 5, 6)}});
  refuses("overlaps one of rank", {{all.view(0, 0, 4, 6)}, {all.view(0, 0, 2, 6), 3}});
  refuses("does not fit", {{all, 1}});
  refuses("does not fit", {{all, 0, -1}});
  refuses("the array is null", {{{nullptr, 6, 6, 6}}});
  refuses("the leading dimension 5 is less than the 6 rows", {{{all.data, 6, 6, 5}}});
  refuses("has a stream", {{all, 0, 0, reinterpret_cast<CUstream_st*>(&values)}});
  expect_illegal("less than the 6 columns", [&] {
    Wrapped::wrap(context(), {all.data, 2, 6, 2}, {.order = Order::RowMajor});
  });
  expect_illegal("the 1 x 1 grid has no place (1, 0)", [&] {
    Wrapped::wrap_block_cyclic(context(), {6, 6, 2, 2, {1, 1}, Order::RowMajor, 1}, all.data, 6);
  });
  expect_illegal("less than the 6 rows", [&] {
    Wrapped::wrap_block_cyclic(context(), {6, 6, 2, 2, {1, 1}}, all.data, 3);
  });
  if (world_size() == 1) return;
  expect_illegal("rank 0 has 6 columns, but rank",
                 [&] { Wrapped::wrap_rows(context(), all.view(0, 0, 6, last ? 5 : 6)); });
}

TEST(Gathering, ArraysOnAnyRankAndOnAll) {
  for_each_case([](Case& c) {
    const Index m = c.size();
    const Dense<Z> values = c.dense<Z>(m, c.size());
    const int root = static_cast<int>(c.below(world_size()));
    const bool at_root = world_rank() == root;
    const auto a = c.place(values);
    EXPECT_EQ(gather(a.matrix, root), at_root ? values.values : std::vector<Z>());
    EXPECT_EQ(all_gather(a.matrix), values.values);

    const OwnArray array(Dense<Z>(m, values.cols));
    const Tile<Z> tile = at_root ? array.tile() : Tile<Z>{};
    gather(a.matrix, tile, root);
    EXPECT_TRUE(matches(array.values(), at_root ? values : Dense<Z>(m, values.cols)));
    EXPECT_TRUE(matches(load(scatter(context(), tile.as_const(), {.tile = 3}, root)), values));

    Dense<Z> padded(m + world_rank(), values.cols);
    all_gather(a.matrix, padded.tile().view(0, 0, m, values.cols));
    EXPECT_TRUE(matches(padded.view(0, 0, m, values.cols), values));
  });
}

TEST(Gathering, BadArraysAreRefusedOnEveryRank) {
  const Wrapped a(context(), 3, 2);
  Dense<Z> array(world_rank() == 0 ? 2 : 3, 2);
  expect_illegal("gather: the array is 2 x 2, but must be 3 x 2", [&] { gather(a, array.tile()); });
  expect_illegal("all_gather: the array is 2 x 2", [&] { all_gather(a, array.tile()); });
  expect_illegal("there is no rank -1", [&] { gather(a, -1); });
  expect_illegal("scatter: the array is null", [&] { scatter<Z>(context(), {nullptr, 2, 2, 2}); });
  expect_error(Code::OutOfResources, "cannot hold all",
               [&] { gather(Wrapped(context(), 1 << 22, 1 << 22, {.tile = 1 << 13})); });
}

// Returns how many arrays were staged.
Index solve_on_wrapped_arrays(Index n, Index tile) {
  const Dense<Z> a = random_symmetric<Z>(true, n, n, 1);
  const Dense<Z> x = random_matrix<Z>(n, n, 2);
  const Dense<Z> b = a * x;
  std::array arrays{a, x, Dense<Z>(n, n, nan<Z>)};
  const Variable verbose("ANOLE_VERBOSE", "1");
  ::testing::internal::CaptureStderr();
  {
    const Context own;
    const auto wrapped = [&](int k) { return Wrapped::wrap(own, arrays[k].tile(), tile); };
    const std::array m{wrapped(0), wrapped(1), wrapped(2)};
    gemm(1, m[0], m[1], 0, m[2]);
    EXPECT_TRUE(world_rank() != 0 || matches(arrays[2], b, 1e-15 * n * n));
    for (Z& value : arrays[2].values) value *= 2;  // which the next call must see
    EXPECT_EQ(posv(Uplo::Lower, m[0], m[2]), 0);
    Sequence sequence(own);
    async::lascal(sequence, Uplo::General, 0.5, m[2]);
    geadd(-1, m[1], 1, m[2]);  // m[2] is in use, and so stays in place
  }
  const std::string said = captured_stderr();
  EXPECT_TRUE(world_rank() != 0 || matches(arrays[0], lower_factor(a), 1e-12));
  EXPECT_TRUE(world_rank() != 0 || matches(arrays[2], Dense<Z>(n, n), 1e-12));
  Index count = 0;
  for (std::size_t at = 0; (at = said.find("through pinned", at + 1)) != std::string::npos;)
    ++count;
  return count;
}

TEST(LifecycleWrapping, BlockingCallsStageOrdinaryMemory) {
  stop();
  EXPECT_EQ(solve_on_wrapped_arrays(50, 16), 0);
  const Variable mode("CHAMELEON_TRANSLATION_MODE", "outofplace");
  EXPECT_EQ(solve_on_wrapped_arrays(50, 16) >= 6, world_size() == 1);
}

#ifdef ANOLE_USE_CUDA
TEST(GpuWrapping, LargeOrdinaryArraysAreStaged) {
  stop();
  EXPECT_EQ(solve_on_wrapped_arrays(2100, 1024) >= 6, world_size() == 1);
}

// The stream is held up until the call has been made, so only an event can order the two.
TEST(GpuWrapping, ACallFollowsTheProgramsStream) {
  const Variable device("ANOLE_TEST_DEVICE_ARRAYS", "1");
  const Dense<Z> values = random_symmetric<Z>(true, 300, 300, 1);
  for (const Index tile : {0, 128}) {
    for (const bool blocking : {true, false}) {
      const OwnArray source(values, 0);
      const OwnArray array(Dense<Z>(300, 300), 0);
      cudaStream_t stream = nullptr;
      EXPECT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
      const Wrapped a = Wrapped::wrap(context(), array.tile(), {.tile = tile, .stream = stream});
      const auto delay = [](void*) { usleep(300'000); };
      EXPECT_EQ(cudaLaunchHostFunc(stream, delay, nullptr), cudaSuccess);
      EXPECT_EQ(cudaMemcpyAsync(array.tile().data, source.tile().data, sizeof(Z) * 300 * 300,
                                cudaMemcpyDefault, stream),
                cudaSuccess);
      Sequence sequence(context());
      if (!blocking) async::potrf(sequence, Uplo::Lower, a);
      EXPECT_EQ(blocking ? potrf(Uplo::Lower, a) : sequence.wait(), 0);
      EXPECT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
      EXPECT_TRUE(
          matches(array.values(), world_rank() == 0 ? lower_factor(values) : values, 1e-12));
      EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
    }
  }
}
#endif

}  // namespace
}  // namespace anole::testing
