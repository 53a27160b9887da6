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
