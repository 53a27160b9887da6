#!/usr/bin/env bash
# debian.sh SOURCE: tools/demo works on a bare Debian, and the .deb from its build on a second one.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"
unshare --mount true || exit 77
"$1/tools/install-packages" debootstrap

# inside ROOT SCRIPT: of our variables, it gets only Open MPI's. Its mounts end with it.
inside() {
  local mpi
  mapfile -t mpi < <(env | grep ^OMPI_)
  # shellcheck disable=SC2016 # for the inner shell
  unshare --mount bash -ec 'for f in proc sys dev; do mount --rbind /$f "$0/$f"; done; chroot "$0" "$@"' \
    "$1" env -i HOME=/root PATH=/usr/sbin:/usr/bin "${mpi[@]}" bash -euc "cd; $2"
}

cd "$scratch"
debootstrap --variant=minbase bookworm builder >/dev/null
# It reaches the mirror as this machine does.
cp /etc/hosts builder/etc/
apt-config dump | sed -En '/^Acquire::(http|Check)/p' >builder/etc/apt/apt.conf.d/99mirror
cp -a builder user

mkdir builder/root/anole
tar -C "$1" --exclude='./build*' --exclude='./.*' -c . | tar -C builder/root/anole -x
inside builder 'cd anole
  time tools/demo
  tools/install-packages dpkg-dev file
  cpack -G DEB --config build/CPackConfig.cmake'

cp -r builder/root/anole/{anole_*.deb,examples,testing/packaging/consumer} user/root/
# shellcheck disable=SC2016 # for the inner shell
inside user 'apt-get -qq update
  install() { DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$@" >/dev/null; }
  install ./anole_*.deb
  mpirun -np 2 anole run -o zgemm -n 300 --check
  mpirun -np 2 anole run -o zpotrf -n 300 --check

  install g++ cmake make pkg-config
  cc examples/02_distributed.c $(pkg-config --cflags --libs chameleon) -o in_c
  mpirun -np 2 ./in_c 300 64
  cmake -S consumer -B consumer/build -DEXAMPLES="$PWD/examples" >/dev/null
  cmake --build consumer/build >/dev/null
  mpirun -np 2 consumer/build/in_cxx'
