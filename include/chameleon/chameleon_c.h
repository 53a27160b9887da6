/* Programs include this name for what <chameleon/routines.h> declares. */
#include <chameleon/routines.h>
