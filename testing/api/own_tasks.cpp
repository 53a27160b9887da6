// A program's own StarPU tasks among ours.
#include "testing/api/descriptor.hpp"

// After support.hpp, which chooses the complex types.
#include <runtime/starpu/chameleon_starpu.h>

#include <thread>

namespace anole::testing {
namespace {

starpu_codelet codelet(starpu_cpu_func_t body) {
  starpu_codelet result{};
  result.cpu_funcs[0] = body;
  result.nbuffers = STARPU_VARIABLE_NBUFFERS;
  return result;
}

// Adds the first tile to the second, each read in one of the two ways.
starpu_codelet adding = codelet([](void** buffers, void* /*none*/) {
  const CHAM_tile_t* a = cti_interface_get(buffers[0]);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): StarPU keeps addresses as integers
  auto* b = reinterpret_cast<double*>(STARPU_MATRIX_GET_PTR(buffers[1]));
  EXPECT_EQ(cti_interface_get(buffers[1])->rank, world_rank());
  EXPECT_EQ(a->flttype, ChamRealDouble);
  for (int j = 0; j < a->n; ++j) {
    for (int i = 0; i < a->m; ++i) {
      b[i + j * STARPU_MATRIX_GET_LD(buffers[1])] += static_cast<double*>(a->mat)[i + j * a->ld];
    }
  }
});

// Doubles a tile, by way of scratch space.
starpu_codelet twice = codelet([](void** buffers, void* /*none*/) {
  const CHAM_tile_t* a = cti_interface_get(buffers[0]);
  auto* column = static_cast<double*>(cti_interface_get(buffers[1])->mat);
  for (int j = 0; j < a->n; ++j) {
    double* values = static_cast<double*>(a->mat) + j * a->ld;
    std::copy_n(values, a->m, column);
    for (int i = 0; i < a->m; ++i) values[i] += column[i];
  }
});

void insert_add(starpu_data_handle_t a, starpu_data_handle_t b) {
#ifdef ANOLE_USE_MPI
  EXPECT_EQ(starpu_mpi_task_insert(MPI_COMM_WORLD, &adding, STARPU_R, a, STARPU_RW, b, 0), 0);
#else
  EXPECT_EQ(starpu_task_insert(&adding, STARPU_R, a, STARPU_RW, b, 0), 0);
#endif
}

std::vector<starpu_data_handle_t> handles_of(const CHAM_desc_t* a) {
  std::vector<starpu_data_handle_t> handles;
  for (int j = 0; j < a->nt; ++j) {
    for (int i = 0; i < a->mt; ++i) handles.push_back(RTBLKADDR(a, ChamRealDouble, i, j));
  }
  return handles;
}

// B = 1 + 2 + 3 times a random matrix, through handles that are kept across waits.
void expect_interleaving(void* mat) {
  const Descriptor a(10, 10, 3, mat, {1, world_size()});
  const Descriptor b(10, 10, 3, mat, {world_size(), 1});
  const Descriptor step(random_matrix<double>(10, 10, 1), 3);
  const auto from = handles_of(a);
  const auto to = handles_of(b);
  RUNTIME_sequence_t* sequence = nullptr;
  RUNTIME_request_t request = RUNTIME_REQUEST_INITIALIZER;
  CHAMELEON_Sequence_Create(&sequence);
  for (int round = 0; round < 3; ++round) {
    CHAMELEON_dgeadd_Tile_Async(ChamNoTrans, 1, step, 1, a, sequence, &request);
    for (std::size_t k = 0; k < from.size(); ++k) insert_add(from[k], to[k]);
    if (round == 0) {
      EXPECT_EQ(CHAMELEON_Sequence_Wait(sequence), 0);
    }
  }
  const auto x = random_matrix<double>(10, 10, 1);
  EXPECT_TRUE(matches(values_of(b), sum(6, x, 0, x), 1e-14));
  CHAMELEON_Sequence_Destroy(sequence);
}

class LifecycleWithGuests : public ::testing::Test {
 protected:
  void SetUp() override { stop(); }
  void TearDown() override { stop(); }
};

TEST_F(LifecycleWithGuests, TheirTasksInterleaveWithOurs) {
  expect_interleaving(per_tile);
  expect_interleaving(nullptr);
}

TEST_F(LifecycleWithGuests, AWaitDropsTheCopiesThatTheyMade) {
  const Descriptor a(1, 1, 1, nullptr, {1, 1});
  const Descriptor b(
      1, 1, 1, per_tile, {1, 1}, nullptr, nullptr,
      [](const CHAM_desc_t* /*desc*/, int /*row*/, int /*col*/) { return world_size() - 1; });
  const starpu_data_handle_t from = RTBLKADDR(a, double, 0, 0);
  const starpu_data_handle_t to = RTBLKADDR(b, double, 0, 0);
  for (const double value : {1, 10, 100}) {
    if (world_rank() == 0) *static_cast<double*>(a->mat) = value;
    insert_add(from, to);
    RUNTIME_barrier(CHAMELEON_GetContext());
  }
  EXPECT_EQ(values_of(b)(0, 0), 111);
}

TEST_F(LifecycleWithGuests, ATaskOnTheOwnerAloneLeavesNoStaleCopy) {
  const auto x = random_matrix<double>(9, 9, 1);
  const Descriptor a(x, 2);
  const Descriptor c(9, 9, 2);
  CHAM_context_t* shown = CHAMELEON_GetContext();
  RUNTIME_sequence_t* sequence = nullptr;
  RUNTIME_request_t request = RUNTIME_REQUEST_INITIALIZER;
  RUNTIME_option_t options;
  CHAMELEON_Sequence_Create(&sequence);
  void* const ws = CHAMELEON_dgemm_WS_Alloc(ChamNoTrans, ChamNoTrans, a, a, c);
  CHAMELEON_dgemm_Tile_Async(ChamNoTrans, ChamNoTrans, 1, a, a, 0, c, ws, sequence, &request);
  RUNTIME_options_init(&options, shown, sequence, &request);
  EXPECT_EQ(RUNTIME_options_ws_alloc(&options, 2 * sizeof(double), 0), 0);
  RUNTIME_iteration_push(shown, 1);
  for (int j = 0; j < a->nt; ++j) {
    for (int i = 0; i < a->mt; ++i) {
      if (a->get_rankof(a, i, j) != RUNTIME_comm_rank(shown)) continue;
      EXPECT_EQ(starpu_task_insert(&twice, STARPU_RW, RTBLKADDR(a, double, i, j), STARPU_SCRATCH,
                                   options.ws_worker, 0),
                0);
    }
  }
  RUNTIME_iteration_pop(shown);
  EXPECT_EQ(RUNTIME_options_ws_free(&options), 0);
  RUNTIME_options_finalize(&options, shown);
  RUNTIME_data_flush(sequence, a, 0, 0);
  CHAMELEON_dgemm_Tile_Async(ChamNoTrans, ChamNoTrans, 1, a, a, 1, c, ws, sequence, &request);
  EXPECT_EQ(CHAMELEON_Sequence_Wait(sequence), 0);
  CHAMELEON_dgemm_WS_Free(ws);
  CHAMELEON_Sequence_Destroy(sequence);
  EXPECT_TRUE(matches(values_of(c), sum(5, x * x, 0, x), 1e-13));
}

TEST_F(LifecycleWithGuests, WorkersNapButDoNotPause) {
  EXPECT_EQ(CHAMELEON_GetContext(), nullptr);
  const Descriptor a(identity<double>(4), 2);
  EXPECT_EQ(CHAMELEON_GetContext()->nworkers, CHAMELEON_GetThreadNbr());
  EXPECT_EQ(CHAMELEON_dlange_Tile(ChamMaxNorm, a), 1);
  if (world_rank() == 0) {
    starpu_data_handle_t tile = RTBLKADDR(a, double, 0, 0);
    EXPECT_EQ(starpu_task_insert(&adding, STARPU_R, tile, STARPU_RW, tile, 0), 0);
    EXPECT_EQ(starpu_task_wait_for_all(), 0);
  }
  EXPECT_EQ(CHAMELEON_dlange_Tile(ChamMaxNorm, a), 2);
  std::this_thread::sleep_for(std::chrono::milliseconds(300));  // the BLAS's own threads settle
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  EXPECT_LT(static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC,
            0.1 * (CHAMELEON_GetThreadNbr() + 4 * CHAMELEON_GetGpuNbr()));

  CHAMELEON_Pause();
  EXPECT_EQ(starpu_is_paused(), 1);
  EXPECT_EQ(CHAMELEON_GetContext()->runtime_paused, 1);
  CHAMELEON_Resume();
  EXPECT_EQ(starpu_is_paused(), 0);
}

TEST_F(LifecycleWithGuests, BadArgumentsGetMessages) {
  const Descriptor a(4, 4, 2);
  ::testing::internal::CaptureStderr();
  EXPECT_EQ(RUNTIME_data_getaddr(a, 2, 0), nullptr);
  EXPECT_EQ(cti_interface_get(nullptr), nullptr);
  RUNTIME_iteration_pop(nullptr);
  EXPECT_THAT(captured_stderr(),
              ::testing::MatchesRegex(".*no tile .2, 0.*not the buffer.*no iteration.*"));
}

TEST_F(LifecycleWithGuests, TheProgramsStarpuIsAdoptedAndLeftRunning) {
  const Variable silent("STARPU_SILENT", "1");
  const Variable unbound("STARPU_WORKERS_NOBIND", "1");
  for (const bool with_messages : {true, false}) {
    start_c();  // times the buses, one rank after the other
    stop();
    starpu_conf conf;
    starpu_conf_init(&conf);
    conf.precedence_over_environment_variables = 1;
    conf.ncpus = 1;
    conf.sched_policy_name = "dmda";
    EXPECT_EQ(starpu_init(&conf), 0);
#ifdef ANOLE_USE_MPI
    if (with_messages) starpu_mpi_init_comm(nullptr, nullptr, 0, MPI_COMM_WORLD);
#endif
    starpu_pause();
    expect_status(CHAMELEON_ERR_NOT_SUPPORTED, "paused", [] { return CHAMELEON_Init(5, 0); });
    starpu_resume();
    for (int round = 0; round < 2; ++round) {
      EXPECT_EQ(CHAMELEON_Init(5, 0), 0);
      EXPECT_EQ(CHAMELEON_GetThreadNbr(), 1);
      expect_error(Code::Reinitialized, "already", [] { Context(); });
      expect_interleaving(per_tile);
      CHAMELEON_Pause();
      EXPECT_EQ(CHAMELEON_Finalize(), 0);
      EXPECT_EQ(starpu_is_initialized(), 1);
      EXPECT_EQ(starpu_is_paused(), 0);
    }
#ifdef ANOLE_USE_MPI
    if (with_messages) starpu_mpi_shutdown();
#else
    static_cast<void>(with_messages);
#endif
    starpu_shutdown();
  }
}

}  // namespace
}  // namespace anole::testing
