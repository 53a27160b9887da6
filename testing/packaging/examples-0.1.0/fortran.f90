! From Fortran: spread a system over all ranks, solve it, and fetch the solution.
program solve
  use chameleon
  implicit none
  integer, parameter :: n = 500, tile = 100
  complex(c_double), allocatable :: a(:, :), x(:)
  type(c_ptr) :: desc_a, desc_x
  integer :: i, rank

  ! Only rank 0's arrays count. A's rows add up to 2 n, so the solution is all ones.
  allocate (a(n, n), source=(1d0, 0d0))
  allocate (x(n), source=cmplx(2*n, 0, c_double))
  do i = 1, n
    a(i, i) = n + 1
  end do

  call check(CHAMELEON_Init(-1, -1))
  rank = CHAMELEON_Comm_rank()
  desc_a = tiles_of(a, n)
  desc_x = tiles_of(x, 1)
  call check(CHAMELEON_zposv_Tile(ChamLower, desc_a, desc_x))
  call check(CHAMELEON_Desc2Lap(ChamUpperLower, desc_x, x, n))
  call check(CHAMELEON_Desc_Destroy(desc_a))
  call check(CHAMELEON_Desc_Destroy(desc_x))
  call check(CHAMELEON_Finalize())

  if (rank == 0) then
    print '(a, es8.1)', 'error', sum(abs(x - 1))
    if (.not. sum(abs(x - 1)) < 1d-10) error stop 'the solution is wrong'
  end if
  deallocate (a, x)

contains

  type(c_ptr) function tiles_of(array, cols) result(desc)
    integer, intent(in) :: cols
    complex(c_double), intent(in) :: array(n, cols)
    call check(CHAMELEON_Desc_Create(desc, CHAMELEON_MAT_ALLOC_TILE, ChamComplexDouble, &
                                     tile, tile, tile*tile, n, cols, 0, 0, n, cols, &
                                     CHAMELEON_Comm_size(), 1))
    call check(CHAMELEON_Lap2Desc(ChamUpperLower, array, n, desc))
  end function

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status /= CHAMELEON_SUCCESS) error stop 'a call failed'
  end subroutine

end program
