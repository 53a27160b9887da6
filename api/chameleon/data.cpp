// <chameleon/data.h>
#include <anole/anole.hpp>

#include "api/chameleon/descriptor.hpp"
#include "api/chameleon/invocation.hpp"

namespace anole::c_api {
namespace {

// Calls `body` with A as a matrix of its precision.
int on_matrix(const char* function, const CHAM_desc_t* a, auto body) {
  return guarded(function, [&] {
    storage_of(a);
    with_precision(a->dtyp, [&]<Scalar T>(T /*zero*/) { body(matrix_of<T>(a)); });
  });
}

// Hands out a descriptor for the matrix that `wrap` makes from a zero of its precision.
int wrap_into(const char* function, CHAM_desc_t** result, cham_flttype_t type, auto wrap) {
  return guarded(function, [&] {
    CHAM_desc_t*& target = given(result, "the address for the descriptor");
    with_precision(type, [&](auto zero) { target = descriptor_of(wrap(zero), type); });
  });
}

// The transpose, if rows are meant.
template <Scalar T>
Matrix<T> by_columns(cham_store_t lines, const Matrix<T>& a) {
  require(lines == ChamColumnwise || lines == ChamRowwise,
          "lines is {}, but must be ChamColumnwise or ChamRowwise", static_cast<int>(lines));
  return lines == ChamRowwise ? transpose(a) : a;
}

// Only rank 0's counts.
std::string path_of(const char* path) {
  engine().on_all_ranks([=] { require(path != nullptr || context().rank() != 0, "path is NULL"); });
  return path != nullptr ? path : "";
}

template <Scalar T>
T& scalar_at(const void* address, const char* name) {
  return given(static_cast<T*>(const_cast<void*>(address)), name);
}

}  // namespace
}  // namespace anole::c_api

using namespace anole;
using namespace anole::c_api;

int CHAMELEON_Desc_Wrap(CHAM_desc_t** desc, cham_flttype_t dtyp, int nb, int m, int n, void* array,
                        int lda, void* stream) {
  return wrap_into(__func__, desc, dtyp, [&]<Scalar T>(T /*zero*/) {
    return Matrix<T>::wrap(context(), {static_cast<T*>(array), m, n, lda},
                           {.tile = nb, .stream = static_cast<CUstream_st*>(stream)});
  });
}

int CHAMELEON_Desc_Wrap_Rows(CHAM_desc_t** desc, cham_flttype_t dtyp, int nb, int my_rows, int n,
                             void* array, int lda, void* stream) {
  return wrap_into(__func__, desc, dtyp, [&]<Scalar T>(T /*zero*/) {
    return Matrix<T>::wrap_rows(context(), {static_cast<T*>(array), my_rows, n, lda},
                                {.tile = nb, .stream = static_cast<CUstream_st*>(stream)});
  });
}

int CHAMELEON_Desc_Wrap_ScaLAPACK(CHAM_desc_t** desc, cham_flttype_t dtyp, void* array,
                                  const int* desca, char order, int p, int q, void* stream) {
  return wrap_into(__func__, desc, dtyp, [&]<Scalar T>(T /*zero*/) {
    const int capital = order & ~' ';
    require(capital == 'R' || capital == 'C', "order must be 'R' or 'C'");
    engine().on_all_ranks([&] {
      require(given(desca, "desca") == 1, "the descriptor's type is {}, but must be 1", desca[0]);
    });
    const BlockCyclic layout{desca[2], desca[3],
                             desca[4], desca[5],
                             {p, q},   capital == 'R' ? Order::RowMajor : Order::ColumnMajor,
                             desca[6], desca[7]};
    return Matrix<T>::wrap_block_cyclic(context(), layout, static_cast<T*>(array), desca[8],
                                        static_cast<CUstream_st*>(stream));
  });
}

int CHAMELEON_Desc_Allgather(const CHAM_desc_t* A, void* array, int lda) {
  return on_matrix(__func__, A, [&]<Scalar T>(const Matrix<T>& a) {
    all_gather(a, {static_cast<T*>(array), a.rows(), a.cols(), lda});
  });
}

int CHAMELEON_File_Info(const char* path, int* m, int* n, cham_flttype_t* dtyp) {
  return guarded(__func__, [&] {
    const FileInfo info = inspect(context(), path_of(path));
    if (std::max(info.rows, info.cols) > INT_MAX) {
      fail(Code::InternalLimit, "the file is {} x {}, but a descriptor's sizes are at most {}",
           info.rows, info.cols, INT_MAX);
    }
    given(m, "m") = static_cast<int>(info.rows);
    given(n, "n") = static_cast<int>(info.cols);
    given(dtyp, "dtyp") = info.complex  ? info.single ? ChamComplexFloat : ChamComplexDouble
                          : info.single ? ChamRealFloat
                                        : ChamRealDouble;
  });
}

