/* The CBLAS that Anole uses. Linking with Anole links it too. */
#include <cblas.h>
