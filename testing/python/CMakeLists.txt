set(pytest ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider)
set(path PYTHONPATH=${PROJECT_BINARY_DIR}/python)
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(tiles CHAMELEON_TILE_SIZE=5)

anole_test(python ENVIRONMENT ${path} STARPU_NCUDA=0 COMMAND ${pytest} ${here})
anole_test(python.tiles LIGHT ENVIRONMENT ${path} ${tiles} STARPU_NCUDA=0 ANOLE_TEST_CASES=30
           COMMAND ${pytest} ${here}/test_linalg.py ${here}/test_matrix.py)
anole_test(python.np3 RANKS 3 ENVIRONMENT ${path} ${tiles} ANOLE_TEST_CASES=8 ANOLE_TEST_ARRAYS=matrix
           COMMAND ${pytest} ${here}/test_linalg.py ${here}/test_matrix.py)
# DLPack, on host memory.
anole_test(python.jax LIGHT ENVIRONMENT ${path} JAX_PLATFORMS=cpu ANOLE_TEST_CASES=8 ANOLE_TEST_ARRAYS=jax
           COMMAND ${pytest} ${here}/test_linalg.py)
anole_test(gpu.python GPU ENVIRONMENT ${path} COMMAND ${pytest} ${here})
# These need the libraries' builds for CUDA in the Python of the tests.
anole_test(gpu.python.arrays GPU ENVIRONMENT ${path} ANOLE_TEST_ARRAYS=cupy,torch,jax
           COMMAND ${pytest} ${here}/test_linalg.py)
set(preload ${here}/preload.sh ${Python_EXECUTABLE})
anole_test(dropin.numpy.brief LIGHT ENVIRONMENT STARPU_NCUDA=0 COMMAND ${preload} numpy -k "not TestCond")
foreach(package numpy scipy)
  anole_test(dropin.${package} LABELS long ENVIRONMENT STARPU_NCUDA=0 COMMAND ${preload} ${package})
endforeach()
set(on_gpu GPU LABELS long ENVIRONMENT STARPU_NCPU=0 COMMAND ${preload})
anole_test(gpu.dropin.scipy ${on_gpu} scipy)
# test_rcond expects rounding errors to give a matrix of rank 3 the rank 4, and a GPU's are too small.
# gpu.dropin.rank checks the same threshold.
anole_test(gpu.dropin.numpy ${on_gpu} numpy -k "not test_rcond")
foreach(way wheel sdist git)
  anole_test(python.install.${way} LABELS packaging long
             COMMAND ${here}/../packaging/python.sh ${PROJECT_SOURCE_DIR} ${way})
endforeach()
