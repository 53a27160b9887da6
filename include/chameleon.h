/* Anole's C interface: an independent implementation of the interface of Chameleon 1.3.
 *
 * Every rank makes the same calls in the same order, from one thread at a time. Unless a comment
 * says otherwise, a function returns CHAMELEON_SUCCESS or a negative CHAMELEON_ERR_ code, and
 * prints the cause of an error on stderr. No call ends the process. */
#ifndef CHAMELEON_H
#define CHAMELEON_H

#include <chameleon/config.h>

#include <chameleon/control.h>
#include <chameleon/data.h>
#include <chameleon/descriptor.h>
#include <chameleon/descriptor_helpers.h>
#include <chameleon/map.h>
#include <chameleon/routines.h>
#include <chameleon/runtime.h>
#include <chameleon/sequence.h>
#include <chameleon/tasks.h>

#endif
