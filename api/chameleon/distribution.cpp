// The tables of ranks of <chameleon/descriptor_helpers.h>.
#include <anole/distribution.hpp>

#include "api/chameleon/entry.hpp"

namespace anole::c_api {
namespace {

struct Table : custom_dist_t {
  Table(const Distribution& distribution, const char* path)
      : custom_dist_t{nullptr, distribution.rows(), distribution.cols(), nullptr} {
    for (int j = 0; j < dist_n; ++j) {
      for (int i = 0; i < dist_m; ++i) ranks.push_back(distribution(i, j));
    }
    blocks_dist = ranks.data();
    if (path != nullptr) dist_file = file.assign(path).c_str();
  }

  std::vector<int> ranks;
  std::string file;
};

}  // namespace
}  // namespace anole::c_api

using namespace anole;
using namespace anole::c_api;

int chameleon_getrankof_custom(const CHAM_desc_t* A, int row, int col) {
  const auto* table = static_cast<const custom_dist_t*>(A->get_rankof_init_arg);
  if (table == nullptr || table->blocks_dist == nullptr || table->dist_m < 1 || table->dist_n < 1) {
    return -1;
  }
  const Index i = (row + A->i / A->mb) % table->dist_m;
  const Index j = (col + A->j / A->nb) % table->dist_n;
  return table->blocks_dist[i + j * table->dist_m];
}

int chameleon_getrankof_custom_init(custom_dist_t** dist, const char* file) {
  return guarded(__func__, [&] {
    engine().on_all_ranks([&] {
      given(dist, "the address for the table");
      given(file, "the file's name");
    });
    *dist = new Table(Distribution::read(context(), file), file);
  });
}

int chameleon_getrankof_symmetric_init(custom_dist_t** dist, int ranks) {
  return guarded(__func__, [&] {
    custom_dist_t*& result = given(dist, "the address for the table");
    result = new Table(Distribution::symmetric(ranks), nullptr);
  });
}

int chameleon_getrankof_custom_destroy(custom_dist_t** dist) {
  return guarded(__func__, [&] {
    delete &static_cast<Table&>(given(given(dist, "the table's address", Code::Unallocated),
                                      "the table", Code::Unallocated));
    *dist = nullptr;
  });
}
