! Every interface of the Fortran module, against Fortran's own arithmetic. The precisions share one
! text, so z stands for all, and the others only show that they pass their scalars well.
program interfaces
  use chameleon
  implicit none
  integer, parameter :: n = 7, wp = c_double, all = ChamUpperLower
  complex(wp), parameter :: alpha = (2, -1), beta = (0.5, 3), zero = 0
  complex(wp) :: h(n, n), g(n, n), b(n, n), a(n, n), x(n, n), eye(n, n)
  real(c_float) :: s(1) = 1
  real(c_double) :: d(1) = 1, w(n), again(n)
  complex(c_float) :: c(1) = 1
  type(c_ptr) :: da, db, dx, view, pivots, work
  integer :: i, ipiv(n), gathered(n)

  call require(CHAMELEON_Finalize() == CHAMELEON_ERR_NOT_INITIALIZED, 'an error code')
  call ok(CHAMELEON_InitParComm(1, -1, 1, 0))
  call require(CHAMELEON_Initialized()*CHAMELEON_GetThreadNbr()*CHAMELEON_Comm_size() == 1, 'the context')
  call require(CHAMELEON_GetGpuNbr() >= 0, 'the GPUs')
  call ok(CHAMELEON_Set(CHAMELEON_TILE_SIZE, 3))
  call ok(CHAMELEON_Get(CHAMELEON_TILE_SIZE, i))
  call require(i == 3, 'the tile size')
  call ok(CHAMELEON_Enable(CHAMELEON_GEMM3M))
  call ok(CHAMELEON_Get(CHAMELEON_MATH, i))
  call require(i == ChamMath3m, 'the math mode')
  call ok(CHAMELEON_Disable(CHAMELEON_GEMM3M))

  da = created(CHAMELEON_MAT_ALLOC_GLOBAL)
  db = created(CHAMELEON_MAT_ALLOC_TILE)
  dx = created(CHAMELEON_MAT_ALLOC_TILE)
  call ok(CHAMELEON_zplghe_Tile(real(n, wp), all, da, 1_c_long_long)); h = fetched(da)
  call ok(CHAMELEON_zplrnt_Tile(da, 2_c_long_long)); g = fetched(da)
  call ok(CHAMELEON_zplrnt_Tile(db, 3_c_long_long)); b = fetched(db)
  eye = reshape([(merge(1, 0, mod(i, n + 1) == 0), i=0, n*n - 1)], [n, n])
  view = CHAMELEON_Desc_SubMatrix(db, 1, 2, 4, 3)
  call require(abs(CHAMELEON_zlange_Tile(ChamInfNorm, view) - maxval(sum(abs(b(2:5, 3:5)), 2))) < 1d-14, 'lange')

  call reset(g); call ok(CHAMELEON_zgemm(ChamTrans, ChamNoTrans, n, n, n, alpha, a, n, b, n, beta, x, n))
  call ok(CHAMELEON_zgemm_Tile(ChamTrans, ChamNoTrans, alpha, da, db, beta, dx))
  call both(alpha*matmul(transpose(g), b) + beta*b, 'gemm')
  call reset(h); call ok(CHAMELEON_zhemm(ChamRight, ChamUpper, n, n, alpha, a, n, b, n, zero, x, n))
  call ok(CHAMELEON_zhemm_Tile(ChamRight, ChamUpper, alpha, da, db, zero, dx))
  call both(alpha*matmul(b, h), 'hemm')
  call reset(g)
  do i = ChamUpper, ChamLower
    call ok(CHAMELEON_zherk(i, ChamNoTrans, n, n, 2d0, a, n, 0d0, x, n))
    call ok(CHAMELEON_zherk_Tile(i, ChamNoTrans, 2d0, da, 0d0, dx))
  end do
  call both(2*matmul(g, conjg(transpose(g))), 'herk')
  call reset(2*eye); call ok(CHAMELEON_ztrsm(ChamLeft, ChamLower, ChamConjTrans, ChamNonUnit, n, n, alpha, a, n, x, n))
  call ok(CHAMELEON_ztrsm_Tile(ChamLeft, ChamLower, ChamConjTrans, ChamNonUnit, alpha, da, dx))
  call both(alpha*b/2, 'trsm')

  call reset(h); call ok(CHAMELEON_zposv(ChamLower, n, n, a, n, x, n))
  call ok(CHAMELEON_zposv_Tile(ChamLower, da, dx))
  call solved(h, 'posv')
  call reset(h); call ok(CHAMELEON_zpotrf(ChamUpper, n, a, n))
  call ok(CHAMELEON_zpotrs(ChamUpper, n, n, a, n, x, n))
  call ok(CHAMELEON_zpotrf_Tile(ChamUpper, da))
  call ok(CHAMELEON_zpotrs_Tile(ChamUpper, da, dx))
  call solved(h, 'potrs')
  call ok(CHAMELEON_zpotri(ChamUpper, n, a, n))
  call ok(CHAMELEON_zpotri_Tile(ChamUpper, da))
  call ok(CHAMELEON_zhemm(ChamLeft, ChamUpper, n, n, alpha/alpha, a, n, b, n, zero, x, n))
  call ok(CHAMELEON_zhemm_Tile(ChamLeft, ChamUpper, alpha/alpha, da, db, zero, dx))
  call solved(h, 'potri')

  call ok(CHAMELEON_Ipiv_Create(pivots, da, c_null_ptr))
  call reset(g); call ok(CHAMELEON_zgesv(n, n, a, n, ipiv, x, n))
  call ok(CHAMELEON_zgesv_Tile(da, pivots, dx))
  call solved(g, 'gesv')
  call reset(g); call ok(CHAMELEON_zgetrf(n, n, a, n, ipiv))
  call ok(CHAMELEON_zgetrs(ChamTrans, n, n, a, n, ipiv, x, n))
  call ok(CHAMELEON_zgetrf_Tile(da, pivots))
  call ok(CHAMELEON_zgetrs_Tile(ChamTrans, da, pivots, dx))
  call solved(transpose(g), 'getrs')
  call ok(CHAMELEON_Ipiv_Gather(pivots, gathered, 0))
  call require(.not. any(gathered /= ipiv), 'the pivots')
  call ok(CHAMELEON_Alloc_Workspace_zgels(n, n, work, 1, 1))
  call reset(g); call ok(CHAMELEON_zgels(ChamNoTrans, n, n, n, a, n, work, x, n))
  call ok(CHAMELEON_zgels_Tile(ChamNoTrans, da, work, dx))
  call solved(g, 'gels')
  call reset(h); call ok(CHAMELEON_zheevd(ChamVec, ChamLower, n, a, n, w, c_null_ptr))
  call require(sum(abs(matmul(h, a) - a*spread(w, 1, n))) < 1d-11, 'heevd')
  call ok(CHAMELEON_zheevd_Tile(ChamNoVec, ChamUpper, da, again, c_null_ptr))
  call require(sum(abs(w - again)) + abs(sum(w) - sum(h*eye)) < 1d-11, 'the eigenvalues')
  call spectra()
  call indefinite()
  call own_arrays()
  call small_operations()

  call ok(CHAMELEON_ssyrk(ChamLower, ChamNoTrans, 1, 1, 2.0, [3.0], 1, 4.0, s, 1))
  call ok(CHAMELEON_dsymm(ChamLeft, ChamLower, 1, 1, 2d0, [3d0], 1, [3d0], 1, 4d0, d, 1))
  call ok(CHAMELEON_ctrsm(ChamLeft, ChamLower, ChamNoTrans, ChamUnit, 1, 1, (0.0, 22.0), [(5.0, 5.0)], 1, c, 1))
  call require(abs(s(1) - 22) + abs(d(1) - 22) + abs(c(1) - (0, 22)) < 1d-5, 'the other precisions')

  call ok(CHAMELEON_Dealloc_Workspace(work))
  call ok(CHAMELEON_Ipiv_Destroy(pivots))
  call ok(CHAMELEON_Desc_Destroy(view))
  call require(.not. (c_associated(work) .or. c_associated(pivots) .or. c_associated(view)), 'null')
  call ok(CHAMELEON_Finalize())

