/* An MPI program with a window of its own, under libanole_scalapack. It prints its thread level. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  int level = 0;
  if (argc > 1) {
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  } else {
    MPI_Init(&argc, &argv);
  }
  MPI_Query_thread(&level);
  if (level != MPI_THREAD_MULTIPLE) {
    MPI_Win window;
    MPI_Win_create(&level, sizeof level, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_free(&window);
  }
  puts(level == MPI_THREAD_MULTIPLE     ? "multiple"
       : level == MPI_THREAD_SERIALIZED ? "serialized"
                                        : "less");
  return MPI_Finalize();
}
