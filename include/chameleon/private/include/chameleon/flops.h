/* The path that this header has in a checkout of Chameleon. */
#include <chameleon/flops.h>
