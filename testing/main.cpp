// Every rank runs every test. Only rank 0 reports progress; the others report their failures.
#include "testing/support.hpp"

int main(int argc, char** argv) {
  ::testing::InitGoogleMock(&argc, argv);
#ifdef ANOLE_USE_MPI
  int provided = 0;
  if (argc > 1 && std::string_view(argv[1]) == "--plain-mpi-init") {
    MPI_Init(&argc, &argv);
  } else if (argc > 1 && std::string_view(argv[1]) == "--mpi-serialized") {
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  } else {
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  }
#endif

  if (anole::testing::world_rank() != 0) {
    struct Failures : ::testing::EmptyTestEventListener {
      void OnTestPartResult(const ::testing::TestPartResult& result) override {
        if (result.failed()) std::cout << "rank " << anole::testing::world_rank() << ": " << result;
      }
    };
    auto& listeners = ::testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new Failures);
  }

  const int status = RUN_ALL_TESTS();
  anole::testing::stop();
#ifdef ANOLE_USE_MPI
  MPI_Finalize();
#endif
  return status;
}
