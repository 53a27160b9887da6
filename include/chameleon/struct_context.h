/* Programs include this name for what <chameleon/struct.h> declares. */
#include <chameleon/struct.h>
