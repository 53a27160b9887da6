// Creating and destroying descriptors.
#include "api/chameleon/descriptor.hpp"

#include <cstdlib>
#include <mutex>
#include <unordered_map>

#include "api/chameleon/layout.hpp"
#include "control/host_block.hpp"

namespace anole::c_api {
namespace {

using detail::Storage;

// NOLINTNEXTLINE(performance-no-int-to-ptr): the interface's way to ask for it
void* const out_of_core = CHAMELEON_MAT_OOC;

template <class T>
using Malloced = std::unique_ptr<T, decltype(&std::free)>;

template <class T>
Malloced<T> allocate(std::size_t count) {
  Malloced<T> memory(static_cast<T*>(std::calloc(std::max<std::size_t>(count, 1), sizeof(T))),
                     std::free);
  if (!memory) throw std::bad_alloc();
  return memory;
}

// What a descriptor owns. Views are plain copies of the descriptor, as programs free() them.
struct Record {
  CHAM_desc_t desc;
  Malloced<CHAM_tile_t> tiles{nullptr, std::free};
  std::optional<detail::HostBlock> block;
  std::any attachment;
  std::shared_ptr<Storage> storage;  // late, so that its tasks end before the memory goes
  std::optional<StandIn> stand_in;
};

// By id. Never destroyed, since the runtime may be gone at exit.
auto& records = *new std::unordered_map<int, std::shared_ptr<Record>>;
std::mutex records_mutex;  // callbacks and other threads may look a descriptor up at any time

const Storage& unchecked_storage(const CHAM_desc_t* desc) {
  return *static_cast<const Record*>(desc->anole)->storage;
}

CHAM_tile_t* tile_at(const CHAM_desc_t* desc, int row, int col) {
  const runtime::TileRef at{&unchecked_storage(desc), row + desc->i / desc->mb,
                            col + desc->j / desc->nb};
  CHAM_tile_t& tile = desc->tiles[at.i + at.j * desc->lmt];
  if (tile.format == 0) {
    const int rows = static_cast<int>(at.rows());
    tile = {nullptr,
            at.owner(),
            rows,
            static_cast<int>(at.cols()),
            rows,
            CHAMELEON_TILE_FULLRANK,
            static_cast<int8_t>(desc->dtyp)};
  }
  return &tile;
}

void check_window(int i, int j, int m, int n, int rows, int cols) {
  require(i >= 0 && j >= 0 && m >= 0 && n >= 0 && m <= rows - i && n <= cols - j,
          "a {} x {} part at ({}, {}) does not fit in a {} x {} matrix", m, n, i, j, rows, cols);
}

// Checks the sizes, and makes the storage, as yet without addresses. A `model` gives the owners.
void distribute(Record& record, const Storage* model) {
  CHAM_desc_t& desc = record.desc;
  require(desc.mb > 0 && desc.nb > 0, "the tile size is {} x {}, but must be positive", desc.mb,
          desc.nb);
  require(desc.p > 0 && desc.q > 0, "the grid is {} x {}; both sides must be positive", desc.p,
          desc.q);
  require(desc.lm >= 0 && desc.ln >= 0, "the matrix is {} x {}; sizes must not be negative",
          desc.lm, desc.ln);
  derive_extents(desc);
  Layout layout{desc.mb, desc.nb, {desc.p, desc.q}};
  const bool custom = desc.get_rankof != chameleon_getrankof_2d;
  if (model != nullptr) {
    layout.owner = model->owner;
  } else if (custom) {
    layout.owner = [&desc](Index i, Index j) {
      return desc.get_rankof(&desc, static_cast<int>(i), static_cast<int>(j));
    };
  }
  record.storage = std::make_shared<Storage>(detail::Internals::engine(context()), desc.lm, desc.ln,
                                             element_size(desc.dtyp), layout);
  if (custom) desc.get_rankof = tabulated_rank;
}

void for_each_tile(const CHAM_desc_t& desc, auto visit) {
  for (int j = 0; j < desc.lnt; ++j) {
    for (int i = 0; i < desc.lmt; ++i) visit(i, j);
  }
}

// The two stock layouts have room only for the tiles that the 2D distribution gives a rank.
bool fits_stock_layout(const CHAM_desc_t& desc) {
  bool fits = true;
  if (desc.get_rankof == chameleon_getrankof_2d) return true;
  for_each_tile(desc, [&](int i, int j) {
    fits = fits && desc.get_rankof(&desc, i, j) == chameleon_getrankof_2d(&desc, i, j);
  });
  return fits;
}

// Settles where this rank's tiles are. This is what can fail on one rank alone.
void house(Record& record) {
  CHAM_desc_t& desc = record.desc;
  Storage& storage = *record.storage;
  const auto special = reinterpret_cast<std::intptr_t>(desc.mat);
  desc.ooc = desc.mat == out_of_core ? 1 : 0;
  const bool per_tile = special == -1 || desc.ooc != 0;
  record.tiles = allocate<CHAM_tile_t>(storage.mt() * storage.nt());
  desc.tiles = record.tiles.get();

  const bool stock =
      desc.get_blkaddr == chameleon_getaddr_ccrb || desc.get_blkaddr == chameleon_getaddr_cm;
  const bool misfit = stock && !per_tile && !fits_stock_layout(desc);
  require(!misfit || special == 0,
          "a buffer with another distribution than the 2D one needs its "
          "own address callback");
  if (per_tile || misfit) {
    desc.mat = nullptr;
    desc.get_blkaddr = chameleon_getaddr_null;
    return;
  }
  desc.use_mat = 1;
  if (special == 0 && (stock || desc.get_blkaddr == chameleon_getaddr_diag)) {
    const double bytes = 1.0 * desc.llm * desc.lln * static_cast<double>(storage.element);
    desc.mat =
        record.block.emplace(engine(), static_cast<std::size_t>(std::min(bytes, 0x1p63))).data();
    desc.alloc_mat = desc.register_mat = 1;
  }

  for_each_tile(desc, [&](int i, int j) {
    if (storage.owner(i, j) != desc.myrank) return;
    CHAM_tile_t& tile = *tile_at(&desc, i, j);
    tile.mat = desc.get_blkaddr(&desc, i, j);
    if (tile.mat == nullptr) return;
    tile.ld = desc.get_blkldd(&desc, i);
    require(tile.ld >= tile.m, "tile ({}, {}) has {} rows, but a leading dimension of {}", i, j,
            tile.m, tile.ld);
    detail::check_stride(tile.ld, storage.element);
  });
  storage.home = [tiles = desc.tiles, mt = storage.mt()](Index i, Index j) {
    return runtime::Location{tiles[i + j * mt].mat, tiles[i + j * mt].ld};
  };
}

// `wanted` holds the user's arguments. Callbacks see the whole matrix, not the window.
std::shared_ptr<Record> new_record(const CHAM_desc_t& wanted) {
  static std::atomic<int> ids = 0;
  auto record = std::make_shared<Record>();
  CHAM_desc_t& desc = record->desc = wanted;
  desc.i = desc.j = 0;
  desc.id = ids++;
  desc.anole = record.get();
  desc.myrank = context().rank();
  desc.get_blktile = tile_at;
  desc.get_blkdim = tile_extent;
  if (desc.get_blkaddr == nullptr) desc.get_blkaddr = chameleon_getaddr_ccrb;
  if (desc.get_blkldd == nullptr) desc.get_blkldd = chameleon_getblkldd_ccrb;
  if (desc.get_rankof_init == nullptr) desc.get_rankof_init = chameleon_getrankof_2d;
  desc.get_rankof = desc.get_rankof_init;
  desc.styp = desc.get_blkaddr == chameleon_getaddr_cm ? ChamCM : ChamCCRB;
  return record;
}

// Gives a record that has its storage its window, and hands it out.
CHAM_desc_t* publish(std::shared_ptr<Record> record, const CHAM_desc_t& wanted) {
  CHAM_desc_t& desc = record->desc;
  desc.i = wanted.i;
  desc.j = wanted.j;
  derive_extents(desc);
  desc.mpitag = record->storage->first_id;
  const std::lock_guard lock(records_mutex);
  records[desc.id] = std::move(record);
  return &desc;
}

CHAM_desc_t* create(const CHAM_desc_t& wanted, const Storage* model = nullptr) {
  std::shared_ptr<Record> record = new_record(wanted);
  engine().on_all_ranks([&] {
    distribute(*record, model);
    check_window(wanted.i, wanted.j, wanted.m, wanted.n, wanted.lm, wanted.ln);
    house(*record);
  });
  record->storage->announce();
  record->storage->find_aliases();
  if (record->desc.ooc != 0) record->storage->reserve_disk(record->storage->owner);
  return publish(std::move(record), wanted);
}

CHAM_desc_t arguments(void* mat, cham_flttype_t dtyp, int mb, int nb, int lm, int ln, int i, int j,
                      int m, int n, int p, int q) {
  CHAM_desc_t desc{};
  std::tie(desc.mat, desc.dtyp, desc.mb, desc.nb, desc.lm, desc.ln) =
      std::tie(mat, dtyp, mb, nb, lm, ln);
  std::tie(desc.i, desc.j, desc.m, desc.n, desc.p, desc.q) = std::tie(i, j, m, n, p, q);
  return desc;
}

int create_into(const char* function, CHAM_desc_t** result, const CHAM_desc_t& wanted) {
  return guarded(function, [&] {
    CHAM_desc_t*& target = given(result, "the address for the descriptor");
    target = create(wanted);
  });
}

CHAM_desc_t* copy(const char* function, const CHAM_desc_t* a, void* mat, bool on_zero) {
  CHAM_desc_t* result = nullptr;
  guarded(function, [&] {
    const Storage& original = *storage_of(a);
    CHAM_desc_t wanted = arguments(mat, a->dtyp, a->mb, a->nb, a->lm, a->ln, a->i, a->j, a->m, a->n,
                                   on_zero ? 1 : a->p, on_zero ? 1 : a->q);
    wanted.get_rankof_init = a->get_rankof_init;
    wanted.get_rankof_init_arg = a->get_rankof_init_arg;
    // The program may have destroyed its table by now.
    const bool has_table =
        a->get_rankof_init == chameleon_getrankof_custom || a->get_rankof_init == tabulated_rank;
    if (on_zero && a->get_rankof_init == tabulated_rank) wanted.get_rankof_init = nullptr;
    result = create(wanted, has_table && wanted.get_rankof_init != nullptr ? &original : nullptr);
  });
  return result;
}

}  // namespace

const std::shared_ptr<Storage>& storage_of(const CHAM_desc_t* desc) {
  const detail::Engine& current = engine();
  const std::lock_guard lock(records_mutex);
  const auto record = records.find(given(desc, "a descriptor").id);
  require(record != records.end() && record->second.get() == desc->anole,
          "a descriptor, or the one that it is a view of, has been destroyed");
  require(record->second->storage->engine.get() == &current,
          "a descriptor was created before the last CHAMELEON_Finalize");
  return record->second->storage;
}

std::shared_ptr<Storage> owning_storage_of(const CHAM_desc_t* desc) {
  Storage* const storage = storage_of(desc).get();
  const std::lock_guard lock(records_mutex);
  return {records.at(desc->id), storage};
}

CHAM_desc_t* descriptor_of(const MatrixBase& a, cham_flttype_t type) {
  const Storage& storage = detail::Internals::storage(a);
  require(storage.engine.get() == &engine(), "the matrix belongs to another context");
  require(!a.transposed() && !a.conjugated(), "a descriptor cannot transpose or conjugate");
  const auto narrow = [](Index size) {
    if (size > INT_MAX) fail(Code::InternalLimit, "a descriptor's sizes are at most {}", INT_MAX);
    return static_cast<int>(size);
  };
  CHAM_desc_t wanted = arguments(nullptr, type, narrow(storage.tile_rows),
                                 narrow(storage.tile_cols), narrow(storage.rows),
                                 narrow(storage.cols), narrow(detail::Internals::rows(a).offset),
                                 narrow(detail::Internals::cols(a).offset), narrow(a.rows()),
                                 narrow(a.cols()), storage.grid.p, storage.grid.q);
  wanted.get_blkaddr = chameleon_getaddr_null;
  if (storage.owner.target<runtime::Cycle>() == nullptr) wanted.get_rankof_init = tabulated_rank;
  std::shared_ptr<Record> record = new_record(wanted);
  record->storage = detail::Internals::shared(a);
  record->tiles = allocate<CHAM_tile_t>(storage.mt() * storage.nt());
  record->desc.tiles = record->tiles.get();
  return publish(std::move(record), wanted);
}

void require_own_tiles(const Storage& storage) {
  if (storage.fragments.empty()) return;
  fail(Code::NotSupported,
       "some tiles span several of the wrapped blocks; choose a tile size that divides the blocks");
}

std::any& attachment_of(const CHAM_desc_t* desc) {
  storage_of(desc);
  return static_cast<Record*>(desc->anole)->attachment;
}

std::optional<StandIn>& stand_in_of(const CHAM_desc_t* desc) {
  storage_of(desc);
  return static_cast<Record*>(desc->anole)->stand_in;
}

void restore(const CHAM_desc_t* desc) {
  std::optional<StandIn>& stand_in = stand_in_of(desc);
  if (!stand_in) return;
  stand_in->restore();
  stand_in.reset();
}

void require_restored(const CHAM_desc_t* desc) {
  require(!stand_in_of(desc), "the matrix has reduced tiles; all ranks must call gerst first");
}

int tabulated_rank(const CHAM_desc_t* desc, int row, int col) {
  return unchecked_storage(desc).owner(row + desc->i / desc->mb, col + desc->j / desc->nb);
}

MatrixBase untyped_of(const CHAM_desc_t* desc) {
  restore(desc);
  const MatrixBase whole = detail::Internals::untyped(storage_of(desc));
  return detail::Internals::view(whole, desc->i, desc->j, desc->m, desc->n);
}

runtime::TileRef stored_tile(const CHAM_desc_t* desc, int row, int col) {
  const Storage& storage = *storage_of(desc);
  const Index i = Index{row} + desc->i / desc->mb;
  const Index j = Index{col} + desc->j / desc->nb;
  require(row >= 0 && col >= 0 && i < storage.mt() && j < storage.nt(),
          "there is no tile ({}, {}) among {} x {}", row, col, desc->mt, desc->nt);
  return {&storage, i, j};
}

bool is_original(const CHAM_desc_t* desc) {
  storage_of(desc);
  return desc == &static_cast<const Record*>(desc->anole)->desc;
}

void require_type(const CHAM_desc_t& desc, cham_flttype_t type) {
  const auto name = [](cham_flttype_t t) -> std::string {
    switch (t) {
      case ChamRealFloat: return "ChamRealFloat";
      case ChamRealDouble: return "ChamRealDouble";
      case ChamComplexFloat: return "ChamComplexFloat";
      case ChamComplexDouble: return "ChamComplexDouble";
      default: return fmt::format("type {}", static_cast<int>(t));
    }
  };
  if (desc.dtyp == type) return;
  fail(Code::IllegalValue, "wrong precision: a descriptor holds {}, not {}", name(desc.dtyp),
       name(type));
}

}  // namespace anole::c_api

