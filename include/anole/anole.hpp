// Anole's C++ interface.
//
// Unless its comment says otherwise, each routine on matrices keeps this contract:
//
// - It is collective: every rank of the context calls it, with the same arguments.
// - In `anole::async`, it returns once its tasks are submitted, and Sequence::wait reports how they
//   went. The form without a Sequence blocks until all tasks of the context have ended.
// - An operand is read, written (its former values do not matter) or updated. Sizes are those of
//   the views that are passed. An input may overlap an output; two outputs may not.
// - It throws an Error on every rank: IllegalValue for a size or an option that does not fit,
//   before it touches anything; NotInitialized once the context has ended; OutOfResources if memory
//   or disk runs out; Unexpected if a device, a callback or another rank fails.
// - A numerical failure is not an Error, but LAPACK's `info`.
#pragma once

#include <anole/blas.hpp>
#include <anole/chameleon.hpp>
#include <anole/cholesky.hpp>
#include <anole/context.hpp>
#include <anole/diagonal.hpp>
#include <anole/distribution.hpp>
#include <anole/eigen.hpp>
#include <anole/elementwise.hpp>
#include <anole/error.hpp>
#include <anole/files.hpp>
#include <anole/gather.hpp>
#include <anole/gpu.hpp>
#include <anole/indefinite.hpp>
#include <anole/lu.hpp>
#include <anole/map.hpp>
#include <anole/matrix.hpp>
#include <anole/mixed.hpp>
#include <anole/norms.hpp>
#include <anole/opencl.hpp>
#include <anole/placement.hpp>
#include <anole/plan.hpp>
#include <anole/qr.hpp>
#include <anole/reduced.hpp>
#include <anole/sequence.hpp>
#include <anole/sums.hpp>
#include <anole/tuning.hpp>
