// How a rank's cores form groups, each of which runs one task at a time.
#pragma once

#include <map>
#include <vector>

namespace anole::runtime {

class Grouping {
 public:
  /// No groups.
  Grouping() = default;
  /// From Options::cores_per_worker and the CHAMELEON_PARALLEL variables. Throws if they name a
  /// level that this host does not have.
  explicit Grouping(int cores_per_worker);

  /// Empty if no groups were asked for. Cores are named as in RankResources.
  [[nodiscard]] std::vector<std::vector<int>> split(const std::vector<int>& cores) const;

 private:
  int most_cores_ = 1;            // in a group; 1 sets no limit
  std::map<int, int> object_of_;  // at the level, by hardware thread
  int per_object_ = 1;
};

}  // namespace anole::runtime