contains

  ! w has the eigenvalues of h, which are also its singular values.
  subroutine spectra()
    complex(wp) :: u(n, n), vt(n, n)
    real(wp) :: values(n)
    integer :: ranks(2)
    call reset(h); call ok(CHAMELEON_zheevdx(ChamVec, ChamLower, n, a, n, 2, 3, values, u, n))
    call ok(CHAMELEON_zheevdx_Tile(ChamVec, ChamLower, da, 1, n, again, dx))
    call near(matmul(h, u(:, :2)), u(:, :2)*spread(w(2:3), 1, n), 'heevdx')
    call near(matmul(h, fetched(dx)), fetched(dx)*spread(again, 1, n), 'heevdx on tiles')
    x = 2*eye; call ok(CHAMELEON_Lap2Desc(all, x, n, dx))
    call ok(CHAMELEON_zhegvd(1, ChamNoVec, ChamLower, n, a, n, x, n, 0, values))
    call ok(CHAMELEON_zhegvd_Tile(2, ChamNoVec, ChamLower, da, dx, 1, again))
    call require(sum(abs(2*values - w) + abs(again - 4*w)) < 1d-11, 'hegvd')
    call reset(g); call ok(CHAMELEON_zgesvd(ChamAllVec, ChamSVec, n, n, a, n, values, c_null_ptr, u, n, vt, n))
    call near(matmul(u*spread(values, 1, n), vt), g, 'gesvd')
    call reset(h); call ok(CHAMELEON_zgesvd_Tile(ChamSVec, ChamAllVec, da, values, c_null_ptr, u, n, vt, n))
    call near(matmul(u*spread(values, 1, n), vt), h, 'gesvd on tiles')
    call ok(CHAMELEON_zgelsd(n, n, n, a, n, x, n, values, 1d-9, ranks(1)))
    call ok(CHAMELEON_zgelsd_Tile(da, dx, again, -1d0, ranks(2)))
    call solved(h, 'gelsd')
    call require(sum(ranks) == 2*n .and. sum(abs(values + again - 2*w(n:1:-1))) < 1d-11, 'its rank')
  end subroutine

  subroutine indefinite()
    type(c_ptr) :: t
    integer :: negative, null, positive
    call ok(CHAMELEON_Alloc_Workspace_zhetrf_aa(n, n, t, 1, 1))
    call reset(-h); call ok(CHAMELEON_zhetrf_aa(ChamLower, n, a, n, t))
    call ok(CHAMELEON_zhetrs_aa(n, n, t, x, n))
    call ok(CHAMELEON_zhetrf_aa_Tile(ChamUpper, da, t))
    call ok(CHAMELEON_zhetrs_aa_Tile(t, dx))
    call solved(-h, 'hetrs_aa')
    call ok(CHAMELEON_Inertia(t, negative, null, positive))
    call require(negative == n .and. null + positive == 0, 'the inertia')
    call ok(CHAMELEON_Dealloc_Workspace(t))
  end subroutine

  subroutine own_arrays()
    character(*), parameter :: path = 'fortran-module.npy'
    complex(wp), target :: own(n, n)
    type(c_ptr) :: wrapped(3)
    integer :: k, rows, cols, precision
    own = g
    call ok(CHAMELEON_Desc_Wrap(wrapped(1), ChamComplexDouble, 3, n, n, c_loc(own), n, c_null_ptr))
    call ok(CHAMELEON_Desc_Wrap_Rows(wrapped(2), ChamComplexDouble, 0, n, n, c_loc(own), n, c_null_ptr))
    call ok(CHAMELEON_Desc_Wrap_ScaLAPACK(wrapped(3), ChamComplexDouble, c_loc(own), &
                                          [1, 0, n, n, 2, 2, 0, 0, n], 'R', 1, 1, c_null_ptr))
    do k = 1, 3
      x = 0; call ok(CHAMELEON_Desc_Allgather(wrapped(k), x, n))
      call near(x, g, 'a wrapped array')
      call ok(CHAMELEON_Desc_Destroy(wrapped(k)))
    end do

    call ok(CHAMELEON_Desc_Save(path//c_null_char, db, 2))
    call ok(CHAMELEON_File_Info(path//c_null_char, rows, cols, precision))
    call ok(CHAMELEON_Desc_Load(path//c_null_char, da))
    open (newunit=k, file=path); close (k, status='delete')
    call require(rows == n .and. cols == n .and. precision == ChamComplexDouble, 'the header')
    call near(fetched(da), b, 'the file')
  end subroutine

  subroutine small_operations()
    complex(wp) :: trace, total
    real(wp), target :: norms(n)
    type(c_ptr) :: column, lengths
    column = CHAMELEON_Desc_SubMatrix(dx, 0, 0, n, 1)
    call reset(g); call ok(CHAMELEON_Desc_Convert(all, db, da))
    call ok(CHAMELEON_Desc_Hadamard(db, da))
    call ok(CHAMELEON_Desc_Scale(ChamLeft, column, da))
    call near(fetched(da), b*b*spread(b(:, 1), 2, n), 'products of elements')
    call ok(CHAMELEON_Desc_Get_Diagonal(db, column))
    call ok(CHAMELEON_Desc_Set_Diagonal(column, da))
    call ok(CHAMELEON_Desc_Add_Diagonal(alpha, c_null_ptr, da))
    call ok(CHAMELEON_Desc_Trace(da, trace))
    call require(abs(trace - sum(b*eye) - n*alpha) < 1d-11, 'the diagonal')
    call ok(CHAMELEON_Desc_Sums(ChamRowwise, db, c_null_ptr, column))
    call ok(CHAMELEON_Desc_Sum(column, c_null_ptr, total))
    call ok(CHAMELEON_Desc_Wrap(lengths, ChamRealDouble, 0, n, 1, c_loc(norms), n, c_null_ptr))
    call ok(CHAMELEON_Desc_Norms(ChamOneNorm, ChamColumnwise, db, lengths))
    call ok(CHAMELEON_Desc_Destroy(lengths))
    call ok(CHAMELEON_Desc_Destroy(column))
    call require(abs(total - sum(b)) + sum(abs(norms - sum(abs(b), 1))) < 1d-11, 'sums and norms')
  end subroutine

  subroutine near(found, expected, what)
    complex(wp), intent(in) :: found(:, :), expected(:, :)
    character(*), intent(in) :: what
    call require(sum(abs(found - expected)) < 1d-11, what)
  end subroutine

  subroutine require(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop what
  end subroutine

  subroutine ok(status)
    integer, intent(in) :: status
    call require(status == CHAMELEON_SUCCESS, 'a status')
  end subroutine

  type(c_ptr) function created(memory) result(desc)
    type(c_ptr), intent(in) :: memory
    call ok(CHAMELEON_Desc_Create(desc, memory, ChamComplexDouble, 3, 3, 9, n, n, 0, 0, n, n, 1, 1))
  end function

  function fetched(desc) result(array)
    type(c_ptr), intent(in) :: desc
    complex(wp) :: array(n, n)
    call ok(CHAMELEON_Desc2Lap(all, desc, array, n))
  end function

  ! A = `matrix` and X = B, as arrays and as descriptors.
  subroutine reset(matrix)
    complex(wp), intent(in) :: matrix(n, n)
    a = matrix
    x = b
    call ok(CHAMELEON_Lap2Desc(all, a, n, da))
    call ok(CHAMELEON_zlacpy_Tile(all, db, dx))
  end subroutine

  subroutine both(expected, what)
    complex(wp), intent(in) :: expected(n, n)
    character(*), intent(in) :: what
    call require(sum(abs(x - expected) + abs(fetched(dx) - expected)) < 1d-11, what)
  end subroutine

  subroutine solved(matrix, what)
    complex(wp), intent(in) :: matrix(n, n)
    character(*), intent(in) :: what
    call require(sum(abs(matmul(matrix, x) - b) + abs(matmul(matrix, fetched(dx)) - b)) < 1d-11, what)
  end subroutine

end program
