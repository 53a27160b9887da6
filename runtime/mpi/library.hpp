// MPI itself: its return codes, its start and its end.
#pragma once

#include <anole/mpi.h>

namespace anole::runtime::mpi {

/// Throws unless `code`, which `function` returned, is MPI_SUCCESS.
void require(int code, const char* function);
/// The same for a call that other ranks are waiting for, and that cannot be made up for: it prints
/// the cause and ends the job.
void check(int code, const char* function);

[[nodiscard]] bool finalized();

/// Sets whether a call that finds nothing to do yields the core, and returns the former setting.
/// Only Open MPI has one, which it sets by itself if there are more ranks than cores.
bool exchange_yielding(bool yield);

/// Starts MPI unless it runs, and says whether it did.
bool start();
/// Ends an MPI that `start` started, unless that has been put off.
void end();
/// Puts that off until the process exits.
void keep_until_exit();

/// The same, for ranks that have stopped working together. A launcher ends the job as soon as one
/// process exits with an error, so such a process first gives the others some seconds to report
/// theirs. `comm` must stay valid.
void meet_at_exit(MPI_Comm comm);

}  // namespace anole::runtime::mpi
