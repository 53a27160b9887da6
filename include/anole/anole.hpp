// Anole's C++ interface.
#pragma once

#include <anole/blas.hpp>
#include <anole/cholesky.hpp>
#include <anole/context.hpp>
#include <anole/distribution.hpp>
#include <anole/eigen.hpp>
#include <anole/elementwise.hpp>
#include <anole/error.hpp>
#include <anole/gpu.hpp>
#include <anole/lu.hpp>
#include <anole/matrix.hpp>
#include <anole/mixed.hpp>
#include <anole/norms.hpp>
#include <anole/opencl.hpp>
#include <anole/plan.hpp>
#include <anole/qr.hpp>
#include <anole/sequence.hpp>
#include <anole/tuning.hpp>