using namespace anole;
using namespace anole::c_api;

int CHAMELEON_Desc_Create(CHAM_desc_t** desc, void* mat, cham_flttype_t dtyp, int mb, int nb,
                          int /*bsiz*/, int lm, int ln, int i, int j, int m, int n, int p, int q) {
  return create_into(__func__, desc, arguments(mat, dtyp, mb, nb, lm, ln, i, j, m, n, p, q));
}

#undef CHAMELEON_Desc_Create_User
int CHAMELEON_Desc_Create_User(CHAM_desc_t** desc, void* mat, cham_flttype_t dtyp, int mb, int nb,
                               int /*bsiz*/, int lm, int ln, int i, int j, int m, int n, int p,
                               int q, blkaddr_fct_t get_blkaddr, blkldd_fct_t get_blkldd,
                               blkrankof_fct_t get_rankof, void* get_rankof_arg) {
  CHAM_desc_t wanted = arguments(mat, dtyp, mb, nb, lm, ln, i, j, m, n, p, q);
  wanted.get_blkaddr = get_blkaddr;
  wanted.get_blkldd = get_blkldd;
  wanted.get_rankof_init = get_rankof;
  wanted.get_rankof_init_arg = get_rankof_arg;
  return create_into(__func__, desc, wanted);
}

