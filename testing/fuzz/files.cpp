// The readers of matrix files. What they accept must lie within the file, and within the matrix.
#include "compute/io/matrix_market.hpp"
#include "compute/io/npy_header.hpp"
#include "testing/fuzz/fuzz.hpp"

namespace anole::fuzz {
namespace {

using detail::File;

const Target npy_headers = []() -> Target {
  const std::string written = detail::NpyHeader{2, 3, 2, false, 'c', 8}.text().substr(6);
  const std::string dictionary = R"({"shape": (5,), "fortran_order": False, "descr": ">i2"})";
  const Texts samples{written + std::string(48, 'x'),
                      std::string{3, 0, static_cast<char>(dictionary.size()), 0, 0, 0} +
                          dictionary + std::string(10, 'x')};
  return {"npy_headers", samples, [](const std::string& text, Dice& /*dice*/) {
            const File file(file_with(std::string(detail::npy_magic) + text), File::Mode::Read,
                            "f");
            const auto message = refusal<Error>([&] {
              const auto header = detail::NpyHeader::read(file);
              EXPECT_GE(std::min(header.rows, header.cols), 0);
              EXPECT_LE(header.start + header.rows * header.cols * header.element, file.size());
            });
            if (message) expect_message(*message, "f: ");
            return !message;
          }};
}();

// The entries, as text.
std::string read_matrix_market(const std::string& text) {
  const File file(file_with(text), File::Mode::Read, "f");
  detail::MatrixMarket reader(file);
  const FileInfo info = reader.info();
  std::string all = fmt::format("{} {}", info.rows, info.cols);
  for (auto batch = reader.read(3); !batch.empty(); batch = reader.read(3)) {
    for (const auto& [row, col, value] : batch) {
      EXPECT_TRUE(0 <= row && row < info.rows && 0 <= col && col < info.cols);
      all += fmt::format(", {} {} {} {}", row, col, value.real(), value.imag());
    }
  }
  return all;
}

const Target matrix_market_files = []() -> Target {
  const Texts samples{
      "%%MatrixMarket matrix coordinate real general\n% a\n2 3 2\n1 1 1.5\n2 3 -4D1\n",
      "%%MatrixMarket matrix array complex hermitian\r\n2 2\r\n1 0\r\n2 3\r\n4 0",
      "%%MatrixMarket matrix array integer skew-symmetric\n3 3\n1\n2\n3\n",
      "%%MatrixMarket vector coordinate pattern general\n9 1\n4\n"};
  return {"matrix_market_files", samples, [](const std::string& text, Dice& dice) {
            if (!detail::MatrixMarket::recognizes(text)) return false;
            std::string entries;
            const auto message = refusal<Error>([&] { entries = read_matrix_market(text); });
            if (message) {
              expect_message(*message, "f: line ");
            } else {
              EXPECT_EQ(read_matrix_market(respelled(text, dice)), entries);
            }
            return !message;
          }};
}();

}  // namespace
}  // namespace anole::fuzz
