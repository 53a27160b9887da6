#!/usr/bin/env bash
# install.sh SOURCE BUILD: the CPack archive, unpacked somewhere else, serves every kind of user.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"
source_dir=$1 build=$2
prefix=$scratch/moved
unset LD_LIBRARY_PATH

cpack --config "$build/CPackConfig.cmake" -B "$scratch/pack" >/dev/null
mkdir "$prefix"
tar -xf "$scratch"/pack/anole-*.tar.gz -C "$prefix" --strip-components=1
cd "$scratch"

grep -rIl -e "$source_dir" -e "$build" "$prefix" && fail "these files name the checkout"
ldd "$prefix/bin/anole" | grep -e "$build" -e /anole/starpu- -e 'not found' && fail "libraries"
nm -DC --defined-only "$prefix/lib/libanole.so" |
  grep -Ev ' (CHAMELEON_|chameleon_|RUNTIME_|INSERT_TASK_|T?CORE_|cti_)|anole::' && fail "foreign symbols"
nm -DC --defined-only "$prefix/lib/libanole.so" |
  sed "s/anole::detail::RealOf</RealOf</g" | # a type that public routines return
  grep -Ev "detail::(Caller::|map_tiles|join_ranks)" | # for inline routines
  grep -E '^[^(]* anole::(detail|runtime|c_api|coreblas|cudablas)::[^(]*\(' && fail "private symbols"
ls "$prefix"/share/doc/anole/notices/{StarPU.txt,starpu/patches/starpu/*.patch} >/dev/null
expect 0 SUCCESS "$prefix/bin/chameleon_ztesting" -o potrf -n 50 -c

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
read -ra cflags < <(pkg-config --cflags chameleon)
read -ra libs < <(pkg-config --libs chameleon)
strict=(-Wall -Wextra -Wpedantic -Werror "${cflags[@]}")
cc -std=c99 "${strict[@]}" "$source_dir/examples/02_distributed.c" "${libs[@]}" -o main_job
for ranks in 1 2 3 4; do on "$ranks" ./main_job 300 64; done

# A program with StarPU tasks of its own gets the StarPU that the library runs on.
cc -std=c99 "${strict[@]}" "$source_dir/examples/06_own_tasks.c" "${libs[@]}" -o own_tasks
cc -std=c99 "${strict[@]}" "$source_dir/examples/10_banded_cholesky.c" "${libs[@]}" -o banded
on 3 ./banded
mkdir shared
cat >shared/CMakeLists.txt <<EOF
cmake_minimum_required(VERSION 3.22)
project(shared C)
find_package(CHAMELEON REQUIRED)
add_executable(own_tasks "$source_dir/examples/06_own_tasks.c")
target_link_libraries(own_tasks CHAMELEON::chameleon_starpu)
add_executable(banded "$source_dir/examples/10_banded_cholesky.c")
target_link_libraries(banded CHAMELEON::chameleon)
EOF
cmake -S shared -B shared/build -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build shared/build >/dev/null
for program in ./own_tasks shared/build/own_tasks; do
  ldd "$program" | grep -e "$build" -e /anole/starpu- -e 'not found' && fail "libraries of $program"
  for ranks in 1 2; do on "$ranks" "$program"; done
done

if pkg-config --exists anole_magma; then
  read -ra magma < <(pkg-config --cflags --libs anole_magma)
  cc -std=c99 -Wall -Wextra -Werror "$source_dir/examples/queues.c" "${magma[@]}" -o queues
  expect 1 'there is no GPU' env CUDA_VISIBLE_DEVICES=-1 ./queues
  nm -D --defined-only "$prefix/lib/libanole_magma.so" | grep -v ' magma' && fail "foreign symbols"
fi

"$source_dir/testing/packaging/released_examples.sh" "$prefix"

# Each header stands alone, and ours mix with the usual others in any order.
(cd "$prefix/include" && find . -name '*.h' -not -path './anole_magma/*' -print0 | xargs -0 cc -std=c99 -fsyntax-only -Wno-pedantic "${cflags[@]}" -Werror)
(cd "$prefix/include" && find . -name '*.hpp' -print0 | xargs -0 c++ -std=c++20 -fsyntax-only "${cflags[@]}" -w)
others=$'#include <complex>\n#include <complex.h>\n#include <lapacke.h>'
ours=$'#include <chameleon.h>\n#include <coreblas/lapacke.h>'
main='int main() { return CHAMELEON_Initialized() + (LAPACKE_dlamch_work(0x65) > 0 ? 0 : 1); }'
for text in "$others"$'\n'"$ours" "$ours"$'\n'"$others" $'extern "C" {\n'"$ours"$'\n}'; do
  for complex in -UCHAMELEON_COMPLEX_CPP -DCHAMELEON_COMPLEX_CPP; do
    printf '%s\n%s\n' "$text" "$main" >mix.cpp
    c++ "$complex" "${cflags[@]}" mix.cpp "${libs[@]}" -o mix
    ./mix
  done
done

cmake -S "$source_dir/testing/packaging/consumer" -B consumer -DCMAKE_PREFIX_PATH="$prefix" \
  -DEXAMPLES="$source_dir/examples" >/dev/null
cmake --build consumer -j 2 >/dev/null
on 1 consumer/in_c 100 32
on 2 consumer/in_cxx