int CHAMELEON_Desc_Create_OOC(CHAM_desc_t** desc, cham_flttype_t dtyp, int mb, int nb, int /*bsiz*/,
                              int lm, int ln, int i, int j, int m, int n, int p, int q) {
  return create_into(__func__, desc,
                     arguments(out_of_core, dtyp, mb, nb, lm, ln, i, j, m, n, p, q));
}

int CHAMELEON_Desc_Create_OOC_User(CHAM_desc_t** desc, cham_flttype_t dtyp, int mb, int nb,
                                   int /*bsiz*/, int lm, int ln, int i, int j, int m, int n, int p,
                                   int q, blkrankof_fct_t get_rankof, void* get_rankof_arg) {
  CHAM_desc_t wanted = arguments(out_of_core, dtyp, mb, nb, lm, ln, i, j, m, n, p, q);
  wanted.get_rankof_init = get_rankof;
  wanted.get_rankof_init_arg = get_rankof_arg;
  return create_into(__func__, desc, wanted);
}

CHAM_desc_t* CHAMELEON_Desc_Copy(const CHAM_desc_t* A, void* mat) {
  return copy(__func__, A, mat, false);
}
CHAM_desc_t* CHAMELEON_Desc_CopyOnZero(const CHAM_desc_t* A, void* mat) {
  return copy(__func__, A, mat, true);
}

CHAM_desc_t* CHAMELEON_Desc_SubMatrix(CHAM_desc_t* A, int i, int j, int m, int n) {
  CHAM_desc_t* view = nullptr;
  guarded(__func__, [&] {
    storage_of(A);
    check_window(i, j, m, n, A->m, A->n);
    view = allocate<CHAM_desc_t>(1).release();
    *view = *A;
    std::tie(view->i, view->j, view->m, view->n) = std::tuple(A->i + i, A->j + j, m, n);
    derive_extents(*view);
    view->get_rankof = tabulated_rank;  // which follows a later change of distribution
  });
  return view;
}

int CHAMELEON_Desc_Destroy(CHAM_desc_t** desc) {
  return guarded(__func__, [&] {
    CHAM_desc_t* doomed = &given(given(desc, "the descriptor's address", Code::Unallocated),
                                 "the descriptor", Code::Unallocated);
    std::unique_lock lock(records_mutex);
    const auto record = records.find(doomed->id);
    if (record != records.end() && &record->second->desc == doomed) {
      if (detail::Callback::running()) detail::require_outside_calls();
      const auto ending = records.extract(record);
      lock.unlock();  // its tasks may still need it
    } else {
      std::free(doomed);
    }
    *desc = nullptr;
  });
}
