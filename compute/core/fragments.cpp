// A tile that spans several of the program's blocks has memory of its own. It is filled when a call
// first uses its matrix, and goes back to the blocks when a call that has written the matrix ends.
#include "compute/core/tasks.hpp"
#include "runtime/copy_bytes.hpp"

namespace anole::detail {

Tasks::Assembled& Tasks::assembled(const Storage& storage) {
  for (Tasks* call = this; call != nullptr; call = call->enclosing_) {
    for (Assembled& known : call->assembled_) {
      if (&Internals::storage(known.whole) == &storage) return known;
    }
  }
  const auto shared = std::const_pointer_cast<Storage>(storage.shared_from_this());
  copy_fragments(Internals::untyped(shared), true);
  return assembled_.emplace_back(Assembled{Internals::untyped(shared)});
}

// These tasks come before all of the call's on the matrix, or after all, so none is held back.
void Tasks::copy_fragments(const MatrixBase& whole, bool to_tiles) {
  const runtime::CopyBytes copy{Internals::storage(whole).element};
  engine_.order_aliases(std::array{untyped(whole, 0, 0, to_tiles ? Read : Update)});
  for (const auto& [part, row, col] : Internals::storage(whole).fragments) {
    for (Index k = 0; k < part.mt() * part.nt(); ++k) {
      const Index i = k % part.mt();
      const Index j = k / part.mt();
      const runtime::Operand piece = untyped(part, i, j, to_tiles ? Read : Write);
      const MatrixBase place =
          Internals::view(whole, row + part.row_start(i), col + part.col_start(j),
                          piece.window.rows, piece.window.cols);
      const runtime::Operand tile = untyped(place, 0, 0, to_tiles ? Write : Read);
      const std::array both{to_tiles ? piece : tile, to_tiles ? tile : piece};
      backend_.submit({&runtime::kernel_of<runtime::CopyBytes>, &copy, both, 0, both[1].owner,
                       priority_, &origin_});
      backend_.flush(both[0].tile);
    }
  }
}

}  // namespace anole::detail
