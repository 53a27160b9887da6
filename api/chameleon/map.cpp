// <chameleon/map.h>
#include "api/chameleon/descriptor.hpp"
#include "api/chameleon/invocation.hpp"
#include "api/chameleon/sequence.hpp"
#include "compute/core/tasks.hpp"

namespace anole::c_api {
namespace {

using detail::cols_of;
using detail::rows_of;
using detail::Tasks;
using runtime::Access;

constexpr int most_operands = 3;

// What the tasks of one call share. One of `op` and `unary` has a body.
struct Call {
  cham_map_operator_t op;
  cham_unary_operator_t unary;
  void* args;
  std::vector<cham_map_data_t> data;
};

// The codelet.
struct Visit {
  static constexpr auto name = "map";
  std::shared_ptr<const Call> call;
  cham_uplo_t uplo;
  int row, col, rank;
  std::array<CHAM_tile_t, most_operands> tiles;  // without their addresses

  void cpu(runtime::Tiles<void> views) const {
    const detail::Callback callback;
    if (call->unary != nullptr) {
      CHAM_tile_t tile = placed(views)[0];
      return check(
          [&] { return call->unary(call->data[0].desc, uplo, row, col, &tile, call->args); });
    }
    apply(call->op.cpufunc, views);
  }

  [[nodiscard]] std::array<CHAM_tile_t, most_operands> placed(runtime::Tiles<void> views) const {
    auto result = tiles;
    for (std::size_t k = 0; k < views.size(); ++k) {
      result[k].mat = views[k].data;
      result[k].ld = static_cast<int>(views[k].ld);
    }
    return result;
  }

  void apply(auto body, runtime::Tiles<void> views, auto... handle) const {
    auto at = placed(views);
    const auto desc = [&](std::size_t k) {
      return k < views.size() ? call->data[k].desc : nullptr;
    };
    check([&] {
      return body(handle..., call->args, uplo, row, col, static_cast<int>(views.size()), desc(0),
                  &at[0], desc(1), &at[1], desc(2), &at[2]);
    });
  }

  [[nodiscard]] std::string title() const {
    return call->op.name != nullptr ? fmt::format("the operator {}", call->op.name)
                                    : "the operator";
  }

