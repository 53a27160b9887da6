#include "clblas/overrides.hpp"

#include <clblast.h>

#include <array>
#include <string_view>

namespace anole::clblas {
namespace {

constexpr std::string_view precisions = "sdcz";

clblast::Precision named(char precision) {
  using enum clblast::Precision;
  return std::array{kSingle, kDouble, kComplexSingle, kComplexDouble}[precisions.find(precision)];
}

}  // namespace

Overrides::Overrides(const Device& device, const Tuning& tuning) : device_(device.id) {
  for (const auto& [precision, values] : tuning) replace({"Xgemm", precision, values});
  if (!device.cpu) return;
  // Such a device is for testing, and PoCL takes minutes to compile CLBlast's unrolled loops.
  for (const char precision : precisions) {
    replace({"XgemmDirect",
             precision,
             {{"WGD", 8},
              {"MDIMCD", 8},
              {"NDIMCD", 8},
              {"MDIMAD", 8},
              {"NDIMBD", 8},
              {"KWID", 1},
              {"VWMD", 1},
              {"VWND", 1}}});
    replace({"Padtranspose", precision, {{"PADTRA_WPT", 1}}});
    replace({"Transpose", precision, {{"TRA_WPT", 1}}});
    replace({"Pad", precision, {{"PAD_WPTX", 1}, {"PAD_WPTY", 1}}});
  }
}

Overrides::~Overrides() {
  for (const Setting& setting : former_) static_cast<void>(apply(setting));
}

// The parameters that `setting` leaves out keep their values.
void Overrides::replace(const Setting& setting) {
  std::unordered_map<std::string, std::size_t> former;
  clblast::RetrieveParameters(device_, setting.kernel, named(setting.precision), former);
  Setting whole = setting;
  whole.values.insert(former.begin(), former.end());
  if (apply(whole))
    former_.push_back({whole.kernel, whole.precision, {former.begin(), former.end()}});
}

bool Overrides::apply(const Setting& setting) const {
  return clblast::OverrideParameters(device_, setting.kernel, named(setting.precision),
                                     {setting.values.begin(), setting.values.end()}) ==
         clblast::StatusCode::kSuccess;
}

}  // namespace anole::clblas
