#!/usr/bin/env bash
# fetch_content.sh SOURCE: Anole as a subproject, from a git URL. This is also the build that has
# neither MPI nor CUDA.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"
source_dir=$1

mkdir "$scratch/repository"
tar -C "$source_dir" --exclude='./build*' --exclude='./.*' -c . | tar -C "$scratch/repository" -x
cd "$scratch/repository"
git init -q -b main
git add .
git -c user.name=test -c user.email=test@localhost commit -q -m snapshot

cmake -S "$source_dir/testing/packaging/consumer" -B "$scratch/build" -DURL="file://$PWD" \
  -DEXAMPLES="$source_dir/examples" -DANOLE_MPI=OFF -DANOLE_CUDA=OFF -DANOLE_WERROR=ON >/dev/null
cmake --build "$scratch/build" -j "$(nproc)" >/dev/null
"$scratch/build/in_c" 100 32
"$scratch/build/in_cxx"