int CHAMELEON_Desc_Load(const char* path, CHAM_desc_t* A) {
  return on_matrix(__func__, A, [&](const auto& a) { load(path_of(path), a); });
}

int CHAMELEON_Desc_Save(const char* path, const CHAM_desc_t* A, int dimensions) {
  return on_matrix(__func__, A, [&](const auto& a) {
    require(dimensions == 1 || dimensions == 2, "dimensions is {}, but must be 1 or 2", dimensions);
    save(path_of(path), a, {.vector = dimensions == 1});
  });
}

int CHAMELEON_Desc_Convert(cham_uplo_t uplo, const CHAM_desc_t* A, CHAM_desc_t* B) {
  return on_matrix(__func__, A, [&]<Scalar From>(const Matrix<From>& a) {
    storage_of(B);
    with_precision(B->dtyp, [&]<Scalar To>(To /*zero*/) {
      if constexpr (std::same_as<From, To>) {
        lacpy(part_of(uplo), a, matrix_of<To>(B));
      } else if constexpr (ConversionOf<To, From>) {
        convert(part_of(uplo), a, matrix_of<To>(B));
      } else {
        fail(Code::IllegalValue, "A is complex, but B is real");
      }
    });
  });
}

int CHAMELEON_Desc_Hadamard(const CHAM_desc_t* A, CHAM_desc_t* B) {
  return on_matrix(__func__, A,
                   [&]<Scalar T>(const Matrix<T>& a) { hadamard(a, matrix_of<T>(B)); });
}

int CHAMELEON_Desc_Scale(cham_side_t side, const CHAM_desc_t* d, CHAM_desc_t* A) {
  return on_matrix(__func__, A, [&]<Scalar T>(const Matrix<T>& a) {
    require_allowed(routines::side, side);
    scale_rows(matrix_of<T>(d), side == ChamLeft ? a : transpose(a));
  });
}

int CHAMELEON_Desc_Get_Diagonal(const CHAM_desc_t* A, CHAM_desc_t* d) {
  return on_matrix(__func__, A,
                   [&]<Scalar T>(const Matrix<T>& a) { get_diagonal(a, matrix_of<T>(d)); });
}

int CHAMELEON_Desc_Set_Diagonal(const CHAM_desc_t* d, CHAM_desc_t* A) {
  return on_matrix(__func__, A,
                   [&]<Scalar T>(const Matrix<T>& a) { set_diagonal(matrix_of<T>(d), a); });
}

int CHAMELEON_Desc_Add_Diagonal(const void* alpha, const CHAM_desc_t* d, CHAM_desc_t* A) {
  return on_matrix(__func__, A, [&]<Scalar T>(const Matrix<T>& a) {
    if (d == nullptr) return shift_diagonal(scalar_at<T>(alpha, "alpha"), a);
    add_diagonal(scalar_at<T>(alpha, "alpha"), matrix_of<T>(d), a);
  });
}

int CHAMELEON_Desc_Trace(const CHAM_desc_t* A, void* result) {
  return on_matrix(__func__, A, [&]<Scalar T>(const Matrix<T>& a) {
    scalar_at<T>(result, "result") = trace(a);
  });
}

int CHAMELEON_Desc_Sums(cham_store_t lines, const CHAM_desc_t* A, const CHAM_desc_t* B,
                        CHAM_desc_t* s) {
  return on_matrix(__func__, A, [&]<Scalar T>(const Matrix<T>& a) {
    if (B == nullptr) return column_sums(by_columns(lines, a), matrix_of<T>(s));
    column_dots(by_columns(lines, a), by_columns(lines, matrix_of<T>(B)), matrix_of<T>(s));
  });
}

int CHAMELEON_Desc_Norms(cham_normtype_t norm, cham_store_t lines, const CHAM_desc_t* A,
                         CHAM_desc_t* s) {
  return on_matrix(__func__, A, [&]<Scalar T>(const Matrix<T>& a) {
    require_allowed(routines::norm, norm);
    column_norms(static_cast<Norm>(norm), by_columns(lines, a), matrix_of<Real<T>>(s));
  });
}

int CHAMELEON_Desc_Sum(const CHAM_desc_t* A, const CHAM_desc_t* B, void* result) {
  return on_matrix(__func__, A, [&]<Scalar T>(const Matrix<T>& a) {
    scalar_at<T>(result, "result") = B == nullptr ? sum(a) : dot(a, matrix_of<T>(B));
  });
}
