// Where a descriptor's tiles are: flushing, acquiring and moving them.
#include "api/chameleon/descriptor.hpp"
#include "api/chameleon/invocation.hpp"
#include "api/chameleon/sequence.hpp"
#include "compute/core/tasks.hpp"

namespace anole::c_api {
namespace {

using detail::Storage;
using detail::Tasks;

void for_each_tile(const CHAM_desc_t* desc, auto visit) {
  const Storage& storage = *storage_of(desc);
  for (int j = 0; j < desc->nt; ++j) {
    for (int i = 0; i < desc->mt; ++i) {
      visit(runtime::TileRef{&storage, i + desc->i / desc->mb, j + desc->j / desc->nb}, i, j);
    }
  }
}

int flush(const char* function, const CHAM_desc_t* desc) {
  return guarded(function, [&] {
    runtime::Backend& backend = engine().backend();
    for_each_tile(desc, [&](runtime::TileRef tile, int /*i*/, int /*j*/) { backend.flush(tile); });
  });
}

void acquire(const CHAM_desc_t* desc) {
  std::vector<runtime::Operand> tiles;
  std::vector<CHAM_tile_t*> entries;
  require_own_tiles(*storage_of(desc));
  require_restored(desc);
  for_each_tile(desc, [&](runtime::TileRef tile, int i, int j) {
    if (tile.owner() != desc->myrank) return;
    tiles.push_back(Tasks::untyped(tile, runtime::Access::Read));
    entries.push_back(desc->get_blktile(desc, i, j));
  });
  const auto status = std::make_shared<detail::Status>();
  const auto homes = engine().backend().pin(tiles, {status, 0});
  for (std::size_t k = 0; k < homes.size(); ++k) {
    entries[k]->mat = homes[k].address;
    entries[k]->ld = static_cast<int>(homes[k].ld);
  }
  detail::outcome(status->first());
}

void release(const CHAM_desc_t* desc, runtime::TileRef tile) {
  engine().backend().unpin(tile);
  if (desc->get_blkaddr == chameleon_getaddr_null)
    desc->tiles[tile.i + tile.j * desc->lmt].mat = nullptr;
}

// The owners of all stored tiles after a change of distribution.
std::vector<int> new_owners(Uplo uplo, const CHAM_desc_t& desc, blkrankof_fct_t rank_of,
                            void* argument) {
  const Storage& storage = *storage_of(&desc);
  CHAM_desc_t whole = desc;  // as at creation, the function sees the whole matrix
  whole.i = whole.j = 0;
  whole.get_rankof_init = rank_of;
  whole.get_rankof_init_arg = argument;
  return storage.tabulate([&](Index i, Index j) {
    if (!in_triangle(uplo, i, j)) return storage.owner(i, j);
    return rank_of(&whole, static_cast<int>(i), static_cast<int>(j));
  });
}

void redistribute(Sequence& sequence, cham_uplo_t uplo, CHAM_desc_t* desc, blkrankof_fct_t rank_of,
                  void* argument) {
  require(is_original(desc), "the descriptor is a view; change the distribution of its parent");
  const Uplo part = part_of(uplo);
  if (rank_of == nullptr) rank_of = chameleon_getrankof_2d;
  std::vector<int> owners;
  engine().on_all_ranks([&] { owners = new_owners(part, *desc, rank_of, argument); });
  if (context().size() > 1 && storage_of(desc)->home) {
    fail(Code::NotSupported,
         "tiles in a block or buffer cannot move; create the descriptor with "
         "CHAMELEON_MAT_ALLOC_TILE");
  }

  Storage& storage = *storage_of(desc);
  const auto owner = [&](Index i, Index j) { return owners[i + j * desc->lmt]; };
  const MatrixBase matrix = untyped_of(desc);
  engine().check_collective([&] { return "moves tiles to " + detail::describe_owners(owners); });
  Tasks tasks(sequence, "redistribute", {{matrix, part}});
  if (storage.on_disk) storage.reserve_disk(owner);
  for (Index j = 0; j < storage.nt(); ++j) {
    for (Index i = 0; i < storage.mt(); ++i) {
      const runtime::TileRef tile{&storage, i, j};
      if (tile.owner() == owner(i, j)) continue;
      release(desc, tile);
      tasks.migrate(tile, owner(i, j));
      desc->tiles[i + j * desc->lmt].rank = owner(i, j);
    }
    if (storage.on_disk) engine().wait();  // a tile that is expected takes memory at once
  }
  storage.set_owners(owners);
  engine().budget.give_back(storage.claimed);  // the next call counts them anew
  desc->get_rankof = tabulated_rank;
  desc->get_rankof_init = rank_of;
  desc->get_rankof_init_arg = argument;
}

}  // namespace
}  // namespace anole::c_api

using namespace anole;
using namespace anole::c_api;

int CHAMELEON_Desc_Flush(const CHAM_desc_t* A, const RUNTIME_sequence_t* /*sequence*/) {
  return flush(__func__, A);
}
void RUNTIME_desc_flush(const CHAM_desc_t* A, const RUNTIME_sequence_t* /*sequence*/) {
  flush(__func__, A);
}
void RUNTIME_data_flush(const RUNTIME_sequence_t* /*sequence*/, const CHAM_desc_t* A, int row,
                        int col) {
  guarded(__func__, [&] { engine().backend().flush(stored_tile(A, row, col)); });
}

int CHAMELEON_Desc_Acquire(const CHAM_desc_t* A) {
  return guarded(__func__, [&] { acquire(A); });
}

int CHAMELEON_Desc_Release(const CHAM_desc_t* A) {
  return guarded(__func__, [&] {
    for_each_tile(A, [&](runtime::TileRef tile, int /*i*/, int /*j*/) { release(A, tile); });
  });
}

int CHAMELEON_Desc_Change_Distribution(cham_uplo_t uplo, CHAM_desc_t* A, blkrankof_fct_t get_rankof,
                                       void* get_rankof_arg) {
  return guarded(__func__, [&] {
    Sequence sequence(context());
    redistribute(sequence, uplo, A, get_rankof, get_rankof_arg);
    return sequence.wait();
  });
}

int CHAMELEON_Desc_Change_Distribution_Async(cham_uplo_t uplo, CHAM_desc_t* A,
                                             blkrankof_fct_t get_rankof, void* get_rankof_arg,
                                             RUNTIME_sequence_t* sequence) {
  static RUNTIME_request_t request;  // the sequence may point to it later
  return submit(__func__, sequence, &request,
                [&](Sequence& s) { redistribute(s, uplo, A, get_rankof, get_rankof_arg); });
}

void CHAMELEON_Desc_Print(const CHAM_desc_t* A) {
  guarded(__func__, [&] {
    const Index element = storage_of(A)->element;
    for (int col = 0; col < A->nt; ++col) {
      for (int row = 0; row < A->mt; ++row) {
        if (A->get_rankof(A, row, col) != A->myrank) continue;
        const CHAM_tile_t& tile = *A->get_blktile(A, row, col);
        fmt::print("rank {}: tile ({}, {}) is {} x {}, ld {}", A->myrank, row, col, tile.m, tile.n,
                   tile.ld);
        const bool laid_out = A->mat != nullptr && A->get_blkaddr == chameleon_getaddr_ccrb;
        const auto offset = [&] {
          return static_cast<char*>(tile.mat) - static_cast<char*>(A->mat);
        };
        fmt::print("{}\n", laid_out ? fmt::format(", offset {}", offset() / element) : "");
      }
    }
  });
}