  void check(auto body) const {
    int result = 0;
    try {
      result = body();
    } catch (...) {
      const detail::Failure failure = detail::Failure::caught(0);
      fail(static_cast<Code>(failure.code), "{}, in {} on tile ({}, {}), on rank {}", failure.cause,
           title(), row, col, rank);
    }
    if (result == 0) return;
    fail(static_cast<Code>(result), "{} returned {} on tile ({}, {}), on rank {}", title(), result,
         row, col, rank);
  }
};

#ifdef ANOLE_USE_CUDA
void visit_on_gpu(const void* arguments, Queue& queue, std::span<const Tile<void>> views) {
  const auto& visit = *static_cast<const Visit*>(arguments);
  visit.apply(visit.call->op.cudafunc, {views}, queue.blas());
}
#else
constexpr std::nullptr_t visit_on_gpu = nullptr;
#endif

constexpr const runtime::Kernel& on_cpu = runtime::kernel_of<Visit>;
constexpr runtime::Kernel anywhere{on_cpu.name, on_cpu.keep, on_cpu.cpu, visit_on_gpu};
constexpr runtime::Kernel on_gpu{on_cpu.name, on_cpu.keep, nullptr, visit_on_gpu};

void check_bodies(const Call& call) {
  if (call.unary != nullptr || call.op.cpufunc != nullptr) return;
  require(call.op.cudafunc != nullptr, "the operator has neither a CPU nor a CUDA body");
  engine().on_all_ranks([] {
    if (context().gpus() > 0) return;
    fail(Code::NotSupported, "the operator has only a CUDA body, and rank {} has no GPU",
         context().rank());
  });
}

std::vector<MatrixBase> checked_operands(const Call& call) {
  std::vector<MatrixBase> matrices;
  for (const auto& [access, desc] : call.data) {
    require(access == ChamR || access == ChamW || access == ChamRW,
            "access must be ChamR, ChamW or ChamRW, not {}", static_cast<int>(access));
    matrices.push_back(untyped_of(desc));
    const CHAM_desc_t& first = *call.data[0].desc;
    require(desc->m >= first.m && desc->n >= first.n,
            "descriptor {} is {} x {}, smaller than the first, which is {} x {}", matrices.size(),
            desc->m, desc->n, first.m, first.n);
    const auto leading = detail::Internals::view(matrices.back(), 0, 0, first.m, first.n);
    require(aligned(rows_of(leading), rows_of(matrices[0])) &&
                aligned(cols_of(leading), cols_of(matrices[0])),
            "descriptor {} is not cut into tiles as the first is", matrices.size());
  }
  return matrices;
}

// Where the written operands live, or else the first.
int rank_for(const Call& call, const std::vector<MatrixBase>& matrices, Index row, Index col) {
  std::optional<int> writer;
  for (std::size_t k = 0; k < matrices.size(); ++k) {
    if (call.data[k].access == ChamR) continue;
    const int owner = matrices[k].owner(row, col);
    if (writer && owner != *writer) {
      fail(Code::NotSupported,
           "tile ({}, {}) is written on ranks {} and {}; give the written descriptors one "
           "distribution",
           row, col, *writer, owner);
    }
    writer = owner;
  }
  return writer ? *writer : matrices[0].owner(row, col);
}

// A callback's cost is unknown. This much sends large tiles to a GPU.
double nominal_flops(const Call& call, const runtime::Window& window) {
  return call.op.cudafunc == nullptr ? 0 : 32 * static_cast<double>(window.rows * window.cols);
}

void submit_tile(Tasks& tasks, Visit visit, const std::vector<MatrixBase>& matrices) {
  const Call& call = *visit.call;
  std::array<runtime::Operand, most_operands> operands{};
  for (std::size_t k = 0; k < matrices.size(); ++k) {
    const auto [wanted, desc] = call.data[k];
    const bool whole = wanted == ChamW && visit.uplo == ChamUpperLower &&
                       desc->m == call.data[0].desc->m && desc->n == call.data[0].desc->n;
    const Access access = wanted == ChamR ? Access::Read : whole ? Access::Write : Access::Update;
    operands[k] = Tasks::untyped(matrices[k], visit.row, visit.col, access);
    visit.tiles[k] = {nullptr,
                      operands[k].owner,
                      static_cast<int>(operands[k].window.rows),
                      static_cast<int>(operands[k].window.cols),
                      0,
                      CHAMELEON_TILE_FULLRANK,
                      static_cast<int8_t>(desc->dtyp)};
  }
  tasks.submit_untyped(rank_for(call, matrices, visit.row, visit.col),
                       call.op.cudafunc == nullptr  ? on_cpu
                       : call.op.cpufunc == nullptr ? on_gpu
                                                    : anywhere,
                       &visit, {operands.data(), matrices.size()},
                       nominal_flops(call, operands[0].window));
}

void run(Sequence& sequence, cham_uplo_t uplo, Call wanted) {
  const auto call = std::make_shared<const Call>(std::move(wanted));
  const Uplo part = part_of(uplo);
  const std::vector<MatrixBase> matrices = checked_operands(*call);
  const MatrixBase& first = matrices.front();
  check_bodies(*call);
  for (Index j = 0; j < first.nt(); ++j) {
    for (Index i = 0; i < first.mt(); ++i) {
      if (in_triangle(part, i, j)) rank_for(*call, matrices, i, j);
    }
  }

  const int me = context().rank();
  Tasks tasks(sequence,
              {"map", call->data.front().access, call->data[matrices.size() / 2].access,
               call->data.back().access},
              {{first, part}, {matrices[matrices.size() / 2], part}, {matrices.back(), part}});
  for (int j = 0; j < first.nt(); ++j) {
    for (int i = 0; i < first.mt(); ++i) {
      if (!in_triangle(part, i, j)) continue;
      submit_tile(tasks, {call, i == j ? uplo : ChamUpperLower, i, j, me, {}}, matrices);
    }
    for (std::size_t k = 0; k < matrices.size(); ++k) {
      if (call->data[k].access != ChamR) continue;
      tasks.flush(detail::Internals::view(matrices[k], 0, first.col_start(j), first.rows(),
                                          first.col_start(j + 1) - first.col_start(j)));
    }
    tasks.end_step();
  }
}

Call vector_call(int ndata, const cham_map_data_t* data, const cham_map_operator_t* op,
                 void* args) {
  require(1 <= ndata && ndata <= most_operands, "ndata is {}, but must be 1, 2 or 3", ndata);
  const cham_map_data_t* begin = &given(data, "data");
  return {given(op, "the operator"), nullptr, args, {begin, begin + ndata}};
}

Call unary_call(cham_access_t access, const CHAM_desc_t* desc, cham_unary_operator_t op,
                void* args) {
  require(op != nullptr, "the operator is NULL");
  return {{}, op, args, {{access, desc}}};
}

Index run_now(cham_uplo_t uplo, Call call) {
  Sequence sequence(context());
  run(sequence, uplo, std::move(call));
  return sequence.wait();
}

}  // namespace
}  // namespace anole::c_api

using namespace anole;
using namespace anole::c_api;

int CHAMELEON_mapv_Tile(cham_uplo_t uplo, int ndata, cham_map_data_t* data, cham_map_operator_t* op,
                        void* args) {
  return guarded(__func__, [&] { return run_now(uplo, vector_call(ndata, data, op, args)); });
}
int CHAMELEON_mapv_Tile_Async(cham_uplo_t uplo, int ndata, cham_map_data_t* data,
                              cham_map_operator_t* op, void* args, RUNTIME_sequence_t* sequence,
                              RUNTIME_request_t* request) {
  return submit(__func__, sequence, request,
                [&](Sequence& s) { run(s, uplo, vector_call(ndata, data, op, args)); });
}

int CHAMELEON_map_Tile(cham_access_t access, cham_uplo_t uplo, CHAM_desc_t* A,
                       cham_unary_operator_t op, void* args) {
  return guarded(__func__, [&] { return run_now(uplo, unary_call(access, A, op, args)); });
}
int CHAMELEON_map_Tile_Async(cham_access_t access, cham_uplo_t uplo, CHAM_desc_t* A,
                             cham_unary_operator_t op, void* args, RUNTIME_sequence_t* sequence,
                             RUNTIME_request_t* request) {
  // Programs count on this one to block: they pass `args` that do not last.
  return submit(__func__, sequence, request, [&](Sequence& s) {
    run(s, uplo, unary_call(access, A, op, args));
    engine().wait();
  });
}
