/* The version of the interface, and what this build offers. */
#ifndef CHAMELEON_CONFIG_H
#define CHAMELEON_CONFIG_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE 1
#endif

#include <anole/config.h>

#define CHAMELEON_VERSION_MAJOR 1
#define CHAMELEON_VERSION_MINOR 3
#define CHAMELEON_VERSION_MICRO 0

#define CHAMELEON_SCHED_STARPU
#define CHAMELEON_PREC_S
#define CHAMELEON_PREC_D
#define CHAMELEON_PREC_C
#define CHAMELEON_PREC_Z
#if defined(ANOLE_USE_MPI) && !defined(CHAMELEON_USE_MPI)
#define CHAMELEON_USE_MPI
#endif
#if defined(ANOLE_USE_CUDA) && !defined(CHAMELEON_USE_CUDA)
#define CHAMELEON_USE_CUDA
#define CHAMELEON_USE_CUBLAS
#endif

#ifndef BEGIN_C_DECLS
#ifdef __cplusplus
#define BEGIN_C_DECLS extern "C" {
#define END_C_DECLS }
#else
#define BEGIN_C_DECLS
#define END_C_DECLS
#endif
#endif

#define CHAMELEON_DEPRECATED __attribute__((deprecated))

#endif
